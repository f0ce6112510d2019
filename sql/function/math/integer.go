package math

import (
	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var wholeNumeric = types.Decimal(types.MaxPrecision, 0)

func integers() []*function.Definition {
	return []*function.Definition{
		define(function.Postgres("gcd"), "Gives the greatest common divisor.", "gcd(12, 18)", "6", ofTwoExact(gcd)),
		define(function.Postgres("lcm"), "Gives the least common multiple.", "lcm(4, 6)", "12", ofTwoExact(lcm)),
		define(function.Both("factorial"), "Multiplies the whole numbers up to the given one. Spark's is NULL outside 0 to 20.", "factorial(5)", "120",
			function.Row1(factorial).Returning(wholeNumeric).In(types.Postgres), function.Row1(sparkFactorial).In(types.Spark)),
		define(function.Postgres("scale"), "Counts a decimal's digits after the point.", "scale(8.4100)", "4", scaleOf(false)),
		define(function.Postgres("min_scale"), "Counts a decimal's digits after the point, without the zeros at the end.", "min_scale(8.4100)", "2", scaleOf(true)),
		define(function.Postgres("trim_scale"), "Drops the zeros at the end of a decimal.", "trim_scale(8.4100)", "8.41",
			function.Vectorized(trimScale, function.Always(types.Numeric), function.AnyDecimal)),
	}
}

// ofTwoExact declares a function of two integers, or of two decimals at one scale, that reports whether its result fits.
func ofTwoExact(f func(a, b decimal.Int128) (decimal.Int128, bool)) function.Overload {
	exact := function.T
	exact.Accepts = types.Type.IsExact
	resultOf := func(args []types.Type) types.Type {
		result := args[0]
		if result.IsInteger() {
			result.Kind = max(result.Kind, types.KindInt32)
		} else {
			result.Precision = types.MaxPrecision
		}
		return result
	}
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a, b, fits := function.Arg[decimal.Int128](c, args, 0), function.Arg[decimal.Int128](c, args, 1), cast.FitsFunc(c.Result)
		return cast.CollectExact(c, n, func(i int) (decimal.Int128, error) {
			result, ok := f(a[i].Abs(), b[i].Abs())
			if !ok || !fits(result) {
				return result, cast.OutOfRange(c.Result)
			}
			return result, nil
		})
	}, resultOf, exact, exact)
}

func gcd(a, b decimal.Int128) (decimal.Int128, bool) {
	for !b.IsZero() {
		if a.Hi|b.Hi == 0 {
			return decimal.Int128{Lo: gcdOfWords(a.Lo, b.Lo)}, true
		}
		a, b = b, decimal.Remainder(a, 0, b, 0)
	}
	return a, true
}

func gcdOfWords(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func lcm(a, b decimal.Int128) (decimal.Int128, bool) {
	divisor, _ := gcd(a, b)
	if divisor.IsZero() {
		return divisor, true
	}
	share, _ := decimal.Quotient(a, divisor, 0)
	return share.MulChecked(b)
}

func factorial(n int64) (decimal.Int128, error) {
	const largest = 33 // The next has 39 digits.
	product := decimal.FromInt64(1)
	switch {
	case n < 0:
		return product, sqlerr.New(sqlerr.NumericValueOutOfRange, "factorial of a negative number is undefined")
	case n > largest:
		return product, cast.OutOfRange(wholeNumeric)
	}
	for factor := range n {
		product = product.Mul(decimal.FromInt64(factor + 1))
	}
	return product, nil
}

func sparkFactorial(n int32) (int64, error) {
	product, err := factorial(int64(n))
	if err != nil || !product.IsInt64() {
		return 0, function.ErrNull
	}
	return product.Int64(), nil
}

// scaleOf counts digits after the point. A bare numeric has only those that it shows.
func scaleOf(trimmed bool) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		x := numbers(c, args, 0)
		return function.Collect(c, n, func(i int) (int32, error) {
			scale := x(i).scale
			if trimmed || args[0].Type.Flavor == types.FlavorNumeric {
				_, scale = x(i).unscaled.Reduce(scale)
			}
			return int32(scale), nil
		})
	}, function.Always(types.Int32), function.AnyDecimal)
}

// trimScale makes a bare numeric, which is shown without its zeros. It never rounds.
func trimScale(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	x := numbers(c, args, 0)
	return function.Collect(c, n, func(i int) (decimal.Int128, error) {
		value, scale := x(i).unscaled.Reduce(x(i).scale)
		value, fits := value.Rescale(scale, int(types.Numeric.Scale), decimal.Truncate)
		if !fits || scale > int(types.Numeric.Scale) || !value.Fits(types.MaxPrecision) {
			return value, errNumericOverflow
		}
		return value, nil
	})
}
