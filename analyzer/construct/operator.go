// Package construct builds the parts of SQL's expressions that are more than one call: operators that stand
// for others, rows and their fields, tests against lists and arrays, and functions that are really syntax.
//
// Each function takes operands that have been analyzed, and follows the dialect of its [typing.Builder].
// None depends on another's having been called, so the files can be read in any order.
package construct

import (
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

var comparisons = map[string]expr.Comparison{
	"=": expr.Equal, "<>": expr.NotEqual, "<": expr.Less, "<=": expr.LessOrEqual, ">": expr.Greater, ">=": expr.GreaterOrEqual,
	"<=>": expr.NotDistinct,
}

// Comparison returns the comparison that a symbol stands for, if it is one.
func Comparison(symbol string) (expr.Comparison, bool) {
	op, ok := comparisons[symbol]
	return op, ok
}

// patternOperators has the functions that PostgreSQL's symbols for LIKE and ILIKE stand for.
var patternOperators = map[string]string{"~~": "like", "~~*": "ilike"}

// Binary applies any operator to two values.
func Binary(b *typing.Builder, symbol string, left, right expr.Expr) expr.Expr {
	if op, ok := comparisons[symbol]; ok {
		return b.Compare(op, left, right)
	}
	if positive, negated := strings.CutPrefix(symbol, "!"); patternOperators[positive] != "" {
		return b.Negate(negated, b.Apply(patternOperators[positive], left, right))
	}
	result := b.Apply(symbol, left, right)
	// Spark gives back a string when an interval moves one.
	if b.IsSpark() && result.Type().Kind == types.KindTimestampTZ && (left.Type().Kind == types.KindString || right.Type().Kind == types.KindString) {
		return b.Convert(result, types.String)
	}
	return result
}

// binaryTest applies an operator that must give a truth value, and negates it if asked.
func binaryTest(b *typing.Builder, symbol string, negated bool, left, right expr.Expr) expr.Expr {
	if op, ok := comparisons[symbol]; ok && negated {
		return b.Compare(op.Negated(), left, right)
	}
	return b.Negate(negated, b.Boolean("ANY or ALL", Binary(b, symbol, left, right)))
}

// RowTest applies an operator that gives a truth value to two rows, or to two single values, and negates it if asked.
func RowTest(b *typing.Builder, symbol string, negated bool, left, right []expr.Expr) expr.Expr {
	switch op, isComparison := comparisons[symbol]; {
	case len(left) == 1 && len(right) == 1:
		return binaryTest(b, symbol, negated, left[0], right[0])
	case !isComparison:
		return b.Fail(sqlerr.Unsupported("operator %s between rows", symbol))
	case negated:
		return b.CompareRows(op.Negated(), left, right)
	default:
		return b.CompareRows(op, left, right)
	}
}

// NullTest is IS [NOT] NULL. Of a row, PostgreSQL asks whether every field is.
func NullTest(b *typing.Builder, value expr.Expr, negated bool) expr.Expr {
	if value.Type().Kind != types.KindStruct || b.IsSpark() {
		return b.Negate(negated, b.Fold(&expr.IsNull{Input: value}))
	}
	var tests []expr.Expr
	for _, field := range Fields(b, value) {
		tests = append(tests, b.Negate(negated, b.Fold(&expr.IsNull{Input: field.Value})))
	}
	return b.Fold(expr.AllOf(tests...))
}

// NoneIsNull is whether all the values are there. Unlike [NullTest], it does not look inside a row.
func NoneIsNull(values ...expr.Expr) expr.Expr {
	tests := make([]expr.Expr, len(values))
	for i, value := range values {
		tests[i] = &expr.Not{Input: &expr.IsNull{Input: value}}
	}
	return expr.AllOf(tests...)
}

// Precedes is whether one value sorts strictly before another.
func Precedes(b *typing.Builder, order plan.SortKey, first, second expr.Expr) expr.Expr {
	op, null, other := expr.Less, second, first
	if order.Descending {
		op = expr.Greater
	}
	if order.NullsFirst {
		null, other = first, second
	}
	return b.Coalesce(b.Compare(op, first, second), expr.AllOf(&expr.IsNull{Input: null}, NoneIsNull(other)))
}
