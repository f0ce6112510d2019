package edit

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Who changes one row tends to change another soon. So a file that is rewritten for a few is cut into pieces,
// of which the next change rewrites only one. Pieces that are then left alone are merged again.
const (
	fewChanges = 4
	// A file is cut into mostPieces at a time, of at least pieceRows. One cut takes a row group to the least.
	mostPieces, pieceRows = 32, vector.DefaultBatchSize
	// restTime is how long after a change a file is not merged unasked.
	restTime = time.Minute
)

// purge takes out the files that have marked rows. Their parts that have none are copied. Of the rest, it cuts
// some, and gives the other rows of the others to a writer.
func (e Editor) purge(ctx context.Context, w *Writer) error {
	t, err := e.library.Open(ctx, e.entry())
	if err != nil {
		return err
	}
	// The marks of rest also cover the rows that have been dealt with.
	rest := t.NewTable(e.entry().Files, nil)
	rest.Deleted = maps.Clone(t.Deleted)
	isMarked := func(source int) bool { return source < len(t.Files) && t.Deleted[t.Files[source].File] != nil }
	e.remove(t, isMarked)
	isCut := make([]bool, len(t.Files))
	for source, file := range t.Files {
		if !isMarked(source) {
			continue
		}
		marks := t.Deleted[file.File]
		isCut[source] = e.isWorthCutting(file.File, marks.Count())
		if rest.Deleted[file.File], err = e.copyUnmarked(ctx, t, source, marks, isCut[source]); err == nil && isCut[source] {
			err = e.cut(ctx, rest, source)
		}
		if err != nil {
			return err
		}
	}
	w.restsUntil = time.Now().Add(restTime)
	return w.copyFrom(ctx, rest, func(source int) bool { return isMarked(source) && !isCut[source] })
}

func (e Editor) isWorthCutting(file *warehouse.File, changedRows int64) bool {
	return file.Rows >= 2*pieceRows && changedRows <= fewChanges && IsMergedUnasked(e.library.Warehouse, e.entry())
}

func (e Editor) cut(ctx context.Context, t *table.Table, source int) error {
	w, err := e.writerOfFiles()
	if err != nil {
		return err
	}
	defer w.Close()
	rows := t.Files[source].Rows - t.Deleted[t.Files[source].File].Count()
	w.restsUntil, w.pieceRows = time.Now().Add(restTime), ((rows-1)/(mostPieces*pieceRows)+1)*pieceRows
	if err := w.copyFrom(ctx, t, func(other int) bool { return other == source }); err != nil {
		return err
	}
	return w.finishFiles(ctx)
}

func (w *Writer) copyFrom(ctx context.Context, t *table.Table, isCopied func(source int) bool) error {
	return t.ReadSources(ctx, t.WholeRows(w.editor.memory), isCopied, func(batch vector.Batch) error { return w.Write(ctx, batch) })
}

func isResting(file *warehouse.File) bool { return time.Now().Before(file.RestsUntil) }

// HasRestingFiles reports whether some files that [Editor.CompactCrowded] now leaves may later be merged.
func (e Editor) HasRestingFiles() bool {
	return len(e.entry().Files) >= CrowdedFiles && slices.ContainsFunc(e.entry().Files, isResting)
}
