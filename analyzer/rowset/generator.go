package rowset

import (
	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
)

// GeneratorCall binds a generator, and makes its columns. The call has no function after a fault.
func GeneratorCall(b *typing.Builder, callee typing.Callee, arguments []typing.Argument) plan.GeneratorCall {
	fitted := b.Fit(callee, arguments)
	if b.Failed() {
		return plan.GeneratorCall{}
	}
	call := plan.GeneratorCall{Function: b.Bind(fitted, function.Call{}), Args: fitted.Args}
	if b.Failed() {
		return plan.GeneratorCall{}
	}
	call.Columns, _ = NewColumns(b, ColumnsOf(call.Function.Result), 0)
	return call
}

// ValuesAsGenerator gives a row for each element of an array, with a column for each field if they are structs.
func ValuesAsGenerator(b *typing.Builder, array expr.Expr, name string) plan.GeneratorCall {
	spark := b.In(types.Spark)
	if IsArrayOfStructs(array) {
		return GeneratorCall(b, spark.Lookup("inline"), typing.Positional(array))
	}
	call := GeneratorCall(b, spark.Lookup("explode"), typing.Positional(array))
	for _, column := range call.Columns {
		column.Name = name
	}
	return call
}

// AsGenerator gives the rows of a query.
func AsGenerator(b *typing.Builder, result Rows) plan.GeneratorCall {
	return ValuesAsGenerator(b, ArrayOf(b, result.Plan, construct.Row(b, result.Columns)), "")
}

// IsArrayOfStructs reports whether [ValuesAsGenerator] would give a column for each field.
func IsArrayOfStructs(e expr.Expr) bool {
	return e.Type().Kind == types.KindArray && e.Type().Element().Kind == types.KindStruct
}
