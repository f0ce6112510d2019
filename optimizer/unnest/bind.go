package unnest

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A binder rewrites a plan that reads outer columns into one that gives its rows for all their values at once.
type binder struct {
	*unnester
	outer    []*expr.Column
	outerSet expr.ColumnSet
	// correlated holds the nodes whose rows depend on the outer columns.
	correlated map[plan.Node]bool
	// bindingAt says, for shared rows that depend on them, at which ordinal their binding starts.
	bindingAt map[plan.SharedID]int
	// outerRows scans the rows that supply the domain. Without it, values come only from equalities, and
	// lacksDomain says whether that fell short.
	outerRows   *plan.SharedScan
	lacksDomain bool
}

// A binding has a column for each outer one, which says for what value of it a row was computed.
type binding = []*expr.Column

func newBinder(u *unnester, outer []*expr.Column, root plan.Node) *binder {
	b := &binder{
		unnester: u, outer: outer, outerSet: expr.SetOf(outer...),
		correlated: map[plan.Node]bool{}, bindingAt: map[plan.SharedID]int{},
	}
	b.findCorrelated(root)
	return b
}

func (b *binder) readsOuter(exprs ...expr.Expr) bool {
	return expr.Columns(exprs...).Intersects(b.outerSet)
}

func (b *binder) findCorrelated(n plan.Node) bool {
	found := b.readsOuter(plan.Exprs(n)...)
	for i, input := range n.Inputs() {
		found = b.findCorrelated(input) || found
		if with, ok := n.(*plan.With); ok && i == 0 && found {
			b.bindingAt[with.ID] = len(with.Definition.Values)
		}
	}
	switch n := n.(type) {
	case *plan.SharedScan:
		_, found = b.bindingAt[n.ID]
	case *plan.Recursive:
		if found {
			b.bindingAt[n.ID] = len(n.Columns)
			b.findCorrelated(n.Step.Input)
		}
	}
	b.correlated[n] = found
	return found
}

// bind returns a plan that has n's rows for each value of the outer columns, and says which rows are whose.
func (b *binder) bind(n plan.Node) (plan.Node, binding) {
	if !b.correlated[n] {
		domain, bound := b.domain()
		return &plan.Join{Left: n, Right: domain}, bound
	}
	switch n := n.(type) {
	case *plan.Filter:
		return b.bindFilter(n.Conditions, n.Input)
	case *plan.Join:
		return b.bindJoin(n)
	case *plan.Limit:
		return b.bindNew(b.limitAsFilter(n))
	case *plan.Aggregate:
		if len(n.Keys) == 0 {
			return b.bindScalarAggregate(n)
		}
	case *plan.Values:
		return b.bindNew(b.AsUnion(n))
	case *plan.Union:
		bound := b.FreshAll(b.outer)
		union := &plan.Union{Columns: slices.Concat(n.Columns, bound)}
		for _, branch := range n.Branches {
			union.Branches = append(union.Branches, b.bindBranch(branch))
		}
		return union, bound
	case *plan.With, *plan.Bind, *plan.Recursive, *plan.SharedScan:
		return b.bindShared(n)
	}
	return b.bindThrough(n)
}

// bindNew binds a plan that was made after the binder.
func (b *binder) bindNew(n plan.Node) (plan.Node, binding) {
	b.findCorrelated(n)
	return b.bind(n)
}

// domain returns the distinct values of the outer columns.
func (b *binder) domain() (plan.Node, binding) {
	bound := b.FreshAll(b.outer)
	if b.outerRows == nil {
		b.lacksDomain = true
		return &plan.Values{Columns: bound}, bound
	}
	scan := &plan.SharedScan{ID: b.outerRows.ID, Name: b.outerRows.Name, Columns: bound}
	for _, column := range b.outer {
		scan.Ordinals = append(scan.Ordinals, slices.Index(b.outerRows.Columns, column))
	}
	return rewrite.Distinct(scan, bound), bound
}

func (b *binder) reading(bound binding) rewrite.Substitution {
	return rewrite.Definitions(rewrite.Assign(b.outer, bound))
}

// bindThrough binds a node's one input, and makes the node keep bindings apart.
func (b *binder) bindThrough(n plan.Node) (plan.Node, binding) {
	input, bound := b.bind(property.MainInput(n))
	switch n := b.reading(bound).Rename(rewrite.Over(n, input)).(type) {
	case *plan.Project:
		return &plan.Project{Input: input, Items: rewrite.Passing(n.Items, bound)}, bound
	case *plan.Aggregate:
		return rewrite.Edit(n, func(n *plan.Aggregate) { n.Keys = rewrite.Passing(n.Keys, bound) }), bound
	case *plan.Window:
		return rewrite.Edit(n, func(n *plan.Window) { n.PartitionBy = append(expr.List(bound), n.PartitionBy...) }), bound
	case *plan.Sort, *plan.Generate:
		return n, bound
	case *plan.Script:
		b.Fail(sqlerr.Unsupported("TRANSFORM in a correlated subquery").WithHint("Run it once in FROM, and join with its result."))
		return input, bound
	default:
		b.Fail(sqlerr.Internal("cannot decorrelate a %T", n))
		return n, bound
	}
}

func (b *binder) bindBranch(branch plan.Branch) plan.Branch {
	input, bound := b.bind(branch.Input)
	return plan.Branch{Input: input, Values: slices.Concat(b.reading(bound).ApplyAll(branch.Values), expr.List(bound))}
}

func (b *binder) bindFilter(conditions []expr.Expr, input plan.Node) (plan.Node, binding) {
	if b.outerRows == nil {
		// Conditions further down may hold the equalities.
		if rest, lifted, ok := b.lift(input); ok {
			if bound, items, others, ok := b.bindByEqualities(slices.Concat(lifted, conditions)); ok {
				return plan.Where(b.reading(bound).ApplyAll(others), rewrite.Extend(rest, items...)), bound
			}
		}
	}
	input, bound := b.bind(input)
	return plan.Where(b.reading(bound).ApplyAll(conditions), input), bound
}

// bindByEqualities finds a condition inner = outer for every outer column. A row can then only belong to
// the binding that its own values spell, so no domain is needed.
func (b *binder) bindByEqualities(conditions []expr.Expr) (bound binding, items []plan.Item, others []expr.Expr, ok bool) {
	others = expr.Conjuncts(expr.AllOf(conditions...))
	for _, column := range b.outer {
		var inner expr.Expr
		i := slices.IndexFunc(others, func(condition expr.Expr) bool {
			inner = equatedWith(column, condition)
			return inner != nil && !b.readsOuter(inner) && standsFor(inner.Type(), column.DataType)
		})
		if i < 0 {
			return nil, nil, nil, false
		}
		items, others = append(items, b.Define(column.Name, inner)), slices.Delete(others, i, i+1)
	}
	return plan.ItemColumns(items), items, others, true
}

func equatedWith(column *expr.Column, condition expr.Expr) expr.Expr {
	compare, ok := condition.(*expr.Compare)
	switch {
	case !ok || compare.Op != expr.Equal:
		return nil
	case expr.Same(compare.Left, column):
		return compare.Right
	case expr.Same(compare.Right, column):
		return compare.Left
	}
	return nil
}

// standsFor reports whether code that was bound for an outer column's type can read an inner one's instead.
func standsFor(inner, outer types.Type) bool {
	return inner.Equal(outer) || inner.Kind == types.KindString
}

func (b *binder) bindJoin(join *plan.Join) (plan.Node, binding) {
	if join.Kind == plan.InnerJoin && b.readsOuter(join.Conditions...) {
		product := &plan.Join{Left: join.Left, Right: join.Right}
		return b.bindNew(plan.Where(join.Conditions, product))
	}
	if join.Kind == plan.InnerJoin && !b.correlated[join.Left] {
		right, bound := b.bind(join.Right)
		return join.WithInputs([]plan.Node{join.Left, right}), bound
	}
	left, bound := b.bind(join.Left)
	if join.Kind != plan.FullJoin && !b.correlated[join.Right] {
		return b.reading(bound).Rename(join.WithInputs([]plan.Node{left, join.Right})), bound
	}
	right, rightBound := b.bind(join.Right)
	joined := b.reading(bound).Rename(rewrite.Edit(join, func(j *plan.Join) {
		j.Left, j.Right = left, right
		j.Conditions = append(rewrite.Pairwise(expr.NotDistinct, bound, rightBound), j.Conditions...)
	}))
	if join.Kind != plan.FullJoin {
		return joined, bound
	}
	either := make([]plan.Item, len(bound))
	for i := range bound {
		either[i] = b.Define(bound[i].Name, &expr.Coalesce{Args: []expr.Expr{bound[i], rightBound[i]}})
	}
	return rewrite.Extend(joined, either...), plan.ItemColumns(either)
}

func (b *binder) bindScalarAggregate(aggregate *plan.Aggregate) (plan.Node, binding) {
	grouped, defaults := b.withoutEmptyRow(aggregate)
	joined, bound := b.bindNew(&plan.Join{Kind: plan.LeftJoin, Left: plan.OneRow(), Right: grouped})
	return rewrite.Extend(joined, defaults...), bound
}

// bindShared makes rows that are computed once, or a round at a time, carry their binding.
func (b *binder) bindShared(n plan.Node) (plan.Node, binding) {
	bound := b.FreshAll(b.outer)
	switch n := n.(type) {
	case *plan.SharedScan:
		scan := rewrite.Edit(n, func(scan *plan.SharedScan) { scan.Columns = slices.Concat(n.Columns, bound) })
		for i := range bound {
			scan.Ordinals = append(slices.Clip(scan.Ordinals), b.bindingAt[n.ID]+i)
		}
		return scan, bound
	case *plan.Recursive:
		return rewrite.Edit(n, func(r *plan.Recursive) {
			r.Columns, r.Anchor, r.Step = slices.Concat(n.Columns, bound), b.bindBranch(n.Anchor), b.bindBranch(n.Step)
		}), bound
	}
	input, bound := b.bind(property.MainInput(n))
	n = n.WithInputs([]plan.Node{n.Inputs()[0], input})
	if with, ok := n.(*plan.With); ok && b.correlated[with.Definition.Input] {
		with.Definition = b.bindBranch(with.Definition)
	}
	return n, bound
}
