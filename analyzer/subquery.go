package analyzer

import (
	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// analyzed is an expression along with its syntax.
type analyzed struct {
	syntax ast.Expr
	value  expr.Expr
}

// valueOrEarlier gives the same node for a subquery that a grouping block has twice. Plans cannot be
// compared, so only that lets the one in the select list match the one in GROUP BY.
func (b *binder) valueOrEarlier(e ast.Expr) expr.Expr {
	k := b.block
	if k == nil || !k.groups || b.clause == whereClause || !runsQuery(e) {
		return b.value(e)
	}
	for _, earlier := range k.subqueries {
		if ast.Same(earlier.syntax, e) {
			if subquery, ok := e.(*ast.Subquery); ok {
				b.subqueryNames[subquery] = b.subqueryNames[earlier.syntax.(*ast.Subquery)]
			}
			return earlier.value
		}
	}
	value := b.value(e)
	k.subqueries = append(k.subqueries, analyzed{e, value})
	return value
}

func runsQuery(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.In:
		return e.Query != nil
	case *ast.Quantified:
		return e.Query != nil
	}
	_, ok := e.(*ast.Subquery)
	return ok
}

func (b *binder) subquery(e *ast.Subquery) expr.Expr {
	result := rowset.Closed(b.Builder, b.query(e.Query))
	if e.Kind == ast.ExistsSubquery {
		return &plan.Subquery{Kind: plan.ExistsSubquery, Plan: result.Plan}
	}
	if len(result.Columns) != 1 {
		return b.Failf(sqlerr.SyntaxError, "subquery must return only one column")
	}
	if e.Kind == ast.ArraySubquery {
		return rowset.ArrayOf(b.Builder, result.Plan, result.Columns[0].Value)
	}
	b.subqueryNames[e] = result.Columns[0].Name
	return rowset.ScalarOf(result.Plan, result.Columns[0].Value)
}

// anyRow is whether an operator is true, or if negated is set false, between an operand and some row of a query.
func (b *binder) anyRow(symbol string, negated bool, operand ast.Expr, query *ast.Query) expr.Expr {
	result := b.query(query)
	if !b.IsSpark() {
		result = rowset.Closed(b.Builder, result)
	}
	left, right := b.rowOf(operand), scope.Values(result.Columns)
	if len(left) > 1 && len(right) == 1 && right[0].Type().Kind == types.KindStruct {
		right = scope.Values(construct.Fields(b.Builder, right[0]))
	}
	return &plan.Subquery{Kind: plan.AnySubquery, Plan: result.Plan, Value: construct.RowTest(b.Builder, symbol, negated, left, right)}
}

// compareWithRowOf compares a row with the only row of a query.
func (b *binder) compareWithRowOf(op expr.Comparison, left []expr.Expr, query *ast.Query) expr.Expr {
	result := rowset.Closed(b.Builder, b.query(query))
	p := rowset.Project(b.Builder, result.Plan)
	comparison := p.Fresh("comparison", b.CompareRows(op, left, scope.Values(result.Columns)))
	return rowset.ScalarOf(p.Node(), comparison)
}
