package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/from"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// tableFunction analyzes a function in FROM.
func (b *binder) tableFunction(item *ast.TableFunction) from.Relation {
	first := item.Calls[0]
	result, ok := rowset.Rows{}, false
	if len(item.Calls) == 1 && !item.WithOrdinality {
		result, ok = b.relationCall(first)
	}
	if !ok {
		result = b.zip(item)
	}
	if b.Failed() {
		return from.OneRow()
	}
	// In PostgreSQL a function's alias also names its column, if it has but one and that has no name of its own.
	name, width := first.Name.Last().In(b.Dialect), len(result.Columns)
	if item.WithOrdinality {
		width--
	}
	scalar := width == 1 && len(item.Calls) == 1 && !b.IsSpark()
	if width == 1 && result.Columns[0].Name == name && !item.Alias.Name.IsZero() {
		result.Columns[0].Name = item.Alias.Name.In(b.Dialect)
	}
	named := from.Named(b.Builder, result, "", name, item.Alias)
	named.Names.Tables[0].Scalar = scalar && !item.WithOrdinality
	return named
}

// relationCall analyzes a call that reads files, or one to a user's table function, and reports whether it was one.
func (b *binder) relationCall(call *ast.Call) (rowset.Rows, bool) {
	if format, ok := readerFormatOf(call.Name); ok {
		return b.readFiles(format, call), true
	}
	if b.callee(call).Definition != nil {
		return rowset.Rows{}, false
	}
	functions := b.userFunctions(call.Name)
	if !slices.ContainsFunc(functions, func(f *catalog.Function) bool { return f.ReturnsTable }) {
		return rowset.Rows{}, false
	}
	f, args := b.chooseFunction(functions, b.argumentList(call.Arguments, b.IsSpark()))
	if f == nil || !f.ReturnsTable {
		return rowset.None(), f == nil
	}
	return b.functionRows(f, args), true
}

// zip puts the rows of each call side by side.
func (b *binder) zip(item *ast.TableFunction) rowset.Rows {
	node := &plan.Generate{Input: plan.OneRow()}
	for _, call := range item.Calls {
		node.Generators = append(node.Generators, b.generatorsOf(call, item)...)
		b.Locate(call.Pos())
	}
	if item.WithOrdinality {
		node.Ordinality = b.Columns.New("ordinality", types.Int64)
	}
	return rowset.Of(node)
}

func (b *binder) generatorsOf(call *ast.Call, item *ast.TableFunction) []plan.GeneratorCall {
	if result, ok := b.relationCall(call); ok {
		return []plan.GeneratorCall{rowset.AsGenerator(b.Builder, result)}
	}
	callee := b.callee(call)
	if callee.Definition == nil || callee.Kind != function.Generator || hasModifiers(call) {
		if b.IsSpark() && callee.Definition != nil && callee.Dialect == types.Spark {
			b.Failf(sqlerr.WrongObjectType, "%s is not a table function", callee.Called)
		}
		value := b.expr(b.withRecordType(call, item))
		return []plan.GeneratorCall{rowset.ValuesAsGenerator(b.Builder, b.Apply("array", value), callee.Called)}
	}
	arguments := b.argumentList(b.withRecordType(call, item).Arguments, b.spreadsRows(callee))
	if callee.Called != "unnest" || len(arguments) == 0 {
		return []plan.GeneratorCall{b.generatorCall(callee, arguments)}
	}
	calls := make([]plan.GeneratorCall, len(arguments))
	for i, argument := range arguments {
		calls[i] = b.unnest(callee, argument)
	}
	return calls
}

func (b *binder) unnest(callee typing.Callee, argument typing.Argument) plan.GeneratorCall {
	if argument.Lambda == nil && rowset.IsArrayOfStructs(argument.Value) {
		return rowset.ValuesAsGenerator(b.Builder, argument.Value, "")
	}
	return b.generatorCall(callee, []typing.Argument{argument})
}

// withRecordType passes the columns of "AS t(a int, ...)" to the call, as a last argument that is a NULL of their type.
func (b *binder) withRecordType(call *ast.Call, item *ast.TableFunction) *ast.Call {
	if len(item.ColumnTypes) == 0 {
		return call
	}
	record := &ast.TypeName{Position: item.Position, Name: "struct"}
	for i, t := range item.ColumnTypes {
		record.Fields = append(record.Fields, ast.TypeField{Name: ast.Identifier{Text: item.Alias.Columns[i].In(b.Dialect)}, Type: t})
	}
	extended := *call
	extended.Arguments = append(slices.Clip(call.Arguments), &ast.Cast{Operand: &ast.Literal{}, Type: record})
	return &extended
}
