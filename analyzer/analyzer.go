// Package analyzer turns a parsed query into a plan in which every name is resolved, every value has
// a type, and every difference between the dialects has become an explicit operation.
//
// The work is one walk over the syntax by a binder, which knows the names and the rules that hold at
// its place in the text. Package scope finds names, and package typing builds the expressions. As
// there, the first fault is recorded and the walk winds down without unwinding.
//
// Queries and expressions contain each other, so one package holds both. Start at [Analyzer.Query] and
// binder.go. The other files fall into groups that can be read apart, each from its first:
//
//   - query, with, recursive, set, values: the bodies of a query.
//   - from, join, tablefunction, files, filename, pivot, script, stream: the items of FROM.
//   - select, groupby, regroup, order, limit, timewindow: the clauses of one SELECT.
//   - expr, column, operator, predicate, rowlist, nested, subquery: expressions.
//   - call, special, aggregate, withingroup, window, frame, generator: function calls.
//   - inline, userfunction: stored text, such as a view's.
package analyzer

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/ambiguity"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Options is what a statement's meaning depends on.
type Options struct {
	Catalog   catalog.Catalog
	Functions *function.Registry
	// Env has the statement's dialect and the settings that functions see.
	Env *function.Env
	// DialectChosen says that the user set the dialect, and SparkSyntax that the statement has syntax
	// that only Spark does. They decide whether it can be refused as ambiguous.
	DialectChosen, SparkSyntax bool
	// AllowScripts says that the server was started so that TRANSFORM may run a command.
	AllowScripts bool
	// Parameters are the declared types of $1 and so on. A missing one, or [types.Null], is inferred.
	Parameters []types.Type
	// Incremental is for a query that is to run a part of its input at a time. Its plan may have the nodes that only a stream's has.
	Incremental bool
	// Variable, if not nil, returns the value of the session's variable of a lower-case name, or nil.
	Variable func(name string) *vector.Vector
	// Java, if not nil, declares a function that is written in Java.
	Java func(*catalog.Function) (*function.Definition, error)
}

// Analyzer analyzes the parts of one statement.
type Analyzer struct {
	*findings
	statement *typing.Statement
	ambiguity *ambiguity.Signs
}

// findings is what all the binders of a statement share.
type findings struct {
	options       Options
	relations     []*catalog.Relation
	uses          int
	lastShared    plan.SharedID
	subqueryNames map[*ast.Subquery]string
}

// New returns an analyzer for one statement.
func New(ctx context.Context, options Options) *Analyzer {
	a := &Analyzer{
		findings:  &findings{options: options, subqueryNames: map[*ast.Subquery]string{}},
		statement: typing.NewStatement(ctx, options.Functions, options.Env, options.Parameters),
	}
	a.statement.Expand = a.Expand
	if options.Env.Dialect == types.Postgres && !options.DialectChosen {
		a.ambiguity = &ambiguity.Signs{}
	}
	if options.SparkSyntax {
		a.ambiguity.NoteSparkOnly()
	}
	return a
}

// Origin is the stored column that a result column shows unchanged.
type Origin = scope.Origin

// Result is an analyzed query.
type Result struct {
	*plan.Query
	// Origins has an entry for each result column, which is zero for a computed one.
	Origins []Origin
}

// Query analyzes a query whose rows go to the client.
func (a *Analyzer) Query(query *ast.Query) (*Result, error) {
	b := a.root()
	result := rowset.Closed(b.Builder, b.query(query))
	if err := a.finish(); err != nil {
		return nil, err
	}
	origins := make([]Origin, len(result.Columns))
	for i, column := range result.Columns {
		origins[i] = column.Origin
	}
	return &Result{a.planOf(result), origins}, nil
}

// Source analyzes a query whose rows are to be stored, and converts each of its columns for the target
// at that position. It may have fewer columns than there are targets.
func (a *Analyzer) Source(query *ast.Query, targets []catalog.Column) (*plan.Query, error) {
	result := a.root().source(query, targets)
	if err := a.finish(); err != nil {
		return nil, err
	}
	return a.planOf(result), nil
}

func (a *Analyzer) planOf(result rowset.Rows) *plan.Query {
	return &plan.Query{Root: result.Plan, Result: result.PlanColumns(), Names: scope.Names(result.Columns), Columns: a.statement.Columns}
}

// Expression analyzes an expression over one row of a table, such as a CHECK. It also returns the
// columns that stand for the table's. The result may be an open literal, ready for [Analyzer.Assign].
func (a *Analyzer) Expression(e ast.Expr, table string, columns []catalog.Column) (expr.Expr, []*expr.Column, error) {
	b := a.root()
	input, named := rowset.NewColumns(b.Builder, columns, 0)
	value := b.within(scope.Of("", table, named), nil).in(standaloneClause).expr(e)
	if plan.HasSubquery(value) {
		b.Fail(sqlerr.Unsupported("a subquery here").At(e.Pos()))
	}
	return value, input, a.finish()
}

// Constant evaluates an expression that reads no table.
func (a *Analyzer) Constant(e ast.Expr) (*vector.Vector, error) {
	value, _, err := a.Expression(e, "", nil)
	if err != nil {
		return nil, err
	}
	if expr.Contains(value, func(e expr.Expr) bool { _, ok := e.(*expr.Parameter); return ok }) {
		return nil, sqlerr.Unsupported("a parameter here").At(e.Pos())
	}
	return eval.Constant(a.statement.Context, a.options.Env, a.root().Settle(value))
}

// Assign converts a value for storing in a column.
func (a *Analyzer) Assign(value expr.Expr, target catalog.Column) (expr.Expr, error) {
	return a.root().Assign(value, target), a.statement.Err()
}

// Default returns a column's default, which is NULL if it has none.
func (a *Analyzer) Default(column catalog.Column) (expr.Expr, error) {
	return a.root().defaultOf(column), a.statement.Err()
}

// Expand analyzes an expression of Spark SQL in which $1 and so on are the arguments. It must be valid for them.
func (a *Analyzer) Expand(text string, arguments ...expr.Expr) expr.Expr {
	return a.root().expandHere(text, arguments...)
}

// Parameters returns the type of each parameter. Call it when all of the statement has been analyzed.
func (a *Analyzer) Parameters() []types.Type { return a.statement.SettleParameters() }

// Relations returns the tables and views that the statement names itself, not through a view.
func (a *Analyzer) Relations() []*catalog.Relation { return a.relations }

func (a *findings) noteRelation(relation *catalog.Relation) {
	same := func(known *catalog.Relation) bool {
		return known.Schema == relation.Schema && known.Name == relation.Name
	}
	if !slices.ContainsFunc(a.relations, same) {
		a.relations = append(a.relations, relation)
	}
}

func (a *Analyzer) root() *binder {
	return &binder{
		findings: a.findings, Builder: a.statement.In(a.options.Env.Dialect), catalog: a.options.Catalog, ambiguity: a.ambiguity,
		names: &scope.Scope{}, clause: standaloneClause,
	}
}

func (a *Analyzer) finish() error {
	if err := a.statement.Err(); err != nil {
		return err
	}
	a.statement.SettleParameters()
	return a.ambiguity.Err()
}
