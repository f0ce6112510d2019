package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// builtinSchemas are those that a built-in function's name may be qualified with.
var builtinSchemas = []string{"pg_catalog", "information_schema", "builtin"}

// keywordsInPostgres are functions that both dialects share because syntax stands for them. Only Spark calls them by name.
var keywordsInPostgres = []string{"struct", "ilike"}

// callee finds the built-in function that a call names. The definition is nil if there is none, or
// if a user's function comes first, as it does before one that is only the other dialect's.
func (b *binder) callee(call *ast.Call) typing.Callee {
	name, builder := call.Name.Last().Lower(), b.Builder
	if call.Dialect != types.AnyDialect {
		builder = b.In(call.Dialect)
	}
	if call.Definition != nil {
		return typing.Callee{Definition: call.Definition, Called: name, Dialect: builder.Dialect}
	}
	callee := builder.Lookup(name)
	switch qualifiers := call.Name[:len(call.Name)-1]; {
	case len(qualifiers) > 0 && !slices.Contains(builtinSchemas, qualifiers.Last().Lower()):
		callee.Definition = nil
	case callee.Dialect != builder.Dialect && len(b.userFunctions(call.Name)) > 0:
		callee.Definition = nil
	case callee.Dialect == types.Spark, slices.Contains(keywordsInPostgres, name):
		b.ambiguity.NoteSparkOnly()
	}
	return callee
}

// fitting returns the function that some arguments are for: the callee, or the other dialect's form of it.
func (b *binder) fitting(callee typing.Callee, arguments []typing.Argument) typing.Callee {
	callee, isForeign := b.Foreign(callee, arguments)
	if isForeign && callee.Dialect == types.Spark {
		b.ambiguity.NoteSparkOnly()
	}
	return callee
}

func (b *binder) call(call *ast.Call) expr.Expr {
	if call.Niladic && b.IsSpark() {
		if column := b.findColumn(call.Name); column != nil {
			return column.Value
		}
	}
	callee := b.callee(call)
	if callee.Definition == nil { // Before the arguments, which may be in the other engine's syntax too.
		if hint := functionsElsewhere.find(callee.Called); hint != "" && len(b.userFunctions(call.Name)) == 0 {
			return b.Fail(sqlerr.New(sqlerr.UndefinedFunction, "function %s does not exist", callee.Called).WithHint("%s", hint))
		}
	}
	switch {
	case callee.Definition != nil && (callee.Kind == function.Aggregate || callee.Kind == function.Window):
		return b.aggregateOrWindow(callee, call)
	case hasModifiers(call):
		return b.refuseModifiers(callee, call)
	case callee.Definition != nil && callee.Kind == function.Generator:
		return b.generated(b.generatorInList(callee, call))
	case callee.Definition != nil && isGrouping(callee):
		return b.grouping(callee.Called, b.insideAggregate().exprs(call.Arguments))
	}
	arguments := b.argumentList(call.Arguments, b.spreadsRows(callee))
	if b.Failed() {
		return typing.Null
	}
	if callee.Definition != nil {
		if value := b.specialForm(callee.Called, arguments); value != nil {
			return value
		}
		if fitted := b.TryFit(callee, arguments); fitted != nil || b.Failed() {
			return b.scalar(fitted, function.Call{Variadic: call.Variadic})
		}
	}
	return b.otherCall(callee, call, arguments)
}

// otherCall is a call that no form of a built-in function fits in this dialect: one to a user's function,
// to a form that the other dialect has, or a type's name used as a cast.
func (b *binder) otherCall(callee typing.Callee, call *ast.Call, arguments []typing.Argument) expr.Expr {
	if functions := b.userFunctions(call.Name); len(functions) > 0 {
		return b.userCall(functions, arguments)
	}
	if fitted := b.TryFit(b.fitting(callee, arguments), arguments); fitted != nil || b.Failed() {
		return b.scalar(fitted, function.Call{Variadic: call.Variadic})
	}
	if t, ok := typename.Lookup(callee.Called, b.Dialect); ok && len(arguments) == 1 && arguments[0].Lambda == nil {
		b.ambiguity.NoteType(&ast.TypeName{Name: callee.Called})
		return b.Cast(arguments[0].Value, t)
	}
	return b.noFunction(callee, call, arguments)
}

func (b *binder) noFunction(callee typing.Callee, call *ast.Call, arguments []typing.Argument) expr.Expr {
	err := b.NoFunction(callee, arguments)
	if callee.Definition == nil {
		if refusal := refuseAbsent(callee.Called); refusal != nil {
			return b.Fail(refusal)
		}
		err = scope.Suggest(err, call.Name.Last(), b.Functions.Names())
	} else if !callee.IsOperator() {
		err = err.WithHint("Cast the arguments to types that it takes. DESCRIBE FUNCTION %s lists them.", callee.Called)
	}
	return b.Fail(err)
}

func (b *binder) refuseModifiers(callee typing.Callee, call *ast.Call) expr.Expr {
	if callee.Definition == nil && len(b.userFunctions(call.Name)) == 0 {
		return b.noFunction(callee, call, b.argumentList(call.Arguments, false))
	}
	return b.Failf(sqlerr.WrongObjectType, "%s is not an aggregate or window function, so it takes no DISTINCT, ORDER BY, FILTER or OVER", callee.Called)
}

// spreadsRows reports whether t.* among a function's arguments is each of its columns, rather than one row.
func (b *binder) spreadsRows(callee typing.Callee) bool {
	return b.IsSpark() || callee.Dialect == types.Spark || callee.Called == "struct"
}

func (b *binder) argumentList(list []ast.Expr, spreadsRows bool) []typing.Argument {
	arguments := make([]typing.Argument, 0, len(list))
	for _, e := range list {
		var name string
		if named, ok := e.(*ast.NamedArgument); ok {
			e, name = named.Value, named.Name.Lower()
		} else if len(arguments) > 0 && arguments[len(arguments)-1].Name != "" {
			b.FailAt(e, sqlerr.SyntaxError, "positional argument cannot follow named argument")
		}
		if star, ok := e.(*ast.Star); ok && (spreadsRows || len(star.Qualifier) == 0 && star.Of == nil) {
			arguments = append(arguments, construct.Labelled(b.star(star))...)
		} else if lambda, ok := e.(*ast.Lambda); ok {
			arguments = append(arguments, typing.Argument{Name: name, Arity: len(lambda.Parameters), Lambda: b.lambda(lambda)})
		} else {
			arguments = append(arguments, typing.Argument{Name: name, Value: b.expr(e), Label: b.label(e)})
		}
	}
	return arguments
}

// label is the name that an argument gives to a struct's field.
func (b *binder) label(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Aliased:
		return e.Name.In(b.Dialect)
	case *ast.Column:
		return e.Name.Last().In(b.Dialect)
	case *ast.Field:
		return e.Name.In(b.Dialect)
	}
	return ""
}

func (b *binder) lambda(e *ast.Lambda) func([]types.Type) *expr.Lambda {
	return func(parameterTypes []types.Type) *expr.Lambda {
		parameters := make([]*expr.Column, len(e.Parameters))
		for i, name := range e.Parameters {
			parameters[i] = b.Columns.New(name.In(b.Dialect), parameterTypes[i])
			if slices.ContainsFunc(e.Parameters[:i], func(other ast.Identifier) bool { return other.Lower() == name.Lower() }) {
				b.FailAt(name, sqlerr.DuplicateAlias, "lambda parameter %q is given more than once", name.Text)
			}
		}
		inner := b.within(&scope.Scope{List: scope.List{Columns: scope.Naming(parameters)}}, nil)
		inner.inLambda = true
		return &expr.Lambda{Params: parameters, Body: inner.expr(e.Body)}
	}
}

// scalar builds a call that the user wrote. If it has an expansion, that may call a window function of this place.
func (b *binder) scalar(fitted *typing.Fitted, options function.Call) expr.Expr {
	return b.Scalar(fitted, options, b.expandHere)
}

// specialForm analyzes a call to a function that is really syntax. It returns nil for any other call.
func (b *binder) specialForm(name string, arguments []typing.Argument) expr.Expr {
	if slices.ContainsFunc(arguments, func(argument typing.Argument) bool { return argument.Lambda != nil || argument.Name != "" }) {
		return nil
	}
	values := typing.Values(arguments)
	switch {
	case name == "session_window" && len(values) == 2:
		return b.sessionWindow(values[0], values[1])
	case name == "input_file_name" && len(values) == 0 && b.site().block == nil:
		return typing.Text("")
	case name == "input_file_name" && len(values) == 0:
		return b.site().block.FileName()
	case name == "decode" && len(values) > 2:
		b.ambiguity.NoteSparkOnly()
	}
	return construct.SpecialForm(b.Builder, name, values)
}
