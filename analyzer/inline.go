package analyzer

import (
	"sync"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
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

func (b *binder) parsedQuery(text string) rows {
	if b.Failed() {
		return noRows()
	}
	defer b.leave()
	query, err := parse.Query(text, b.parseOptions())
	if err != nil {
		b.Fail(err)
		return noRows()
	}
	return b.query(query)
}

func parseSparkType(text string) (types.Type, error) { return parseTypeIn(text, types.Spark) }

func parseTypeIn(text string, dialect types.Dialect) (types.Type, error) {
	name, err := parse.Type(text)
	if err == nil {
		var t types.Type
		if t, err = typename.Resolve(name, dialect); err == nil {
			return t, nil
		}
	}
	unplaced := *sqlerr.From(err)
	unplaced.Position = 0
	return types.Null, &unplaced
}

// view analyzes a view's query, and shows it under the names and types that the view was made with.
func (b *binder) view(found *catalog.Relation) rows {
	b.countUse()
	declared := found.View.Columns
	inner := b.entering(found.View.Source, found.View.Catalog(b.catalog))
	result := inner.viewQuery(found.View)
	if len(result.columns) < len(declared) {
		b.Failf(sqlerr.InvalidObjectDefinition, "view %q no longer has all the columns that it was made with", found.Name)
		return noRows()
	}
	result = inner.conformed(result, declared)
	for i, column := range result.columns {
		column.Origin = Origin{Relation: found.ID, Column: i + 1}
	}
	return result
}

func (b *binder) viewQuery(view *catalog.View) rows {
	if built, ok := view.Built.(*ast.Query); ok {
		defer b.leave()
		return b.query(built)
	}
	return b.parsedQuery(view.Text)
}

// conformed gives the first columns of some rows their declared names and types, and drops the rest.
// A column that was declared without a type keeps its own.
func (b *binder) conformed(result rows, declared []catalog.Column) rows {
	columns, values := make([]*scope.Column, len(declared)), make([]expr.Expr, len(declared))
	for i, column := range declared {
		columns[i] = &scope.Column{Name: column.Name, Value: result.columns[i].Value}
		if values[i] = columns[i].Value; column.Type.Kind != types.KindNull {
			values[i] = b.Assign(values[i], column)
		}
	}
	return b.showing(rows{result.plan, columns}, values)
}

// expansions has the parsed form of each built-in expansion that has been used, by its text.
var expansions sync.Map

// expand analyzes Spark SQL of our own, in which $1 and so on are the arguments, as if it were written here.
func (b *binder) expand(text string, arguments ...expr.Expr) expr.Expr {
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
	defer b.leave()
	return inner.expr(parsed.(ast.Expr))
}
