// Package advice says what to write in place of SQL that was refused, when it is a habit from another engine or a usual slip.
//
// It only looks at a statement that has already failed, so it can never change what one means.
// The habits are listed in habits.go. Start reading at [Improve].
package advice

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/spelling"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Improve returns a grammar's error with a hint, if one is known.
func Improve(source *lex.Source, err error) error {
	failure := sqlerr.From(err)
	isSyntax := failure.State == sqlerr.SyntaxError
	if !isSyntax && (failure.State != sqlerr.FeatureNotSupported || failure.Hint != "") {
		return err
	}
	at := indexOf(source, failure.Position)
	for _, h := range habits {
		if h.pattern.isNear(source, at) {
			return failure.WithHint("%s", h.hint)
		}
	}
	if !isSyntax {
		return err
	}
	if keyword, found := misspelled(source, at); found {
		return failure.WithHint("Did you mean %s?", strings.ToUpper(keyword))
	}
	return err
}

// Mixed returns the error of the grammar that got further, with a hint if what stopped it is the other's own syntax.
func Mixed(source *lex.Source, further, other error) error {
	failure := sqlerr.From(further)
	at, otherAt := indexOf(source, failure.Position), indexOf(source, sqlerr.From(other).Position)
	for _, sides := range [][2][]pattern{{onlySpark, onlyPostgres}, {onlyPostgres, onlySpark}} {
		here := slices.IndexFunc(sides[0], func(p pattern) bool { return p.isNear(source, at) })
		there := slices.IndexFunc(sides[1], func(p pattern) bool { return p.isNear(source, otherAt) })
		if here >= 0 && there >= 0 {
			return failure.WithHint("One query cannot mix Spark's own syntax with PostgreSQL's, as %s and %s do. Put one of them in a temporary view.",
				sides[1][there], sides[0][here])
		}
	}
	return further
}

// indexOf returns the token that an error points at, or the count of tokens for the end.
func indexOf(source *lex.Source, position int) int {
	index := 0
	for index < len(source.Tokens) && source.Position(index).Pos() < position {
		index++
	}
	return index
}

// misspelled looks at the word before the error too, since a keyword with a slip in it often passes for an alias.
func misspelled(source *lex.Source, at int) (string, bool) {
	if at == 0 {
		return closest(source.At(0), firstWords)
	}
	if keyword, found := closest(source.At(at), clauseWords); found || source.At(at-2).IsAny(beforeNames...) {
		return keyword, found
	}
	return closest(source.At(at-1), clauseWords)
}

func closest(token lex.Token, keywords []string) (string, bool) {
	if token.Kind != lex.Word || len(token.Value) < len("from") || slices.Contains(keywords, token.Value) {
		return "", false
	}
	// Most names are a few edits from some keyword, so a slip must keep the first letter and nearly the length.
	return spelling.Closest(token.Value, slices.DeleteFunc(slices.Clone(keywords), func(keyword string) bool {
		return keyword[0] != token.Value[0] || max(len(keyword)-len(token.Value), len(token.Value)-len(keyword)) > 1
	}))
}

var (
	firstWords  = strings.Fields("select insert update delete create alter drop describe explain truncate begin commit rollback show with grant revoke copy merge")
	beforeNames = strings.Fields("select from join where on and or by as table into update set , . ( =")
	clauseWords = strings.Fields("from where group order having limit join union values table distinct between partition partitioned overwrite external")
)
