package window

import (
	"cmp"
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// framer works out each row's frame.
type framer struct {
	context    context.Context
	arena      *vector.Arena
	frame      plan.Frame
	order      []plan.SortKey
	start, end bound
}

// bound is one end of a frame.
type bound struct {
	kind plan.BoundKind
	// past is 0 for a start, and 1 for an end, which lies past the row or the group that it names.
	past int32
	// program evaluates the bound's value, and for a range then the order key.
	program *eval.Program
}

func newFramer(scope eval.Scope, input []*expr.Column, order []plan.SortKey, frame plan.Frame) *framer {
	compile := func(planned plan.FrameBound, past int32) bound {
		b := bound{kind: planned.Kind, past: past}
		if planned.Value != nil && frame.Unit == plan.RangeFrame {
			b.program = eval.Compile(scope, input, planned.Value, order[0].Value)
		} else if planned.Value != nil {
			b.program = eval.Compile(scope, input, planned.Value)
		}
		return b
	}
	return &framer{scope.Context, scope.Arena, frame, order, compile(frame.Start, 0), compile(frame.End, 1)}
}

func (f *framer) frames(batch vector.Batch, rows *function.WindowRows) ([]function.Frames, error) {
	starts, err := f.positions(f.start, batch, rows)
	if err != nil {
		return nil, err
	}
	ends, err := f.positions(f.end, batch, rows)
	if err != nil {
		return nil, err
	}
	if f.start.mayLieOutside(starts, rows) || f.end.mayLieOutside(ends, rows) {
		return nil, function.ErrNeedsMoreRows
	}
	for i, start := range starts {
		ends[i] = max(ends[i], start)
	}
	return f.exclude(function.Frames{Starts: starts, Ends: ends}, rows)
}

// mayLieOutside reports whether an offset took a wanted row's bound to an edge of the rows in hand that is not the partition's.
func (b bound) mayLieOutside(positions []int32, rows *function.WindowRows) bool {
	wanted := positions[rows.First:rows.End]
	return b.program != nil && (rows.Before.Rows > 0 && slices.Contains(wanted, 0) || rows.After.Rows > 0 && slices.Contains(wanted, int32(rows.Len)))
}

// positions returns where a bound lies for each row.
func (f *framer) positions(b bound, batch vector.Batch, rows *function.WindowRows) ([]int32, error) {
	switch b.kind {
	case plan.UnboundedPreceding:
		return f.edges(rows.Partitions, 0)
	case plan.UnboundedFollowing:
		return f.edges(rows.Partitions, 1)
	case plan.CurrentRow:
		return f.edges(f.units(rows), b.past)
	}
	values, err := b.program.Evaluate(batch)
	if err != nil {
		return nil, err
	}
	if f.frame.Unit == plan.RangeFrame {
		return f.search(b, rows.Partitions, f.comparer(values[1], values[0]))
	}
	return f.count(b, rows.Partitions, f.units(rows), values[0])
}

// units lists where each thing that the frame counts starts, and then the end.
func (f *framer) units(rows *function.WindowRows) []int32 {
	if f.frame.Unit == plan.RowsFrame {
		return vector.Sequence(f.arena, 0, rows.Len+1)
	}
	return rows.Peers
}

// edges gives each row the start (0) or the end (1) of its run.
func (f *framer) edges(runs []int32, side int32) ([]int32, error) {
	edges, reached := vector.Make[int32](f.arena, int(runs[len(runs)-1])), int32(0)
	return edges, vector.InStretches(f.context, len(edges), func(start, end int) {
		run := reached
		for row := start; row < end; row++ {
			if int32(row) == runs[run+1] {
				run++
			}
			edges[row] = runs[run+side]
		}
		reached = run
	})
}

// eachPartition gives work some rows of one partition at a time, and that partition's bounds.
func (f *framer) eachPartition(partitions []int32, work func(from, to, start, end int32)) error {
	endOf := func(i int) int32 { return partitions[i+1] }
	return vector.InPieces(f.context, int(partitions[len(partitions)-1]), endOf, func(i int, from, to int32) { work(from, to, partitions[i], endOf(i)) })
}

// count places a bound that is a number of rows or groups away.
func (f *framer) count(b bound, partitions, units []int32, offsets *vector.Vector) ([]int32, error) {
	if offsets.MayHaveNulls() {
		return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "frame offset must not be null")
	}
	positions, distances := vector.Make[int32](f.arena, offsets.Len), vector.Read[int64](f.arena, offsets)
	if least, _ := kernel.MinMax(distances); least < 0 {
		return nil, sqlerr.New(sqlerr.InvalidPrecedingOrFollowingSize, "frame offset must not be negative")
	}
	reached := 0
	return positions, f.eachPartition(partitions, func(from, to, start, end int32) {
		unit := reached
		for row := from; row < to; row++ {
			if row == units[unit+1] {
				unit++
			}
			distance := int(min(distances[row], int64(len(units))))
			if b.kind == plan.Preceding {
				distance = -distance
			}
			positions[row] = min(max(units[min(max(unit+distance+int(b.past), 0), len(units)-1)], start), end)
		}
		reached = unit
	})
}

// comparer orders one row's key against another row's bound, in the direction of the sort.
func (f *framer) comparer(keys, bounds *vector.Vector) func(key, bound int32) int {
	a, sortKey, direction := f.arena, f.order[0].Over(keys), 1
	if sortKey.Descending {
		direction = -1
	}
	keys, bounds = vector.Flatten(a, vector.Ranked(a, keys)), vector.Flatten(a, vector.Ranked(a, bounds))
	if keys.Type.Layout() != types.LayoutInteger || max(keys.Width, bounds.Width) > 8 || keys.Nulls != nil || bounds.Nulls != nil {
		return func(key, bound int32) int {
			return direction * vector.Compare(keys, int(key), bounds, int(bound), sortKey.NullOrder())
		}
	}
	keyValues, boundValues := vector.Read[int64](a, keys), vector.Read[int64](a, bounds)
	return func(key, bound int32) int { return direction * cmp.Compare(keyValues[key], boundValues[bound]) }
}

// search places a bound that is a value of the order key. It moves on from the last row's, which is seldom far.
func (f *framer) search(b bound, partitions []int32, compare func(key, bound int32) int) ([]int32, error) {
	positions := vector.Make[int32](f.arena, int(partitions[len(partitions)-1]))
	return positions, f.eachPartition(partitions, func(from, to, start, end int32) {
		at := start
		if from > start {
			at = positions[from-1]
		}
		for row := from; row < to; row++ {
			for at < end && compare(at, row) < int(b.past) {
				at++
			}
			for at > start && compare(at-1, row) >= int(b.past) {
				at--
			}
			positions[row] = at
		}
	})
}

// exclude cuts the current row or its peers out of each frame.
func (f *framer) exclude(whole function.Frames, rows *function.WindowRows) ([]function.Frames, error) {
	if f.frame.Exclude == plan.ExcludeNothing {
		return []function.Frames{whole}, nil
	}
	eachRow, gaps := vector.Sequence(f.arena, 0, rows.Len+1), rows.Peers
	if f.frame.Exclude == plan.ExcludeCurrentRow {
		gaps = eachRow
	}
	within := func(starts, ends []int32) function.Frames {
		piece := function.Frames{Starts: vector.Make[int32](f.arena, rows.Len), Ends: vector.Make[int32](f.arena, rows.Len)}
		for i := range rows.Len {
			piece.Starts[i] = max(starts[i], whole.Starts[i])
			piece.Ends[i] = max(piece.Starts[i], min(ends[i], whole.Ends[i]))
		}
		return piece
	}
	gapStarts, startsErr := f.edges(gaps, 0)
	gapEnds, err := f.edges(gaps, 1)
	if err = cmp.Or(startsErr, err); err != nil {
		return nil, err
	}
	before, after := within(whole.Starts, gapStarts), within(gapEnds, whole.Ends)
	if f.frame.Exclude == plan.ExcludeTies {
		return []function.Frames{before, within(eachRow, eachRow[1:]), after}, nil
	}
	return []function.Frames{before, after}, nil
}
