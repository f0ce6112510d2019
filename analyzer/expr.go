package analyzer

import (
	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function/text"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// expr analyzes an expression. A fault is placed at the innermost part that has one.
func (b *binder) expr(e ast.Expr) expr.Expr {
	if b.Failed() {
		return typing.Null
	}
	value := b.valueOrEarlier(e)
	if b.Failed() {
		b.Locate(e.Pos())
		return typing.Null
	}
	return value
}

func (b *binder) exprs(list []ast.Expr) []expr.Expr {
	values := make([]expr.Expr, len(list))
	for i, e := range list {
		if values[i] = typing.Null; !b.IsCancelled() {
			values[i] = b.expr(e)
		}
	}
	return values
}

// exprOr analyzes an expression that may have been left out.
func (b *binder) exprOr(e ast.Expr, missing expr.Expr) expr.Expr {
	if e == nil {
		return missing
	}
	return b.expr(e)
}

func (b *binder) value(e ast.Expr) expr.Expr {
	switch e := e.(type) {
	case *ast.Literal:
		return b.Literal(e)
	case *ast.Column:
		return b.column(e.Name).Value
	case *ast.Parameter:
		return b.parameter(e)
	case *ast.Operator:
		return b.operator(e)
	case *ast.Call:
		return b.call(e)
	case *ast.Cast:
		return b.cast(e)
	case *ast.Case:
		return b.conditional(e)
	case *ast.Subquery:
		return b.subquery(e)
	case *ast.Collate:
		return b.collate(e)
	case *ast.Stored:
		return b.stored(e.Value, e.Column)
	case *ast.Aliased:
		return b.expr(e.Value)
	case *ast.Array:
		return b.array(e)
	case *ast.Row:
		return b.ApplyTo("struct", b.argumentList(e.Fields, true))
	case *ast.Star:
		return b.starAsRow(e)
	case *ast.Field:
		return construct.Field(b.Builder, b.expr(e.Operand), e.Name)
	case *ast.Subscript:
		return b.subscript(e)
	case *ast.Slice:
		return b.Apply("[:]", b.expr(e.Operand), construct.Index(b.Builder, b.exprOr(e.Low, typing.Integer(0))), construct.Index(b.Builder, b.exprOr(e.High, typing.MaxInteger)))
	}
	return b.predicate(e)
}

// maxParameters is the most that the protocol can carry.
const maxParameters = 65535

func (b *binder) parameter(e *ast.Parameter) expr.Expr {
	switch {
	case e.Number < 1 || e.Number > maxParameters || b.depth > 0 && e.Number > len(b.arguments):
		return b.Failf(sqlerr.UndefinedParameter, "there is no parameter $%d", e.Number)
	case b.depth > 0:
		return b.arguments[e.Number-1]
	}
	return b.Parameter(e.Number)
}

func (b *binder) conditional(e *ast.Case) expr.Expr {
	build := func(test func(ast.Expr) expr.Expr) expr.Expr {
		conditions, results := make([]expr.Expr, len(e.Whens)), make([]expr.Expr, len(e.Whens))
		for i, when := range e.Whens {
			conditions[i], results[i] = test(when.Condition), b.expr(when.Result)
		}
		return b.Case("CASE", conditions, results, b.exprOr(e.Else, typing.Null))
	}
	if e.Operand == nil {
		return build(func(condition ast.Expr) expr.Expr { return b.condition("CASE/WHEN", condition) })
	}
	return b.Once(b.expr(e.Operand), func(operand expr.Expr) expr.Expr {
		return build(func(value ast.Expr) expr.Expr { return b.Compare(expr.Equal, operand, b.expr(value)) })
	})
}

func (b *binder) collate(e *ast.Collate) expr.Expr {
	if err := text.CheckCollation(e.Collation.Last().Text); err != nil {
		return b.Fail(err)
	}
	if e.Collation.Last().Lower() == "utf8_binary" {
		b.ambiguity.NoteSparkOnly()
	}
	return b.expr(e.Operand)
}
