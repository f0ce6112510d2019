package json

import (
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/cast/output"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func accessors() []*function.Definition {
	return append([]*function.Definition{{
		Names:     function.Postgres("->"),
		Doc:       "Gives an object's field, or an array's element counted from 0 or back from -1.",
		Examples:  []function.Example{{SQL: `'{"a": [1, "x"]}'::jsonb -> 'a' -> -1`, Want: `"x"`}},
		Overloads: stepping(false),
	}, {
		Names:     function.Postgres("->>"),
		Doc:       "Is -> with the result as text.",
		Examples:  []function.Example{{SQL: `'{"a": "x"}'::json ->> 'a'`, Want: "x"}},
		Overloads: stepping(true),
	}, {
		Names:     function.Postgres("#>"),
		Doc:       "Gives the value at a path of keys and indexes.",
		Examples:  []function.Example{{SQL: `'{"a": [1, "x"]}'::jsonb #> '{a,1}'`, Want: `"x"`}},
		Overloads: forEither(func(t types.Type) function.Overload { return following(t, textArray, false) }),
	}, {
		Names:     function.Postgres("#>>"),
		Doc:       "Is #> with the result as text.",
		Examples:  []function.Example{{SQL: `'{"a": [1, "x"]}'::jsonb #>> '{a,1}'`, Want: "x"}},
		Overloads: forEither(func(t types.Type) function.Overload { return following(t, textArray, true) }),
	}, {
		Names: function.Both("[]"), Extends: true,
		Doc:       "On jsonb it gives a field, or an element counted from 0.",
		Examples:  []function.Example{{SQL: `('{"a": [7]}'::jsonb)['a'][0]`, Want: "7", Dialect: types.Postgres}},
		Overloads: []function.Overload{following(types.JSONB, text, false), following(types.JSONB, integer, false)},
	}}, twins(twin{
		name: "json_extract_path", doc: "Is #> with the path as arguments.",
		example: `json_extract_path('{"a": [1, "x"]}', 'a', '1')`, want: `"x"`, overloads: extracting(false),
	}, twin{
		name: "json_extract_path_text", doc: "Is #>> with the path as arguments.",
		example: `json_extract_path_text('{"a": [1, "x"]}', 'a', '1')`, want: "x", overloads: extracting(true),
	})...)
}

// field finds a key. Of equal keys the last counts, but jsonb has none and can stop at the first.
func field(object jsontext.Value, t *types.Type, key []byte) jsontext.Value {
	if t.Kind == types.KindJSONB {
		return object.Field(key)
	}
	return object.LastField(key)
}

// indexOf reads a step of a path as an array's index.
func indexOf(step []byte) (int, bool) {
	index, err := strconv.ParseInt(strings.TrimLeft(string(step), " "), 10, 32)
	return int(index), err == nil
}

// collectFound makes a result from a function that finds a value in each document of source.
func collectFound(c *function.Context, source *vector.Vector, find func(whole jsontext.Value, i int) jsontext.Value) (*vector.Vector, error) {
	if c.Result.Kind != types.KindString {
		return function.CollectSlices(c, source, func(s string, i int) (string, error) {
			if found := find(document(s), i); found != nil {
				return vector.AsString(found), nil
			}
			return "", function.ErrNull
		})
	}
	documents := vector.ReadStrings(c.Arena, source)
	return function.CollectText(c, source.Len, func(dst []byte, i int) ([]byte, error) {
		if found := find(document(documents.At(i)), i); found.Kind() > jsontext.Null {
			return append(dst, found.Text()...), nil
		}
		return nil, function.ErrNull
	})
}

func resultOf(t types.Type, asText bool) function.ResultRule {
	if asText {
		return function.Always(types.String)
	}
	return function.Always(t)
}

func stepping(asText bool) []function.Overload {
	return append(
		forEither(func(t types.Type) function.Overload {
			return function.Vectorized(byKey, resultOf(t, asText), function.Of(t), text).Infallible()
		}),
		forEither(func(t types.Type) function.Overload {
			return function.Vectorized(byIndex, resultOf(t, asText), function.Of(t), integer).Infallible()
		})...)
}

func byKey(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
	keys := function.Arg[string](c, args, 1)
	return collectFound(c, args[0], func(whole jsontext.Value, i int) jsontext.Value {
		return field(whole, &args[0].Type, vector.AsBytes(keys[i]))
	})
}

func byIndex(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
	indexes := function.Arg[int32](c, args, 1)
	return collectFound(c, args[0], func(whole jsontext.Value, i int) jsontext.Value {
		if args[0].Type.Kind == types.KindJSONB && !whole.IsContainer() && (indexes[i] == 0 || indexes[i] == -1) {
			return whole // PostgreSQL stores a lone scalar as an array of one, and it shows here.
		}
		return whole.Element(int(indexes[i]))
	})
}

func extracting(asText bool) func(types.Type) []function.Overload {
	return func(t types.Type) []function.Overload {
		steps := following(t, text, asText)
		steps.Repeat = 1
		return []function.Overload{steps, following(t, textArray, asText)}
	}
}

// textCells reads the arguments after the document, and the elements of the arrays among them, as text.
func textCells(call *function.Call) list.Spread {
	return list.NewSpread(call, 1, true, func(t types.Type) output.Appender { return output.For(t, output.Postgres, call.Env.Zone) })
}

func following(t types.Type, path function.Param, asText bool) function.Overload {
	return function.Choose([]function.Param{function.Of(t), path}, func(call *function.Call) (function.Overload, error) {
		steps := textCells(call)
		return function.Vectorized(func(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
			var cells []list.Cell
			var step []byte
			return collectFound(c, args[0], func(value jsontext.Value, i int) jsontext.Value {
				cells = steps.Collect(cells, args, i)
				for _, cell := range cells {
					if cell.IsNull() {
						return nil
					}
					if step = cell.Append(step[:0]); value.Kind() != jsontext.Array {
						value = field(value, &t, step)
					} else if index, ok := indexOf(step); ok {
						value = value.Element(index)
					} else {
						return nil
					}
				}
				return value
			})
		}, resultOf(t, asText)).Infallible(), nil
	})
}
