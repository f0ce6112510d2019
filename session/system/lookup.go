package system

import (
	"fmt"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// lookupFunctions go between names and OIDs.
func lookupFunctions() []declaration {
	return []declaration{
		toObject(types.FlavorRegClass, "relation", "pg_class"), toObject(types.FlavorRegType, "type", "integer"),
		toObject(types.FlavorRegNamespace, "schema", "public"), toObject(types.FlavorRegRole, "user", "postgres"),
		toObject(types.FlavorRegProc, "function", "int4in"), {
			names: "pg_table_is_visible", signatures: "oid", result: "bool",
			body: ofRelation(func(r *relation, _ arguments) any { return r.isVisible() }),
			doc:  "Whether a relation is found without naming its schema.", example: "pg_table_is_visible('pg_class'::regclass)", want: "t",
		}, {
			names: "pg_function_is_visible", signatures: "oid", result: "bool", body: routineIsVisible,
			doc: "Whether a function is found without naming its schema.", example: "pg_function_is_visible('int4in'::regproc)", want: "t",
		}, {
			names: "pg_type_is_visible pg_collation_is_visible pg_operator_is_visible pg_opclass_is_visible pg_opfamily_is_visible", signatures: "oid", result: "bool",
			body: always(true), doc: "True, as all such objects are in `pg_catalog`.", example: "pg_type_is_visible(23)", want: "t",
		}, {
			names: "pg_get_userbyid", signatures: "oid", result: "name", body: userName,
			doc: "Names the user who has an OID.", example: "pg_get_userbyid(10)", want: "postgres",
		}, {
			names: "pg_encoding_to_char", signatures: "int4", result: "name",
			body: func(_ *Catalog, args arguments) (any, error) {
				return either(args[0] == int64(utf8Encoding), "UTF8", ""), nil
			},
			doc: "Names the encoding in `pg_database`.", example: "pg_encoding_to_char(6)", want: "UTF8",
		}, {
			names: "pg_client_encoding getdatabaseencoding", result: "name", body: always("UTF8"),
			doc: "The encoding of all text.", example: "pg_client_encoding()", want: "UTF8",
		}, {
			names: "pg_my_temp_schema", result: "oid", body: temporarySchema,
			doc: "The OID of the session's temporary schema, or 0 if it has none.", example: "pg_my_temp_schema() >= 0", want: "t",
		}, {
			names: "pg_get_serial_sequence", signatures: "text text", result: "text", body: ofRelation(sequenceName),
			doc: "Names the sequence that `pg_class` shows for a serial or identity column.", example: "pg_get_serial_sequence('pg_class', 'oid')", want: "NULL",
		},
	}
}

func toObject(kind types.Flavor, noun, example string) declaration {
	body := func(c *Catalog, args arguments) (any, error) {
		oid, err := c.ObjectID(kind, args[0].(string))
		if sqlerr.Is(err, sqlerr.SyntaxError) {
			return nil, err
		}
		return when(err == nil, oid), nil
	}
	return declaration{names: "to_" + string(kind), signatures: "text", result: string(kind), body: body,
		doc: "The " + noun + " that has a name, or NULL.", example: fmt.Sprintf("to_%s('%s')", kind, example), want: example}
}

func routineIsVisible(c *Catalog, args arguments) (any, error) {
	found := c.routine(args.id())
	return found == nil || found.isVisible(), nil
}

func userName(c *Catalog, args arguments) (any, error) {
	return c.Roles().Name(args.id()), nil
}

func temporarySchema(c *Catalog, _ arguments) (any, error) {
	if schema := c.schemaNamed(catalog.Identifier{Text: "pg_temp"}); schema != nil {
		return uint32(schema.ID), nil
	}
	return 0, nil
}

func sequenceName(r *relation, args arguments) any {
	for _, sequence := range r.sequences() {
		if sequence.numbered.Name == args[1] {
			return sequence.qualifiedName()
		}
	}
	return nil
}

func commentFunctions() []declaration {
	return []declaration{{
		names: "obj_description shobj_description", signatures: "oid name, oid", result: "text", body: objectComment,
		doc: "The comment on an object, given its OID and the catalog that lists it.", example: "obj_description(1259, 'pg_class')", want: "NULL",
	}, {
		names: "col_description", signatures: "oid int4", result: "text", body: ofRelation(columnComment),
		doc: "The comment on a column, given its table's OID and its number.", example: "col_description(1259, 1)", want: "NULL",
	}}
}

func objectComment(c *Catalog, args arguments) (any, error) {
	if b := c.builtin(args.id()); b != nil {
		return when(len(args) == 1 || args[1] == "pg_proc", b.Doc), nil
	}
	entry := c.stored.Entry(args.id())
	if entry == nil || !c.stored.IsVisible(entry) || len(args) > 1 && !strings.EqualFold(args[1].(string), classOf(entry.Object).Name) {
		return nil, nil
	}
	return nullIfEmpty(entry.Comment), nil
}

func columnComment(r *relation, args arguments) any {
	if args[1] == int64(0) {
		return nullIfEmpty(r.Comment)
	}
	if column := r.attribute(args[1].(int64)); column != nil {
		return nullIfEmpty(column.Comment)
	}
	return nil
}
