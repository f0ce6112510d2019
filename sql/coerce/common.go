package coerce

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Common is the type that holds values of both a and b, as the branches of a CASE or a UNION need.
func (r Rules) Common(a, b types.Type) (types.Type, bool) {
	if common, ok := r.merge(a, b, r.Common); ok || !r.isSpark() {
		return common, ok
	}
	other, ok := besideString(a, b)
	if r.Lenient {
		return types.String, ok && other.Kind != types.KindBool && other.Kind != types.KindBinary
	}
	return r.promoteString(other), ok && other.Kind != types.KindInterval
}

// Widest is [Rules.Common] without Spark's conversions between strings and other types.
func (r Rules) Widest(a, b types.Type) (types.Type, bool) { return r.merge(a, b, r.Widest) }

// Comparison is the type in which a and b are compared.
func (r Rules) Comparison(a, b types.Type) (types.Type, bool) {
	// PostgreSQL compares a real with any other number in double precision.
	if !r.isSpark() && a.IsNumeric() && b.IsNumeric() && a.Kind != b.Kind && (a.IsFloat() || b.IsFloat()) {
		return types.Float64, true
	}
	r.ByPosition = true
	if common, ok := r.merge(a, b, r.Comparison); ok || !r.isSpark() {
		return common, ok
	}
	if r.Lenient && min(a.Kind, b.Kind) == types.KindBool && (a.IsNumeric() || b.IsNumeric()) {
		return later(a, b), true
	}
	other, ok := besideString(a, b)
	return r.promoteString(other), ok
}

// besideString returns the one of a and b that is not a string, if the other is.
func besideString(a, b types.Type) (types.Type, bool) {
	if a.Kind == types.KindString {
		a, b = b, a
	}
	return a, b.Kind == types.KindString && !a.IsNested()
}

// promoteString is what Spark reads a string as when it meets a value of another type.
func (r Rules) promoteString(other types.Type) types.Type {
	switch {
	case r.Lenient && other.Kind != types.KindDecimal:
		return other
	case other.IsInteger():
		return types.Int64
	case other.IsNumeric():
		return types.Float64
	}
	return other
}

// merge widens two types of one family, with nested deciding the types of their parts.
func (r Rules) merge(a, b types.Type, nested func(a, b types.Type) (types.Type, bool)) (types.Type, bool) {
	switch {
	case b.Kind == types.KindNull || a.Equal(b):
		return a, true
	case IsOpen(a):
		return b, true
	case IsOpen(b):
		return a, true
	case a.IsNumeric() && b.IsNumeric():
		return r.widerNumber(a, b), true
	case a.IsPointInTime() && b.IsPointInTime():
		return Unlimited(later(a, b)), true
	case haveSameShape(a, b):
		if a.Kind == types.KindStruct && r.isSpark() && !r.ByPosition && !slices.EqualFunc(a.Fields, b.Fields, haveSameName) {
			return a, false
		}
		return mergeFields(a, b, nested)
	case a.Kind != b.Kind || a.IsNested():
		return a, false
	case a.Kind == types.KindInterval:
		return widerInterval(a, b)
	case !r.isSpark() && (a.Flavor == b.Flavor || a.Flavor == types.FlavorVarchar):
		return Unlimited(a), true
	}
	return types.Type{Kind: a.Kind}, true
}

func haveSameName(a, b types.Field) bool { return strings.EqualFold(a.Name, b.Name) }

// KeepsFields reports whether converting a type to the declared one, which goes by position, would leave each value under its own name.
// A view from Hive declares col1, col2 and so on for struct(a, b), which name nothing.
func KeepsFields(actual, declared types.Type) bool {
	return actual.Kind != declared.Kind || slices.EqualFunc(actual.Fields, declared.Fields, func(a, d types.Field) bool {
		isUnnamed := actual.Kind != types.KindStruct || d.Name != "col" && strings.TrimRight(d.Name, "0123456789") == "col"
		return (isUnnamed || haveSameName(a, d)) && KeepsFields(a.Type, d.Type)
	})
}

func later(a, b types.Type) types.Type {
	if b.Kind > a.Kind {
		return b
	}
	return a
}

func mergeFields(a, b types.Type, merge func(a, b types.Type) (types.Type, bool)) (types.Type, bool) {
	merged := types.Type{Kind: a.Kind, Fields: slices.Clone(a.Fields)}
	for i, field := range b.Fields {
		var ok bool
		if merged.Fields[i].Type, ok = merge(a.Fields[i].Type, field.Type); !ok {
			return a, false
		}
	}
	return merged, true
}

func (r Rules) widerNumber(a, b types.Type) types.Type {
	wider := later(a, b)
	switch {
	case wider.Kind == types.KindDecimal:
		return r.widerDecimal(cast.AsDecimal(a), cast.AsDecimal(b))
	case wider.Kind == types.KindFloat32 && r.isSpark() && (!r.Lenient || min(a.Kind, b.Kind) == types.KindDecimal):
		return types.Float64
	}
	return wider
}

// widerDecimal has room for the digits of both on either side of the point. Past 38 digits Spark gives
// up the fraction. PostgreSQL would lose nothing, so there we keep it and let a huge value be an error.
func (r Rules) widerDecimal(a, b types.Type) types.Type {
	whole, scale := int(max(a.Precision-a.Scale, b.Precision-b.Scale)), int(max(a.Scale, b.Scale))
	switch {
	case (a.Flavor == types.FlavorNumeric || b.Flavor == types.FlavorNumeric) && scale == int(types.Numeric.Scale):
		return types.Numeric
	case r.isSpark():
		scale = min(scale, types.MaxPrecision-whole)
	}
	return types.Decimal(min(whole+scale, types.MaxPrecision), scale)
}

func widerInterval(a, b types.Type) (types.Type, bool) {
	if a.Flavor == types.Plain || b.Flavor == types.Plain {
		return types.Interval, true
	}
	a.From, a.To = min(a.From, b.From), max(a.To, b.To)
	return a, a.Flavor == b.Flavor
}
