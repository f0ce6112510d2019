package record

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func extractions() []*function.Definition {
	return []*function.Definition{{
		Names:     function.Spark("get_json_object"),
		Doc:       "Gives what a path such as $.items[0].price or $.items[*].price finds in JSON, as a string.",
		Examples:  []function.Example{{SQL: `get_json_object('{"a": [{"b": 1}, {"b": 2}]}', '$.a[*].b')`, Want: "[1,2]"}},
		Overloads: []function.Overload{function.Vectorized(getObject, function.Always(types.String), text, text).Infallible()},
	}, {
		Names: function.Spark("json_tuple"), Kind: function.Generator,
		Doc:       "Gives one row with an object's fields of the given names, as strings.",
		Examples:  []function.Example{{SQL: `SELECT json_tuple('{"a": 1, "b": [2, 3]}', 'b', 'c')`, Want: "[2,3]|NULL"}},
		Overloads: []function.Overload{list.Rows(function.Vectorized(tuple, tupleType, typedString, typedString, typedString).Variadic(1).SeeingNulls())},
	}, {
		Names:     function.Spark("json_array_length"),
		Doc:       "Counts the elements of a JSON array, or gives NULL.",
		Examples:  []function.Example{{SQL: "json_array_length('[1, [2, 3]]')", Want: "2"}},
		Overloads: []function.Overload{function.Row1(arrayLength).Taking(onlyString).Infallible()},
	}, {
		Names:     function.Spark("json_object_keys"),
		Doc:       "Gives the keys of a JSON object as an array, or NULL.",
		Examples:  []function.Example{{SQL: `json_object_keys('{"b": 1, "a": 2}')`, Want: "{b,a}"}},
		Overloads: []function.Overload{function.Vectorized(objectKeys, function.Always(types.Array(types.String)), onlyString)},
	}}
}

// hiveLeniency is what the functions that come from Hive accept.
var hiveLeniency = serde.Leniency{SingleQuotes: true, Controls: true}

func arrayLength(s string) (int32, error) {
	if array := hiveLeniency.Parse(s); array.Kind() == jsontext.Array {
		return int32(array.Len()), nil
	}
	return 0, function.ErrNull
}

func objectKeys(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	return function.Build(c, n, func(out *vector.Builder, i int) error {
		object := hiveLeniency.Parse(args[0].StringAt(i))
		if object.Kind() != jsontext.Object {
			return function.ErrNull
		}
		for key := range object.Members() {
			out.Child(0).AppendBytes(key.Text())
		}
		out.EndList()
		return nil
	})
}

func tupleType(args []types.Type) types.Type {
	fields := make([]types.Field, len(args)-1)
	for i := range fields {
		fields[i] = types.Field{Name: fmt.Sprint("c", i), Type: types.String}
	}
	return types.Array(types.Struct(fields...))
}

func tuple(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	var scratch []byte
	return function.Build(c, n, func(out *vector.Builder, i int) error {
		var object jsontext.Value
		if !args[0].IsNull(i) {
			object = hiveLeniency.Parse(args[0].StringAt(i))
		}
		for k, name := range args[1:] {
			if value := object.LastField(vector.AsBytes(name.StringAt(i))); name.IsNull(i) || value.Kind() <= jsontext.Null {
				out.Child(0).Child(k).AppendNull()
			} else {
				scratch = serde.AppendAsString(scratch[:0], value)
				out.Child(0).Child(k).AppendBytes(scratch)
			}
		}
		out.Child(0).EndStruct()
		out.EndList()
		return nil
	})
}

// A step of a path is a key, an index, or everyElement.
type step struct {
	key   []byte
	index int
}

const everyElement = -1

func (s step) isWildcard() bool { return s.key == nil && s.index == everyElement }

// parsePath gives [function.ErrNull] for a path that Spark does not understand.
func parsePath(source, _ string) (*[]step, error) {
	var path []step
	rest, ok := strings.CutPrefix(source, "$")
	for ok && rest != "" {
		var inside string
		switch {
		case rest[0] == '.':
			end := strings.IndexAny(rest[1:]+".", ".[") + 1
			inside, rest = rest[1:end], rest[end:]
			path, ok = append(path, step{key: []byte(inside)}), inside != "" && inside != "*"
		case strings.HasPrefix(rest, "['"):
			inside, rest, ok = strings.Cut(rest[2:], "']")
			path = append(path, step{key: []byte(inside)})
		case strings.HasPrefix(rest, "[*]"):
			path, rest = append(path, step{index: everyElement}), rest[3:]
		default:
			inside, rest, ok = strings.Cut(rest, "]")
			index, err := strconv.ParseUint(strings.TrimPrefix(inside, "["), 10, 31)
			path, ok = append(path, step{index: int(index)}), ok && err == nil && inside[0] == '['
		}
	}
	if !ok {
		return nil, function.ErrNull
	}
	return &path, nil
}

func getObject(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	documents, sources, paths := function.Arg[string](c, args, 0), function.Arg[string](c, args, 1), function.Local[function.Memo[[]step]](c)
	return function.CollectText(c, n, func(dst []byte, i int) ([]byte, error) {
		path, err := paths.Get(sources[i], "", parsePath)
		if err != nil {
			return nil, err
		}
		if dst = appendFound(dst, hiveLeniency.Parse(documents[i]), *path, bare); len(dst) == 0 {
			return nil, function.ErrNull
		}
		return dst[:len(dst)-1], nil
	})
}

// A manner is how what a path finds is written.
type manner uint8

const (
	bare      manner = iota // A string has no quotes, and a wildcard's only match has no brackets.
	asJSON                  // Inside a wildcard.
	flattened               // Inside two wildcards in a row, where arrays are opened at any depth.
)

// appendFound appends each value that it finds followed by a comma.
func appendFound(dst []byte, value jsontext.Value, path []step, how manner) []byte {
	switch {
	case value == nil:
		return dst
	case len(path) == 0:
		return appendMatch(dst, value, how)
	case path[0].isWildcard():
		return appendEach(dst, value, path[1:], how)
	case path[0].key != nil:
		return appendFound(dst, value.PresentField(path[0].key), path[1:], how)
	case len(path) > 1 && path[1].isWildcard():
		how = asJSON
	}
	return appendFound(dst, value.Element(path[0].index), path[1:], how)
}

func appendMatch(dst []byte, value jsontext.Value, how manner) []byte {
	switch {
	case how == bare:
		return append(serde.AppendAsString(dst, value), ',')
	case how == flattened && value.Kind() == jsontext.Array:
		for element := range value.Elements() {
			dst = appendMatch(dst, element, how)
		}
		return dst
	}
	return append(serde.AppendCompact(dst, value), ',')
}

func appendEach(dst []byte, array jsontext.Value, path []step, how manner) []byte {
	inner, bracketsOne := max(how, asJSON), how == asJSON
	if len(path) > 0 && path[0].isWildcard() {
		path, inner, bracketsOne = path[1:], flattened, true
	}
	start, matches := len(dst), 0
	for element := range array.Elements() {
		before := len(dst)
		if dst = appendFound(dst, element, path, inner); len(dst) > before {
			matches++
		}
	}
	if matches == 0 || matches == 1 && !bracketsOne {
		return dst
	}
	return append(slices.Insert(bytes.TrimSuffix(dst, []byte(",")), start, '['), "],"...)
}
