package system

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/function/text"
)

// definitionFunctions give objects back as SQL text.
func definitionFunctions() []declaration {
	return []declaration{{
		names: "format_type", signatures: "oid int4", result: "text", body: formatTypeOf, seesNulls: true,
		doc: "Names a type, given its OID and a modifier, which may be NULL.", example: "format_type(1043, 24)", want: "character varying(20)",
	}, {
		names: "oidvectortypes", signatures: "oidvector", result: "text", body: formatTypeList,
		doc: "Names the types in a list of OIDs.", example: "oidvectortypes('23 25')", want: "integer, text",
	}, {
		names: "pg_get_expr", signatures: "text oid, text oid bool", result: "text",
		body: func(_ *Catalog, args arguments) (any, error) { return args[0], nil },
		doc:  "The SQL of an expression in the catalogs, which they already hold as text.", example: "pg_get_expr('1', 0)", want: "1",
	}, {
		names: "pg_get_viewdef", signatures: "oid, text, oid bool, text bool, oid int4", result: "text",
		body: ofRelation(func(r *relation, _ arguments) any { return r.viewDefinition() }),
		doc:  "A view's query as it was written.", example: "pg_get_viewdef('pg_class')", want: "NULL",
	}, {
		names: "pg_get_constraintdef", signatures: "oid, oid bool", result: "text", body: constraintDefinition,
		doc: "The clause that makes a constraint.", example: "pg_get_constraintdef(0)", want: "NULL",
	}, {
		names: "pg_get_indexdef", signatures: "oid, oid int4 bool", result: "text", body: ofRelation(indexDefinition),
		doc: "The statement that makes a key's index, or the name of one of its columns.", example: "pg_get_indexdef(0)", want: "NULL",
	}, {
		names: "pg_get_functiondef", signatures: "oid", result: "text", body: routineDefinition,
		doc: "The statement that makes a SQL function.", example: "pg_get_functiondef(0)", want: "NULL",
	}, {
		names: "pg_get_function_arguments pg_get_function_identity_arguments", signatures: "oid", result: "text",
		body: ofCallable(callable.arguments),
		doc:  "The names and types of a function's parameters.", example: "pg_get_function_arguments(0)", want: "NULL",
	}, {
		names: "pg_get_function_result", signatures: "oid", result: "text", body: ofCallable(callable.result),
		doc: "What a function returns.", example: "pg_get_function_result(0)", want: "NULL",
	}}
}

func formatTypeOf(_ *Catalog, args arguments) (any, error) {
	if args[0] == nil {
		return nil, nil
	}
	modifier, given := args[1].(int64)
	return formatType(uint32(args.id()), either(given, modifier, noModifier), given), nil
}

func formatTypeList(_ *Catalog, args arguments) (any, error) {
	var names []string
	for _, element := range args[0].([]any) {
		oid, _ := element.(int64)
		names = append(names, formatType(uint32(oid), noModifier, false))
	}
	return strings.Join(names, ", "), nil
}

func routineDefinition(c *Catalog, args arguments) (any, error) {
	if found := c.routine(args.id()); found != nil {
		return found.definition(), nil
	}
	return nil, nil
}

func constraintDefinition(c *Catalog, args arguments) (any, error) {
	if found := c.constraint(args.id()); found != nil {
		return found.definition(args.pretty()), nil
	}
	return nil, nil
}

func indexDefinition(index *relation, args arguments) any {
	switch {
	case index.key == nil:
		return nil
	case len(args) == 1 || args[1] == int64(0):
		return index.key.indexDefinition(args.pretty())
	}
	if column := index.attribute(args[1].(int64)); column != nil {
		return text.QuoteIdentifier(column.Name)
	}
	return ""
}
