package analyzer

import (
	"github.com/emberhouse/emberhouse/analyzer/ambiguity"
	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
)

func (b *binder) operator(e *ast.Operator) expr.Expr {
	if e.Left == nil {
		return b.Apply(e.Symbol, b.expr(e.Right))
	}
	if op, ok := construct.Comparison(e.Symbol); ok {
		return b.comparison(op, e.Left, e.Right)
	}
	left, right := b.expr(e.Left), b.expr(e.Right)
	if e.Symbol == "/" && left.Type().IsInteger() && right.Type().IsInteger() {
		b.ambiguity.Note(ambiguity.IntegerDivision, e.Pos())
	}
	return construct.Binary(b.Builder, e.Symbol, b.atFullPrecision(e.Left, left, right), b.atFullPrecision(e.Right, right, left))
}

// atFullPrecision keeps a folded integer from passing for a literal beside a decimal, where Spark
// gives a literal only the digits that it needs.
func (b *binder) atFullPrecision(syntax ast.Expr, value, other expr.Expr) expr.Expr {
	_, written := syntax.(*ast.Literal)
	if _, folded := value.(*expr.Literal); folded && !written && b.IsSpark() && value.Type().IsInteger() && other.Type().Kind == types.KindDecimal {
		return b.Cast(value, types.Numeric)
	}
	return value
}
