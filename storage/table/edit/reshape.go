package edit

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/parallel"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Reshaping takes a table's rows to its next definition. Columns that it does not compute keep their IDs, types and values.
type Reshaping struct {
	// Read are positions in the old definition, and Computed ascending ones in the new.
	Read, Computed []int
	// NewComputation returns a function from the former to the latter, for one goroutine. It may use the arena until it returns.
	NewComputation func(*vector.Arena) func(vector.Batch) ([]*vector.Vector, error)
}

// Reshape replaces the files of a table, whose new definition is in the transaction, with copies in which
// only the computed columns are encoded. It reports false, and does nothing, unless all files can be copied.
func (e Editor) Reshape(ctx context.Context, old *table.Table, r Reshaping) (isDone bool, err error) {
	shape, err := e.library.Shape(e.entry())
	if err != nil || !e.mayCopyFrom(old) || len(old.Gathered)+len(old.Deleted) > 0 || slices.ContainsFunc(old.Files, isSmall) {
		return false, err
	}
	originals := make([]*original, len(old.Files))
	for source := range originals {
		if originals[source], err = openOriginal(old, source); originals[source] == nil {
			return false, err
		}
		if _, kept := originals[source].columnsIn(shape, r.Computed); len(kept) == 0 {
			return false, nil
		}
	}
	copies := make([]*warehouse.File, len(originals))
	editor := e.sharedAmong(len(originals))
	err = parallel.OnDisk(ctx, len(originals), 1, func(source int) (err error) {
		copies[source], err = editor.reshapeFile(ctx, old, source, originals[source], shape, r)
		return err
	})
	if err != nil {
		return false, err
	}
	e.Clear()
	e.addFiles(shape, copies)
	return true, nil
}

// isSmall reports whether a file's rows had better join others.
func isSmall(file *table.File) bool { return file.Rows <= fewRows }

func (e Editor) reshapeFile(ctx context.Context, old *table.Table, source int, o *original, shape *table.Shape, r Reshaping) (*warehouse.File, error) {
	f, err := e.stageCopy(ctx, shape, o, r.Computed, nil)
	if err != nil {
		return nil, err
	}
	defer f.abort()
	compute, request := r.NewComputation(f.scratch), old.WholeRows(e.memory)
	request.Ordinals = r.Read
	err = old.ReadSources(ctx, request, func(other int) bool { return other == source }, func(batch vector.Batch) (err error) {
		f.scratch.Reset()
		if batch.Columns, err = compute(batch); err != nil {
			return err
		}
		return f.encode(batch)
	})
	if err != nil {
		return nil, err
	}
	f.file.RestsUntil = o.RestsUntil
	return f.close(!shape.IsTemporary)
}
