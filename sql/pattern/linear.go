package pattern

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// linearEngine matches in time proportional to the text.
type linearEngine struct {
	automaton *automaton
	searcher  *searcher
	// dissector is set where PostgreSQL wants the shortest match. The searcher then has only lazy
	// quantifiers and finds its bounds, and this shares the match out among the groups.
	dissector *searcher
}

// compileLinear returns nil for a pattern that is too large, such as one with a count above 1000.
func (r *Regexp) compileLinear(t *translator) *linearEngine {
	first := newSearcher(string(t.out), !t.java && t.preference == longest)
	if first == nil {
		return nil
	}
	engine := &linearEngine{automaton: newAutomaton(first.program), searcher: first}
	if !t.java && t.preference == shortest {
		lazy, _ := r.translate(target{allLazy: true}) // It has been translated once already.
		engine.searcher = newSearcher(string(lazy.out), false)
		engine.dissector = newSearcher("(?:"+string(t.out)+`)\z`, false)
	}
	return engine
}

func (e *linearEngine) matches(text []byte) bool {
	from, possible := e.searcher.earliest(text, 0)
	return possible && e.automaton.matches(text[from:])
}

func (e *linearEngine) find(text []byte, from int, match Match) bool {
	found := e.searcher.find(text, from, match)
	if found && e.dissector != nil {
		e.dissector.find(text[:match[1]], match[0], match)
	}
	return found
}

// A searcher finds a match and its groups. It tries a [walker], which is quick on ordinary
// patterns, and turns to Go's regexp, which is never slow, when that runs out of steps.
type searcher struct {
	walker
	source string
	// required is text that every match holds. If leads is set, every match begins with it.
	required string
	leads    bool
	// Go's regexp cannot start in the middle of a text, where \A and \b depend on the character
	// before. So inMiddle is given that character too, and consumes it first.
	atStart, inMiddle *regexp.Regexp
}

func newSearcher(source string, longest bool) *searcher {
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return nil
	}
	s := &searcher{walker: newWalker(program, longest), source: source, required: requiredLiteral(parsed)}
	prefix, _ := program.Prefix()
	s.leads = prefix == s.required
	return s
}

// requiredLiteral returns the longest literal that lies on every path through an expression.
func requiredLiteral(e *syntax.Regexp) (longest string) {
	switch {
	case e.Op == syntax.OpLiteral && e.Flags&syntax.FoldCase == 0 && !slices.Contains(e.Rune, utf8.RuneError):
		return string(e.Rune)
	case e.Op == syntax.OpConcat || e.Op == syntax.OpCapture || e.Op == syntax.OpPlus:
		for _, part := range e.Sub {
			if literal := requiredLiteral(part); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

// earliest uses a substring search, which is much faster than any matching, to rule out all or the start of a text.
func (s *searcher) earliest(text []byte, from int) (_ int, possible bool) {
	at := kernel.Index(vector.AsString(text[from:]), s.required)
	if s.leads {
		from += at
	}
	return from, at >= 0
}

// find leaves match as it was if there is none.
func (s *searcher) find(text []byte, from int, match Match) bool {
	const shortText = 128 // An anchored pattern is tried on one of these in about the time that ruling it out takes.
	if !s.anchored || len(text) > shortText {
		var possible bool
		if from, possible = s.earliest(text, from); !possible {
			return false
		}
	}
	if found, finished := s.walk(text, from, match); finished {
		return found
	}
	if s.atStart == nil {
		s.atStart, s.inMiddle = s.compile("("+s.source+")"), s.compile("(?s:.)("+s.source+")")
	}
	expression := s.atStart
	if from > 0 {
		_, size := utf8.DecodeLastRune(text[:from])
		expression, from = s.inMiddle, from-size
	}
	offsets := expression.FindSubmatchIndex(text[from:])
	if offsets == nil {
		return false
	}
	for i, offset := range offsets[2:] {
		if match[i] = offset; offset >= 0 {
			match[i] += from
		}
	}
	return true
}

func (s *searcher) compile(source string) *regexp.Regexp {
	expression := regexp.MustCompile(source) // The part that users wrote has compiled before.
	if s.longest {
		expression.Longest()
	}
	return expression
}
