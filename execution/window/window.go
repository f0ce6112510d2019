// Package window computes window calls over partitions that are already in order.
//
// A window function has a kernel of its own. Any aggregate works too: equal frames are computed once,
// and the rest by whichever way is cheapest, so that no frame costs more than the logarithm of its size.
//
// A [Computer] takes whole partitions. [Long] feeds it one that is too long for that, a stretch at a time.
package window

import (
	"cmp"
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Computer computes one node's calls. It belongs to one worker.
type Computer struct {
	arena *vector.Arena
	calls []*call
}

type call struct {
	plan.WindowCall
	context *function.Context
	args    *eval.Program
	filter  *eval.Filter
	framer  *framer
	// scratch holds what is needed for only a few frames at a time.
	scratch *vector.Arena
	// unread belongs to the rows in hand, and sides has the state of all its blocks before them, and after.
	unread unread
	sides  map[Span]function.Accumulator
}

// New prepares the calls for rows of the given columns, until the worker leaves its run. Results go in its arena.
func New(w *pipeline.Worker, node *plan.Window, input []*expr.Column) *Computer {
	c, scope := &Computer{arena: w.Arena}, w.Scope
	for _, planned := range node.Calls {
		var conditions []expr.Expr
		if planned.Filter != nil {
			conditions = expr.Conjuncts(planned.Filter)
		}
		c.calls = append(c.calls, &call{
			WindowCall: planned, context: scope.FunctionContext(planned.Function), scratch: w.NewArena(), sides: map[Span]function.Accumulator{},
			args: eval.Compile(scope, input, planned.Args...), filter: eval.NewFilter(scope, input, conditions),
			framer: newFramer(scope, input, node.OrderBy, planned.Frame),
		})
	}
	return c
}

// Compute returns the rows of whole partitions, each followed by the calls' results. Partitions and peers are
// as in [function.WindowRows].
func (c *Computer) Compute(batch vector.Batch, partitions, peers []int32) (vector.Batch, error) {
	rows := function.WindowRows{Len: batch.Len, Partitions: partitions, Peers: peers, End: batch.Len}
	return c.compute(batch, rows, func(int) unread { return unread{} })
}

func (c *Computer) compute(batch vector.Batch, rows function.WindowRows, unreadBy func(call int) unread) (_ vector.Batch, err error) {
	results := c.arena.Vectors(len(c.calls))
	for i, call := range c.calls {
		clear(call.sides)
		call.unread = unreadBy(i)
		if results[i], err = call.compute(batch, &rows); err != nil {
			return batch, err
		}
	}
	return batch.Slice(c.arena, rows.First, rows.End-rows.First).With(c.arena, results...), nil
}

// compute returns the call's values for the wanted rows.
func (c *call) compute(batch vector.Batch, rows *function.WindowRows) (*vector.Vector, error) {
	a, wanted := c.context.Arena, rows.End-rows.First
	taken, args, err := c.arguments(batch)
	if err = cmp.Or(err, c.cancelled()); err != nil {
		return nil, err
	}
	isSummarized := c.unread.rows > 0 && c.unread.summary != nil
	rows.Frames = func() ([]function.Frames, error) {
		if c.unread.rows > 0 && !isSummarized {
			return nil, function.ErrNeedsMoreRows
		}
		return c.framer.frames(batch, rows)
	}
	if c.Function.Window != nil && c.Filter == nil && !isSummarized {
		values, err := c.Function.Window(c.context, rows, args)
		if err != nil {
			return nil, err
		}
		return values.Slice(a, rows.First, wanted), nil
	}
	pieces, err := rows.Frames()
	if err = cmp.Or(err, c.cancelled()); err != nil {
		return nil, err
	}
	taken, operands := c.aggregated(batch.Len, taken, args)
	pieces = sliceFrames(pieces, rows.First, rows.End)
	for i, piece := range pieces {
		pieces[i] = piece.Among(a, taken, batch.Len)
	}
	pieces, frameOfRow, err := distinctFrames(c.context, pieces)
	if err != nil {
		return nil, err
	}
	values, err := c.aggregate(operands, pieces)
	if err != nil || values.Len == wanted {
		return values, err
	}
	return vector.TakeInStretches(c.context.Context, a, values, frameOfRow)
}

// cancelled is asked between passes over the rows, since some calls need a long partition whole.
func (c *call) cancelled() error { return c.context.Context.Err() }

// arguments returns the rows that pass the call's filter, and their arguments.
func (c *call) arguments(batch vector.Batch) (taken vector.Selection, args []*vector.Vector, err error) {
	if taken, err = c.filter.Select(batch); err == nil {
		args, err = c.args.Evaluate(batch.Filter(c.context.Arena, taken))
	}
	return taken, args, err
}

// aggregated narrows what [call.arguments] gave for some rows to what the aggregate takes.
func (c *call) aggregated(total int, taken vector.Selection, args []*vector.Vector) (vector.Selection, vector.Batch) {
	a := c.context.Arena
	if !c.Function.SeesNulls && slices.ContainsFunc(args, (*vector.Vector).MayHaveNulls) {
		var left []int32
		if left, args = function.WithoutNulls(a, taken.Positions(a, total), args); len(left) < total {
			taken = vector.Only(left)
		}
	}
	return taken, vector.Batch{Len: taken.Len(total), Columns: args}.Flatten(a)
}

// distinctFrames drops, in place, each frame that repeats the one before, and returns each row's among those left.
func distinctFrames(c *function.Context, pieces []function.Frames) ([]function.Frames, []int32, error) {
	frameOfRow, kept := vector.Make[int32](c.Arena, len(pieces[0].Starts)), 0
	err := vector.InStretches(c.Context, len(frameOfRow), func(start, end int) {
		n := kept
		for row := start; row < end; row++ {
			repeats := n > 0
			for _, piece := range pieces {
				repeats = repeats && piece.Starts[row] == piece.Starts[n-1] && piece.Ends[row] == piece.Ends[n-1]
				piece.Starts[n], piece.Ends[n] = piece.Starts[row], piece.Ends[row]
			}
			if !repeats {
				n++
			}
			frameOfRow[row] = int32(n - 1)
		}
		kept = n
	})
	return sliceFrames(pieces, 0, kept), frameOfRow, err
}

func sliceFrames(pieces []function.Frames, start, end int) []function.Frames {
	sliced := make([]function.Frames, len(pieces))
	for i, piece := range pieces {
		sliced[i] = function.Frames{Starts: piece.Starts[start:end], Ends: piece.Ends[start:end]}
	}
	return sliced
}
