package math

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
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
			append(withDomain(rootOfEach, errNegativeRoot), numeric1(numericRoot))...),
		define(function.Both("cbrt").Postgres("||/"), "Gives the cube root.", "cbrt(64)", "4", everywhere(math.Cbrt)),
		define(function.Both("exp"), "Raises e to a power.", "exp(0)", "1",
			everywhere(math.Exp).In(types.Spark), function.Row1(postgresExp).In(types.Postgres),
			numeric1(func(x number) (decimal.Int128, error) { return toNumeric(math.Exp(x.float()), reliableDigits) })),
		define(function.Spark("expm1"), "Gives exp(x) - 1, accurately even for x near zero.", "expm1(0)", "0", everywhere(math.Expm1)),
		define(function.Both("power", "pow").Postgres("^"), "Raises a number to a power.", "power(2, 10)", "1024",
			squaring(function.Pure2(sparkPower)).In(types.Spark), squaring(function.Row2(postgresPower)).In(types.Postgres), numeric2(numericPower)),
		define(function.Spark("hypot"), "Gives sqrt(a * a + b * b), without overflow on the way.", "hypot(3, 4)", "5", function.Pure2(math.Hypot)),
		define(function.Spark("e"), "Is the base of natural logarithms.", "e()", "2.718281828459045", function.Expands("2.718281828459045D")),
		define(function.Postgres("gamma"), "Is the gamma function, which for a whole number is the factorial of one less.", "gamma(5)", "24", function.Row1(gamma)),
		define(function.Postgres("lgamma"), "Gives the logarithm of the gamma function's magnitude.", "lgamma(1)", "0", function.Row1(logGamma)),
		define(function.Postgres("erf"), "Is the error function.", "erf(0)", "0", everywhere(math.Erf)),
		define(function.Postgres("erfc"), "Gives 1 - erf(x), accurately even for large x.", "erfc(0)", "1", everywhere(math.Erfc)),
	}
}

// squaring multiplies where a power's exponent is a constant 2, and leaves it a batch in which that overflows or underflows.
func squaring(power function.Overload) function.Overload {
	return power.Adjust(func(call *function.Call, i *function.Implementation) {
		general := i.Kernel
		if exponent := call.Constants[1]; exponent == nil || exponent.IsNull(0) || exponent.FloatAt(0) != 2 {
			return
		}
		i.Kernel = func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			out, squares := vector.New[float64](c.Arena, c.Result, n)
			for row, base := range function.Arg[float64](c, args, 0) {
				square := base * base
				if squares[row] = square; square > math.MaxFloat64 || square == 0 && base != 0 {
					return general(c, args, n)
				}
			}
			return out, nil
		}
	})
}

func postgresExp(x float64) (float64, error) { return checkMagnitude(math.Exp(x), !math.IsInf(x, 0)) }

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

// pow is quick for squares, the commonest power.
func pow(base, exponent float64) float64 {
	if exponent == 2 {
		return base * base
	}
	return math.Pow(base, exponent)
}

// sparkPower is Java's, which unlike C's has no value for 1 to the power of NaN or an infinity.
func sparkPower(base, exponent float64) float64 {
	if math.Abs(base) == 1 && (math.IsNaN(exponent) || math.IsInf(exponent, 0)) {
		return math.NaN()
	}
	return pow(base, exponent)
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
