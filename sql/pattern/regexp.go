// Package pattern compiles LIKE patterns, SIMILAR TO patterns and regular expressions.
//
// A regular expression is read in its dialect's syntax, Java's or PostgreSQL's, and translated for
// one of two engines: a linear-time one wherever the pattern allows, and otherwise a backtracking
// one that can be cancelled.
//
// Start reading at [CompileLike] or [CompileRegexp].
package pattern

import (
	"bytes"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// MaxRegexpLength is the most bytes that a regular expression may have.
const MaxRegexpLength = 100_000

// Regexp is a compiled regular expression. It keeps scratch space, so each goroutine needs its own.
type Regexp struct {
	ctx           context.Context
	source, flags string
	dialect       types.Dialect
	groups        int
	names         map[string]int
	caveats       caveat

	linear       *linearEngine // Nil if the pattern needs backtracking.
	backtracking *backtrackingEngine
	match        Match
}

// Match holds the byte offsets at which each group starts and ends, or -1 for a group that took no part.
// Group 0 is the whole match.
type Match []int

// Group returns the text of a group, and whether the group took part.
func (m Match) Group(text []byte, group int) ([]byte, bool) {
	if m[2*group] < 0 {
		return nil, false
	}
	return text[m[2*group]:m[2*group+1]], true
}

// CompileRegexp compiles a pattern in the dialect's syntax. Flags are PostgreSQL's option letters.
// Cancelling ctx interrupts a long match.
func CompileRegexp(ctx context.Context, source, flags string, dialect types.Dialect) (*Regexp, error) {
	if len(source) > MaxRegexpLength {
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "a regular expression may have at most %d bytes", MaxRegexpLength)
	}
	r := &Regexp{ctx: ctx, source: source, flags: flags, dialect: dialect}
	t, err := r.translate(target{})
	if err != nil {
		return nil, err
	}
	r.groups, r.names, r.caveats, r.match = t.groups, t.names, t.caveats, make(Match, 2*(t.groups+1))
	// U+FFFD stands for any byte that is not UTF-8, which only the backtracking engine can see.
	if !t.backtracks && !strings.ContainsRune(source, utf8.RuneError) {
		r.linear = r.compileLinear(t)
	}
	if r.linear == nil {
		err = r.compileBacktracking()
	}
	return r, err
}

func (r *Regexp) translate(wanted target) (*translator, error) {
	t := &translator{target: wanted, rest: r.source, java: r.dialect == types.Spark}
	if t.java {
		t.grammar, t.rest, t.names = javaGrammar{t}, removeQuoting(r.source), map[string]int{}
	} else {
		grammar := &postgresGrammar{translator: t}
		if err := grammar.start(r.flags); err != nil {
			return nil, err
		}
		t.grammar = grammar
	}
	if t.alternatives(); t.rest != "" {
		t.fail("parentheses () not balanced")
	}
	if t.problem != "" {
		return nil, r.invalid(t.problem)
	}
	return t, nil
}

func (r *Regexp) invalid(problem string) error {
	state := sqlerr.InvalidRegularExpression
	if r.dialect == types.Spark {
		state = sqlerr.InvalidParameterValue
	}
	return sqlerr.New(state, "invalid regular expression: %s", problem).WithDetail("The pattern is %q.", r.source)
}

// Required returns text that every match contains. It may be empty.
func (r *Regexp) Required() string {
	if r.linear == nil {
		return ""
	}
	return r.linear.searcher.required
}

// Groups is the number of capturing groups.
func (r *Regexp) Groups() int { return r.groups }

// Matches reports whether the pattern matches anywhere in text.
func (r *Regexp) Matches(text []byte) (found bool, err error) {
	if r.isLinearOn(text) {
		return r.linear.matches(text), nil
	}
	if err := r.compileBacktracking(); err != nil {
		return false, err
	}
	return r.backtracking.find(text, 0, undecided, r.match)
}

// Each calls yield for each match that starts at or after a byte offset, until it returns false.
// An empty match may directly follow another match. The Match is valid only during the call.
func (r *Regexp) Each(text []byte, from int, yield func(Match) bool) error {
	linear := r.isLinearOn(text)
	if !linear {
		if err := r.compileBacktracking(); err != nil {
			return err
		}
	}
	for from <= len(text) {
		var found bool
		var err error
		if linear {
			found = r.linear.find(text, from, r.match)
		} else {
			found, err = r.backtracking.find(text, from, r.backtracking.preference, r.match)
		}
		if !found || !yield(r.match) {
			return err
		}
		if from = r.match[1]; from == r.match[0] {
			_, size := utf8.DecodeRune(text[from:])
			from += max(size, 1)
		}
	}
	return nil
}

// A caveat is a kind of text on which an assertion of the linear engine differs from the dialect's.
type caveat uint8

const (
	nonASCII       caveat = 1 << iota // Its word boundaries know only ASCII letters.
	finalLineBreak                    // Java's $ also matches before a line break that ends the text.
	unusualLines                      // Java's lines may end with a carriage return, and empty text has none.
)

func (r *Regexp) isLinearOn(text []byte) bool {
	if r.linear == nil || r.caveats == 0 {
		return r.linear != nil
	}
	last, _ := utf8.DecodeLastRune(text)
	switch {
	case r.caveats&nonASCII != 0 && utf8.RuneCount(text) != len(text):
		return false
	case r.caveats&unusualLines != 0 && (len(text) == 0 || bytes.IndexByte(text, '\r') >= 0):
		return false
	}
	endsLine := last == '\n' || last == '\r' || last == '\u0085' || last == '\u2028' || last == '\u2029'
	return r.caveats&finalLineBreak == 0 || !endsLine
}
