package task

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/system"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/spelling"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/hivestore"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Name returns what a written name stands for in the statement's dialect.
func (s *Session) Name(name ast.Name) catalog.Name { return name.ForCatalog(s.Dialect()) }

// Exactly returns an identifier that matches only one spelling.
func Exactly(name string) ast.Identifier {
	return ast.Identifier{Text: name, Quoting: ast.DoubleQuotes}
}

// Schema finds a schema. A nil name stands for the current one.
func (s *Session) Schema(name ast.Name) (*warehouse.Entry, error) {
	if len(name) == 0 {
		if path := s.Store.Path(); len(path) > 0 {
			return path[0], nil
		}
		return nil, sqlerr.New(sqlerr.InvalidSchemaName, "no schema has been selected").
			WithHint("No schema on the search path exists. Name one, or SET search_path.")
	}
	if schema := s.Store.QualifiedSchema(s.Name(name)); schema != nil {
		return schema, nil
	}
	if len(name) == 2 && hivestore.IsCatalog(s.Name(name)[0]) {
		return nil, hivestore.ReadOnly().At(name.Pos())
	}
	state := sqlerr.InvalidSchemaName
	if s.IsSpark() {
		state = sqlerr.UndefinedObject
	}
	return nil, sqlerr.New(state, "schema %q does not exist", s.Name(name)[len(name)-1].Text).At(name.Pos())
}

// Relation finds a table or a view.
func (s *Session) Relation(name ast.Name) (*warehouse.Entry, error) {
	if system.HasRelation(s.Store, s.Name(name)) {
		return nil, sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied: %q is a system catalog", name.Last().Text).At(name.Pos())
	}
	entry, err := s.Store.Require(s.Name(name))
	if err != nil {
		return nil, sqlerr.From(err).At(name.Pos())
	}
	return entry, nil
}

// Table finds a table, and refuses a view.
func (s *Session) Table(name ast.Name) (*warehouse.Entry, error) {
	entry, err := s.Relation(name)
	if err == nil && entry.Kind != metastore.KindTable {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "%q is a view, not a table", entry.Name).At(name.Pos())
	}
	return entry, err
}

// ManagedTable finds a table for an operation that rewrites or deletes its files.
func (s *Session) ManagedTable(name ast.Name, operation string) (*warehouse.Entry, error) {
	entry, err := s.Table(name)
	if err != nil {
		return nil, err
	}
	return entry, RequireManaged(entry.Object, operation)
}

// RequireManaged refuses an operation on an external table.
func RequireManaged(table *metastore.Object, operation string) error {
	if !table.IsExternal() {
		return nil
	}
	if table.IsConnected() {
		return sqlerr.Unsupported("%s on the remote table %q", operation, table.Name).WithHint("Use INSERT or INSERT OVERWRITE, or run it at the source.")
	}
	return sqlerr.Unsupported("%s on the external table %q", operation, table.Name).
		WithHint("Its files are not the server's to change. Copy it with CREATE TABLE ... AS SELECT, or use INSERT OVERWRITE.")
}

// RequireWritable refuses to change the rows of a table that holds a query's result.
func RequireWritable(table *metastore.Object) error {
	if !table.IsMaintained() {
		return nil
	}
	return sqlerr.New(sqlerr.WrongObjectType, "cannot change %s %q", table.KindName(), table.Name).WithHint("Its rows come from its query. Change the sources.")
}

// FindColumn returns the position of the column that a name matches, or -1.
func (s *Session) FindColumn(columns []metastore.Column, name ast.Identifier) int {
	text := name.In(s.Dialect())
	position := slices.IndexFunc(columns, func(c metastore.Column) bool { return c.Name == text })
	if position >= 0 || name.Exact() {
		return position
	}
	differsInCase := func(c metastore.Column) bool { return strings.EqualFold(c.Name, text) }
	position = slices.IndexFunc(columns, differsInCase)
	if slices.ContainsFunc(columns[position+1:], differsInCase) {
		return -1
	}
	return position
}

// Column is [Session.FindColumn] with an error in place of -1.
func (s *Session) Column(relation *metastore.Object, name ast.Identifier) (int, error) {
	if position := s.FindColumn(relation.Columns, name); position >= 0 {
		return position, nil
	}
	text := name.In(s.Dialect())
	err := sqlerr.New(sqlerr.UndefinedColumn, "column %q of relation %q does not exist", text, relation.Name).At(name.Pos())
	names := make([]string, len(relation.Columns))
	for i, column := range relation.Columns {
		names[i] = column.Name
	}
	if guess, found := spelling.Closest(text, names); found {
		err = err.WithHint("Did you mean %q?", guess)
	}
	return 0, err
}

// Columns returns the positions of some columns, none of which may be named twice.
func (s *Session) Columns(relation *metastore.Object, names []ast.Identifier) ([]int, error) {
	positions := make([]int, 0, len(names))
	for _, name := range names {
		position, err := s.Column(relation, name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(positions, position) {
			return nil, RepeatedColumn(relation.Columns[position].Name).At(name.Pos())
		}
		positions = append(positions, position)
	}
	return positions, nil
}

// RepeatedColumn reports a column that is named twice.
func RepeatedColumn(name string) *sqlerr.Error {
	return sqlerr.New(sqlerr.DuplicateColumn, "column %q specified more than once", name)
}

// SelectAll returns SELECT * FROM name.
func SelectAll(name ast.Name) *ast.Query {
	return &ast.Query{Body: &ast.Select{Items: []ast.SelectItem{{Expr: &ast.Star{}}}, From: []ast.Relation{&ast.Table{Name: name}}}}
}
