// Package hiveimport runs IMPORT HIVE, which registers a Hive metastore's tables and views as our own, in place.
//
// Each is imported whole or refused with a remedy, and one refusal stops nothing else. Running it again
// takes up what has changed in Hive since, and never drops anything.
//
// Start reading at [Prepare].
package hiveimport

import (
	"cmp"
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/define"
	"github.com/emberhouse/emberhouse/session/command/inspect"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/hivestore"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// outcome is what became of a table or a view.
type outcome string

const (
	imported  outcome = "imported"
	updated   outcome = "updated"
	unchanged outcome = "unchanged"
	refused   outcome = "refused"
)

// Prepare returns a command that gives a row for each table and view.
func Prepare(statement *ast.ImportHive) *task.Command {
	command := inspect.Report("IMPORT HIVE", statement, run, "name", "kind", "outcome", "reason", "remedy")
	command.Writes = true
	return command
}

type importer struct {
	*task.Session
	hive *hivestore.Client
	rows [][]any
	// views wait until every table is there.
	views []*hivestore.Table
}

func run(ctx context.Context, s *task.Session, statement *ast.ImportHive) ([][]any, error) {
	client, err := clientFor(s, statement.URL)
	if err != nil {
		return nil, err
	}
	if statement.URL != "" {
		defer client.Close()
	}
	if statement.DryRun {
		defer s.Store.RollbackTo(s.Store.Savepoint())
	}
	i := &importer{Session: s, hive: client}
	databases, err := client.Databases(ctx)
	for n := 0; n < len(databases) && err == nil; n++ {
		err = i.database(ctx, databases[n])
	}
	if err == nil {
		err = i.allViews(ctx)
	}
	slices.SortFunc(i.rows, func(a, b []any) int { return cmp.Compare(a[0].(string), b[0].(string)) })
	return i.rows, err
}

func clientFor(s *task.Session, url string) (*hivestore.Client, error) {
	if url != "" {
		return hivestore.NewClient(url)
	}
	attached, err := s.Store.Store.Hive()
	if err != nil {
		return nil, err
	}
	return attached.Client, nil
}

// note adds a row. It returns an error only if that ends the whole import.
func (i *importer) note(name, kind string, result outcome, err error) error {
	if err == nil {
		i.rows = append(i.rows, []any{name, kind, string(result), nil, nil})
		return nil
	}
	cause := sqlerr.From(err)
	if cause.State == sqlerr.ConnectionFailure || cause.State == sqlerr.QueryCanceled {
		return err
	}
	remedy := cmp.Or(cause.Hint, "Correct it in Hive and import again, or write it here with CREATE.")
	i.rows = append(i.rows, []any{name, kind, string(refused), cause.Message, remedy})
	return nil
}

func (i *importer) database(ctx context.Context, name string) error {
	if err := i.makeSchema(ctx, name); err != nil {
		return i.note(name, "database", refused, err)
	}
	members, err := i.hive.Tables(ctx, name)
	for n := 0; n < len(members) && err == nil; n++ {
		err = i.member(ctx, name, members[n])
	}
	return err
}

func (i *importer) schema(database string) *warehouse.Entry {
	return i.Store.Schema(catalog.Identifier{Text: database})
}

func (i *importer) makeSchema(ctx context.Context, name string) error {
	if schema := i.schema(name); schema != nil && !schema.Temporary {
		return nil
	}
	database, err := i.hive.Database(ctx, name)
	if err != nil {
		return err
	}
	return define.CreateSchema(ctx, i.Session, &ast.CreateSchema{Name: ast.Name{task.Exactly(name)}, Comment: database.Comment})
}

func (i *importer) member(ctx context.Context, database, name string) error {
	var result outcome
	found, err := i.hive.Table(ctx, database, name)
	if err == nil && found.IsView() {
		i.views = append(i.views, found)
		return nil
	} else if err == nil {
		result, err = i.table(ctx, found)
	}
	return i.note(database+"."+name, "table", result, err)
}

// isAsImported reports whether a table or a view came from Hive, and still has the name that it has there.
func (i *importer) isAsImported(entry *warehouse.Entry) bool {
	return entry.Hive != nil && entry.Hive.Name == entry.Name && i.schema(entry.Hive.Database) == i.Store.Entry(entry.Schema)
}

// compare returns the definition that Hive has, the one that an earlier import made, if any, and how they differ.
func (i *importer) compare(found *hivestore.Table) (*metastore.Object, *warehouse.Entry, outcome, error) {
	object, err := found.Define()
	if err != nil {
		return nil, nil, refused, err
	}
	rivals := i.Store.Members(i.schema(found.Database).ID, catalog.Identifier{Text: found.Name}, metastore.KindTable, metastore.KindView)
	switch {
	case len(rivals) == 0:
		return object, nil, imported, nil
	case !i.isAsImported(rivals[0]) || rivals[0].Kind != object.Kind:
		return nil, nil, refused, sqlerr.New(sqlerr.DuplicateTable, "a %s of that name is here already", rivals[0].Kind).
			WithHint("Rename or drop that one, and import again.")
	case *rivals[0].Hive == *object.Hive:
		return object, rivals[0], unchanged, nil
	}
	return object, rivals[0], updated, nil
}
