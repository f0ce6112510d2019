package hiveimport

import (
	"context"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/session/command/define"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/hivestore"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// allViews goes round until no more can be made, since a view may read one that comes later.
func (i *importer) allViews(ctx context.Context) error {
	for waiting, isLastRound := i.views, false; len(waiting) > 0; {
		var failed []*hivestore.Table
		for _, found := range waiting {
			result, err := i.view(ctx, found)
			if err != nil && !isLastRound {
				failed = append(failed, found)
			} else if err := i.note(found.Database+"."+found.Name, "view", result, err); err != nil {
				return err
			}
		}
		waiting, isLastRound = failed, len(failed) == len(waiting)
	}
	return ctx.Err()
}

func (i *importer) view(ctx context.Context, found *hivestore.Table) (outcome, error) {
	object, _, result, err := i.compare(found)
	if err != nil || result == unchanged {
		return result, err
	}
	before := i.Store.Savepoint()
	if err = i.createView(ctx, object); err != nil {
		i.Store.RollbackTo(before)
	}
	if sqlerr.Is(err, sqlerr.UndefinedTable) {
		return refused, sqlerr.New(sqlerr.UndefinedTable, "%w", err).WithHint("Import what it reads, and then import again.")
	}
	return result, err
}

// createView runs CREATE VIEW as Spark would in the database that the view was written in.
func (i *importer) createView(ctx context.Context, object *metastore.Object) error {
	s, parsing := i.ForStored(object.View.SQL)
	s.Store, s.Analysis.Catalog = s.Store.Catalog(object.View.SearchPath), s.Analysis.Catalog.WithSearchPath(object.View.SearchPath)
	query, err := parse.Query(object.View.Text, parsing)
	if err != nil {
		return err
	}
	statement := &ast.CreateView{Name: ast.Name{task.Exactly(i.schema(object.Hive.Database).Name), task.Exactly(object.Name)},
		OrReplace: true, Query: query, Text: object.View.Text, Comment: object.Comment}
	for _, column := range object.Columns {
		statement.Columns = append(statement.Columns, ast.ColumnDefinition{Name: task.Exactly(column.Name), Comment: column.Comment})
	}
	if err := define.CreateView(ctx, s, statement); err != nil {
		return err
	}
	view := s.Store.Find(s.Name(statement.Name)).Clone()
	for _, binding := range view.View.Bindings {
		if read := s.Store.Entry(binding.Object); !i.isAsImported(read) {
			return sqlerr.New(sqlerr.DuplicateTable, "it would read %q, which is not the one in Hive", read.Name).
				WithHint("Rename or drop that one, and import again.")
		}
	}
	view.Hive, view.Properties = object.Hive, object.Properties
	s.Store.Put(view)
	return nil
}
