package simplify

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// LiteralRow finishes the plan of an INSERT of one row of literals, which is made anew for each row that a client sends.
//
//	Project(b, NULL, a, Values (1 AS a, 2 AS b)) => Values (2, NULL, 1)
//
// Any other expression is left alone, since it may need lowering or be volatile.
func LiteralRow(_ *rewrite.Context, n plan.Node) plan.Node {
	project, ok := n.(*plan.Project)
	if !ok {
		return n
	}
	values, ok := project.Input.(*plan.Values)
	if !ok || len(values.Rows) != 1 || len(values.Columns) == 0 {
		return n
	}
	row := make([]expr.Expr, len(project.Items))
	for i, item := range project.Items {
		row[i] = item.Value
		if column, isColumn := item.Value.(*expr.Column); isColumn {
			row[i] = values.Rows[0][slices.IndexFunc(values.Columns, func(c *expr.Column) bool { return c.ID == column.ID })]
		}
		if _, isLiteral := row[i].(*expr.Literal); !isLiteral {
			return n
		}
	}
	return &plan.Values{Columns: project.Output(), Rows: [][]expr.Expr{row}}
}
