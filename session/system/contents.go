package system

import (
	"cmp"
	"slices"

	"github.com/emberhouse/emberhouse/session/system/layout"
	"github.com/emberhouse/emberhouse/sql/script"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// PostgreSQL's OIDs for the objects that it always has.
const (
	superuserOID, tablespaceOID   = 10, 1663
	heapOID, btreeOID             = 2, 403
	defaultCollation, cCollation  = 100, 950
	internalLanguage, sqlLanguage = 12, 14
	scriptLanguage                = 15
	utf8Encoding                  = 6
)

// contents lists the rows of a system relation. Those that are not named here are empty.
func (c *Catalog) contents(name string) []row {
	switch name {
	case "schemata":
		return rowsOf(only(c.schemas(), func(s *metastore.Object) bool { return c.User().Privileges(s) != "" }), c.schemaRow)
	case "pg_namespace":
		return rowsOf(c.schemas(), c.schemaRow)
	case "pg_class":
		return asRows(c.allRelations())
	case "pg_tables", "pg_stat_all_tables", "pg_statio_all_tables":
		return asRows(c.relationsOf(kindTable))
	case "pg_stat_user_tables", "pg_statio_user_tables":
		return asRows(only(c.relationsOf(kindTable), (*relation).isStored))
	case "views":
		return asRows(c.usableRelations(kindView))
	case "pg_views":
		return asRows(c.relationsOf(kindView))
	case "pg_matviews":
		return asRows(c.relationsOf(kindMaterialized))
	case "pg_rewrite":
		return asRows(only(c.relationsOf(kindView, kindMaterialized), (*relation).isStored))
	case "tables":
		return asRows(c.usableRelations(kindTable, kindView))
	case "view_table_usage":
		return flatten(c.relationsOf(kindView), (*relation).usageRows)
	case "pg_sequence", "pg_sequences":
		return rowsOf(c.relationsOf(kindSequence), (*relation).sequenceRow)
	case "pg_depend":
		return flatten(c.allRelations(), (*relation).dependencyRows)
	case "pg_description":
		return c.commentRows()

	case "pg_attribute":
		return asRows(attributesOf(c.allRelations()))
	case "columns":
		return asRows(attributesOf(c.usableRelations(kindTable, kindView)))
	case "pg_attrdef":
		return asRows(only(attributesOf(c.relationsOf(kindTable)), (*attribute).hasDefault))
	case "table_privileges", "role_table_grants":
		return c.grantRows(false, name == "table_privileges")
	case "column_privileges", "role_column_grants":
		return c.grantRows(true, name == "column_privileges")

	case "pg_constraint", "table_constraints":
		return asRows(c.constraints())
	case "check_constraints":
		return asRows(only(c.constraints(), func(k *constraint) bool { return !k.isKey() }))
	case "pg_index", "pg_indexes", "constraint_table_usage",
		"pg_stat_all_indexes", "pg_stat_user_indexes", "pg_statio_all_indexes", "pg_statio_user_indexes":
		return asRows(only(c.constraints(), (*constraint).isKey))
	case "key_column_usage":
		return flatten(only(c.constraints(), (*constraint).isKey), (*constraint).columnRows)
	case "constraint_column_usage":
		return flatten(c.constraints(), (*constraint).columnRows)

	case "pg_type":
		return asRows(dataTypes())
	case "pg_proc":
		return slices.Concat(typeRoutineRows(), asRows(c.session.Builtins()), asRows(c.routines()))
	case "routines":
		return asRows(c.routines())
	case "parameters":
		return flatten(c.routines(), (*routine).parameterRows)
	}
	return c.roleContents(name)
}

// fixedContents lists the rows that are the same on every server.
func fixedContents(name, database string) []row {
	switch name {
	case "pg_am":
		return []row{fields{"oid": heapOID, "amname": "heap", "amtype": "t"}, fields{"oid": btreeOID, "amname": "btree", "amtype": "i"}}
	case "pg_tablespace":
		return []row{fields{"oid": tablespaceOID, "spcname": "pg_default", "spcowner": superuserOID}}
	case "pg_language":
		return []row{fields{"oid": internalLanguage, "lanname": "internal", "lanowner": superuserOID},
			fields{"oid": sqlLanguage, "lanname": "sql", "lanowner": superuserOID, "lanpltrusted": true},
			fields{"oid": scriptLanguage, "lanname": script.Language, "lanowner": superuserOID, "lanispl": true}}
	case "pg_collation", "collations":
		return []row{collationRow(defaultCollation, "default", "d", database), collationRow(cCollation, "C", "c", database)}
	case "character_sets":
		return []row{fields{"character_set_name": "UTF8", "character_repertoire": "UCS", "form_of_use": "UTF8",
			"default_collate_catalog": database, "default_collate_schema": "pg_catalog", "default_collate_name": "C"}}
	case "information_schema_catalog_name":
		return []row{fields{"catalog_name": database}}
	}
	return nil
}

func collationRow(oid int, name, provider, database string) row {
	locale := when(oid != defaultCollation, name)
	return fields{"oid": oid, "collname": name, "collnamespace": layout.PgCatalog, "collowner": superuserOID, "collprovider": provider,
		"collisdeterministic": true, "collencoding": -1, "collcollate": locale, "collctype": locale,
		"collation_catalog": database, "collation_schema": "pg_catalog", "collation_name": name, "pad_attribute": "NO PAD"}
}

func (c *Catalog) schemaRow(schema *metastore.Object) row {
	owner := cmp.Or(schema.Owner, superuserOID)
	return fields{"oid": schema.ID, "nspname": schema.Name, "nspowner": owner, "nspacl": c.acl(schema),
		"catalog_name": c.session.Database(), "schema_name": schema.Name, "schema_owner": c.Roles().Name(owner)}
}

func (c *Catalog) commentRows() (rows []row) {
	add := func(object *metastore.Object, column int, comment string) {
		if comment != "" {
			rows = append(rows, fields{"objoid": object.ID, "classoid": classOf(object).ID, "objsubid": column, "description": comment})
		}
	}
	for _, entry := range c.entries(metastore.KindSchema, metastore.KindTable, metastore.KindView, metastore.KindFunction) {
		add(entry.Object, 0, entry.Comment)
		for i, number := range metastore.Numbers(entry.Columns) {
			add(entry.Object, number, entry.Columns[i].Comment)
		}
	}
	return rows
}

// classOf returns the system table that lists a stored object.
func classOf(object *metastore.Object) *table {
	switch object.Kind {
	case metastore.KindSchema:
		return tables()["pg_namespace"]
	case metastore.KindFunction:
		return tables()["pg_proc"]
	}
	return tables()["pg_class"]
}

func rowsOf[T any](items []T, describe func(T) row) []row {
	rows := make([]row, len(items))
	for i, item := range items {
		rows[i] = describe(item)
	}
	return rows
}

func asRows[T row](items []T) []row { return rowsOf(items, func(item T) row { return item }) }

func flatten[T, Part any](items []T, parts func(T) []Part) (all []Part) {
	for _, item := range items {
		all = append(all, parts(item)...)
	}
	return all
}

func only[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
