package library

import (
	"bytes"
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
)

// magics start the files of the formats that say what they are.
var magics = map[string]string{"parquet": "PAR1\x15", "orc": "ORC", "avro": "Obj\x01", "sequencefile": "SEQ\x06"}

// OpenLoad returns the rows that LOAD DATA takes from a path, in a table's columns apart from its partition
// columns. Text is read as the table's own files are or, if those are not text, as Hive's usual text.
func (l *Library) OpenLoad(ctx context.Context, target *metastore.Object, path string) (*table.Table, error) {
	path, err := vfs.Parse(path)
	if err != nil {
		return nil, err
	}
	list := l.NewLister(ctx, listing.Options{})
	if err := list.AddPattern(ctx, path); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(list.Found, func(file listing.File) bool { return file.Folder != "" }) {
		return nil, sqlerr.Unsupported("loading a folder of partitions").WithHint("Use INSERT INTO ... SELECT, which keeps their keys.")
	}
	if _, err := l.Mounts.For(ctx).Stat(path); len(list.Found) == 0 && err != nil {
		return nil, vfs.Explain(err)
	}
	fileFormat, err := l.loadFormat(ctx, target, list.Found)
	if err != nil {
		return nil, err
	}
	columns := metastore.CatalogColumns(target.Columns[:len(target.Columns)-len(target.Table.PartitionBy)])
	s := l.NewShape(fileFormat, columns, nil)
	if err := s.Declare(); err != nil {
		return nil, err
	}
	return openWhole(ctx, s, list.Found)
}

// openWhole returns the table of some files, unless part of their data would be lost in it.
func openWhole(ctx context.Context, s *table.Shape, found []listing.File) (*table.Table, error) {
	t, err := s.TableOf(found)
	if err != nil {
		return nil, err
	}
	return t, t.CheckHoldsAll(ctx)
}

func (l *Library) loadFormat(ctx context.Context, target *metastore.Object, found []listing.File) (format.Format, error) {
	own, err := l.formatOf(target, false)
	if err != nil || len(found) == 0 {
		return own, err
	}
	start, err := l.startOf(ctx, found[0].Path)
	if err != nil {
		return nil, err
	}
	for name, magic := range magics {
		// A line of text may well start with ORC, but has no such bytes as follow it in a file of that format.
		if bytes.HasPrefix(start, []byte(magic)) && (name != "orc" || bytes.IndexByte(start, 0) >= 0) {
			if name == target.Table.Format {
				return own, nil
			}
			return format.New(name, nil, l.Cache())
		}
	}
	if _, isText := own.(format.Schemaless); isText && target.Table.Format != "sequencefile" {
		return own, nil
	}
	return format.New("textfile", map[string]string{"require.field.delim": "true"}, l.Cache())
}
