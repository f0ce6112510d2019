package sqlite

import (
	"context"
	sqldriver "database/sql/driver"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

func (c *conn) Tables(ctx context.Context, schema string) ([][]string, error) {
	if schema != "" && schema != "main" {
		return nil, sqlerr.New(sqlerr.InvalidSchemaName, "a SQLite file has only the schema main")
	}
	return database.Strings(ctx, c, `SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'`, 1)
}

func (c *conn) Describe(ctx context.Context, relation database.Relation) (*database.Description, error) {
	const sampleRows = 1000
	rows, err := c.Open(ctx, fmt.Sprintf("SELECT * FROM %s AS t LIMIT %d", relation.SQL, sampleRows), nil)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	description := &database.Description{Rows: -1}
	for i, name := range rows.Columns() {
		column := columnOf(strings.ToUpper(rows.TypeName(i)))
		if column.Name = name; column.Type.Kind == types.KindString && !c.isUTF8 {
			column.Fidelity = federation.Opaque // Its bytes have another order.
		}
		description.Columns = append(description.Columns, column)
	}
	return description, sample(rows, description.Columns)
}

// asText also keeps the Go driver from reading dates and booleans, at which it forgives any mistake.
const asText = "CAST(? AS TEXT)"

// columnOf maps a declared type, by SQLite's rules of affinity where it is not one that SQLite lacks. A column
// can hold any value, so only integers and text are trusted to compare, and a value of another class is an error.
func columnOf(declared string) database.Column {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(declared, word) })
	}
	switch {
	case has("DECIMAL", "NUMERIC") && has("CHAR", "CLOB", "TEXT"): // As text, 10 is less than 5.
		return database.Column{Type: decimalOf(declared), Form: asText, Ranged: "CAST(? AS NUMERIC)"}
	case has("DECIMAL", "NUMERIC"):
		return database.Column{Type: decimalOf(declared), Form: asText}
	case has("INT"):
		return database.Column{Type: types.Int64, Fidelity: federation.Groupable}
	case has("CHAR", "CLOB", "TEXT"):
		return database.Column{Type: types.String, Fidelity: federation.Groupable}
	case has("BLOB"):
		return database.Column{Type: types.Binary}
	case has("REAL", "FLOAT", "DOUBLE"): // SQLite does not promise to read a literal as the nearest double.
		return database.Column{Type: types.Float64}
	case has("BOOL"):
		return database.Column{Type: types.Bool, Form: asText}
	case has("TIMESTAMPTZ"):
		return database.Column{Type: types.TimestampTZ, Form: asText}
	case has("TIMESTAMP", "DATETIME"):
		return database.Column{Type: types.Timestamp, Form: asText}
	case has("DATE"):
		return database.Column{Type: types.Date, Form: asText}
	case declared == "":
		return database.Column{Type: types.Null}
	}
	return database.Column{Type: types.String, Form: asText}
}

func decimalOf(declared string) types.Type {
	var precision, scale int
	_, digits, _ := strings.Cut(strings.ReplaceAll(declared, " ", ""), "(")
	if count, _ := fmt.Sscanf(digits, "%d,%d", &precision, &scale); count > 0 && scale >= 0 && max(scale, 1) <= precision && precision <= types.MaxPrecision {
		return types.Decimal(precision, scale)
	}
	return types.Numeric
}

// sample gives a type to each column that has none, as an expression has not, by the values of its first rows.
func sample(rows *database.BoxedRows, columns []database.Column) error {
	var untyped []int
	for i, column := range columns {
		if column.Type.Kind == types.KindNull {
			untyped = append(untyped, i)
		}
	}
	for values := make([]sqldriver.Value, len(columns)); len(untyped) > 0; {
		if err := rows.Rows.Next(values); err == io.EOF { //nolint:errorlint // The driver never wraps it.
			break
		} else if err != nil {
			return translate(err)
		}
		for _, i := range untyped {
			columns[i].Type = widened(columns[i].Type, values[i])
		}
	}
	for _, i := range untyped {
		if kind := columns[i].Type.Kind; kind == types.KindNull || kind == types.KindString {
			columns[i].Type, columns[i].Form = types.String, asText
		}
	}
	return nil
}

// widened returns the type that holds both a value and those of another type.
func widened(t types.Type, value sqldriver.Value) types.Type {
	own := types.String
	switch value.(type) {
	case nil:
		return t
	case int64:
		own = types.Int64
	case float64:
		own = types.Float64
	case []byte:
		own = types.Binary
	}
	switch {
	case t.Kind == types.KindNull || t.Equal(own):
		return own
	case t.IsNumeric() && own.IsNumeric():
		return types.Float64
	}
	return types.String
}
