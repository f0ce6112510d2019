package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/analyzer/window"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// modifiers are the analyzed clauses of a call to an aggregate or a window function.
type modifiers struct {
	distinct bool
	filter   expr.Expr
	orderBy  []plan.SortKey
	over     *window.Spec
	options  function.Call
}

func hasModifiers(call *ast.Call) bool {
	return call.Distinct || len(call.OrderBy) > 0 || call.Filter != nil || call.IgnoreNulls || call.Over != nil
}

// insideAggregate returns the binder for an aggregate's arguments, which are about rows of the input.
func (b *binder) insideAggregate() *binder {
	inner := *b
	inner.clause.aliases, inner.inherited = min(b.clause.aliases, aliasesAfterInput), nil
	return &inner
}

func (b *binder) aggregateOrWindow(callee typing.Callee, call *ast.Call) expr.Expr {
	inner := b.insideAggregate()
	if call.Over != nil {
		inner.clause.aliases = b.clause.aliases
	}
	arguments := inner.aggregateArguments(callee, call)
	m := modifiers{distinct: call.Distinct, options: function.Call{IgnoreNulls: call.IgnoreNulls}}
	if b.inherited != nil {
		m = *b.inherited
		m.distinct = m.distinct || call.Distinct
	}
	if call.Filter != nil {
		filter := inner.condition("FILTER", call.Filter)
		if m.filter != nil {
			filter = expr.AllOf(m.filter, filter)
		}
		m.filter = filter
	}
	if len(call.OrderBy) > 0 {
		m.orderBy = inner.sortKeys(call.OrderBy, inner.expr)
	}
	if call.WithinGroup && callee.Kind == function.Window && call.Over == nil {
		return b.hypothetical(callee, typing.Values(arguments), m)
	}
	if call.Over != nil {
		m.over = b.window(call.Over)
	}
	if callee.Called == "mode" && !call.WithinGroup || call.WithinGroup && callee.Called == "string_agg" {
		b.ambiguity.NoteSparkOnly()
	}
	arguments = b.withinGroup(callee.Called, call, arguments, &m)
	return b.summary(b.Fit(b.fitting(callee, arguments), arguments), m)
}

func (b *binder) aggregateArguments(callee typing.Callee, call *ast.Call) []typing.Argument {
	if callee.Called != "count" || len(call.Arguments) > 1 {
		return b.argumentList(call.Arguments, b.spreadsRows(callee))
	}
	if len(call.Arguments) == 0 {
		b.Failf(sqlerr.WrongObjectType, "count(*) must be used to count rows")
		return nil
	}
	if star, ok := call.Arguments[0].(*ast.Star); ok && len(star.Qualifier) == 0 && star.Of == nil && !call.Distinct {
		return nil
	}
	return b.argumentList(call.Arguments, b.IsSpark())
}

// summary adds an aggregate or a window call to its query, and returns the column that will have its value.
func (b *binder) summary(fitted *typing.Fitted, m modifiers) expr.Expr {
	if b.Failed() {
		return typing.Null
	}
	if expansion := fitted.Overloads[fitted.Overload].Expansion; expansion != "" {
		inner := *b
		inner.inherited = &m
		return inner.expandHere(expansion, fitted.Args...)
	}
	if m.distinct {
		for _, arg := range fitted.Args {
			b.Key(arg)
		}
	}
	bound := b.Bind(fitted, m.options)
	switch {
	case b.Failed():
		return typing.Null
	case m.over != nil:
		return b.windowCall(fitted, plan.WindowCall{Function: bound, Args: fitted.Args, Distinct: m.distinct, Filter: m.filter}, m)
	case fitted.Kind == function.Window:
		return b.Failf(sqlerr.WrongObjectType, "window function %s requires an OVER clause", fitted.Called)
	case m.distinct && !isAmong(plan.SortValues(m.orderBy), fitted.Args):
		return b.Failf(sqlerr.InvalidColumnReference, "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
	}
	call := plan.AggregateCall{Function: bound, Args: fitted.Args, Distinct: m.distinct, Filter: m.filter, OrderBy: m.orderBy}
	operands := append(call.Operands(), call.Filter)
	read := rowset.Reads(operands...)
	owner := b.aggregator("aggregate", read)
	if owner == nil {
		return typing.Null
	}
	return owner.AddAggregate(call, read, b.mayShare(operands...))
}

// mayShare reports whether a call can take the value of an earlier one with the same operands. Two of
// array_agg(x ORDER BY random()) are two shuffles, but one in ORDER BY means the one in the select list.
func (b *binder) mayShare(operands ...expr.Expr) bool {
	return b.site().clause == orderByClause || !typing.IsVolatile(operands...)
}

// isAmong reports whether each value is one of the arguments, or what was cast to make one.
func isAmong(values, args []expr.Expr) bool {
	return !slices.ContainsFunc(values, func(value expr.Expr) bool {
		return !slices.ContainsFunc(args, func(arg expr.Expr) bool {
			call, ok := arg.(*expr.Call)
			return expr.Same(arg, value) || ok && call.IsCast() && expr.Same(call.Args[0], value)
		})
	})
}

// aggregator returns the query that an aggregate belongs to, or nil after a fault. That is the innermost
// one whose columns it reads, which for one in a subquery may be a query around that.
func (b *binder) aggregator(what string, read expr.ColumnSet) *selectBlock {
	owner := b.site()
	for level := owner; level != nil && !read.IsEmpty(); level = level.outer {
		if !level.inLambda && level.supplies(read) {
			owner = level
			break
		}
	}
	switch k := owner.block; {
	case k == nil || !owner.clause.aggregates:
		b.Failf(sqlerr.GroupingError, "%s functions are not allowed in %s", what, owner.clause.name)
	case k.HasAggregate(read):
		b.Failf(sqlerr.GroupingError, "aggregate function calls cannot be nested")
	case k.HasWindow(read):
		b.Failf(sqlerr.GroupingError, "aggregate function calls cannot contain window function calls")
	case k.HasGenerator(read):
		b.Fail(sqlerr.Unsupported("a set-returning function inside an aggregate").WithHint("Move it into the FROM clause."))
	default:
		return k
	}
	return nil
}

// site returns the binder of the clause that b is in, outside any lambdas.
func (b *binder) site() *binder {
	for b.inLambda {
		b = b.outer
	}
	return b
}

// supplies reports whether any of the columns is one that b's own scope makes visible.
func (b *binder) supplies(columns expr.ColumnSet) bool {
	if b.block != nil {
		return b.block.HasInput(columns) || b.block.HasAggregate(columns)
	}
	for _, table := range b.names.Tables {
		for _, column := range table.Columns {
			if read, ok := column.Value.(*expr.Column); ok && columns.Has(read.ID) {
				return b.outer != nil // The outermost scope with names is that of a function's parameters.
			}
		}
	}
	return false
}

func isGrouping(callee typing.Callee) bool {
	return callee.Called == "grouping" || callee.Called == "grouping_id"
}

// grouping analyzes a call to grouping or grouping_id.
func (b *binder) grouping(name string, keys []expr.Expr) expr.Expr {
	owner := b.aggregator(name, rowset.Reads(keys...))
	if owner == nil {
		return typing.Null
	}
	return owner.AddGrouping(name, keys)
}
