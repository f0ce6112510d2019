package typing

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/overload"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Foreign returns the other dialect's function of the same name, if a call that fits none of its own
// dialect's forms fits one that only the other has, as trunc(date, 'MM') does in PostgreSQL.
//
// An argument of the wrong type does not make another form. So round(double precision, integer) and
// lower(integer) stay the errors that they are in PostgreSQL, though Spark takes both, and to_json(1) is one in Spark.
func (b *Builder) Foreign(callee Callee, arguments []Argument) (Callee, bool) {
	if callee.Definition == nil || callee.Dialect != b.Dialect || callee.IsOperator() ||
		b.match(callee, arguments) != nil || b.match(callee, b.withoutMisfits(arguments)) != nil {
		return callee, false
	}
	other := b.In(types.Postgres + types.Spark - b.Dialect)
	foreign := other.Lookup(callee.Called)
	if foreign.Dialect != other.Dialect || foreign.Kind != callee.Kind {
		return callee, false
	}
	call := other.describe(foreign, arguments)
	call.KeepsText = true
	match := overload.Resolve(foreign.Overloads, call)
	if match == nil || foreign.Definition == callee.Definition && foreign.Overloads[match.Overload].Dialect == types.AnyDialect {
		return callee, false
	}
	return foreign, true
}

// withoutMisfits replaces the arguments whose types tell no forms apart with ones that fit. In PostgreSQL
// those are numbers, and a smallint converts to any. Spark converts so freely that only their count tells.
func (b *Builder) withoutMisfits(arguments []Argument) []Argument {
	arguments = slices.Clone(arguments)
	for i, argument := range arguments {
		switch {
		case argument.Lambda != nil:
		case b.IsSpark():
			arguments[i].Value = Null
		case argument.Value.Type().IsNumeric():
			arguments[i].Value = expr.Null(types.Int16)
		}
	}
	return arguments
}
