package jsontext

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/digits"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 1000

// Parse checks that text is one JSON value, as RFC 8259 defines it.
func Parse(text []byte) (Value, error) {
	var check checker
	start := skipSpace(text, 0)
	end := check.value(text, start)
	if err := check.finish(text, end); err != nil {
		return nil, err
	}
	return text[start:end], nil
}

// ParsePrefix returns the valid value that text starts with, whatever follows it, or nil.
func ParsePrefix(text []byte) Value {
	var check checker
	start := skipSpace(text, 0)
	if end := check.value(text, start); end >= 0 {
		return text[start:end]
	}
	return nil
}

// checker validates by recursive descent. Each step takes a position and returns the next, which keeps
// it in a register, or returns the complement of the offending byte's.
type checker struct{ depth int }

// finish takes what the step for the whole value returned, and checks that nothing follows it.
func (c *checker) finish(text []byte, end int) error {
	if end < 0 {
		return c.failure(text, ^end)
	} else if skipSpace(text, end) < len(text) {
		return c.failure(text, end)
	}
	return nil
}

func (c *checker) failure(text []byte, at int) error {
	if c.depth > MaxDepth {
		return sqlerr.New(sqlerr.StatementTooComplex, "JSON is nested more than %d levels deep", MaxDepth)
	}
	err := sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type json")
	if at = skipSpace(text, at); at >= len(text) {
		return err.WithDetail("The input string ended unexpectedly.")
	}
	found, _ := utf8.DecodeRune(text[at:])
	return err.WithDetail("Unexpected %q at byte %d.", found, at+1)
}

func peek(text []byte, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

func (c *checker) value(text []byte, at int) int {
	switch peek(text, at) {
	case '"':
		return checkString(text, at)
	case '{':
		return c.container(text, at, '}')
	case '[':
		return c.container(text, at, ']')
	}
	return checkLiteral(text, at)
}

// checkLiteral checks a number, a boolean or null.
func checkLiteral(text []byte, at int) int {
	switch peek(text, at) {
	case 't':
		return checkWord(text, at, "true")
	case 'f':
		return checkWord(text, at, "false")
	case 'n':
		return checkWord(text, at, "null")
	}
	return checkNumber(text, at)
}

func (c *checker) container(text []byte, at int, closer byte) int {
	if !c.enter() {
		return ^at
	}
	at = skipSpace(text, at+1)
	for more := peek(text, at) != closer; more; {
		if closer == '}' {
			at = c.member(text, at)
		} else {
			at = c.value(text, at)
		}
		if at < 0 {
			return at
		}
		at = skipSpace(text, at)
		if more = peek(text, at) == ','; more {
			at = skipSpace(text, at+1)
		}
	}
	return c.leave(text, at, closer)
}

// enter reports whether one more container may be opened.
func (c *checker) enter() bool {
	c.depth++
	return c.depth <= MaxDepth
}

func (c *checker) leave(text []byte, at int, closer byte) int {
	if c.depth--; peek(text, at) != closer {
		return ^at
	}
	return at + 1
}

func (c *checker) member(text []byte, at int) int {
	_, start := checkKey(text, at)
	if start < 0 {
		return start
	}
	return c.value(text, start)
}

// checkKey returns where a key ends, and where its value starts.
func checkKey(text []byte, at int) (end, next int) {
	if peek(text, at) != '"' {
		return at, ^at
	}
	if end = checkString(text, at); end < 0 {
		return at, end
	}
	colon := skipSpace(text, end)
	if peek(text, colon) != ':' {
		return end, ^colon
	}
	return end, skipSpace(text, colon+1)
}

func checkWord(text []byte, at int, word string) int {
	if len(text)-at < len(word) || string(text[at:at+len(word)]) != word {
		return ^at
	}
	return at + len(word)
}

func checkString(text []byte, at int) int {
	for at++; ; {
		at = plainEnd(text, at)
		switch c := peek(text, at); {
		case c == '"':
			return at + 1
		case c != '\\':
			return ^at
		case unescaped[peek(text, at+1)] != 0:
			at += 2
		case peek(text, at+1) != 'u':
			return ^(at + 1)
		case hexUnit(text[at+2:]) < 0:
			return ^(at + 2)
		default:
			at += len(`\u0000`)
		}
	}
}

func checkNumber(text []byte, at int) int {
	if peek(text, at) == '-' {
		at++
	}
	if peek(text, at) == '0' {
		at++
	} else {
		at = checkDigits(text, at)
	}
	if peek(text, at) == '.' {
		at = checkDigits(text, at+1)
	}
	if peek(text, at)|' ' != 'e' {
		return at
	}
	if sign := peek(text, at+1); sign == '+' || sign == '-' {
		at++
	}
	return checkDigits(text, at+1)
}

func checkDigits(text []byte, start int) int {
	at := start
	for found := 8; found == 8 && uint(at) < uint(len(text)) && at+8 <= len(text); at += found {
		found = digits.InWord(binary.LittleEndian.Uint64(text[at:]))
	}
	for peek(text, at)-'0' <= 9 {
		at++
	}
	if at == start {
		return ^at
	}
	return at
}
