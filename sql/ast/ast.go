// Package ast is the unresolved plan: a statement as it was written, before names and types mean anything.
//
// Both grammars build these same structs, and nothing here depends on the session's dialect:
// literals keep their text, types keep their names, and operators keep their symbols, so that
// the analyzer can give each its meaning. Nodes are always handled by pointer and are never
// changed once built. A nil or empty field is a clause that was left out.
//
// Start reading at [Query], then [Expr] and [Statement].
package ast

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Position is a byte offset in the text given to the parser, counted from 1. Zero means unknown.
type Position int

// Pos returns the position as errors carry it.
func (p Position) Pos() int { return int(p) }

// Quoting says how an identifier was written.
type Quoting uint8

// The ways to write an identifier.
const (
	Bare         Quoting = iota
	Backticks            // Keeps its letter case, but matches like a bare name.
	DoubleQuotes         // Matches exactly.
)

// Identifier is one name. The zero value is a name that was left out.
type Identifier struct {
	Position
	// Text is the spelling as written, without quotes or escapes.
	Text    string
	Quoting Quoting
}

// IsZero reports whether the name was left out.
func (i Identifier) IsZero() bool { return i.Text == "" }

// Exact reports whether the name matches only with the same letter case.
func (i Identifier) Exact() bool { return i.Quoting == DoubleQuotes }

// In returns the name that the identifier stands for: PostgreSQL folds bare names, Spark keeps them.
func (i Identifier) In(dialect types.Dialect) string {
	if dialect == types.Spark || i.Quoting != Bare {
		return i.Text
	}
	return Fold(i.Text)
}

// ForCatalog returns what to look for when the identifier is written in a dialect.
func (i Identifier) ForCatalog(dialect types.Dialect) catalog.Identifier {
	return catalog.Identifier{Text: i.In(dialect), Exact: i.Exact()}
}

// Lower returns the name in lower case unless it is exact, which is how functions and settings are named.
func (i Identifier) Lower() string {
	if i.Exact() {
		return i.Text
	}
	return Fold(i.Text)
}

// Fold lowers ASCII letters only, as PostgreSQL does with bare names.
func Fold(name string) string {
	var folded []byte
	for i := range len(name) {
		if c := name[i]; 'A' <= c && c <= 'Z' {
			if folded == nil {
				folded = []byte(name)
			}
			folded[i] = c + 'a' - 'A'
		}
	}
	if folded == nil {
		return name
	}
	return string(folded)
}

// Name is a name with dots, such as schema.table or table.column.field.
type Name []Identifier

// NewName makes a name of bare parts, all at one position.
func NewName(position Position, parts ...string) Name {
	name := make(Name, len(parts))
	for i, part := range parts {
		name[i] = Identifier{Position: position, Text: part}
	}
	return name
}

// Last returns the final part of a name that is not empty.
func (n Name) Last() Identifier { return n[len(n)-1] }

// ForCatalog is [Identifier.ForCatalog] for each part.
func (n Name) ForCatalog(dialect types.Dialect) catalog.Name {
	parts := make(catalog.Name, len(n))
	for i, part := range n {
		parts[i] = part.ForCatalog(dialect)
	}
	return parts
}

// Pos returns where the name starts.
func (n Name) Pos() int {
	if len(n) == 0 {
		return 0
	}
	return n[0].Pos()
}

// String joins the parts with dots, for messages.
func (n Name) String() string {
	parts := make([]string, len(n))
	for i, part := range n {
		parts[i] = part.Text
	}
	return strings.Join(parts, ".")
}

// TypeName is a type as it was written.
//
// Name is in lower case and has no pg_catalog prefix. Spellings of several words become one:
// "double" (double precision), "varchar", "char", "timestamptz" (WITH TIME ZONE), "timestamp_ntz"
// (WITHOUT TIME ZONE), "timetz" and "varbit". Other names stay as written ("int", "integer",
// "float", "decimal", "timestamp"). The quoted one-byte type is `"char"`, with its quotes.
// Both int[] and ARRAY<int> are "array" with one field.
type TypeName struct {
	Position
	Name string
	// IsStandard says that Name is short for the standard's words: DOUBLE PRECISION or TIMESTAMP WITHOUT TIME ZONE.
	IsStandard bool
	// Modifiers are the numbers in parentheses.
	Modifiers []int
	// From and To are an interval's units. They are equal when only one was given.
	From, To types.IntervalUnit
	// Fields holds an array's element, a map's key and value, or a struct's fields.
	Fields []TypeField
	// Resolved, which only a program sets, is the type itself. Name is then for showing.
	Resolved *types.Type
}

// TypeField is a part of a nested type. Only a struct's fields have names.
type TypeField struct {
	Name    Identifier
	Type    *TypeName
	NotNull bool
	Comment string
}

// Source is an expression that the catalog stores, and so needs as text too.
type Source struct {
	Expr Expr
	Text string
}
