package regex

import (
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
		made := function.Implementation{Result: types.Bool, Kernel: likeVarying(recode, call.Env.Dialect)}
		source, hasSource := call.ConstantString(1)
		escape, hasEscape := call.ConstantString(2)
		if hasSource && hasEscape {
			if fixed, err := likeCompiler(recode, call.Env.Dialect)(source, escape); err == nil && !fixed.Dangling {
				made.Kernel, made.NeverFails = likeFixed(fixed), true
			}
		}
		if recode != nil {
			made.Kernel = recoded(recode, made.Kernel)
		}
		return made, nil
	}}.Adjust(function.KeepPadding).Defaulting(usualEscape)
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

// A likeMatcher is one worker's state for patterns that are not known until the kernel runs.
type likeMatcher struct {
	memo    function.Memo[pattern.Like]
	scratch pattern.Like
}

const usualEscape = `\`

func likeVarying(recode recoding, dialect types.Dialect) function.Kernel {
	compile := likeCompiler(recode, dialect)
	return func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		m, sources, escapes := function.Local[likeMatcher](c), args[1], args[2]
		m.memo.Capacity = vector.DefaultBatchSize // A join on LIKE comes back to every pattern of a table.
		if sources.Form == vector.Constant && escapes.Form == vector.Constant {
			if fixed, err := m.memo.Get(sources.StringAt(0), escapes.StringAt(0), compile); err == nil && !fixed.Dangling {
				return likeFixed(fixed)(c, args, n)
			}
		}
		texts := vector.ReadStrings(c.Arena, args[0])
		remembering := func(i int) (bool, error) {
			like, err := m.memo.Get(sources.StringAt(i), escapes.StringAt(i), compile)
			if err != nil {
				return false, err
			}
			return matchLike(like, texts.At(i))
		}
		if escapes.Form != vector.Constant || escapes.StringAt(0) != usualEscape {
			return function.Collect(c, n, remembering)
		}
		// No recoding makes or unmakes a backslash or a wildcard, so whole patterns can take it. An error quotes the one that was given.
		recodedSources := vector.ReadStrings(c.Arena, sources)
		if recode != nil {
			recodedSources = vector.ReadStrings(c.Arena, recode(c.Arena, sources))
		}
		return function.Collect(c, n, func(i int) (bool, error) {
			text, source := texts.At(i), recodedSources.At(i)
			if matches, isPlain := pattern.MatchPlainLike(text, source); isPlain {
				return matches, nil
			}
			if m.scratch.Recompile(vector.AsBytes(source), vector.AsBytes(usualEscape), dialect) != nil {
				return remembering(i)
			}
			return matchLike(&m.scratch, text)
		})
	}
}

func matchLike(like *pattern.Like, text string) (bool, error) {
	matches := like.Match(vector.AsBytes(text))
	if matches && like.Dangling {
		return false, pattern.ErrDanglingEscape
	}
	return matches, nil
}

var literalMarkers = [...]func(*vector.Arena, vector.Strings, string) []bool{
	pattern.Anywhere: textscan.Containing, pattern.AtStart: textscan.StartingWith, pattern.AtEnd: textscan.EndingWith,
}

// likeFixed marks the rows that have the pattern's literal, and matches only those in full.
func likeFixed(like *pattern.Like) function.Kernel {
	place, literal, decides := like.Literal()
	return func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		texts := vector.ReadStrings(c.Arena, args[0])
		matches := literalMarkers[place](c.Arena, texts, literal)
		if !decides {
			for _, row := range vector.Select(c.Arena, matches).Positions(c.Arena, n) {
				matches[row] = like.Match(vector.AsBytes(texts.At(int(row))))
			}
		}
		return vector.Wrap(c.Arena, c.Result, matches), nil
	}
}
