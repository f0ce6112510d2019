package estimate

import (
	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/sql/expr"
)

// The shares of rows that conditions are taken to keep where statistics do not say.
const (
	equalShare   = 0.02
	rangeShare   = 1.0 / 3
	nullShare    = 0.1
	callShare    = 0.1 // LIKE and other tests that pick out a few rows.
	unknownShare = 0.5
)

// Selectivity estimates the share of rows that pass all the conditions.
func (e *Estimator) Selectivity(conditions ...expr.Expr) float64 {
	return e.newFilter().all(conditions)
}

// A filter tracks how conditions narrow columns, so that both ends of a range are counted together.
type filter struct {
	*Estimator
	narrowed map[expr.ColumnID]Values
}

func (e *Estimator) newFilter() *filter { return &filter{Estimator: e} }

func (f *filter) values(e expr.Expr) Values {
	if column, ok := e.(*expr.Column); ok {
		if values, ok := f.narrowed[column.ID]; ok {
			return values
		}
	}
	return f.Values(e)
}

// keep records that a share of an expression's values, and none of its NULLs, pass. It returns the share of rows.
func (f *filter) keep(e expr.Expr, values Values, share float64) float64 {
	rows := share * (1 - values.Nulls)
	if column, ok := e.(*expr.Column); ok {
		if f.narrowed == nil {
			f.narrowed = map[expr.ColumnID]Values{}
		}
		values.Nulls, values.Domain = 0, max(values.Domain*share, 1)
		values.Distinct = min(values.Distinct, values.Domain)
		f.narrowed[column.ID] = values
	}
	return rows
}

func (f *filter) all(conditions []expr.Expr) float64 {
	share := 1.0
	for _, condition := range conditions {
		share *= f.one(condition)
	}
	return share
}

func (f *filter) one(condition expr.Expr) float64 {
	switch condition := condition.(type) {
	case *expr.And:
		return f.all(condition.Terms)
	case *expr.Or:
		fails := 1.0
		for _, term := range condition.Terms {
			fails *= 1 - f.Selectivity(term)
		}
		return 1 - fails
	case *expr.Not:
		return 1 - f.Selectivity(condition.Input)
	case *expr.Coalesce:
		return f.one(condition.Args[0])
	case *expr.IsNull:
		if values := f.values(condition.Input); values.Counted || values.Nulls > 0 {
			return values.Nulls
		}
		return nullShare
	case *expr.In:
		values := f.values(condition.Input)
		return f.keep(condition.Input, values, min(float64(len(condition.List))*values.oneValue(), 1))
	case *expr.Compare:
		return f.compare(condition)
	case *expr.Call:
		if m := expr.AsMembership(condition); m != nil && !property.IsConstant(m.Value) {
			const usualElements = 10
			return min(usualElements*f.values(m.Value).oneValue(), callShare)
		}
		return callShare
	}
	return unknownShare
}

// oneValue is the share of rows that equal a constant.
func (v Values) oneValue() float64 {
	if v.Counted {
		return 1 / v.Domain
	}
	return max(1/v.Domain, equalShare)
}

func (f *filter) compare(compare *expr.Compare) float64 {
	if property.IsConstant(compare.Left) {
		compare = property.Swapped(compare)
	}
	values, isConstant := f.values(compare.Left), property.IsConstant(compare.Right)
	switch {
	case compare.Op == expr.NotEqual || compare.Op == expr.Distinct:
		return 1 - min(values.oneValue(), unknownShare)
	case property.IsEquality(compare) && isConstant:
		return f.keep(compare.Left, values, values.oneValue())
	case property.IsEquality(compare):
		return KeySelectivity([]KeyPair{{values, f.values(compare.Right)}})
	}
	literal, ok := compare.Right.(*expr.Literal)
	if !ok {
		return rangeShare
	}
	edge, known := position(literal.Value)
	span := values.Max - values.Min
	if !known || span <= 0 {
		return rangeShare
	}
	if compare.Op == expr.LessOrEqual || compare.Op == expr.Greater {
		edge += step(literal.Type())
	}
	if edge = min(max(edge, values.Min), values.Max); compare.Op == expr.Less || compare.Op == expr.LessOrEqual {
		values.Max = edge
	} else {
		values.Min = edge
	}
	return f.keep(compare.Left, values, (values.Max-values.Min)/span)
}
