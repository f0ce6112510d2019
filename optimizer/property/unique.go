package property

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// MatchesAtMostOnce reports whether no left row of a join can match two right rows.
func MatchesAtMostOnce(join *plan.Join) bool {
	var keys expr.ColumnSet
	left, right := Output(join.Left), Output(join.Right)
	for _, condition := range expr.Conjuncts(expr.AllOf(join.Conditions...)) {
		if compare, ok := Across(condition, left, right); ok && compare.Op == expr.Equal && expr.IsDeterministic(compare) {
			addIfColumn(&keys, compare.Right)
		}
	}
	return isUniqueOn(join.Right, keys)
}

// addIfColumn also takes a column that is widened, since that keeps different values apart.
func addIfColumn(set *expr.ColumnSet, e expr.Expr) {
	if call, ok := e.(*expr.Call); ok && call.IsCast() && call.Function.Lossless && call.Type().IsExact() {
		e = call.Args[0]
	}
	if column, ok := e.(*expr.Column); ok && EqualMeansSame(column.DataType) {
		set.Add(column.ID)
	}
}

// isUniqueOn reports whether no two of a node's rows are equal in some columns, where those have no NULL.
func isUniqueOn(n plan.Node, columns expr.ColumnSet) bool {
	switch n := n.(type) {
	case *plan.Scan:
		keyed, ok := n.Table.(catalog.Keyed)
		return ok && slices.ContainsFunc(keyed.UniqueKeys(), func(key []int) bool {
			return !slices.ContainsFunc(key, func(ordinal int) bool {
				position := slices.Index(n.Ordinals, ordinal)
				return position < 0 || !columns.Has(n.Columns[position].ID)
			})
		})
	case *plan.Aggregate:
		return n.Sets == nil && expr.SetOf(plan.ItemColumns(n.Keys)...).SubsetOf(columns)
	case *plan.Project:
		var below expr.ColumnSet
		for _, item := range n.Items {
			if columns.Has(item.Column.ID) {
				addIfColumn(&below, item.Value)
			}
		}
		return isUniqueOn(n.Input, below)
	case *plan.Filter, *plan.Sort, *plan.Window:
		return isUniqueOn(MainInput(n), columns)
	}
	return HasAtMostOneRow(n)
}
