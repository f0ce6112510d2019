// Package define runs DDL: it creates, alters and drops schemas, tables, views and functions.
//
// Each statement builds a new [metastore.Object] and puts it in the transaction, so DDL is undone
// by a rollback like anything else.
package define

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// CreateSchema runs CREATE SCHEMA.
func CreateSchema(ctx context.Context, s *task.Session, statement *ast.CreateSchema) error {
	owner, err := s.User.Find(*cmp.Or(statement.Owner, &ast.Role{Kind: ast.CurrentUser}))
	if err != nil {
		return err
	}
	name := cmp.Or(statement.Name.Last(), task.Exactly(owner.Name))
	if statement.Location != "" {
		return sqlerr.Unsupported("a schema's LOCATION").WithHint("Give each table a LOCATION, or move the warehouse with --warehouse.")
	}
	if len(statement.Name) > 1 && s.Store.QualifiedSchema(append(s.Name(statement.Name[:len(statement.Name)-1]), catalog.Identifier{Text: "default"})) == nil {
		return sqlerr.New(sqlerr.InvalidName, "a schema cannot be inside another: %s", statement.Name).At(statement.Name.Pos())
	}
	if old := s.Store.Schema(s.Name(ast.Name{name})[0]); statement.OrReplace && old != nil && !old.Temporary {
		if err := s.User.RequireOwner(old.Object); err != nil {
			return err
		}
		return attach(ctx, s, old.Object, statement.Source)
	}
	if err := checkSchemaName(s, name); err != nil {
		return unlessExists(s, statement.IfNotExists, err)
	}
	schema := &metastore.Object{ID: s.Store.Store.NewID(), Kind: metastore.KindSchema, Name: name.In(s.Dialect()),
		Comment: statement.Comment, Properties: withOptions(nil, statement.Properties)}
	s.User.Roles.User(owner.ID).Adopt(schema)
	if s.Store.Put(schema); statement.Source.Using == "" {
		return nil
	}
	return attach(ctx, s, schema, statement.Source)
}

func checkSchemaName(s *task.Session, identifier ast.Identifier) error {
	name := s.Name(ast.Name{identifier})[0]
	switch lower := strings.ToLower(name.Text); {
	case s.Store.Schema(name) != nil || lower == "information_schema":
		return sqlerr.New(sqlerr.DuplicateSchema, "schema %q already exists", name.Text)
	case strings.HasPrefix(lower, "pg_"):
		return sqlerr.New(sqlerr.ReservedName, "unacceptable schema name %q", name.Text).
			WithDetail(`The prefix "pg_" is reserved for system schemas.`)
	}
	return nil
}

// unlessExists turns an error about a name that is taken into a notice, under IF NOT EXISTS.
func unlessExists(s *task.Session, ifNotExists bool, err error) error {
	return skipping(s, ifNotExists, err, sqlerr.DuplicateSchema, sqlerr.DuplicateTable, sqlerr.DuplicateFunction,
		sqlerr.DuplicateColumn, sqlerr.DuplicateObject)
}

// unlessMissing turns an error about an unknown name into a notice, under IF EXISTS.
func unlessMissing(s *task.Session, ifExists bool, err error) error {
	return skipping(s, ifExists, err, sqlerr.InvalidSchemaName, sqlerr.UndefinedTable, sqlerr.UndefinedFunction,
		sqlerr.UndefinedColumn, sqlerr.UndefinedObject)
}

func skipping(s *task.Session, allowed bool, err error, states ...sqlerr.State) error {
	if err == nil || !allowed || !slices.Contains(states, sqlerr.From(err).State) {
		return err
	}
	s.Notify("%s, skipping", err)
	return nil
}

// newObject returns an object that has a name, a schema and an owner, but is not yet in the catalog.
func newObject(s *task.Session, kind metastore.Kind, name ast.Name, persistence ast.Persistence) (*metastore.Object, error) {
	schema, err := schemaFor(s, name[:len(name)-1], persistence)
	if err != nil {
		return nil, err
	}
	object := &metastore.Object{ID: s.Store.Store.NewID(), Kind: kind, Schema: schema.ID, Name: name.Last().In(s.Dialect()), Temporary: schema.Temporary}
	s.User.Adopt(object)
	return object, nil
}

// FindSchemaFor returns the schema that a new object would go in, or nil if there is none yet.
func FindSchemaFor(s *task.Session, qualifier ast.Name, persistence ast.Persistence) *warehouse.Entry {
	if isSessions(qualifier, persistence) {
		return s.Store.Schema(catalog.Identifier{Text: "pg_temp"})
	}
	schema, _ := schemaFor(s, qualifier, persistence)
	return schema
}

func isSessions(qualifier ast.Name, persistence ast.Persistence) bool {
	return len(qualifier) == 0 && persistence == ast.Temporary || len(qualifier) > 0 && qualifier.Last().Lower() == "pg_temp"
}

func schemaFor(s *task.Session, qualifier ast.Name, persistence ast.Persistence) (*warehouse.Entry, error) {
	switch {
	case isSessions(qualifier, persistence):
		return s.Store.TemporarySchema(), nil
	case len(qualifier) > 0 && persistence != ast.Permanent:
		return nil, sqlerr.New(sqlerr.InvalidTableDefinition, "cannot create a temporary object in schema %s", qualifier).At(qualifier.Pos())
	case persistence == ast.GlobalTemporary:
		return s.Store.Entry(metastore.GlobalTempSchema), nil
	}
	schema, err := s.Schema(qualifier)
	if err == nil && schema.Temporary {
		return nil, sqlerr.New(sqlerr.ReservedName, "schema %q holds only temporary objects", schema.Name).At(qualifier.Pos())
	}
	return schema, err
}

// rival returns the object that already has the name that another wants, or nil. In the Spark
// dialect, names that differ only in letter case are the same.
func rival(s *task.Session, object *metastore.Object) *warehouse.Entry {
	for _, other := range s.Store.Named(object.Schema, object.Name) {
		candidate := *object
		if s.IsSpark() {
			candidate.Name, candidate.Function.Parameters = other.Name, other.Function.Parameters
		}
		if candidate.Collides(other.Object) {
			return other
		}
	}
	return nil
}

func checkNameIsFree(s *task.Session, object *metastore.Object) error {
	switch other := rival(s, object); {
	case other == nil:
		return nil
	case other.Kind == metastore.KindFunction:
		return sqlerr.New(sqlerr.DuplicateFunction, "function %q already exists", other.Name)
	}
	return sqlerr.New(sqlerr.DuplicateTable, "relation %q already exists", object.Name)
}

// withOptions returns a copy of properties with options set in it.
func withOptions(properties map[string]string, options []ast.Option) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, properties)
	for _, option := range options {
		merged[option.Key] = option.Value
	}
	return merged
}

// Comment runs COMMENT ON.
func Comment(_ context.Context, s *task.Session, statement *ast.Comment) error {
	entry, err := FindCommented(s, statement)
	if err != nil {
		return err
	}
	object := entry.Clone()
	comment := &object.Comment
	if statement.Kind == ast.ColumnObject {
		position, err := s.Column(object, statement.Name.Last())
		if err != nil {
			return err
		}
		comment = &object.Columns[position].Comment
	}
	*comment = statement.Text
	s.Store.Put(object)
	return nil
}

// FindCommented returns the object that a comment is on, or whose column it is on.
func FindCommented(s *task.Session, statement *ast.Comment) (*warehouse.Entry, error) {
	name := statement.Name
	if statement.Kind == ast.ColumnObject {
		if len(name) < 2 {
			return nil, sqlerr.New(sqlerr.SyntaxError, "column name must be qualified").At(name.Pos())
		}
		name = name[:len(name)-1]
	}
	return find(s, statement.Kind, name, nil)
}

// succeed gives an object the owner and the grants of the one that it replaces.
func succeed(object *metastore.Object, old *warehouse.Entry) {
	object.Owner, object.Grants = old.Owner, old.Grants
}

// Transfer gives an object a new owner, who needs no grant on it.
func Transfer(object *metastore.Object, owner metastore.ID) {
	object.Owner, object.Grants = owner, object.Grants.With(owner, "", metastore.OnRelation+metastore.OnSchema)
}

// find looks up an object of a kind. For a column it finds the table or view.
func find(s *task.Session, kind ast.ObjectKind, name ast.Name, signature []*ast.TypeName) (*warehouse.Entry, error) {
	switch kind {
	case ast.SchemaObject:
		return s.Schema(name)
	case ast.FunctionObject:
		return findFunction(s, name, signature)
	case ast.IndexObject, ast.VariableObject:
		return nil, sqlerr.Unsupported("this statement on an %s", kind)
	}
	entry, err := s.Relation(name)
	if err != nil {
		return nil, err
	}
	isView := entry.Kind == metastore.KindView
	// Spark's temporary view over files is a table here, and its DROP TABLE takes a temporary view.
	eitherKind := kind == ast.ColumnObject || entry.Temporary && (entry.IsExternal() || isView && s.IsSpark())
	if !eitherKind && !isOfKind(entry, kind) {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "%q is not a %s", entry.Name, strings.ToLower(kind.String())).
			WithHint("It is a %s.", entry.KindName())
	}
	return entry, nil
}
