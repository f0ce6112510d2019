package integration

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Deletions copy the row groups that they leave alone, and changes of definition the columns. A table of ORC, which is written anew, is the reference.
func TestCopiedRowGroupsAndColumns(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	server := startServer(t, "--data", data)
	conn := server.connect(t, "postgres")
	query(t, conn, "SET dialect = postgres")
	for name, format := range map[string]string{"t": "parquet", "model": "orc"} {
		query(t, conn, fmt.Sprintf(`CREATE TABLE %[1]s (id int PRIMARY KEY, n int NOT NULL, early int, real float8, home struct<city: string, zip: int>, digits text) USING %[2]s;
			INSERT INTO %[1]s SELECT i, i %% 100, CASE WHEN i <= 122880 THEN i END, CASE WHEN i = 300000 THEN 'NaN'::float8 ELSE i END,
				CASE WHEN i %% 7 > 0 THEN named_struct('city', 'c' || i %% 9, 'zip', i %% 3) END, (i %% 50)::text FROM generate_series(1, 400000) AS i`, name, format))
	}
	query(t, server.connect(t, "postgres"), "BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE t LIMIT 1") // It keeps the files from being merged.
	const looks = `SELECT count(*), sum(hash($t.*)::bigint) FROM $t; SELECT count(*) FROM $t WHERE early IS NULL; SELECT count(*) FROM $t WHERE early IS NOT NULL;
		SELECT id FROM $t WHERE real > 1e9; SELECT count(*) FROM $t WHERE home IS NULL; SELECT * FROM $t WHERE id IN (1, 122881, 250000, 400000) ORDER BY id`
	for _, statement := range []string{
		"ALTER TABLE $t ADD COLUMN later int",
		"ALTER TABLE $t RENAME COLUMN later TO latest",
		"DELETE FROM $t WHERE id BETWEEN 130000 AND 131000",
		"ALTER TABLE $t RENAME COLUMN n TO m",
		"ALTER TABLE $t ALTER COLUMN digits TYPE int USING digits::int + m",
		"ALTER TABLE $t ALTER COLUMN m TYPE int USING nullif(m, 99)",
		"ALTER TABLE $t ALTER COLUMN m TYPE smallint USING id",
		"ALTER TABLE $t ALTER COLUMN id TYPE int USING id / 2",
		"ALTER TABLE $t ADD COLUMN kind text NOT NULL DEFAULT 'plain' FIRST",
		"BEGIN; ALTER TABLE $t DROP COLUMN digits; ROLLBACK",
		"UPDATE $t SET latest = id WHERE id % 100000 = 0",
		"DELETE FROM $t WHERE id = 5",
		"INSERT INTO $t (id, m) VALUES (250000, 0)",
		"BEGIN; DELETE FROM $t WHERE id = 250000; UPDATE $t SET id = 250000 WHERE id = 6; ALTER TABLE $t DROP COLUMN m; COMMIT",
		"ALTER TABLE $t ALTER COLUMN latest TYPE bigint",
		"ALTER TABLE $t DROP COLUMN digits",
	} {
		for _, sql := range []string{statement, looks} {
			if got, want := outcomeOf(t, conn, "t", sql), outcomeOf(t, conn, "model", sql); got != want || sql == looks && !strings.HasPrefix(got, "SELECT") {
				t.Fatalf("after %s\ngot %s\nwant %s", statement, got, want)
			}
		}
	}
	query(t, conn, "COPY model TO '"+server.files+"/model.parquet'")
	if got := arrowRows(t, filepath.Join(data, "warehouse/t/*")); len(got) == 0 || !slices.Equal(got, arrowRows(t, server.files+"/model.parquet")) {
		t.Error("Arrow reads other rows")
	}
}

// Rows that were written anew would have come together in one file.
func TestWhichChangesCopy(t *testing.T) {
	t.Parallel()
	conn := startServer(t).connect(t, "postgres")
	const rowsByFile = "SELECT count(*) FROM t GROUP BY input_file_name() ORDER BY 1"
	query(t, conn, "CREATE TABLE t AS SELECT i AS id, 0 AS n FROM generate_series(1, 3 * 122880) AS i")
	query(t, conn, "DELETE FROM t WHERE id <= 100")
	expect(t, conn, rowsByFile, "122780; 245760")
	query(t, conn, "ALTER TABLE t RENAME n TO m; ALTER TABLE t ADD COLUMN k int DEFAULT 1; ALTER TABLE t ALTER m TYPE text; ALTER TABLE t DROP m")
	expect(t, conn, rowsByFile, "122780; 245760")
	query(t, conn, "DELETE FROM t WHERE id = 200000")
	expect(t, conn, "SELECT n, count(*) FROM ("+rowsByFile+") AS files(n) GROUP BY n ORDER BY n", "4095|1; 4096|29; 122780|1; 122880|1")
}
