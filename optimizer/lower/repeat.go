package lower

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// maxCompared bounds the aggregates that each new one is compared with.
const maxCompared = 64

// ShareRepeats computes once an aggregate of tables that a statement has in several places, as when it
// reads a view twice. Only aggregates are shared, because their rows are few beside the work that made them.
func ShareRepeats(c *rewrite.Context, root plan.Node) plan.Node {
	var originals []*plan.Aggregate
	shared, readers := map[*plan.Aggregate]*plan.With{}, map[plan.Node]*plan.With{}
	plan.Walk(root, func(n plan.Node) bool {
		aggregate, ok := n.(*plan.Aggregate)
		if !ok {
			return true
		}
		i := slices.IndexFunc(originals, func(original *plan.Aggregate) bool { return (twins{}).nodes(aggregate, original) })
		if i < 0 {
			if len(originals) < maxCompared {
				originals = append(originals, aggregate)
			}
			return true
		}
		if shared[originals[i]] == nil {
			shared[originals[i]], _ = c.Share("repeated rows", originals[i])
		}
		readers[originals[i]], readers[n] = shared[originals[i]], shared[originals[i]]
		return false
	})
	if len(readers) == 0 {
		return root
	}
	root = plan.RewriteDown(root, func(n plan.Node) plan.Node {
		if with := readers[n]; with != nil {
			return rewrite.ScanAll(with.ID, with.Name, n.Output())
		}
		return n
	})
	for _, original := range originals {
		if with := shared[original]; with != nil {
			with.Input, root = root, with
		}
	}
	return root
}

// twins maps the columns of one plan to those in the same places of another, as far as the two have been alike.
type twins rewrite.Substitution

// nodes reports whether two plans give the same rows wherever they stand in a statement.
func (t twins) nodes(a, b plan.Node) bool {
	if !sameOperation(a, b) || !slices.EqualFunc(a.Inputs(), b.Inputs(), t.nodes) {
		return false
	}
	ours, theirs := a.Output(), b.Output()
	if len(ours) != len(theirs) {
		return false
	}
	for i, column := range ours {
		if paired := t[column.ID]; paired != nil && !expr.Same(paired, theirs[i]) {
			return false
		}
		t[column.ID] = theirs[i]
	}
	return slices.EqualFunc(plan.Exprs(a), plan.Exprs(b), func(a, b expr.Expr) bool {
		return expr.IsDeterministic(a) && !expr.ReadsBoundValue(a) && expr.Same(rewrite.Substitution(t).Apply(a), b)
	})
}

// sameOperation compares all of two nodes but their inputs, expressions and columns.
func sameOperation(a, b plan.Node) bool {
	switch a := a.(type) {
	case *plan.Scan:
		b, ok := b.(*plan.Scan)
		return ok && a.Table == b.Table && slices.Equal(a.Ordinals, b.Ordinals)
	case *plan.Filter:
		_, ok := b.(*plan.Filter)
		return ok
	case *plan.Project:
		_, ok := b.(*plan.Project)
		return ok
	case *plan.Join:
		b, ok := b.(*plan.Join)
		return ok && a.Kind == b.Kind && len(a.Conditions) == len(b.Conditions)
	case *plan.Aggregate:
		b, ok := b.(*plan.Aggregate)
		return ok && slices.EqualFunc(a.Calls, b.Calls, func(a, b plan.AggregateCall) bool {
			return a.Function.Equal(b.Function) && a.Distinct == b.Distinct && len(a.Args) == len(b.Args) &&
				(a.Filter == nil) == (b.Filter == nil) && len(a.OrderBy)+len(b.OrderBy) == 0
		})
	}
	return false
}
