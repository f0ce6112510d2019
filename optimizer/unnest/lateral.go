package unnest

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// removeLateral returns a plan with the rows of a join, in which no right input reads from a left one.
func (u *unnester) removeLateral(join *plan.Join) plan.Node {
	if !join.Lateral {
		return join
	}
	join = rewrite.Edit(join, func(join *plan.Join) { join.Lateral = false })
	if len(outerColumns(join.Left, join.Right)) == 0 {
		return join
	}
	if join.Kind == plan.InnerJoin {
		return plan.Where(join.Conditions, u.apply(join.Left, join.Right))
	}
	if join.Kind == plan.LeftJoin && !slices.ContainsFunc(join.Conditions, isNotTrue) {
		if property.HasOneRow(join.Right) {
			return u.apply(join.Left, join.Right)
		}
		if generated, ok := generateOuter(join.Left, join.Right); ok {
			return generated
		}
	}
	return u.decorrelate(join)
}

func isNotTrue(condition expr.Expr) bool { return !property.IsTruth(condition, true) }

func outerColumns(left, right plan.Node) []*expr.Column {
	return expr.Among(left.Output(), property.FreeColumns(right))
}

// apply returns the inner lateral join of two plans. What right does to one row at a time can as well be
// done after the join.
//
//	Lateral(l, Project(e, r)) => Project(e, Lateral(l, r))
func (u *unnester) apply(left, right plan.Node) plan.Node {
	switch right := right.(type) {
	case *plan.Project:
		return rewrite.Extend(u.apply(left, right.Input), rewrite.Computed(right.Items)...)
	case *plan.Filter, *plan.Generate:
		return rewrite.Over(right, u.apply(left, property.MainInput(right)))
	case *plan.Bind:
		return rewrite.Edit(right, func(bind *plan.Bind) { bind.Input = u.apply(left, right.Input) })
	case *plan.Values:
		if len(right.Rows) == 1 {
			return rewrite.Extend(left, rewrite.Assign(right.Columns, right.Rows[0])...)
		}
	}
	join := &plan.Join{Left: left, Right: right}
	if len(outerColumns(left, right)) == 0 {
		return join
	}
	if aggregate, ok := right.(*plan.Aggregate); ok && len(aggregate.Keys) == 0 {
		grouped, defaults := u.withoutEmptyRow(aggregate)
		join.Kind, join.Right = plan.LeftJoin, grouped
		return rewrite.Extend(u.decorrelate(join), defaults...)
	}
	return u.decorrelate(join)
}

// generateOuter handles LEFT JOIN LATERAL unnest(...) ON true, which needs no join.
func generateOuter(left, right plan.Node) (plan.Node, bool) {
	switch right := right.(type) {
	case *plan.Project:
		computed, inner := rewrite.Computed(right.Items), property.Output(right.Input)
		staysNull := func(item plan.Item) bool { return property.StrictColumns(item.Value).Intersects(inner) }
		if _, others := rewrite.Partition(computed, staysNull); len(others) == 0 {
			if generated, ok := generateOuter(left, right.Input); ok {
				return rewrite.Extend(generated, computed...), true
			}
		}
	case *plan.Generate:
		if !right.Outer && property.HasOneRow(right.Input) && len(right.Input.Output()) == 0 {
			return rewrite.Edit(right, func(g *plan.Generate) { g.Input, g.Outer = left, true }), true
		}
	}
	return nil, false
}

// decorrelate rewrites a join whose right input reads columns of its left input.
func (u *unnester) decorrelate(join *plan.Join) plan.Node {
	if bind, ok := join.Right.(*plan.Bind); ok {
		below := u.decorrelate(rewrite.Edit(join, func(j *plan.Join) { j.Right = bind.Input }))
		return rewrite.Edit(bind, func(bind *plan.Bind) { bind.Input = below })
	}
	// Sharing copies the left input, which must not drag along the shared rows of every subquery before this one.
	if with, ok := raiseWith(join.Left).(*plan.With); ok {
		below := u.decorrelate(rewrite.Edit(join, func(j *plan.Join) { j.Left = with.Input }))
		return rewrite.Edit(with, func(with *plan.With) { with.Input = below })
	}
	join = u.computeOuterKeys(join)
	outer := outerColumns(join.Left, join.Right)
	b := newBinder(u, outer, join.Right)
	if right, conditions, ok := b.lift(join.Right); ok {
		return rejoin(join, join.Left, right, conditions)
	}
	// Values that no left row has do no harm, unless something could fail on them.
	if !property.Contains(join.Right, property.IsGuardedNode) && !needsEachRow(join.Right, outer) {
		if right, binding := b.bind(join.Right); !b.lacksDomain {
			return rejoin(join, join.Left, right, rewrite.Pairwise(expr.Equal, outer, binding))
		}
	}
	return u.joinByDomain(join, outer)
}

// needsEachRow reports whether rows with equal values of the outer columns must not share a plan's result. It may
// be volatile, or do more than compare a value that can be equal to a different one, as 1 month is to 30 days.
func needsEachRow(right plan.Node, outer []*expr.Column) bool {
	columns := expr.SetOf(outer...)
	return property.Contains(right, func(n plan.Node) bool {
		return property.IsVolatile(n) || slices.ContainsFunc(plan.Exprs(n), func(e expr.Expr) bool { return property.TellsEqualsApart(e, columns) })
	})
}

// joinByDomain computes a join's right input once for each distinct value of the outer columns. Where that
// is not often enough, a row's number counts as one of those columns.
func (u *unnester) joinByDomain(join *plan.Join, outer []*expr.Column) plan.Node {
	left := join.Left
	if needsEachRow(join.Right, outer) {
		var number *expr.Column
		left, number = u.NumberRows(left, nil, nil)
		outer = append(outer, number)
	}
	b := newBinder(u, outer, join.Right)
	with, outerRows := u.Share("outer rows", left)
	b.outerRows, u.varying[with.ID] = outerRows, u.varies(left)
	right, binding := b.bind(join.Right)
	with.Input = rejoin(join, outerRows, right, rewrite.Pairwise(expr.NotDistinct, outer, binding))
	return with
}

func rejoin(join *plan.Join, left, right plan.Node, conditions []expr.Expr) plan.Node {
	return rewrite.Edit(join, func(j *plan.Join) {
		j.Left, j.Right, j.Conditions = left, right, slices.Concat(conditions, join.Conditions)
	})
}

// raiseWith brings a With up through the projections and filters above it.
func raiseWith(n plan.Node) plan.Node {
	switch n.(type) {
	case *plan.Project, *plan.Filter:
		if with, ok := raiseWith(property.MainInput(n)).(*plan.With); ok {
			return rewrite.Edit(with, func(with *plan.With) { with.Input = rewrite.Over(n, with.Input) })
		}
	}
	return n
}

// computeOuterKeys makes a left column of what the right input equates with, as in r.day = l.day + 1. Only
// an equality with a column can take the place of a domain.
func (u *unnester) computeOuterKeys(join *plan.Join) *plan.Join {
	left := property.Output(join.Left)
	var items []plan.Item
	asColumn := func(operand expr.Expr) expr.Expr {
		reads := expr.Columns(operand)
		if property.IsTrivial(operand) || reads.IsEmpty() || !reads.SubsetOf(left) || expr.NeedsGuard(operand) {
			return operand
		}
		items = append(items, u.Define("key", operand))
		return items[len(items)-1].Column
	}
	right := plan.RewriteUp(join.Right, func(n plan.Node) plan.Node {
		if _, ok := n.(*plan.Filter); !ok {
			return n
		}
		return plan.MapExprs(n, func(condition expr.Expr) expr.Expr {
			if compare, ok := condition.(*expr.Compare); ok && compare.Op == expr.Equal {
				return expr.MapChildren(compare, asColumn)
			}
			return condition
		})
	})
	return rewrite.Edit(join, func(j *plan.Join) { j.Left, j.Right = rewrite.Extend(j.Left, items...), right })
}

// withoutEmptyRow deals with the count bug. An aggregate without keys gives a row for no input, but once
// it is grouped by the outer columns it gives none. So its row must come from a left join, with the
// returned items putting back each result that is not NULL for no input.
func (u *unnester) withoutEmptyRow(aggregate *plan.Aggregate) (plan.Node, []plan.Item) {
	present := u.Define("present", expr.True)
	grouped := &plan.Aggregate{Input: aggregate.Input, Keys: []plan.Item{present}, Calls: slices.Clone(aggregate.Calls)}
	var defaults []plan.Item
	for i, call := range aggregate.Calls {
		if empty := u.OverNoRows(call); !empty.IsNull() {
			grouped.Calls[i].Column = u.Fresh(call.Column)
			branches := []expr.Branch{{When: present.Column, Then: grouped.Calls[i].Column}}
			defaults = append(defaults, plan.Item{Column: call.Column, Value: &expr.Case{Branches: branches, Else: empty}})
		}
	}
	return grouped, defaults
}
