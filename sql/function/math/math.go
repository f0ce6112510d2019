// Package math declares the functions on numbers and their bits. Arithmetic is in package operator.
//
// The dialects mostly differ in what they do with an argument that has no answer: PostgreSQL
// raises an error, where Spark gives NaN or NULL. Where the values agree, one kernel serves both.
package math

import (
	"math"
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Functions returns the declarations.
func Functions() []*function.Definition {
	return slices.Concat(signs(), roundings(), powers(), logarithms(), trigonometry(), degreeTrigonometry(),
		integers(), bitwise(), bases(), buckets(), randoms())
}

// define declares a scalar function with one example.
func define(names function.Names, doc, example, want string, overloads ...function.Overload) *function.Definition {
	return &function.Definition{Names: names, Doc: doc, Examples: []function.Example{{SQL: example, Want: want}}, Overloads: overloads}
}

var (
	errOutOfRange = sqlerr.New(sqlerr.NumericValueOutOfRange, "input is out of range")
	errOverflow   = sqlerr.New(sqlerr.NumericValueOutOfRange, "value out of range: overflow")
	errUnderflow  = sqlerr.New(sqlerr.NumericValueOutOfRange, "value out of range: underflow")
)

// Parameters that take their argument uncast.
var (
	anInteger = function.Where(types.Type.IsInteger)
	anExact   = function.Where(types.Type.IsExact)
	aDecimal  = function.Where(func(t types.Type) bool { return t.Kind == types.KindDecimal })
	// aSparkInterval is an interval of one unit, which can therefore stand for a number.
	aSparkInterval = function.Where(func(t types.Type) bool { return t.Flavor == types.FlavorYearMonth || t.Flavor == types.FlavorDayTime })
)

// everywhere adapts a function of doubles that has a value, if only NaN, for every argument.
func everywhere(f func(float64) float64) function.Overload { return function.Unary(each(f)) }

// withDomain adapts a function that is NaN outside its domain, for which PostgreSQL raises an error.
func withDomain(apply loop, outside error) []function.Overload {
	return []function.Overload{function.Unary(apply).In(types.Spark), checking(apply, func(value, result float64) error {
		if isOutsideDomain(value, result) {
			return outside
		}
		return nil
	}).In(types.Postgres)}
}

func isOutsideDomain(value, result float64) bool { return math.IsNaN(result) && !math.IsNaN(value) }

// magnitude is the length of one of Spark's intervals, in its own unit.
func magnitude(d types.Duration) float64 { return float64(d.Months) + float64(d.Micros) }
