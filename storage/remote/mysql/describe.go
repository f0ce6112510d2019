package mysql

import (
	"context"
	sqldriver "database/sql/driver"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

func (c *conn) Tables(ctx context.Context, schema string) ([][]string, error) {
	if schema == "" {
		schema = c.driver.config.DBName
	}
	if schema == "" {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "neither the URL nor option schema names a database")
	}
	found, err := database.Strings(ctx, c, "SHOW TABLES FROM "+c.driver.Quote(schema), 1)
	for i, name := range found {
		found[i] = []string{schema, name[0]}
	}
	return found, err
}

func (c *conn) Describe(ctx context.Context, relation database.Relation) (*database.Description, error) {
	defer c.killIfEnded(ctx)
	description, declared := &database.Description{Rows: -1}, map[string]string{}
	if relation.Name != nil {
		const showsColumns = 2 // The name and the type come first.
		found, err := database.Strings(ctx, c, "SHOW COLUMNS FROM "+relation.SQL, showsColumns)
		if err != nil {
			return nil, err
		}
		for _, column := range found {
			declared[column[0]] = column[1]
		}
		if err := c.measure(ctx, relation.Name, description); err != nil {
			return nil, err
		}
	}
	rows, err := c.Open(ctx, "SELECT * FROM "+relation.SQL+" AS t LIMIT 0", nil)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for i, name := range rows.Columns() {
		precision, scale, _ := rows.Rows.(sqldriver.RowsColumnTypePrecisionScale).ColumnTypePrecisionScale(i)
		column := c.driver.columnOf(field{rows.TypeName(i), declared[name], precision, scale})
		column.Name = name
		description.Columns = append(description.Columns, column)
	}
	return description, nil
}

// schemaAndTable returns the parts of a name as values to look for in information_schema.
func schemaAndTable(name []string) (schema, table string) {
	if schema = "DATABASE()"; len(name) > 1 {
		schema = stringLiteral(name[len(name)-2])
	}
	return schema, stringLiteral(name[len(name)-1])
}

func (c *conn) measure(ctx context.Context, name []string, description *database.Description) error {
	schema, table := schemaAndTable(name)
	found, err := database.Strings(ctx, c, `SELECT CAST(t.table_rows AS CHAR), e.transactions
		FROM information_schema.tables AS t JOIN information_schema.engines AS e ON e.engine = t.engine
		WHERE t.table_schema = `+schema+` AND t.table_name = `+table, 2)
	if err != nil || len(found) == 0 { // A view has no engine.
		return err
	}
	description.Rows, _ = strconv.ParseFloat(found[0][0], 64)
	description.LacksTransactions = found[0][1] == "NO"
	return nil
}

// field is a column as the protocol describes it.
type field struct {
	sent string
	// declared is the type of a table's column, such as "varchar(20)". A query's has none.
	declared         string
	precision, scale int64
}

// plainTypes are those whose values are read, compared and grouped as they are.
var plainTypes = map[string]types.Type{
	"TINYINT": types.Int8, "UNSIGNED TINYINT": types.Int16, "SMALLINT": types.Int16, "UNSIGNED SMALLINT": types.Int32,
	"MEDIUMINT": types.Int32, "UNSIGNED MEDIUMINT": types.Int32, "INT": types.Int32, "UNSIGNED INT": types.Int64, "BIGINT": types.Int64,
	"UNSIGNED BIGINT": {Kind: types.KindDecimal, Precision: 20},
	"DATE":            types.Date, "DATETIME": types.Timestamp, "TIMESTAMP": types.TimestampTZ,
}

func (d *driver) columnOf(f field) database.Column {
	exact := func(t types.Type, form string) database.Column {
		return database.Column{Type: t, Form: form, Fidelity: federation.Groupable}
	}
	switch t, isPlain := plainTypes[f.sent]; {
	case f.declared == "tinyint(1)" || f.declared == "bit(1)":
		return exact(types.Bool, "(? <> 0)")
	case isPlain && !t.IsNumeric() && d.zeroDatesAreNull:
		return exact(t, "(CASE WHEN ? + 0 <> 0 THEN ? END)")
	case isPlain:
		return exact(t, "")
	case f.sent == "YEAR": // The column itself takes 70 to mean 1970.
		const number = "CAST(? AS SIGNED)"
		return database.Column{Type: types.Int16, Form: number, Ranged: number, Fidelity: federation.Groupable}
	case f.sent == "DECIMAL" && f.precision > types.MaxPrecision && f.scale > int64(types.Numeric.Scale):
		return exact(types.Numeric, fmt.Sprintf("ROUND(?, %d)", types.Numeric.Scale))
	case f.sent == "DECIMAL":
		return exact(types.Decimal(int(min(max(f.precision, f.scale, 1), types.MaxPrecision)), int(f.scale)), "")
	case f.sent == "DOUBLE" && f.scale == math.MaxInt64: // With a declared scale, values that are merely close are equal.
		return exact(types.Float64, "")
	case f.sent == "DOUBLE":
		return database.Column{Type: types.Float64}
	case f.sent == "FLOAT":
		return database.Column{Type: types.Float32}
	case f.sent == "TIME":
		return database.Column{Type: types.Time}
	case strings.HasSuffix(f.sent, "BLOB") || strings.HasSuffix(f.sent, "BINARY"):
		return database.Column{Type: types.Binary, Fidelity: f.stringFidelity()}
	case f.sent == "BIT" || f.sent == "GEOMETRY" || f.sent == "VECTOR":
		return database.Column{Type: types.Binary}
	}
	return database.Column{Type: types.String, Form: "CONVERT(? USING utf8mb4)", Fidelity: f.stringFidelity(),
		Searchable: strings.HasPrefix(f.declared, "varchar(") || strings.HasPrefix(f.declared, "char(")}
}

// stringFidelity allows for the server's sorting and grouping by only the first max_sort_length bytes, which is 1024.
func (f field) stringFidelity() federation.Fidelity {
	const longestSorted = 255 // Of four bytes each.
	kind, rest, _ := strings.Cut(f.declared, "(")
	length, err := strconv.Atoi(strings.TrimSuffix(rest, ")"))
	if kind == "enum" || err == nil && length <= longestSorted {
		return federation.Groupable
	}
	return federation.Comparable
}
