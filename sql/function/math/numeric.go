package math

import (
	"math"
	"slices"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// PostgreSQL's roots, powers and logarithms of a numeric are numerics of about 16 digits.
// Ours are computed as doubles, and keep only the digits that can be trusted.
const (
	reliableDigits = 15
	rootDigits     = 16 // A square root is correctly rounded, and halves the error of its argument.
)

var errNumericOverflow = cast.OutOfRange(types.Numeric)

// number is a decimal with its scale.
type number struct {
	unscaled decimal.Int128
	scale    int
}

func (n number) float() float64 { return n.unscaled.Float64(n.scale) }

// numbers returns a reader of the rows of argument i.
func numbers(c *function.Context, args []*vector.Vector, i int) func(row int) number {
	values, scale := function.Arg[decimal.Int128](c, args, i), int(args[i].Type.Scale)
	return func(row int) number { return number{values[row], scale} }
}

func doublesOf(a *vector.Arena, decimals *vector.Vector) []float64 {
	return cast.Floats[float64](a, decimals, int(decimals.Type.Scale))
}

func toNumeric(x float64, digits int) (decimal.Int128, error) {
	value, ok := decimal.FromFloat(x, digits, int(types.Numeric.Scale))
	if !ok {
		return value, errNumericOverflow
	}
	return value, nil
}

// givingNumeric declares a PostgreSQL function of decimals.
func givingNumeric(kernel function.Kernel, params ...function.Param) function.Overload {
	return function.Vectorized(kernel, function.Always(types.Numeric), params...).In(types.Postgres)
}

// toNumerics makes a kernel's result from some digits of each estimate. Where that is NaN, settle has the last word.
func toNumerics(c *function.Context, estimates []float64, digits int, settle func(i int) (decimal.Int128, error)) (_ *vector.Vector, err error) {
	out, results := vector.New[decimal.Int128](c.Arena, c.Result, len(estimates))
	for i := 0; i < len(results); i++ {
		if !math.IsNaN(estimates[i]) {
			if i += decimal.FromFloats(results[i:], estimates[i:], digits, int(types.Numeric.Scale)); i == len(results) {
				break
			} else if !math.IsNaN(estimates[i]) {
				return nil, errNumericOverflow
			}
		}
		if results[i], err = settle(i); err == nil {
			err = c.ErrAt(i)
		}
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

// isNearOne tells where a double loses too much of a decimal's difference from 1.
func isNearOne(x float64) bool { return math.Abs(x-1) < 0.5 }

// logarithmsOf takes decimals, their doubles, and a logarithm that is factor times the natural one. It gives NaN where there is none.
func logarithmsOf(a *vector.Arena, decimals *vector.Vector, values []float64, log loop, factor float64) []float64 {
	out, scale := vector.Make[float64](a, len(values)), int(decimals.Type.Scale)
	log(out, values)
	for i, value := range values {
		if value == 0 {
			out[i] = math.NaN()
		} else if isNearOne(value) {
			lost := decimals.Int128At(i).Sub(decimal.Pow10(scale)).Float64(scale) - (value - 1)
			out[i] += lost / value * factor
		}
	}
	return out
}

// numericRoots have at least as many places as their arguments, even where that takes more digits than a double has.
func numericRoots(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
	roots, estimates, scale := doublesOf(c.Arena, args[0]), vector.Make[float64](c.Arena, args[0].Len), int(args[0].Type.Scale)
	rootOfEach(roots, roots)
	limit, _ := longRoots(scale)
	for i, root := range roots {
		if estimates[i] = root; root >= limit {
			estimates[i] = math.NaN()
		}
	}
	return toNumerics(c, estimates, rootDigits, func(i int) (decimal.Int128, error) {
		unscaled, shown := args[0].Int128At(i).Reduce(scale)
		if unscaled.Hi < 0 {
			return unscaled, errNegativeRoot
		}
		if limit, places := longRoots(shown); roots[i] >= limit {
			return decimal.Root(unscaled, shown, places).Mul(decimal.Pow10(int(types.Numeric.Scale) - places)), nil
		}
		return toNumeric(roots[i], rootDigits)
	})
}

// longRoots returns the least root that has more digits than a double, given its argument's scale, and its places.
func longRoots(scale int) (least float64, places int) {
	places = min(scale, int(types.Numeric.Scale))
	return math.Pow10(rootDigits - places), places
}

func numericExps(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	values, estimates := doublesOf(c.Arena, args[0]), vector.Make[float64](c.Arena, n)
	kernel.Exp(estimates, values)
	return toNumerics(c, estimates, reliableDigits, func(i int) (decimal.Int128, error) { return toNumeric(math.Exp(values[i]), reliableDigits) })
}

// numericPowers are exact to the last place for a modest whole exponent, as in compound interest.
func numericPowers(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	bases, exponents := numbers(c, args, 0), numbers(c, args, 1)
	if whole, isExact := exponents(0).modestWhole(); isExact && args[1].Form == vector.Constant {
		return function.Collect(c, n, func(i int) (decimal.Int128, error) { return wholePower(bases(i), whole) })
	}
	doubles := doublesOf(c.Arena, args[1])
	estimates := estimatePowers(c.Arena, args[0], doubles)
	for i, exponent := range doubles {
		if exponent != math.Trunc(exponent) {
			continue
		}
		if _, isExact := exponents(i).modestWhole(); isExact {
			estimates[i] = math.NaN()
		}
	}
	return toNumerics(c, estimates, reliableDigits, func(i int) (decimal.Int128, error) { return numericPower(bases(i), exponents(i)) })
}

// estimatePowers gives NaN for a base that is not positive, and for a few others.
func estimatePowers(a *vector.Arena, decimals *vector.Vector, exponents []float64) []float64 {
	bases, out := doublesOf(a, decimals), vector.Make[float64](a, len(exponents))
	kernel.Power(out, bases, exponents)
	var logarithms []float64
	if slices.ContainsFunc(bases, isNearOne) {
		logarithms = logarithmsOf(a, decimals, bases, lnOfEach, 1)
	}
	for i, base := range bases {
		if base <= 0 {
			out[i] = math.NaN()
		} else if isNearOne(base) {
			out[i] = math.Exp(exponents[i] * logarithms[i])
		}
	}
	return out
}

// modestWhole returns n if it is an exponent that [decimal.Power] takes.
func (n number) modestWhole() (int, bool) {
	count, scale := n.unscaled.Reduce(n.scale)
	whole := count.Int64()
	return int(whole), scale == 0 && count.IsInt64() && -decimal.MaxExponent <= whole && whole <= decimal.MaxExponent
}

func numericPower(base, exponent number) (decimal.Int128, error) {
	if whole, isExact := exponent.modestWhole(); isExact {
		return wholePower(base, whole)
	}
	switch _, places := exponent.unscaled.Reduce(exponent.scale); {
	case base.unscaled.IsZero() && exponent.unscaled.Hi < 0:
		return base.unscaled, errZeroPower
	case base.unscaled.Hi < 0 && places > 0:
		return base.unscaled, errComplexResult
	}
	return toNumeric(math.Pow(base.float(), exponent.float()), reliableDigits)
}

func wholePower(base number, exponent int) (decimal.Int128, error) {
	if exponent < 0 && base.unscaled.IsZero() {
		return base.unscaled, errZeroPower
	}
	power, fits := decimal.Power(base.unscaled, base.scale, exponent, int(types.Numeric.Scale))
	if !fits {
		return power, errNumericOverflow
	}
	return power, nil
}
