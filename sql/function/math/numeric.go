package math

import (
	"math"
	"math/big"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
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

// log is the natural logarithm of a positive number. Near 1 it avoids the double that would lose the difference.
func (n number) log() float64 {
	if x := n.float(); !isNearOne(x) {
		return math.Log(x)
	}
	return math.Log1p(n.unscaled.Sub(decimal.Pow10(n.scale)).Float64(n.scale))
}

func isNearOne(x float64) bool { return math.Abs(x-1) <= 0.5 }

// numbers returns a reader of the rows of argument i.
func numbers(c *function.Context, args []*vector.Vector, i int) func(row int) number {
	values, scale := function.Arg[decimal.Int128](c, args, i), int(args[i].Type.Scale)
	return func(row int) number { return number{values[row], scale} }
}

func toNumeric(x float64, digits int) (decimal.Int128, error) {
	value, ok := decimal.FromFloat(x, digits, int(types.Numeric.Scale))
	if !ok {
		return value, errNumericOverflow
	}
	return value, nil
}

// numeric1 declares a PostgreSQL function of a decimal that gives a numeric of some digits. The estimate takes the
// decimals as doubles, and their scale. Where it gives no number that fits, settle has the last word.
func numeric1(digits int, estimate func(out, values []float64, scale int), settle func(number) (decimal.Int128, error)) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (_ *vector.Vector, err error) {
		estimates, scale := vector.Make[float64](c.Arena, n), int(args[0].Type.Scale)
		estimate(estimates, cast.Floats[float64](c.Arena, args[0], scale), scale)
		out, results := vector.New[decimal.Int128](c.Arena, c.Result, n)
		for i := 0; ; i++ {
			if i += decimal.FromFloats(results[i:], estimates[i:], digits, int(types.Numeric.Scale)); i == n {
				return out, nil
			}
			if results[i], err = settle(number{args[0].Int128At(i), scale}); err != nil {
				return nil, err
			}
		}
	}, function.Always(types.Numeric), aDecimal).In(types.Postgres)
}

// numeric2 declares a PostgreSQL function of two decimals that gives a numeric.
func numeric2(f func(a, b number) (decimal.Int128, error)) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a, b := numbers(c, args, 0), numbers(c, args, 1)
		return function.Collect(c, n, func(i int) (decimal.Int128, error) { return f(a(i), b(i)) })
	}, function.Always(types.Numeric), function.AnyDecimal, function.AnyDecimal).In(types.Postgres)
}

// longRoots returns the least root that has more digits than a double, given its argument's scale, and its places.
func longRoots(scale int) (least float64, places int) {
	places = min(scale, int(types.Numeric.Scale))
	return math.Pow10(rootDigits - places), places
}

// shortRootOfEach gives NaN for a root that may be long.
func shortRootOfEach(out, values []float64, scale int) {
	limit, _ := longRoots(scale)
	for i, value := range values {
		if out[i] = math.Sqrt(value); out[i] >= limit {
			out[i] = math.NaN()
		}
	}
}

// numericRoot has at least as many places as its argument, even where that takes more digits than a double has.
func numericRoot(x number) (decimal.Int128, error) {
	if x.unscaled.Sign() < 0 {
		return x.unscaled, errNegativeRoot
	}
	unscaled, shown := x.unscaled.Reduce(x.scale)
	root := math.Sqrt(x.float())
	if limit, places := longRoots(shown); root >= limit {
		return decimal.Root(unscaled, shown, places).Mul(decimal.Pow10(int(types.Numeric.Scale) - places)), nil
	}
	return toNumeric(root, rootDigits)
}

func numericExp(x number) (decimal.Int128, error) {
	return toNumeric(math.Exp(x.float()), reliableDigits)
}

// numericPower is exact to the last place for a modest whole exponent, as in compound interest.
func numericPower(base, exponent number) (decimal.Int128, error) {
	const largestExact = 2000
	count, scale := exponent.unscaled.Reduce(exponent.scale)
	if base.unscaled.IsZero() && count.Hi < 0 {
		return count, errZeroPower
	}
	if whole := count.Int64(); scale == 0 && count.IsInt64() && -largestExact <= whole && whole <= largestExact {
		return wholePower(base, int(whole))
	}
	x, y := base.float(), exponent.float()
	switch {
	case x < 0 && scale > 0:
		return count, errComplexResult
	case math.Abs(x-1) < 0.5:
		return toNumeric(math.Exp(y*base.log()), reliableDigits)
	}
	return toNumeric(math.Pow(x, y), reliableDigits)
}

func wholePower(base number, exponent int) (decimal.Int128, error) {
	power, fits := decimal.FromInt64(1), exponent >= 0
	for i := 0; fits && i < exponent; i++ {
		power, fits = power.MulChecked(base.unscaled)
	}
	if fits && base.scale*exponent <= decimal.MaxDigits {
		if power, fits = power.Rescale(base.scale*exponent, int(types.Numeric.Scale), decimal.HalfUp); fits && power.Fits(types.MaxPrecision) {
			return power, nil
		}
	}
	if reduced, scale := base.unscaled.Reduce(base.scale); scale < base.scale {
		return wholePower(number{reduced, scale}, exponent)
	}
	count := big.NewInt(int64(max(exponent, -exponent)))
	above, below := new(big.Int).Exp(base.unscaled.Big(), count, nil), new(big.Int).Exp(decimal.Pow10(base.scale).Big(), count, nil)
	if exponent < 0 {
		above, below = below, above
	}
	if power, fits = decimal.FromRatio(above, below, int(types.Numeric.Scale)); !fits {
		return power, errNumericOverflow
	}
	return power, nil
}
