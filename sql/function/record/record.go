// Package record declares Spark's functions on JSON and CSV that is held in strings.
//
// Unlike PostgreSQL's json, such a string may be malformed, which usually gives NULL. Package serde
// does the reading and writing.
package record

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Functions returns the family's declarations.
func Functions() []*function.Definition {
	return slices.Concat(extractions(), jsonConversions(), csvConversions(), inferences())
}

var (
	// onlyString takes no other type, where most of Spark's functions would cast it.
	onlyString  = function.Where(func(t types.Type) bool { return t.Kind == types.KindString })
	typedString = onlyString.Typed()
	text        = function.Of(types.String)
	optionMap   = function.Where(func(t types.Type) bool {
		return t.Kind == types.KindMap && list.SameShape(t, types.Map(types.String, types.String))
	}).Constant()
)
