package math

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/function"
)

const radiansPerDegree = math.Pi / 180

// partial declares a function of one double for which some arguments are out of range.
func partial(names function.Names, doc, example, want string, f func(float64) float64) *function.Definition {
	return define(names, doc, example, want, withDomain(each(f), errOutOfRange)...)
}

func trigonometry() []*function.Definition {
	return []*function.Definition{
		define(function.Both("pi"), "Is the ratio of a circle's circumference to its diameter.", "pi()", "3.141592653589793", function.Expands("3.141592653589793D")),
		define(function.Both("degrees"), "Converts radians to degrees.", "degrees(pi())", "180", function.Unary(degreesOfEach)),
		define(function.Both("radians"), "Converts degrees to radians.", "radians(180) = pi()", "t", function.Unary(radiansOfEach)),
		define(function.Both("sin"), "Gives the sine of an angle in radians.", "sin(0)", "0", withDomain(sineOfEach, errOutOfRange)...),
		define(function.Both("cos"), "Gives the cosine of an angle in radians.", "cos(0)", "1", withDomain(cosineOfEach, errOutOfRange)...),
		partial(function.Both("tan"), "Gives the tangent of an angle in radians.", "tan(0)", "0", math.Tan),
		partial(function.Both("cot"), "Gives the cotangent of an angle in radians.", "cot(0)", "Infinity", reciprocal(math.Tan)),
		partial(function.Spark("sec"), "Gives the secant of an angle in radians.", "sec(0)", "1", reciprocal(math.Cos)),
		partial(function.Spark("csc"), "Gives the cosecant of an angle in radians.", "csc(pi() / 2)", "1", reciprocal(math.Sin)),
		partial(function.Both("asin"), "Gives the inverse sine, in radians.", "asin(0)", "0", math.Asin),
		partial(function.Both("acos"), "Gives the inverse cosine, in radians.", "acos(1)", "0", acos),
		partial(function.Both("atan"), "Gives the inverse tangent, in radians.", "atan(0)", "0", math.Atan),
		define(function.Both("atan2"), "Gives the angle in radians of the point (x, y), from atan2(y, x).", "atan2(0, -1) = pi()", "t", function.Pure2(math.Atan2)),
		partial(function.Both("sinh"), "Gives the hyperbolic sine.", "sinh(0)", "0", math.Sinh),
		partial(function.Both("cosh"), "Gives the hyperbolic cosine.", "cosh(0)", "1", math.Cosh),
		partial(function.Both("tanh"), "Gives the hyperbolic tangent.", "tanh(0)", "0", math.Tanh),
		partial(function.Both("asinh"), "Gives the inverse hyperbolic sine.", "asinh(0)", "0", math.Asinh),
		partial(function.Both("acosh"), "Gives the inverse hyperbolic cosine.", "acosh(1)", "0", math.Acosh),
		partial(function.Both("atanh"), "Gives the inverse hyperbolic tangent.", "atanh(1)", "Infinity", math.Atanh),
	}
}

func reciprocal(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 { return 1 / f(x) }
}

// acos keeps its digits near 1, where Go's loses half of them. Distances on a sphere are computed there.
func acos(x float64) float64 {
	if x > 0.5 {
		return 2 * math.Asin(math.Sqrt((1-x)/2))
	}
	return math.Acos(x)
}

// degreeTrigonometry declares PostgreSQL's functions in degrees, which are exact at the angles of a set square.
func degreeTrigonometry() []*function.Definition {
	return []*function.Definition{
		partial(function.Postgres("sind"), "Gives the sine of an angle in degrees.", "sind(30)", "0.5", sind),
		partial(function.Postgres("cosd"), "Gives the cosine of an angle in degrees.", "cosd(90)", "0", cosd),
		partial(function.Postgres("tand"), "Gives the tangent of an angle in degrees.", "tand(45)", "1", func(x float64) float64 { return snap(x, 45, sind(x)/cosd(x)) }),
		partial(function.Postgres("cotd"), "Gives the cotangent of an angle in degrees.", "cotd(45)", "1", func(x float64) float64 { return snap(x, 45, cosd(x)/sind(x)) }),
		partial(function.Postgres("asind"), "Gives the inverse sine, in degrees.", "asind(0.5)", "30", inDegrees(math.Asin)),
		partial(function.Postgres("acosd"), "Gives the inverse cosine, in degrees.", "acosd(0.5)", "60", inDegrees(acos)),
		partial(function.Postgres("atand"), "Gives the inverse tangent, in degrees.", "atand(1)", "45", inDegrees(math.Atan)),
		define(function.Postgres("atan2d"), "Gives the angle in degrees of the point (x, y), from atan2d(y, x).", "atan2d(1, 0)", "90",
			function.Pure2(func(y, x float64) float64 { return math.Atan2(y, x) / radiansPerDegree })),
	}
}

func sind(x float64) float64 { return snap(x, 30, math.Sin(math.Mod(x, 360)*radiansPerDegree)) }
func cosd(x float64) float64 { return snap(x, 30, math.Cos(math.Mod(x, 360)*radiansPerDegree)) }

func inDegrees(inverse func(float64) float64) func(float64) float64 {
	return func(x float64) float64 { return snap(x, 0.5, inverse(x)/radiansPerDegree) }
}

// snap removes the rounding error from a result that is a multiple of one half, for an argument that is a multiple of step.
func snap(argument, step, result float64) float64 {
	if nearest := math.Round(2*result) / 2; math.Abs(result-nearest) < 1e-13 && math.Mod(argument, step) == 0 {
		return nearest + 0 // Adding zero drops the sign of -0.
	}
	return result
}
