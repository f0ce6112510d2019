package parse

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/hiveql"
	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/analyzer/parse/advice"
	"github.com/emberhouse/emberhouse/analyzer/postgres"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// result is what a grammar made of a statement.
type result struct {
	node        ast.Statement
	grammar     types.Dialect
	sparkSyntax bool
	usesCatalog bool
}

// grammar reads a statement that is to be understood in a dialect.
type grammar func(*lex.Source, types.Dialect) (result, error)

// longInsert is the number of tokens from which an INSERT is worth keeping from pg_query,
// which takes many times our parser's time and memory for each value.
const longInsert = 200

// readStatement reads a statement with the grammar that fits it.
func readStatement(source *lex.Source, dialect types.Dialect) (result, error) {
	if from, to := wrapped(source); from < to {
		return readWrapper(source, from, to, dialect)
	}
	switch claim := hiveql.Claims(source); {
	case source.Has(0, "set") && !source.At(2).IsAny(".", ":"): // PostgreSQL's own settings, which may be lists.
		return firstOf(source, dialect, readPostgres, readHive)
	case claim == hiveql.Exclusive:
		return readHive(source, dialect)
	case dialect == types.Spark, claim == hiveql.Preferred, source.Has(0, "set"), source.Has(0, "insert") && len(source.Tokens) > longInsert:
		return firstOf(source, dialect, readHive, readPostgres)
	case isPlainValues(source, 0), isPlainInsert(source):
		values, err := firstOf(source, dialect, readHive, readPostgres)
		values.sparkSyntax = false
		return values, err
	}
	return firstOf(source, dialect, readPostgres, readHive)
}

// isPlainValues reports whether the tokens from an index on are rows of simple constants, which both grammars read alike.
func isPlainValues(source *lex.Source, from int) bool {
	if !source.Has(from, "values", "(") {
		return false
	}
	for i := from + 1; i < len(source.Tokens); i++ {
		token := source.Tokens[i]
		isConstant := token.Kind == lex.Number || token.Kind == lex.String || token.Kind == lex.Parameter ||
			token.IsAny("date", "timestamp") && source.At(i+1).Kind == lex.String
		if token.Depth > 1 || !isConstant && !token.IsAny("(", ")", ",", "-", "null", "true", "false", "default") {
			return false
		}
	}
	return true
}

// isPlainInsert reports whether a statement is INSERT INTO name (names) and then such rows.
func isPlainInsert(source *lex.Source) bool {
	if !source.Has(0, "insert", "into") || !source.At(2).IsName() {
		return false
	}
	next := 3
	if source.Has(next, ".") {
		next += 2
	}
	if source.Has(next, "(") {
		if slices.ContainsFunc(source.Tokens[next+1:max(source.Skip(next)-1, next+1)], func(t lex.Token) bool { return !t.IsName() && !t.Is(",") }) {
			return false
		}
		next = source.Skip(next)
	}
	return isPlainValues(source, next)
}

// firstOf tries a second grammar if the first finds a syntax error.
func firstOf(source *lex.Source, dialect types.Dialect, first, second grammar) (result, error) {
	read, firstErr := first(source, dialect)
	if !sqlerr.Is(firstErr, sqlerr.SyntaxError) {
		return read, firstErr
	}
	read, secondErr := second(source, dialect)
	if !sqlerr.Is(secondErr, sqlerr.SyntaxError) {
		return read, secondErr
	}
	further, other := byReach(firstErr, secondErr)
	return read, advice.Mixed(source, further, other)
}

// byReach puts first the error of the attempt that understood more. One that is not about syntax understood all.
func byReach(first, second error) (further, other error) {
	if !sqlerr.Is(second, sqlerr.SyntaxError) || sqlerr.From(second).Position > sqlerr.From(first).Position {
		return second, first
	}
	return first, second
}

func readPostgres(source *lex.Source, dialect types.Dialect) (result, error) {
	read, err := postgres.Statement(source, dialect)
	_, isQuery := read.AST.(*ast.Query)
	return result{node: read.AST, grammar: types.Postgres, usesCatalog: read.UsesCatalog && isQuery}, err
}

// readHive reads Spark's grammar. A statement that wraps a query never changes the query's answer,
// so it counts as Spark's syntax only if the query does.
func readHive(source *lex.Source, dialect types.Dialect) (result, error) {
	read := result{grammar: types.Spark, sparkSyntax: true}
	node, err := hiveql.Statement(source, dialect, func(rest *lex.Source) (*ast.Query, error) {
		query, inner, err := readQuery(rest, dialect)
		read.sparkSyntax = inner.sparkSyntax
		return query, err
	})
	read.node = node
	return read, err
}

func readQuery(source *lex.Source, dialect types.Dialect) (*ast.Query, result, error) {
	if !source.At(0).IsAny("select", "with", "values", "table", "from", "map", "reduce", "(") {
		return nil, result{}, source.Unexpected(0)
	}
	read, err := readStatement(source, dialect)
	query, ok := read.node.(*ast.Query)
	if err == nil && !ok {
		err = source.Unexpected(0).WithHint("Expected a query here.")
	}
	return query, read, err
}
