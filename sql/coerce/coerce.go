// Package coerce says which conversions happen without being asked for.
//
// There are three occasions, each with its own rules in each dialect: values that must share a type
// ([Rules.Common], [Rules.Comparison]), a function's argument ([Rules.Cost]), and a value that is
// stored in a column ([Rules.Assignable]). Package cast does the converting.
package coerce

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/types"
)

// Rules are the coercion rules of one dialect.
type Rules struct {
	Dialect types.Dialect
	// Lenient picks Hive's rules, which Spark has when ANSI mode is off.
	Lenient bool
	// ByPosition gives structs a common type though their fields' names differ, as a set operation does in Spark.
	ByPosition bool
}

func (r Rules) isSpark() bool { return r.Dialect == types.Spark }

// IsOpen reports whether a value takes its type from its context: a bare NULL, a PostgreSQL string
// literal, or a parameter whose type was not declared.
func IsOpen(t types.Type) bool { return t.Kind == types.KindNull || t.Flavor == types.FlavorUnknown }

// Settled is the type that an open value has when its context says nothing.
func (r Rules) Settled(t types.Type) types.Type {
	if t.Flavor == types.FlavorUnknown || t.Kind == types.KindNull && !r.isSpark() {
		return types.String
	}
	return t
}

// Unlimited is t without the limits that would cut or round a value of its kind.
func Unlimited(t types.Type) types.Type {
	switch {
	case t.Kind == types.KindDecimal:
		return types.Numeric
	case t.Kind == types.KindInterval && t.Flavor == types.Plain:
		return types.Interval
	case t.IsNested():
		return t.MapFields(Unlimited)
	}
	t.Length = 0
	return t
}

// IsComparable reports whether values of t can be compared, grouped and sorted.
func IsComparable(t types.Type) bool {
	if t.Kind == types.KindJSON || t.Kind == types.KindMap {
		return false
	}
	return !slices.ContainsFunc(t.Fields, func(field types.Field) bool { return !IsComparable(field.Type) })
}

func haveSameShape(a, b types.Type) bool {
	return a.IsNested() && a.Kind == b.Kind && len(a.Fields) == len(b.Fields)
}
