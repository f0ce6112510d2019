package analyzer

import (
	"github.com/emberhouse/emberhouse/analyzer/block"
	"github.com/emberhouse/emberhouse/analyzer/from"
	"github.com/emberhouse/emberhouse/analyzer/naming"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/window"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A selectBlock is one SELECT, with what the analyzer itself must remember while it reads the clauses.
type selectBlock struct {
	*block.Block
	namedWindows []ast.NamedWindow
	// subqueries has those met so far if the block groups its rows, so that one written again can match a key.
	groups     bool
	subqueries []analyzed
}

// selecting returns the binder for the clauses of a new block.
func (b *binder) selecting(input from.Relation) *binder {
	return b.within(input.Names, &selectBlock{Block: block.New(b.Builder, input)})
}

// selectFrom analyzes the clauses after FROM, along with those of the query that order and limit its rows.
func (b *binder) selectFrom(input from.Relation, selection *ast.Select, query *ast.Query) rowset.Rows {
	inner := b.selecting(input)
	inner.inherited = nil
	k := inner.block
	k.namedWindows, k.groups = selection.Windows, len(selection.GroupBy) > 0 || selection.Distinct || len(selection.DistinctOn) > 0
	clauses := block.Clauses{Where: inner.in(whereClause).filter(selection.Where)}
	window.CheckNames(b.Builder, selection.Windows)
	inner.names = inner.in(groupByClause).nameTimeWindows(selection.GroupBy)
	inner.in(selectClause).selectList(selection.Items)
	k.GroupBy(selection, inner.in(groupByClause).groupKey)
	clauses.Having, clauses.Qualify = inner.in(havingClause).filter(selection.Having), inner.in(qualifyClause).filter(selection.Qualify)
	if k.HasWindow(rowset.Reads(clauses.Having...)) {
		b.FailAt(selection.Having, sqlerr.WindowingError, "window functions are not allowed in HAVING")
	}
	clauses.Order = inner.in(orderByClause).ordering(selection, query)
	if b.Failed() {
		return rowset.None()
	}
	result := k.Rows(clauses)
	count, offset := b.rowCount(query.Limit, limitClause), b.rowCount(query.Offset, offsetClause)
	result.Plan = rowset.Limit(b.Builder, result.Plan, clauses.Order.Keys, count, offset, query.WithTies)
	return result
}

func (b *binder) filter(condition ast.Expr) []expr.Expr {
	if condition == nil {
		return nil
	}
	if b.IsSpark() && b.clause == havingClause {
		condition = &ast.Cast{Position: ast.Position(condition.Pos()), Operand: condition, Type: &ast.TypeName{Name: "boolean"}}
	}
	return expr.Conjuncts(b.condition(b.clause.name, condition))
}

func (b *binder) selectList(items []ast.SelectItem) {
	for _, item := range items {
		for _, column := range b.selectItem(item) {
			b.block.AddOutput(column, item.Expr.Pos(), !item.Alias.IsZero() || len(item.Aliases) > 0)
		}
		b.Locate(item.Expr.Pos())
	}
}

func (b *binder) selectItem(item ast.SelectItem) []*scope.Column {
	var column scope.Column
	switch e := item.Expr.(type) {
	case *ast.Star:
		return b.star(e)
	case *ast.Column:
		column = *b.column(e.Name)
	case *ast.Call:
		// Spark's generators give the select list all their columns.
		if callee := b.callee(e); callee.Definition != nil && callee.Kind == function.Generator && callee.Dialect == types.Spark && !hasModifiers(e) {
			return b.aliasedOutputs(b.generatorInList(callee, e), item)
		}
	}
	if column.Value == nil {
		column.Value = b.expr(item.Expr)
	}
	if column.Name = item.Alias.In(b.Dialect); item.Alias.IsZero() {
		column.Name = b.outputName(item.Expr)
	} else if !b.IsSpark() {
		column.Name = shortened(column.Name)
	}
	return b.aliasedOutputs([]*scope.Column{&column}, ast.SelectItem{Aliases: item.Aliases})
}

func (b *binder) aliasedOutputs(columns []*scope.Column, item ast.SelectItem) []*scope.Column {
	names := item.Aliases
	if !item.Alias.IsZero() {
		names = []ast.Identifier{item.Alias}
	}
	if len(names) > 0 && len(names) != len(columns) {
		b.FailAt(names[0], sqlerr.InvalidColumnReference, "%d aliases were given for %d columns", len(names), len(columns))
	}
	return rowset.Rename(b.Builder, columns, ast.Alias{Columns: names})
}

func (b *binder) outputName(e ast.Expr) string {
	if b.IsSpark() {
		return naming.Spark(e)
	}
	return naming.Postgres(e, func(subquery *ast.Subquery) string { return b.subqueryNames[subquery] })
}
