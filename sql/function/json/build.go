package json

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/cast/output"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func builders() []*function.Definition {
	return append(twins(twin{
		name: "to_json", doc: "Converts any value. Structs and maps become objects.",
		example: "to_json(DATE '2024-01-02')", want: `"2024-01-02"`,
		overloads: only(func(t types.Type) function.Overload { return converting(t, function.Any) }),
	}, twin{
		name: "json_build_array", doc: "Makes an array of its arguments.",
		example: "json_build_array(1, 'x', NULL)", want: `[1, "x", null]`,
		overloads: only(func(t types.Type) function.Overload { return building(t, appendArray) }),
	}, twin{
		name: "json_build_object", doc: "Makes an object from keys and values in turn.",
		example: "json_build_object('a', 1, 'b', 'x') -> 'b'", want: `"x"`,
		overloads: only(func(t types.Type) function.Overload { return building(t, appendObject) }),
	}, twin{
		name: "json_build_array_strict", doc: "Makes an array of the arguments that are not NULL, as JSON_ARRAY(...) does.",
		example: "json_build_array_strict(1, NULL)", want: "[1]",
		overloads: only(func(t types.Type) function.Overload { return building(t, withoutNulls(1, appendArray)) }),
	}, twin{
		name: "json_build_object_strict", doc: "Makes an object without the values that are NULL, as JSON_OBJECT(... ABSENT ON NULL) does.",
		example: "json_build_object_strict('a', NULL)", want: "{}",
		overloads: only(func(t types.Type) function.Overload { return building(t, withoutNulls(2, appendObject)) }),
	}, twin{
		name: "json_object", doc: "Makes an object of strings from an array of keys and values in turn, or from an array of each.",
		example: "pg_catalog.json_object('{a,b}', '{1,2}') -> 'b'", want: `"2"`,
		overloads: only(objectOfStrings),
	}), &function.Definition{
		Names:     function.Postgres("row_to_json"),
		Doc:       "Converts a row to an object, with a line for each field if a second argument is true.",
		Examples:  []function.Example{{SQL: "row_to_json(ROW(1, 'x'))", Want: `{"f1":1,"f2":"x"}`}},
		Overloads: []function.Overload{converting(types.JSON, function.AnyStruct, boolean).Omitting(1)},
	}, &function.Definition{
		Names:     function.Postgres("array_to_json"),
		Doc:       "Converts an array, with a line for each element if a second argument is true.",
		Examples:  []function.Example{{SQL: "array_to_json(ARRAY[1, 2])", Want: "[1,2]"}},
		Overloads: []function.Overload{converting(types.JSON, function.ArrayOf(function.Any), boolean).Omitting(1)},
	})
}

func jsonWriter(env *function.Env) func(types.Type) output.Appender {
	return func(t types.Type) output.Appender { return output.For(t, output.CompactJSON, env.Zone) }
}

func converting(t types.Type, params ...function.Param) function.Overload {
	return function.Choose(params, func(call *function.Call) (function.Overload, error) {
		write, collect := jsonWriter(call.Env)(call.Args[0]), collectDocuments
		if t.Kind == types.KindJSONB { // Text that is spaced already leaves normalizing less to do, or nothing.
			if write = output.For(call.Args[0], output.JSON, call.Env.Zone); list.Innermost(call.Args[0]).IsExact() {
				collect = function.CollectText
			}
		}
		return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			return collect(c, n, func(dst []byte, i int) ([]byte, error) {
				if len(args) > 1 && args[1].BoolAt(i) {
					return appendInLines(dst, jsontext.Trusted(write(nil, args[0], i))), nil
				}
				return write(dst, args[0], i), nil
			})
		}, function.Always(t)), nil
	})
}

func appendInLines(dst []byte, container jsontext.Value) []byte {
	const separator = ",\n "
	dst = append(dst, container[0])
	for key, member := range container.Members() {
		dst = append(append(append(jsontext.AppendSeparator(dst, separator), key...), ':'), member...)
	}
	for element := range container.Elements() {
		dst = append(jsontext.AppendSeparator(dst, separator), element...)
	}
	return append(dst, container[len(container)-1])
}

// A builder appends a container of some values.
type builder func(dst []byte, cells []list.Cell) ([]byte, error)

// withoutNulls leaves out each entry, of some cells, that ends with a NULL value. A NULL key is still an error.
func withoutNulls(width int, build builder) builder {
	return func(dst []byte, cells []list.Cell) ([]byte, error) {
		kept := cells[:0]
		for entry := range slices.Chunk(cells, width) {
			if len(entry) < width || !entry[width-1].IsNull() || width > 1 && entry[0].IsNull() {
				kept = append(kept, entry...)
			}
		}
		return build(dst, kept)
	}
}

func building(t types.Type, build builder) function.Overload {
	return function.Choose([]function.Param{function.Any}, func(call *function.Call) (function.Overload, error) {
		spread := list.NewSpread(call, 0, false, jsonWriter(call.Env))
		return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			var cells []list.Cell
			return collectDocuments(c, n, func(dst []byte, i int) ([]byte, error) {
				if spread.IsNullArray(args, i) {
					return nil, function.ErrNull
				}
				cells = spread.Collect(cells, args, i)
				return build(dst, cells)
			})
		}, function.Always(t)).SeeingNulls(), nil
	}).Variadic(1)
}

func appendCell(dst []byte, cell list.Cell) []byte {
	if cell.IsNull() {
		return append(dst, "null"...)
	}
	return cell.Append(dst)
}

func appendArray(dst []byte, cells []list.Cell) ([]byte, error) {
	dst = append(dst, '[')
	for _, cell := range cells {
		dst = appendCell(jsontext.AppendSeparator(dst, ", "), cell)
	}
	return append(dst, ']'), nil
}

func appendObject(dst []byte, cells []list.Cell) ([]byte, error) {
	if len(cells)%2 != 0 {
		return nil, invalid("argument list must have even number of elements")
	}
	dst = append(dst, '{')
	for ; len(cells) > 0; cells = cells[2:] {
		switch t := &cells[0].Vector.Type; {
		case cells[0].IsNull():
			return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "null value not allowed for object key")
		case t.Kind != types.KindString && (t.IsNested() || t.Kind == types.KindJSON || t.Kind == types.KindJSONB):
			return nil, invalid("key value must be scalar, not array, composite, or json")
		}
		dst = jsontext.AppendSeparator(dst, ", ")
		start := len(dst)
		if dst = cells[0].Append(dst); dst[start] != '"' {
			dst = append(slices.Insert(dst, start, '"'), '"')
		}
		dst = appendCell(append(dst, " : "...), cells[1])
	}
	return append(dst, '}'), nil
}

// objectOfStrings takes keys and values from one array in turn, or from two.
func objectOfStrings(t types.Type) function.Overload {
	return function.Choose([]function.Param{textArray, textArray}, func(call *function.Call) (function.Overload, error) {
		spread := list.NewSpread(call, 0, true, jsonWriter(call.Env))
		return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			return collectDocuments(c, n, func(dst []byte, i int) ([]byte, error) {
				cells := spread.Collect(nil, args, i)
				half := len(cells) / 2
				if len(cells)%2 != 0 || len(args) > 1 && int(list.Dimension(args[0], i, 1)) != half {
					return nil, sqlerr.New(sqlerr.ArraySubscriptError, "there must be as many values as keys")
				}
				if columns := slices.Clone(cells); len(args) > 1 {
					for k := range half {
						cells[2*k], cells[2*k+1] = columns[k], columns[half+k]
					}
				}
				return appendObject(dst, cells)
			})
		}, function.Always(t)), nil
	}).Omitting(1)
}
