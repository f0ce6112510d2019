package analyzer

import (
	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/script"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// CheckFunction analyzes the body of a SQL function that is being made, and returns its result type.
// That is inferred if the function declares none: [types.Null], or a struct without fields for a table.
func (a *Analyzer) CheckFunction(f *catalog.Function) (types.Type, error) {
	b := a.root()
	if isJava(f) {
		b.javaFunction(f)
		return types.Null, a.statement.Err()
	}
	for _, param := range f.Params {
		b.defaultOf(param)
	}
	parameters, _ := rowset.NewColumns(b.Builder, f.Params, 0)
	if !f.ReturnsTable || f.Language == script.Language {
		return b.functionValue(f, expr.List(parameters)).Type(), a.statement.Err()
	}
	var fields []types.Field
	for _, column := range b.functionRows(f, expr.List(parameters)).Columns {
		fields = append(fields, types.Field{Name: column.Name, Type: column.Value.Type()})
	}
	return types.Struct(fields...), a.statement.Err()
}

func (b *binder) userFunctions(name ast.Name) []*catalog.Function {
	if b.catalog == nil {
		return nil
	}
	return b.catalog.Functions(b.name(name))
}

// chooseFunction picks among the user's functions of one name. It returns nil after a fault.
func (b *binder) chooseFunction(functions []*catalog.Function, arguments []typing.Argument) (*catalog.Function, []expr.Expr) {
	definition := &function.Definition{Overloads: make([]function.Overload, len(functions))}
	for i, f := range functions {
		overload := &definition.Overloads[i]
		for _, declared := range f.Params {
			param := function.Of(declared.Type).Named(ast.Fold(declared.Name))
			if declared.Default != nil {
				param.Default = b.defaultOf(declared)
				overload.Optional++
			}
			overload.Params = append(overload.Params, param)
		}
	}
	fitted := b.Fit(typing.Callee{Definition: definition, Called: functions[0].Name, Dialect: functions[0].Dialect}, arguments)
	if b.Failed() {
		return nil, nil
	}
	return functions[fitted.Overload], fitted.Args
}

// userCall puts a SQL function's body in the place of its call.
func (b *binder) userCall(functions []*catalog.Function, arguments []typing.Argument) expr.Expr {
	if isJava(functions[0]) {
		return b.javaCall(functions[0], arguments)
	}
	f, args := b.chooseFunction(functions, arguments)
	switch {
	case f == nil:
		return typing.Null
	case f.ReturnsTable:
		return b.generated(b.listGenerator(rowset.AsGenerator(b.Builder, b.functionRows(f, args))))
	}
	return b.OnceEach(args, func(int) bool { return true }, func(args []expr.Expr) expr.Expr { return b.functionValue(f, args) })
}

// inBodyOf returns a binder that sees a function's arguments by name and by number.
func (b *binder) inBodyOf(f *catalog.Function, args []expr.Expr) *binder {
	b.countUse()
	inner := b.entering(f.Source, nil)
	parameters := make([]*scope.Column, len(args))
	for i, arg := range args {
		parameters[i] = &scope.Column{Name: f.Params[i].Name, Value: arg}
	}
	inner.names, inner.arguments = scope.Of("", f.Name, parameters), args
	return inner
}

func (b *binder) functionValue(f *catalog.Function, args []expr.Expr) expr.Expr {
	if isJava(f) { // One that shares its name with others, and was chosen for having no parameters.
		return b.javaCall(f, nil)
	}
	if f.Language == script.Language {
		bound, err := script.Bind(f)
		if err != nil {
			return b.Fail(err)
		}
		return &expr.Call{Function: bound, Args: args}
	}
	inner := b.inBodyOf(f, args)
	value := inner.bodyValue(f)
	switch {
	case f.Result.Kind == types.KindNull:
		value = inner.Settle(value)
	case !inner.IsSpark() && !inner.Assignable(value.Type(), f.Result):
		return b.Failf(sqlerr.InvalidFunctionDefinition, "function %s is declared to return %s, but its body gives %s",
			f.Name, b.NameOf(f.Result), b.NameOf(value.Type()))
	default:
		value = inner.Cast(value, f.Result)
	}
	if f.Strict && len(args) > 0 {
		return b.Case(f.Name, []expr.Expr{construct.NoneIsNull(args...)}, []expr.Expr{value}, typing.Null)
	}
	return value
}

// bodyValue analyzes a body that is an expression, or a query of which PostgreSQL takes the first row.
func (b *binder) bodyValue(f *catalog.Function) expr.Expr {
	if _, err := parse.Query(f.Text, b.parseOptions()); err != nil {
		return b.parsedExpr(f.Text)
	}
	result := b.parsedQuery(f.Text)
	if len(result.Columns) != 1 {
		return b.Failf(sqlerr.InvalidFunctionDefinition, "the query of function %s must give one column", f.Name)
	}
	if f.Result.Kind != types.KindNull {
		result = rowset.Showing(b.Builder, result, []expr.Expr{b.Adopt(result.Columns[0].Value, f.Result)})
	}
	result = rowset.Closed(b.Builder, result)
	if value, ok := rowset.OnlyValue(result); ok {
		return value
	}
	if b.IsSpark() {
		return rowset.ScalarOf(result.Plan, result.Columns[0].Value)
	}
	return rowset.ScalarForEachRow(b.Builder, rowset.FirstRow(result.Plan), result.Columns[0].Value)
}

func (b *binder) functionRows(f *catalog.Function, args []expr.Expr) rowset.Rows {
	return rowset.OnceEach(b.Builder, args, func(args []expr.Expr) rowset.Rows { return b.bodyRows(f, args) })
}

func (b *binder) bodyRows(f *catalog.Function, args []expr.Expr) rowset.Rows {
	inner := b.inBodyOf(f, args)
	result := inner.parsedQuery(f.Text)
	if len(f.Result.Fields) == 0 {
		result = rowset.Closed(inner.Builder, result)
	} else if len(result.Columns) == len(f.Result.Fields) {
		result = rowset.Conformed(inner.Builder, result, rowset.ColumnsOf(f.Result))
	} else {
		b.Failf(sqlerr.InvalidFunctionDefinition, "the query of function %s must give %d columns", f.Name, len(f.Result.Fields))
	}
	if f.Strict {
		result.Plan = plan.Where([]expr.Expr{construct.NoneIsNull(args...)}, result.Plan)
	}
	return result
}
