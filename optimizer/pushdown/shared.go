package pushdown

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// maxCopies bounds the readers that may each get a copy of a shared query, and maxCopiedNodes its size.
const (
	maxCopies      = 8
	maxCopiedNodes = 100
)

// readerConditions returns, for each scan of shared rows, conditions on their definition that the rows it wants all pass.
func readerConditions(with *plan.With) (readers [][]expr.Expr) {
	plan.Walk(with.Input, func(n plan.Node) bool {
		var conditions []expr.Expr
		if filter, ok := n.(*plan.Filter); ok {
			n, conditions = filter.Input, slices.DeleteFunc(slices.Clone(filter.Conditions), expr.ReadsBoundValue)
		}
		scan, ok := n.(*plan.SharedScan)
		if !ok || scan.ID != with.ID {
			return true
		}
		values := rewrite.Definitions(rewrite.Assign(scan.Columns, pick(with.Definition.Values, scan.Ordinals)))
		readers = append(readers, values.ApplyAll(slices.DeleteFunc(conditions, expr.NeedsGuard)))
		return false
	})
	return readers
}

// FilterShared leaves out of shared rows those that none of their readers wants. The readers keep their own
// filters, so the rule must run only once.
func FilterShared(_ *rewrite.Context, n plan.Node) plan.Node {
	with, ok := n.(*plan.With)
	if !ok {
		return n
	}
	var wanted []expr.Expr
	for _, conditions := range readerConditions(with) {
		if len(conditions) == 0 {
			return with
		}
		wanted = append(wanted, expr.AllOf(conditions...))
	}
	// The separate conditions on each column can go where the whole cannot, such as below an aggregate.
	var conditions []expr.Expr
	whole := []expr.Expr{expr.AnyOf(wanted...)}
	for _, column := range expr.Among(with.Definition.Input.Output(), expr.Columns(whole...)) {
		conditions = append(conditions, impliedOn(whole, expr.SetOf(column))...)
	}
	return with.WithInputs([]plan.Node{plan.Where(conditions, with.Definition.Input), with.Input})
}

// SplitShared inlines a shared union whose readers want different rows of its tables, such as a branch or a
// year each. They have little work in common, and apart they can take each other's join filters. Any other
// query stays shared, because every copy would read all of its tables.
func SplitShared(c *rewrite.Context, n plan.Node) plan.Node {
	with, ok := n.(*plan.With)
	if !ok || with.Materialized {
		return n
	}
	union, ok := with.Definition.Input.(*plan.Union)
	if !ok || !isCopyable(union) || property.Contains(with.Input, isRecursive) {
		return n
	}
	readers := readerConditions(with)
	if len(readers) > maxCopies {
		return n
	}
	for i, reader := range readers {
		for _, other := range readers[:i] {
			if !wantDifferentRows(reader, other, union) {
				return n
			}
		}
	}
	return c.Inline(with, true)
}

func isRecursive(n plan.Node) bool {
	_, ok := n.(*plan.Recursive)
	return ok
}

func isCopyable(root plan.Node) bool {
	nodes := 0
	return !property.Contains(root, func(n plan.Node) bool {
		nodes++
		return nodes > maxCopiedNodes || property.IsVolatile(n)
	})
}

// wantDifferentRows reports whether two readers ask for different values of a column that the scans can filter on.
func wantDifferentRows(first, second []expr.Expr, definition plan.Node) bool {
	return slices.ContainsFunc(first, func(a expr.Expr) bool {
		column, value := pinnedColumn(a)
		return column != nil && isKnownAtScans(column, definition) && slices.ContainsFunc(second, func(b expr.Expr) bool {
			otherColumn, otherValue := pinnedColumn(b)
			return otherColumn != nil && otherColumn.ID == column.ID && vector.Compare(value, 0, otherValue, 0, vector.NullsLeast) != 0
		})
	})
}

// pinnedColumn takes column = literal apart.
func pinnedColumn(condition expr.Expr) (*expr.Column, *vector.Vector) {
	if compare, ok := condition.(*expr.Compare); ok && compare.Op == expr.Equal {
		column, isColumn := compare.Left.(*expr.Column)
		if literal, ok := compare.Right.(*expr.Literal); ok && isColumn {
			return column, literal.Value
		}
	}
	return nil, nil
}

// isKnownAtScans reports whether a condition on a value of n can move down to the tables.
func isKnownAtScans(value expr.Expr, n plan.Node) bool {
	through := func(items []plan.Item, input plan.Node) bool {
		return readsOnly(value, expr.SetOf(plan.ItemColumns(items)...)) && isKnownAtScans(rewrite.Definitions(items).Apply(value), input)
	}
	if property.IsConstant(value) {
		return true
	}
	switch n := n.(type) {
	case *plan.Scan:
		return readsOnly(value, property.Output(n))
	case *plan.Project:
		return through(n.Items, n.Input)
	case *plan.Aggregate:
		return through(n.Keys, n.Input)
	case *plan.Union:
		return !slices.ContainsFunc(n.Branches, func(b plan.Branch) bool { return !through(rewrite.Assign(n.Columns, b.Values), b.Input) })
	case *plan.Filter:
		return isKnownAtScans(value, n.Input)
	case *plan.Join:
		return n.Kind != plan.FullJoin && (isKnownAtScans(value, n.Left) || n.Kind == plan.InnerJoin && isKnownAtScans(value, n.Right))
	}
	return false
}
