package unnest

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// lift takes the conditions that read outer columns out of a plan, to be applied to its result. It fails
// if anything else reads them, or if a node in between depends on which rows they keep.
func (b *binder) lift(n plan.Node) (rest plan.Node, conditions []expr.Expr, ok bool) {
	if !b.correlated[n] {
		return n, nil, true
	}
	switch n := n.(type) {
	case *plan.Filter:
		input, lifted, ok := b.lift(n.Input)
		lifted, kept := b.liftFrom(n.Conditions, lifted)
		return plan.Where(kept, input), lifted, ok
	case *plan.Join:
		if n.Kind == plan.InnerJoin {
			return b.liftFromInnerJoin(n)
		}
		return b.liftThrough(n, 0, n.Kind != plan.FullJoin)
	case *plan.Project, *plan.Sort, *plan.Generate:
		return b.liftThrough(n, 0, true)
	case *plan.With:
		return b.liftThrough(n, 1, true)
	case *plan.Bind:
		rest, lifted, ok := b.liftThrough(n, 1, true)
		return rest, lifted, ok && !slices.ContainsFunc(lifted, expr.ReadsBoundValue)
	}
	return nil, nil, false
}

// liftFrom adds to lifted the conditions that read outer columns, and any that they might be guarding.
func (b *binder) liftFrom(conditions, lifted []expr.Expr) (_, kept []expr.Expr) {
	for _, condition := range expr.Conjuncts(expr.AllOf(conditions...)) {
		if b.readsOuter(condition) || len(lifted) > 0 && expr.NeedsGuard(condition) {
			lifted = append(lifted, condition)
		} else {
			kept = append(kept, condition)
		}
	}
	return lifted, kept
}

func (b *binder) liftFromInnerJoin(join *plan.Join) (plan.Node, []expr.Expr, bool) {
	left, fromLeft, leftOK := b.lift(join.Left)
	right, fromRight, rightOK := b.lift(join.Right)
	lifted, kept := b.liftFrom(join.Conditions, slices.Concat(fromLeft, fromRight))
	return &plan.Join{Left: left, Right: right, Conditions: kept}, lifted, leftOK && rightOK
}

// liftThrough lifts from one input of a node that treats each of that input's rows by itself.
func (b *binder) liftThrough(n plan.Node, position int, rowByRow bool) (plan.Node, []expr.Expr, bool) {
	inputs := slices.Clone(n.Inputs())
	input, lifted, ok := b.lift(inputs[position])
	inputs[position] = input
	isCorrelated := func(input plan.Node) bool { return b.correlated[input] }
	if !ok || !rowByRow || b.readsOuter(plan.Exprs(n)...) || property.IsGuardedNode(n) || slices.ContainsFunc(inputs, isCorrelated) {
		return nil, nil, false
	}
	if project, ok := n.(*plan.Project); ok {
		needed := expr.Among(input.Output(), expr.Columns(lifted...))
		return &plan.Project{Input: input, Items: rewrite.Passing(project.Items, needed)}, lifted, true
	}
	return n.WithInputs(inputs), lifted, true
}
