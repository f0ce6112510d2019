package math

import (
	"cmp"
	"math"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var (
	errLogOfZero     = sqlerr.New(sqlerr.InvalidArgumentForLogarithm, "cannot take logarithm of zero")
	errLogOfNegative = sqlerr.New(sqlerr.InvalidArgumentForLogarithm, "cannot take logarithm of a negative number")
	errBaseOne       = sqlerr.New(sqlerr.DivisionByZero, "division by zero")
)

var lnOfEach, log2OfEach, log10OfEach = logOfEach(kernel.BaseE, math.Ln2), logOfEach(kernel.Base2, 1), logOfEach(kernel.Base10, math.Ln2/math.Ln10)

// logOfEach takes a base, and the logarithm of 2 to it.
func logOfEach(base kernel.LogBase, ofTwo float64) loop {
	return func(out, values []float64) {
		kernel.Log(out, values, base)
		for i := range unsettled(out[:len(values)]) {
			out[i] = math.Log2(values[i]) * ofTwo // Go's other logarithms are wrong for a subnormal number on some processors.
		}
	}
}

func logarithms() []*function.Definition {
	return []*function.Definition{
		define(function.Both("ln"), "Gives the natural logarithm. Spark's is NULL where there is none.", "ln(1)", "0", logarithm(lnOfEach, 1)...),
		define(function.Both("log10"), "Gives the logarithm to base 10.", "log10(1000)", "3", logarithm(log10OfEach, math.Log10E)...),
		define(function.Spark("log2"), "Gives the logarithm to base 2.", "log2(8)", "3", nullUpTo(0, log2OfEach)),
		define(function.Spark("log1p"), "Gives ln(1 + x), accurately even for x near zero.", "log1p(0)", "0", nullUpTo(-1, each(math.Log1p))),
		define(function.Postgres("log"), "Gives the logarithm to base 10 or, with two arguments, to the base that comes first.", "log(2, 64)", "6",
			append(logarithm(log10OfEach, math.Log10E), givingNumeric(numericLogs, function.AnyDecimal, function.AnyDecimal))...),
		define(function.Spark("log"), "Gives the natural logarithm or, with two arguments, that to the base that comes first.", "log(2, 1024)", "10",
			nullUpTo(0, lnOfEach), function.Row2(sparkLog)),
	}
}

// logarithm declares one that is the natural logarithm times some factor.
func logarithm(log loop, factor float64) []function.Overload {
	return []function.Overload{
		nullUpTo(0, log).In(types.Spark), checking(log, func(x, _ float64) error { return checkLogArgument(x) }).In(types.Postgres),
		givingNumeric(func(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
			values := doublesOf(c.Arena, args[0])
			return toNumerics(c, logarithmsOf(c.Arena, args[0], values, log, factor), reliableDigits, func(i int) (decimal.Int128, error) {
				return decimal.Int128{}, checkLogArgument(values[i])
			})
		}, aDecimal),
	}
}

func nullUpTo(limit float64, log loop) function.Overload {
	return checking(log, func(x, _ float64) error {
		if x <= limit {
			return function.ErrNull
		}
		return nil
	})
}

func checkLogArgument(x float64) error {
	switch {
	case x == 0:
		return errLogOfZero
	case x < 0:
		return errLogOfNegative
	}
	return nil
}

func sparkLog(base, x float64) (float64, error) {
	if base <= 0 || x <= 0 {
		return 0, function.ErrNull
	}
	return math.Log(x) / math.Log(base), nil
}

func numericLogs(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
	bases, values := doublesOf(c.Arena, args[0]), doublesOf(c.Arena, args[1])
	ratios := logarithmsOf(c.Arena, args[1], values, lnOfEach, 1)
	kernel.DivideFloats(ratios, ratios, logarithmsOf(c.Arena, args[0], bases, lnOfEach, 1))
	for i := range unsettled(ratios) {
		ratios[i] = math.NaN()
	}
	return toNumerics(c, ratios, reliableDigits, func(i int) (decimal.Int128, error) {
		return decimal.Int128{}, cmp.Or(checkLogArgument(min(bases[i], values[i])), error(errBaseOne))
	})
}
