package edit

import (
	"context"
	"errors"
	"slices"

	"github.com/emberhouse/emberhouse/storage/parallel"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// cutCost is about how many revisions of a file take as long as cutting it. It is cut once changes of a few rows have cost that much.
const cutCost = 12

// MayRevise reports whether a [Reviser] is likely to serve for new values in some columns. It is not once the
// transaction has changed the table: more statements may follow, and with marks they share one rewrite.
func (e Editor) MayRevise(t *table.Table, ordinals []int) bool {
	placesRows := func(ordinal int) bool { return !t.IsStored(ordinal) || slices.Contains(t.BucketColumns, ordinal) }
	return e.mayCopyFrom(t) && len(t.Gathered)+len(t.Deleted) == 0 &&
		len(ordinals)+len(t.KeyColumns) < len(t.Columns()) && !slices.ContainsFunc(ordinals, placesRows) &&
		slices.ContainsFunc(t.Files, func(file *table.File) bool { return !isSmall(file) }) && !e.tx.HasAddedFiles(e.id)
}

// Reviser makes one statement's [Changes] to rows where they are, in copies of their files. The caller closes it.
type Reviser struct {
	editor Editor
	table  *table.Table
	// touched are all the rows that the statement changes or removes, and kept those that are changed in a copy.
	touched *table.RowSet
	kept    table.RowSet
	// These have a place for each file. It gets one revision at most, which is kept until it has made its copy.
	revisions []*revision
	copies    []*warehouse.File
}

// NewReviser returns a reviser of a table's present version. The statement goes on adding to the set.
func (e Editor) NewReviser(t *table.Table, touched *table.RowSet) *Reviser {
	return &Reviser{editor: e, table: t, touched: touched, revisions: make([]*revision, len(t.Files)), copies: make([]*warehouse.File, len(t.Files))}
}

// Revise makes those of some changes that it pays to, and leaves the others to be drained. It is to be called once they
// are complete. Before then it makes room if it can.
func (r *Reviser) Revise(ctx context.Context, changes *Changes, isComplete bool) error {
	if !isComplete && !changes.mayStream() {
		return nil
	}
	changes.sort()
	var sources []int
	rowsOf, rest := make([][]changedRow, len(r.revisions)), changes.rows
	for source := range rowsOf {
		if rowsOf[source], rest = cutBefore(rest, table.FirstRowID(source+1)); r.takes(changes, source, len(rowsOf[source])) {
			sources = append(sources, source)
		}
	}
	made := make([]int, len(rowsOf))
	editor := r.editor.sharedAmong(len(sources))
	err := parallel.OnDisk(ctx, len(sources), 1, func(i int) (err error) {
		source := sources[i]
		made[source], err = r.reviseFile(ctx, editor, changes, source, rowsOf[source], isComplete || source < table.SourceOf(changes.lastID))
		return err
	})
	changes.rows = changes.rows[:0]
	for source, rows := range rowsOf {
		left := len(rows) - made[source]
		for _, row := range rows[left:] {
			r.kept.Add(row.id)
		}
		changes.rows = append(changes.rows, rows[:left]...)
	}
	return err
}

// reviseFile returns how many of a file's changes it made, counting from the last.
func (r *Reviser) reviseFile(ctx context.Context, editor Editor, changes *Changes, source int, rows []changedRow, ends bool) (made int, err error) {
	v := r.revisions[source]
	if v == nil {
		if v, err = editor.newRevision(ctx, changes, source); v == nil {
			return 0, err
		}
		r.revisions[source], v.mayGiveUp = v, ends
	}
	if _, rows = cutBefore(rows, v.nextID); !ends { // It is too late for the earlier ones.
		return len(rows), v.writeUpTo(changes.lastID+1, rows)
	}
	defer v.abort()
	r.revisions[source] = nil
	if r.copies[source], err = v.finish(rows); errors.Is(err, errOutgrown) {
		return 0, nil
	}
	return len(rows), err
}

// takes reports whether some changes to a file go to its revision. None is begun for a file that is to be rewritten
// anyway, for one that is due to be cut or has grown too large, or for a small one, whose rows had better join others.
func (r *Reviser) takes(changes *Changes, source, changed int) bool {
	if begun := r.revisions[source]; begun != nil {
		return begun.changes == changes
	}
	file, touched := r.table.Files[source], r.touched.CountIn(source)
	return r.copies[source] == nil && changed > 0 && int64(changed) == touched && !isSmall(file) && file.Size < 2*fullFileSize &&
		(file.SmallRevisions < cutCost || !r.editor.isWorthCutting(file.File, touched))
}

// Apply puts the copies in the place of their originals, and deletes the touched rows that were not changed in them.
func (r *Reviser) Apply(ctx context.Context) error {
	var unchanged, copies []*warehouse.File
	inPlace := slices.Clone(r.copies)
	for source, file := range r.table.Files {
		if r.copies[source] == nil {
			inPlace[source], unchanged = file.File, append(unchanged, file.File)
		} else {
			copies = append(copies, r.copies[source])
		}
	}
	if copies != nil {
		r.editor.change(func(c *warehouse.Contents) { c.Files = unchanged })
		r.editor.addFiles(r.table.Shape, copies)
	}
	r.touched.Remove(&r.kept)
	return r.editor.Delete(ctx, r.table.NewTable(inPlace, nil), r.touched)
}

// Close gives up the revisions that are not done.
func (r *Reviser) Close() {
	for _, begun := range r.revisions {
		if begun != nil {
			begun.abort()
		}
	}
}
