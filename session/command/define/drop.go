package define

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Drop runs DROP. An external table's files stay where they are.
func Drop(_ context.Context, s *task.Session, statement *ast.Drop) error {
	if statement.Kind == ast.IndexObject {
		return dropIndexes(s, statement)
	}
	var doomed []*warehouse.Entry
	for i, name := range statement.Names {
		entry, err := FindDropped(s, statement, i)
		if err := unlessMissing(s, statement.IfExists, err); err != nil {
			return err
		}
		if entry != nil && (entry.ID < metastore.FirstID || entry.Kind == metastore.KindSchema && entry.Temporary) {
			return sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop schema %s because the server needs it", name)
		}
		if entry != nil {
			doomed = append(doomed, entry)
		}
	}
	return DropAll(s, doomed, statement.Cascade)
}

// dropIndexes looks all the names up first. Once an index has gone its name may lead to another, whose owner nobody has checked.
func dropIndexes(s *task.Session, statement *ast.Drop) error {
	tables := make([]*warehouse.Entry, len(statement.Names))
	for i := range tables {
		var err error
		if tables[i], err = FindDropped(s, statement, i); unlessMissing(s, statement.IfExists, err) != nil {
			return err
		}
	}
	for i, table := range tables {
		if err := unlessMissing(s, statement.IfExists, dropIndex(s, table, statement.Names[i].Last())); err != nil {
			return err
		}
	}
	return nil
}

// FindDropped returns the object that one of a statement's names stands for. For an index that is its table, or nil.
func FindDropped(s *task.Session, statement *ast.Drop, i int) (*warehouse.Entry, error) {
	name := statement.Names[i]
	if statement.Kind == ast.IndexObject {
		return findIndexed(s, name)
	}
	if statement.Temporary {
		name = ast.Name{task.Exactly("pg_temp"), name.Last()}
	}
	var signature []*ast.TypeName
	if i < len(statement.Signatures) {
		signature = statement.Signatures[i]
	}
	return find(s, statement.Kind, name, signature)
}

// DropAll drops some objects and, if it may cascade, whatever needs them.
func DropAll(s *task.Session, doomed []*warehouse.Entry, cascade bool) error {
	for len(doomed) > 0 {
		dropped := map[metastore.ID]bool{}
		for _, entry := range doomed {
			s.Store.Drop(entry.ID)
			dropped[entry.ID] = true
		}
		needing := s.Store.Entries(func(e *warehouse.Entry) bool {
			return dropped[e.Schema] || holdsOn(e, func(id metastore.ID) bool { return dropped[id] })
		})
		if len(needing) > 0 && !cascade {
			return stillNeeded("drop", doomed[0].KindName(), doomed[0].Name, needing[0]).
				WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
		}
		if len(needing) == 1 {
			s.Notify("drop cascades to %s %s", needing[0].KindName(), needing[0].Name)
		} else if len(needing) > 1 {
			s.Notify("drop cascades to %d other objects", len(needing))
		}
		doomed = needing
	}
	return nil
}

// holdsOn reports whether an object is a PostgreSQL view that reads one of some objects.
// A Spark view holds on to nothing: it fails when it is next read.
func holdsOn(view *warehouse.Entry, isWanted func(metastore.ID) bool) bool {
	return view.View.Dialect.Dialect == types.Postgres &&
		slices.ContainsFunc(view.View.Bindings, func(b metastore.Binding) bool { return isWanted(b.Object) })
}

func stillNeeded(verb, kind, name string, dependent *warehouse.Entry) *sqlerr.Error {
	return sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot %s %s %s because other objects depend on it", verb, kind, name).
		WithDetail("The %s %s depends on it.", dependent.KindName(), dependent.Name)
}
