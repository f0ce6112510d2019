package sweep

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/estimate"
	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
)

// An orderedJoin matches each probe with the rows that agree with it on all values but the last, and on the last compare as op says.
type orderedJoin struct {
	rows, probes plan.Branch
	op           expr.Comparison
}

// match recognizes a join that is worth sweeping, of which one side has some columns and the other some others.
func match(e *estimate.Estimator, n plan.Node, ofProbes, ofRows expr.ColumnSet, pairsPerRow float64) (orderedJoin, bool) {
	join, ok := n.(*plan.Join)
	if !ok || join.Kind != plan.InnerJoin || property.IsGuardedNode(join) {
		return orderedJoin{}, false
	}
	for _, join := range []*plan.Join{join, rewrite.Mirror(join)} {
		if ofRows.SubsetOf(property.Output(join.Left)) && ofProbes.SubsetOf(property.Output(join.Right)) {
			ordered, ok := asOrdered(join)
			return ordered, ok && e.Rows(n) > pairsPerRow*(e.Rows(join.Left)+e.Rows(join.Right))
		}
	}
	return orderedJoin{}, false
}

func asOrdered(join *plan.Join) (orderedJoin, bool) {
	var equalities, others []*expr.Compare
	for _, condition := range join.Conditions {
		switch compare := leftToRight(condition, join); {
		case compare == nil:
			return orderedJoin{}, false
		case compare.Op == expr.Equal:
			equalities = append(equalities, compare)
		default:
			others = append(others, compare)
		}
	}
	if len(others) != 1 || !slices.Contains([]expr.Comparison{expr.Less, expr.LessOrEqual, expr.Greater, expr.GreaterOrEqual}, others[0].Op) {
		return orderedJoin{}, false
	}
	ordered := orderedJoin{plan.Branch{Input: join.Left}, plan.Branch{Input: join.Right}, others[0].Op}
	for _, compare := range append(equalities, others[0]) {
		ordered.rows.Values, ordered.probes.Values = append(ordered.rows.Values, compare.Left), append(ordered.probes.Values, compare.Right)
	}
	return ordered, true
}

// leftToRight returns a condition as a comparison of a left value with a right one of the same type, or nil.
func leftToRight(condition expr.Expr, join *plan.Join) *expr.Compare {
	compare, ok := condition.(*expr.Compare)
	if !ok || !compare.Left.Type().Equal(compare.Right.Type()) || compare.Left.Type().IsNested() {
		return nil
	}
	for _, c := range []*expr.Compare{compare, expr.NewCompare(compare.Op.Swapped(), compare.Right, compare.Left)} {
		if expr.Columns(c.Left).SubsetOf(property.Output(join.Left)) && expr.Columns(c.Right).SubsetOf(property.Output(join.Right)) {
			return c
		}
	}
	return nil
}

// running returns the probes that have a match, each beside the values of some aggregates over its matches.
func (j orderedJoin) running(c *rewrite.Context, calls []plan.AggregateCall) plan.Node {
	isProbe, values := c.Columns.New("probe", types.Bool), make([]*expr.Column, len(j.rows.Values))
	for i, value := range j.rows.Values {
		values[i] = c.Columns.New(expr.Format(value), value.Type())
	}
	carried := slices.Concat(j.rows.Input.Output(), j.probes.Input.Output())
	last := len(values) - 1
	window := &plan.Window{
		Input: &plan.Union{
			Columns:  slices.Concat(carried, values, []*expr.Column{isProbe}),
			Branches: []plan.Branch{c.Clone(padded(j.rows, carried, expr.False)), c.Clone(padded(j.probes, carried, expr.True))},
		},
		PartitionBy: expr.List(values[:last]),
		OrderBy: []plan.SortKey{
			{Value: values[last], Descending: j.op == expr.Greater || j.op == expr.GreaterOrEqual},
			{Value: isProbe, Descending: j.op == expr.Less || j.op == expr.Greater}, // A probe goes before equal rows that do not match it.
		},
	}
	soFar := plan.Frame{Unit: plan.RowsFrame, End: plan.FrameBound{Kind: plan.CurrentRow}}
	for _, call := range calls {
		var taken expr.Expr = &expr.Not{Input: isProbe}
		if call.Filter != nil {
			taken = expr.AllOf(taken, call.Filter)
		}
		window.Calls = append(window.Calls, plan.WindowCall{Column: call.Column, Function: call.Function, Args: call.Args, Filter: taken, Frame: soFar})
	}
	onlyProbes := c.Least(isProbe)
	window.Calls = append(window.Calls, plan.WindowCall{Column: onlyProbes.Column, Function: onlyProbes.Function, Args: onlyProbes.Args, Frame: soFar})
	return plan.Where([]expr.Expr{isProbe, &expr.Not{Input: onlyProbes.Column}}, window)
}

// padded is one side as a branch of the union. It has NULLs for the other side's columns, and no row whose values have one.
func padded(side plan.Branch, carried []*expr.Column, isProbe expr.Expr) plan.Branch {
	own, columns := property.Output(side.Input), expr.List(carried)
	for i, column := range carried {
		if !own.Has(column.ID) {
			columns[i] = expr.Null(column.DataType)
		}
	}
	var present []expr.Expr
	for _, value := range side.Values {
		present = append(present, &expr.Not{Input: &expr.IsNull{Input: value}})
	}
	return plan.Branch{Input: plan.Where(present, side.Input), Values: slices.Concat(columns, side.Values, []expr.Expr{isProbe})}
}
