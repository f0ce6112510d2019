package write

import (
	"context"
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/analyzer"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
)

// compiler lowers one statement. It is also the catalog in which the queries that it builds are analyzed.
type compiler struct {
	catalog.Catalog
	ctx      context.Context //nolint:containedctx // A compiler lives for one call.
	session  *task.Session
	analyzer *analyzer.Analyzer

	// private tables have names that start with a sign and a number.
	private map[string]catalog.Table
	targets []*target
	// operations are those so far, in the order in which they run.
	operations []*operation
	// with are the common tables that the operation at hand can see.
	with *ast.With
}

func newCompiler(ctx context.Context, s *task.Session) *compiler {
	c := &compiler{Catalog: s.Analysis.Catalog, ctx: ctx, session: s, private: map[string]catalog.Table{}}
	c.analyzer = s.WithCatalog(c).Analyzer(ctx)
	return c
}

// Relation adds the private tables, and row IDs for the tables that rows are removed from.
func (c *compiler) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	if private := c.private[name[0].Text]; private != nil && len(name) == 1 {
		return &catalog.Relation{Name: name[0].Text, Table: private}, nil
	}
	relation, err := c.Catalog.Relation(ctx, name)
	if err != nil {
		return nil, err
	}
	for _, t := range c.targets {
		if t.version != nil && relation.ID == uint32(t.ID) {
			extended := *relation
			extended.Table = t.version.WithRowIDs()
			return &extended, nil
		}
	}
	return relation, nil
}

// offer lets queries read a table that is in no schema, under an alias.
func (c *compiler) offer(rows catalog.Table, alias ast.Identifier) *ast.Table {
	name := fmt.Sprint("#", len(c.private))
	c.private[name] = rows
	return &ast.Table{Name: ast.Name{task.Exactly(name)}, Alias: ast.Alias{Name: alias}}
}

func (c *compiler) operation(syntax ast.Statement) (*operation, error) {
	switch syntax := syntax.(type) {
	case *ast.Insert:
		c.with = joinWith(c.with, syntax.With)
		return c.insert(syntax)
	case *ast.Update:
		c.with = joinWith(c.with, syntax.With)
		return c.update(syntax)
	case *ast.Delete:
		c.with = joinWith(c.with, syntax.With)
		return c.delete(syntax)
	case *ast.Merge:
		c.with = joinWith(c.with, syntax.With)
		return c.merge(syntax)
	case *ast.LoadData:
		return c.load(syntax)
	case *ast.Query:
		result, err := c.query(syntax)
		return &operation{verb: "SELECT", result: result}, err
	}
	return nil, sqlerr.Unsupported("this statement after a WITH clause that changes tables")
}

// joinWith makes one clause of two, either of which may be nil.
func joinWith(outer, inner *ast.With) *ast.With {
	switch {
	case outer == nil || len(outer.Tables) == 0:
		return inner
	case inner == nil:
		return outer
	}
	return &ast.With{Recursive: outer.Recursive || inner.Recursive, Tables: slices.Concat(outer.Tables, inner.Tables)}
}

// scoped returns a query that can see the operation's common tables.
func (c *compiler) scoped(syntax *ast.Query) *ast.Query {
	outer := joinWith(c.with, nil)
	switch {
	case outer == nil:
		return syntax
	case syntax.With != nil:
		return &ast.Query{Position: syntax.Position, With: outer, Body: syntax}
	}
	scoped := *syntax
	scoped.With = outer
	return &scoped
}

func (c *compiler) query(syntax *ast.Query) (*query, error) {
	result, err := c.analyzer.Query(c.scoped(syntax))
	if err != nil {
		return nil, err
	}
	return &query{analyzed: result.Query}, nil
}

// target finds the table that an operation changes. Operations on one table share a target.
func (c *compiler) target(name ast.Name) (*target, error) {
	entry, err := c.session.Relation(name)
	switch {
	case err != nil:
		return nil, err
	case entry.IsMaintained():
		return nil, task.RequireWritable(entry.Object)
	case entry.Kind == metastore.KindView && !c.session.IsSpark():
		return nil, sqlerr.Unsupported("writing to a view").WithHint("Write to its table.").At(name.Pos())
	case entry.Kind == metastore.KindView:
		return nil, sqlerr.New(sqlerr.WrongObjectType, "cannot write to the view %q", entry.Name).At(name.Pos())
	}
	at := slices.IndexFunc(c.targets, func(t *target) bool { return t.ID == entry.ID })
	if at < 0 {
		t, err := newTarget(c.ctx, c.session, entry)
		if err != nil {
			return nil, err
		}
		at, c.targets = len(c.targets), append(c.targets, t)
	}
	c.targets[at].names = append(c.targets[at].names, c.session.Name(name))
	return c.targets[at], nil
}

// subject is a target that rows are removed from, as an operation's queries name it.
type subject struct {
	*target
	relation *ast.Table
	alias    ast.Identifier
}

func (c *compiler) subject(syntax *ast.Table, verb string) (*subject, error) {
	t, err := c.target(syntax.Name)
	if err != nil {
		return nil, err
	}
	if err := task.RequireManaged(t.Object, verb); err != nil {
		return nil, err
	}
	if t.version, err = c.session.Tables().Open(c.ctx, t.Entry); err != nil {
		return nil, err
	}
	// The schema keeps a common table of the same name from taking its place.
	name := ast.Name{task.Exactly(c.session.Store.Entry(t.Schema).Name), task.Exactly(t.Name)}
	return &subject{t, &ast.Table{Position: syntax.Position, Name: name, Alias: syntax.Alias}, aliasOf(syntax, t)}, nil
}

func aliasOf(syntax *ast.Table, t *target) ast.Identifier {
	if syntax.Alias.Name.IsZero() {
		return task.Exactly(t.Name)
	}
	return syntax.Alias.Name
}

func (s *subject) rowID() ast.Expr { return column(s.alias, table.RowIDName) }

// row returns the subject's columns as they are.
func (s *subject) row() []ast.Expr {
	values := make([]ast.Expr, len(s.Columns))
	for i, c := range s.Columns {
		values[i] = column(s.alias, c.Name)
	}
	return values
}

func column(relation ast.Identifier, name string) ast.Expr {
	return &ast.Column{Name: ast.Name{relation, task.Exactly(name)}}
}

// selecting returns SELECT values FROM from WHERE all conditions, of which some may be nil.
func selecting(values []ast.Expr, from []ast.Relation, conditions ...ast.Expr) *ast.Query {
	block := &ast.Select{From: from, Where: allOf(conditions)}
	for _, value := range values {
		item := ast.SelectItem{Expr: value}
		if aliased, ok := value.(*ast.Aliased); ok {
			item = ast.SelectItem{Expr: aliased.Value, Alias: aliased.Name}
		}
		block.Items = append(block.Items, item)
	}
	return &ast.Query{Body: block}
}

func allOf(conditions []ast.Expr) ast.Expr {
	switch terms := slices.DeleteFunc(slices.Clone(conditions), func(e ast.Expr) bool { return e == nil }); len(terms) {
	case 0:
		return nil
	case 1:
		return terms[0]
	default:
		return &ast.And{Terms: terms}
	}
}
