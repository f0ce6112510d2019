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

func edits() []*function.Definition {
	return []*function.Definition{{
		Names: function.Both("||").Postgres("jsonb_concat"), Extends: true,
		Doc:       "On jsonb it merges two objects, and joins anything else as arrays.",
		Examples:  []function.Example{{SQL: `'{"a": 1, "b": 2}'::jsonb || '{"b": 3}'`, Want: `{"a": 1, "b": 3}`, Dialect: types.Postgres}},
		Overloads: []function.Overload{function.Vectorized(merge, function.Always(types.JSONB), jsonb, jsonb)},
	}, {
		Names: function.Both("-").Postgres("jsonb_delete"), Extends: true,
		Doc:       "On jsonb it removes keys, equal strings from an array, or the element at an index.",
		Examples:  []function.Example{{SQL: `'{"a": 1, "b": 2}'::jsonb - 'a'`, Want: `{"b": 2}`, Dialect: types.Postgres}},
		Overloads: []function.Overload{removingKeys(text), removingKeys(textArray), editing(removeIndex, integer)},
	}, {
		Names:     function.Postgres("#-", "jsonb_delete_path"),
		Doc:       "Removes the value at a path.",
		Examples:  []function.Example{{SQL: `'{"a": [1, 2]}'::jsonb #- '{a,0}'`, Want: `{"a": [2]}`}},
		Overloads: []function.Overload{editing(func([]*vector.Vector, int) (change, error) { return change{}, nil }, textArray)},
	}, {
		Names:    function.Postgres("jsonb_set"),
		Doc:      "Replaces the value at a path. A last step that is missing is added, unless a fourth argument is false.",
		Examples: []function.Example{{SQL: `jsonb_set('{"a": [1]}', '{a,5}', '2')`, Want: `{"a": [1, 2]}`}},
		Overloads: []function.Overload{editing(func(args []*vector.Vector, row int) (change, error) {
			return change{value: document(args[2].StringAt(row)), creates: args[3].BoolAt(row)}, nil
		}, textArray, jsonb, boolean.Named("create_if_missing")).Defaulting(true)},
	}, {
		Names:    function.Postgres("jsonb_set_lax"),
		Doc:      "Is jsonb_set, but takes a NULL value as JSON's null.",
		Examples: []function.Example{{SQL: `jsonb_set_lax('{"a": 1}', '{a}', NULL)`, Want: `{"a": null}`}},
		Overloads: []function.Overload{
			function.Expands("jsonb_set_lax($1, $2, $3, true)", jsonb, textArray, jsonb),
			function.Expands("jsonb_set($1, $2, coalesce($3, CAST('null' AS jsonb)), $4)", jsonb, textArray, jsonb, boolean),
		},
	}, {
		Names:    function.Postgres("jsonb_insert"),
		Doc:      "Adds a key, or an element before the one at a path, or after it if a fourth argument is true.",
		Examples: []function.Example{{SQL: `jsonb_insert('[1, 3]', '{1}', '2')`, Want: "[1, 2, 3]"}},
		Overloads: []function.Overload{editing(func(args []*vector.Vector, row int) (change, error) {
			return change{value: document(args[2].StringAt(row)), creates: true, inserts: true, after: args[3].BoolAt(row)}, nil
		}, textArray, jsonb, boolean.Named("insert_after")).Defaulting(false)},
	}}
}

func merge(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	return collectDocuments(c, n, func(dst []byte, i int) ([]byte, error) {
		sides := [2]jsontext.Value{document(args[0].StringAt(i)), document(args[1].StringAt(i))}
		kind, brackets := jsontext.Array, "[]"
		if sides[0].Kind() == jsontext.Object && sides[1].Kind() == jsontext.Object {
			kind, brackets = jsontext.Object, "{}"
		}
		dst = append(dst, brackets[0])
		for _, side := range sides {
			if side.Kind() == kind {
				side = side[1 : len(side)-1]
			}
			if len(side) > 0 {
				dst = appendElement(dst, side)
			}
		}
		return append(dst, brackets[1]), nil
	})
}

func removingKeys(keys function.Param) function.Overload {
	return function.Choose([]function.Param{jsonb, keys}, func(call *function.Call) (function.Overload, error) {
		spread := textCells(call)
		return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			var cells []list.Cell
			return collectDocuments(c, n, func(dst []byte, i int) ([]byte, error) {
				cells = spread.Collect(cells, args, i)
				return appendWithout(dst, document(args[0].StringAt(i)), func(key jsontext.Value) bool {
					return slices.ContainsFunc(cells, func(cell list.Cell) bool {
						return !cell.IsNull() && key.IsText(vector.AsBytes(cell.Vector.StringAt(cell.Row)))
					})
				})
			})
		}, function.Always(types.JSONB)), nil
	})
}

func appendWithout(dst []byte, whole jsontext.Value, unwanted func(key jsontext.Value) bool) ([]byte, error) {
	if !whole.IsContainer() {
		return nil, invalid("cannot delete from scalar")
	}
	dst = append(dst, whole[0])
	for key, value := range whole.Members() {
		if !unwanted(key) {
			dst = append(appendKey(dst, key), value...)
		}
	}
	for element := range whole.Elements() {
		if !unwanted(element) {
			dst = appendElement(dst, element)
		}
	}
	return append(dst, whole[len(whole)-1]), nil
}

// A change is what to do at the end of a path.
type change struct {
	value jsontext.Value // Nil removes what is there.
	// creates adds the value if the last step is missing. inserts keeps what is there, before or after the value.
	creates, inserts, after bool
	// pads fills a gap at the end of an array with nulls.
	pads bool
}

func removeIndex(args []*vector.Vector, row int) (change, error) {
	if document(args[0].StringAt(row)).Kind() == jsontext.Object {
		return change{}, invalid("cannot delete from object using integer index")
	}
	return change{}, nil
}

// editing declares a change to a document at the path that the second argument gives.
func editing(changeAt func(args []*vector.Vector, row int) (change, error), params ...function.Param) function.Overload {
	return function.Choose(append([]function.Param{jsonb}, params...), func(call *function.Call) (function.Overload, error) {
		steps := textCells(&function.Call{Env: call.Env, Args: call.Args[:2], Constants: call.Constants[:2]})
		return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			var path []list.Cell
			return collectDocuments(c, n, func(dst []byte, i int) ([]byte, error) {
				whole := document(args[0].StringAt(i))
				if !whole.IsContainer() {
					return nil, invalid("cannot change a path in a scalar")
				}
				wanted, err := changeAt(args, i)
				if err != nil {
					return nil, err
				}
				path = steps.Collect(path, args[:2], i)
				return wanted.apply(dst, whole, path)
			})
		}, function.Always(types.JSONB)), nil
	})
}

func (c change) apply(dst []byte, value jsontext.Value, path []list.Cell) ([]byte, error) {
	switch {
	case len(path) > 0 && path[0].IsNull():
		return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "a path element is null")
	case len(path) == 0 || !value.IsContainer() || !c.creates && string(value) == "[]":
		return append(dst, value...), nil
	case value.Kind() == jsontext.Object:
		return c.applyToObject(append(dst, '{'), value, path[0].Append(nil), path[1:])
	}
	index, ok := indexOf(path[0].Append(nil))
	if !ok {
		return nil, sqlerr.New(sqlerr.InvalidTextRepresentation, "path element is not an integer: %q", path[0].Append(nil))
	}
	return c.applyToArray(append(dst, '['), slices.Collect(value.Elements()), index, path[1:])
}

func (c change) applyToObject(dst []byte, object jsontext.Value, name []byte, rest []list.Cell) (_ []byte, err error) {
	found := false
	for key, value := range object.Members() {
		switch {
		case !key.IsText(name):
			dst = append(appendKey(dst, key), value...)
		case len(rest) > 0:
			if dst, err = c.apply(appendKey(dst, key), value, rest); err != nil {
				return nil, err
			}
		case c.inserts:
			return nil, invalid("cannot replace existing key")
		default:
			found = true
		}
	}
	if len(rest) == 0 && c.value != nil && (found || c.creates) {
		dst = append(appendKey(dst, jsontext.AppendQuoted(nil, name)), c.value...)
	}
	return append(dst, '}'), nil
}

func (c change) applyToArray(dst []byte, elements []jsontext.Value, index int, rest []list.Cell) (_ []byte, err error) {
	if index < 0 {
		index += len(elements)
	}
	if c.pads {
		if elements, err = padded(elements, index); err != nil {
			return nil, err
		}
	}
	switch inside := index >= 0 && index < len(elements); {
	case !inside && (len(rest) > 0 || !c.creates):
	case !inside:
		elements = slices.Insert(elements, min(max(index, 0), len(elements)), c.value)
	case len(rest) > 0:
		if elements[index], err = c.apply(nil, elements[index], rest); err != nil {
			return nil, err
		}
	case c.after:
		elements = slices.Insert(elements, index+1, c.value)
	case c.inserts:
		elements = slices.Insert(elements, index, c.value)
	default:
		elements[index] = c.value
	}
	for _, element := range elements {
		if element != nil {
			dst = appendElement(dst, element)
		}
	}
	return append(dst, ']'), nil
}
