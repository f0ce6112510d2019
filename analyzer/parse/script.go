package parse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/analyzer/parse/advice"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// script reads the statements of one text in turn.
type script struct {
	text    string
	options Options
	// next is the offset of the statement to read.
	next int
	// tokens counts those of the statements before it.
	tokens int
	// assigned holds what earlier statements of the text will have set by the time that this one runs.
	assigned map[string]string
}

// reading is one way to read the next statement.
type reading struct {
	Statement
	source      *lex.Source
	length      int
	usesCatalog bool
	err         error
}

// statement reads the next statement. An empty one has no AST.
func (s *script) statement() (Statement, error) {
	best := s.read(s.options.Dialect, s.options.Dialect)
	if s.options.Dialect == types.Spark {
		best = s.reconsider(best)
	}
	if best.err != nil {
		return Statement{}, best.err
	}
	if s.tokens += len(best.source.Tokens); s.tokens > lex.MaxTokens {
		return Statement{}, lex.ErrTooLong
	}
	s.next += best.length
	best.End = s.next
	if set, ok := best.AST.(*ast.Set); ok {
		s.assign(set)
	}
	return best.Statement, nil
}

// reconsider tries, in the Spark dialect, the two kinds of statement that take PostgreSQL's quoting.
func (s *script) reconsider(first reading) reading {
	text := s.text[s.next:]
	if first.source != nil {
		text = text[:first.length]
	}
	if lower := ast.Fold(text); strings.Contains(lower, "pg_") || strings.Contains(lower, "information_schema") {
		if catalog := s.read(types.Postgres, types.Postgres); catalog.err == nil && catalog.usesCatalog {
			return catalog
		}
	}
	if !sqlerr.Is(first.err, sqlerr.SyntaxError) || !strings.Contains(text, `"`) {
		return first
	}
	// Double quotes stand where only a name fits.
	second := s.read(types.Postgres, types.Spark)
	if second.err != nil {
		second.err, _ = byReach(first.err, second.err)
	}
	return second
}

// read reads the next statement under one dialect's quoting rules, to be understood in another.
func (s *script) read(quoting, dialect types.Dialect) reading {
	var r reading
	r.source, r.length, r.err = lex.Scan(s.text[s.next:], s.next, quoting)
	if r.err == nil && dialect == types.Spark {
		r.source, r.err = s.substitute(r.source, s.text[s.next:s.next+r.length], quoting)
	}
	if r.err == nil && s.options.Dialect != types.Spark && !s.options.DialectWasSet {
		r.err = s.refuseVariables(s.text[s.next : s.next+r.length])
	}
	if r.err == nil && s.options.Admit != nil && quoting == s.options.Dialect {
		r.err = s.options.Admit(len(r.source.Tokens), r.length)
	}
	if r.err != nil || len(r.source.Tokens) == 0 {
		return r
	}
	r.source.Portable = quoting != dialect
	result, err := readStatement(r.source, dialect)
	if err != nil {
		err = advice.Improve(r.source, err)
	}
	r.usesCatalog, r.err = result.usesCatalog, err
	r.Statement = Statement{
		AST: result.node, Text: r.source.Raw(0, len(r.source.Tokens)), Grammar: result.grammar, Dialect: dialect,
		SparkSyntax: result.sparkSyntax, Parameters: countParameters(r.source),
	}
	return r
}

// countParameters returns the highest $n that the client must give a value for.
func countParameters(source *lex.Source) int {
	// The parameters of PREPARE and CREATE FUNCTION are their own.
	if source.Has(0, "prepare") || source.Has(0, "create") && slices.ContainsFunc([]int{1, 2, 3}, func(i int) bool { return source.Has(i, "function") }) {
		return 0
	}
	highest := 0
	for _, token := range source.Tokens {
		if token.Kind != lex.Parameter {
			continue
		}
		if number, err := strconv.Atoi(token.Value); err == nil {
			highest = max(highest, number)
		}
	}
	return highest
}
