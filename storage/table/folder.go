package table

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Folder is a path or an external table whose files are read a few at a time, each only once. Nothing of them is cached.
// It belongs to one goroutine.
type Folder struct {
	library *Library
	options options
	list    func(context.Context) ([]foundFile, error)
	shapeOf func([]foundFile) (*shape, error)
	// places has the folders that are known to hold its files, each with the partition keys that lead to it.
	places map[string]string
	isGlob bool
}

// Listed is a file of a [Folder].
type Listed struct {
	Path string
	vfs.Identity
	folder string
}

// Partition is the path of partition keys that leads to the file.
func (l Listed) Partition() string { return l.folder }

// Schema is the columns of a path's files, and how text spells their values.
type Schema struct {
	Columns  []catalog.Column
	Spelling serde.Spelling
}

// Schema returns what was inferred of the files at a path.
func (t *Table) Schema() Schema { return Schema{t.columns, format.SpellingOf(t.format)} }

func (l *Library) withoutCache() *Library { return NewLibrary(l.mounts, l.guard, l.warehouse, nil) }

// FolderAt returns the files at an absolute path, which need not exist yet, under a given schema.
func (l *Library) FolderAt(ctx context.Context, formatName, path string, given map[string]string, schema Schema) (*Folder, error) {
	l = l.withoutCache()
	bare, err := l.survey(ctx, formatName, given)
	if err != nil {
		return nil, err
	}
	f := &Folder{library: l, options: bare.options, places: map[string]string{}, isGlob: strings.ContainsAny(path, "*?[{")}
	if !f.isGlob {
		f.places[path] = ""
	}
	f.list = func(ctx context.Context) ([]foundFile, error) {
		list := f.lister(ctx)
		if err := list.addPattern(ctx, path); !errors.Is(err, fs.ErrNotExist) {
			return list.found, err
		}
		return nil, nil
	}
	f.shapeOf = func(found []foundFile) (*shape, error) {
		s := l.newShape(bare.bare.format, schema.Columns, keysAmong(schema.Columns, found))
		if err := s.declare(); err != nil {
			return nil, err
		}
		s.format, err = format.Respelled(s.format, schema.Spelling)
		return s, err
	}
	_, err = f.shapeOf(nil)
	return f, err
}

// FolderOf returns an external table's files.
func (l *Library) FolderOf(entry *warehouse.Entry) (*Folder, error) {
	l = l.withoutCache()
	options, err := parseOptions(entry.Table.Options)
	if err != nil {
		return nil, err
	}
	f := &Folder{library: l, options: options, places: map[string]string{}}
	if len(entry.Table.PartitionBy) == 0 {
		f.places[entry.Table.Location] = ""
	}
	f.shapeOf = func([]foundFile) (*shape, error) { return l.shapeOf(entry.Object) }
	f.list = func(ctx context.Context) (found []foundFile, err error) {
		err = l.warehouse.HoldStill(entry, func() (err error) {
			found, err = l.listExternal(ctx, entry, nil)
			return err
		})
		return found, err
	}
	return f, nil
}

func (f *Folder) lister(ctx context.Context) *lister {
	list := f.library.newLister(ctx, f.options)
	list.keepsEmpty = true
	return &list
}

// List finds all the files. Some may be empty.
func (f *Folder) List(ctx context.Context) ([]Listed, error) {
	found, err := f.list(ctx)
	listed := make([]Listed, len(found))
	for i, file := range found {
		listed[i], f.places[vfs.Dir(file.path)] = Listed{file.path, file.identity, file.folder}, file.folder
	}
	return listed, err
}

// Places returns the folders in which new files are likely to appear.
func (f *Folder) Places() []string { return slices.Collect(maps.Keys(f.places)) }

// Look returns the file at a path in one of the places, if it is one of the folder's. It is false if only a listing can tell.
func (f *Folder) Look(ctx context.Context, path string) (files []Listed, isSure bool) {
	if hive.IsHidden(filepath.Base(path)) {
		return nil, true
	}
	folder, isKnown := f.places[filepath.Dir(path)]
	info, err := f.library.mounts.For(ctx).Stat(path)
	if !isKnown || f.isGlob || err != nil || info.IsFolder {
		return nil, false
	}
	list := f.lister(ctx)
	err = list.addChecked(ctx, path, folder, info)
	for _, file := range list.found {
		files = append(files, Listed{file.path, file.identity, file.folder})
	}
	return files, err == nil
}

// Table returns the rows of some files. Reading one that has changed since it was listed fails with SQLSTATE 40001.
func (f *Folder) Table(files []Listed) (*Table, error) {
	found := make([]foundFile, len(files))
	for i, file := range files {
		found[i] = foundFile{file.Path, file.folder, file.Identity}
	}
	s, err := f.shapeOf(found)
	if err != nil {
		return nil, err
	}
	described, err := s.describe(found)
	return s.newTable(described, nil), err
}

// Start returns a file's first bytes.
func (f *Folder) Start(ctx context.Context, path string) ([]byte, error) {
	return f.library.startOf(ctx, path)
}

// Exists is false if there is surely nothing at a path.
func (f *Folder) Exists(ctx context.Context, path string) bool {
	_, err := f.library.mounts.For(ctx).Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
