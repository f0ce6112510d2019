// Package lex cuts SQL text into statements and tokens, for both grammars.
//
// It sees every statement first. What is a string, a name or a comment is decided here, once,
// under the session's quoting rules, so the two grammars can never disagree about it.
//
// Start reading at [Scan].
package lex

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Kind is a class of token.
type Kind uint8

// The kinds of token, with what Value holds.
const (
	End        Kind = iota // Past the last token.
	Word                   // A keyword or a bare name, in lower case.
	QuotedName             // The name inside double quotes or backticks.
	String                 // The string, with escapes decoded.
	HexString              // The digits of X'..'.
	BitString              // The digits of B'..'.
	Number                 // Decimal digits, perhaps with a point, an exponent and one of Spark's suffixes.
	Parameter              // The digits after $.
	Symbol                 // Punctuation or an operator. ">>" is two of them, as it may close two types.
	Hint                   // The inside of a /*+ comment */ that follows SELECT.
	Junk                   // Text that neither grammar has a use for.
)

// Token is one word, literal or symbol.
type Token struct {
	Value string
	// Start and End are byte offsets in the [Source]'s text.
	Start, End int32
	// Span is how many tokens ahead an opening bracket is closed, or zero.
	Span int32
	// Depth is how many brackets enclose the token.
	Depth uint16
	Kind  Kind
}

// Is reports whether the token is the given keyword (in lower case) or symbol.
func (t Token) Is(text string) bool { return t.Value == text && (t.Kind == Word || t.Kind == Symbol) }

// IsAny reports whether the token is one of the given keywords or symbols.
func (t Token) IsAny(texts ...string) bool {
	return (t.Kind == Word || t.Kind == Symbol) && slices.Contains(texts, t.Value)
}

// IsName reports whether the token could be an identifier.
func (t Token) IsName() bool { return t.Kind == Word || t.Kind == QuotedName }

// Source is one statement, or a part of one, as tokens.
type Source struct {
	Tokens []Token
	// Portable asks [Source.Text] for text that means the same under Spark's quoting rules.
	Portable bool
	// Relations have been read already. The name at each one's position only holds its place.
	Relations map[ast.Position]ast.Relation

	text string
	// base is the offset of text in what the user sent.
	base int
	// splices made text from what the user sent.
	splices []placedSplice
}

// At returns a token, or one of kind [End] if there is none at that index.
func (s *Source) At(index int) Token {
	if uint(index) < uint(len(s.Tokens)) {
		return s.Tokens[index]
	}
	if len(s.Tokens) == 0 {
		return Token{}
	}
	end := s.Tokens[len(s.Tokens)-1].End
	return Token{Start: end, End: end}
}

// Has reports whether the given keywords or symbols follow one another from an index.
func (s *Source) Has(index int, texts ...string) bool {
	for i, text := range texts {
		if at := uint(index + i); at >= uint(len(s.Tokens)) || !s.Tokens[at].Is(text) {
			return false
		}
	}
	return true
}

// Skip returns the index after a token or, if it opens a bracket, after the closing one.
func (s *Source) Skip(index int) int { return index + int(s.At(index).Span) + 1 }

// Find returns the index of the first of some keywords or symbols from an index on, passing over
// brackets. Failing that, it returns the index where the enclosing bracket or the source ends.
func (s *Source) Find(index int, texts ...string) int {
	for index < len(s.Tokens) && !s.Tokens[index].IsAny(texts...) && !s.Tokens[index].IsAny(")", "]") {
		index = s.Skip(index)
	}
	return index
}

// Adjacent reports whether a token touches the one before it.
func (s *Source) Adjacent(index int) bool { return s.At(index-1).End == s.At(index).Start }

// With returns a source of other tokens from the same text.
func (s *Source) With(tokens []Token) *Source {
	part := *s
	part.Tokens = tokens
	return &part
}

// Position returns where a token is in what the user sent.
func (s *Source) Position(index int) ast.Position {
	return ast.Position(s.positionOf(int(s.At(index).Start)))
}

// Raw returns the tokens from one index up to another, as they were written.
func (s *Source) Raw(from, to int) string {
	if from >= to || from >= len(s.Tokens) {
		return ""
	}
	return s.text[s.At(from).Start:s.At(to-1).End]
}

// Spelling returns one token as it was written.
func (s *Source) Spelling(index int) string { return s.Raw(index, index+1) }

// Text returns the tokens from one index up to another as text to be stored and parsed again.
func (s *Source) Text(from, to int) string {
	if !s.Portable {
		return s.Raw(from, to)
	}
	var text strings.Builder
	for i := from; i < min(to, len(s.Tokens)); i++ {
		token := s.Tokens[i]
		if i > from && !s.Adjacent(i) {
			text.WriteByte(' ')
		}
		switch token.Kind {
		case QuotedName:
			text.WriteString(Quote(token.Value, "`"))
		case String:
			text.WriteString(Quote(strings.ReplaceAll(token.Value, `\`, `\\`), "'"))
		default:
			text.WriteString(s.Spelling(i))
		}
	}
	return text.String()
}

// Quote puts text between two marks, doubling any inside it.
func Quote(text, mark string) string {
	return mark + strings.ReplaceAll(text, mark, mark+mark) + mark
}

// Identifier returns the name at an index.
func (s *Source) Identifier(index int) ast.Identifier {
	name := ast.Identifier{Position: s.Position(index), Text: s.Spelling(index)}
	if token := s.At(index); token.Kind == QuotedName {
		name.Quoting = ast.DoubleQuotes
		if name.Text[0] == '`' {
			name.Quoting = ast.Backticks
		}
		name.Text = token.Value
	}
	return name
}

// StartsWith reports whether a token is written with the given first character, such as a kind of quote.
func (s *Source) StartsWith(index int, first byte) bool {
	return uint(index) < uint(len(s.Tokens)) && s.text[s.Tokens[index].Start] == first
}

// Unexpected returns a syntax error at a token.
func (s *Source) Unexpected(index int) *sqlerr.Error {
	if index >= len(s.Tokens) {
		return sqlerr.New(sqlerr.SyntaxError, "syntax error at end of input").At(s.Position(index).Pos())
	}
	return sqlerr.New(sqlerr.SyntaxError, `syntax error at or near "%.100s"`, s.Spelling(index)).At(s.Position(index).Pos())
}
