package json

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var null = jsontext.Value("null")

var subscriptAssignment = &function.Definition{
	Names: function.Postgres("[]="), Extends: true,
	Doc:       "On jsonb it sets a key or an element, and starts an object or an array in place of NULL.",
	Examples:  []function.Example{{SQL: `"[]="('[1]'::jsonb, 2, '9')`, Want: "[1, null, 9]"}},
	Overloads: []function.Overload{assigning(text, "{}"), assigning(integer, "[]")},
}

func assigning(subscript function.Param, empty string) function.Overload {
	return function.Choose([]function.Param{jsonb, subscript, jsonb}, func(call *function.Call) (function.Overload, error) {
		steps := textCells(&function.Call{Env: call.Env, Args: call.Args[:2], Constants: call.Constants[:2]})
		return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			var path []list.Cell
			return collectDocuments(c, n, func(dst []byte, i int) ([]byte, error) {
				whole := documentOr(args[0], i, document(empty))
				if !whole.IsContainer() {
					return nil, invalid("cannot replace existing key")
				}
				path = steps.Collect(path, args[:2], i)
				return change{value: documentOr(args[2], i, null), creates: true, pads: true}.apply(dst, whole, path)
			})
		}, function.Always(types.JSONB)).SeeingNulls(), nil
	})
}

func documentOr(documents *vector.Vector, row int, missing jsontext.Value) jsontext.Value {
	if documents.IsNull(row) {
		return missing
	}
	return document(documents.StringAt(row))
}

// padded adds nulls to an array's elements until one can be set at an index.
func padded(elements []jsontext.Value, index int) ([]jsontext.Value, error) {
	const mostElements = 1 << 20
	switch {
	case index < 0:
		return nil, invalid("the subscript is out of range")
	case index > max(len(elements), mostElements):
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "an assignment cannot pad an array beyond %d elements", mostElements)
	}
	return append(elements, slices.Repeat([]jsontext.Value{null}, max(index-len(elements), 0))...), nil
}
