package construct

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// InList is operand IN (list), whose values meet in one type where = would take them a pair at a time.
func InList(b *typing.Builder, operand expr.Expr, list []expr.Expr) expr.Expr {
	values := append([]expr.Expr{operand}, list...)
	switch {
	case b.IsSpark() && b.Lenient: // It compares as strings if any value is one.
		b.Unify("IN", values)
	case !b.IsSpark() && operand.Type().Kind == types.KindFloat32:
		constantsAsReals(b, values[1:])
	}
	return b.AnyEqual(values[0], values[1:])
}

// constantsAsReals follows PostgreSQL, where a real is IN (0.1, 0.2) though it does not equal 0.1. Two constants
// or more take the type that they have in common with the operand.
func constantsAsReals(b *typing.Builder, list []expr.Expr) {
	var places []int
	for i, item := range list {
		switch t := item.Type(); {
		case !expr.Columns(item).IsEmpty():
		case t.Kind == types.KindFloat64 || !t.IsNumeric() && !coerce.IsOpen(t):
			return
		default:
			places = append(places, i)
		}
	}
	if len(places) > 1 {
		for _, i := range places {
			list[i] = b.Convert(list[i], types.Float32)
		}
	}
}

// RowInLongList looks a row up in a set, if the list has only constants and no NULLs. A row with a NULL is
// never found: it gives false if a field is in no item, and else NULL if its other fields agree with some item.
func RowInLongList(b *typing.Builder, operand []expr.Expr, items [][]expr.Expr) expr.Expr {
	terms := make([]expr.Expr, len(items))
	for i, item := range items {
		terms[i] = b.CompareRows(expr.Equal, operand, item)
	}
	oneByOne := expr.AnyOf(terms...)
	if b.Failed() {
		return typing.Null
	}
	fields, ok := fieldsInLists(b, operand, items)
	if !ok {
		return oneByOne
	}
	if len(operand) == 2 {
		oneByOne = typing.Null // At most one field is left to agree, and that is known.
	}
	rowAt := func(part func(*expr.In) expr.Expr) expr.Expr {
		values := make([]expr.Expr, len(fields))
		for i, field := range fields {
			values[i] = part(field)
		}
		return b.Apply("struct", values...)
	}
	rows := make([]expr.Expr, len(items))
	for i := range rows {
		rows[i] = rowAt(func(field *expr.In) expr.Expr { return field.List[i] })
	}
	found := b.AnyEqual(rowAt(func(field *expr.In) expr.Expr { return field.Input }), rows)
	var conditions []expr.Expr
	for _, field := range fields {
		conditions = append(conditions, field)
	}
	return expr.AllOf(append(conditions, b.Case("IN", []expr.Expr{NoneIsNull(operand...)}, []expr.Expr{found}, oneByOne))...)
}

// fieldsInLists tests each field against its own values, and reports whether those are all constants that are not NULL.
func fieldsInLists(b *typing.Builder, operand []expr.Expr, items [][]expr.Expr) ([]*expr.In, bool) {
	isUnfit := func(value expr.Expr) bool {
		literal, ok := value.(*expr.Literal)
		return !ok || literal.IsNull() || literal.Type().IsNested()
	}
	fields := make([]*expr.In, len(operand))
	for i, field := range operand {
		values := make([]expr.Expr, len(items))
		for j, item := range items {
			values[j] = item[i]
		}
		var ok bool
		if fields[i], ok = b.AnyEqual(field, values).(*expr.In); !ok || slices.ContainsFunc(fields[i].List, isUnfit) {
			return nil, false
		}
	}
	return fields, true
}
