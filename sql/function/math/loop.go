package math

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// A loop applies a function to a batch of doubles.
type loop = func(out, values []float64)

// stageLength is how many values go through one stage of a long formula before the next. A processor works on
// several values at once only if each loop is short.
const stageLength = 256

// each makes a loop that calls a function for each value. One that takes a single instruction has a loop of its own below.
func each(f func(float64) float64) loop {
	return func(out, values []float64) {
		for i, value := range values {
			out[i] = f(value)
		}
	}
}

// checking adapts a loop that gives an infinity or NaN wherever it fails. Only for a batch with one is check asked for each row's error.
func checking(apply loop, check func(value, result float64) error) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		out, results := vector.New[float64](c.Arena, c.Result, n)
		values := function.Arg[float64](c, args, 0)
		apply(results, values)
		if areFinite(results) {
			return out, nil
		}
		for i, result := range results {
			if err := check(values[i], result); c.Fail(err) != nil {
				return nil, err
			} else if err != nil {
				results[i] = 0
				out.SetNull(c.Arena, i)
			}
		}
		return out, nil
	}, function.Always(types.Float64), function.Of(types.Float64))
}

// areFinite has no branch on a value: only an exponent of all ones carries into the sign's place.
func areFinite(values []float64) bool {
	const exponent, lowestOfExponent = 0x7ff << 52, 1 << 52
	var carries uint64
	for _, bits := range memory.Cast[uint64](values) {
		carries |= bits&exponent + lowestOfExponent
	}
	return carries>>63 == 0
}

func rootOfEach(out, values []float64) {
	for i, value := range values {
		out[i] = math.Sqrt(value)
	}
}

func absOfEach(out, values []float64) {
	for i, value := range values {
		out[i] = math.Abs(value)
	}
}

func floorOfEach(out, values []float64) {
	for i, value := range values {
		out[i] = math.Floor(value)
	}
}

func ceilOfEach(out, values []float64) {
	for i, value := range values {
		out[i] = math.Ceil(value)
	}
}

func truncOfEach(out, values []float64) {
	for i, value := range values {
		out[i] = math.Trunc(value)
	}
}

func nearestOfEach(out, values []float64) {
	for i, value := range values {
		out[i] = math.RoundToEven(value)
	}
}
