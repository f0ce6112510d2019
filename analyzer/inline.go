package analyzer

import (
	"sync"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Views and functions are written out wherever they are used. These limits stop one that uses itself,
// and a chain in which each uses the next twice.
const (
	maxDepth = 100
	maxUses  = 10_000
)

// entering returns a binder for stored text, which keeps its own dialect and sees none of the statement's names.
func (b *binder) entering(source catalog.Source, names catalog.Catalog) *binder {
	if names == nil && b.catalog != nil {
		names = b.catalog.WithSearchPath(source.SearchPath)
	}
	if b.depth >= maxDepth {
		b.Failf(sqlerr.StatementTooComplex, "views and functions are nested more than %d deep", maxDepth)
	}
	return &binder{
		findings: b.findings, Builder: b.In(source.Dialect), catalog: names, depth: b.depth + 1,
		names: &scope.Scope{}, clause: standaloneClause,
	}
}

// leave drops the position of a fault in stored text, so that it is placed where that text is used.
func (b *binder) leave() {
	b.Amend(func(err sqlerr.Error) *sqlerr.Error {
		err.Position = 0
		return &err
	})
}

func (b *binder) parseOptions() parse.Options {
	return parse.Options{Dialect: b.Dialect, DialectWasSet: true}
}

func (b *binder) parsedExpr(text string) expr.Expr {
	if b.Failed() {
		return typing.Null
	}
	defer b.leave()
	e, err := parse.Expression(text, b.parseOptions())
	if err != nil {
		return b.Fail(err)
	}
	return b.expr(e)
}

func (b *binder) countUse() {
	if b.uses++; b.uses > maxUses {
		b.Failf(sqlerr.StatementTooComplex, "the statement uses views and functions more than %d times", maxUses)
	}
}

func (b *binder) parsedQuery(text string) rowset.Rows {
	if b.Failed() {
		return rowset.None()
	}
	defer b.leave()
	query, err := parse.Query(text, b.parseOptions())
	if err != nil {
		b.Fail(err)
		return rowset.None()
	}
	return b.query(query)
}

// view analyzes a view's query, and shows it under the names and types that the view was made with.
func (b *binder) view(found *catalog.Relation) rowset.Rows {
	b.countUse()
	declared := found.View.Columns
	inner := b.entering(found.View.Source, found.View.Catalog(b.catalog))
	result := inner.viewQuery(found.View)
	if len(result.Columns) < len(declared) {
		b.Failf(sqlerr.InvalidObjectDefinition, "view %q no longer has all the columns that it was made with", found.Name)
		return rowset.None()
	}
	for i, column := range declared {
		if !coerce.KeepsFields(result.Columns[i].Value.Type(), column.Type) {
			b.Fail(sqlerr.New(sqlerr.InvalidObjectDefinition, "column %q of view %q no longer has the fields that it was made with", column.Name, found.Name).
				WithHint("Make it again with CREATE OR REPLACE VIEW."))
			return rowset.None()
		}
	}
	result = rowset.Conformed(inner.Builder, result, declared)
	for i, column := range result.Columns {
		column.Origin = Origin{Relation: found.ID, Column: i + 1}
	}
	return result
}

func (b *binder) viewQuery(view *catalog.View) rowset.Rows {
	if built, ok := view.Built.(*ast.Query); ok {
		defer b.leave()
		return b.query(built)
	}
	return b.parsedQuery(view.Text)
}

// expansions has the parsed form of each built-in expansion that has been used, by its text.
var expansions sync.Map

// expandHere is a [typing.Expander] whose text stands where b does, so that it may call aggregates and windows.
func (b *binder) expandHere(text string, arguments ...expr.Expr) expr.Expr {
	if b.Failed() {
		return typing.Null
	}
	parsed, ok := expansions.Load(text)
	if !ok {
		e, err := parse.Expression(text, parse.Options{Dialect: types.Spark, DialectWasSet: true})
		if err != nil {
			return b.Fail(sqlerr.Internal("cannot read the expansion %s: %w", text, err))
		}
		parsed, _ = expansions.LoadOrStore(text, e)
	}
	inner := *b
	inner.Builder, inner.catalog, inner.depth, inner.arguments = b.In(types.Spark), nil, b.depth+1, arguments
	inner.ambiguity = nil
	defer b.leave()
	return inner.expr(parsed.(ast.Expr))
}
