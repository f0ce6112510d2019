package sparksql

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/types"
)

func (d Dialect) cast(call printer.Call) string {
	f, value, from := call.Function, call.Args[0].SQL, call.Args[0].Type()
	to, isTry := f.Result, f.ErrorsAreNull && !d.lenient
	switch {
	case from.Kind == types.KindNull:
		return As("NULL", to)
	case to.Kind == types.KindString:
		return d.toString(call)
	case isPostgres(call) && to.IsInteger() && from.Scale > 0:
		value, from = "round("+value+")", types.Int64
	case isPostgres(call) && to.IsInteger() && from.IsFloat():
		value, from = "rint("+value+")", types.Int64
	case from.Kind == types.KindDecimal && to.Kind == types.KindFloat32: // We round twice.
		value = As(value, types.Float64)
	}
	switch {
	case !d.castsAlike(call, from, to) || to.IsNested() && f.ErrorsAreNull:
		return ""
	case isTry:
		return "try_cast(" + value + " AS " + typeName(to) + ")"
	}
	return As(value, to)
}

// castsAlike reports whether Spark's own CAST is ours.
func (d Dialect) castsAlike(call printer.Call, from, to types.Type) bool {
	isSparks := !isPostgres(call)
	switch {
	case from.Equal(to) || from.Kind == types.KindNull:
		return true
	case to.Length > 0 || to.Flavor == types.FlavorChar || to.Flavor == types.FlavorName || from.Flavor == types.FlavorChar:
		return false
	case from.IsNested():
		return from.Kind == to.Kind && slices.EqualFunc(from.Fields, to.Fields, func(a, b types.Field) bool { return d.castsAlike(call, a.Type, b.Type) })
	case to.Flavor == types.FlavorNumeric: // It refuses to round.
		return from.IsExact() && from.Scale <= to.Scale
	case from.IsExact() && to.IsNumeric():
		return isSparks || from.Scale == 0 || !to.IsInteger()
	case from.IsFloat() && to.IsNumeric():
		return isSparks || to.Kind == types.KindFloat64
	case isMoment(from) && isMoment(to):
		return to.Kind != types.KindTimestampTZ || d.mayMakeInstants(call)
	case from.Kind == types.KindBool && to.IsInteger(), from.IsInteger() && to.Kind == types.KindBool:
		return true
	case from.Kind == types.KindString:
		return to.Kind == types.KindString || isSparks && (to.Kind <= types.KindDate || isMoment(to))
	}
	return to.Equal(types.YearMonth) && from.Flavor == to.Flavor || to.Equal(types.DayTime) && from.Flavor == to.Flavor
}

// toString leaves out floating-point numbers, of which Java 17 prints a few with extra digits.
func (d Dialect) toString(call printer.Call) string {
	f, value, from := call.Function, call.Args[0].SQL, call.Args[0].Type()
	const assignment = 1
	switch {
	case f.Result.Flavor == types.FlavorName:
		return ""
	case from.Kind == types.KindString && !isPostgres(call) && !from.Equal(f.Result):
		value = padded(value, from)
	case from.Kind == types.KindString:
	case from.Kind == types.KindDecimal && from.Flavor == types.Plain:
		value = plainDigits(value)
	case from.Kind == types.KindDate && isPostgres(call):
		value = fill(postgresDate, value)
	case from.IsInteger(), from.Kind == types.KindBool, isMoment(from) && !isPostgres(call):
		value = "string(" + value + ")"
	default:
		return ""
	}
	return limited(value, f.Result, f.Variant.Overload == assignment, f.Variant.Dialect)
}

// plainDigits writes a decimal without an exponent, which CAST does only in ANSI mode.
func plainDigits(value string) string { return "try_cast(" + value + " AS string)" }
