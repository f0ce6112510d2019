package postgres

import (
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/analyzer/lex"
)

// Many clients send one statement again and again with other constants, and pg_query takes longer than a lookup by key.
// So it is given a statement's shape, in which those constants are blank, and its trees are kept. They are never changed.

// A tree's size follows its text's, so these two bound the memory.
const (
	keptShapes   = 128
	longestShape = 1 << 10
)

var trees, _ = lru.New[string, *pg.ParseResult](keptShapes) // It fails only for a size below 1.

func parseShape(text string) (*pg.ParseResult, error) {
	if tree, ok := trees.Get(text); ok {
		return tree, nil
	}
	tree, err := pg.Parse(text)
	if err == nil {
		trees.Add(text, tree)
	}
	return tree, err
}

// isBlank reports whether a token is a constant that pg_query is not shown. It must begin an expression: elsewhere the
// grammar may look at its value, as in float(24), or fold it, as in -5.
func (c *converter) isBlank(index int) bool {
	token := c.source.At(index)
	isConstant := token.Kind == lex.String || token.Kind == lex.Number && token.Value[0] != '0' && strings.Trim(token.Value, "0123456789.") == ""
	return c.isShape && isConstant && c.source.At(index-1).IsAny("=", "<", ">", "<=", ">=", "<>", "!=", "select", "between", "and", "like", "limit", "offset")
}

// isWorthShaping leaves out the statements that have lists of options, in which "=" comes before no expression, and
// those that begin with WITH, whose trees the converter changes.
func isWorthShaping(source *lex.Source) bool {
	return source.At(0).IsAny("select", "update", "delete") && len(source.Raw(0, len(source.Tokens))) <= longestShape
}
