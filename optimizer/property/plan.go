// Package property answers questions about plans and expressions. Its answers are certain, so that
// they may decide a result, unlike those of package estimate.
package property

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Output returns the set of a node's columns.
func Output(n plan.Node) expr.ColumnSet { return expr.SetOf(n.Output()...) }

// Reads returns the columns that a node's own expressions read.
func Reads(n plan.Node) expr.ColumnSet { return expr.Columns(plan.Exprs(n)...) }

// Contains reports whether any node of a plan passes the test.
func Contains(root plan.Node, test func(plan.Node) bool) bool {
	return test(root) || slices.ContainsFunc(root.Inputs(), func(input plan.Node) bool { return Contains(input, test) })
}

// FreeColumns returns the columns that a plan, or a subquery in it, reads from the queries around it.
func FreeColumns(root plan.Node) expr.ColumnSet {
	var read, defined expr.ColumnSet
	rewrite.Everywhere(root, func(n plan.Node) plan.Node {
		read = read.Union(Reads(n))
		rewrite.MapDefined(n, func(column *expr.Column) *expr.Column {
			defined.Add(column.ID)
			return column
		})
		return n
	})
	return read.Minus(defined)
}

// IsEmpty reports whether n is the empty relation.
func IsEmpty(n plan.Node) bool {
	values, ok := n.(*plan.Values)
	return ok && len(values.Rows) == 0
}

// HasOneRow reports whether n always gives exactly one row.
func HasOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Values:
		return len(n.Rows) == 1
	case *plan.Aggregate:
		return len(n.Keys) == 0 && n.Sets == nil
	case *plan.Project, *plan.Sort, *plan.Window, *plan.With, *plan.Bind:
		return HasOneRow(MainInput(n))
	}
	return false
}

// HasAtMostOneRow reports whether n never gives two rows.
func HasAtMostOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Limit:
		count, known := Integer(n.Count)
		return known && count <= 1 || HasAtMostOneRow(n.Input)
	case *plan.Project, *plan.Filter, *plan.Sort, *plan.Window, *plan.With, *plan.Bind:
		return HasAtMostOneRow(MainInput(n))
	}
	return HasOneRow(n)
}

// MainInput returns a node's last input. For a With or a Bind, that is the one whose rows it gives.
func MainInput(n plan.Node) plan.Node {
	inputs := n.Inputs()
	return inputs[len(inputs)-1]
}

// IsSorted reports whether n gives its rows in an order that the user asked for.
func IsSorted(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Sort:
		return true
	case *plan.Join:
		return n.Kind != plan.InnerJoin && IsSorted(n.Left)
	case *plan.Project, *plan.Filter, *plan.Generate, *plan.Limit, *plan.With, *plan.Bind:
		return IsSorted(MainInput(n))
	}
	return false
}

// IsVolatile reports whether one of a node's own expressions is volatile.
func IsVolatile(n plan.Node) bool {
	return slices.ContainsFunc(plan.Exprs(n), func(e expr.Expr) bool { return !expr.IsDeterministic(e) })
}

// CanFail reports whether some row could make a node itself raise an error.
func CanFail(n plan.Node) bool {
	return IsGuardedNode(n) || slices.ContainsFunc(plan.Exprs(n), expr.CanFail)
}

// IsGuardedNode reports whether a node must see no rows beyond those that the query gives it.
// See [expr.NeedsGuard].
func IsGuardedNode(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Recursive, *plan.Script:
		return true // It might never end.
	case *plan.Join:
		if n.Kind == plan.SingleJoin {
			return true
		}
	}
	return slices.ContainsFunc(plan.Exprs(n), expr.NeedsGuard)
}
