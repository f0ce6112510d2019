package lex

import (
	"math"
	"strings"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Scan reads the first statement of a text under one dialect's quoting rules, and returns how many
// bytes it took, with its semicolon. The text starts at offset base in what the user sent.
func Scan(text string, base int, quoting types.Dialect) (*Source, int, error) {
	return scan(&Source{text: text, base: base}, quoting)
}

func scan(source *Source, quoting types.Dialect) (*Source, int, error) {
	s, text := scanner{Source: source, spark: quoting == types.Spark}, source.text
	if len(text) > math.MaxInt32 {
		return nil, 0, sqlerr.New(sqlerr.ProgramLimitExceeded, "statement is longer than 2 GB")
	}
	const bytesPerToken, mostExpected = 4, 64
	likely, _, _ := strings.Cut(text[:min(len(text), mostExpected*bytesPerToken)], ";") // The text may be a whole script.
	s.Tokens = make([]Token, 0, len(likely)/bytesPerToken+2)
	for s.skipBlanks(); s.err == nil && s.next < len(text); s.skipBlanks() {
		if text[s.next] == ';' && !s.inAtomicBody {
			s.next++
			break
		}
		s.start = s.next
		s.add(s.token())
	}
	if s.err != nil {
		return nil, 0, s.err
	}
	return s.Source, s.next, checkDepth(s.Source)
}

type scanner struct {
	*Source
	spark bool
	// The token being read is text[start:next].
	start, next int
	// open holds the indexes of the brackets that are not closed yet.
	open []int
	// inAtomicBody is set between BEGIN ATOMIC and its END, where semicolons do not end the statement.
	inAtomicBody bool
	err          *sqlerr.Error
}

// fail records the first error, and ends the scan.
func (s *scanner) fail(state sqlerr.State, message string) {
	if s.err == nil {
		s.err = sqlerr.New(state, "%s", message).At(s.positionOf(s.start))
	}
	s.next = len(s.text)
}

// peek returns the byte some way ahead, or zero at the end.
func (s *scanner) peek(ahead int) byte {
	if s.next+ahead < len(s.text) {
		return s.text[s.next+ahead]
	}
	return 0
}

func (s *scanner) skipWhile(matches func(byte) bool) {
	for s.next < len(s.text) && matches(s.text[s.next]) {
		s.next++
	}
}

func (s *scanner) add(kind Kind, value string) {
	token, index := Token{Kind: kind, Value: value, Start: int32(s.start), End: int32(s.next)}, len(s.Tokens)
	if last := len(s.open) - 1; last >= 0 && token.IsAny(")", "]") {
		s.Tokens[s.open[last]].Span = int32(index - s.open[last])
		s.open = s.open[:last]
	}
	token.Depth = uint16(len(s.open))
	switch {
	case token.IsAny("(", "["):
		s.open = append(s.open, index)
	case token.Is("atomic") && s.Has(index-1, "begin") && s.Has(0, "create"):
		s.inAtomicBody = true
	case token.Is("end") && s.At(index-1).IsAny(";", "atomic"):
		s.inAtomicBody = false
	}
	if s.Tokens = append(s.Tokens, token); len(s.Tokens) > MaxTokens {
		s.err = ErrTooLong
	}
}

func (s *scanner) skipBlanks() {
	for {
		s.skipWhile(isSpace)
		switch {
		case s.peek(0) == '-' && s.peek(1) == '-':
			s.skipWhile(func(c byte) bool { return c != '\n' && c != '\r' })
		case s.peek(0) == '/' && s.peek(1) == '*':
			s.blockComment()
		default:
			return
		}
	}
}

// blockComment passes over a comment, which may hold others, and keeps it if it is a hint.
func (s *scanner) blockComment() {
	s.start = s.next
	s.next += 2
	for depth := 1; depth > 0; {
		switch {
		case s.next >= len(s.text):
			s.fail(sqlerr.SyntaxError, "unterminated /* comment")
			return
		case s.peek(0) == '/' && s.peek(1) == '*':
			depth, s.next = depth+1, s.next+2
		case s.peek(0) == '*' && s.peek(1) == '/':
			depth, s.next = depth-1, s.next+2
		default:
			s.next++
		}
	}
	if last := s.At(len(s.Tokens) - 1); s.text[s.start+2] == '+' && (last.Is("select") || last.Kind == Hint) {
		s.add(Hint, s.text[s.start+3:s.next-2])
	}
}

func (s *scanner) token() (Kind, string) {
	if kind, value := s.quotedToken(); kind != End {
		return kind, value
	}
	switch c := s.peek(0); {
	case isLetter(c):
		s.skipWhile(isNamePart)
		return Word, ast.Fold(s.text[s.start:s.next])
	case isDigit(c), c == '.' && isDigit(s.peek(1)) && !s.followsName():
		return s.number()
	case c == '$':
		return s.dollar()
	}
	return Symbol, s.symbol()
}

// followsName tells the dot of t.1st from that of .1.
func (s *scanner) followsName() bool {
	last := s.At(len(s.Tokens) - 1)
	return s.spark && last.IsName() && int(last.End) == s.next
}

// longSymbols has each symbol before any that it starts with.
var longSymbols = [...]string{"<=>", "<=", ">=", "<>", "!=", "==", "||", "->", "=>", "::", "<<", "|>", "!<", "!>"}

func (s *scanner) symbol() string {
	rest := s.text[s.next:]
	if strings.IndexByte("<>!=|-:", rest[0]) >= 0 {
		for _, symbol := range longSymbols {
			if strings.HasPrefix(rest, symbol) {
				s.next += len(symbol)
				return symbol
			}
		}
	}
	if rest[0] == 0 {
		s.fail(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": 0x00`)
		return ""
	}
	s.next++
	return rest[:1]
}

// dollar reads a parameter, a $tag$ string $tag$ or a ${variable} that was given no value.
func (s *scanner) dollar() (Kind, string) {
	s.next++
	if isDigit(s.peek(0)) {
		s.skipWhile(isDigit)
		return Parameter, s.text[s.start+1 : s.next]
	}
	s.skipWhile(func(c byte) bool { return isLetter(c) || isDigit(c) })
	if s.peek(0) != '$' {
		return Junk, s.text[s.start:s.next]
	}
	s.next++
	tag := s.text[s.start:s.next]
	value, _, closed := strings.Cut(s.text[s.next:], tag)
	s.next += len(value) + len(tag)
	if !closed {
		s.fail(sqlerr.SyntaxError, "unterminated dollar-quoted string")
	}
	return String, value
}

func isSpace(c byte) bool    { return c == ' ' || '\t' <= c && c <= '\r' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return 'a' <= lower(c) && lower(c) <= 'z' || c == '_' || c >= 0x80 }
func isNamePart(c byte) bool { return isLetter(c) || isDigit(c) || c == '$' }

// lower folds an ASCII letter. It garbles other bytes, but never into a letter.
func lower(c byte) byte { return c | 0x20 }
