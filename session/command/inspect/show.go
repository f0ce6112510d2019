package inspect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Show prepares a SHOW of something in the warehouse.
func Show(statement *ast.Show) (*task.Command, error) {
	const tag = "SHOW"
	switch statement.Kind {
	case ast.ShowSchemas:
		return report(tag, statement, showSchemas, "namespace"), nil
	case ast.ShowTables:
		return report(tag, statement, showRelations, "namespace", "tableName", "isTemporary"), nil
	case ast.ShowViews:
		return report(tag, statement, showRelations, "namespace", "viewName", "isTemporary"), nil
	case ast.ShowTableExtended:
		return report(tag, statement, showRelations, "namespace", "tableName", "isTemporary", "information"), nil
	case ast.ShowColumns:
		return report(tag, statement, showColumns, "col_name"), nil
	case ast.ShowPartitions:
		return report(tag, statement, showPartitions, "partition"), nil
	case ast.ShowProperties:
		return report(tag, statement, showProperties, "key", "value"), nil
	case ast.ShowCreateTable:
		return report(tag, statement, showCreate, "createtab_stmt"), nil
	}
	return nil, sqlerr.Unsupported("this form of SHOW")
}

// Matcher returns the test for a LIKE clause, which may be nil.
func Matcher(pattern *string) func(name string) bool {
	if pattern == nil {
		return func(string) bool { return true }
	}
	var choices []*regexp.Regexp
	for choice := range strings.SplitSeq(strings.TrimSpace(*pattern), "|") {
		// Spark reads each choice as a regular expression, and passes over one that is not valid.
		if compiled, err := regexp.Compile("(?i)^(?:" + strings.ReplaceAll(choice, "*", ".*") + ")$"); err == nil {
			choices = append(choices, compiled)
		}
	}
	return func(name string) bool {
		return slices.ContainsFunc(choices, func(choice *regexp.Regexp) bool { return choice.MatchString(name) })
	}
}

func showSchemas(ctx context.Context, s *task.Session, statement *ast.Show) (rows []row, err error) {
	if namesHive(s, statement.Schema, 1) {
		return showHiveDatabases(ctx, s, statement)
	}
	matches := Matcher(statement.Pattern)
	for _, schema := range s.Store.Entries(func(e *warehouse.Entry) bool { return e.Kind == metastore.KindSchema && !e.Temporary }) {
		if name := schemaName(s, schema); matches(name) {
			rows = append(rows, row{name})
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a[0].(string), b[0].(string)) })
	return rows, nil
}

// showRelations lists a schema's tables and views, and then the session's temporary ones.
func showRelations(ctx context.Context, s *task.Session, statement *ast.Show) (rows []row, err error) {
	if namesHive(s, statement.Schema, 2) {
		return showHiveRelations(ctx, s, statement)
	}
	schema, err := s.Schema(statement.Schema)
	if err != nil {
		return nil, err
	}
	matches := Matcher(statement.Pattern)
	entries := s.Store.Entries(func(e *warehouse.Entry) bool {
		isOwn := e.Temporary && e.Schema != metastore.GlobalTempSchema && s.Store.IsVisible(e)
		return e.IsRelation() && (e.Schema == schema.ID || isOwn) && matches(e.Name) &&
			(statement.Kind != ast.ShowViews || e.Kind == metastore.KindView)
	})
	slices.SortFunc(entries, func(a, b *warehouse.Entry) int { return cmp.Compare(a.Name, b.Name) })
	var temporary []row
	for _, entry := range entries {
		var information strings.Builder
		if statement.Kind == ast.ShowTableExtended {
			for _, detail := range details(ctx, s, entry) {
				fmt.Fprintf(&information, "%s: %s\n", detail[0], detail[1])
			}
		}
		if entry.Schema == schema.ID {
			rows = append(rows, row{schemaName(s, schema), entry.Name, entry.Temporary, information.String()})
		} else {
			temporary = append(temporary, row{"", entry.Name, true, information.String()})
		}
	}
	return append(rows, temporary...), nil
}

func showColumns(ctx context.Context, s *task.Session, statement *ast.Show) (rows []row, err error) {
	name := statement.Table
	if len(name) == 1 {
		name = slices.Concat(statement.Schema, name)
	}
	entry, err := find(ctx, s, name)
	if err != nil {
		return nil, err
	}
	for _, column := range entry.Columns {
		rows = append(rows, row{column.Name})
	}
	return rows, nil
}

func showPartitions(ctx context.Context, s *task.Session, statement *ast.Show) (rows []row, err error) {
	paths, err := partitionsOf(ctx, s, statement.Table, statement.Partition)
	for _, path := range paths {
		rows = append(rows, row{path})
	}
	return rows, err
}

func showProperties(ctx context.Context, s *task.Session, statement *ast.Show) (rows []row, err error) {
	entry, err := find(ctx, s, statement.Table)
	if err != nil {
		return nil, err
	}
	if key := statement.Key; key != "" {
		value, found := secret.Options(entry.Properties)[key]
		if !found {
			catalog, schema := namespaceOf(s, entry)
			value = fmt.Sprintf("Table %s.%s.%s does not have property: %s", catalog, schema, entry.Name, key)
		}
		return []row{{key, value}}, nil
	}
	for _, key := range slices.Sorted(maps.Keys(entry.Properties)) {
		rows = append(rows, row{key, secret.Value(key, entry.Properties[key])})
	}
	return rows, nil
}
