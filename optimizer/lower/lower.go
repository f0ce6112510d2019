// Package lower rewrites nodes into the simpler ones that later rules and the engine work with.
//
// [Node] must run, since the engine has no operators for what it removes. The other rules choose what is computed
// once and shared, and what is written out where it is read.
package lower

import (
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Node lowers the nodes that no later rule knows.
func Node(c *rewrite.Context, n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.SetOperation:
		return setOperation(c, n)
	case *plan.Aggregate:
		if n.Sets != nil {
			return groupingSets(c, n)
		}
	case *plan.Join:
		// These come back at the end, when build sides are chosen.
		if n.Kind == plan.RightJoin || n.Kind == plan.RightSemiJoin || n.Kind == plan.RightAntiJoin {
			return rewrite.Mirror(n)
		}
	}
	return n
}

// setOperation makes INTERSECT a semi join and EXCEPT an anti join, in which NULLs match.
//
// With ALL, each side numbers its copies of a row, so that the third copy on the left is matched
// only by a third on the right.
func setOperation(c *rewrite.Context, operation *plan.SetOperation) plan.Node {
	join := &plan.Join{
		Kind:       plan.SemiJoin,
		Left:       &plan.Project{Input: operation.Left.Input, Items: rewrite.Assign(operation.Columns, operation.Left.Values)},
		Right:      operation.Right.Input,
		Conditions: rewrite.Pairwise(expr.NotDistinct, operation.Columns, operation.Right.Values),
	}
	if operation.Except {
		join.Kind = plan.AntiJoin
	}
	if !operation.All {
		if len(operation.Columns) == 0 {
			return &plan.Limit{Input: join, Count: rewrite.One}
		}
		join.Left = rewrite.Distinct(join.Left, operation.Columns)
		return join
	}
	var leftCopy, rightCopy *expr.Column
	join.Left, leftCopy = c.NumberRows(join.Left, expr.List(operation.Columns), nil)
	join.Right, rightCopy = c.NumberRows(join.Right, operation.Right.Values, nil)
	join.Conditions = append(join.Conditions, expr.NewCompare(expr.Equal, leftCopy, rightCopy))
	return join
}
