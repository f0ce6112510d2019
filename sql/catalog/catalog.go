// Package catalog is what the front end and the engine see of storage: names, tables and their rows.
//
// A [Catalog] finds a [Relation] by its name, as of one snapshot. A [Table] is scanned by many
// workers at once. Whatever else a table can do is an interface of its own, which callers test for. A [Connector]
// makes tables of another system's data.
package catalog

import (
	"context"
	"strings"

	"github.com/emberhouse/emberhouse/sql/types"
)

// Catalog resolves names for one statement, against one snapshot and search path.
type Catalog interface {
	// Relation finds a table or a view. It fails with 42P01, suggesting the nearest name, if there is none.
	Relation(ctx context.Context, name Name) (*Relation, error)
	// Files opens a file, a folder or a glob as a table. The format is a lower-case name such as "parquet".
	// Without a path it is that of a [Connector].
	Files(ctx context.Context, format, path string, options map[string]string) (Table, error)
	// Functions returns the SQL functions that users have made under a name.
	Functions(name Name) []*Function
	// CheckScripts fails unless the text that is being read may run a command on the server.
	CheckScripts() error
	// WithSearchPath returns the same catalog as seen by a view or a function that was written under that path.
	WithSearchPath(schemas []string) Catalog
}

// Identifier is one part of a name.
type Identifier struct {
	Text string
	// Exact is set by double quotes. Without it, a name also matches the one that differs only in letter case.
	Exact bool
}

// Matches reports whether the identifier can mean a name, though an exact match would come first.
func (i Identifier) Matches(name string) bool {
	return i.Text == name || !i.Exact && strings.EqualFold(i.Text, name)
}

// Name is [[database.]schema.]object.
type Name []Identifier

// Relation is a table or a view: exactly one of the two is set.
type Relation struct {
	// ID stays the same for as long as the relation exists, and serves as its OID.
	ID           uint32
	Schema, Name string
	Table        Table
	View         *View
	// PrimaryKey has the positions of the key's columns, if the table has one.
	PrimaryKey []int
}

// Source is SQL text with all that is needed to read it again as it was meant.
type Source struct {
	Text       string
	Dialect    types.Dialect
	SearchPath []string
}

// View is a stored query.
type View struct {
	Source
	// Columns are the names and types that it had when it was made.
	Columns []Column
	// Built, if not nil, is the *ast.Query that a program made, and there is no text.
	Built any
	// Scope, if not nil, turns the reader's catalog into the one that the view's names were written for.
	Scope func(reader Catalog) Catalog
}

// Catalog returns where the view's names are looked up.
func (v *View) Catalog(reader Catalog) Catalog {
	if v.Scope == nil {
		return reader.WithSearchPath(v.SearchPath)
	}
	return v.Scope(reader)
}

// Function is a function written in SQL. Its source is an expression or a query.
type Function struct {
	Source
	Name   string
	Params []Column
	// Result is a struct of the columns when ReturnsTable is set.
	Result       types.Type
	ReturnsTable bool
	// Language is "sql", or that of a script, whose source is its statements.
	Language string
	// Strict gives NULL, or no rows, when an argument is NULL.
	Strict bool
	// Resources are what a function in [Java] needs.
	Resources []Resource
}

// Java is the language of a Hive UDF. Its source is the name of its class, and it declares no types.
const Java = "java"

// JavaClause writes what follows AS in the definition of a function in Java.
func (f *Function) JavaClause(quote func(string) string) string {
	clause, separator := quote(f.Text), " USING "
	for _, resource := range f.Resources {
		clause, separator = clause+separator+resource.Kind+" "+quote(resource.Location), ", "
	}
	return clause
}

// Resource is a file that a Spark cluster fetches.
type Resource struct {
	// Kind is JAR, FILE or ARCHIVE.
	Kind     string `json:"kind"`
	Location string `json:"location"`
}

// Column describes a column of a table or a view, or a parameter of a function.
type Column struct {
	Name    string
	Type    types.Type
	NotNull bool
	// Number is what pg_attribute calls it. Zero stands for its position, from 1.
	Number int
	// Default is nil when there is none.
	Default *Source
	// Hidden columns can be named, but are not part of SELECT *.
	Hidden bool
}
