package pipeline

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Piece is a batch of flat columns.
type Piece struct {
	// Place orders the first row among all of its stream. The others follow one by one.
	Place int64
	Rows  vector.Batch
}

// placeBits of a place count one worker's rows, and the bits above those morsels.
const placeBits = 38

// WithPlaces returns the rows with one more column, a bigint that sorts as they came in their stream.
func (p Piece) WithPlaces(a *vector.Arena) vector.Batch {
	column, places := vector.New[int64](a, types.Int64, p.Rows.Len)
	for i := range places {
		places[i] = p.Place + int64(i)
	}
	return p.Rows.With(a, column)
}

// WithPlaces is the operator that does as [Piece.WithPlaces].
func WithPlaces(w *Worker, next Consumer) Consumer {
	pieceOf := w.numberPieces()
	return func(batch vector.Batch) error { return next(pieceOf(batch).WithPlaces(w.Arena)) }
}

// numberPieces returns a function that makes pieces of the worker's batches.
func (w *Worker) numberPieces() func(vector.Batch) Piece {
	seen := int64(0)
	return func(batch vector.Batch) Piece {
		piece := Piece{int64(w.Morsel)<<placeBits + seen, batch.Flatten(w.Arena)}
		seen += int64(batch.Len)
		return piece
	}
}

// RowOverhead is what a row that is held counts for beyond its values, since sorting or indexing even a narrow one takes tens of bytes.
const RowOverhead = 24

// Collector holds all rows of a stream.
type Collector struct {
	Types []types.Type
	// Into takes the rows.
	Into *Arenas
	// NullRow gives each column one more row past the batch's length, which is NULL.
	NullRow bool
	// Overflow, if not nil, takes a worker's rows when memory runs short. If it takes any, it is given all in the end.
	Overflow func(w *Worker, pieces []Piece) error
	// MaxRows, if not zero, makes rows overflow once there are more than that.
	MaxRows int64
}

// Collect runs a stream and returns its rows, in order, as flat columns.
func (c Collector) Collect(stream Stream) (vector.Batch, error) {
	r := c.Into.runner
	staging := r.NewArenas()
	defer staging.Free()
	byWorker, held := make([][]Piece, r.Threads), make([]int64, r.Threads)
	var overflowed atomic.Bool
	var rows atomic.Int64
	err := stream.Through(Narrow)(func(w *Worker) Consumer {
		pieceOf := w.numberPieces()
		return func(batch vector.Batch) error {
			arena, pieces, piece := staging.Of(w), &byWorker[w.Index], pieceOf(batch)
			tooMany := c.MaxRows > 0 && rows.Add(int64(batch.Len)) > c.MaxRows
			if !tooMany { // A copy leaves behind the rest of a heap that it shares.
				piece.Rows = piece.Rows.Clone(arena)
			}
			held[w.Index] += int64(batch.Len)
			if !tooMany && (c.Overflow == nil || !r.isTooMuch(arena.Size()+RowOverhead*held[w.Index])) {
				*pieces = append(*pieces, piece)
				return nil
			}
			overflowed.Store(true)
			defer arena.Free()
			full := append(*pieces, piece)
			*pieces, held[w.Index] = nil, 0
			return c.Overflow(w, full)
		}
	})
	switch {
	case err != nil:
		return vector.Batch{}, err
	case overflowed.Load():
		byWorker = slices.DeleteFunc(byWorker, func(pieces []Piece) bool { return pieces == nil })
		return vector.Batch{}, r.Parallel(len(byWorker), func(w *Worker, i int) error { return c.Overflow(w, byWorker[i]) })
	}
	pieces := slices.Concat(byWorker...)
	slices.SortFunc(pieces, func(a, b Piece) int { return cmp.Compare(a.Place, b.Place) })
	return c.Assemble(pieces)
}

// Assemble is [Collector.Concatenate] on all workers.
func (c Collector) Assemble(pieces []Piece) (vector.Batch, error) {
	const tasksPerWorker = 16
	r := c.Into.runner
	all := vector.Batch{Len: rowsIn(pieces), Columns: make([]*vector.Vector, len(c.Types))}
	if all.Len >= math.MaxInt32 {
		return all, sqlerr.New(sqlerr.ProgramLimitExceeded, "an operator holds at most %d rows in memory", math.MaxInt32-1)
	}
	if all.Len <= r.BatchSize*batchesPerMorsel {
		return c.Concatenate(c.Into.Main, pieces), nil
	}
	// A nested column is one task. The others are only laid out by theirs, and then copied together.
	flat := make([]vector.Concatenation, len(c.Types))
	err := r.Parallel(len(c.Types), func(w *Worker, i int) error {
		if c.Types[i].IsNested() {
			all.Columns[i] = c.column(c.Into.Of(w), pieces, i, r.Err)
			return r.Err()
		}
		flat[i] = c.layOut(c.Into.Of(w), pieces, i)
		all.Columns[i] = flat[i].Result.Share()
		return nil
	})
	if err != nil {
		return all, err
	}
	flat = slices.DeleteFunc(flat, func(column vector.Concatenation) bool { return column.Result == nil })
	tasks := min(len(pieces), tasksPerWorker*r.Threads) // Claiming each small piece would take longer than copying it.
	return all, r.Parallel(tasks, func(_ *Worker, task int) error {
		for piece := len(pieces) * task / tasks; piece < len(pieces)*(task+1)/tasks && r.Err() == nil; piece++ {
			for _, column := range flat {
				column.Copy(piece)
			}
		}
		return r.Err()
	})
}

// layOut returns a column whose pieces are still to be copied.
func (c Collector) layOut(a *vector.Arena, pieces []Piece, column int) vector.Concatenation {
	parts := make([]*vector.Vector, len(pieces), len(pieces)+1)
	for i, piece := range pieces {
		parts[i] = piece.Rows.Columns[column]
	}
	if !c.NullRow {
		return vector.NewConcatenation(a, c.Types[column], parts)
	}
	all := vector.NewConcatenation(a, c.Types[column], append(parts, vector.Flatten(a, vector.NewNulls(a, c.Types[column], 1))))
	all.Copy(len(pieces))
	return all
}

// Concatenate copies pieces into one batch.
func (c Collector) Concatenate(a *vector.Arena, pieces []Piece) vector.Batch {
	all, _ := c.ConcatenateWhile(a, pieces, func() error { return nil })
	return all
}

// ConcatenateWhile is [Collector.Concatenate], but stops short once there is a failure.
func (c Collector) ConcatenateWhile(a *vector.Arena, pieces []Piece, failure func() error) (vector.Batch, error) {
	all := vector.Batch{Len: rowsIn(pieces), Columns: make([]*vector.Vector, len(c.Types))}
	for i := range c.Types {
		all.Columns[i] = c.column(a, pieces, i, failure)
	}
	return all, failure()
}

func rowsIn(pieces []Piece) int {
	rows := 0
	for _, piece := range pieces {
		rows += piece.Rows.Len
	}
	return rows
}

// column stops short if the statement fails meanwhile.
func (c Collector) column(a *vector.Arena, pieces []Piece, column int, failure func() error) *vector.Vector {
	all, heap := vector.NewBuilder(a, c.Types[column], rowsIn(pieces)+1), 0
	for _, piece := range pieces {
		heap += len(piece.Rows.Columns[column].Heap)
	}
	all.ReserveHeap(heap)
	for _, piece := range pieces {
		if failure() == nil {
			all.Append(piece.Rows.Columns[column])
		}
	}
	if c.NullRow {
		all.AppendNull()
	}
	return all.Vector().Share()
}
