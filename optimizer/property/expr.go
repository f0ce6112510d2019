package property

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// IsTrivial reports whether e costs nothing to evaluate, so that it may be written many times.
func IsTrivial(e expr.Expr) bool {
	switch e.(type) {
	case *expr.Column, *expr.Literal, *expr.Parameter:
		return true
	}
	return false
}

// IsConstant reports whether e has one value for all rows.
func IsConstant(e expr.Expr) bool { return expr.Columns(e).IsEmpty() && expr.IsDeterministic(e) }

// Integer returns the value of an integer literal that is not NULL.
func Integer(e expr.Expr) (int64, bool) {
	literal, ok := e.(*expr.Literal)
	if !ok || literal.IsNull() {
		return 0, false
	}
	return literal.Value.IntAt(0), true
}

// IsTruth reports whether a boolean is the given literal.
func IsTruth(e expr.Expr, truth bool) bool {
	value, known := Integer(e)
	return known && (value != 0) == truth
}

// IsNullLiteral reports whether e is the constant NULL.
func IsNullLiteral(e expr.Expr) bool {
	literal, ok := e.(*expr.Literal)
	return ok && literal.IsNull()
}

// IsEquality reports whether a comparison can be answered by a hash table.
func IsEquality(compare *expr.Compare) bool {
	return compare.Op == expr.Equal || compare.Op == expr.NotDistinct
}

// Across returns a comparison of something from one set of columns with something from another, with
// its operands in that order.
func Across(condition expr.Expr, left, right expr.ColumnSet) (*expr.Compare, bool) {
	compare, ok := condition.(*expr.Compare)
	if !ok {
		return nil, false
	}
	first, second := expr.Columns(compare.Left), expr.Columns(compare.Right)
	switch {
	case first.IsEmpty() || second.IsEmpty():
		return nil, false
	case first.SubsetOf(left) && second.SubsetOf(right):
		return compare, true
	case first.SubsetOf(right) && second.SubsetOf(left):
		return Swapped(compare), true
	}
	return nil, false
}

// Swapped returns the same comparison with its operands exchanged.
func Swapped(compare *expr.Compare) *expr.Compare {
	swapped := *compare
	swapped.Op, swapped.Left, swapped.Right = compare.Op.Swapped(), compare.Right, compare.Left
	return &swapped
}

// StrictOperands returns the operands of e that make it NULL when they are NULL.
func StrictOperands(e expr.Expr) []expr.Expr {
	switch e := e.(type) {
	case *expr.Compare:
		if e.Op != expr.NotDistinct && e.Op != expr.Distinct {
			return e.Children()
		}
	case *expr.Not:
		return e.Children()
	case *expr.In:
		if len(e.List) > 0 {
			return []expr.Expr{e.Input}
		}
	case *expr.Call:
		if !e.Function.SeesNulls {
			return e.Args
		}
	}
	return nil
}

// StrictColumns returns columns that make e NULL when they are NULL.
func StrictColumns(e expr.Expr) (columns expr.ColumnSet) {
	if column, ok := e.(*expr.Column); ok {
		return expr.SetOf(column)
	}
	for _, operand := range StrictOperands(e) {
		columns = columns.Union(StrictColumns(operand))
	}
	return columns
}

// NullRejected returns columns that are not NULL in any row that passes all the conditions.
func NullRejected(conditions ...expr.Expr) (columns expr.ColumnSet) {
	for _, condition := range conditions {
		columns = columns.Union(nullRejected(condition))
	}
	return columns
}

func nullRejected(condition expr.Expr) expr.ColumnSet {
	switch condition := condition.(type) {
	case *expr.And:
		return NullRejected(condition.Terms...)
	case *expr.Or:
		columns := nullRejected(condition.Terms[0])
		for _, term := range condition.Terms[1:] {
			columns = columns.Intersection(nullRejected(term))
		}
		return columns
	case *expr.Not:
		if test, ok := condition.Input.(*expr.IsNull); ok {
			return StrictColumns(test.Input)
		}
	}
	return StrictColumns(condition)
}

// EqualMeansSame reports whether no expression can tell two equal values of a type apart, as one can
// 0 and -0, or 1 day and 24 hours.
func EqualMeansSame(t types.Type) bool {
	if t.IsNested() {
		return t.Kind != types.KindMap && !slices.ContainsFunc(t.Fields, func(field types.Field) bool { return !EqualMeansSame(field.Type) })
	}
	return t.Layout() == types.LayoutInteger || t.Layout() == types.LayoutBytes && t.Kind != types.KindJSONB
}

// TellsEqualsApart reports whether e may give different results for equal values of some columns. Only comparing them cannot.
func TellsEqualsApart(e expr.Expr, columns expr.ColumnSet) bool {
	isComparison := false
	switch e := e.(type) {
	case *expr.Column:
		return columns.Has(e.ID) && !EqualMeansSame(e.DataType)
	case *expr.Compare, *expr.In, *expr.IsNull:
		isComparison = true
	}
	return slices.ContainsFunc(e.Children(), func(operand expr.Expr) bool {
		return (!isComparison || !IsTrivial(operand)) && TellsEqualsApart(operand, columns)
	})
}

// UpperBound returns the greatest value that a condition allows one of some integer columns.
func UpperBound(condition expr.Expr, columns expr.ColumnSet) (int64, bool) {
	compare, ok := condition.(*expr.Compare)
	if !ok {
		return 0, false
	}
	if column, ok := compare.Left.(*expr.Column); !ok || !columns.Has(column.ID) {
		return 0, false
	}
	bound, known := Integer(compare.Right)
	if compare.Op == expr.Less {
		return bound - 1, known
	}
	return bound, known && (compare.Op == expr.LessOrEqual || compare.Op == expr.Equal)
}
