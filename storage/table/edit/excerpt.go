package edit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/parallel"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// copyUnmarked gives the table copies of the parts of a file that have no marked row: each apart, or else all in one file.
// It returns the marks with all the rows of those parts added, so that only the rest is left to be encoded.
func (e Editor) copyUnmarked(ctx context.Context, t *table.Table, source int, marks warehouse.RowMarks, isEachApart bool) (warehouse.RowMarks, error) {
	if !e.mayCopyFrom(t) || t.Files[source].Rows <= leastCopiedRows {
		return marks, nil
	}
	o, err := openOriginal(t, source)
	if o == nil {
		return marks, err
	}
	var excerpts [][]int
	marks = slices.Clone(marks)
	for number, part := range o.opened.Parts() {
		if end := part.FirstRow + int64(part.Rows); part.Rows >= leastCopiedRows && !marks.HasAny(part.FirstRow, end) {
			if marks = marks.WithAll(part.FirstRow, end); isEachApart || excerpts == nil {
				excerpts = append(excerpts, nil)
			}
			excerpts[len(excerpts)-1] = append(excerpts[len(excerpts)-1], number)
		}
	}
	copies := make([]*warehouse.File, len(excerpts))
	err = parallel.OnDisk(ctx, len(excerpts), 1, func(i int) (err error) {
		copies[i], err = e.WithThreads(1).excerpt(ctx, t.Shape, o, excerpts[i])
		return err
	})
	if err == nil && len(copies) > 0 {
		e.addFiles(t.Shape, copies)
	}
	return marks, err
}

// leastCopiedRows take longer to encode than it takes to make one more file.
const leastCopiedRows = 2 * pieceRows

func (e Editor) excerpt(ctx context.Context, shape *table.Shape, o *original, parts []int) (*warehouse.File, error) {
	f, err := e.stageCopy(ctx, shape, o, nil, parts)
	if err != nil {
		return nil, err
	}
	defer f.abort()
	for _, part := range parts {
		if err := cmp.Or(f.encode(vector.Batch{Len: o.opened.Parts()[part].Rows}), ctx.Err()); err != nil {
			return nil, err
		}
	}
	_, columns := o.columnsIn(shape, nil)
	projection, err := o.opened.Project(columns)
	if err != nil {
		return nil, err
	}
	for i, whole := range f.inherited {
		position := slices.IndexFunc(columns, func(column format.Column) bool { return metastore.ColumnID(column.ID) == whole.Column })
		f.inherited[i] = narrowed(whole, format.Summarize(projection, position, parts...).Stored(whole.Column))
	}
	f.file.RestsUntil = time.Now().Add(restTime)
	return f.close(!shape.IsTemporary)
}

// narrowed describes some rows of a column by what the file's footer says of them, and otherwise by what is known of all.
func narrowed(whole, some metastore.ColumnStatistics) metastore.ColumnStatistics {
	if some.Min != nil && !whole.HasNaN {
		whole.Min, whole.Max = some.Min, some.Max
	}
	if whole.Nulls != 0 {
		whole.Nulls = some.Nulls
	}
	return whole
}
