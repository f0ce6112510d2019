package define

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// CreateView runs CREATE VIEW.
func CreateView(ctx context.Context, s *task.Session, statement *ast.CreateView) error {
	if statement.Query == nil {
		return createFileView(ctx, s, statement)
	}
	defined := &draft{s, &metastore.Object{}}
	if err := defined.setQuery(ctx, statement.Query, statement.Text, statement.Columns); err != nil {
		return err
	}
	persistence := statement.Persistence
	if persistence == ast.Permanent && len(statement.Name) == 1 && !s.IsSpark() && defined.readsTemporary() {
		s.Notify("view %q will be a temporary view", statement.Name.Last().In(s.Dialect()))
		persistence = ast.Temporary
	}
	view, err := newObject(s, metastore.KindView, statement.Name, persistence)
	if err != nil {
		return err
	}
	view.View, view.Columns = defined.table.View, defined.table.Columns
	view.Comment, view.Properties = statement.Comment, withOptions(nil, statement.Properties)
	if old := rival(s, view); old != nil && statement.OrReplace {
		succeed(view, old)
		if err := replaceView(s, old, view); err != nil {
			return err
		}
	}
	if err := checkNameIsFree(s, view); err != nil {
		return unlessExists(s, statement.IfNotExists, err)
	}
	return (&draft{s, view}).putView(ctx)
}

// setQuery gives a view its text and columns, and notes the tables that it names.
func (d *draft) setQuery(ctx context.Context, query *ast.Query, text string, names []ast.ColumnDefinition) error {
	seen := &binder{Catalog: published{d.Analysis.Catalog}, store: d.Store}
	a := d.WithCatalog(seen).Analyzer(ctx)
	result, err := a.Query(query)
	if err != nil {
		return err
	}
	if len(a.Parameters()) > 0 {
		return sqlerr.New(sqlerr.UndefinedParameter, "a view cannot have parameters")
	}
	if d.IsSpark() && len(names) > 0 && len(names) != len(result.Result) {
		return sqlerr.New(sqlerr.InsertArityMismatch, "the view names %d columns, but its query gives %d", len(names), len(result.Result))
	}
	d.table.Columns, d.table.Table = nil, metastore.Table{}
	if _, err := d.addQueryColumns(result.Query, names); err != nil {
		return err
	}
	for i, output := range result.Result {
		if d.IsSpark() {
			d.table.Columns[i].Type.Type = output.Type() // Spark keeps a column of bare NULLs as it is.
		}
	}
	d.table.Table = metastore.Table{}
	d.table.View = metastore.Body{SQL: d.SQL(text), SearchPath: d.Store.SearchPath(), Bindings: seen.bindings}
	if d.readsTemporary() {
		d.table.View.SearchPath = temporaryFirst(d.Session)
	}
	if text == "" {
		d.table.View.Built = query
	}
	return nil
}

// temporaryFirst is the search path for stored text that is to see temporary objects, as its statement does.
func temporaryFirst(s *task.Session) []string {
	if path := s.Store.SearchPath(); slices.Contains(path, "pg_temp") {
		return path
	}
	return append([]string{"pg_temp"}, s.Store.SearchPath()...)
}

// binder notes the tables and views that a query names directly, and the temporary functions.
type binder struct {
	catalog.Catalog
	store    *storage.Catalog
	bindings []metastore.Binding
}

func (b *binder) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	relation, err := b.Catalog.Relation(ctx, name)
	if err != nil {
		return nil, err
	}
	if entry := b.store.Entry(metastore.ID(relation.ID)); entry != nil && entry.IsRelation() {
		binding := metastore.Binding{Object: entry.ID}
		for _, part := range name {
			binding.Name = append(binding.Name, part.Text)
		}
		for _, column := range entry.Columns {
			binding.Columns = append(binding.Columns, column.Bound())
		}
		b.bindings = append(b.bindings, binding)
	}
	return relation, nil
}

func (b *binder) Functions(name catalog.Name) []*catalog.Function {
	for _, function := range b.store.FindFunctions(name) {
		if function.Temporary {
			b.bindings = append(b.bindings, metastore.Binding{Object: function.ID})
		}
	}
	return b.Catalog.Functions(name)
}

func (d *draft) readsTemporary() bool {
	return slices.ContainsFunc(d.table.View.Bindings, func(b metastore.Binding) bool { return d.Store.Entry(b.Object).Temporary })
}

// replaceView makes a view take another's place. PostgreSQL lets it only add columns.
func replaceView(s *task.Session, old *warehouse.Entry, view *metastore.Object) error {
	if old.Temporary && old.IsExternal() {
		s.Store.Drop(old.ID)
		return nil
	}
	if old.Kind != metastore.KindView {
		return sqlerr.New(sqlerr.WrongObjectType, "%q is not a view", old.Name)
	}
	if view.ID = old.ID; s.IsSpark() {
		return nil
	}
	if len(view.Columns) < len(old.Columns) {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "cannot drop columns from view")
	}
	view.Comment = old.Comment
	for i, column := range old.Columns {
		replacement := &view.Columns[i]
		if replacement.Comment = column.Comment; replacement.Name != column.Name || !replacement.Type.Equal(column.Type.Type) {
			return sqlerr.New(sqlerr.InvalidTableDefinition, "cannot change the name or type of view column %q", column.Name)
		}
	}
	return nil
}

func (d *draft) putView(ctx context.Context) error {
	if !d.table.Temporary && d.readsTemporary() {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "the lasting view %q cannot use a temporary table, view or function", d.table.Name)
	}
	if reads(d.Session, d.table, d.table.ID, map[metastore.ID]bool{}) {
		return sqlerr.New(sqlerr.InvalidObjectDefinition, "view %q would read itself", d.table.Name)
	}
	_, err := d.put(ctx)
	return err
}

// reads reports whether a view reads an object, at any depth.
func reads(s *task.Session, view *metastore.Object, object metastore.ID, visited map[metastore.ID]bool) bool {
	visited[view.ID] = true
	return slices.ContainsFunc(view.View.Bindings, func(b metastore.Binding) bool {
		below := s.Store.Entry(b.Object)
		return b.Object == object || below != nil && !visited[b.Object] && reads(s, below.Object, object, visited)
	})
}
