package ordering

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// runs sort more rows than fit in memory.
//
// Each memory-full is sorted and written as blocks. The blocks of all runs are then read back in the order
// of their first rows, as many as fit at a time, and sorted together. No unread row can come before the first
// of the last block read, so all up to that one are final. The rest, a block of each run at most, wait.
type runs struct {
	runner *pipeline.Runner
	given  layout
	// layout has one more column and key: each row's place in the input, which keeps ties in order.
	layout layout
	file   *spill.File
	count  atomic.Int64

	mutex  sync.Mutex
	blocks []spill.Block
	firsts []pipeline.Piece
}

func newRuns(r *pipeline.Runner, given layout) *runs {
	l := given
	l.values = append(slices.Clip(l.values), expr.Null(types.Int64))
	l.keys, l.keyPositions = append(slices.Clip(l.keys), plan.SortKey{}), append(slices.Clip(l.keyPositions), len(given.values))
	return &runs{runner: r, given: given, layout: l, file: spill.NewFile(r, expr.TypesOf(l.values))}
}

func (s *runs) collector(into *pipeline.Arenas) pipeline.Collector {
	return pipeline.Collector{Types: expr.TypesOf(s.layout.values), Into: into}
}

// write sorts some rows into a run.
func (s *runs) write(w *pipeline.Worker, pieces []pipeline.Piece) error {
	a := s.runner.NewArena()
	defer a.Free()
	for i, piece := range pieces {
		if err := w.Context.Err(); err != nil {
			return err
		}
		pieces[i].Rows = piece.WithPlaces(a)
	}
	rows, err := s.collector(nil).ConcatenateWhile(a, pieces, s.runner.Err)
	if err != nil {
		return err
	}
	order := sorting.Rows(a, rows.Len, s.layout.sortKeys(rows.Pick(a, s.layout.keyPositions)), sorting.SerialUntil(w.Context))
	return w.InSlices(rows.Len, s.blockRows(rows), func(start, n int) error {
		batch := rows.Take(w.Arena, order[start:start+n]).Clone(w.Arena)
		block, err := s.file.Write(w.Arena, batch)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.blocks, s.firsts = append(s.blocks, block), append(s.firsts, pipeline.Piece{Rows: batch.Slice(w.Arena, 0, 1).Clone(nil)})
		return err
	})
}

// blockRows sizes a run's blocks. The merge holds one of each run, so they get smaller as the runs get more.
func (s *runs) blockRows(run vector.Batch) int {
	const fewRuns, leastBytes = 32, 8 << 10
	rows := max(run.Len/(4*(fewRuns+int(s.count.Add(1)))), leastBytes/run.RowSize(), 1)
	return min(rows, s.runner.BatchSize)
}

func (s *runs) blocksInOrder() []spill.Block {
	firsts := s.collector(nil).Concatenate(nil, s.firsts).Pick(nil, s.layout.keyPositions)
	blocks := make([]spill.Block, len(s.blocks))
	for i, block := range sorting.Rows(nil, firsts.Len, s.layout.sortKeys(firsts), sorting.Serial) {
		blocks[i] = s.blocks[block]
	}
	return blocks
}

// read returns the waiting rows and then those of some blocks.
func (s *runs) read(into *pipeline.Arenas, waiting vector.Batch, blocks []spill.Block) (vector.Batch, error) {
	staging, pieces := s.runner.NewArenas(), make([]pipeline.Piece, len(blocks))
	defer staging.Free()
	err := s.runner.Parallel(len(blocks), func(w *pipeline.Worker, i int) (err error) {
		pieces[i].Rows, err = s.file.Read(staging.Of(w), blocks[i])
		return err
	})
	if err != nil {
		return vector.Batch{}, err
	}
	if waiting.Len > 0 {
		pieces = slices.Insert(pieces, 0, pipeline.Piece{Rows: waiting})
	}
	return s.collector(into).Assemble(pieces)
}

// merge calls take as [Sort.each] does.
func (s *runs) merge(take func(sorted) (int, error)) error {
	r, arenas, carried := s.runner, s.runner.NewArenas(), s.runner.NewArena()
	defer arenas.Free()
	defer carried.Free()
	var waiting vector.Batch
	for blocks := s.blocksInOrder(); len(blocks) > 0; {
		// Reading at least as much as is waiting keeps the work in proportion, however much that is.
		n := spill.Fitting(blocks, max(r.Share()*int64(r.Threads), int64(waiting.Size()+pipeline.RowOverhead*waiting.Len)))
		rows, err := s.read(arenas, waiting, blocks[:n])
		if err != nil {
			return err
		}
		carried.Free()
		all, err := s.layout.sort(r, arenas.Main, rows)
		if err != nil {
			return err
		}
		final := all
		final.keys.Columns, final.isLast = all.keys.Columns[:len(s.given.keys)], n == len(blocks)
		if !final.isLast {
			final.order = all.order[:slices.Index(all.order, int32(rows.Len-blocks[n-1].Rows))+1]
		}
		used, err := take(final)
		if err != nil {
			return err
		}
		waiting, blocks = rows.Take(arenas.Main, all.order[used:]).Clone(carried), blocks[n:]
		arenas.Free()
	}
	return nil
}
