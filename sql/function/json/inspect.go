package json

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/textscan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func inspections() []*function.Definition {
	isJSON := function.Pure3(isDocument)
	return append(twins(twin{
		name: "json_typeof", doc: "Gives a value's kind: object, array, string, number, boolean or null.",
		example: "json_typeof('[1]')", want: "array",
		overloads: only(func(t types.Type) function.Overload {
			return function.Pure1(func(s string) string { return document(s).Kind().String() }).Taking(function.Of(t))
		}),
	}, twin{
		name: "json_array_length", doc: "Counts an array's elements.",
		example: "json_array_length('[1, [2, 3]]')", want: "2",
		overloads: only(func(t types.Type) function.Overload { return function.Row1(arrayLength).Taking(function.Of(t)) }),
	}), &function.Definition{
		Names:    function.Postgres("is_json"),
		Doc:      "Is the IS JSON test: whether text is a JSON value, object, array or scalar, and if asked, has unique keys.",
		Examples: []function.Example{{SQL: `'{"a": 1, "a": 2}' IS JSON OBJECT WITH UNIQUE KEYS`, Want: "f", Dialect: types.Postgres}},
		Overloads: []function.Overload{
			isJSON, isJSON.Taking(jsonb, text, boolean), isJSON.Taking(function.Of(types.JSON), text, boolean),
			isJSON.Taking(function.Of(types.Binary), text, boolean),
		},
	})
}

func arrayLength(s string) (int32, error) {
	array := document(s)
	if array.Kind() != jsontext.Array {
		return 0, invalid("cannot get array length of a non-array")
	}
	return int32(array.Len()), nil
}

func isDocument(s, kind string, uniqueKeys bool) bool {
	value, err := jsontext.Parse(vector.AsBytes(s))
	if err != nil || uniqueKeys && !hasUniqueKeys(value) {
		return false
	}
	return kind == "value" || kind == value.Kind().String() || kind == "scalar" && !value.IsContainer()
}

func hasUniqueKeys(value jsontext.Value) bool {
	seen := map[string]bool{}
	for key, member := range value.Members() {
		if seen[string(key.Text())] || !hasUniqueKeys(member) {
			return false
		}
		seen[string(key.Text())] = true
	}
	for element := range value.Elements() {
		if !hasUniqueKeys(element) {
			return false
		}
	}
	return true
}

func containments() []*function.Definition {
	return []*function.Definition{{
		Names: function.Postgres("@>", "jsonb_contains"), Extends: true,
		Doc:       "On jsonb it tells whether the first value has all the keys, elements and values of the second.",
		Examples:  []function.Example{{SQL: `'{"a": [1, 2], "b": 3}'::jsonb @> '{"a": [2]}'`, Want: "t"}},
		Overloads: []function.Overload{containing(0, 1)},
	}, {
		Names: function.Postgres("<@", "jsonb_contained"), Extends: true,
		Doc:       "On jsonb it is @> the other way round.",
		Examples:  []function.Example{{SQL: `'[1]'::jsonb <@ '[1, 2]'`, Want: "t"}},
		Overloads: []function.Overload{containing(1, 0)},
	}, {
		Names:     function.Postgres("?", "jsonb_exists"),
		Doc:       "Tells whether a string is a key of an object or an element of an array.",
		Examples:  []function.Example{{SQL: `'{"a": null}'::jsonb ? 'a'`, Want: "t"}},
		Overloads: []function.Overload{function.Pure2(hasKey).Taking(jsonb, text)},
	}, {
		Names:     function.Postgres("?|", "jsonb_exists_any"),
		Doc:       "Tells whether ? holds for any of some strings.",
		Examples:  []function.Example{{SQL: `'["a"]'::jsonb ?| ARRAY['a', 'b']`, Want: "t"}},
		Overloads: []function.Overload{hasKeys(true)},
	}, {
		Names:     function.Postgres("?&", "jsonb_exists_all"),
		Doc:       "Tells whether ? holds for all of some strings.",
		Examples:  []function.Example{{SQL: `'["a"]'::jsonb ?& ARRAY['a', 'b']`, Want: "f"}},
		Overloads: []function.Overload{hasKeys(false)},
	}}
}

// containing takes the places of its two arguments. For a constant part, a search of the whole batch rules most rows out.
func containing(whole, part int) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		wholes, parts, required := vector.ReadStrings(c.Arena, args[whole]), function.Arg[string](c, args, part), ""
		if args[part].Form == vector.Constant {
			required = vector.AsString(jsontext.RequiredText(document(parts[0])))
		}
		mayContain := textscan.Containing(c.Arena, wholes, required)
		return function.Collect(c, n, func(i int) (bool, error) {
			return mayContain[i] && jsontext.Contains(document(wholes.At(i)), document(parts[i])), nil
		})
	}, function.Always(types.Bool), jsonb, jsonb).Infallible()
}

func hasKey(s, key string) bool {
	value, name := document(s), vector.AsBytes(key)
	for element := range value.Elements() {
		if element.IsText(name) {
			return true
		}
	}
	return value.IsText(name) || value.Field(name) != nil
}

// hasKeys gives the decisive answer as soon as one key gives it.
func hasKeys(decisive bool) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		keys := list.Read(c.Arena, args[1])
		return function.Collect(c, n, func(i int) (bool, error) {
			for entry := int(keys.Spans[i].Offset); entry < int(keys.Spans[i].End()); entry++ {
				if !keys.Elements().IsNull(entry) && hasKey(args[0].StringAt(i), keys.Elements().StringAt(entry)) == decisive {
					return decisive, nil
				}
			}
			return !decisive, nil
		})
	}, function.Always(types.Bool), jsonb, textArray).Infallible()
}
