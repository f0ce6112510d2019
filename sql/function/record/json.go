package record

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/cast/output"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func jsonConversions() []*function.Definition {
	return []*function.Definition{{
		Names:     function.Spark("from_json"),
		Doc:       "Reads JSON as the struct, array or map that a schema spells, under an optional map of options. Fields that do not fit are NULL.",
		Examples:  []function.Example{{SQL: `from_json('{"a": "x", "b": [2]}', 'a INT, b ARRAY<INT>')`, Want: `{"a": null, "b": [2]}`}},
		Overloads: []function.Overload{{Params: []function.Param{text, onlyString.Constant(), optionMap}, Optional: 1, Bind: bindFromJSON}},
	}, {
		Names:     function.Spark("to_json"),
		Doc:       "Writes a struct, array or map as JSON, under an optional map of options. Fields that are NULL are left out.",
		Examples:  []function.Example{{SQL: "to_json(named_struct('a', 1.0D, 'b', NULL))", Want: `{"a":1.0}`}},
		Overloads: []function.Overload{writing(function.Where(types.Type.IsNested), (*serde.Options).JSONWriter)},
	}}
}

func writing(param function.Param, writer func(*serde.Options, types.Type) (output.Appender, error)) function.Overload {
	return function.Choose([]function.Param{param, optionMap}, func(call *function.Call) (function.Overload, error) {
		pretty, more := false, serde.Targets{}
		if call.Name == "to_json" {
			more["pretty"] = &pretty
		}
		o, err := readOptions(call, 1, true, more)
		if err != nil {
			return function.Overload{}, err
		}
		write, err := writer(o, call.Args[0])
		if pretty {
			write = prettily(write)
		}
		return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			return function.CollectText(c, n, func(dst []byte, i int) ([]byte, error) { return write(dst, args[0], i), nil })
		}, function.Always(types.String)), err
	}).Omitting(1)
}

func bindFromJSON(call *function.Call) (made function.Implementation, err error) {
	if made.Result, err = readSchema(call, 1); err != nil {
		return made, err
	}
	if !made.Result.IsNested() {
		return made, sqlerr.New(sqlerr.DatatypeMismatch, "the schema must be a struct, an array or a map, not %s", made.Result)
	}
	o, err := readOptions(call, 2, false, nil)
	if err != nil {
		return made, err
	}
	t := made.Result
	read, err := o.JSONReader(t, serde.Spelling{})
	made.Kernel = parsing(o, t, func(out *vector.Builder, s string) bool {
		value := o.Parse(s)
		switch {
		case value == nil && strings.TrimSpace(s) == "":
			out.AppendNull()
			return true
		case t.Kind == types.KindStruct && value.Kind() != jsontext.Object:
			read(out, jsontext.Value("{}"))
			return false
		case t.Kind == types.KindArray && t.Element().Kind == types.KindStruct && value.Kind() == jsontext.Object:
			value = slices.Concat([]byte("["), value, []byte("]"))
		case value == nil:
			out.AppendNull()
			return false
		}
		return read(out, value) == serde.Whole
	})
	return made, err
}

// parsing reads each string, and applies the mode and the column for corrupt records to those that do not fit.
func parsing(o *serde.Options, t types.Type, read func(out *vector.Builder, s string) bool) function.Kernel {
	corruptField := slices.IndexFunc(t.Fields, func(field types.Field) bool {
		return field.Name == o.CorruptColumn && field.Type.Kind == types.KindString
	})
	return func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		out, fitted := vector.NewBuilder(c.Arena, t, n), vector.Make[bool](c.Arena, n)
		fails := o.Mode == serde.FailFast || o.Mode == "" && c.Env.RejectsMalformed && corruptField < 0
		for i, s := range function.Arg[string](c, args, 0) {
			if fitted[i] = read(out, s); !fitted[i] && fails {
				return nil, malformed(s)
			}
		}
		records := out.Vector()
		if corruptField >= 0 {
			records.Children[corruptField] = vector.WithNulls(c.Arena, args[0], fitted)
		}
		return records, nil
	}
}
