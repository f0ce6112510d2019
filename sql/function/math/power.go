package math

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var (
	errNegativeRoot  = sqlerr.New(sqlerr.InvalidArgumentForPower, "cannot take square root of a negative number")
	errZeroPower     = sqlerr.New(sqlerr.InvalidArgumentForPower, "zero raised to a negative power is undefined")
	errComplexResult = sqlerr.New(sqlerr.InvalidArgumentForPower, "a negative number raised to a non-integer power yields a complex result")
)

func powers() []*function.Definition {
	return []*function.Definition{
		define(function.Postgres("|/"), "Gives the square root as a double.", "|/ 6.25", "2.5", withDomain(rootOfEach, errNegativeRoot)...),
		define(function.Both("sqrt"), "Gives the square root.", "sqrt(6.25)", "2.5",
			append(withDomain(rootOfEach, errNegativeRoot), givingNumeric(numericRoots, aDecimal))...),
		define(function.Both("cbrt").Postgres("||/"), "Gives the cube root.", "cbrt(64)", "4", everywhere(math.Cbrt)),
		define(function.Both("exp"), "Raises e to a power.", "exp(0)", "1",
			settling(kernel.Exp, sparkExp).Infallible().In(types.Spark), settling(kernel.Exp, postgresExp).In(types.Postgres),
			givingNumeric(numericExps, aDecimal)),
		define(function.Spark("expm1"), "Gives exp(x) - 1, accurately even for x near zero.", "expm1(0)", "0", everywhere(math.Expm1)),
		define(function.Both("power", "pow").Postgres("^"), "Raises a number to a power.", "power(2, 10)", "1024",
			raising(sparkPower).Infallible().In(types.Spark), raising(postgresPower).In(types.Postgres),
			givingNumeric(numericPowers, function.AnyDecimal, function.AnyDecimal)),
		define(function.Spark("hypot"), "Gives sqrt(a * a + b * b), without overflow on the way.", "hypot(3, 4)", "5", function.Pure2(math.Hypot)),
		define(function.Spark("e"), "Is the base of natural logarithms.", "e()", "2.718281828459045", function.Expands("2.718281828459045D")),
		define(function.Postgres("gamma"), "Is the gamma function, which for a whole number is the factorial of one less.", "gamma(5)", "24", function.Row1(gamma)),
		define(function.Postgres("lgamma"), "Gives the logarithm of the gamma function's magnitude.", "lgamma(1)", "0", function.Row1(logGamma)),
		define(function.Postgres("erf"), "Is the error function.", "erf(0)", "0", everywhere(math.Erf)),
		define(function.Postgres("erfc"), "Gives 1 - erf(x), accurately even for large x.", "erfc(0)", "1", everywhere(math.Erfc)),
	}
}

// raising declares a power of doubles, given the function that settles the rows which a loop is unsure of.
func raising(settle func(base, exponent float64) (float64, error)) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		results, bases, exponents := vector.Make[float64](c.Arena, n), function.Arg[float64](c, args, 0), function.Arg[float64](c, args, 1)
		if args[1].Form == vector.Constant && exponents[0] == 2 {
			squareOfEach(results, bases)
		} else {
			powerOfEach(results, bases, exponents)
		}
		return settled(c, results, func(i int) (float64, error) { return settle(bases[i], exponents[i]) })
	}, function.Always(types.Float64), function.Params(types.Float64, types.Float64)...)
}

// powerOfEach gives NaN where [kernel.Power] does, and for a complex result.
func powerOfEach(out, bases, exponents []float64) {
	kernel.Power(out, bases, exponents)
	for i, base := range bases {
		if base < 0 {
			out[i] *= signOfNegativePower(exponents[i])
		}
	}
}

func signOfNegativePower(exponent float64) float64 {
	if whole := int64(exponent); float64(whole) == exponent && math.Abs(exponent) < 1<<62 {
		return float64(1 - 2*(whole&1))
	}
	return math.NaN()
}

// squareOfEach gives NaN for an underflow.
func squareOfEach(out, values []float64) {
	for i, value := range values {
		if out[i] = value * value; out[i] == 0 && value != 0 {
			out[i] = math.NaN()
		}
	}
}

func sparkExp(x, _ float64) (float64, error) { return math.Exp(x), nil }

func postgresExp(x, _ float64) (float64, error) {
	return checkMagnitude(math.Exp(x), !math.IsInf(x, 0))
}

func gamma(x float64) (float64, error) {
	result := math.Gamma(x)
	if isOutsideDomain(x, result) {
		return 0, errOverflow
	}
	return checkMagnitude(result, !math.IsInf(x, 0))
}

func logGamma(x float64) (float64, error) {
	result, _ := math.Lgamma(x)
	if math.IsInf(x, 0) {
		return math.Inf(1), nil
	}
	return checkMagnitude(result, result != 0)
}

// checkMagnitude refuses an infinity or a zero where the true result is neither.
func checkMagnitude(result float64, isOrdinary bool) (float64, error) {
	switch {
	case isOrdinary && math.IsInf(result, 0):
		return 0, errOverflow
	case isOrdinary && result == 0:
		return 0, errUnderflow
	}
	return result, nil
}

// pow rounds a square only once, even one too small for all its bits.
func pow(base, exponent float64) float64 {
	if exponent == 2 {
		return base * base
	}
	return math.Pow(base, exponent)
}

// sparkPower is Java's, which unlike C's has no value for 1 to the power of NaN or an infinity.
func sparkPower(base, exponent float64) (float64, error) {
	if math.Abs(base) == 1 && (math.IsNaN(exponent) || math.IsInf(exponent, 0)) {
		return math.NaN(), nil
	}
	return pow(base, exponent), nil
}

func postgresPower(base, exponent float64) (float64, error) {
	switch {
	case base == 0 && exponent < 0:
		return 0, errZeroPower
	case base < 0 && math.Floor(exponent) < exponent:
		return 0, errComplexResult
	}
	return checkMagnitude(pow(base, exponent), base != 0 && !math.IsInf(base, 0) && !math.IsInf(exponent, 0))
}
