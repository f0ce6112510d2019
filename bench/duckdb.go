package main

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/duckdb/duckdb-go/v2"
)

const inMemory = ""

// dialectSettings makes DuckDB divide and order NULLs as each of our dialects does.
var dialectSettings = map[string]string{
	"postgres": "SET integer_division = true; SET default_null_order = 'nulls_last_on_asc_first_on_desc'",
	"spark":    "SET default_null_order = 'nulls_first_on_asc_last_on_desc'",
}

// duckDB is one long-lived connection to a database in this process.
type duckDB struct{ db *sql.DB }

func openDuckDB(ctx context.Context, path string, setup ...string) (*duckDB, error) {
	connector, err := duckdb.NewConnector(path, nil)
	if err != nil {
		return nil, err
	}
	duck := &duckDB{sql.OpenDB(connector)}
	duck.db.SetMaxOpenConns(1) // Settings belong to a connection.
	// Everything that the suites need is linked in, so nothing is ever downloaded.
	for _, statement := range append([]string{"SET autoinstall_known_extensions = false"}, setup...) {
		if err := duck.execute(ctx, statement); err != nil {
			duck.close()
			return nil, err
		}
	}
	return duck, nil
}

func (d *duckDB) close() { _ = d.db.Close() }

func (d *duckDB) execute(ctx context.Context, statement string) error {
	if _, err := d.db.ExecContext(ctx, statement); err != nil {
		return fmt.Errorf("DuckDB: %w", err)
	}
	return nil
}

func (d *duckDB) query(ctx context.Context, text string) (answer, error) {
	start := time.Now()
	var rows [][]any
	if err := d.eachRow(ctx, text, func(values []any) { rows = append(rows, values) }); err != nil {
		return answer{}, fmt.Errorf("DuckDB: %w", err)
	}
	result := answer{elapsed: time.Since(start)}
	for _, values := range rows {
		cells := make(row, len(values))
		for i, value := range values {
			cells[i] = cellOf(value)
		}
		result.rows = append(result.rows, cells)
	}
	return result, nil
}

func (d *duckDB) eachRow(ctx context.Context, text string, visit func([]any)) error {
	rows, err := d.db.QueryContext(ctx, text)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	targets := make([]any, len(columns))
	for rows.Next() {
		values := make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit(values)
	}
	return rows.Err()
}

// cellOf spells a DuckDB value as the PostgreSQL protocol would.
func cellOf(value any) cell {
	switch v := value.(type) {
	case nil:
		return cell{kind: null}
	case string:
		return cell{text: v}
	case bool:
		return cell{text: fmt.Sprint(v)[:1]}
	case time.Time:
		return cell{text: v.UTC().Format("2006-01-02 15:04:05.999999"), kind: moment}
	case float32, float64:
		return cell{text: fmt.Sprint(v), kind: approximate}
	case duckdb.Decimal:
		return cell{text: v.String(), kind: exact}
	}
	return cell{text: fmt.Sprint(value), kind: exact}
}
