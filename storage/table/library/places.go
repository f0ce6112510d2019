package library

import (
	"context"
	"errors"
	"io"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/fetch"
	"github.com/emberhouse/emberhouse/storage/table/listing"
)

// NewLister returns a lister of the paths that SQL may use.
func (l *Library) NewLister(ctx context.Context, options listing.Options) *listing.Lister {
	return listing.New(l.Mounts.For(ctx), l.guard, l.Warehouse.Look(), options)
}

// CheckPath returns the absolute form of a path that SQL may use.
func (l *Library) CheckPath(path string) (string, error) {
	path, err := vfs.Parse(path)
	if err != nil {
		return "", err
	}
	return l.guard.Check(path)
}

// CheckTree is [Library.CheckPath] for a path of which everything below will be used too.
func (l *Library) CheckTree(path string) (string, error) {
	path, err := vfs.Parse(path)
	if err != nil {
		return "", err
	}
	return l.guard.CheckTree(path)
}

// IsFolder reports whether a path that SQL may use is a folder.
func (l *Library) IsFolder(ctx context.Context, path string) bool {
	info, err := l.stat(ctx, path)
	return err == nil && info.IsFolder
}

// IsFile reports whether a path that SQL may use is a file.
func (l *Library) IsFile(ctx context.Context, path string) bool {
	info, err := l.stat(ctx, path)
	return err == nil && !info.IsFolder
}

func (l *Library) stat(ctx context.Context, path string) (vfs.Info, error) {
	path, err := l.CheckPath(path)
	if err != nil {
		return vfs.Info{}, err
	}
	return l.Mounts.For(ctx).Stat(path)
}

// OpenFile opens a file that SQL may use.
func (l *Library) OpenFile(ctx context.Context, path string) (vfs.File, error) {
	path, err := l.CheckPath(path)
	if err != nil {
		return nil, err
	}
	file, err := l.Mounts.For(ctx).Open(path)
	if err != nil || !vfs.IsRemote(path) {
		return file, vfs.Explain(err)
	}
	return fetch.NewBuffer(ctx, nil).File(file.Identity(), func(context.Context) io.ReaderAt { return file }), nil
}

// CheckEmpty refuses a location that has data files.
func (l *Library) CheckEmpty(ctx context.Context, location string) error {
	list := l.NewLister(ctx, listing.Options{Recursive: true})
	if err := list.AddIfPresent(ctx, location, ""); err != nil || len(list.Found) == 0 {
		return err
	}
	return sqlerr.New(sqlerr.DuplicateObject, "location %q already has files", location).
		WithHint("Choose an empty folder, or create the table without a query to read them.")
}

func (l *Library) startOf(ctx context.Context, path string) ([]byte, error) {
	file, err := l.Mounts.For(ctx).Open(path)
	if err != nil {
		return nil, vfs.Explain(err)
	}
	defer file.Close()
	start := make([]byte, 4096)
	n, err := file.ReadAt(start, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return start[:n], vfs.Explain(err)
}
