package parse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/types"
)

// NumberMarkers writes Spark's parameter markers as $1, $2 and so on. Each ? takes the next number,
// and :name that of its place among the arguments' lower-case names. Without arguments, ? is PostgreSQL's operator.
func NumberMarkers(text string, names []string, quoting types.Dialect) (string, error) {
	source, _, err := lex.Scan(text, 0, quoting)
	if err != nil {
		return "", err
	}
	var numbered strings.Builder
	next, unnamed := int32(0), 0
	for i, token := range source.Tokens {
		number, end := 0, token.End
		followsField := source.At(i-1).IsName() && source.Adjacent(i) // As in struct<a:int>.
		if name := source.At(i + 1); token.Is(":") && name.Kind == lex.Word && !followsField {
			number, end = slices.Index(names, name.Value)+1, name.End
		} else if token.Is("?") && len(names) > 0 {
			unnamed++
			number = unnamed
		}
		if number > 0 {
			numbered.WriteString(text[next:token.Start] + " $" + strconv.Itoa(number) + " ")
			next = end
		}
	}
	return numbered.String() + text[next:], nil
}
