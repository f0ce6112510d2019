package statistic

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// isSelectable reports whether a type's values are doubles, or integers of at most 64 bits.
func isSelectable(t types.Type) bool {
	return t.Kind == types.KindFloat64 || t.Layout() == types.LayoutInteger && t.Width() <= 8
}

// selecting is a percentile at constant fractions. It keeps each group's values
// together, and finds the few that it needs without sorting the rest.
type selecting struct {
	percentile percentile
	valueType  types.Type
	fractions  *vector.Vector
	state      *vector.Arena
	// groups have each integer, or each double's [vector.FloatRank].
	groups [][]int64
}

func (p percentile) selecting(valueType types.Type, fractions *vector.Vector) func(*vector.Arena) function.Accumulator {
	return func(state *vector.Arena) function.Accumulator {
		return &selecting{percentile: p, valueType: valueType, fractions: fractions, state: state}
	}
}

func (s *selecting) Grow(groups int) {
	s.groups = append(s.groups, make([][]int64, max(groups-len(s.groups), 0))...)
}

// reserve makes room in a group for n more values.
func (s *selecting) reserve(group int32, n int) {
	const least = 8
	values := s.groups[group]
	s.groups[group] = vector.Extend(s.state, values, max(len(values)+n, least))[:len(values)]
}

func (s *selecting) Add(c *function.Context, groups []int32, args []*vector.Vector) error {
	for i, rank := range vector.Read[int64](c.Arena, vector.Ranked(c.Arena, args[valueArg])) {
		values := &s.groups[groups[i]]
		if len(*values) == cap(*values) {
			s.reserve(groups[i], 1)
		}
		*values = append(*values, rank)
	}
	return nil
}

func (s *selecting) Merge(c *function.Context, other function.Accumulator, from, into []int32) error {
	for i, group := range into {
		values := other.(*selecting).groups[from[i]]
		s.reserve(group, len(values))
		err := vector.InStretches(c.Context, len(values), func(start, end int) { s.groups[group] = append(s.groups[group], values[start:end]...) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *selecting) Results(c *function.Context, start, n int) (*vector.Vector, error) {
	out, group := vector.NewBuilder(c.Arena, c.Result, n), &selection{until: c.Context, descending: s.percentile.descending, isFloat: s.valueType.IsFloat()}
	args := []*vector.Vector{vector.Wrap(c.Arena, s.valueType, group.found[:]), vector.Repeat(c.Arena, s.fractions, 0, len(group.found))}
	for _, values := range s.groups[start : start+n] {
		group.values, group.low, group.high = values, 0, len(values)
		if err := cmp.Or(s.percentile.appendResult(out, args, group), group.cancelled); err != nil {
			return nil, err
		}
	}
	return out.Vector(), nil
}

// selection is a [ranking] that puts values in their places only as they are asked for. Its rows are those of found.
type selection struct {
	values     []int64
	descending bool
	isFloat    bool
	// The values before low and from high on belong there, if not in that order.
	low, high int
	// found has the last two that were asked for, as a vector stores them.
	found [2]int64
	next  int
	// Once until is done, cancelled may be set, and then what is found is arbitrary.
	until     context.Context
	cancelled error
}

func (s *selection) count() int64 { return int64(len(s.values)) }

func (s *selection) row(rank int64) int {
	place := int(rank)
	if s.descending {
		place = len(s.values) - 1 - place
	}
	switch {
	case place < s.low:
		s.low, s.high = 0, s.low
	case place >= s.high:
		s.low, s.high = s.high, len(s.values)
	}
	s.next = 1 - s.next
	if s.found[s.next] = s.find(place); s.isFloat {
		s.found[s.next] = int64(math.Float64bits(vector.FloatOfRank(s.found[s.next])))
	}
	return s.next
}

// find is quickselect.
func (s *selection) find(place int) int64 {
	const fewValues = 16
	for {
		part := s.values[s.low:s.high]
		switch {
		case s.cancelled != nil:
			return 0
		case place == s.low:
			least, _ := kernel.MinMax(part)
			return least
		case len(part) <= fewValues:
			slices.Sort(part)
			return s.values[place]
		}
		pivot := part[rand.IntN(len(part))]
		below := s.low
		if pivot > math.MinInt64 {
			below += s.moveToFront(part, pivot-1)
		}
		if place < below {
			s.high = below
			continue
		}
		if s.low = below; below == s.high-len(part) { // The pivot is the least, and may be very common.
			if through := below + s.moveToFront(part, pivot); place >= through {
				s.low = through
			} else {
				return pivot
			}
		}
	}
}

// moveToFront puts the values up to a limit before the others, without a branch, and returns how many they are.
func (s *selection) moveToFront(values []int64, limit int64) (moved int) {
	s.cancelled = cmp.Or(s.cancelled, vector.InStretches(s.until, len(values), func(start, end int) {
		n := moved
		for i := start; i < end; i++ {
			value := values[i]
			values[i], values[n] = values[n], value
			if value <= limit {
				n++
			}
		}
		moved = n
	}))
	return moved
}
