// Package postgres reads PostgreSQL's grammar, with PostgreSQL's own parser (pg_query).
//
// pg_query is given our tokens written out again, not the user's text, so that strings and names
// follow the session's quoting rules. Its tree is then converted to [ast] nodes. Whatever has no
// conversion is refused; nothing that could change an answer is dropped.
//
// Start reading at [Statement].
package postgres

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v5"
	"github.com/pganalyze/pg_query_go/v5/parser"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Result is a statement that was read.
type Result struct {
	AST ast.Statement
	// UsesCatalog says that it names a table or function of pg_catalog or information_schema.
	UsesCatalog bool
}

// Statement reads one statement, to be understood in the given dialect.
func Statement(source *lex.Source, dialect types.Dialect) (Result, error) {
	return (&converter{source: source, dialect: dialect, isShape: isWorthShaping(source)}).read()
}

func (c *converter) read() (Result, error) {
	text, parse := c.render(), pg.Parse
	if c.isShape {
		parse = parseShape
	}
	tree, err := parse(text)
	if err != nil {
		return Result{}, c.explain(err, text)
	}
	if len(tree.Stmts) != 1 {
		return Result{}, c.source.Unexpected(c.source.Find(0, ";"))
	}
	statement := c.statement(tree.Stmts[0].Stmt)
	if c.err != nil {
		return Result{}, c.err
	}
	return Result{AST: statement, UsesCatalog: c.usesCatalog}, nil
}

// converter turns one statement's tree into ours. It keeps the first error and carries on,
// so its methods return nodes alone; after an error those are thrown away.
type converter struct {
	source  *lex.Source
	dialect types.Dialect
	// isShape says that some constants are left blank in the text.
	isShape bool
	// starts holds each token's offset in the text that pg_query was given.
	starts []int32
	// cursor is the token after the last one converted. Names are looked for from there.
	cursor int
	// allowedInto is the clause that makes the statement a SELECT INTO.
	allowedInto *pg.IntoClause
	usesCatalog bool
	err         *sqlerr.Error
}

// render writes the tokens as PostgreSQL text.
func (c *converter) render() string {
	var text strings.Builder
	c.starts = make([]int32, len(c.source.Tokens))
	for i, token := range c.source.Tokens {
		// Symbols that touch stay together: they may spell one of PostgreSQL's longer operators.
		if token.Kind != lex.Symbol || c.source.At(i-1).Kind != lex.Symbol || !c.source.Adjacent(i) {
			text.WriteByte(' ')
		}
		c.starts[i] = int32(text.Len())
		if c.isJSONOption(i) {
			token.Kind = lex.QuotedName
		} else if c.isBlank(i) {
			token.Value = "0"
		}
		text.WriteString(spell(token))
	}
	return text.String()
}

// isJSONOption finds the value in COPY's (FORMAT json). PostgreSQL 16 takes those two words for SQL/JSON's clause, unless one is quoted.
func (c *converter) isJSONOption(index int) bool {
	return c.source.Has(index-1, "format", "json") && c.source.At(index-2).IsAny("(", ",") && c.source.Has(0, "copy")
}

func spell(token lex.Token) string {
	switch token.Kind {
	case lex.String:
		// A zero byte would end the C string. Constants take their values from the tokens.
		return lex.Quote(strings.ReplaceAll(token.Value, "\x00", " "), "'")
	case lex.QuotedName:
		return lex.Quote(token.Value, `"`)
	case lex.HexString:
		return "x" + lex.Quote(token.Value, "'")
	case lex.BitString:
		return "b" + lex.Quote(token.Value, "'")
	case lex.Parameter:
		return "$" + token.Value
	case lex.Hint:
		return ""
	case lex.Junk:
		return "{"
	}
	return token.Value
}

// explain turns pg_query's error, which has no SQLSTATE and counts in characters, into ours.
func (c *converter) explain(err error, text string) error {
	var failure *parser.Error
	if !errors.As(err, &failure) {
		return lex.ErrTooDeep
	}
	offset := 0
	for range failure.Cursorpos - 1 {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	index, message := c.index(int32(offset)), failure.Message
	if offset == len(text) {
		index = len(c.starts)
	}
	state := sqlerr.SyntaxError
	switch {
	case strings.HasPrefix(message, "syntax error"), strings.HasPrefix(message, "trailing junk"):
		return c.source.Unexpected(index)
	case strings.HasPrefix(message, "frame "):
		state = sqlerr.WindowingError
	case strings.HasPrefix(message, "precision for type float"):
		state = sqlerr.InvalidParameterValue
	case strings.Contains(message, "implemented"):
		state = sqlerr.FeatureNotSupported
	}
	return sqlerr.New(state, "%s", message).At(c.source.Position(index).Pos())
}

// index returns the token at one of pg_query's locations, or the cursor for a node that has none.
func (c *converter) index(location int32) int {
	if location < 0 {
		return c.cursor
	}
	index, exact := slices.BinarySearch(c.starts, location)
	if !exact {
		index = max(index-1, 0)
	}
	return index
}

func (c *converter) position(location int32) ast.Position {
	return c.source.Position(c.index(location))
}

// seek moves the cursor to a location, and returns its position.
func (c *converter) seek(location int32) ast.Position {
	c.cursor = c.index(location)
	return c.source.Position(c.cursor)
}

func (c *converter) fail(err *sqlerr.Error) {
	if c.err == nil {
		c.err = err.At(c.source.Position(min(c.cursor, len(c.starts)-1)).Pos())
	}
}

// refuse records that a feature is not supported.
func (c *converter) refuse(format string, args ...any) { c.fail(sqlerr.Unsupported(format, args...)) }

// refuseIf refuses a feature if the statement uses it.
func (c *converter) refuseIf(used bool, feature string) {
	if used {
		c.refuse("%s", feature)
	}
}

// refuseAndAdviseIf is refuseIf with a hint at what to write instead.
func (c *converter) refuseAndAdviseIf(used bool, feature, hint string) {
	if used {
		c.fail(sqlerr.Unsupported("%s", feature).WithHint("%s", hint))
	}
}

// each converts a list.
func each[T any](nodes []*pg.Node, convert func(*pg.Node) T) []T {
	if len(nodes) == 0 {
		return nil
	}
	converted := make([]T, len(nodes))
	for i, node := range nodes {
		converted[i] = convert(node)
	}
	return converted
}
