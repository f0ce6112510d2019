package window

import (
	"errors"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Block is some rows of a [Long] partition: either whole groups of peers, or part of one group.
type Block struct {
	// Groups counts those that begin in it.
	Rows, Groups int
	// Continues says that its rows are peers of the last block's.
	Continues bool
}

// Long is one partition that is computed a stretch of blocks at a time, so that all workers share it and it
// need not fit in memory.
//
// A stretch is read with a margin of blocks on each side, which widens when a call reaches past it. A frame
// that runs to the end of the partition or of its peers needs no margin: the aggregate's state is worked out
// once for each block, and those of the blocks that are not in hand are merged in.
type Long struct {
	Node   *plan.Window
	Input  []*expr.Column
	Blocks []Block
	// Stretch is the number of blocks to compute at once.
	Stretch int
	// Read returns the rows of some blocks, and their [function.WindowRows.Peers].
	Read func(w *pipeline.Worker, blocks Span) (rows vector.Batch, peers []int32, err error)

	// before has the rows and groups that come before each block, and then the totals.
	before []function.Hidden
	// peers has for each block the blocks that its groups span.
	peers     []Span
	summaries []function.Accumulator
	margin    atomic.Int64
}

// Span is the blocks from First up to but not including End.
type Span struct{ First, End int }

func (s Span) len() int { return s.End - s.First }

// Run pushes the partition's rows, each followed by the calls' results, into a sink.
func (l *Long) Run(r *pipeline.Runner, sink pipeline.Sink) error {
	l.index()
	states := r.NewArenas()
	defer states.Free()
	if err := l.summarize(r, states); err != nil {
		return err
	}
	// The first rounds are short, since they find out how wide the margin must be.
	for first, round := 0, 1; first < len(l.Blocks); round = min(2*round, 16*r.Threads) {
		var stretches []Span
		for ; len(stretches) < round && first < len(l.Blocks); first = stretches[len(stretches)-1].End {
			stretches = append(stretches, l.stretchFrom(first))
		}
		err := r.Run(pipeline.Source{Morsels: len(stretches), Open: func(w *pipeline.Worker, next pipeline.Consumer) func(int) error {
			computer := New(w, l.Node, l.Input)
			return func(i int) error { return l.push(w, computer, stretches[i], next) }
		}}, sink)
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *Long) index() {
	l.before, l.peers = make([]function.Hidden, len(l.Blocks)+1), make([]Span, len(l.Blocks))
	for i, block := range l.Blocks {
		l.before[i+1] = function.Hidden{Rows: l.before[i].Rows + int64(block.Rows), Groups: l.before[i].Groups + int64(block.Groups)}
		if l.peers[i] = (Span{i, i + 1}); block.Continues {
			l.peers[i].First = l.peers[i-1].First
		}
	}
	for i := len(l.Blocks) - 1; i > 0; i-- {
		if l.Blocks[i].Continues {
			l.peers[i-1].End = l.peers[i].End
		}
	}
}

func (l *Long) rowsIn(blocks Span) int64 {
	return l.before[blocks.End].Rows - l.before[blocks.First].Rows
}

// stretchFrom returns either whole groups of peers or part of one, so that all its frames take in the same blocks
// beyond the margin. It is several times as long as the margin, which keeps the work in proportion.
func (l *Long) stretchFrom(first int) Span {
	end := min(first+max(l.Stretch, 4*int(l.margin.Load())), len(l.Blocks))
	switch last := l.peers[end-1]; {
	case l.Blocks[first].Continues:
		end = min(end, l.peers[first].End)
	case last.End > end && last.First > first:
		end = last.First
	}
	return Span{first, end}
}

func (l *Long) push(w *pipeline.Worker, computer *Computer, stretch Span, next pipeline.Consumer) error {
	for margin := l.margin.Load(); ; margin = max(4*margin, 1) {
		err := w.Step(func() error {
			rows, err := l.compute(w, computer, stretch, int(margin))
			if err != nil {
				return err
			}
			l.margin.Store(max(margin, l.margin.Load()))
			return w.Emit(rows, next)
		})
		if !errors.Is(err, function.ErrNeedsMoreRows) {
			return err
		}
	}
}

func (l *Long) compute(w *pipeline.Worker, computer *Computer, stretch Span, margin int) (vector.Batch, error) {
	all, read := len(l.Blocks), Span{max(stretch.First-margin, 0), min(stretch.End+margin, len(l.Blocks))}
	batch, peers, err := l.Read(w, read)
	if err != nil {
		return batch, err
	}
	rows := function.WindowRows{
		Len: batch.Len, Partitions: []int32{0, int32(batch.Len)}, Peers: peers,
		First: int(l.rowsIn(Span{read.First, stretch.First})), End: int(l.rowsIn(Span{read.First, stretch.End})),
		Before: l.before[l.peers[read.First].First],
		After:  function.Hidden{Rows: l.rowsIn(Span{read.End, all}), Peers: l.rowsIn(Span{read.End, l.peers[read.End-1].End})},
	}
	rows.Before.Peers = l.rowsIn(Span{l.peers[read.First].First, read.First})
	rows.Before.Rows += rows.Before.Peers
	ownPeers := Span{l.peers[stretch.First].First, l.peers[stretch.End-1].End}
	return computer.compute(batch, rows, func(call int) unread { return l.unreadBy(call, read, ownPeers) })
}
