package pattern

import (
	"bytes"
	"slices"
	"strings"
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

// Like is a compiled LIKE pattern. Matching is safe for concurrent use.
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
	like := new(Like)
	return like, like.Recompile(source, escape, dialect)
}

// Recompile replaces the pattern with another, in the same memory.
func (l *Like) Recompile(source, escape []byte, dialect types.Dialect) error {
	if err := checkEscape(escape); err != nil {
		return err
	}
	l.segments, l.Dangling = l.segments[:0], false
	l.addSegment()
	for rest := source; len(rest) > 0; {
		if plain := plainBytes(rest, escape); plain > 0 {
			l.addLiteral(rest[:plain])
			rest = rest[plain:]
			continue
		}
		escaped := len(escape) > 0 && rest[0] == escape[0] && bytes.HasPrefix(rest, escape)
		if escaped {
			rest = rest[len(escape):]
		}
		_, size := utf8.DecodeRune(rest)
		character := rest[:size]
		rest = rest[size:]
		wildcard := string(character) == "%" || string(character) == "_"
		switch {
		case escaped && dialect == types.Spark && !wildcard && !bytes.Equal(character, escape):
			return sqlerr.New(sqlerr.SyntaxError,
				"invalid LIKE pattern %q: the escape character may only precede %%, _ or itself", source)
		case size == 0:
			l.Dangling = true
			l.addWildcard('_')
			l.addWildcard('%')
		case wildcard && !escaped:
			l.addWildcard(character[0])
		default:
			l.addLiteral(character)
		}
	}
	return nil
}

// plainBytes counts the leading bytes that are neither wildcards nor could begin an escape.
func plainBytes(source, escape []byte) int {
	for i, c := range source {
		if c == '%' || c == '_' || len(escape) > 0 && c == escape[0] {
			return i
		}
	}
	return len(source)
}

// isSpecial marks the bytes that mean more than themselves in a pattern whose escape character is a backslash.
var isSpecial = [256]bool{'%': true, '_': true, '\\': true}

// MatchPlainLike matches without compiling, if the pattern is plain: a literal with at most a percent sign at each
// end. Most that vary by row are so, and compiling one takes longer than this. The escape is a backslash.
func MatchPlainLike(text, source string) (matches, isPlain bool) {
	literal, mayStartLater := strings.CutPrefix(source, "%")
	literal, mayGoOn := strings.CutSuffix(literal, "%")
	for i := range len(literal) {
		if isSpecial[literal[i]] {
			return false, false
		}
	}
	switch {
	case mayStartLater && mayGoOn:
		return kernel.Index(text, literal) >= 0, true
	case mayStartLater:
		return strings.HasSuffix(text, literal), true
	case mayGoOn:
		return strings.HasPrefix(text, literal), true
	}
	return text == literal, true
}

func checkEscape(escape []byte) error {
	if len(escape) > 1 && utf8.RuneCount(escape) > 1 {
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
		l.addSegment()
	}
}

// extended lengthens a slice by one element, which has whatever an earlier pattern left there.
func extended[S ~[]E, E any](s S) S { return slices.Grow(s, 1)[:len(s)+1] }

func (l *Like) addSegment() {
	l.segments = extended(l.segments)
	last := &l.segments[len(l.segments)-1]
	*last = (*last)[:0]
	last.addPiece()
}

func (s *segment) addPiece() {
	*s = extended(*s)
	last := &(*s)[len(*s)-1]
	last.literal, last.skip = last.literal[:0], 0
}

func (l *Like) addLiteral(text []byte) {
	last := &l.segments[len(l.segments)-1]
	if (*last)[len(*last)-1].skip > 0 {
		last.addPiece()
	}
	open := &(*last)[len(*last)-1]
	open.literal = append(open.literal, text...)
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
