// Package parse turns SQL text into statements, choosing for each the grammar that reads it.
//
// The session's dialect sets the quoting rules and says which grammar is tried first. If that one
// finds a syntax error the other is tried, and if both do, the one that got further is reported.
// script.go holds the rules about quoting, and grammar.go those about grammars.
//
// Start reading at [Statements].
package parse

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/hiveql"
	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Options is the part of a session's state that parsing depends on.
type Options struct {
	Dialect types.Dialect
	// DialectWasSet says that the user chose the dialect, so that no statement is ambiguous.
	DialectWasSet bool
	// Variables looks up the name in ${name}, prefix and all. Only the Spark dialect replaces it. It may be nil.
	Variables func(name string) (value string, found bool)
	// Admit, if not nil, is told a statement's number of tokens and bytes before a grammar reads it. An error ends the parsing.
	Admit func(tokens, length int) error
}

// Statement is one parsed statement. Its positions count from the start of the whole text.
type Statement struct {
	AST ast.Statement
	// Text is the statement's source, without its semicolon.
	Text string
	// Grammar is the grammar that read it.
	Grammar types.Dialect
	// Dialect decides what it means: the session's, or PostgreSQL for a query on the system catalogs.
	Dialect types.Dialect
	// SparkSyntax says that it used syntax that only Spark has.
	SparkSyntax bool
	// Parameters is the highest parameter number in it.
	Parameters int
	// End is the offset at which the next statement starts.
	End int
}

// Statements parses every statement of a text. Empty statements are left out.
func Statements(text string, options Options) ([]Statement, error) {
	return StatementsFrom(text, 0, options)
}

// StatementsFrom is [Statements] for the rest of a text, from some statement's End.
func StatementsFrom(text string, start int, options Options) ([]Statement, error) {
	var statements []Statement
	script := &script{text: text, options: options, next: start}
	for script.next < len(text) {
		statement, err := script.statement()
		if err != nil {
			return nil, err
		}
		if statement.AST != nil {
			statements = append(statements, statement)
		}
	}
	return statements, nil
}

// Query parses a text that holds one query, such as a view's.
func Query(text string, options Options) (*ast.Query, error) {
	statements, err := Statements(text, options)
	if err != nil {
		return nil, err
	}
	if len(statements) == 1 {
		if query, ok := statements[0].AST.(*ast.Query); ok {
			return query, nil
		}
	}
	return nil, sqlerr.New(sqlerr.SyntaxError, "expected one query, not %.100q", text)
}

// StreamingQuery is [Query] for that of a streaming table, in which STREAM and WATERMARK are keywords.
func StreamingQuery(text string, options Options) (*ast.Query, error) {
	statements, err := Statements("CREATE STREAMING TABLE t AS "+text, options)
	if err != nil {
		return nil, err
	}
	return statements[0].AST.(*ast.CreateStream).Table.Query, nil
}

// Expression parses a text that holds one expression, such as a column's default.
func Expression(text string, options Options) (ast.Expr, error) {
	source, length, err := lex.Scan(text, 0, options.Dialect)
	if err != nil {
		return nil, err
	}
	// pg_query reads only statements. In parentheses, nothing after the expression can pass for a clause.
	if end := source.Find(0); end < len(source.Tokens) || length < len(text) {
		return nil, source.Unexpected(end)
	}
	closing := source.At(len(source.Tokens))
	closing.Kind, closing.Value = lex.Symbol, ")"
	opening := lex.Token{Kind: lex.Symbol, Value: "(", Span: int32(len(source.Tokens)) + 1}
	tokens := slices.Concat([]lex.Token{{Kind: lex.Word, Value: "select"}, opening}, source.Tokens, []lex.Token{closing})
	query, _, err := readQuery(source.With(tokens), options.Dialect)
	if err != nil {
		return nil, err
	}
	return query.Body.(*ast.Select).Items[0].Expr, nil
}

// Type parses a type name. Spark's list of fields, as in "a INT, b STRING", is a struct.
func Type(text string) (*ast.TypeName, error) {
	source, length, err := lex.Scan(text, 0, types.Postgres)
	if err != nil {
		return nil, err
	}
	if length < len(text) {
		return nil, source.Unexpected(len(source.Tokens))
	}
	return hiveql.Type(source)
}
