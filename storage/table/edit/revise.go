package edit

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/parallel"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// cutCost is about how many revisions of a file take as long as cutting it. It is cut once changes of a few rows have cost that much.
const cutCost = 12

// MayRevise reports whether [Editor.Revise] is likely to serve for new values in some columns. It is not once the
// transaction has changed the table: more statements may follow, and with marks they share one rewrite.
func (e Editor) MayRevise(t *table.Table, ordinals []int) bool {
	_, isReviser := t.Format.(format.Reviser)
	placesRows := func(ordinal int) bool { return !t.IsStored(ordinal) || slices.Contains(t.BucketColumns, ordinal) }
	return isReviser && !e.library.Warehouse.IsRemote() && len(t.Gathered)+len(t.Deleted) == 0 &&
		len(ordinals)+len(t.KeyColumns) < len(t.Columns()) && !slices.ContainsFunc(ordinals, placesRows) &&
		slices.ContainsFunc(t.Files, func(file *table.File) bool { return file.Rows > fewRows }) &&
		!slices.ContainsFunc(t.Files, func(file *table.File) bool { return file.Arrival == warehouse.Uncommitted })
}

// Revision is a staged copy of a file, in which some columns have other values.
type Revision struct{ original, revised *warehouse.File }

// Revise writes a revision of each file for which that pays, and of whose rows in a set the changes have all. It takes
// those rows out of both. The table stays as it is until [Editor.Replace].
func (e Editor) Revise(ctx context.Context, changes *Changes, touched *table.RowSet) ([]Revision, error) {
	t := changes.table
	changes.sort()
	var sources []int
	rowsOf, rest := map[int][]changedRow{}, changes.rows
	for len(rest) > 0 {
		source := table.SourceOf(rest[0].id)
		rowsOf[source], rest = cutBefore(rest, table.FirstRowID(source+1))
		if count := touched.CountIn(source); count == int64(len(rowsOf[source])) && e.isWorthRevising(t.Files[source].File, count) {
			sources = append(sources, source)
		}
	}
	revised := make([]*warehouse.File, len(t.Files))
	err := parallel.OnDisk(ctx, len(sources), 1, func(i int) (err error) {
		revised[sources[i]], err = e.WithThreads(max(1, e.Resources().Threads/len(sources))).revise(ctx, changes, sources[i], rowsOf[sources[i]])
		return err
	})
	if err != nil {
		return nil, err
	}
	var revisions []Revision
	changes.rows = changes.rows[:0]
	for source, file := range revised {
		if file == nil {
			changes.rows = append(changes.rows, rowsOf[source]...)
			continue
		}
		touched.Drop(source)
		revisions = append(revisions, Revision{t.Files[source].File, file})
	}
	return revisions, nil
}

// isWorthRevising is false for a small file, whose rows had better join others, and for one that is due to be cut.
func (e Editor) isWorthRevising(file *warehouse.File, changed int64) bool {
	return file.Rows > fewRows && (file.SmallRevisions < cutCost || !e.isWorthCutting(file, changed))
}

// revise returns nil if the file is not laid out as a new one would be, as when it lacks a column or Spark wrote it.
func (e Editor) revise(ctx context.Context, changes *Changes, source int, rows []changedRow) (*warehouse.File, error) {
	t, old := changes.table, changes.table.Files[source]
	reviser := t.Format.(format.Reviser)
	stored, columns := storedColumns(t.Shape)
	original, err := t.OpenLocal(old)
	if err != nil || !reviser.IsRevisable(original, columns) {
		return nil, err
	}
	var positions []int
	var unchanged []format.Column
	for position, ordinal := range stored {
		if slices.Contains(changes.ordinals, ordinal) {
			positions = append(positions, position)
		} else {
			unchanged = append(unchanged, columns[position])
		}
	}
	copied, err := original.Project(unchanged)
	if err != nil {
		return nil, err
	}
	f, err := e.stageFile(ctx, e.entry(), t.Shape, old.Partition, old.Ending(), changes.ordinals, func(output io.Writer) (format.Encoder, error) {
		return reviser.NewRevision(output, original, columns, positions, e.Resources())
	})
	if err != nil {
		return nil, err
	}
	defer f.abort()
	f.inherited, f.file.RestsUntil = old.Statistics.Decode(), time.Now().Add(restTime)
	if len(rows) <= fewChanges {
		f.file.SmallRevisions = old.SmallRevisions + 1
	}
	if err := changes.encodeInto(ctx, f, source, rows); err != nil {
		return nil, err
	}
	revised, err := f.close(!e.entry().Temporary)
	if err == nil {
		copied.(format.Revised).PassOnCached(e.library.IdentityOf(revised))
	}
	return revised, err
}

// encodeInto gives a revision the changed columns of all of a file's rows, of which some have new values.
func (c *Changes) encodeInto(ctx context.Context, f *fileWriter, source int, rows []changedRow) error {
	request := c.table.WholeRows(c.editor.memory)
	request.Ordinals = c.ordinals
	return c.table.ReadSources(ctx, request, func(other int) bool { return other == source }, func(batch vector.Batch) error {
		f.scratch.Reset()
		firstID := table.FirstRowID(source) + f.file.Rows
		var within []changedRow
		within, rows = cutBefore(rows, firstID+int64(batch.Len))
		return f.encode(c.layOver(f.scratch, batch, firstID, within))
	})
}

// Replace puts revisions in the place of their originals.
func (e Editor) Replace(shape *table.Shape, revisions []Revision) {
	isReplaced, revised := map[*warehouse.File]bool{}, make([]*warehouse.File, len(revisions))
	for i, revision := range revisions {
		isReplaced[revision.original], revised[i] = true, revision.revised
	}
	e.tx.Claim(e.id)
	e.change(func(c *warehouse.Contents) {
		c.Files = slices.DeleteFunc(slices.Clone(c.Files), func(file *warehouse.File) bool { return isReplaced[file] })
	})
	e.addFiles(shape, revised)
}
