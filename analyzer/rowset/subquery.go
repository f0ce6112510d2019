package rowset

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// ScalarOf is a value in the only row of a plan, or NULL if it has none.
func ScalarOf(input plan.Node, value expr.Expr) expr.Expr {
	return &plan.Subquery{Kind: plan.ScalarSubquery, Plan: input, Value: value}
}

// ArrayOf gathers a value from every row of a plan, in the plan's order.
func ArrayOf(b *typing.Builder, input plan.Node, value expr.Expr) expr.Expr {
	bound, args := b.BindBuiltin("array_agg", value)
	if b.Failed() {
		return typing.Null
	}
	call := plan.AggregateCall{Column: b.Columns.New("array", bound.Result), Function: bound, Args: args}
	// A correlated subquery becomes a join, which would lose the order.
	if sort, ok := input.(*plan.Sort); ok {
		input, call.OrderBy = sort.Input, sort.Keys
	}
	gathered := ScalarOf(&plan.Aggregate{Input: input, Calls: []plan.AggregateCall{call}}, call.Column)
	return b.Coalesce(gathered, expr.NewLiteral(bound.Result, []any{}))
}

// IsOneRow reports whether a plan is that of a SELECT without FROM.
func IsOneRow(n plan.Node) bool {
	values, ok := n.(*plan.Values)
	return ok && len(values.Columns) == 0 && len(values.Rows) == 1
}

// OnlyValue returns the expression of a query that is just SELECT and one expression.
func OnlyValue(result Rows) (expr.Expr, bool) {
	project, ok := result.Plan.(*plan.Project)
	if !ok || !IsOneRow(project.Input) || len(result.Columns) != 1 {
		return nil, false
	}
	place := slices.IndexFunc(project.Items, func(item plan.Item) bool { return item.Column == result.Columns[0].Value })
	return project.Items[place].Value, true
}
