package system

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/info"
	"github.com/emberhouse/emberhouse/session/system/layout"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Functions declares the functions that tools call on what they find in the catalogs.
func Functions() []*function.Definition {
	var definitions []*function.Definition
	for _, d := range slices.Concat(definitionFunctions(), lookupFunctions(), commentFunctions(), privilegeFunctions(), sizeFunctions(), absentFeatures()) {
		definitions = append(definitions, d.define())
	}
	return append(definitions, generators()...)
}

// A declaration is a catalog function in short. Types have their names in pg_type.
type declaration struct {
	// names are separated by spaces.
	names string
	// signatures are separated by commas, and the types within one by spaces.
	signatures, result string
	doc                string
	example, want      string
	body               func(c *Catalog, args arguments) (any, error)
	// seesNulls gives the body a row with a NULL argument, which otherwise gives NULL.
	seesNulls bool
	// more are overloads that do not use the body.
	more []function.Overload
}

func (d declaration) define() *function.Definition {
	definition := &function.Definition{Names: function.Postgres(strings.Fields(d.names)...), Volatility: function.Stable,
		Doc: d.doc, Examples: []function.Example{{SQL: d.example, Want: d.want}}, Overloads: d.more}
	body := func(c *function.Context, _ info.Session, args []any) (any, error) {
		return d.body(catalogOf(c.Env), args)
	}
	for signature := range strings.SplitSeq(d.signatures, ",") {
		var parameters []types.Type
		for name := range strings.FieldsSeq(signature) {
			parameters = append(parameters, layout.Type(name))
		}
		overload := info.Boxed(layout.Type(d.result), body, parameters...)
		if d.seesNulls {
			overload = overload.SeeingNulls()
		}
		definition.Overloads = append(definition.Overloads, overload)
	}
	return definition
}

// arguments are boxed values.
type arguments []any

// id is the OID that comes first.
func (a arguments) id() metastore.ID { return metastore.ID(a[0].(int64)) }

// pretty is the flag that may come last.
func (a arguments) pretty() bool { return a[len(a)-1] == true }

// objectID reads an argument that is an object's OID or its name.
func (c *Catalog) objectID(kind types.Flavor, argument any) (metastore.ID, error) {
	if name, ok := argument.(string); ok {
		oid, err := c.ObjectID(kind, name)
		return metastore.ID(oid), err
	}
	return metastore.ID(argument.(int64)), nil
}

// ofRelation makes the body of a function whose first argument is a relation. It is NULL for an OID that none has.
func ofRelation(value func(r *relation, args arguments) any) func(*Catalog, arguments) (any, error) {
	return func(c *Catalog, args arguments) (any, error) {
		id, err := c.objectID(types.FlavorRegClass, args[0])
		if r := c.relation(id); r != nil {
			return value(r, args), nil
		}
		return nil, err
	}
}

// A callable is a function of either kind: a user's, or a built-in one.
type callable interface {
	arguments() string
	result() string
}

func ofCallable(value func(callable) string) func(*Catalog, arguments) (any, error) {
	return func(c *Catalog, args arguments) (any, error) {
		if r := c.routine(args.id()); r != nil {
			return value(r), nil
		}
		if b := c.builtin(args.id()); b != nil {
			return value(b), nil
		}
		return nil, nil
	}
}

func always(value any) func(*Catalog, arguments) (any, error) {
	return func(*Catalog, arguments) (any, error) { return value, nil }
}

// absentFeatures answers the questions that tools ask about what this server does not have.
func absentFeatures() []declaration {
	return []declaration{{
		names:      "pg_get_partkeydef pg_get_partition_constraintdef pg_get_triggerdef pg_get_ruledef pg_get_statisticsobjdef pg_get_statisticsobjdef_columns pg_get_function_sqlbody",
		signatures: "oid, oid bool", result: "text", body: always(nil),
		doc:     "NULL, as there are no PostgreSQL partitions, triggers, rules, statistics objects or parsed function bodies.",
		example: "pg_get_partkeydef(1259)", want: "NULL",
	}, {
		names: "pg_relation_is_publishable pg_is_other_temp_schema", signatures: "oid", result: "bool", body: always(false),
		doc:     "False, as there is no replication, and other sessions' temporary schemas are not listed.",
		example: "pg_is_other_temp_schema(2200)", want: "f",
	}, {
		names: "pg_tablespace_location", signatures: "oid", result: "text", body: always(""),
		doc: "An empty string, as for PostgreSQL's default tablespace.", example: "length(pg_tablespace_location(1663))", want: "0",
	}, {
		names: "pg_indexes_size pg_stat_get_numscans", signatures: "oid, text", result: "int8", body: always(0),
		doc: "Zero, as no index is stored and scans are not counted.", example: "pg_indexes_size('pg_class')", want: "0",
	}}
}
