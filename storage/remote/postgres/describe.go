package postgres

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

func (c *conn) Tables(ctx context.Context, schema string) ([][]string, error) {
	namespace := "pg_catalog.current_schema()"
	if schema != "" {
		namespace = stringLiteral(schema)
	}
	// The cast fails if there is no such schema.
	return database.Strings(ctx, c, `SELECT `+namespace+`::text, relname::text FROM pg_catalog.pg_class
		WHERE relnamespace = pg_catalog.quote_ident(`+namespace+`)::regnamespace AND relkind IN ('r', 'p', 'v', 'm', 'f')
		AND NOT relispartition AND relnatts > 0 AND pg_catalog.has_any_column_privilege(oid, 'SELECT')`, 2)
}

func (c *conn) Describe(ctx context.Context, relation database.Relation) (*database.Description, error) {
	prepared, err := c.pg.Prepare(ctx, "", "SELECT * FROM "+relation.SQL+" AS t", nil)
	if err != nil {
		return nil, translate(err)
	}
	description := &database.Description{Rows: -1}
	for _, field := range prepared.Fields {
		column := columnOf(field)
		if column.Type.Kind == types.KindString && c.pg.ParameterStatus("server_encoding") != "UTF8" {
			column.Fidelity = federation.Opaque // Its bytes have another order, and not every string can be written in it.
		}
		description.Columns = append(description.Columns, column)
	}
	if relation.Name == nil {
		return description, nil
	}
	return description, c.measure(ctx, relation, description)
}

// measure adds a table's size. From version 14 on, a range of its pages can be read without reading the others.
func (c *conn) measure(ctx context.Context, table database.Relation, description *database.Description) error {
	found, err := database.Strings(ctx, c, `SELECT reltuples::text, CASE WHEN relkind IN ('r', 'm') AND NOT relhassubclass
			AND current_setting('server_version_num')::int >= 140000 AND pg_catalog.has_table_privilege(oid, 'SELECT')
		THEN pg_catalog.pg_relation_size(oid) / current_setting('block_size')::int ELSE 0 END::text
		FROM pg_catalog.pg_class WHERE oid = `+stringLiteral(table.SQL)+`::regclass`, 2)
	if err != nil || len(found) == 0 {
		return err
	}
	if rows, _ := strconv.ParseFloat(found[0][0], 64); rows > 0 { // A table that was never analyzed has none.
		description.Rows = rows
	}
	pages, _ := strconv.Atoi(found[0][1])
	description.Ranges = func(most int) []string {
		const leastPages = 1024 // Fewer are read in about the time that it takes to connect.
		count := min(most, pages/leastPages)
		var bounds []string
		for i := 1; i < count; i++ {
			bounds = append(bounds, fmt.Sprintf("'(%d,0)'::tid", pages*i/count))
		}
		return database.RangesBetween("ctid", bounds, false)
	}
	return nil
}

func (c *conn) Empty(ctx context.Context, table database.Relation) error {
	if err := c.refuseCascades(ctx, table); err != nil {
		return err
	}
	return c.Exec(ctx, "DELETE FROM "+table.SQL)
}

// refuseCascades follows a deletion into partitions, child tables and the tables of a view. A key among those does
// no harm if all their rows go, which a view or a row security policy may prevent.
func (c *conn) refuseCascades(ctx context.Context, table database.Relation) error {
	target := stringLiteral(table.SQL) + "::regclass::oid"
	return database.RefuseCascades(ctx, c, table, `WITH RECURSIVE links (above, below) AS (
			SELECT inhparent, inhrelid FROM pg_catalog.pg_inherits
			UNION ALL SELECT r.ev_class, d.refobjid FROM pg_catalog.pg_rewrite AS r JOIN pg_catalog.pg_depend AS d ON d.objid = r.oid
			WHERE r.ev_type = '1' AND d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.refclassid = 'pg_catalog.pg_class'::regclass),
		reached (id) AS (SELECT `+target+` UNION SELECT below FROM links JOIN reached ON above = id)
		SELECT k.conrelid::regclass::text FROM pg_catalog.pg_constraint AS k JOIN pg_catalog.pg_class AS t ON t.oid = `+target+`
		WHERE k.contype = 'f' AND k.confdeltype IN ('c', 'n', 'd') AND k.confrelid IN (SELECT id FROM reached)
		AND (k.conrelid NOT IN (SELECT id FROM reached) OR t.relkind = 'v' OR t.relrowsecurity)`)
}

// modifierHeader is what PostgreSQL adds to the modifier of a string or a numeric.
const modifierHeader = 4

// columnOf maps a column. One whose type we lack, such as an enum, is read as its text.
func columnOf(field pgconn.FieldDescription) database.Column {
	t, known := pgtypes.ByOID(field.DataTypeOID)
	column := database.Column{Name: field.Name, Type: t, Fidelity: federation.Groupable}
	switch {
	case !known || t.NamesObjects() || t.Kind == types.KindArray && t.Flavor != types.Plain:
		column.Type, column.Form = types.String, "?::text"
	case t.Kind == types.KindArray:
		column.Fidelity = federation.Opaque
		if t.Element().Kind == types.KindString {
			column.Type, column.Form = types.Array(types.String), "?::text[]"
		} else if t.Element().Kind == types.KindDecimal {
			column.Type = types.Array(numericColumn(column, field.TypeModifier).Type)
		}
	case t.Flavor == types.FlavorChar: // We store it without its padding, which the cast removes.
		column.Type, column.Form = types.Char(max(0, int(field.TypeModifier)-modifierHeader)), "?::text"
	case t.Kind == types.KindString:
		if column.Type = types.String; t.Flavor != types.Plain && t.Flavor != types.FlavorVarchar {
			column.Form = "?::text"
		}
	case t.Kind == types.KindDecimal:
		return numericColumn(column, field.TypeModifier)
	case t.Flavor == types.FlavorOID:
		column.Type, column.Form = types.Int64, "?::int8"
	case t.Kind == types.KindInterval || t.Kind == types.KindJSON || t.Kind == types.KindJSONB:
		column.Fidelity = federation.Opaque
	}
	return column
}

// numericColumn has the server round a numeric whose scale we cannot hold, so that it filters and adds what we see.
func numericColumn(column database.Column, modifier int32) database.Column {
	precision, scale := int(modifier-modifierHeader)>>16, int(int16(modifier-modifierHeader))
	switch {
	case modifier >= modifierHeader && scale <= precision && precision <= types.MaxPrecision:
		column.Type = types.Decimal(precision, scale)
	case modifier >= modifierHeader && scale <= int(types.Numeric.Scale):
		column.Type = types.Decimal(types.MaxPrecision, scale)
	default:
		column.Type, column.Form = types.Numeric, fmt.Sprintf("pg_catalog.round(?, %d)", types.Numeric.Scale)
	}
	return column
}

// stringLiteral means the same whatever standard_conforming_strings is.
func stringLiteral(text string) string {
	if strings.Contains(text, `\`) {
		return "E" + database.Enclose(strings.ReplaceAll(text, `\`, `\\`), "'")
	}
	return database.Enclose(text, "'")
}
