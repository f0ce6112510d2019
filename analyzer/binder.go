package analyzer

import (
	"github.com/emberhouse/emberhouse/analyzer/ambiguity"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
)

// A binder gives meaning to the syntax at one place. Moving to another place makes a changed copy.
type binder struct {
	*findings
	*typing.Builder

	// These belong to the text being read: the statement's own, or a view's or a function's.
	catalog catalog.Catalog
	// depth counts the views and functions that have been entered.
	depth int
	// ambiguity is nil unless the text is the statement's own, and its dialect in doubt.
	ambiguity *ambiguity.Signs
	// arguments are the values of $1 and so on in a function's body.
	arguments []expr.Expr
	// inherited are the clauses of the aggregate call whose expansion is being read.
	inherited *modifiers

	commonTables *withClause
	// names hides those of outer, which is the binder of the place that this query or lambda stands in.
	names *scope.Scope
	outer *binder
	// block is the SELECT whose FROM clause made names. It is nil for any other scope.
	block  *selectBlock
	clause clause
	// inLambda says that names has only a lambda's parameters.
	inLambda bool
}

// A clause says what may be written in one part of a query.
type clause struct {
	name                            string
	aggregates, windows, generators bool
	aliases                         aliasRule
}

// aliasRule says how a clause sees the aliases of the select list, in Spark.
type aliasRule uint8

const (
	noAliases aliasRule = iota
	aliasesAfterInput
	aliasesAfterKeys
	aliasesFirst
)

var (
	standaloneClause = clause{name: "this place"}
	fromClause       = clause{name: "the FROM clause"}
	joinClause       = clause{name: "JOIN conditions"}
	valuesClause     = clause{name: "VALUES"}
	whereClause      = clause{name: "WHERE"}
	limitClause      = clause{name: "LIMIT"}
	offsetClause     = clause{name: "OFFSET"}
	frameClause      = clause{name: "a window frame"}
	pivotClause      = clause{name: "PIVOT", aggregates: true}
	selectClause     = clause{"the select list", true, true, true, aliasesAfterInput}
	groupByClause    = clause{"GROUP BY", false, false, true, aliasesAfterInput}
	havingClause     = clause{"HAVING", true, false, false, aliasesAfterKeys}
	qualifyClause    = clause{"QUALIFY", true, true, false, aliasesAfterInput}
	orderByClause    = clause{"ORDER BY", true, true, true, aliasesFirst}
)

// within returns a binder that sees some names before those that b does.
func (b *binder) within(names *scope.Scope, block *selectBlock) *binder {
	inner := *b
	inner.outer, inner.names, inner.block, inner.inLambda = b, names, block, false
	return &inner
}

// in returns a binder for another clause over the same names.
func (b *binder) in(clause clause) *binder {
	moved := *b
	moved.clause = clause
	return &moved
}

func (b *binder) identifier(name ast.Identifier) catalog.Identifier {
	return name.ForCatalog(b.Dialect)
}

func (b *binder) name(name ast.Name) catalog.Name { return name.ForCatalog(b.Dialect) }
