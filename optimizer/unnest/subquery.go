// Package unnest turns subqueries and lateral joins into ordinary joins, following Neumann and
// Kemper, "Unnesting Arbitrary Queries" (2015).
//
// It works from the innermost query outwards. A subquery first becomes a lateral join, or a
// [plan.Bind] if it has one value for the whole statement. A lateral join then loses its dependence
// on its left input in the cheapest of three ways:
//
//  1. The conditions that read the left input are lifted into the join (lift.go).
//  2. The right input is computed for all values of the left columns at once, taking those values
//     from its own columns where it equates the two (bind.go).
//  3. The same, but taking the values from the domain: the distinct ones that the left input has.
//
// Start reading at [Subqueries].
package unnest

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Subqueries removes every subquery and lateral join. Set operations, grouping sets and right joins
// must have been lowered.
func Subqueries(c *rewrite.Context, root plan.Node) plan.Node {
	u := &unnester{Context: c, varying: map[plan.SharedID]bool{}}
	return u.unnest(separateRepeats(c, root))
}

// separateRepeats gives columns of its own to each later use of a subquery that was written once, as
// the operand of BETWEEN is.
func separateRepeats(c *rewrite.Context, root plan.Node) plan.Node {
	var defined expr.ColumnSet
	separate := func(e expr.Expr) expr.Expr {
		subquery, ok := e.(*plan.Subquery)
		if !ok {
			return e
		}
		repeated := false
		plan.Walk(subquery.Plan, func(n plan.Node) bool {
			rewrite.MapDefined(n, func(column *expr.Column) *expr.Column {
				repeated = repeated || defined.Has(column.ID)
				defined.Add(column.ID)
				return column
			})
			return !repeated
		})
		if !repeated {
			return e
		}
		clone := c.Clone(plan.Branch{Input: subquery.Plan, Values: subquery.Children()})
		return &plan.Subquery{Kind: subquery.Kind, Plan: clone.Input, Value: append(clone.Values, nil)[0]}
	}
	return rewrite.Everywhere(root, func(n plan.Node) plan.Node {
		return plan.MapExprs(n, func(e expr.Expr) expr.Expr { return expr.RewriteUp(e, separate) })
	})
}

type unnester struct {
	*rewrite.Context
	// varying says which shared rows differ from one row of an outer query to the next.
	varying map[plan.SharedID]bool
}

func (u *unnester) unnest(n plan.Node) plan.Node {
	switch node := n.(type) {
	case *plan.With:
		definition := u.unnest(node.Definition.Input)
		u.varying[node.ID] = u.varies(definition)
		return node.WithInputs([]plan.Node{definition, u.unnest(node.Input)})
	case *plan.Recursive:
		u.varying[node.ID] = true
	case *plan.Filter:
		n = filterBeforeLateral(node)
	}
	n = plan.MapInputs(n, u.unnest)
	if join, ok := n.(*plan.Join); ok {
		return u.unnestJoin(join)
	}
	if !slices.ContainsFunc(plan.Exprs(n), plan.HasSubquery) {
		return n
	}
	switch n := n.(type) {
	case *plan.Filter:
		return u.unnestFilter(n.Conditions, n.Input)
	case *plan.Values:
		return u.unnestValues(n)
	}
	site := &site{unnester: u, input: property.MainInput(n)}
	replaced := plan.MapExprs(n, site.replace)
	if limit, ok := n.(*plan.Limit); ok && site.input != limit.Input {
		return u.unnest(u.limitAsFilter(limit))
	}
	return site.bound(rewrite.Over(replaced, site.input))
}

// varies reports whether a plan's rows depend on the queries around it.
func (u *unnester) varies(root plan.Node) bool {
	own := map[plan.SharedID]bool{}
	return !property.FreeColumns(root).IsEmpty() || property.Contains(root, func(n plan.Node) bool {
		switch n := n.(type) {
		case *plan.With:
			own[n.ID] = true
		case *plan.Recursive:
			own[n.ID] = true
		case *plan.SharedScan:
			return u.varying[n.ID] && !own[n.ID]
		}
		return false
	})
}

// isPlain reports whether a condition may run ahead of the subqueries beside it.
func isPlain(condition expr.Expr) bool {
	return !plan.HasSubquery(condition) && !expr.NeedsGuard(condition)
}

// filterBeforeLateral filters a lateral join's left input now. Once that input feeds a domain no filter
// can reach it, and it may be a cross product that is waiting for its WHERE clause.
func filterBeforeLateral(filter *plan.Filter) plan.Node {
	join, ok := filter.Input.(*plan.Join)
	if !ok || join.Kind == plan.FullJoin || !property.Contains(join, isLateral) {
		return filter
	}
	left := property.Output(join.Left)
	early, late := rewrite.Partition(expr.Conjuncts(expr.AllOf(filter.Conditions...)), func(condition expr.Expr) bool {
		return isPlain(condition) && expr.Columns(condition).SubsetOf(left)
	})
	return plan.Where(late, join.WithInputs([]plan.Node{plan.Where(early, join.Left), join.Right}))
}

func isLateral(n plan.Node) bool {
	join, ok := n.(*plan.Join)
	return ok && join.Lateral
}

// unnestFilter makes a semi or anti join of each condition that is only a subquery, or its negation.
func (u *unnester) unnestFilter(conditions []expr.Expr, input plan.Node) plan.Node {
	early, late := rewrite.Partition(expr.Conjuncts(expr.AllOf(conditions...)), isPlain)
	site := &site{unnester: u, input: plan.Where(early, input)}
	for _, condition := range late {
		if !site.filterByJoin(condition) {
			replaced := site.replace(condition)
			site.input = plan.Where([]expr.Expr{replaced}, site.input)
		}
	}
	return site.bound(site.input)
}

func (u *unnester) unnestValues(values *plan.Values) plan.Node {
	if len(values.Rows) == 1 {
		return u.unnest(rewrite.Extend(plan.OneRow(), rewrite.Assign(values.Columns, values.Rows[0])...))
	}
	return u.unnest(u.AsUnion(values))
}

// unnestJoin handles subqueries in ON. Those of an outer join filter its right input anew for each left row.
func (u *unnester) unnestJoin(join *plan.Join) plan.Node {
	if !slices.ContainsFunc(join.Conditions, plan.HasSubquery) {
		return u.removeLateral(join)
	}
	conditions := expr.Conjuncts(expr.AllOf(join.Conditions...))
	bare := rewrite.Edit(join, func(join *plan.Join) { join.Conditions = nil })
	if join.Kind == plan.InnerJoin {
		return u.unnestFilter(conditions, u.removeLateral(bare))
	}
	left, right := &site{unnester: u, input: join.Left}, &site{unnester: u, input: join.Right}
	for _, condition := range conditions {
		bare.Conditions = append(bare.Conditions, left.replaceWithout(right, right.replaceWithout(left, condition)))
	}
	switch {
	case !slices.ContainsFunc(bare.Conditions, plan.HasSubquery):
		bare.Left, bare.Right = left.input, right.input
	case join.Kind == plan.FullJoin:
		return u.unnest(u.splitFullJoin(join))
	default:
		bare.Left, bare.Right = left.input, u.unnestFilter(bare.Conditions, right.input)
		bare.Conditions, bare.Lateral = nil, true
	}
	return left.bound(right.bound(u.removeLateral(bare)))
}

// splitFullJoin writes a full join as a left join, followed by the right rows that have no match.
func (u *unnester) splitFullJoin(join *plan.Join) plan.Node {
	leftRows, left := u.Share("left rows", join.Left)
	rightRows, right := u.Share("right rows", join.Right)
	var padding []plan.Item
	for _, column := range left.Columns {
		padding = append(padding, u.Define(column.Name, expr.Null(column.DataType)))
	}
	matched := &plan.Join{Kind: plan.LeftJoin, Left: left, Right: right, Conditions: join.Conditions}
	unmatched := &plan.Join{Kind: plan.AntiJoin, Left: right, Right: left, Conditions: join.Conditions}
	leftRows.Input, rightRows.Input = rightRows, &plan.Union{Columns: join.Output(), Branches: []plan.Branch{
		u.Clone(plan.BranchOf(matched, join.Output())),
		u.Clone(plan.BranchOf(rewrite.Extend(unmatched, padding...), append(plan.ItemColumns(padding), right.Columns...))),
	}}
	return leftRows
}
