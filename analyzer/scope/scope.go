// Package scope holds the names that are visible at a place in a query, and finds what a name means.
//
// A name that is not in double quotes matches exactly or, failing that, the one name that differs only
// in letter case. [Match] is that rule, for things of any sort.
package scope

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/spelling"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Match returns the items that a name means. More than one make it ambiguous.
func Match[T any](items []T, nameOf func(T) string, name catalog.Identifier) []T {
	var exact, loose []T
	for _, item := range items {
		if text := nameOf(item); text == name.Text {
			exact = append(exact, item)
		} else if name.Matches(text) {
			loose = append(loose, item)
		}
	}
	if exact != nil {
		return exact
	}
	return loose
}

// Origin is the stored column that a result column shows unchanged. It is zero for any other.
type Origin struct {
	// Relation is the ID of the table or view, and Column counts its columns from 1.
	Relation uint32
	Column   int
}

// Column is a value with a name.
type Column struct {
	Name  string
	Value expr.Expr
	// Hidden columns can be named, but are not part of *.
	Hidden bool
	Origin Origin
}

// List is some columns in order.
type List struct {
	Columns []*Column

	// byFolded has the first indexed columns of a long list by their names in lower case.
	byFolded map[string][]*Column
	indexed  int
}

// longList is the length from which an index pays for itself.
const longList = 100

func (l *List) candidates(name string) []*Column {
	if len(l.Columns) < longList {
		return l.Columns
	}
	if l.byFolded == nil {
		l.byFolded = make(map[string][]*Column, len(l.Columns))
	}
	for _, column := range l.Columns[l.indexed:] {
		folded := strings.ToLower(column.Name)
		l.byFolded[folded] = append(l.byFolded[folded], column)
	}
	l.indexed = len(l.Columns)
	return l.byFolded[strings.ToLower(name)]
}

// Find returns the column that a name means, or nil. Several are an error, unless they have one value.
func (l *List) Find(name catalog.Identifier) (*Column, error) {
	return pick(l.candidates(name.Text), name)
}

// Has reports whether a name means any column.
func (l *List) Has(name catalog.Identifier) bool {
	return len(Match(l.candidates(name.Text), nameOf, name)) > 0
}

// First returns the first column of a name that [List.Find] found ambiguous.
func (l *List) First(name catalog.Identifier) *Column { return Match(l.Columns, nameOf, name)[0] }

func nameOf(column *Column) string { return column.Name }

func pick(candidates []*Column, name catalog.Identifier) (*Column, error) {
	found := Match(candidates, nameOf, name)
	if visible := slices.IndexFunc(found, func(column *Column) bool { return !column.Hidden }); visible >= 0 {
		found = slices.DeleteFunc(found, func(column *Column) bool { return column.Hidden })
	}
	if len(found) == 0 {
		return nil, nil
	}
	for _, other := range found[1:] {
		if !expr.Same(other.Value, found[0].Value) {
			return nil, sqlerr.New(sqlerr.AmbiguousColumn, "column reference %q is ambiguous", name.Text)
		}
	}
	return found[0], nil
}

// Visible returns the columns that * stands for.
func (l *List) Visible() []*Column {
	return slices.DeleteFunc(slices.Clone(l.Columns), func(column *Column) bool { return column.Hidden })
}

// Table is a name that qualifies columns.
type Table struct {
	// Schema is empty for anything but a stored relation under its own name.
	Schema, Name string
	List
	// Scalar says that the name alone means the only column, not a row of it, as a function's alias does.
	Scalar bool
	// Stored, if not nil, has the columns under their names in the catalog, which a whole row keeps despite aliases.
	Stored *List
	// PrimaryKey has the columns of a stored table's key, which decide all its others.
	PrimaryKey []*Column
	// Presence is set for a table that an outer join may pad. It gives a value that is NULL only in the padding.
	Presence func() expr.Expr
}

// Scope is what a FROM clause, or part of one, makes visible.
type Scope struct {
	// List has the columns that need no qualifier.
	List
	Tables []*Table
	// Used is set once a name has been found here, which tells whether a lateral item is correlated.
	Used bool
}

// Of returns the scope of one relation. Its name may be empty.
func Of(schema, name string, columns []*Column) *Scope {
	return &Scope{List: List{Columns: columns}, Tables: []*Table{{Schema: schema, Name: name, List: List{Columns: columns}}}}
}

// Join returns a scope with the names of both.
func Join(left, right *Scope) *Scope {
	return &Scope{List: List{Columns: slices.Concat(left.Columns, right.Columns)}, Tables: slices.Concat(left.Tables, right.Tables)}
}

// FindTables returns the tables that [[database.]schema.]table means.
func (s *Scope) FindTables(name catalog.Name) []*Table {
	const mostParts = 3
	if len(name) > mostParts {
		return nil
	}
	tables := s.Tables
	if len(name) > 1 {
		schema := name[len(name)-2]
		if strings.EqualFold(schema.Text, "default") {
			schema.Text = "public"
		}
		tables = Match(tables, func(table *Table) string { return table.Schema }, schema)
	}
	return Match(tables, func(table *Table) string { return table.Name }, name[len(name)-1])
}

// FindIn returns the column that a name means among some tables of one name, or nil.
func FindIn(tables []*Table, name catalog.Identifier) (*Column, error) {
	if len(tables) == 1 {
		return tables[0].Find(name)
	}
	var candidates []*Column
	for _, table := range tables {
		candidates = append(candidates, table.candidates(name.Text)...)
	}
	return pick(candidates, name)
}

// Names returns the columns' names.
func Names(columns []*Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

// Values returns the columns' values.
func Values(columns []*Column) []expr.Expr {
	values := make([]expr.Expr, len(columns))
	for i, column := range columns {
		values[i] = column.Value
	}
	return values
}

// Naming gives each column of a plan the name that it was made with.
func Naming(columns []*expr.Column) []*Column {
	block, named := make([]Column, len(columns)), make([]*Column, len(columns))
	for i, column := range columns {
		block[i] = Column{Name: column.Name, Value: column}
		named[i] = &block[i]
	}
	return named
}

// Suggest points an error at an unknown name, and hints at the nearest one that is known.
func Suggest(err *sqlerr.Error, name ast.Identifier, known []string) *sqlerr.Error {
	if guess, ok := spelling.Closest(name.Text, known); ok {
		err = err.WithHint("Did you mean %q?", guess)
	}
	return err.At(name.Pos())
}
