package unnest

import (
	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// limitAsFilter numbers the rows and filters on that, so that the limit may differ from one row of an outer
// query to the next. With an offset it numbers them twice, so that no sum can overflow.
func (u *unnester) limitAsFilter(limit *plan.Limit) plan.Node {
	input, order := limit.Input, []plan.SortKey(nil)
	if project, ok := input.(*plan.Project); ok && property.IsSorted(project) {
		return rewrite.Over(project, rewrite.Over(limit, project.Input))
	}
	if sort, ok := input.(*plan.Sort); ok {
		input, order = sort.Input, sort.Keys
	}
	keep := func(op expr.Comparison, edge expr.Expr) {
		if edge == nil {
			return
		}
		var number *expr.Column
		input, number = u.NumberRows(input, nil, order)
		var within expr.Expr = expr.NewCompare(op, number, edge)
		if _, known := property.Integer(edge); !known {
			within = &expr.Coalesce{Args: []expr.Expr{within, expr.True}} // NULL is no limit.
		}
		input, order = plan.Where([]expr.Expr{within}, input), []plan.SortKey{{Value: number}}
	}
	keep(expr.Greater, limit.Offset)
	keep(expr.LessOrEqual, limit.Count)
	if property.IsSorted(limit) && !property.HasAtMostOneRow(limit) {
		input = &plan.Sort{Input: input, Keys: order}
	}
	return input
}
