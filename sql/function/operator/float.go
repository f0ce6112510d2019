package operator

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

type float interface{ float32 | float64 }

var (
	errFloatOverflow  = sqlerr.New(sqlerr.NumericValueOutOfRange, "value out of range: overflow")
	errFloatUnderflow = sqlerr.New(sqlerr.NumericValueOutOfRange, "value out of range: underflow")
)

// onFloats follows IEEE 754, except that dividing by zero is an error. So, in PostgreSQL, is a
// result that is too large or too small.
func onFloats[F float](op operation) function.Overload {
	t := function.TypeOf[F]()
	return function.Overload{Params: function.Params(t, t), Bind: func(call *function.Call) (function.Implementation, error) {
		strict := call.Env.Dialect != types.Spark
		mayFail := strict || op > multiply
		compute := func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			out, results := vector.New[F](c.Arena, t, n)
			left, right := vector.Read[F](c.Arena, args[0]), vector.Read[F](c.Arena, args[1])
			if computeFloats(op, results, left, right); !mayFail || areOrdinary(c.Arena, results, strict && op > subtract) {
				return out, nil
			}
			for i, result := range results {
				if result-result == 0 && (result != 0 || op <= subtract || left[i] == 0) {
					continue
				}
				if err := floatFault(op, strict, float64(left[i]), float64(right[i]), float64(result)); err != nil {
					if c.Fail(err) != nil {
						return nil, err
					}
					out.SetNull(c.Arena, i)
				}
			}
			return out, nil
		}
		return function.Implementation{Result: t, Kernel: compute, NeverFails: !mayFail, ErrorsAreNull: isLenient(call)}, nil
	}}
}

func computeFloats[F float](op operation, out, left, right []F) {
	left, right = left[:len(out)], right[:len(out)]
	switch op {
	case add:
		kernel.AddFloats(out, left, right)
	case subtract:
		kernel.SubtractFloats(out, left, right)
	case multiply:
		kernel.MultiplyFloats(out, left, right)
	case divide:
		kernel.DivideFloats(out, left, right)
	default:
		for i := range out {
			if out[i] = F(floatRemainder(float64(left[i]), float64(right[i]))); op == modulus && out[i] < 0 {
				out[i] = F(floatRemainder(float64(out[i]+right[i]), float64(right[i])))
			}
		}
	}
}

// areOrdinary reports whether all values are finite and, if asked, not zero.
func areOrdinary[F float](a *vector.Arena, values []F, notZero bool) bool {
	ranks, infinity := vector.Make[int64](a, len(values)), kernel.FloatRank(math.Inf(1))
	kernel.RankFloats(ranks, values)
	least, greatest := kernel.MinMax(ranks)
	if least <= -infinity || greatest >= infinity {
		return false
	}
	if !notZero || least > 0 || greatest < 0 {
		return true
	}
	zeros := vector.Make[bool](a, len(values))
	kernel.InRange(zeros, ranks, 0, 0)
	return kernel.Count(zeros) == 0
}

// floatRemainder is math.Mod, which is slow, with a short cut for a whole divisor.
func floatRemainder(value, divisor float64) float64 {
	const exact = 1 << 53
	if whole := math.Trunc(value); math.Abs(value) < exact && math.Abs(divisor) < exact && divisor == math.Trunc(divisor) && divisor != 0 {
		return math.Copysign(float64(int64(whole)%int64(divisor))+(value-whole), value)
	}
	return math.Mod(value, divisor)
}

// floatFault looks into a result that is zero or not finite.
func floatFault(op operation, strict bool, left, right, result float64) error {
	switch {
	case op > multiply && right == 0 && !(strict && math.IsNaN(left)):
		return errDivisionByZero
	case !strict || math.IsInf(left, 0) || math.IsInf(right, 0):
		return nil
	case math.IsInf(result, 0):
		return errFloatOverflow
	case result == 0 && right != 0:
		return errFloatUnderflow
	}
	return nil
}
