package lower

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/estimate"
	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// minRowsPerExtreme is the mean number of rows for a key from which grouping them costs less than searching them.
const minRowsPerExtreme = 16

// Extremes keeps only the right rows that can decide whether an inequality has a match, as for x > ALL (query).
//
//	SemiJoin(l.k = r.k AND l.x < r.y, l, r) => SemiJoin(l.k = k AND l.x < m, l, Aggregate(k = r.k, m = max(r.y), r))
//
// For <> those are the least and the greatest. A mark join also keeps a NULL, which can make its mark unknown.
// With two inequalities no such row exists: the greatest y need not have the greatest z.
func Extremes(c *rewrite.Context, e *estimate.Estimator, n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok || !slices.Contains([]plan.JoinKind{plan.SemiJoin, plan.AntiJoin, plan.MarkJoin}, join.Kind) {
		return n
	}
	x := &extremes{Context: c, left: property.Output(join.Left), right: property.Output(join.Right), kept: &plan.Aggregate{Input: join.Right}}
	reduced := rewrite.Edit(join, func(join *plan.Join) {
		if join.Right, join.Conditions = x.kept, x.readKept(expr.AllOf(join.Conditions...)); join.MarkTest != nil {
			join.MarkTest = expr.AllOf(x.readKept(join.MarkTest)...)
		}
	})
	if x.needsOtherRows || x.compared == nil {
		return n
	}
	var keys []expr.Expr
	for _, key := range x.kept.Keys {
		keys = append(keys, key.Value)
	}
	if rows := e.Rows(join.Right); minRowsPerExtreme*e.Groups(keys, rows) > rows {
		return n
	}
	if join.MarkTest != nil {
		x.kept.Keys = append(x.kept.Keys, c.Define("unknown", &expr.IsNull{Input: x.compared}))
	}
	return reduced
}

// extremes makes one join's conditions read an aggregate of its right input.
type extremes struct {
	*rewrite.Context
	left, right expr.ColumnSet
	kept        *plan.Aggregate
	// compared is the inequality's right side.
	compared       expr.Expr
	needsOtherRows bool
}

func (x *extremes) readKept(condition expr.Expr) (terms []expr.Expr) {
	for _, term := range expr.Conjuncts(condition) {
		compare, isAcross := property.Across(term, x.left, x.right)
		switch {
		case !expr.Columns(term).Intersects(x.right) && expr.IsDeterministic(term):
			terms = append(terms, term)
		case !isAcross || expr.NeedsGuard(term) || compare.Right.Type().IsNested() || compare.Op == expr.Distinct:
			x.needsOtherRows = true
		case property.IsEquality(compare):
			key := x.Define("key", compare.Right)
			x.kept.Keys, terms = append(x.kept.Keys, key), append(terms, expr.NewCompare(compare.Op, compare.Left, key.Column))
		default:
			x.needsOtherRows, x.compared = x.needsOtherRows || x.compared != nil, compare.Right
			terms = append(terms, x.withExtremes(compare))
		}
	}
	return terms
}

func (x *extremes) withExtremes(compare *expr.Compare) expr.Expr {
	var calls []plan.AggregateCall
	if compare.Op != expr.Less && compare.Op != expr.LessOrEqual {
		calls = append(calls, x.Least(compare.Right))
	}
	if compare.Op != expr.Greater && compare.Op != expr.GreaterOrEqual {
		calls = append(calls, x.Greatest(compare.Right))
	}
	var tests []expr.Expr
	for _, call := range calls {
		x.kept.Calls, tests = append(x.kept.Calls, call), append(tests, expr.NewCompare(compare.Op, compare.Left, call.Column))
	}
	return expr.AnyOf(tests...)
}
