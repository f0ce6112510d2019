package pushdown

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// ImpliedFilters gives each input of a join a weaker form of a condition that cannot move there itself.
// The condition stays where it is, so the rule must run only once.
//
//	(a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4) implies a.x = 1 OR a.x = 3
//	a.x / a.y > 1 implies that the same, with errors made NULL, is not false
func ImpliedFilters(_ *rewrite.Context, n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Filter:
		if _, ok := n.Input.(*plan.Join); ok {
			return rewrite.Over(n, filterLeaves(n.Conditions, n.Input))
		}
	case *plan.Join:
		return plan.MapInputs(n, func(input plan.Node) plan.Node {
			if n.Kind == plan.FullJoin || input == n.Left && n.Kind != plan.InnerJoin && n.Kind != plan.SemiJoin {
				return input
			}
			return filterLeaves(n.Conditions, input)
		})
	}
	return n
}

// filterLeaves filters the inputs of a tree of joins, except those that are padded with NULLs.
func filterLeaves(conditions []expr.Expr, n plan.Node) plan.Node {
	conditions, _ = rewrite.Partition(conditions, func(e expr.Expr) bool {
		_, isOr := e.(*expr.Or)
		return isOr || expr.NeedsGuard(e)
	})
	if len(conditions) == 0 {
		return n
	}
	join, ok := n.(*plan.Join)
	if !ok || join.Kind == plan.FullJoin {
		return plan.Where(impliedOn(conditions, property.Output(n)), n)
	}
	return plan.MapInputs(join, func(input plan.Node) plan.Node {
		if input == join.Right && join.Kind != plan.InnerJoin {
			return input
		}
		return filterLeaves(conditions, input)
	})
}

// impliedOn returns conditions on the given columns alone that need no guard, and that hold wherever
// the given conditions do.
func impliedOn(conditions []expr.Expr, columns expr.ColumnSet) (implied []expr.Expr) {
	for _, condition := range conditions {
		switch or, isOr := condition.(*expr.Or); {
		case readsOnly(condition, columns) && !expr.NeedsGuard(condition):
			implied = append(implied, condition)
		case readsOnly(condition, columns) && expr.IsDeterministic(condition):
			implied = append(implied, &expr.Coalesce{Args: []expr.Expr{expr.RewriteUp(condition, withoutErrors), expr.True}})
		case isOr:
			terms, _ := expr.MapAll(or.Terms, func(term expr.Expr) expr.Expr { return expr.AllOf(impliedOn(expr.Conjuncts(term), columns)...) })
			if !slices.Contains(terms, expr.Expr(expr.True)) {
				implied = append(implied, expr.AnyOf(terms...))
			}
		}
	}
	return implied
}

func withoutErrors(e expr.Expr) expr.Expr {
	call, ok := e.(*expr.Call)
	if !ok || call.Function.NeverFails {
		return e
	}
	forgiving := *call.Function
	forgiving.ErrorsAreNull, forgiving.IsEarlyCopy = true, true
	return &expr.Call{Function: &forgiving, Args: call.Args}
}
