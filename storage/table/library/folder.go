package library

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Folder is a path or an external table whose files are read a few at a time, each only once. Nothing of them is cached.
// It belongs to one goroutine.
type Folder struct {
	library *Library
	options options
	list    func(context.Context) ([]listing.File, error)
	shapeOf func([]listing.File) (*table.Shape, error)
	// places has the folders that are known to hold its files, each with the partition keys that lead to it.
	places map[string]string
	isGlob bool
}

func (l *Library) withoutCache() *Library { return New(l.Mounts, l.guard, l.Warehouse, nil) }

// FolderAt returns the files at an absolute path, which need not exist yet, under a given schema.
func (l *Library) FolderAt(ctx context.Context, formatName, path string, given map[string]string, schema table.Schema) (*Folder, error) {
	l = l.withoutCache()
	bare, err := l.survey(ctx, formatName, given)
	if err == nil {
		err = bare.options.checkStreamed()
	}
	if err != nil {
		return nil, err
	}
	f := &Folder{library: l, options: bare.options, places: map[string]string{}, isGlob: strings.ContainsAny(path, "*?[{")}
	if !f.isGlob {
		f.places[path] = ""
	}
	f.list = func(ctx context.Context) ([]listing.File, error) {
		list := f.lister(ctx)
		if err := list.AddPattern(ctx, path); !errors.Is(err, fs.ErrNotExist) {
			return list.Found, err
		}
		return nil, nil
	}
	f.shapeOf = func(found []listing.File) (*table.Shape, error) {
		s := l.NewShape(bare.bare.Format, schema.Columns, keysAmong(schema.Columns, found))
		if err := s.Declare(); err != nil {
			return nil, err
		}
		s.Format, err = format.Respelled(s.Format, schema.Spelling)
		return s, err
	}
	_, err = f.shapeOf(nil)
	return f, err
}

// FolderOf returns an external table's files.
func (l *Library) FolderOf(entry *warehouse.Entry) (*Folder, error) {
	l = l.withoutCache()
	options, err := parseOptions(entry.Table.Options)
	if err == nil {
		err = options.checkStreamed()
	}
	if err != nil {
		return nil, err
	}
	f := &Folder{library: l, options: options, places: map[string]string{}}
	if len(entry.Table.PartitionBy) == 0 {
		f.places[entry.Table.Location] = ""
	}
	f.shapeOf = func([]listing.File) (*table.Shape, error) { return l.ShapeOf(entry.Object) }
	f.list = func(ctx context.Context) (found []listing.File, err error) {
		err = l.Warehouse.HoldStill(entry, func() (err error) {
			found, err = l.listExternal(ctx, entry, nil)
			return err
		})
		return found, err
	}
	return f, nil
}

// List finds all the files. Some may be empty.
func (f *Folder) List(ctx context.Context) ([]listing.File, error) {
	found, err := f.list(ctx)
	for _, file := range found {
		f.places[vfs.Dir(file.Path)] = file.Folder
	}
	return found, err
}

// Places returns the folders in which new files are likely to appear.
func (f *Folder) Places() []string { return slices.Collect(maps.Keys(f.places)) }

// Look returns the file at a path in one of the places, if it is one of the folder's. It is false if only a listing can tell.
func (f *Folder) Look(ctx context.Context, path string) (files []listing.File, isSure bool) {
	if hive.IsHidden(filepath.Base(path)) {
		return nil, true
	}
	folder, isKnown := f.places[filepath.Dir(path)]
	info, err := f.library.Mounts.For(ctx).Stat(path)
	if !isKnown || f.isGlob || err != nil || info.IsFolder {
		return nil, false
	}
	list := f.lister(ctx)
	err = list.AddChecked(ctx, path, folder, info)
	return list.Found, err == nil
}

// Table returns the rows of some files. Reading one that has changed since it was listed fails with SQLSTATE 40001.
func (f *Folder) Table(files []listing.File) (*table.Table, error) {
	s, err := f.shapeOf(files)
	if err != nil {
		return nil, err
	}
	return s.TableOf(files)
}

func (f *Folder) lister(ctx context.Context) *listing.Lister {
	list := f.library.NewLister(ctx, f.options.Options)
	list.KeepsEmpty = true
	return list
}

// Start returns a file's first bytes.
func (f *Folder) Start(ctx context.Context, path string) ([]byte, error) {
	return f.library.startOf(ctx, path)
}

// Exists is false if there is surely nothing at a path.
func (f *Folder) Exists(ctx context.Context, path string) bool {
	_, err := f.library.Mounts.For(ctx).Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
