// Package simplify holds the rules that always make an expression or a plan smaller or cheaper,
// whatever the data.
//
// Each exported function is one rule, which returns what it was given if it does not apply. They can be read in any order.
package simplify

import (
	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// FoldConstant evaluates an expression whose operands are literals. One that fails is left to fail when
// a row reaches it, which may be never: CASE WHEN x > 0 THEN 1 / 0 END.
func FoldConstant(c *rewrite.Context, e expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *expr.Column, *expr.Literal, *expr.Parameter, *expr.Lambda, *plan.Subquery:
		return e
	case *expr.Call:
		if v := e.Function.Volatility; v == function.Volatile || v == function.Stable && !c.SingleUse {
			return e
		}
	}
	for _, operand := range property.StrictOperands(e) {
		if property.IsNullLiteral(operand) {
			return expr.Null(e.Type())
		}
	}
	for _, operand := range e.Children() {
		if !isLiteral(operand) {
			return e
		}
	}
	value, err := eval.Constant(c.Context, c.Env, e)
	if err != nil {
		return e
	}
	return &expr.Literal{Value: value.As(nil, e.Type())}
}

func isLiteral(e expr.Expr) bool {
	_, ok := e.(*expr.Literal)
	return ok
}
