package window

import (
	"errors"
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// unread is the blocks of a long partition that all frames in hand take in, before and after the rows in hand.
type unread struct {
	before, after Span
	rows          int
	// summary has the aggregate's state for each block. It is nil if the rows themselves are needed.
	summary function.Accumulator
}

// unreadBy returns what a call's frames take in beyond the blocks that were read, given the blocks that their peers span.
func (l *Long) unreadBy(call int, read, peers Span) unread {
	frame, reach := l.Node.Calls[call].Frame, read
	if frame.Start.Kind == plan.UnboundedPreceding {
		reach.First = 0
	} else if frame.Start.Kind == plan.CurrentRow && frame.Unit != plan.RowsFrame {
		reach.First = min(read.First, peers.First)
	}
	if frame.End.Kind == plan.UnboundedFollowing {
		reach.End = len(l.Blocks)
	} else if frame.End.Kind == plan.CurrentRow && frame.Unit != plan.RowsFrame {
		reach.End = max(read.End, peers.End)
	}
	u := unread{before: Span{reach.First, read.First}, after: Span{read.End, reach.End}, rows: int(l.rowsIn(reach) - l.rowsIn(read))}
	if frame.Exclude < plan.ExcludeGroup || read.First <= peers.First && peers.End <= read.End { // A state cannot leave peers out.
		u.summary = l.summaries[call]
	}
	return u
}

// errKeepsRows stops the summarizing of an aggregate such as median, whose state is as large as its rows.
var errKeepsRows = errors.New("an aggregate keeps its rows")

// summarize works out the state of each block for the aggregates that may need it.
func (l *Long) summarize(r *pipeline.Runner, states *pipeline.Arenas) error {
	const spareBytes, bytesPerBlock = 1 << 20, 1 << 10
	l.summaries = l.newSummaries(states.Main)
	if !slices.ContainsFunc(l.summaries, func(summary function.Accumulator) bool { return summary != nil }) {
		return nil
	}
	partial := r.NewArenas()
	defer partial.Free()
	byWorker := make([][]function.Accumulator, r.Threads)
	err := r.Run(pipeline.Source{Morsels: len(l.Blocks), Open: func(w *pipeline.Worker, _ pipeline.Consumer) func(int) error {
		computer := New(w, l.Node, l.Input)
		byWorker[w.Index] = l.newSummaries(partial.Of(w))
		return func(block int) error {
			if partial.Of(w).Size() > int64(spareBytes+bytesPerBlock*len(l.Blocks)*len(l.summaries)) {
				return errKeepsRows
			}
			rows, _, err := l.Read(w, Span{block, block + 1})
			for i := 0; i < len(computer.calls) && err == nil; i++ {
				err = computer.calls[i].addTo(byWorker[w.Index][i], block, rows)
			}
			return err
		}
	}}, pipeline.Discard)
	if errors.Is(err, errKeepsRows) {
		l.margin.Store(int64(len(l.Blocks)))
		return nil
	} else if err != nil {
		return err
	}
	return r.Parallel(1, func(w *pipeline.Worker, _ int) error { return l.gather(w, byWorker) })
}

// newSummaries returns an empty accumulator for each call that needs one, and nil for the others.
func (l *Long) newSummaries(a *vector.Arena) []function.Accumulator {
	summaries := make([]function.Accumulator, len(l.Node.Calls))
	splitsPeers := slices.ContainsFunc(l.Blocks, func(block Block) bool { return block.Continues })
	for i, call := range l.Node.Calls {
		frame := call.Frame
		reachesFar := frame.Start.Kind == plan.UnboundedPreceding || frame.End.Kind == plan.UnboundedFollowing || splitsPeers && frame.Unit != plan.RowsFrame
		if reachesFar && call.Function.NewAccumulator != nil && !call.Distinct {
			summaries[i] = call.Function.NewAccumulator(a)
			summaries[i].Grow(len(l.Blocks))
		}
	}
	return summaries
}

// gather merges the workers' summaries, each of which has some of the blocks.
func (l *Long) gather(w *pipeline.Worker, byWorker [][]function.Accumulator) error {
	blocks := vector.Sequence(w.Arena, 0, len(l.Blocks))
	for _, summaries := range byWorker {
		for i, summary := range summaries {
			if summary == nil {
				continue
			}
			if err := l.summaries[i].Merge(w.FunctionContext(l.Node.Calls[i].Function), summary, blocks, blocks); err != nil {
				return err
			}
		}
	}
	return nil
}

// addTo takes rows into one group of a summary, which may be nil.
func (c *call) addTo(summary function.Accumulator, group int, batch vector.Batch) error {
	if summary == nil {
		return nil
	}
	a := c.context.Arena
	taken, args, err := c.arguments(batch)
	if err != nil {
		return err
	}
	_, rows := c.aggregated(batch.Len, taken, args)
	if rows.Len == 0 {
		return nil
	}
	groups := vector.Repeat(a, vector.Wrap(a, types.Int32, []int32{int32(group)}), 0, rows.Len)
	return summary.Add(c.context, vector.Read[int32](a, groups), rows.Columns)
}

// results returns the aggregate's value for n frames, given their state over the rows in hand.
func (c *call) results(context *function.Context, inHand function.Accumulator, n int) (*vector.Vector, error) {
	if c.unread.rows == 0 {
		return inHand.Results(context, 0, n)
	}
	a, whole := context.Arena, c.Function.NewAccumulator(context.Arena)
	whole.Grow(n)
	frames := vector.Sequence(a, 0, n)
	if err := c.mergeUnread(context, whole, c.unread.before, frames); err != nil {
		return nil, err
	}
	if err := whole.Merge(context, inHand, frames, frames); err != nil {
		return nil, err
	}
	if err := c.mergeUnread(context, whole, c.unread.after, frames); err != nil {
		return nil, err
	}
	return whole.Results(context, 0, n)
}

// mergeUnread adds the state of the blocks on one side to each frame.
func (c *call) mergeUnread(context *function.Context, into function.Accumulator, side Span, frames []int32) error {
	if side.len() == 0 {
		return nil
	}
	if c.sides[side] == nil {
		a, total := c.context.Arena, c.Function.NewAccumulator(c.context.Arena)
		total.Grow(1)
		if err := total.Merge(c.context, c.unread.summary, vector.Sequence(a, side.First, side.len()), vector.Zeroed[int32](a, side.len())); err != nil {
			return err
		}
		c.sides[side] = total
	}
	return into.Merge(context, c.sides[side], vector.Zeroed[int32](context.Arena, len(frames)), frames)
}
