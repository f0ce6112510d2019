package record

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func csvConversions() []*function.Definition {
	return []*function.Definition{{
		Names:     function.Spark("from_csv"),
		Doc:       "Reads a line of CSV as the struct that a schema spells, under an optional map of options. Fields that do not fit are NULL.",
		Examples:  []function.Example{{SQL: `from_csv('4,"a,b"', 'n INT, s STRING').s`, Want: "a,b"}},
		Overloads: []function.Overload{{Params: []function.Param{text, onlyString.Constant(), optionMap}, Optional: 1, Bind: bindFromCSV}},
	}, {
		Names:     function.Spark("to_csv"),
		Doc:       "Writes a struct as a line of CSV, under an optional map of options.",
		Examples:  []function.Example{{SQL: "to_csv(struct(1, 'x,y', NULL, ''))", Want: `1,"x,y",,""`}},
		Overloads: []function.Overload{writing(function.AnyStruct, (*serde.Options).CSVWriter)},
	}}
}

func bindFromCSV(call *function.Call) (made function.Implementation, err error) {
	if made.Result, err = readSchema(call, 1); err != nil {
		return made, err
	}
	if made.Result.Kind != types.KindStruct {
		return made, sqlerr.New(sqlerr.DatatypeMismatch, "the schema must be a struct, not %s", made.Result)
	}
	o, err := readOptions(call, 2, false, nil)
	if err != nil {
		return made, err
	}
	parsers := make([]serde.Parser, len(made.Result.Fields))
	for i, field := range made.Result.Fields {
		if field.Name == o.CorruptColumn {
			continue
		}
		if parsers[i], err = o.Parser(field.Type, serde.Spelling{}); err != nil {
			return made, err
		}
	}
	made.Kernel = parsing(o, made.Result, func(c *function.Context, lines vector.Strings, fitted []bool) (*vector.Vector, error) {
		return function.Build(c, len(fitted), func(out *vector.Builder, i int) error {
			fitted[i] = readLine(o, out, lines.At(i), parsers)
			return nil
		})
	})
	return made, nil
}

// readLine takes a field for each parser, and reports whether all fitted. The column for corrupt records has none.
func readLine(o *serde.Options, out *vector.Builder, line string, parsers []serde.Parser) bool {
	more, fits := true, true
	for i, parser := range parsers {
		field := ""
		if parser != nil && !more {
			fits = false
		} else if parser != nil {
			field, line, more = o.CutField(line)
		}
		if field == "" || field == o.NullValue {
			out.Child(i).AppendNull()
		} else if !parser.Append(out.Child(i), field) {
			out.Child(i).AppendNull()
			fits = false
		}
	}
	out.EndStruct()
	return fits && !more
}
