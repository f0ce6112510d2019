package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A generator is a call in a select list that gives any number of rows.
type generator struct {
	plan.GeneratorCall
	// Those of one level advance together. Each runs after all of a lower level.
	level  int
	placed bool
}

// generatorCall binds a generator, and makes its columns. The call has no function after a fault.
func (b *binder) generatorCall(callee typing.Callee, arguments []typing.Argument) plan.GeneratorCall {
	if b.IsSpark() && len(arguments) == 1 && arguments[0].Value == typing.Null {
		b.Fail(b.NoFunction(callee, arguments))
	}
	fitted := b.Fit(b.fitting(callee, arguments), arguments)
	if b.Failed() {
		return plan.GeneratorCall{}
	}
	call := plan.GeneratorCall{Function: b.Bind(fitted, function.Call{}), Args: fitted.Args}
	if b.Failed() {
		return plan.GeneratorCall{}
	}
	call.Columns, _ = b.newColumns(columnsOf(call.Function.Result), 0)
	return call
}

// valuesAsGenerator gives a row for each element of an array, with a column for each field if they are structs.
func (b *binder) valuesAsGenerator(array expr.Expr, name string) plan.GeneratorCall {
	spark := b.In(types.Spark)
	if isArrayOfStructs(array) {
		return b.generatorCall(spark.Lookup("inline"), typing.Positional(array))
	}
	call := b.generatorCall(spark.Lookup("explode"), typing.Positional(array))
	for _, column := range call.Columns {
		column.Name = name
	}
	return call
}

func (b *binder) rowsAsGenerator(result rows) plan.GeneratorCall {
	return b.valuesAsGenerator(b.arrayOf(result.plan, b.wholeRow(result.columns)), "")
}

func (b *binder) generatorInList(callee typing.Callee, call *ast.Call) []*scope.Column {
	return b.listGenerator(b.generatorCall(callee, b.argumentList(call.Arguments, b.spreadsRows(callee))))
}

// listGenerator adds a generator to its query, and returns its columns.
func (b *binder) listGenerator(call plan.GeneratorCall) []*scope.Column {
	k := b.block
	if k == nil || !b.clause.generators {
		b.Fail(sqlerr.New(sqlerr.WrongObjectType, "set-returning functions are not allowed in %s", b.clause.name).WithHint("Move it into the FROM clause."))
	}
	if b.Failed() {
		return nil
	}
	added, read := &generator{GeneratorCall: call}, reads(call.Args...)
	for _, known := range k.generators {
		if (!b.IsSpark() || isTimeWindow(call.Function.Name)) && known.Function.Equal(call.Function) && slices.EqualFunc(known.Args, call.Args, expr.Same) {
			return scope.Naming(known.Columns)
		}
		// Spark pairs every row of one generator with every row of the next.
		if b.IsSpark() || read.Intersects(expr.SetOf(known.Columns...)) {
			added.level = max(added.level, known.level+1)
		}
	}
	k.generators, k.generated = append(k.generators, added), k.generated.Union(expr.SetOf(call.Columns...))
	return scope.Naming(call.Columns)
}

// generated is the value of a generator inside an expression: its column, or a row if it has several.
func (b *binder) generated(columns []*scope.Column) expr.Expr {
	if len(columns) == 1 {
		return columns[0].Value
	}
	return b.wholeRow(columns)
}

// generate runs the generators that the wanted columns need and that have not run yet.
func (k *block) generate(input plan.Node, wanted expr.ColumnSet, groups *regrouping) plan.Node {
	var levels [][]plan.GeneratorCall
	for _, g := range slices.Backward(k.generators) {
		if g.placed || !wanted.Intersects(expr.SetOf(g.Columns...)) {
			continue
		}
		g.placed, wanted = true, wanted.Union(reads(g.Args...))
		levels = append(levels, make([][]plan.GeneratorCall, max(0, g.level+1-len(levels)))...)
		levels[g.level] = append(levels[g.level], g.GeneratorCall)
	}
	for _, calls := range levels {
		if len(calls) > 0 {
			input = groups.node(&plan.Generate{Input: input, Generators: calls})
		}
	}
	return input
}

// lateralView is Hive's way to join each row to what a generator gives for it.
func (b *binder) lateralView(input relation, view *ast.LateralView) relation {
	inner := b.within(input.names, nil).in(fromClause)
	callee := b.callee(view.Generator)
	arguments := inner.argumentList(view.Generator.Arguments, true)
	if callee.Definition == nil {
		inner.noFunction(callee, view.Generator, arguments)
	} else if callee.Kind != function.Generator || hasModifiers(view.Generator) {
		b.failAt(view.Generator, sqlerr.WrongObjectType, "%s is not a generator", callee.Called)
	}
	call := b.generatorCall(callee, arguments)
	if b.Locate(view.Generator.Pos()); b.Failed() {
		return oneRow()
	}
	node := &plan.Generate{Input: input.plan, Generators: []plan.GeneratorCall{call}, Outer: view.Outer}
	columns := b.aliasedOutputs(scope.Naming(call.Columns), ast.SelectItem{Aliases: view.Alias.Columns})
	return relation{node, scope.Join(input.names, scope.Of("", view.Alias.Name.In(b.Dialect), columns))}
}
