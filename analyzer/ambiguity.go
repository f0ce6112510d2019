package analyzer

import (
	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// ambiguity gathers the signs that a statement in a PostgreSQL session was written for Spark, and
// would quietly give another answer here than it does there.
type ambiguity struct {
	// sparkOnly is set by syntax, a type's name or a form of a function that PostgreSQL lacks.
	sparkOnly bool
	// difference describes the first operation that the dialects disagree on, and position says where it is.
	difference string
	position   int
}

const (
	integerDivision = "7 / 2 is 3 in PostgreSQL and 3.5 in Spark"
	arraySubscript  = "an array starts at [1] in PostgreSQL and at [0] in Spark"
)

func (b *binder) noteDifference(difference string, position int) {
	if b.depth == 0 && b.ambiguity.difference == "" {
		b.ambiguity.difference, b.ambiguity.position = difference, position
	}
}

func (b *binder) noteSparkOnly() {
	b.ambiguity.sparkOnly = b.ambiguity.sparkOnly || b.depth == 0
}

// keywordsInPostgres are functions that both dialects share because syntax stands for them. Only Spark calls them by name.
var keywordsInPostgres = []string{"struct", "ilike"}

func (b *binder) noteType(name *ast.TypeName) {
	if typename.IsSparkOnly(name) {
		b.noteSparkOnly()
	}
}

func (a ambiguity) err() error {
	if !a.sparkOnly || a.difference == "" {
		return nil
	}
	return sqlerr.New(sqlerr.AmbiguousFunction, "the statement is ambiguous: it uses Spark SQL, and %s", a.difference).
		WithHint("Say which is meant with SET dialect = spark or SET dialect = postgres.").At(a.position)
}
