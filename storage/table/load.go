package table

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// magics start the files of the formats that say what they are.
var magics = map[string]string{"parquet": "PAR1\x15", "orc": "ORC", "avro": "Obj\x01", "sequencefile": "SEQ\x06"}

// OpenLoad returns the rows that LOAD DATA takes from a path, in a table's columns apart from its partition
// columns. Text is read as the table's own files are or, if those are not text, as Hive's usual text.
func (l *Library) OpenLoad(ctx context.Context, target *metastore.Object, path string) (*Table, error) {
	path, err := vfs.Parse(path)
	if err != nil {
		return nil, err
	}
	list := l.newLister(ctx, options{namePattern: "*"})
	if err := list.addPattern(ctx, path); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(list.found, func(file foundFile) bool { return file.folder != "" }) {
		return nil, sqlerr.Unsupported("loading a folder of partitions").WithHint("Use INSERT INTO ... SELECT, which keeps their keys.")
	}
	if _, err := list.system.Stat(path); len(list.found) == 0 && err != nil {
		return nil, vfs.Explain(err)
	}
	fileFormat, err := l.loadFormat(ctx, target, list.found)
	if err != nil {
		return nil, err
	}
	columns := metastore.CatalogColumns(target.Columns[:len(target.Columns)-len(target.Table.PartitionBy)])
	return l.openDeclared(ctx, fileFormat, columns, nil, list.found)
}

// OpenPathAs returns the files at a path as a table that has the given columns.
func (l *Library) OpenPathAs(ctx context.Context, formatName, path string, given map[string]string, columns []catalog.Column) (*Table, error) {
	source, _, err := l.surveyPath(ctx, formatName, path, given)
	if err != nil {
		return nil, err
	}
	return l.openDeclared(ctx, source.bare.format, columns, keysAmong(columns, source.found), source.found)
}

// keysAmong returns the positions of the columns that the folders of some files give values to.
func keysAmong(columns []catalog.Column, found []foundFile) (keyColumns []int) {
	for _, key := range inferKeys(foldersOf(found)) {
		if at := slices.IndexFunc(columns, func(c catalog.Column) bool { return strings.EqualFold(c.Name, key.Name) }); at >= 0 {
			keyColumns = append(keyColumns, at)
		}
	}
	return keyColumns
}

func (l *Library) openDeclared(ctx context.Context, fileFormat format.Format, columns []catalog.Column, keyColumns []int, found []foundFile) (*Table, error) {
	s := l.newShape(fileFormat, columns, keyColumns)
	if err := s.declare(); err != nil {
		return nil, err
	}
	files, err := s.describe(found)
	if err != nil {
		return nil, err
	}
	t := s.newTable(files, nil)
	for _, file := range t.files {
		if err := s.checkHoldsAllOf(ctx, file); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (l *Library) loadFormat(ctx context.Context, target *metastore.Object, found []foundFile) (format.Format, error) {
	own, err := l.formatOf(target, false)
	if err != nil || len(found) == 0 {
		return own, err
	}
	start, err := l.startOf(ctx, found[0].path)
	if err != nil {
		return nil, err
	}
	for name, magic := range magics {
		// A line of text may well start with ORC, but has no such bytes as follow it in a file of that format.
		if bytes.HasPrefix(start, []byte(magic)) && (name != "orc" || bytes.IndexByte(start, 0) >= 0) {
			if name == target.Table.Format {
				return own, nil
			}
			return format.New(name, nil, l.cache)
		}
	}
	if _, isText := own.(format.Schemaless); isText && target.Table.Format != "sequencefile" {
		return own, nil
	}
	return format.New("textfile", map[string]string{"require.field.delim": "true"}, l.cache)
}

func (l *Library) startOf(ctx context.Context, path string) ([]byte, error) {
	file, err := l.mounts.For(ctx).Open(path)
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

// Consume has the files of a table from [Library.OpenLoad] removed once the transaction has committed.
func (e Editor) Consume(loaded *Table) error {
	var files []warehouse.Consumed
	for _, file := range loaded.files {
		if entry := e.entry(); entry.IsExternal() && vfs.IsInside(file.Path(), entry.Table.Location) {
			return sqlerr.New(sqlerr.InvalidParameterValue, "file %q is in the table's folder already", file.Path())
		}
		files = append(files, warehouse.Consumed{Path: file.Path(), Identity: file.identity})
	}
	e.tx.RemoveAfterCommit(e.id, files)
	return nil
}
