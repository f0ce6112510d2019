package library

import (
	"context"
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/table/partition"
)

// maxPaths is how many paths' tables are remembered.
const maxPaths = 256

// pathListing is the table that a path made when it had certain files.
type pathListing struct {
	found []listing.File
	table *table.Table
	// wide takes the place of both if there were many partitions.
	wide *wideTable
}

// surveyPath lists the files at a file, a folder or a glob. It also returns the path in its usual spelling.
func (l *Library) surveyPath(ctx context.Context, formatName, path string, given map[string]string) (*survey, string, error) {
	source, err := l.survey(ctx, formatName, given)
	if err != nil {
		return nil, "", err
	}
	if path, err = vfs.Parse(path); err != nil {
		return nil, "", err
	}
	return source, path, source.AddPattern(ctx, path)
}

// OpenPath returns the table at a file, a folder or a glob. It is the same pointer for as long as the files are the same.
func (l *Library) OpenPath(ctx context.Context, formatName, path string, given map[string]string) (*table.Table, error) {
	source, path, err := l.surveyPath(ctx, formatName, path, given)
	if err != nil {
		return nil, err
	}
	return l.tableAt(ctx, source, path, pathKey(formatName, path, given))
}

func pathKey(formatName, path string, given map[string]string) string {
	return fmt.Sprintf("%q %q %q", formatName, path, given)
}

// tableAt returns the table of all the files that a survey found.
func (l *Library) tableAt(ctx context.Context, source *survey, path, key string) (*table.Table, error) {
	if last := l.recallPath(key); last.table != nil && slices.Equal(last.found, source.Found) {
		return last.table, nil
	}
	found := source.Found // The table leaves out the text files that are skipped.
	listed, err := source.table(ctx, path)
	if err != nil {
		return nil, err
	}
	l.rememberPath(key, pathListing{found: found, table: listed})
	return listed, nil
}

func (l *Library) recallPath(key string) pathListing {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.paths[key]
}

func (l *Library) rememberPath(key string, listed pathListing) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.paths) >= maxPaths {
		clear(l.paths)
	}
	l.paths[key] = listed
}

// Discover returns the partition columns at a location and, if asked, the columns of its files.
func (l *Library) Discover(ctx context.Context, formatName, location string, given map[string]string, wantColumns bool) (columns, keys []catalog.Column, err error) {
	source, err := l.survey(ctx, formatName, given)
	if err != nil {
		return nil, nil, err
	}
	if err := source.AddPattern(ctx, location); err != nil && (wantColumns || !sqlerr.Is(err, sqlerr.UndefinedFile)) {
		return nil, nil, err
	}
	if keys = partition.InferColumns(listing.Folders(source.Found)); wantColumns {
		columns, err = source.columns(ctx, location, keys)
	}
	return columns, keys, err
}

// OpenReceived returns the table in a local file that the server itself has stored, where SQL may not read.
func (l *Library) OpenReceived(ctx context.Context, formatName, path string, given map[string]string) (*table.Table, error) {
	source, err := l.survey(ctx, formatName, given)
	if err != nil {
		return nil, err
	}
	info, err := l.Mounts.For(ctx).Stat(path)
	if err != nil {
		return nil, vfs.Explain(err)
	}
	if info.Size == 0 {
		return nil, sqlerr.New(sqlerr.DataException, "the file is empty")
	}
	source.Found = []listing.File{{Path: path, Identity: info.Identity}}
	return source.table(ctx, path)
}

// OpenPathAs returns the files at a path as a table that has the given columns.
func (l *Library) OpenPathAs(ctx context.Context, formatName, path string, given map[string]string, columns []catalog.Column) (*table.Table, error) {
	source, _, err := l.surveyPath(ctx, formatName, path, given)
	if err != nil {
		return nil, err
	}
	return source.tableAs(ctx, columns)
}
