package advice

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
)

// A pattern is tokens in a row, with spaces between. Each is a keyword, a symbol, NAME, NUMBER, STRING or END,
// or a choice of those with bars between. A first ^ ties it to the start of the statement.
type pattern string

// isNear reports whether the pattern covers a token, or ends just before it: a grammar often takes one unknown word for an alias.
// A pattern that is tied to the start need only match there.
func (p pattern) isNear(source *lex.Source, at int) bool {
	parts := strings.Fields(string(p))
	if parts[0] == "^" {
		return matches(source, 0, parts[1:])
	}
	for start := max(at-len(parts), 0); start <= at; start++ {
		if matches(source, start, parts) {
			return true
		}
	}
	return false
}

var kinds = map[lex.Kind]string{lex.Word: "NAME", lex.QuotedName: "NAME", lex.Number: "NUMBER", lex.String: "STRING", lex.End: "END"}

func matches(source *lex.Source, start int, parts []string) bool {
	for i, part := range parts {
		token, choices := source.At(start+i), strings.Split(part, "|")
		isJunk := token.Kind == lex.Junk && slices.Contains(choices, token.Value)
		if !isJunk && !token.IsAny(choices...) && !slices.Contains(choices, kinds[token.Kind]) {
			return false
		}
	}
	return true
}

// String spells the first of each choice, as a hint names the pattern.
func (p pattern) String() string {
	var words []string
	for part := range strings.FieldsSeq(string(p)) {
		first, _, _ := strings.Cut(part, "|")
		words = append(words, strings.ToUpper(first))
	}
	return strings.Join(words, " ")
}
