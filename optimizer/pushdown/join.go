package pushdown

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// A placement says where each condition around one join goes.
type placement struct {
	join                      *plan.Join
	leftColumns, rightColumns expr.ColumnSet
	left, right, on, above    []expr.Expr
}

// filterJoin places the conditions of a join and of the filter above it. It returns top if none moves.
func filterJoin(top plan.Node, above []expr.Expr, join *plan.Join) plan.Node {
	if join.Kind == plan.FullJoin || len(above)+len(join.Conditions) == 0 {
		return top
	}
	p := &placement{join: join, leftColumns: property.Output(join.Left), rightColumns: property.Output(join.Right)}
	if join.Kind == plan.InnerJoin {
		p.placeInner(slices.Concat(join.Conditions, above))
	} else {
		p.placeOuter(above)
	}
	if len(p.left)+len(p.right) == 0 && len(p.above) == len(above) && len(p.on) == len(join.Conditions) {
		return top
	}
	left, right := p.left, append(slices.Clip(p.right), p.carriedOver(p.left, p.rightColumns)...)
	if join.Kind == plan.InnerJoin || join.Kind == plan.SemiJoin {
		left = append(left, p.carriedOver(p.right, p.leftColumns)...)
	}
	return plan.Where(p.above, rewrite.Edit(join, func(j *plan.Join) {
		j.Left, j.Right, j.Conditions = plan.Where(left, join.Left), plan.Where(right, join.Right), p.on
	}))
}

// placeInner keeps conditions that need a guard above the join, which may be that guard. The exception is
// a comparison between inputs, like cast(a.text AS int) = b.id, without which the join would be a cross
// product. It moves, and takes along the conditions before it on the same columns.
func (p *placement) placeInner(conditions []expr.Expr) {
	var joining expr.ColumnSet
	mustMove := map[expr.Expr]bool{}
	for _, condition := range slices.Backward(conditions) {
		if !expr.NeedsGuard(condition) {
			continue
		}
		if columns := expr.Columns(condition); columns.Intersects(joining) || comparesInputs(condition, p.join) {
			mustMove[condition], joining = expr.IsDeterministic(condition), joining.Union(columns)
		}
	}
	early, late := split(conditions, func(e expr.Expr) bool { return mustMove[e] || !expr.NeedsGuard(e) })
	forced, late := rewrite.Partition(late, func(e expr.Expr) bool { return mustMove[e] })
	for _, condition := range append(early, forced...) {
		switch columns := expr.Columns(condition); {
		case columns.SubsetOf(p.leftColumns):
			p.left = append(p.left, condition)
		case columns.SubsetOf(p.rightColumns):
			p.right = append(p.right, condition)
		default:
			p.on = append(p.on, condition)
		}
	}
	p.above = late
}

// comparesInputs reports whether a condition compares one input of n, or of a join below it, with the other.
func comparesInputs(condition expr.Expr, n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Filter:
		return comparesInputs(condition, n.Input)
	case *plan.Join:
		if _, ok := property.Across(condition, property.Output(n.Left), property.Output(n.Right)); ok {
			return n.Kind == plan.InnerJoin
		}
		return comparesInputs(condition, n.Left) || n.Kind == plan.InnerJoin && comparesInputs(condition, n.Right)
	}
	return false
}

// placeOuter serves the joins that keep or drop each left row whole. A condition above may filter the left
// input, and a condition of the join the right one.
func (p *placement) placeOuter(above []expr.Expr) {
	keepsAllRows := p.join.Kind != plan.SemiJoin && p.join.Kind != plan.AntiJoin
	p.left, p.above = split(above, func(e expr.Expr) bool {
		return readsOnly(e, p.leftColumns) && (keepsAllRows || !expr.NeedsGuard(e) || comparesInputs(e, p.join.Left))
	})
	for _, condition := range p.join.Conditions {
		switch movable := !expr.NeedsGuard(condition); {
		case movable && readsOnly(condition, p.rightColumns):
			p.right = append(p.right, condition)
		case movable && p.join.Kind == plan.SemiJoin && readsOnly(condition, p.leftColumns):
			p.left = append(p.left, condition)
		default:
			p.on = append(p.on, condition)
		}
	}
}

// carriedOver restates tests of one input's columns for the other's: a = b AND a < 5 implies b < 5.
func (p *placement) carriedOver(conditions []expr.Expr, to expr.ColumnSet) (carried []expr.Expr) {
	for _, condition := range conditions {
		column, ok := testedColumn(condition)
		if !ok {
			continue
		}
		for _, equality := range p.on {
			compare, ok := property.Across(equality, expr.SetOf(column), to)
			if !ok || !property.IsEquality(compare) || !expr.Same(compare.Left, column) {
				continue
			}
			if other, ok := compare.Right.(*expr.Column); ok {
				carried = append(carried, rewrite.Substitution{column.ID: other}.Apply(condition))
			}
		}
	}
	return carried
}

// testedColumn returns the column that a condition compares with constants.
func testedColumn(condition expr.Expr) (*expr.Column, bool) {
	switch condition.(type) {
	case *expr.Compare, *expr.In:
		operands := condition.Children()
		column, ok := operands[0].(*expr.Column)
		return column, ok && !expr.CanFail(condition) && expr.Columns(operands[1:]...).IsEmpty()
	}
	return nil, false
}

// LiftProjection moves a projection from between two joins to above them, so that they can be reordered together.
// What a join's conditions read stays, and so does anything on a side that is padded with NULLs.
func LiftProjection(_ *rewrite.Context, n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok || join.Kind == plan.FullJoin {
		return n
	}
	var lifted []plan.Item
	below := plan.MapInputs(join, func(input plan.Node) plan.Node {
		project, ok := input.(*plan.Project)
		if !ok || input == join.Right && join.Kind != plan.InnerJoin {
			return input
		}
		computed := rewrite.Computed(project.Items)
		if _, overJoin := project.Input.(*plan.Join); !overJoin || property.IsVolatile(project) ||
			property.Reads(join).Intersects(expr.SetOf(plan.ItemColumns(computed)...)) {
			return input
		}
		lifted = append(lifted, computed...)
		return project.Input
	})
	return rewrite.Extend(below, lifted...)
}
