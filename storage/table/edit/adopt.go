package edit

import (
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/fetch"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/parallel"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/table/partition"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

var errUnshared = sqlerr.New(sqlerr.UndefinedFile, "the Spark cluster cannot see the warehouse: what it wrote did not arrive there").
	WithHint("Its driver and every executor must have the warehouse at the same path as this server does. Or SET engine = local.")

// Order describes the files that another engine would have to write for the table, but not their folder.
// It is false if the table needs more than plain Parquet in plainly named folders.
func (w *Writer) Order() (order catalog.FileOrder, ok bool) {
	s := w.shape
	compression, isParquet := format.ParquetCompression(s.Format)
	order = catalog.FileOrder{Keys: s.KeyColumns, Compression: compression, RowsPerFile: fullFileRows}
	ok = isParquet && s.Buckets == 0 && !s.IsTemporary && compression != "brotli" // A cluster lacks that codec.
	for ordinal, column := range s.Stored {
		order.Columns = append(order.Columns, catalog.OrderedColumn{Field: types.Field{Name: column.Name, Type: column.Type}, ID: column.ID})
		ok = ok && hasPlainValues(column.Type) && (s.IsStored(ordinal) || table.IsPlainKey(column.Type))
	}
	return order, ok
}

func hasPlainValues(t types.Type) bool {
	return t.Kind != types.KindNull && t.Kind != types.KindInterval &&
		!slices.ContainsFunc(t.Fields, func(field types.Field) bool { return !hasPlainValues(field.Type) })
}

// Adopt has another engine fill an order, and takes its files as if their rows had been given to [Writer.Write].
func (w *Writer) Adopt(ctx context.Context, order catalog.FileOrder, fill catalog.FileMaker) (int64, error) {
	system := w.editor.library.Mounts.For(ctx)
	folder, remove := w.editor.library.Warehouse.SharedFolder(ctx)
	defer remove()
	order.Folder = folder
	rows, err := fill(ctx, order)
	if err != nil {
		return 0, err
	}
	if _, err := system.Stat(vfs.Join(folder, catalog.FinishedMark)); err != nil {
		return 0, errUnshared.WithDetail("%s", err)
	}
	made, err := w.listMade(system, folder, nil)
	if err != nil {
		return 0, vfs.Explain(err)
	}
	files := make([]*warehouse.File, len(made))
	err = parallel.OnDisk(ctx, len(made), 1, func(i int) (err error) {
		files[i], err = w.adoptFile(ctx, made[i])
		return err
	})
	if err != nil {
		return 0, err
	}
	var found int64
	for _, file := range files {
		if file != nil {
			w.adopted, found = append(w.adopted, file), found+file.Rows
		}
	}
	if found != rows { // An executor without the shared folder writes to its own disk, and reports success.
		return 0, errUnshared.WithDetail("It wrote %d rows, and its files have %d.", rows, found)
	}
	return rows, nil
}

// listMade finds the files below a folder, to which some keys have led. What unfinished tasks left is hidden.
func (w *Writer) listMade(system vfs.FileSystem, folder string, keys []hive.Key) (made []listing.File, err error) {
	children, err := system.List(folder)
	for _, child := range children {
		switch path := vfs.Join(folder, child.Name); {
		case hive.IsHidden(child.Name):
		case !child.IsFolder:
			made = append(made, listing.File{Path: path, Folder: hive.Path(keys), Identity: child.Identity})
		default:
			key, err := w.madeKey(child.Name, len(keys))
			if err != nil {
				return nil, err
			}
			below, err := w.listMade(system, path, append(slices.Clip(keys), key))
			if err != nil {
				return nil, err
			}
			made = append(made, below...)
		}
	}
	return made, err
}

// madeKey reads the name of a folder at some depth, and spells its value as our own folders do.
func (w *Writer) madeKey(name string, depth int) (hive.Key, error) {
	key, isKey := hive.ParseKey(name)
	if !isKey || depth >= len(w.shape.KeyColumns) {
		return key, sqlerr.Internal("another engine wrote an unexpected folder %q", name)
	}
	column := w.shape.Columns()[w.shape.KeyColumns[depth]]
	key.Value = strings.TrimPrefix(key.Value, catalog.KeyMark)
	value, err := partition.Parse([]hive.Key{key}, column.Type)
	if err != nil {
		return key, err
	}
	return partition.KeyAt(column.Name, value, 0), nil
}

// adoptFile returns nil for a file without rows.
func (w *Writer) adoptFile(ctx context.Context, made listing.File) (*warehouse.File, error) {
	if err := w.checkPartition(made.Folder); err != nil {
		return nil, err
	}
	rows, statistics, err := w.readFooter(ctx, made)
	if err != nil || rows == 0 {
		return nil, err
	}
	if err := w.editor.checkFolder(w.entry, made.Folder); err != nil {
		return nil, err
	}
	file, err := w.editor.tx.Adopt(ctx, w.entry, made.Folder, w.shape.Format.Extension(), made.Path, w.editor.memory)
	if err != nil {
		return nil, err
	}
	file.Size, file.Rows = made.Size, rows
	return file, file.Describe(statistics)
}

// readFooter gives what a file says of its columns. That has no count of distinct values, and is silent on NaN.
func (w *Writer) readFooter(ctx context.Context, made listing.File) (rows int64, statistics []metastore.ColumnStatistics, err error) {
	buffer := fetch.NewBuffer(ctx, w.editor.memory)
	defer buffer.Close()
	file, err := w.shape.Format.Open(w.shape.SourceOf(buffer, made))
	if err != nil {
		return 0, nil, err
	}
	for _, part := range file.Parts() {
		rows += int64(part.Rows)
	}
	for ordinal, column := range w.shape.Stored {
		if !w.shape.IsStored(ordinal) || w.entry.IsExternal() || rows == 0 {
			continue
		}
		projection, err := file.Project([]format.Column{column})
		if err != nil {
			return 0, nil, err
		}
		whole := format.Summarize(projection, 0)
		whole.HasNaN = column.Type.IsFloat()
		statistics = append(statistics, whole.Stored(metastore.ColumnID(column.ID)))
	}
	return rows, statistics, nil
}
