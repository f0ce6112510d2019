package session

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/command"
	"github.com/emberhouse/emberhouse/session/command/inspect"
	"github.com/emberhouse/emberhouse/session/info"
	"github.com/emberhouse/emberhouse/session/reference"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/hivestore"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// compileInspection compiles a SHOW or DESCRIBE that is not about tables. It returns nil for any other statement.
func (t *task) compileInspection(node ast.Statement) (*compiled, error) {
	if describe, ok := node.(*ast.Describe); ok && describe.Kind == ast.FunctionObject {
		return t.describeFunction(describe)
	}
	show, ok := node.(*ast.Show)
	if !ok {
		return nil, nil
	}
	switch show.Kind {
	case ast.ShowFunctions, ast.ShowUserFunctions, ast.ShowSystemFunctions:
		return listing("SHOW", []string{"function"}, matching(t.functionNames(show), show.Pattern)), nil
	case ast.ShowStreams:
		return t.compilePrepared(t.catalog(), func(context.Context, *command.Session) (*command.Command, error) {
			return inspect.Streams(show, t.engine.streams), nil
		})
	case ast.ShowCatalogs:
		catalogs := []string{"spark_catalog"}
		if _, err := t.engine.store.Hive(); err == nil {
			catalogs = slices.Insert(catalogs, 0, hivestore.CatalogName)
		}
		return listing("SHOW", []string{"catalog"}, matching(catalogs, show.Pattern)), nil
	case ast.ShowCurrentSchema:
		t.storedCatalog()
		return listing("SHOW", []string{"catalog", "namespace"}, [][]string{{"spark_catalog", info.SparkSchema(t)}}), nil
	}
	return nil, nil
}

func matching(names []string, pattern *string) (rows [][]string) {
	matches := inspect.Matcher(pattern)
	for _, name := range names {
		if matches(name) {
			rows = append(rows, []string{name})
		}
	}
	return rows
}

func (t *task) functionNames(show *ast.Show) (names []string) {
	if show.Kind != ast.ShowUserFunctions {
		names = t.extensions.registry().Names()
	}
	stored := t.storedCatalog()
	schemas := append(stored.Path(), stored.Schema(catalog.Identifier{Text: "pg_temp"}))
	if show.Schema != nil {
		schemas = []*warehouse.Entry{stored.QualifiedSchema(t.catalogName(show.Schema))}
	}
	for _, entry := range stored.Entries(func(e *warehouse.Entry) bool { return e.Kind == metastore.KindFunction }) {
		if show.Kind != ast.ShowSystemFunctions && slices.Contains(schemas, stored.Entry(entry.Schema)) {
			names = append(names, entry.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (t *task) describeFunction(node *ast.Describe) (*compiled, error) {
	name, lines := node.Name.Last().Lower(), []string(nil)
	if definition, _ := t.extensions.registry().Lookup(name, t.env.Dialect); definition != nil && len(node.Name) == 1 {
		lines = reference.Describe(name, definition, t.env.Dialect, node.Extended)
	}
	for _, defined := range t.catalog().Functions(t.catalogName(node.Name)) {
		lines = append(lines, reference.DescribeDefined(defined)...)
	}
	if lines == nil {
		return nil, sqlerr.New(sqlerr.UndefinedFunction, "function %s does not exist", node.Name).At(node.Name.Pos())
	}
	return listing("DESCRIBE", []string{"function_desc"}, matching(lines, nil)), nil
}
