package simplify

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// RemoveRenames drops projections that only pick or rename columns. What is above them reads the originals.
func RemoveRenames(c *rewrite.Context, root plan.Node) plan.Node {
	renamed := rewrite.Substitution{}
	root = plan.RewriteUp(root, func(n plan.Node) plan.Node {
		n = renamed.Rename(n)
		project, ok := n.(*plan.Project)
		if !ok {
			return n
		}
		var originals []*expr.Column
		var computed []plan.Item
		changed := false
		for _, item := range project.Items {
			original, isColumn := item.Value.(*expr.Column)
			if !isColumn || !original.DataType.Equal(item.Column.DataType) {
				computed = append(computed, item)
				continue
			}
			if originals = append(originals, original); original.ID != item.Column.ID {
				renamed[item.Column.ID], changed = original, true
			}
		}
		switch {
		case len(computed) == 0:
			return project.Input
		case changed:
			return &plan.Project{Input: project.Input, Items: rewrite.Passing(computed, originals)}
		}
		return project
	})
	c.Result, _ = expr.MapAll(c.Result, renamed.Column)
	return root
}

// MergeProjections makes two projections one, unless something would then be computed twice.
func MergeProjections(_ *rewrite.Context, n plan.Node) plan.Node {
	outer, ok := n.(*plan.Project)
	if !ok {
		return n
	}
	inner, ok := outer.Input.(*plan.Project)
	if !ok {
		return n
	}
	repeated := readTwice(outer.Items)
	for _, item := range inner.Items {
		keepsType := item.Value.Type().Equal(item.Column.DataType)
		if !keepsType || !expr.IsDeterministic(item.Value) || repeated.Has(item.Column.ID) && !property.IsTrivial(item.Value) {
			return n
		}
	}
	return plan.MapExprs(rewrite.Over(outer, inner.Input), rewrite.Definitions(inner.Items).Apply)
}

func readTwice(items []plan.Item) (twice expr.ColumnSet) {
	var once expr.ColumnSet
	for _, item := range items {
		expr.Walk(item.Value, func(e expr.Expr) bool {
			switch e := e.(type) {
			case *expr.Lambda:
				twice = twice.Union(expr.Columns(e))
			case *expr.Column:
				if once.Has(e.ID) {
					twice.Add(e.ID)
				}
				once.Add(e.ID)
			}
			return true
		})
	}
	return twice
}

// Aggregate computes a repeated call once, and takes the keys that others decide out of the hash table.
//
//	Aggregate(k, k + 1, t) => Project(k, k + 1, Aggregate(k, t))
func Aggregate(_ *rewrite.Context, n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok {
		return n
	}
	after, keys := splitKeys(aggregate.Keys)
	var calls []plan.AggregateCall
	for _, call := range aggregate.Calls {
		recent := calls[max(0, len(calls)-repeatWindow):]
		if i := slices.IndexFunc(recent, func(other plan.AggregateCall) bool { return rewrite.SameCall(call, other) }); i >= 0 {
			after = append(after, plan.Item{Column: call.Column, Value: recent[i].Column})
		} else {
			calls = append(calls, call)
		}
	}
	if len(after) == 0 {
		return n
	}
	return rewrite.Extend(&plan.Aggregate{Input: aggregate.Input, Keys: keys, Calls: calls}, after...)
}

// splitKeys takes out the keys that are literals, or are computed from other keys, and has them read those.
func splitKeys(all []plan.Item) (decided, deciding []plan.Item) {
	var known expr.ColumnSet
	asKeys := rewrite.Substitution{}
	for _, key := range all {
		if column, ok := key.Value.(*expr.Column); ok && property.EqualMeansSame(column.DataType) {
			known.Add(column.ID)
			asKeys[column.ID] = key.Column
		}
	}
	decided, deciding = rewrite.Partition(all, func(key plan.Item) bool {
		_, isColumn := key.Value.(*expr.Column)
		return !isColumn && expr.IsDeterministic(key.Value) && expr.Columns(key.Value).SubsetOf(known)
	})
	if len(deciding) == 0 && len(decided) > 0 { // Without keys there would be a row even for no input.
		return decided[1:], decided[:1]
	}
	for i := range decided {
		decided[i].Value = asKeys.Apply(decided[i].Value)
	}
	return decided, deciding
}

// RemoveSorts drops sorts whose order nothing can see.
func RemoveSorts(_ *rewrite.Context, n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Aggregate:
		if !slices.ContainsFunc(n.Calls, func(call plan.AggregateCall) bool { return call.Function.OrderMatters }) {
			return plan.MapInputs(n, unsorted)
		}
	case *plan.Join:
		if right := unsorted(n.Right); right != n.Right && (n.Kind == plan.SemiJoin || n.Kind == plan.AntiJoin || n.Kind == plan.MarkJoin) {
			return n.WithInputs([]plan.Node{n.Left, right})
		}
	}
	return n
}

func unsorted(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Sort:
		return unsorted(n.Input)
	case *plan.Project, *plan.Filter:
		return plan.MapInputs(n, unsorted)
	}
	return n
}
