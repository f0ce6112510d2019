package system

import (
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/postgres"
	"github.com/emberhouse/emberhouse/session/info"
	"github.com/emberhouse/emberhouse/session/system/layout"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/types"
)

func generators() []*function.Definition {
	declare := func(name, doc, example, want string, overload function.Overload) *function.Definition {
		return &function.Definition{Names: function.Postgres(name), Kind: function.Generator, Doc: doc,
			Examples: []function.Example{{SQL: example, Want: want}}, Overloads: []function.Overload{overload}}
	}
	expand := function.Choose([]function.Param{function.ArrayOf(function.Any)}, func(call *function.Call) (function.Overload, error) {
		return generating(numberElements, []types.Field{{Name: "x", Type: call.Args[0].Element()}, {Name: "n", Type: types.Int32}}), nil
	})
	return []*function.Definition{
		declare("_pg_expandarray", "Gives each element of an array as `x`, with its position from 1 as `n`.",
			"SELECT * FROM information_schema._pg_expandarray(ARRAY['p', 'q'])", "p|1; q|2", expand),
		declare("pg_get_keywords", "Lists the keywords of PostgreSQL's grammar.",
			"SELECT catcode, barelabel FROM pg_get_keywords() WHERE word = 'from'", "R|f",
			generating(keywords, columns("word text, catcode char, barelabel bool, catdesc text, baredesc text"))),
		inSpark(declare("sql_keywords", "Lists the keywords of PostgreSQL's grammar. Spark's reserves none.",
			"SELECT * FROM sql_keywords() WHERE keyword = 'FROM'", "FROM|t", generating(sqlKeywords, columns("keyword text, reserved bool")))),
		inSpark(declare("collations", "Lists the one collation that strings can have.",
			"SELECT name FROM collations()", "UTF8_BINARY", generating(binaryCollation, columns(
				"CATALOG text, SCHEMA text, NAME text, LANGUAGE text, COUNTRY text, ACCENT_SENSITIVITY text, CASE_SENSITIVITY text, PAD_ATTRIBUTE text, ICU_VERSION text")))),
		declare("pg_options_to_table", "Cuts each `name=value` of an array in two.",
			"SELECT * FROM pg_options_to_table(ARRAY['a=1'])", "a|1",
			generating(splitOptions, columns("option_name text, option_value text"), types.Array(types.String))),
		declare("pg_partition_ancestors", "Gives no rows, as no table is a partition of another.",
			"SELECT count(*) FROM pg_partition_ancestors('pg_class')", "0",
			generating(func(arguments) []any { return nil }, columns("relid regclass"), layout.Type("regclass"))),
	}
}

func inSpark(definition *function.Definition) *function.Definition {
	definition.Names = function.Spark(definition.Name())
	return definition
}

func columns(declared string) (fields []types.Field) {
	for column := range strings.SplitSeq(declared, ", ") {
		name, typeName, _ := strings.Cut(column, " ")
		fields = append(fields, types.Field{Name: name, Type: layout.Type(typeName)})
	}
	return fields
}

// generating declares a generator by a function that gives its boxed rows.
func generating(rows func(args arguments) []any, columns []types.Field, parameters ...types.Type) function.Overload {
	body := func(_ *function.Context, _ info.Session, args []any) (any, error) { return rows(args), nil }
	return list.Rows(info.Boxed(types.Array(types.Struct(columns...)), body, parameters...))
}

func numberElements(args arguments) (rows []any) {
	for i, element := range args[0].([]any) {
		rows = append(rows, []any{element, i + 1})
	}
	return rows
}

func splitOptions(args arguments) []any {
	return listOf(args[0].([]any), func(element any) any {
		option, _ := element.(string)
		name, value, hasValue := strings.Cut(option, "=")
		return []any{name, when(hasValue, value)}
	})
}

func keywords(arguments) []any {
	descriptions := map[string]string{"U": "unreserved", "C": "unreserved (cannot be function or type name)",
		"T": "reserved (can be function or type name)", "R": "reserved"}
	return listOf(postgres.Keywords(), func(k postgres.Keyword) any {
		return []any{k.Word, k.Category, k.IsBareLabel, descriptions[k.Category], either(k.IsBareLabel, "can be bare label", "requires AS")}
	})
}

func sqlKeywords(arguments) []any {
	return listOf(postgres.Keywords(), func(k postgres.Keyword) any { return []any{strings.ToUpper(k.Word), k.Category == "R"} })
}

func binaryCollation(arguments) []any {
	return []any{[]any{"SYSTEM", "BUILTIN", "UTF8_BINARY", nil, nil, "ACCENT_SENSITIVE", "CASE_SENSITIVE", "NO_PAD", nil}}
}
