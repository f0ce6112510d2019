package hiveql

import (
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Claim is how strongly a statement belongs to this grammar.
type Claim uint8

// The claims, weakest first.
const (
	NoClaim Claim = iota
	// Preferred statements mean the same if PostgreSQL's grammar has to read them.
	Preferred
	// Exclusive statements would be given another meaning by PostgreSQL's grammar.
	Exclusive
)

// Claims looks for Spark's syntax that PostgreSQL's grammar would accept too.
func Claims(source *lex.Source) Claim {
	claim := NoClaim
	if source.Has(0, "show") && source.At(1).IsAny("tables", "views", "schemas", "databases", "namespaces", "catalogs", "functions") || isAboutStreams(source) {
		return Exclusive
	}
	for i, token := range source.Tokens {
		switch {
		case token.Kind == lex.Word && isMisread(source, i):
			return Exclusive
		case token.Kind == lex.Hint, token.Kind == lex.QuotedName && source.StartsWith(i, '`'),
			token.Kind == lex.Symbol && isSparkOperator(source, i):
			claim = Preferred
		}
	}
	return claim
}

// isMisread reports whether the word at an index starts such syntax.
func isMisread(source *lex.Source, index int) bool {
	token, next := source.At(index), source.At(index+1)
	switch {
	case next.Is("join"): // In "a ANTI JOIN b", ANTI would be an alias.
		return token.IsAny("semi", "anti") && !source.At(index-1).IsAny("as", "from", "join", ",", ".", "(") && !isOnlyAlias(source, token.Value)
	case next.Kind == lex.String: // In "INTERVAL '2' MONTHS", so would MONTHS.
		unit := source.At(index + 2)
		return token.Is("interval") && isDurationUnit(unit) && isCountOf(unit, next.Value) && (intervalUnit(unit) == types.NoUnit || unit.Value[len(unit.Value)-1] == 's')
	case next.Is("("):
		return takesLambda(token.Value) && holdsLambda(source, index+1) || takesUnit(source, index) ||
			token.Is("identifier") && source.At(index+2).Kind == lex.String
	}
	return false
}

// isOnlyAlias reports whether a word qualifies a name, and nothing but the word before a JOIN could have declared it.
func isOnlyAlias(source *lex.Source, word string) bool {
	qualifies := false
	for i, token := range source.Tokens {
		switch next := source.At(i + 1); {
		case !token.IsName() || token.Value != word, next.Is("join") && !source.At(i-1).Is("as"):
		case next.Is("."):
			qualifies = true
		default:
			return false
		}
	}
	return qualifies
}

// isCountOf reports whether Spark takes a string as a number of some unit. Only seconds may have a fraction.
func isCountOf(unit lex.Token, text string) bool {
	allowed := "+- 0123456789"
	if intervalUnit(unit) == types.UnitSecond {
		allowed += "."
	}
	return strings.Trim(text, allowed) == ""
}

func holdsLambda(source *lex.Source, open int) bool {
	for comma := source.Find(open+1, ","); source.Has(comma, ","); comma = source.Find(comma+1, ",") {
		if isLambda(source, comma+1) {
			return true
		}
	}
	return false
}

// isSparkOperator finds symbols that PostgreSQL's grammar takes for operators that it has never heard of.
func isSparkOperator(source *lex.Source, index int) bool {
	token := source.At(index)
	return token.IsAny("<=>", "==", "!<", "!>", "|>") || token.Is("!") && !source.At(index+1).IsAny("~", "!")
}
