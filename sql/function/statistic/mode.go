package statistic

import (
	"cmp"
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// appendRuns appends the runs of equal values among some sorted rows. repeats[i] says that row i+1 equals row i.
func appendRuns(runs []vector.Span, rows vector.Span, repeats []bool) []vector.Span {
	for start, row := rows.Offset, rows.Offset; row < rows.End(); row++ {
		if row+1 == rows.End() || !repeats[row] {
			runs, start = append(runs, vector.Span{Offset: start, Len: row + 1 - start}), row+1
		}
	}
	return runs
}

func longerFirst(a, b vector.Span) int { return cmp.Compare(b.Len, a.Len) }

// byRuns finishes an aggregate from each group's runs of equal values, in sorted order.
func byRuns(descending bool, appendResult func(out *vector.Builder, sorted *vector.Vector, runs []vector.Span)) aggregate.Finish {
	return func(c *function.Context, groups aggregate.Groups) (*vector.Vector, error) {
		order, err := sortWithin(c, groups, descending)
		if err != nil {
			return nil, err
		}
		sorted := vector.Take(c.Arena, groups.Args[valueArg], order)
		out, repeats := vector.NewBuilder(c.Arena, c.Result, len(groups.Spans)), repeatsOf(c.Arena, sorted)
		runs := vector.Make[vector.Span](c.Arena, sorted.Len)[:0]
		for _, span := range groups.Spans {
			appendResult(out, sorted, appendRuns(runs, span, repeats))
		}
		return out.Vector(), nil
	}
}

func bindMode(call *function.Call) (function.Implementation, error) {
	implementation := aggregate.Gather(call, call.Args[valueArg], byRuns(call.Descending, func(out *vector.Builder, sorted *vector.Vector, runs []vector.Span) {
		if len(runs) == 0 {
			out.AppendNull()
		} else {
			out.AppendRow(sorted, int(slices.MinFunc(runs, longerFirst).Offset))
		}
	}))
	implementation.NewAccumulator = movingMode(call.Descending).besides(implementation.NewAccumulator)
	return implementation, nil
}

func bindTopValues(call *function.Call) (function.Implementation, error) {
	wanted := int64(5)
	if len(call.Args) > 1 {
		if wanted, _ = call.ConstantInt(1); wanted <= 0 {
			return function.Implementation{}, sqlerr.New(sqlerr.InvalidParameterValue, "the number of values must be positive")
		}
	}
	entry := types.Type{Kind: types.KindStruct, Fields: []types.Field{{Name: "item", Type: call.Args[valueArg]}, {Name: "count", Type: types.Int64}}}
	implementation := aggregate.Gather(call, types.Array(entry), byRuns(false, func(out *vector.Builder, sorted *vector.Vector, runs []vector.Span) {
		slices.SortStableFunc(runs, longerFirst)
		entries := out.Child(0)
		for _, run := range runs[:min(len(runs), int(wanted))] {
			entries.Child(0).AppendRow(sorted, int(run.Offset))
			entries.Child(1).AppendInt(int64(run.Len))
			entries.EndStruct()
		}
		out.EndList()
	}))
	implementation.SeesNulls = true
	return implementation, nil
}

func movingMode(descending bool) overFrames {
	return func(c *function.Context, frames function.Frames, args []*vector.Vector) (*vector.Vector, error) {
		values := args[valueArg]
		sorted, err := sortBy(c, sorting.Key{Values: values, Descending: descending})
		if err != nil {
			return nil, err
		}
		repeats := repeatsOf(c.Arena, vector.Take(c.Arena, values, sorted))
		runs := appendRuns(vector.Make[vector.Span](c.Arena, values.Len)[:0], vector.Span{Len: int32(values.Len)}, repeats)
		contest, out := newTournament(c.Arena, sorted, runs), vector.NewBuilder(c.Arena, c.Result, len(frames.Starts))
		var frame extent
		for i, start := range frames.Starts {
			if frame.moveTo(start, frames.Ends[i], contest.change); frame.count() == 0 {
				out.AppendNull()
			} else {
				out.AppendRow(values, int(sorted[runs[contest.winner()].Offset]))
			}
		}
		return out.Vector(), nil
	}
}

// A tournament knows the most frequent of the distinct values, which are numbered in sorted order.
type tournament struct {
	numbers []int32 // The number of each row's value.
	// scores is a binary heap whose leaves are the values. A score is a count above an inverted number, so that the first value wins a tie.
	scores []uint64
}

func newTournament(a *vector.Arena, sorted []int32, runs []vector.Span) *tournament {
	t := &tournament{numbers: vector.Make[int32](a, len(sorted)), scores: vector.Zeroed[uint64](a, 2*len(runs))}
	for number, run := range runs {
		t.scores[len(runs)+number] = uint64(^uint32(number))
		for _, row := range sorted[run.Offset:run.End()] {
			t.numbers[row] = int32(number)
		}
	}
	return t
}

func (t *tournament) change(row, by int32) {
	node := len(t.scores)/2 + int(t.numbers[row])
	for t.scores[node] += uint64(by) << 32; node > 1; node /= 2 {
		t.scores[node/2] = max(t.scores[node], t.scores[node^1])
	}
}

func (t *tournament) winner() uint32 { return ^uint32(t.scores[1]) }
