package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/from"
	"github.com/emberhouse/emberhouse/analyzer/naming"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// pivot groups by every column that it does not mention, and computes each aggregate once for each value.
//
//	PIVOT (sum(n) FOR k IN (1, 2))   =>   sum(n) FILTER (WHERE k <=> 1), sum(n) FILTER (WHERE k <=> 2)
func (b *binder) pivot(input from.Relation, pivot *ast.Pivot) from.Relation {
	inner := b.selecting(input).in(pivotClause)
	var pivotColumns []expr.Expr
	for _, column := range pivot.Columns {
		pivotColumns = append(pivotColumns, b.Key(inner.expr(column)))
	}
	var cells []*scope.Column
	for _, value := range pivot.Values {
		cells = append(cells, inner.pivotCells(pivot, pivotColumns, value)...)
	}
	outputs := inner.pivotKeys(pivot)
	for _, column := range outputs {
		inner.block.AddKey(column.Value)
	}
	return from.Nameless(inner.block.Groups(append(outputs, cells...)))
}

func (b *binder) pivotKeys(pivot *ast.Pivot) (keys []*scope.Column) {
	if pivot.Keys == nil {
		mentioned := b.block.Aggregated()
		return slices.DeleteFunc(b.names.Visible(), func(column *scope.Column) bool { return rowset.Reads(column.Value).Intersects(mentioned) })
	}
	for _, item := range pivot.Keys {
		keys = append(keys, b.in(fromClause).selectItem(item)...)
	}
	return keys
}

// pivotCells returns the columns for one value. Those of a group without that value are NULL, even counts.
func (b *binder) pivotCells(pivot *ast.Pivot, columns []expr.Expr, value ast.SelectItem) []*scope.Column {
	matches, name := b.pivotMatch(columns, value)
	inner := *b
	inner.inherited = &modifiers{filter: matches}
	var cells []*scope.Column
	for _, item := range pivot.Aggregates {
		cell := &scope.Column{Name: name, Value: inner.expr(item.Expr)}
		if !b.block.HasAggregate(rowset.Reads(cell.Value)) {
			b.FailAt(item.Expr, sqlerr.GroupingError, "PIVOT needs an aggregate here")
		}
		cell.Value = inner.expandHere("CASE WHEN count(*) > 0 THEN $1 END", cell.Value)
		if len(pivot.Aggregates) > 1 && item.Alias.IsZero() {
			cell.Name += "_" + naming.Spark(item.Expr)
		} else if len(pivot.Aggregates) > 1 {
			cell.Name += "_" + item.Alias.In(b.Dialect)
		}
		cells = append(cells, cell)
	}
	return cells
}

// pivotMatch returns the test for one value of the pivot columns, and the name that it gives.
func (b *binder) pivotMatch(columns []expr.Expr, item ast.SelectItem) (expr.Expr, string) {
	value := b.expr(item.Expr)
	literal, ok := b.In(types.Spark).Cast(value, types.String).(*expr.Literal)
	name := "null"
	switch {
	case !ok:
		b.FailAt(item.Expr, sqlerr.DatatypeMismatch, "a PIVOT value must be a constant")
	case !item.Alias.IsZero():
		name = item.Alias.In(b.Dialect)
	case !literal.IsNull():
		name = literal.Value.StringAt(0)
	}
	values := []expr.Expr{value}
	if len(columns) > 1 {
		values = scope.Values(construct.Fields(b.Builder, value))
	}
	for i := range min(len(values), len(columns)) {
		if t := columns[i].Type(); !t.IsNumeric() {
			values[i] = b.Cast(values[i], coerce.Unlimited(t))
		}
	}
	return b.CompareRows(expr.NotDistinct, columns, values), name
}
