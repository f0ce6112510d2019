package integration

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// TestHints makes the mistakes that get past the parsers, whose own hints are tested beside them.
func TestHints(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	file := filepath.Join(server.files, "r.csv")
	writeFile(t, file, "a\n1\n")
	conn := server.connect(t, "postgres")
	query(t, conn, "CREATE TABLE t (a text)")
	for sql, want := range map[string]string{
		"SELECT * FROM read_csv_auto('FILE')":                         "Use read_csv",
		"SELECT read_csv('FILE')":                                     "after FROM",
		"SELECT * FROM read_csv('FILE', ignore_errors = true)":        "DROPMALFORMED",
		"SELECT * FROM read_csv('FILE.nope')":                         "server's disk",
		"SELECT strftime(now(), '%Y')":                                "to_char",
		"SELECT list(a ORDER BY a) FROM t":                            "array_agg",
		"SELECT list_transform(ARRAY[1], x -> x + 1)":                 "Use transform",
		"SELECT round(1.5::float8, 1)":                                "DESCRIBE FUNCTION round",
		"SELECT '2024-01-01'::datetime":                               "timestamp",
		"ALTER TABLE t ALTER a TYPE int":                              "USING",
		"CREATE TABLE p PARTITIONED BY (a text) AS SELECT 1 b, 'x' a": "without a type",
	} {
		_, err := runSimple(t.Context(), conn, strings.ReplaceAll(sql, "FILE", file))
		if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || !strings.Contains(failure.Hint, want) {
			t.Errorf("%s: got %#v, want a hint with %q", sql, err, want)
		}
	}
	expect(t, conn, "CREATE FUNCTION today() RETURNS int RETURN 7; SELECT today()", "7")
}
