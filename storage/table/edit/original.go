package edit

import (
	"context"
	"io"
	"slices"

	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
)

// original is a file whose columns can be copied to another without being decoded.
type original struct {
	*table.File
	opened    format.File
	described []metastore.ColumnStatistics
}

// mayCopyFrom reports whether it is worth opening a table's files as originals.
func (e Editor) mayCopyFrom(t *table.Table) bool {
	_, isReviser := t.Format.(format.Reviser)
	return isReviser && t.IsManaged && !e.library.Warehouse.IsRemote()
}

// sharedAmong returns an editor for each of some copies that are made at once.
func (e Editor) sharedAmong(copies int) Editor {
	return e.WithThreads(max(1, e.Resources().Threads/max(1, copies)))
}

// openOriginal returns nil if the file is not laid out as we would write its columns, as when Spark wrote it.
func openOriginal(t *table.Table, source int) (_ *original, err error) {
	o := &original{File: t.Files[source], described: t.Files[source].Described()}
	if o.opened, err = t.OpenLocal(o.File); err != nil {
		return nil, err
	}
	if _, columns := o.columnsIn(t.Shape, nil); len(columns) == 0 || !t.Format.(format.Reviser).IsRevisable(o.opened, columns) {
		return nil, nil
	}
	return o, nil
}

// columnsIn returns those of a table's stored columns that the file has or that are given. It lacks any that was added since.
func (o *original) columnsIn(shape *table.Shape, given []int) (ordinals []int, columns []format.Column) {
	for ordinal, column := range shape.Stored {
		isIt := func(c metastore.ColumnStatistics) bool { return c.Column == metastore.ColumnID(column.ID) }
		if shape.IsStored(ordinal) && (slices.Contains(given, ordinal) || slices.ContainsFunc(o.described, isIt)) {
			ordinals, columns = append(ordinals, ordinal), append(columns, column)
		}
	}
	return ordinals, columns
}

// stageCopy starts a copy of some of a file's parts, or of all if those are nil. Its encoder takes the columns
// at some ascending positions in a shape, which may be the table's next one. The others are copied.
func (e Editor) stageCopy(ctx context.Context, shape *table.Shape, o *original, changed, parts []int) (*fileWriter, error) {
	ordinals, columns := o.columnsIn(shape, changed)
	revision := format.Revision{Original: o.opened, Columns: columns, Parts: parts}
	for _, ordinal := range changed {
		revision.Changed = append(revision.Changed, slices.Index(ordinals, ordinal))
	}
	f, err := e.stageFile(ctx, e.entry(), shape, o.Partition, o.Ending(), changed, func(output io.Writer) (format.Encoder, error) {
		return shape.Format.(format.Reviser).NewRevision(output, revision, e.Resources())
	})
	if err != nil {
		return nil, err
	}
	f.inherited = slices.DeleteFunc(slices.Clone(o.described), func(old metastore.ColumnStatistics) bool {
		return !slices.ContainsFunc(columns, func(column format.Column) bool { return metastore.ColumnID(column.ID) == old.Column })
	})
	return f, nil
}
