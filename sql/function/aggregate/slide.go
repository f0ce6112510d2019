package aggregate

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Slide calls done with the combination of the states in each frame, whose starts and ends ascend.
// Combining must be associative, with empty as its identity. It overwrites states.
//
// A frame is split at a pivot. Rows after the pivot are combined as they arrive. Each row before it
// holds its combination with all up to the pivot, so that dropping one costs nothing. When the start
// passes the pivot, that moves to the frame's end. Every row is thus combined about twice.
func Slide[S any](frames function.Frames, states []S, empty S, combine func(first, second S) S, done func(frame int, state S)) {
	pivot, reached, tail := int32(0), int32(0), empty
	for i, start := range frames.Starts {
		end := frames.Ends[i]
		if start > pivot {
			for row := end - 2; row >= start; row-- {
				states[row] = combine(states[row], states[row+1])
			}
			pivot, reached, tail = end, end, empty
		}
		for ; reached < end; reached++ {
			tail = combine(tail, states[reached])
		}
		if start < pivot {
			done(i, combine(states[start], tail))
		} else {
			done(i, tail)
		}
	}
}

func (k *counter) AddFrames(_ *function.Context, frames function.Frames, _ []*vector.Vector) {
	for i, start := range frames.Starts {
		k.counts[i] = int64(frames.Ends[i] - start)
	}
}

// AddFrames subtracts running sums, as long as those cannot overflow.
func (s *exactSum) AddFrames(c *function.Context, frames function.Frames, args []*vector.Vector) {
	v := args[0]
	s.reserve(magnitudeOf(c.Arena, v))
	if s.isWide {
		type checked struct {
			sum        decimal.Int128
			overflowed bool
		}
		states := vector.Make[checked](c.Arena, v.Len)
		for i, value := range vector.Read[decimal.Int128](c.Arena, v) {
			states[i] = checked{sum: value}
		}
		Slide(frames, states, checked{}, func(a, b checked) checked {
			sum := a.sum.Add(b.sum)
			return checked{sum, a.overflowed || b.overflowed || wrapped(a.sum, b.sum, sum)}
		}, func(i int, state checked) {
			if s.addTo(int32(i), state.sum, int64(frames.Ends[i]-frames.Starts[i])); state.overflowed {
				s.totals[i].count = overflowed
			}
		})
		return
	}
	running := vector.Zeroed[int64](c.Arena, v.Len+1)
	for i, value := range vector.Read[int64](c.Arena, v) {
		running[i+1] = running[i] + value
	}
	for i, start := range frames.Starts {
		s.totals[i] = total{running[frames.Ends[i]] - running[start], int64(frames.Ends[i] - start)}
	}
}

// AddFrames never subtracts, which would lose small values next to large ones.
func (s *floatSum) AddFrames(c *function.Context, frames function.Frames, args []*vector.Vector) {
	states := vector.Make[float64](c.Arena, args[0].Len)
	for i := range states {
		states[i] = args[0].FloatAt(i)
	}
	Slide(frames, states, 0, func(a, b float64) float64 { return a + b }, func(i int, sum float64) {
		s.totals[i] = floatTotal{sum, int64(frames.Ends[i] - frames.Starts[i])}
	})
}

func (e *numberExtreme) AddFrames(c *function.Context, frames function.Frames, args []*vector.Vector) {
	states := vector.Make[int64](c.Arena, args[0].Len)
	for i, value := range vector.Read[int64](c.Arena, vector.Ranked(c.Arena, args[0])) {
		states[i] = value ^ e.flip
	}
	Slide(frames, states, math.MaxInt64, func(a, b int64) int64 { return min(a, b) }, func(i int, least int64) {
		e.least[i], e.seen[i] = least, frames.Ends[i] > frames.Starts[i]
	})
}

// AddFrames finds each frame's winning row before it copies any value.
func (e *extremeBy) AddFrames(c *function.Context, frames function.Frames, args []*vector.Vector) {
	a, keys := c.Arena, vector.Ranked(c.Arena, args[1])
	rows, compare := vector.Sequence(a, 0, keys.Len), list.Order(keys, keys, vector.NullsLeast)
	for row, isNull := range keys.Nulls {
		if isNull {
			rows[row] = vector.NoRow
		}
	}
	groups, winners := vector.Make[int32](a, len(frames.Starts))[:0], vector.Make[int32](a, len(frames.Starts))[:0]
	Slide(frames, rows, vector.NoRow, func(first, second int32) int32 {
		if first == vector.NoRow || second != vector.NoRow && e.wins(compare(second, first)) {
			return second
		}
		return first
	}, func(i int, winner int32) {
		if winner != vector.NoRow {
			groups, winners = append(groups, int32(i)), append(winners, winner)
		}
	})
	all := vector.Sequence(a, 0, len(groups))
	e.keys.Offer(a, groups, vector.Take(a, args[1], winners), all, nil)
	e.Offer(a, groups, vector.Take(a, args[0], winners), all, nil)
}
