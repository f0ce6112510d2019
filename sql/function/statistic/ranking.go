package statistic

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// sortWithin returns the rows of some groups, with those of each sorted by their first argument.
func sortWithin(c *function.Context, groups aggregate.Groups, descending bool) ([]int32, error) {
	a, values := c.Arena, vector.Flatten(c.Arena, groups.Args[valueArg])
	byValue := sorting.Key{Values: values, Descending: descending}
	if len(groups.Spans) == 1 {
		return sortBy(c, byValue)
	}
	numbers, err := groups.Numbers(c)
	if err != nil {
		return nil, err
	}
	return sortBy(c, sorting.Key{Values: vector.Wrap(a, types.Int32, numbers)}, byValue)
}

func sortBy(c *function.Context, keys ...sorting.Key) ([]int32, error) {
	return sorting.Rows(c.Arena, keys[0].Values.Len, keys, sorting.SerialUntil(c.Context)), c.Context.Err()
}

func (p percentile) finish(c *function.Context, groups aggregate.Groups) (*vector.Vector, error) {
	if err := checkFractions(c, groups); err != nil {
		return nil, err
	}
	sorted, err := sortWithin(c, groups, p.descending)
	if err != nil {
		return nil, err
	}
	out, group := vector.NewBuilder(c.Arena, c.Result, len(groups.Spans)), &sortedGroup{}
	for _, span := range groups.Spans {
		if group.rows = sorted[span.Offset:span.End()]; p.weighs {
			if err := group.weigh(groups.Args[len(groups.Args)-1]); err != nil {
				return nil, err
			}
		}
		if err := p.appendResult(out, groups.Args, group); err != nil {
			return nil, err
		}
	}
	return out.Vector(), nil
}

func checkFractions(c *function.Context, groups aggregate.Groups) error {
	if groups.Args[fractionArg].Form == vector.Constant {
		return nil
	}
	repeats, err := repeatsOf(c, groups.Args[fractionArg])
	varies := func(span vector.Span) bool {
		return span.Len > 0 && slices.Contains(repeats[span.Offset:span.End()-1], false)
	}
	if err == nil && slices.ContainsFunc(groups.Spans, varies) {
		return sqlerr.New(sqlerr.GroupingError, "a percentile's fraction must be the same for all rows of a group")
	}
	return err
}

// repeatsOf marks the rows that the next row equals.
func repeatsOf(c *function.Context, v *vector.Vector) ([]bool, error) {
	a := c.Arena
	repeats := vector.Make[bool](a, max(v.Len-1, 0))
	return repeats, vector.InStretches(c.Context, len(repeats), func(start, end int) {
		copy(repeats[start:], vector.Same(a, v.Slice(a, start, end-start), v.Slice(a, start+1, end-start)))
	})
}

// sortedGroup is the [ranking] of a whole group.
type sortedGroup struct {
	rows []int32
	// totals is empty, or has for each row the sum of its frequency and those before it.
	totals []int64
}

func (g *sortedGroup) weigh(frequencies *vector.Vector) error {
	g.totals = g.totals[:0]
	total := int64(0)
	for _, row := range g.rows {
		frequency := frequencies.IntAt(int(row))
		if total += frequency; frequency < 0 || total < 0 {
			return sqlerr.New(sqlerr.InvalidParameterValue, "frequencies must not be negative, or add up to more than a bigint holds")
		}
		g.totals = append(g.totals, total)
	}
	return nil
}

func (g *sortedGroup) count() int64 {
	if len(g.totals) == 0 {
		return int64(len(g.rows))
	}
	return g.totals[len(g.totals)-1]
}

func (g *sortedGroup) row(rank int64) int {
	if len(g.totals) == 0 {
		return int(g.rows[rank])
	}
	place, _ := slices.BinarySearch(g.totals, min(rank+1, g.count()))
	return int(g.rows[place])
}

func (p percentile) overFrames(c *function.Context, pieces []function.Frames, args []*vector.Vector) (*vector.Vector, error) {
	sorted, err := sortBy(c, sorting.Key{Values: args[valueArg], Descending: p.descending})
	if err != nil {
		return nil, err
	}
	frame := newMovingFrame(c.Arena, extentOf(pieces), sorted)
	out := vector.NewBuilder(c.Arena, c.Result, frame.frames())
	for i := range frame.frames() {
		frame.moveTo(i, frame.change)
		if err := cmp.Or(c.ErrAt(i), p.appendResult(out, args, frame)); err != nil {
			return nil, err
		}
	}
	return out.Vector(), nil
}

// movingFrame is the [ranking] of an extent. A Fenwick tree counts which places in the order of all rows they take.
type movingFrame struct {
	extent
	sorted, places, tree []int32
}

func newMovingFrame(a *vector.Arena, rows extent, sorted []int32) *movingFrame {
	f := &movingFrame{extent: rows, sorted: sorted, places: vector.Make[int32](a, len(sorted)), tree: vector.Zeroed[int32](a, len(sorted)+1)}
	for place, row := range sorted {
		f.places[row] = int32(place)
	}
	return f
}

func (f *movingFrame) change(row, by int32) {
	for node := int(f.places[row]) + 1; node < len(f.tree); node += node & -node {
		f.tree[node] += by
	}
}

func (f *movingFrame) row(rank int64) int {
	place := 0
	for step := 1 << bits.Len(uint(len(f.tree))); step > 0; step /= 2 {
		if next := place + step; next < len(f.tree) && int64(f.tree[next]) <= rank {
			place, rank = next, rank-int64(f.tree[next])
		}
	}
	return int(f.sorted[place])
}
