package edit

import (
	"context"
	"maps"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

const (
	// fewRows is the size up to which rewriting a file costs about as little as marking its rows.
	fewRows = 16 << 10
	// A file is rewritten once one row in deletedShare is deleted, so that each deletion pays for a few rows.
	deletedShare = 4
)

// Delete removes rows from the present version of a managed table, by rewriting the files that hold them.
func (e Editor) Delete(ctx context.Context, t *table.Table, rows *table.RowSet) error {
	if rows.IsZero() {
		return nil
	}
	isTouched := func(source int) bool { return rows.CountIn(source) > 0 }
	hasSurvivors := func(source int) bool {
		return isTouched(source) && (source >= len(t.Files) || t.IsText() || rows.CountIn(source) < t.Files[source].Rows)
	}
	e.remove(t, isTouched)
	request, rowID := t.WholeRows(e.memory), len(t.Columns())
	request.Ordinals = append(request.Ordinals, rowID)
	return e.add(ctx, func(w *Writer) error {
		scratch := vector.NewArena(e.memory)
		defer scratch.Free()
		return t.ReadSources(ctx, request, hasSurvivors, func(batch vector.Batch) error {
			defer scratch.Reset()
			survives := vector.Make[bool](scratch, batch.Len)
			for i, id := range vector.Read[int64](scratch, batch.Columns[rowID]) {
				survives[i] = !rows.Has(id)
			}
			batch.Columns = batch.Columns[:rowID]
			return w.Write(ctx, batch.Filter(scratch, vector.Select(scratch, survives)))
		})
	})
}

// add appends whatever fill writes.
func (e Editor) add(ctx context.Context, fill func(*Writer) error) error {
	w, err := e.NewWriter()
	if err != nil {
		return err
	}
	defer w.Close()
	if err := fill(w); err != nil {
		return err
	}
	return w.Finish(ctx)
}

// Supersede is [Editor.Delete] at a cost that follows the number of rows removed: in a large file they are only marked.
func (e Editor) Supersede(ctx context.Context, t *table.Table, rows *table.RowSet) error {
	rewritten, deleted := rows.Clone(), maps.Clone(t.Deleted)
	if deleted == nil {
		deleted = map[*warehouse.File]warehouse.RowMarks{}
	}
	for source, file := range t.Files {
		gone := rows.CountIn(source)
		if gone == 0 || file.Rows <= fewRows || (gone+t.Deleted[file.File].Count())*deletedShare >= file.Rows {
			continue
		}
		deleted[file.File] = rewritten.Take(source, slices.Clone(t.Deleted[file.File]))
	}
	e.change(func(c *warehouse.Contents) { c.Deleted = deleted })
	return e.Delete(ctx, t, rewritten)
}

// deletedIn returns the marks of those files that are still the table's.
func deletedIn(files []*warehouse.File, deleted map[*warehouse.File]warehouse.RowMarks) map[*warehouse.File]warehouse.RowMarks {
	kept := maps.Clone(deleted)
	maps.DeleteFunc(kept, func(file *warehouse.File, _ warehouse.RowMarks) bool { return !slices.Contains(files, file) })
	return kept
}
