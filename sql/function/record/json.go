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
	// A reader belongs to one worker, so this one only shows that the schema can be read.
	_, err = o.JSONColumnReader(made.Result, serde.Spelling{})
	made.Kernel = parsing(o, made.Result, func(c *function.Context, texts vector.Strings, fitted []bool) (*vector.Vector, error) {
		return readDocuments(c, o, texts, fitted)
	})
	return made, err
}

func readDocuments(c *function.Context, o *serde.Options, texts vector.Strings, fitted []bool) (_ *vector.Vector, err error) {
	read := function.Local[serde.ColumnReader](c)
	if *read == nil {
		if *read, err = o.JSONColumnReader(c.Result, serde.Spelling{}); err != nil {
			return nil, err
		}
	}
	cells := serde.NullCells(c.Arena, len(fitted))
	for row := range fitted {
		var value jsontext.Value
		if value, fitted[row] = documentIn(o, &c.Result, texts.At(row)); value == nil {
			continue
		}
		start := len(cells.Text)
		if start > function.MaxBatchBytes {
			return nil, function.ErrValueTooLong
		}
		cells.Replace(row, append(vector.Extend(c.Arena, cells.Text, start+len(value))[:start], value...))
	}
	records, unfit := (*read)(c.Arena, cells)
	for _, row := range unfit {
		fitted[row] = false
	}
	return records, nil
}

// documentIn returns the value from which a type is to be read, or nil for NULL, and whether s had a proper one.
func documentIn(o *serde.Options, t *types.Type, s string) (_ jsontext.Value, fits bool) {
	switch value := o.Parse(s); {
	case value == nil && strings.TrimSpace(s) == "":
		return nil, true
	case t.Kind == types.KindStruct && value.Kind() != jsontext.Object:
		return jsontext.Value("{}"), false
	case t.Kind == types.KindArray && t.Element().Kind == types.KindStruct && value.Kind() == jsontext.Object:
		return slices.Concat([]byte("["), value, []byte("]")), true
	default:
		return value, value != nil
	}
}

// A recordReader makes a record of each string, and marks those that fitted the schema.
type recordReader func(c *function.Context, texts vector.Strings, fitted []bool) (*vector.Vector, error)

// parsing reads each string, and applies the mode and the column for corrupt records to those that do not fit.
func parsing(o *serde.Options, t types.Type, read recordReader) function.Kernel {
	corruptField := slices.IndexFunc(t.Fields, func(field types.Field) bool {
		return field.Name == o.CorruptColumn && field.Type.Kind == types.KindString
	})
	return func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		texts, fitted := vector.ReadStrings(c.Arena, args[0]), vector.Make[bool](c.Arena, n)
		records, err := read(c, texts, fitted)
		if err != nil {
			return nil, err
		}
		fails := o.Mode == serde.FailFast || o.Mode == "" && c.Env.RejectsMalformed && corruptField < 0
		if row := slices.Index(fitted, false); fails && row >= 0 {
			return nil, malformed(texts.At(row))
		}
		if corruptField >= 0 {
			records.Children[corruptField] = vector.WithNulls(c.Arena, args[0], fitted)
		}
		return records, nil
	}
}
