package regex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/pattern"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/textscan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func likes() []*function.Definition {
	binary := function.Of(types.Binary)
	return []*function.Definition{{
		Names: function.Both("like"),
		Doc: "Tells whether a whole string fits a pattern, in which % stands for any characters and _ for one. " +
			"The escape character is a backslash unless given.",
		Examples:  []function.Example{{SQL: "'naïve' LIKE 'n_ï%'", Want: "t"}, {SQL: "'5x' LIKE '5!%' ESCAPE '!'", Want: "f"}},
		Overloads: []function.Overload{like(nil, text), like(widened, binary).In(types.Postgres)},
	}, {
		Names:     function.Both("ilike"),
		Doc:       "Is like without regard to letter case.",
		Examples:  []function.Example{{SQL: "'Café' ILIKE '%FÉ'", Want: "t"}},
		Overloads: []function.Overload{like(lowered, text)},
	}}
}

// A recoding changes texts and patterns alike before they are compared.
type recoding func(a *vector.Arena, texts *vector.Vector) *vector.Vector

func lowered(a *vector.Arena, texts *vector.Vector) *vector.Vector {
	return textscan.ChangeCase(a, texts, 'A', func(dst []byte, s string) []byte { return textscan.AppendMapped(dst, s, unicode.ToLower) })
}

// widened makes each byte a character, so that _ matches one byte.
func widened(a *vector.Arena, texts *vector.Vector) *vector.Vector {
	out := vector.NewBuilder(a, types.String, texts.Len)
	var characters []byte
	for row := range texts.Len {
		characters = characters[:0]
		for _, c := range []byte(texts.StringAt(row)) {
			characters = utf8.AppendRune(characters, rune(c))
		}
		out.AppendBytes(characters)
	}
	return out.Vector()
}

func like(recode recoding, param function.Param) function.Overload {
	return function.Overload{Params: []function.Param{param, param, param}, Bind: func(call *function.Call) (function.Implementation, error) {
		compile := likeCompiler(recode, call.Env.Dialect)
		made := function.Implementation{Result: types.Bool, Kernel: likeEachRow(compile)}
		source, hasSource := call.ConstantString(1)
		escape, hasEscape := call.ConstantString(2)
		if hasSource && hasEscape {
			if fixed, err := compile(source, escape); err == nil && !fixed.Dangling {
				made.Kernel, made.NeverFails = likeFixed(fixed), true
			}
		}
		if recode != nil {
			made.Kernel = recoded(recode, made.Kernel)
		}
		return made, nil
	}}.Adjust(function.KeepPadding).Defaulting(`\`)
}

func likeCompiler(recode recoding, dialect types.Dialect) func(source, escape string) (*pattern.Like, error) {
	return func(source, escape string) (*pattern.Like, error) {
		if dialect == types.Spark && utf8.RuneCountInString(escape) != 1 {
			return nil, sqlerr.New(sqlerr.SyntaxError, "the escape string must have exactly one character")
		}
		like, err := pattern.CompileLike([]byte(source), []byte(escape), dialect)
		if err == nil && recode != nil {
			like.Recode(func(literal string) string { return recode(nil, vector.Of(types.String, literal)).StringAt(0) })
		}
		return like, err
	}
}

func recoded(recode recoding, match function.Kernel) function.Kernel {
	return func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		return match(c, []*vector.Vector{recode(c.Arena, args[0]), args[1], args[2]}, n)
	}
}

func likeEachRow(compile func(source, escape string) (*pattern.Like, error)) function.Kernel {
	return func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		texts, memo := vector.ReadStrings(c.Arena, args[0]), function.Local[function.Memo[pattern.Like]](c)
		memo.Capacity = vector.DefaultBatchSize // A join on LIKE comes back to every pattern of a table.
		return function.Collect(c, n, func(i int) (bool, error) {
			like, err := memo.Get(args[1].StringAt(i), args[2].StringAt(i), compile)
			if err != nil || !like.Match(vector.AsBytes(texts.At(i))) {
				return false, err
			}
			if like.Dangling {
				return false, pattern.ErrDanglingEscape
			}
			return true, nil
		})
	}
}

// likeFixed marks the rows that have the pattern's literal, and matches only those in full.
func likeFixed(like *pattern.Like) function.Kernel {
	place, literal, decides := like.Literal()
	return func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		texts := vector.ReadStrings(c.Arena, args[0])
		matches := markLiteral(c.Arena, texts, place, literal)
		if !decides {
			for _, row := range vector.Select(c.Arena, matches).Positions(c.Arena, n) {
				matches[row] = like.Match(vector.AsBytes(texts.At(int(row))))
			}
		}
		return vector.Wrap(c.Arena, c.Result, matches), nil
	}
}

func markLiteral(a *vector.Arena, texts vector.Strings, place pattern.Place, literal string) []bool {
	if place == pattern.Anywhere && literal != "" {
		return textscan.Containing(a, texts, literal)
	}
	matches := vector.Make[bool](a, len(texts.Views))
	if place == pattern.AtEnd {
		for i := range matches {
			matches[i] = strings.HasSuffix(texts.At(i), literal)
		}
	} else {
		markPrefixes(matches, texts, literal)
	}
	return matches
}

// markPrefixes rules most strings out by the four bytes in their views, without touching the heap.
func markPrefixes(matches []bool, texts vector.Strings, prefix string) {
	want := vector.ViewOf(prefix, 0)
	mask := uint32(uint64(1)<<(8*min(len(prefix), 4)) - 1)
	for i := range matches {
		view := &texts.Views[i]
		matches[i] = view.Prefix&mask == want.Prefix && view.Len >= want.Len && (len(prefix) <= 4 || texts.At(i)[:len(prefix)] == prefix)
	}
}
