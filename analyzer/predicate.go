package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// condition analyzes the operand of a construct that needs a truth value.
func (b *binder) condition(construct string, e ast.Expr) expr.Expr {
	value := b.Boolean(construct, b.expr(e))
	b.Locate(e.Pos())
	return value
}

// operand is [binder.condition] for a logical operator, which in Spark reads a string as a truth value.
func (b *binder) operand(operator string, e ast.Expr) expr.Expr {
	value := b.expr(e)
	if b.IsSpark() && value.Type().Kind == types.KindString {
		value = b.Convert(value, types.Bool)
	}
	defer b.Locate(e.Pos())
	return b.Boolean(operator, value)
}

func (b *binder) operands(operator string, list []ast.Expr) []expr.Expr {
	values := make([]expr.Expr, len(list))
	for i, e := range list {
		values[i] = b.operand(operator, e)
	}
	return values
}

func (b *binder) predicate(e ast.Expr) expr.Expr {
	switch e := e.(type) {
	case *ast.And:
		return b.Fold(&expr.And{Terms: b.operands("AND", e.Terms)})
	case *ast.Or:
		return b.Fold(&expr.Or{Terms: b.operands("OR", e.Terms)})
	case *ast.Not:
		return b.Negate(true, b.operand("NOT", e.Operand))
	case *ast.Is:
		return b.test(e)
	case *ast.IsDistinct:
		if e.Negated {
			return b.comparison(expr.NotDistinct, e.Left, e.Right)
		}
		return b.comparison(expr.Distinct, e.Left, e.Right)
	case *ast.Between:
		return b.Negate(e.Negated, b.between(e))
	case *ast.In:
		return b.Negate(e.Negated, b.membership(e))
	case *ast.Like:
		return b.Negate(e.Negated, b.like(e))
	case *ast.Quantified:
		return b.quantified(e)
	case *ast.Default:
		return b.Failf(sqlerr.SyntaxError, "DEFAULT is not allowed in this context")
	case *ast.Lambda:
		return b.Failf(sqlerr.SyntaxError, "a lambda can only be the argument of a function that takes one")
	}
	return b.Failf(sqlerr.SyntaxError, "this expression is not allowed in %s", b.clause.name)
}

// rowOf returns the fields of a row constructor, or else the one value of any other expression.
func (b *binder) rowOf(e ast.Expr) []expr.Expr {
	if row, ok := e.(*ast.Row); ok {
		return typing.Values(b.argumentList(row.Fields, true))
	}
	return []expr.Expr{b.expr(e)}
}

// comparesByField reports whether e is a row constructor that compares a field at a time. Spark's is just a struct.
func (b *binder) comparesByField(e ast.Expr) bool {
	_, ok := e.(*ast.Row)
	return ok && !b.IsSpark()
}

func (b *binder) comparison(op expr.Comparison, left, right ast.Expr) expr.Expr {
	if b.comparesByField(left) {
		if subquery, ok := right.(*ast.Subquery); ok && subquery.Kind == ast.ScalarSubquery && op != expr.Distinct && op != expr.NotDistinct {
			return b.compareWithRowOf(op, b.rowOf(left), subquery.Query)
		}
		if b.comparesByField(right) {
			return b.CompareRows(op, b.rowOf(left), b.rowOf(right))
		}
	}
	return b.Compare(op, b.expr(left), b.expr(right))
}

func (b *binder) test(e *ast.Is) expr.Expr {
	switch e.Test {
	case ast.IsNull:
		return construct.NullTest(b.Builder, b.expr(e.Operand), e.Negated)
	case ast.IsUnknown:
		return construct.NullTest(b.Builder, b.condition("IS UNKNOWN", e.Operand), e.Negated)
	}
	truth := expr.NewLiteral(types.Bool, e.Test == ast.IsTrue)
	return b.Negate(e.Negated, b.Compare(expr.NotDistinct, b.operand("IS TRUE or IS FALSE", e.Operand), truth))
}

func (b *binder) between(e *ast.Between) expr.Expr {
	within := func(compare func(op expr.Comparison, bound ast.Expr) expr.Expr) expr.Expr {
		ordered := b.Fold(expr.AllOf(compare(expr.GreaterOrEqual, e.Low), compare(expr.LessOrEqual, e.High)))
		if !e.Symmetric {
			return ordered
		}
		return expr.AnyOf(ordered, expr.AllOf(compare(expr.GreaterOrEqual, e.High), compare(expr.LessOrEqual, e.Low)))
	}
	if b.comparesByField(e.Operand) {
		return within(func(op expr.Comparison, bound ast.Expr) expr.Expr { return b.comparison(op, e.Operand, bound) })
	}
	return b.Once(b.expr(e.Operand), func(operand expr.Expr) expr.Expr {
		return within(func(op expr.Comparison, bound ast.Expr) expr.Expr { return b.Compare(op, operand, b.expr(bound)) })
	})
}

func (b *binder) membership(e *ast.In) expr.Expr {
	if e.Query != nil {
		return b.anyRow("=", false, e.Operand, e.Query)
	}
	if b.comparesByField(e.Operand) {
		return b.rowInList(e)
	}
	return construct.InList(b.Builder, b.expr(e.Operand), b.listItems(e.List))
}

// listItems analyzes a row of VALUES, where a star stands for its columns, or the list of an IN, where it does in Spark.
func (b *binder) listItems(list []ast.Expr) []expr.Expr {
	values := make([]expr.Expr, 0, len(list))
	for _, e := range list {
		if star, ok := e.(*ast.Star); ok && (b.IsSpark() || b.clause == valuesClause) {
			values = append(values, scope.Values(b.star(star))...)
		} else {
			values = append(values, b.expr(e))
		}
	}
	return values
}

func (b *binder) like(e *ast.Like) expr.Expr {
	operands := []expr.Expr{b.expr(e.Operand), b.expr(e.Pattern)}
	if e.Escape != nil {
		operands = append(operands, b.expr(e.Escape))
	}
	return b.Apply([...]string{ast.LikePattern: "like", ast.ILikePattern: "ilike", ast.SimilarPattern: "similar_to"}[e.Kind], operands...)
}

// quantified is op ANY or op ALL. The second is that the test is false of none.
func (b *binder) quantified(e *ast.Quantified) expr.Expr {
	if e.Query != nil {
		return b.Negate(e.All, b.anyRow(e.Symbol, e.All, e.Left, e.Query))
	}
	return construct.Quantified(b.Builder, e.Symbol, e.All, b.expr(e.Left), b.expr(e.Array))
}

// rowInList is PostgreSQL's (a, b) IN (...), which compares field by field.
func (b *binder) rowInList(e *ast.In) expr.Expr {
	const longList = 16
	isNoRow := func(item ast.Expr) bool { return !b.comparesByField(item) }
	if len(e.List) >= longList && !slices.ContainsFunc(e.List, isNoRow) {
		operand := b.rowOf(e.Operand)
		runsOnce := func(field expr.Expr) bool { return !typing.IsRepeatable(field) || plan.HasSubquery(field) }
		if len(operand) > 1 && !slices.ContainsFunc(operand, runsOnce) {
			items := make([][]expr.Expr, len(e.List))
			for i, item := range e.List {
				items[i] = b.rowOf(item)
			}
			return construct.RowInLongList(b.Builder, operand, items)
		}
	}
	terms := make([]expr.Expr, len(e.List))
	for i, item := range e.List {
		terms[i] = b.comparison(expr.Equal, e.Operand, item)
	}
	return expr.AnyOf(terms...)
}
