package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/textscan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func letterCases() []*function.Definition {
	return []*function.Definition{{
		Names:     function.Both("upper").Spark("ucase"),
		Doc:       "Changes letters to capitals. In Spark one letter may become several.",
		Examples:  []function.Example{{SQL: "upper('naïve')", Want: "NAÏVE"}, {SQL: "upper('straße')", Want: "STRASSE", Dialect: types.Spark}},
		Overloads: changingCase('a', unicode.ToUpper, cases.Upper),
	}, {
		Names:     function.Both("lower").Spark("lcase"),
		Doc:       "Changes letters to lower case.",
		Examples:  []function.Example{{SQL: "lower('ÀÉ AND MORE')", Want: "àé and more"}},
		Overloads: changingCase('A', unicode.ToLower, cases.Lower),
	}, {
		Names: function.Both("initcap"),
		Doc: "Gives each word a capital first letter and lowers the rest. In PostgreSQL anything but a letter or digit " +
			"ends a word, and in Spark only a space does.",
		Examples: []function.Example{
			{SQL: "initcap('mary-jane LEE')", Want: "Mary-Jane Lee", Dialect: types.Postgres},
			{SQL: "initcap('mary-jane LEE')", Want: "Mary-jane Lee", Dialect: types.Spark},
		},
		Overloads: []function.Overload{
			capitalizing(unicode.ToUpper, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }).In(types.Postgres),
			capitalizing(unicode.ToTitle, func(c rune) bool { return c == ' ' }).In(types.Spark),
		},
	}}
}

// changingCase flips the case of the 26 ASCII letters from first. Other text is changed letter by
// letter in PostgreSQL, and by Unicode's full rules in Spark.
func changingCase(first byte, simple func(rune) rune, full func(language.Tag, ...cases.Option) cases.Caser) []function.Overload {
	overload := func(otherwise func(dst []byte, s string) []byte) function.Overload {
		return function.Vectorized(func(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
			return textscan.ChangeCase(c.Arena, args[0], first, otherwise).As(c.Arena, c.Result), nil
		}, function.Always(types.String), function.ParamOf[string]()).Infallible()
	}
	return []function.Overload{
		overload(func(dst []byte, s string) []byte { return textscan.AppendMapped(dst, s, simple) }).In(types.Postgres),
		overload(func(dst []byte, s string) []byte {
			if strings.ContainsFunc(s, hasSpecialCasing) {
				return append(dst, full(language.Und).String(s)...)
			}
			return textscan.AppendMapped(dst, s, simple)
		}).In(types.Spark),
	}
}

// hasSpecialCasing is true of every letter whose full case mapping differs from its simple one, and of some others.
func hasSpecialCasing(c rune) bool {
	switch c {
	case 'ß', 'İ', 'ŉ', 'ǰ', 'ΐ', 'Σ', 'ΰ', 'և':
		return true
	}
	return c >= 0x1e96 && c <= 0x1fff || c >= 0xfb00 && c <= 0xfb17
}

func capitalizing(capital func(rune) rune, endsWord func(rune) bool) function.Overload {
	return function.Text1(func(dst []byte, s string) ([]byte, error) {
		previous := ' '
		for _, c := range s {
			if endsWord(previous) {
				dst = utf8.AppendRune(dst, capital(c))
			} else {
				dst = utf8.AppendRune(dst, unicode.ToLower(c))
			}
			previous = c
		}
		return dst, nil
	}).Infallible()
}
