package construct

import (
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// mostToSpellOut is the longest constant array that becomes a test for each element. An operator is much
// faster with a constant, such as a pattern, but the plan grows.
const mostToSpellOut = 100

// Quantified is left op ANY (array), or left op ALL (array), which is that the test is false of no element.
func Quantified(b *typing.Builder, symbol string, all bool, left, array expr.Expr) expr.Expr {
	if coerce.IsOpen(array.Type()) {
		array = b.Convert(array, types.Array(coerce.Unlimited(b.Settled(left.Type()))))
	}
	if array.Type().Kind != types.KindArray {
		return b.Failf(sqlerr.WrongObjectType, "op ANY/ALL (array) requires array on right side")
	}
	for array.Type().Element().Kind == types.KindArray && left.Type().Kind != types.KindArray && !b.Failed() {
		array = b.Apply("flatten", array)
	}
	list, isConstant := elementsOf(array)
	if isConstant && (symbol == "=" && !all || symbol == "<>" && all) {
		return b.Negate(all, b.AnyEqual(left, list))
	}
	return b.Negate(all, b.Once(left, func(left expr.Expr) expr.Expr {
		if len(list) > 0 && len(list) <= mostToSpellOut {
			terms := make([]expr.Expr, len(list))
			for i, element := range list {
				terms[i] = binaryTest(b, symbol, all, left, element)
			}
			return b.Fold(expr.AnyOf(terms...))
		}
		test := typing.Argument{Arity: 1, Lambda: func(parameters []types.Type) *expr.Lambda {
			element := b.Columns.New("element", parameters[0])
			return &expr.Lambda{Params: []*expr.Column{element}, Body: binaryTest(b, symbol, all, left, element)}
		}}
		return b.ApplyTo("exists", []typing.Argument{{Value: array}, test})
	}))
}

// elementsOf returns the elements of a constant array.
func elementsOf(array expr.Expr) ([]expr.Expr, bool) {
	literal, ok := array.(*expr.Literal)
	if !ok || literal.IsNull() {
		return nil, false
	}
	span, children := literal.Value.ListAt(0)
	elements := make([]expr.Expr, span.Len)
	for i := range elements {
		elements[i] = expr.LiteralOf(children[0], int(span.Offset)+i)
	}
	return elements, true
}
