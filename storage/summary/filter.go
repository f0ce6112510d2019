package summary

import (
	"math"
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Lookup describes a column in some rows. A description without rows says that nothing is known.
type Lookup func(*expr.Column) Column

// MayPass is false only if none of the rows described can make a filter true.
func MayPass(filter expr.Expr, describe Lookup) bool {
	passes := func(term expr.Expr) bool { return MayPass(term, describe) }
	switch filter := filter.(type) {
	case *expr.And:
		return !slices.ContainsFunc(filter.Terms, func(term expr.Expr) bool { return !passes(term) })
	case *expr.Or:
		return slices.ContainsFunc(filter.Terms, passes)
	case *expr.Compare:
		if _, flipped := filter.Left.(*expr.Literal); flipped {
			return describe.operand(filter.Right).mayCompare(filter.Op.Swapped(), filter.Left)
		}
		return describe.operand(filter.Left).mayCompare(filter.Op, filter.Right)
	case *expr.In:
		column := describe.operand(filter.Input)
		return slices.ContainsFunc(filter.List, func(item expr.Expr) bool { return column.mayCompare(expr.Equal, item) })
	case *expr.IsNull:
		column := describe.operand(filter.Input)
		return column.Rows == 0 || column.Nulls != 0
	case *expr.Not:
		if isNull, ok := filter.Input.(*expr.IsNull); ok {
			return !describe.operand(isNull.Input).isAllNull()
		}
	case *expr.Column:
		return describe(filter).mayCompare(expr.Equal, expr.True)
	case *expr.Literal:
		return !filter.IsNull() && filter.Value.BoolAt(0)
	}
	return true
}

// OnlyValue returns the one value that some filters allow a column, or nil. A join's filter gives it as a range.
func OnlyValue(filters []expr.Expr, column expr.ColumnID) *vector.Vector {
	var least, greatest *vector.Vector
	for _, filter := range filters {
		comparison, ok := filter.(*expr.Compare)
		if !ok {
			continue
		}
		op, left, right := comparison.Op, comparison.Left, comparison.Right
		if _, flipped := left.(*expr.Literal); flipped {
			op, left, right = op.Swapped(), right, left
		}
		literal, isLiteral := right.(*expr.Literal)
		switch operand := columnOf(left); {
		case operand == nil || operand.ID != column || !isLiteral || literal.IsNull():
		case op == expr.Equal:
			return literal.Value
		case op == expr.GreaterOrEqual:
			least = literal.Value
		case op == expr.LessOrEqual:
			greatest = literal.Value
		}
	}
	if least == nil || greatest == nil || compare(least, greatest) != 0 {
		return nil
	}
	return least
}

// columnOf returns nil unless an expression is a column, or one widened to a larger integer.
func columnOf(e expr.Expr) *expr.Column {
	if call, ok := e.(*expr.Call); ok && call.IsCast() && call.Function.Lossless && call.Type().IsInteger() && call.Args[0].Type().IsInteger() {
		e = call.Args[0]
	}
	column, _ := e.(*expr.Column)
	return column
}

func (describe Lookup) operand(e expr.Expr) Column {
	if column := columnOf(e); column != nil {
		return describe(column)
	}
	return Column{}
}

func (c Column) isAllNull() bool { return c.Rows > 0 && c.Nulls == c.Rows }

// mayCompare reports whether "value op other" may be true of one of the column's values.
func (c Column) mayCompare(op expr.Comparison, other expr.Expr) bool {
	literal, ok := other.(*expr.Literal)
	switch {
	case !ok || op == expr.Distinct || op == expr.NotDistinct && literal.IsNull():
		return true
	case literal.IsNull() || c.isAllNull():
		return false
	case c.Min != nil && !c.rangeMayCompare(op, literal.Value):
		return false
	}
	return c.MayContain == nil || op != expr.Equal && op != expr.NotDistinct || c.MayContain(literal.Value)
}

func (c Column) rangeMayCompare(op expr.Comparison, value *vector.Vector) bool {
	low, high := compare(c.Min, value), compare(c.Max, value)
	if c.HasNaN { // NaN is above every number, and equals itself.
		nan := compare(vector.Of(c.Max.Type, math.NaN()), value)
		low, high = min(low, nan), nan
	}
	switch op {
	case expr.NotEqual:
		return low != 0 || high != 0
	case expr.Less:
		return low < 0
	case expr.LessOrEqual:
		return low <= 0
	case expr.Greater:
		return high > 0
	case expr.GreaterOrEqual:
		return high >= 0
	}
	return low <= 0 && high >= 0
}
