// Package regex declares the functions that match patterns: LIKE, SIMILAR TO and regular expressions.
//
// PostgreSQL's functions read its own syntax of regular expressions, and Spark's read Java's.
// Package pattern compiles both. Each worker remembers the patterns that it has met.
package regex

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/pattern"
	"github.com/emberhouse/emberhouse/sql/textscan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Functions returns the family's declarations.
func Functions() []*function.Definition {
	return slices.Concat(likes(), postgresTests(), postgresExtractions(), sparkFunctions(), replacements(), splits())
}

var (
	text      = function.Of(types.String)
	integer   = function.Of(types.Int32)
	textArray = function.Always(types.Array(types.String))
)

// compiled is a regular expression, with the last replacement string that was used with it.
type compiled struct {
	*pattern.Regexp
	replacements function.Memo[pattern.Replacement]
}

// A compiler gives a kernel the regular expression for each row.
type compiler struct {
	memo    *function.Memo[compiled]
	compile func(source, flags string) (*compiled, error)
}

func newCompiler(c *function.Context, dialect types.Dialect) compiler {
	return compiler{function.Local[function.Memo[compiled]](c), func(source, flags string) (*compiled, error) {
		expression, err := pattern.CompileRegexp(c.Context, source, flags, dialect)
		return &compiled{Regexp: expression}, err
	}}
}

func (c compiler) get(source, flags string) (*compiled, error) {
	return c.memo.Get(source, flags, c.compile)
}

// first compiles a pattern and returns its first match in s, or nil.
func (c compiler) first(s, source, flags string) (*compiled, pattern.Match, error) {
	expression, err := c.get(source, flags)
	if err != nil {
		return nil, nil, err
	}
	match, err := expression.nth(s, 0, 1)
	return expression, match, err
}

// nth returns the nth match from a byte offset, or nil. The match is valid until the next search.
func (e *compiled) nth(s string, from int, n int32) (found pattern.Match, err error) {
	err = e.Each(vector.AsBytes(s), from, func(match pattern.Match) bool {
		if n--; n == 0 {
			found = match
		}
		return n > 0
	})
	return found, err
}

func (e *compiled) count(s string, from int) (count int32, err error) {
	err = e.Each(vector.AsBytes(s), from, func(pattern.Match) bool {
		count++
		return true
	})
	return count, err
}

// group returns a group of a match as a part of s, or [function.ErrNull] if there is no match or it took no part.
func group(s string, match pattern.Match, number int) (string, error) {
	if 2*number >= len(match) || match[2*number] < 0 {
		return "", function.ErrNull
	}
	return s[match[2*number]:match[2*number+1]], nil
}

// byteOffset finds a character's place, counted from 1. Beyond the end of s, it is beyond the end too.
func byteOffset(s string, place int32) int {
	for offset := range s {
		if place--; place == 0 {
			return offset
		}
	}
	return len(s) + min(int(place)-1, 1)
}

// matching declares a test of a string against a pattern, under flags that a third argument may add to.
func matching(dialect types.Dialect, flags string, want bool) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		texts, sources, patterns := vector.ReadStrings(c.Arena, args[0]), function.Arg[string](c, args, 1), newCompiler(c, dialect)
		compile := func(row int) (*compiled, error) {
			if len(args) > 2 {
				return patterns.get(sources[row], args[2].StringAt(row))
			}
			return patterns.get(sources[row], flags)
		}
		var mayMatch []bool // Nil means that any row may.
		if n > 0 && args[1].Form == vector.Constant && args[len(args)-1].Form == vector.Constant {
			if expression, err := compile(0); err == nil && expression.Required() != "" {
				mayMatch = textscan.Containing(c.Arena, texts, expression.Required())
			}
		}
		return function.Collect(c, n, func(i int) (bool, error) {
			if mayMatch != nil && !mayMatch[i] {
				return !want, nil
			}
			expression, err := compile(i)
			if err != nil {
				return false, err
			}
			found, err := expression.Matches(vector.AsBytes(texts.At(i)))
			return found == want, err
		})
	}, function.Always(types.Bool), text, text).Adjust(function.KeepPadding)
}
