package analyzer

import (
	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/from"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func (b *binder) generatorInList(callee typing.Callee, call *ast.Call) []*scope.Column {
	return b.listGenerator(b.generatorCall(callee, b.argumentList(call.Arguments, b.spreadsRows(callee))))
}

// listGenerator adds a generator to its query, and returns its columns.
func (b *binder) listGenerator(call plan.GeneratorCall) []*scope.Column {
	if b.block == nil || !b.clause.generators {
		b.Fail(sqlerr.New(sqlerr.WrongObjectType, "set-returning functions are not allowed in %s", b.clause.name).WithHint("Move it into the FROM clause."))
	}
	if b.Failed() {
		return nil
	}
	return b.block.AddGenerator(call)
}

// generated is the value of a generator inside an expression: its column, or a row if it has several.
func (b *binder) generated(columns []*scope.Column) expr.Expr {
	if len(columns) == 1 {
		return columns[0].Value
	}
	return construct.Row(b.Builder, columns)
}

// lateralView is Hive's way to join each row to what a generator gives for it.
func (b *binder) lateralView(input from.Relation, view *ast.LateralView) from.Relation {
	inner := b.within(input.Names, nil).in(fromClause)
	callee := b.callee(view.Generator)
	arguments := inner.argumentList(view.Generator.Arguments, true)
	if callee.Definition == nil {
		inner.noFunction(callee, view.Generator, arguments)
	} else if callee.Kind != function.Generator || hasModifiers(view.Generator) {
		b.FailAt(view.Generator, sqlerr.WrongObjectType, "%s is not a generator", callee.Called)
	}
	call := b.generatorCall(callee, arguments)
	if b.Locate(view.Generator.Pos()); b.Failed() {
		return from.OneRow()
	}
	node := &plan.Generate{Input: input.Plan, Generators: []plan.GeneratorCall{call}, Outer: view.Outer}
	columns := b.aliasedOutputs(scope.Naming(call.Columns), ast.SelectItem{Aliases: view.Alias.Columns})
	return input.Beside(node, scope.Of("", view.Alias.Name.In(b.Dialect), columns))
}

// generatorCall binds a call that the user wrote.
func (b *binder) generatorCall(callee typing.Callee, arguments []typing.Argument) plan.GeneratorCall {
	if b.IsSpark() && len(arguments) == 1 && arguments[0].Value == typing.Null {
		b.Fail(b.NoFunction(callee, arguments))
	}
	return rowset.GeneratorCall(b.Builder, b.fitting(callee, arguments), arguments)
}
