package pattern

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Place says where in a text a literal must be.
type Place uint8

// The places.
const (
	Anywhere Place = iota // %abc%
	AtStart               // abc%
	AtEnd                 // %abc
)

// Like is a compiled LIKE pattern. It is safe for concurrent use.
type Like struct {
	// segments are the stretches between percent signs, so there is always at least one.
	segments []segment
	// Dangling is set for a pattern that ends with its escape character. It then matches the texts
	// for which PostgreSQL would reach that character, and raise [ErrDanglingEscape].
	Dangling bool
}

// A segment matches a fixed number of characters.
type segment []piece

// A piece is a literal and the underscores after it.
type piece struct {
	literal []byte
	skip    int
}

// ErrDanglingEscape is PostgreSQL's complaint about a pattern that ends with its escape character.
var ErrDanglingEscape = &sqlerr.Error{
	State: sqlerr.InvalidEscapeSequence, Message: "LIKE pattern must not end with escape character",
}

// CompileLike compiles a pattern. An empty escape means that there is none.
func CompileLike(source, escape []byte, dialect types.Dialect) (*Like, error) {
	if err := checkEscape(escape); err != nil {
		return nil, err
	}
	like := &Like{segments: []segment{{{}}}}
	for rest := source; len(rest) > 0; {
		var escaped bool
		if len(escape) > 0 {
			rest, escaped = bytes.CutPrefix(rest, escape)
		}
		_, size := utf8.DecodeRune(rest)
		character := rest[:size]
		rest = rest[size:]
		wildcard := string(character) == "%" || string(character) == "_"
		switch {
		case escaped && dialect == types.Spark && !wildcard && !bytes.Equal(character, escape):
			return nil, sqlerr.New(sqlerr.SyntaxError,
				"invalid LIKE pattern %q: the escape character may only precede %%, _ or itself", source)
		case size == 0:
			like.Dangling = true
			like.addWildcard('_')
			like.addWildcard('%')
		case wildcard && !escaped:
			like.addWildcard(character[0])
		default:
			like.addLiteral(character)
		}
	}
	return like, nil
}

func checkEscape(escape []byte) error {
	if utf8.RuneCount(escape) > 1 {
		return sqlerr.New(sqlerr.InvalidEscapeSequence, "invalid escape string").
			WithHint("Escape string must be empty or one character.")
	}
	return nil
}

func (l *Like) addWildcard(wildcard byte) {
	last := l.segments[len(l.segments)-1]
	switch {
	case wildcard == '_':
		last[len(last)-1].skip++
	case len(l.segments) == 1 || !last.isEmpty():
		l.segments = append(l.segments, segment{{}})
	}
}

func (l *Like) addLiteral(character []byte) {
	last := &l.segments[len(l.segments)-1]
	if (*last)[len(*last)-1].skip > 0 {
		*last = append(*last, piece{})
	}
	open := &(*last)[len(*last)-1]
	open.literal = append(open.literal, character...)
}

// Recode passes the pattern's literals through a change that the texts will undergo too, such as lowering.
// The escapes have been read by now, so the change cannot make or unmake one.
func (l *Like) Recode(change func(literal string) string) {
	for _, s := range l.segments {
		for i := range s {
			s[i].literal = []byte(change(string(s[i].literal)))
		}
	}
}

// Literal returns the longest text that every match has, and where. It decides if every text that has it matches.
func (l *Like) Literal() (place Place, literal string, decides bool) {
	s := l.segments
	switch {
	case len(s) == 2 && s[0].isLiteral() && s[1].isEmpty():
		return AtStart, string(s[0][0].literal), true
	case len(s) == 2 && s[0].isEmpty() && s[1].isLiteral():
		return AtEnd, string(s[1][0].literal), true
	case len(s) == 3 && s[0].isEmpty() && s[1].isLiteral() && s[2].isEmpty():
		return Anywhere, string(s[1][0].literal), true
	}
	place, literal = AtStart, string(s[0][0].literal)
	for _, p := range slices.Concat(s...) {
		if len(p.literal) > len(literal) {
			place, literal = Anywhere, string(p.literal)
		}
	}
	return place, literal, false
}

// Match reports whether the whole text fits the pattern. Taking the first place where each middle
// segment fits leaves the most room for the others, so it never has to go back.
func (l *Like) Match(text []byte) bool {
	last := len(l.segments) - 1
	text, ok := l.segments[0].cutPrefix(text)
	if !ok || last == 0 {
		return ok && len(text) == 0
	}
	text, ok = l.segments[last].cutSuffix(text)
	for i := 1; ok && i < last; i++ {
		text, ok = l.segments[i].cutThrough(text)
	}
	return ok
}

func (s segment) isLiteral() bool { return len(s) == 1 && s[0].skip == 0 }

func (s segment) isEmpty() bool { return s.isLiteral() && len(s[0].literal) == 0 }

func (s segment) cutPrefix(text []byte) (rest []byte, ok bool) {
	for i := range s {
		if text, ok = bytes.CutPrefix(text, s[i].literal); !ok {
			return nil, false
		}
		for range s[i].skip {
			if len(text) == 0 {
				return nil, false
			}
			_, size := utf8.DecodeRune(text)
			text = text[size:]
		}
	}
	return text, true
}

func (s segment) cutSuffix(text []byte) (rest []byte, ok bool) {
	for i := len(s) - 1; i >= 0; i-- {
		for range s[i].skip {
			if len(text) == 0 {
				return nil, false
			}
			_, size := utf8.DecodeLastRune(text)
			text = text[:len(text)-size]
		}
		if text, ok = bytes.CutSuffix(text, s[i].literal); !ok {
			return nil, false
		}
	}
	return text, true
}

// cutThrough returns what follows the segment's first occurrence.
func (s segment) cutThrough(text []byte) (rest []byte, ok bool) {
	for len(text) > 0 {
		at := kernel.Index(vector.AsString(text), vector.AsString(s[0].literal))
		if at < 0 {
			break
		}
		if rest, ok = s.cutPrefix(text[at:]); ok {
			return rest, true
		}
		_, size := utf8.DecodeRune(text[at:])
		text = text[at+size:]
	}
	return nil, false
}
