package regex

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/pattern"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func replacements() []*function.Definition {
	return []*function.Definition{{
		Names: function.Postgres("regexp_replace"),
		Doc: `Replaces the first match, or under the flag g each one. \1 stands for a group and \& for the match. ` +
			"Optional arguments are the flags, or else the start, which match (0 for all) and the flags.",
		Examples: []function.Example{
			{SQL: `regexp_replace('a1 b2', '(\w)(\d)', '\2\1', 'g')`, Want: "1a 2b"},
			{SQL: `regexp_replace('one two three', '\w+', 'X', 1, 2)`, Want: "one X three"},
		},
		Overloads: []function.Overload{
			replacing(types.Postgres, byFlags, text).Defaulting(""), replacing(types.Postgres, byNumber, integer, integer, text).Defaulting(1, ""),
		},
	}, {
		Names:     function.Spark("regexp_replace"),
		Doc:       "Replaces each match from an optional start. $1 stands for a group and $0 for the match.",
		Examples:  []function.Example{{SQL: `regexp_replace('a1 b2', r'(\w)(\d)', '$2$1')`, Want: "1a 2b"}},
		Overloads: []function.Overload{replacing(types.Spark, fromPlace, integer).Defaulting(1)},
	}}
}

// A scope says which matches to replace: the nth from a place, or all if n is zero.
type scope struct {
	start, n int32
	flags    string
}

func byFlags(options []*vector.Vector, row int) (scope, error) {
	flags, global := cutGlobal(options[0].StringAt(row))
	if global {
		return scope{1, 0, flags}, nil
	}
	return scope{1, 1, flags}, nil
}

func byNumber(options []*vector.Vector, row int) (scope, error) {
	start, n := options[0].IntAt(row), options[1].IntAt(row)
	switch {
	case start <= 0:
		return scope{}, invalidParameter("start", start)
	case n < 0:
		return scope{}, invalidParameter("n", n)
	}
	flags, _ := cutGlobal(options[2].StringAt(row))
	return scope{int32(start), int32(n), flags}, nil
}

func fromPlace(options []*vector.Vector, row int) (scope, error) {
	start := int32(options[0].IntAt(row))
	if start <= 0 {
		return scope{}, sqlerr.New(sqlerr.DatatypeMismatch, "the position of regexp_replace must be positive, not %d", start)
	}
	return scope{start: start}, nil
}

func replacing(dialect types.Dialect, scopeOf func(options []*vector.Vector, row int) (scope, error), options ...function.Param) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		texts, patterns := vector.ReadStrings(c.Arena, args[0]), newCompiler(c, dialect)
		varies := slices.ContainsFunc(args[1:], func(v *vector.Vector) bool { return v.Form != vector.Constant })
		var r replacer
		return function.CollectText(c, n, func(dst []byte, i int) (_ []byte, err error) {
			if varies || r.compiled == nil {
				if r.scope, err = scopeOf(args[3:], i); err != nil {
					return nil, err
				}
				expression, err := patterns.get(args[1].StringAt(i), r.flags)
				if err != nil {
					return nil, err
				}
				r.compiled = expression
				r.replacement, r.invalid = r.replacements.Get(args[2].StringAt(i), "", r.compileReplacement)
			}
			s, from := texts.At(i), byteOffset(texts.At(i), r.start)
			if dialect == types.Spark && from > 0 {
				if from >= len(s) {
					return append(dst, s...), nil
				}
				dst, s, from = append(dst, s[:from]...), s[from:], 0 // In Spark, ^ matches at the start given.
			}
			return r.replace(dst, vector.AsBytes(s), from)
		})
	}, function.Always(types.String), append([]function.Param{text, text, text}, options...)...)
}

// A replacer is what the arguments other than the text come to.
type replacer struct {
	*compiled
	scope
	replacement *pattern.Replacement
	// invalid is the replacement's fault. Java reads it only when it needs it.
	invalid error
}

func (r *replacer) replace(dst, s []byte, from int) ([]byte, error) {
	done, seen := 0, int32(0)
	err := r.Each(s, from, func(match pattern.Match) bool {
		if seen++; r.invalid == nil && seen >= r.n {
			dst, done = r.replacement.Append(append(dst, s[done:match[0]]...), s, match), match[1]
		}
		return seen != r.n && len(dst) <= function.MaxValueBytes
	})
	if seen > 0 && r.invalid != nil {
		return nil, r.invalid
	}
	return append(dst, s[done:]...), err
}

func (e *compiled) compileReplacement(source, _ string) (*pattern.Replacement, error) {
	replacement, err := e.CompileReplacement(source)
	return &replacement, err
}
