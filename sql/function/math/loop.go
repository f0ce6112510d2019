package math

import (
	"iter"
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

// checking adapts a loop that gives an infinity or NaN wherever it fails. Only for those rows is check asked for an error.
func checking(apply loop, check func(value, result float64) error) function.Overload {
	return settling(apply, func(value, result float64) (float64, error) { return result, check(value, result) })
}

// settling adapts a loop that gives an infinity or NaN wherever it is unsure. For those rows settle has the last word.
func settling(apply loop, settle func(value, result float64) (float64, error)) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		results, values := vector.Make[float64](c.Arena, n), function.Arg[float64](c, args, 0)
		apply(results, values)
		return settled(c, results, func(i int) (float64, error) { return settle(values[i], results[i]) })
	}, function.Always(types.Float64), function.Of(types.Float64))
}

// settled returns a kernel's results, after asking again for each that is not finite.
func settled(c *function.Context, results []float64, row func(i int) (float64, error)) (_ *vector.Vector, err error) {
	out := vector.Wrap(c.Arena, c.Result, results)
	for i := range unsettled(results) {
		if results[i], err = row(i); err != nil {
			if err = c.Fail(err); err != nil {
				return nil, err
			}
			results[i] = 0
			out.SetNull(c.Arena, i)
		}
	}
	return out, nil
}

// unsettled gives the rows that hold an infinity or NaN.
func unsettled(results []float64) iter.Seq[int] {
	const exponent = 0x7ff << 52
	return func(yield func(int) bool) {
		for i, bits := range memory.Cast[uint64](results) {
			if bits&exponent == exponent && !yield(i) {
				return
			}
		}
	}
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

func degreesOfEach(out, values []float64) {
	for i, value := range values {
		out[i] = value / radiansPerDegree
	}
}

func radiansOfEach(out, values []float64) {
	for i, value := range values {
		out[i] = value * radiansPerDegree
	}
}
