package write

import (
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// holdIfVolatile has a query run once, before the operations that follow, if running it again could give other rows.
// Each step of a statement is a query of its own, and all must see the same. It returns nil for any other query.
func (c *compiler) holdIfVolatile(syntax *ast.Query) *heldRows {
	source := c.volatile(syntax)
	if source == nil {
		return nil
	}
	held := &heldRows{}
	held.Schema = task.ResultColumns(source.analyzed)
	c.operations = append(c.operations, &operation{result: source, output: held})
	return held
}

// volatile returns nil for a query that is not, and for one that cannot be analyzed, which is left for its readers to report.
func (c *compiler) volatile(syntax *ast.Query) *query {
	source, err := c.query(syntax)
	if err != nil || !isVolatile(source.analyzed.Root) {
		return nil
	}
	return source
}

func isVolatile(root plan.Node) (found bool) {
	isVolatileSubquery := func(e expr.Expr) bool {
		subquery, ok := e.(*plan.Subquery)
		return ok && isVolatile(subquery.Plan)
	}
	plan.Walk(root, func(node plan.Node) bool {
		found = found || slices.ContainsFunc(plan.Exprs(node), func(e expr.Expr) bool {
			return !expr.IsDeterministic(e) || expr.Contains(e, isVolatileSubquery)
		})
		return !found
	})
	return found
}

// settled returns a relation that gives every step the same rows, under the same names.
func (c *compiler) settled(source ast.Relation) ast.Relation {
	if join, ok := source.(*ast.Join); ok {
		both := *join
		both.Left, both.Right = c.settled(join.Left), c.settled(join.Right)
		return &both
	}
	held := c.holdIfVolatile(selecting([]ast.Expr{&ast.Star{}}, []ast.Relation{source}))
	if held == nil {
		return source
	}
	var alias ast.Identifier
	if names := namesOf(source); len(names) > 0 {
		alias = names[0]
	}
	return c.offer(held, alias)
}
