package typing

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Compare is left op right.
func (b *Builder) Compare(op expr.Comparison, left, right expr.Expr) expr.Expr {
	operands := []expr.Expr{left, right}
	if !b.align(operands) {
		return b.Fail(b.noOperator(op.String(), []expr.Expr{left, right}))
	}
	return b.Fold(&expr.Compare{Op: op, Left: operands[0], Right: operands[1], NestedNullsLeast: b.IsSpark()})
}

// align converts values, in place, so that the first can be compared with each other, and reports whether it could.
func (b *Builder) align(values []expr.Expr) bool {
	b.trimBesideChar(values)
	common, misfit := b.commonType(b.Comparison, values)
	if misfit != nil || !coerce.IsComparable(common) {
		return false
	}
	firstSaturates := mayOutgrow(values[0], common)
	for i, value := range values {
		switch saturates := mayOutgrow(value, common); {
		case saturates && firstSaturates && i > 0: // Two that are too large would seem equal.
			return false
		case saturates:
			values[i] = b.convert(value, common, cast.Rules{Saturate: true})
		case !comparesAs(value.Type(), common):
			values[i] = b.Convert(value, common)
		}
	}
	return true
}

// mayOutgrow reports whether an exact number may have no room for the places of the decimal that it is compared as.
func mayOutgrow(value expr.Expr, common types.Type) bool {
	t := value.Type()
	if common.Kind != types.KindDecimal || !t.IsExact() || t.Scale >= common.Scale {
		return false
	}
	digits := int(cast.AsDecimal(t).Precision)
	if constant := constantOf(value); constant != nil && !constant.IsNull(0) {
		digits = constant.Int128At(0).Digits()
	}
	return digits+int(common.Scale-t.Scale) > types.MaxPrecision
}

// trimBesideChar drops the trailing blanks of what a char is compared with, if they do not count: in
// PostgreSQL those of a varchar, and in Spark those of a literal.
func (b *Builder) trimBesideChar(values []expr.Expr) {
	if !slices.ContainsFunc(values, func(value expr.Expr) bool { return value.Type().Flavor == types.FlavorChar }) {
		return
	}
	for i, value := range values {
		if t := value.Type(); !b.IsSpark() && t.Flavor == types.FlavorVarchar || b.IsSpark() && t.Kind == types.KindString && constantOf(value) != nil {
			values[i] = b.In(types.Postgres).Convert(value, types.Char(0))
		}
	}
}

// comparesAs reports whether values of type t are stored just as those of the common type are.
func comparesAs(t, common types.Type) bool {
	return t.Kind == common.Kind && t.Scale == common.Scale && !t.IsNested() && !coerce.IsOpen(t)
}

// AnyEqual is input IN (list).
func (b *Builder) AnyEqual(input expr.Expr, list []expr.Expr) expr.Expr {
	if values := slices.Concat([]expr.Expr{input}, list); len(list) > 1 && b.align(values) {
		return b.Fold(&expr.In{Input: values[0], List: values[1:]})
	}
	terms := make([]expr.Expr, len(list))
	for i, item := range list {
		terms[i] = b.Compare(expr.Equal, input, item)
	}
	return b.Fold(expr.AnyOf(terms...))
}

// CompareRows compares two rows field by field, so that a NULL that could decide the result gives NULL.
func (b *Builder) CompareRows(op expr.Comparison, left, right []expr.Expr) expr.Expr {
	each := func() []expr.Expr {
		terms := make([]expr.Expr, len(left))
		for i := range left {
			terms[i] = b.Compare(op, left[i], right[i])
		}
		return terms
	}
	switch {
	case len(left) != len(right):
		return b.Failf(sqlerr.SyntaxError, "cannot compare %d columns with %d", len(left), len(right))
	case op == expr.Equal || op == expr.NotDistinct:
		return expr.AllOf(each()...)
	case op == expr.NotEqual || op == expr.Distinct:
		return expr.AnyOf(each()...)
	case len(left) == 0:
		return b.Failf(sqlerr.FeatureNotSupported, "cannot compare rows of zero length")
	}
	n := len(left)
	return b.OnceEach(slices.Concat(left, right), func(i int) bool { return i%n < n-1 }, func(fields []expr.Expr) expr.Expr {
		return b.orderRows(op, fields[:n], fields[n:])
	})
}

// orderRows lets the first fields that differ decide.
func (b *Builder) orderRows(op expr.Comparison, left, right []expr.Expr) expr.Expr {
	if len(left) == 1 {
		return b.Compare(op, left[0], right[0])
	}
	strict := expr.Less
	if op == expr.Greater || op == expr.GreaterOrEqual {
		strict = expr.Greater
	}
	decided := b.Compare(strict, left[0], right[0])
	tied := expr.Branch{When: b.Compare(expr.Equal, left[0], right[0]), Then: b.orderRows(op, left[1:], right[1:])}
	return &expr.Case{Branches: []expr.Branch{tied}, Else: decided}
}

// Key prepares a value for grouping or sorting by.
func (b *Builder) Key(e expr.Expr) expr.Expr {
	e = b.Settle(e)
	if !coerce.IsComparable(e.Type()) {
		return b.Failf(sqlerr.UndefinedFunction, "could not identify an ordering operator for type %s", b.NameOf(e.Type()))
	}
	return e
}

// Negate returns NOT e if negated is set, and otherwise e.
func (b *Builder) Negate(negated bool, e expr.Expr) expr.Expr {
	if !negated {
		return e
	}
	return b.Fold(&expr.Not{Input: e})
}

// Case is a searched CASE. Without an ELSE, otherwise is [Null].
func (b *Builder) Case(construct string, conditions, results []expr.Expr, otherwise expr.Expr) expr.Expr {
	// PostgreSQL lets the ELSE branch speak first about the type.
	values := slices.Concat([]expr.Expr{otherwise}, results)
	if b.IsSpark() {
		values = append(values[1:], otherwise)
	}
	b.Unify(construct, values)
	if otherwise, results = values[0], values[1:]; b.IsSpark() {
		otherwise, results = values[len(values)-1], values
	}
	branches := make([]expr.Branch, len(conditions))
	for i, condition := range conditions {
		branches[i] = expr.Branch{When: b.Boolean(construct, condition), Then: results[i]}
	}
	return b.Fold(&expr.Case{Branches: branches, Else: otherwise})
}

// Coalesce is COALESCE of one value or more.
func (b *Builder) Coalesce(values ...expr.Expr) expr.Expr {
	b.Unify("COALESCE", values)
	return b.Fold(&expr.Coalesce{Args: values})
}
