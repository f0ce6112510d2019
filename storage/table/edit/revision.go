package edit

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// revision writes a copy of one file, in which some columns have other values. It ends with abort, even after finish.
type revision struct {
	*fileWriter
	changes  *Changes
	original *table.File
	// copied is the original's other columns.
	copied format.Projection
	// pull reads the changed columns as they were. It has given unwritten, whose first row has nextID.
	pull      func() (vector.Batch, error, bool)
	stop      func()
	unwritten vector.Batch
	nextID    int64
	endID     int64
	// changedRows counts those so far.
	changedRows int
	// mayGiveUp is false for one that is written in several goes, and so has new values that are no longer held.
	mayGiveUp bool
}

// errOutgrown says that a revision takes too much memory, since it cannot end a row group early as a new file does.
var errOutgrown = errors.New("a revised row group is too large")

// newRevision returns nil if the file cannot be an [original].
func (e Editor) newRevision(ctx context.Context, changes *Changes, source int) (*revision, error) {
	t := changes.table
	old, err := openOriginal(t, source)
	if old == nil {
		return nil, err
	}
	ordinals, columns := old.columnsIn(t.Shape, nil)
	var unchanged []format.Column
	for i, ordinal := range ordinals {
		if !slices.Contains(changes.ordinals, ordinal) {
			unchanged = append(unchanged, columns[i])
		}
	}
	r := &revision{changes: changes, original: old.File, nextID: table.FirstRowID(source), endID: table.FirstRowID(source) + old.Rows}
	if r.copied, err = old.opened.Project(unchanged); err != nil {
		return nil, err
	}
	if r.fileWriter, err = e.stageCopy(ctx, t.Shape, old, changes.ordinals, nil); err != nil {
		return nil, err
	}
	r.pull, r.stop = iter.Pull2(changes.oldValues(ctx, source))
	return r, nil
}

// writeUpTo writes the rows before an ID. Those of them that change are given, in order.
func (r *revision) writeUpTo(endID int64, rows []changedRow) error {
	for r.changedRows += len(rows); r.nextID < endID; {
		if r.unwritten.Len == 0 {
			batch, err, isRead := r.pull()
			if r.unwritten = batch; err != nil {
				return err
			} else if !isRead {
				return sqlerr.Internal("file %q has fewer rows than are on record", r.original.Path())
			}
		}
		r.scratch.Reset()
		n := int(min(int64(r.unwritten.Len), endID-r.nextID))
		var within []changedRow
		within, rows = cutBefore(rows, r.nextID+int64(n))
		if err := r.encode(r.changes.layOver(r.scratch, r.unwritten.Slice(r.scratch, 0, n), r.nextID, within)); err != nil {
			return err
		}
		if r.mayGiveUp && r.changes.editor.isTooMuch(2*int64(r.encoder.Buffered())) {
			return errOutgrown
		}
		r.unwritten, r.nextID = r.unwritten.Slice(nil, n, r.unwritten.Len-n), r.nextID+int64(n)
	}
	return nil
}

// finish writes the remaining rows, of which some change.
func (r *revision) finish(rows []changedRow) (*warehouse.File, error) {
	if err := r.writeUpTo(r.endID, rows); err != nil {
		return nil, err
	}
	file, err := r.close(!r.shape.IsTemporary)
	if err != nil {
		return nil, err
	}
	if file.RestsUntil = time.Now().Add(restTime); r.changedRows <= fewChanges {
		file.SmallRevisions = r.original.SmallRevisions + 1
	}
	r.copied.(format.Revised).PassOnCached(r.changes.editor.library.IdentityOf(file))
	return file, nil
}

func (r *revision) abort() {
	r.stop()
	r.fileWriter.abort()
}
