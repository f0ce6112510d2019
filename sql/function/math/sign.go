package math

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func signs() []*function.Definition {
	return []*function.Definition{
		define(function.Both("abs").Postgres("@"), "Gives the absolute value.", "abs(-4.5)", "4.5",
			function.Unary(absOfEach),
			function.Pure1(func(x float32) float32 { return float32(math.Abs(float64(x))) }),
			function.Overload{Params: []function.Param{anExact}, Bind: bindExactAbs},
			function.Row1(absInterval).Taking(aSparkInterval).Adjust(func(call *function.Call, i *function.Implementation) { i.Result = call.Args[0] })),
		define(function.Both("sign").Spark("signum"), "Gives -1, 0 or 1 as a number is negative, zero or positive.", "sign(-8.4) = -1", "t",
			function.Unary(sparkSignOfEach).In(types.Spark), function.Unary(postgresSignOfEach).In(types.Postgres),
			function.Unary(exactSignOfEach).Taking(aDecimal).Returning(types.Decimal(1, 0)).In(types.Postgres),
			function.Pure1(func(d types.Duration) float64 { return sign(magnitude(d)) }).Taking(aSparkInterval)),
		define(function.Spark("isnan"), "Tells whether a value is NaN. NULL is not.", "isnan(double('NaN'))", "t",
			function.Expands("coalesce($1 = double('NaN'), false)", function.Of(types.Float64))),
		define(function.Spark("nanvl"), "Gives the first value, or the second if the first is NaN.", "nanvl(double('NaN'), 2.5D)", "2.5",
			function.Expands("CASE WHEN isnan($1) THEN $2 ELSE $1 END", function.Params(types.Float64, types.Float64)...),
			function.Expands("CASE WHEN isnan($1) THEN $2 ELSE $1 END", function.Params(types.Float32, types.Float32)...)),
	}
}

func sign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}

func sparkSignOfEach(out, values []float64) {
	for i, value := range values {
		out[i] = sign(value)
	}
}

func postgresSignOfEach(out, values []float64) {
	for i, value := range values {
		out[i] = zeroIfNaN(sign(value)) + 0 // Adding zero drops the sign of -0.
	}
}

// exactSignOfEach has no branch, since signs are seldom predictable.
func exactSignOfEach(out []int8, values []decimal.Int128) {
	for i, value := range values {
		out[i] = int8(value.Hi>>63 - value.Neg().Hi>>63)
	}
}

func zeroIfNaN(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

func bindExactAbs(call *function.Call) (function.Implementation, error) {
	t := call.Args[0]
	fits, overflow, wraps := cast.FitsFunc(t), cast.OutOfRange(t), call.Env.Lenient && call.Env.Dialect == types.Spark
	kernel := func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		switch least, greatest, bounded := args[0].Bounds(); {
		case bounded && least >= 0:
			return args[0], nil
		case bounded && least > math.MinInt64 && fits(decimal.FromInt64(-least)):
			out, results := vector.New[int64](c.Arena, t, n)
			for i, value := range vector.Read[int64](c.Arena, args[0]) {
				results[i] = max(value, -value)
			}
			out.SetBounds(0, max(-least, greatest))
			return vector.Resize(c.Arena, out, vector.WidthFor(0, out.Max)), nil
		}
		values := function.Arg[decimal.Int128](c, args, 0)
		return cast.CollectExact(c, n, func(i int) (decimal.Int128, error) {
			switch result := values[i].Abs(); {
			case fits(result):
				return result, nil
			case wraps:
				return values[i], nil
			}
			return values[i], overflow
		})
	}
	return function.Implementation{Result: t, Kernel: kernel}, nil
}

func absInterval(d types.Duration) (types.Duration, error) {
	if d.Months == math.MinInt32 || d.Micros == math.MinInt64 {
		return d, sqlerr.New(sqlerr.IntervalFieldOverflow, "interval out of range")
	}
	return types.Duration{Months: max(d.Months, -d.Months), Micros: max(d.Micros, -d.Micros)}, nil
}
