package math

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

func roundings() []*function.Definition {
	return []*function.Definition{
		define(function.Postgres("round"), "Rounds to a number of places, by default none. A tie goes away from zero, but for a double to the even number.",
			"round(12.345, 2)", "12.35", postgresRounding(decimal.HalfUp, nearestOfEach)...),
		define(function.Spark("round"), "Rounds to a number of places, by default none. A tie goes away from zero.",
			"round(1250, -2)", "1300", sparkRounding(decimal.HalfUp)...),
		define(function.Spark("bround"), "Rounds to a number of places, by default none. A tie goes to the even number.",
			"bround(2.345, 2)", "2.34", sparkRounding(decimal.HalfEven)...),
		define(function.Postgres("trunc"), "Drops the digits after a number of places, by default none.",
			"trunc(-12.348, 2)", "-12.34", postgresRounding(decimal.Truncate, truncOfEach)...),
		define(function.Both("ceil", "ceiling"), "Rounds up, to a whole number or a number of places.", "ceil(-4.7)", "-4", directed(decimal.Ceiling, ceilOfEach)...),
		define(function.Both("floor"), "Rounds down, to a whole number or a number of places.", "floor(-4.2)", "-5", directed(decimal.Floor, floorOfEach)...),
		define(function.Spark("rint"), "Gives the nearest whole double. A tie goes to the even number.", "rint(2.5)", "2", function.Unary(nearestOfEach)),
	}
}

var places = function.Of(types.Int32)

func postgresRounding(mode decimal.Rounding, whole loop) []function.Overload {
	return []function.Overload{function.Unary(whole), roundExact(mode, aDecimal), roundExact(mode, function.AnyDecimal, places)}
}

func sparkRounding(mode decimal.Rounding) []function.Overload {
	overloads := []function.Overload{
		function.Pure2(func(x float64, places int32) float64 { return roundFloat(x, int(places), mode) }).Defaulting(0),
		function.Pure2(func(x float32, places int32) float32 { return float32(roundFloat(float64(x), int(places), mode)) }).Defaulting(0),
	}
	return append(overloads, roundExact(mode, anExact), roundExact(mode, anExact, places))
}

// directed declares ceil or floor. Spark's gives a bigint for anything but a decimal.
func directed(mode decimal.Rounding, whole loop) []function.Overload {
	return []function.Overload{
		function.Unary(whole).In(types.Postgres),
		function.Unary(func(out []int64, values []float64) {
			rounded := memory.Cast[float64](out)
			whole(rounded, values)
			for i, value := range rounded {
				out[i] = saturate(value)
			}
		}).In(types.Spark),
		function.Unary(func(out, values []int64) { copy(out, values) }).In(types.Spark),
		roundExact(mode, aDecimal),
		toPlaces(mode).In(types.Spark),
	}
}

// toPlaces is ceil or floor with a number of places, which must not be NULL.
func toPlaces(mode decimal.Rounding) function.Overload {
	rounding := roundExact(mode, function.AnyDecimal, places.Strictly())
	return function.Choose(rounding.Params, func(call *function.Call) (function.Overload, error) {
		if count := call.Constants[1]; count != nil && count.IsNull(0) {
			return rounding, sqlerr.New(sqlerr.DatatypeMismatch, "the scale of %s must not be NULL", call.Name)
		}
		return rounding, nil
	})
}

// saturate converts as Java does.
func saturate(x float64) int64 {
	switch {
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x <= math.MinInt64:
		return math.MinInt64
	}
	return int64(zeroIfNaN(x))
}
