package statistic

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// What is taken off the count of rows to divide a sum of squares by.
const (
	ofPopulation = 0
	ofSample     = 1
)

func spreads() []*function.Definition {
	return []*function.Definition{
		define(function.Both("var_samp", "variance"), "Gives the variance of a sample.", "var_samp(x)", "8", spreadOverloads(ofSample, false)...),
		define(function.Both("var_pop"), "Gives the variance of a whole population.", "var_pop(x)", "6", spreadOverloads(ofPopulation, false)...),
		define(function.Both("stddev_samp", "stddev").Spark("std"), "Gives the standard deviation of a sample.",
			"round(stddev_samp(x), 2)", "2.83", spreadOverloads(ofSample, true)...),
		define(function.Both("stddev_pop"), "Gives the standard deviation of a whole population.",
			"round(stddev_pop(x), 2)", "2.45", spreadOverloads(ofPopulation, true)...),
	}
}

func spreadOverloads(correction int64, root bool) []function.Overload {
	result := formula[spread](func(s spread) (float64, bool) {
		divisor := s.count - float64(correction)
		return s.squares / divisor, divisor > 0
	})
	if root {
		result = result.root()
	}
	fold := aggregate.Fold[spread]{Add: addSpreads, Combine: spread.combine}
	return []function.Overload{ofDoubles(fold, 1, result), exactSpread{correction: correction, root: root}.overload()}
}

// spread has the sum of the squared differences of some values from their mean.
// The mean is kept as an offset from the first value, so that the digits which all values share cost no precision.
type spread struct{ count, first, offset, squares float64 }

func (s spread) mean() float64 { return s.first + s.offset }

// distance is how far another's mean is above this one's.
func (s spread) distance(other spread) float64 {
	return other.first - s.first + (other.offset - s.offset)
}

// add is Welford's update. It returns the value's differences from the old mean and from the new.
func (s *spread) add(value float64) (before, after float64) {
	if s.count++; s.count == 1 {
		s.first = value
	}
	before = value - s.first - s.offset
	s.offset += before / s.count
	after = value - s.first - s.offset
	s.squares += before * after
	return before, after
}

func (s spread) combine(other spread) spread {
	switch {
	case s.count == 0:
		return other
	case other.count == 0:
		return s
	}
	count, delta := s.count+other.count, s.distance(other)
	share := other.count / count
	return spread{count, s.first, s.offset + delta*share, s.squares + other.squares + delta*delta*s.count*share}
}

// isOneLongRun reports whether many rows go to one state, where each of Welford's divisions would wait for the last.
func isOneLongRun(states, rows int) bool { return states == 1 && rows >= 256 }

// spreadOf takes two passes, of which the first finds the mean.
func spreadOf(values []float64) spread {
	s := spread{count: float64(len(values)), first: values[0]}
	for _, value := range values {
		s.offset += value - s.first
	}
	s.offset /= s.count
	s.squares = sumProducts(s, s, values, values)
	return s
}

// sumProducts adds up the products of the differences of two lists from their means.
func sumProducts(x, y spread, xs, ys []float64) (sum float64) {
	for i, value := range xs {
		sum += (value - x.first - x.offset) * (ys[i] - y.first - y.offset)
	}
	return sum
}

func addSpreads(_ *function.Context, states []spread, groups []int32, args []*vector.Vector) {
	values := vector.Stored[float64](args[0])
	if isOneLongRun(len(states), len(values)) {
		states[0] = states[0].combine(spreadOf(values))
		return
	}
	for i, value := range values {
		states[groups[i]].add(value)
	}
}
