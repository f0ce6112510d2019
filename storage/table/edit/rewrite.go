package edit

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

const (
	// Up to these numbers of rows, rewriting costs about as little as marking: for marks that end with the transaction,
	// and for those that are stored.
	fewRows, fewRowsOfStream = 1 << 10, 16 << 10
	// A stream's file is rewritten once one row in deletedShare is deleted, so that each deletion pays for a few rows.
	// Another is rewritten by the commit anyway, and sooner only if no more than that share is left.
	deletedShare = 4
)

// Delete removes rows from the present version of a managed table. In a large file they are only marked, so that
// however many statements change it, it is rewritten once, by [Editor.Flush].
func (e Editor) Delete(ctx context.Context, t *table.Table, rows *table.RowSet) error {
	if rows.Len() == 0 {
		return nil
	}
	least, markedShares := int64(fewRows), int64(deletedShare-1)
	if e.entry().IsMaintained() {
		least, markedShares = fewRowsOfStream, 1
	} else if t.IsText() { // Its files' numbers of rows are not certain.
		least = math.MaxInt64
	}
	rewritten, deleted := rows.Clone(), map[*warehouse.File]warehouse.RowMarks{}
	maps.Copy(deleted, t.Deleted)
	for source, file := range t.Files {
		if gone := rows.CountIn(source); gone > 0 && file.Rows > least && (gone+t.Deleted[file.File].Count())*deletedShare < file.Rows*markedShares {
			deleted[file.File] = rewritten.Take(source, slices.Clone(t.Deleted[file.File]))
		}
	}
	e.tx.Claim(e.id)
	if e.change(func(c *warehouse.Contents) { c.Deleted = deleted }); rewritten.Len() == 0 {
		return nil
	}
	return e.rewriteWithout(ctx, t, rewritten)
}

// rewriteWithout replaces the files and gathered batches that hold some rows.
func (e Editor) rewriteWithout(ctx context.Context, t *table.Table, rows *table.RowSet) error {
	isTouched := func(source int) bool { return rows.CountIn(source) > 0 }
	hasSurvivors := func(source int) bool {
		return isTouched(source) && (source >= len(t.Files) || t.IsText() || rows.CountIn(source) < t.Files[source].Rows)
	}
	e.remove(t, isTouched)
	request, rowID := t.WholeRows(e.memory), len(t.Columns())
	request.Ordinals = append(request.Ordinals, rowID)
	return e.add(ctx, func(w *Writer) error {
		for i, batch := range t.Gathered { // In a file, the next statement would only mark its rows.
			gone := rows.CountIn(len(t.Files) + i)
			w.wantsFiles = w.wantsFiles || gone > 0 && batch.Len > pieceRows && gone*deletedShare < int64(batch.Len)
		}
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

// deletedIn returns the marks of those files that are still the table's.
func deletedIn(files []*warehouse.File, deleted map[*warehouse.File]warehouse.RowMarks) map[*warehouse.File]warehouse.RowMarks {
	kept := maps.Clone(deleted)
	maps.DeleteFunc(kept, func(file *warehouse.File, _ warehouse.RowMarks) bool { return !slices.Contains(files, file) })
	return kept
}
