// Package ambiguity keeps a query that was written for Spark from quietly giving another answer in a PostgreSQL session.
//
// A statement is refused if it has something that only Spark has, and also an operation that the dialects disagree on.
// The analyzer notes both in the statement's [Signs] as it meets them.
package ambiguity

import (
	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// A Difference is an operation that the dialects disagree on, in the words of the error.
type Difference string

// The differences.
const (
	IntegerDivision Difference = "7 / 2 is 3 in PostgreSQL and 3.5 in Spark"
	ArraySubscript  Difference = "an array starts at [1] in PostgreSQL and at [0] in Spark"
)

// Signs are what has been met in one statement. Nil takes no notes: it is for text whose dialect is not in doubt.
type Signs struct {
	sparkOnly bool
	// difference is the first that was met, and position says where.
	difference Difference
	position   int
}

// NoteSparkOnly records syntax, a type's name or a form of a function that PostgreSQL lacks.
func (s *Signs) NoteSparkOnly() {
	if s != nil {
		s.sparkOnly = true
	}
}

// NoteType records a type's name if PostgreSQL lacks it.
func (s *Signs) NoteType(name *ast.TypeName) {
	if typename.IsSparkOnly(name) {
		s.NoteSparkOnly()
	}
}

// Note records a difference.
func (s *Signs) Note(difference Difference, position int) {
	if s != nil && s.difference == "" {
		s.difference, s.position = difference, position
	}
}

// Err returns the refusal, or nil if there is no cause for one.
func (s *Signs) Err() error {
	if s == nil || !s.sparkOnly || s.difference == "" {
		return nil
	}
	return sqlerr.New(sqlerr.AmbiguousFunction, "the statement is ambiguous: it uses Spark SQL, and %s", s.difference).
		WithHint("Say which is meant with SET dialect = spark or SET dialect = postgres.").At(s.position)
}
