package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet/pqarrow"
	"github.com/jackc/pgx/v5/pgconn"
)

// arrowRows lists the rows of the files that match a pattern, sorted, as Arrow reads them. It leaves out NULLs, as a file may.
func arrowRows(t *testing.T, pattern string) (rows []string) {
	for _, path := range must(filepath.Glob(pattern))(t) {
		file := must(os.Open(path))(t)
		table := must(pqarrow.ReadTable(t.Context(), file, nil, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator))(t)
		for reader := array.NewTableReader(table, 0); reader.Next(); {
			record := reader.Record()
			for row := range int(record.NumRows()) {
				var cells []string
				for i, column := range record.Columns() {
					if !column.IsNull(row) {
						cells = append(cells, record.ColumnName(i)+"="+column.ValueStr(row))
					}
				}
				rows = append(rows, strings.Join(cells, " "))
			}
		}
		_ = file.Close() // Arrow may have closed it.
	}
	slices.Sort(rows)
	return rows
}

// An update that assigns no key revises Parquet files column by column. A table of ORC, whose rows are removed and added, is the reference.
func TestRevisedFiles(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	server := startServer(t, "--data", data)
	conn := server.connect(t, "postgres")
	query(t, conn, "SET dialect = postgres")
	for name, format := range map[string]string{"t": "parquet", "model": "orc"} {
		query(t, conn, fmt.Sprintf(`CREATE TABLE %[1]s (id int PRIMARY KEY, n bigint NOT NULL, note text, tags array<string>, home struct<city: string, zip: int>,
			low int CHECK (low < id), k int) USING %[2]s PARTITIONED BY (k);
			INSERT INTO %[1]s SELECT i, i, nullif('note ' || i %% 50, 'note 7'), CASE WHEN i %% 5 > 0 THEN ARRAY['a' || i, NULL] END,
				CASE WHEN i %% 7 > 0 THEN named_struct('city', 'c' || i %% 9, 'zip', nullif(i %% 3, 0)) END, 0, least(i / 3000, 2) FROM generate_series(1, 6500) AS i`, name, format))
	}
	for step, statement := range []string{
		"UPDATE $t SET n = n + 1 WHERE id = 17",
		"UPDATE $t SET note = CASE WHEN id % 4 = 0 THEN 'changed ' || id END, n = -n WHERE id % 2 = 0",
		"UPDATE $t SET tags = ARRAY[note, 'x'], home = NULL WHERE id % 11 = 0",
		"UPDATE $t SET tags[1] = 'first', home = named_struct('city', note, 'zip', id) WHERE id % 3 = 0",
		"UPDATE $t SET low = id - 1",
		"UPDATE $t SET n = 5 WHERE id = -1",
		"UPDATE $t SET n = s.i FROM generate_series(6400, 1, -7) AS s(i) WHERE id = s.i / 14 * 14 + 1 AND s.i % 2 = 0",
		"UPDATE $t SET n = 9 FROM generate_series(1, 3) AS s(i) WHERE id < 5",
		"WITH u AS (UPDATE $t SET n = 1 WHERE id IN (3, 3300) RETURNING *) SELECT * FROM u ORDER BY id",
		"UPDATE $t SET n = NULL WHERE id = 3001",
		"UPDATE $t SET low = 4000 WHERE id = 3001",
		"INSERT INTO $t (id, n, k) VALUES (5, 0, 0), (7000, 0, 0) ON CONFLICT (id) DO UPDATE SET n = $t.n + 100",
		"INSERT INTO $t (id, n, k) VALUES (6, 0, 0) ON CONFLICT (id) DO UPDATE SET n = 100 RETURNING *",
		"INSERT INTO $t (id, n, k) VALUES (5, 0, 0), (5, 0, 0) ON CONFLICT (id) DO UPDATE SET n = 1",
		"WITH u AS (UPDATE $t SET n = 2 WHERE id = 9) INSERT INTO $t (id, n, k) VALUES (9, 0, 0)",
		"WITH u AS (UPDATE $t SET n = 2 WHERE id = 6400) INSERT INTO $t (id, n, k) VALUES (6400, 0, 0)",
		`MERGE INTO $t USING generate_series(10, 8000, 10) AS s(i) ON id = i WHEN MATCHED AND i = 20 THEN DELETE WHEN MATCHED AND i = 30 THEN UPDATE SET note = 'thirty'
			WHEN MATCHED THEN UPDATE SET n = 3 WHEN NOT MATCHED THEN INSERT (id, n, k) VALUES (i, 0, 1)`,
		"BEGIN; UPDATE $t SET n = 4 WHERE id = 1; UPDATE $t SET n = n + 1 WHERE id < 3; DELETE FROM $t WHERE id = 3; COMMIT",
		"BEGIN; SAVEPOINT s; UPDATE $t SET n = 6; ROLLBACK TO s; UPDATE $t SET note = 'kept' WHERE id = 8; COMMIT",
		"ALTER TABLE $t ADD COLUMN extra int; ALTER TABLE $t ADD COLUMNS (home.street string)",
		"UPDATE $t SET n = 7 WHERE id = 3500",
		"UPDATE $t SET extra = id WHERE id % 13 = 0",
		"UPDATE $t SET extra = extra + 1",
		"ALTER TABLE $t DROP COLUMN note; ALTER TABLE $t RENAME COLUMN n TO m",
		"UPDATE $t SET m = 1000000 WHERE id % 1000 = 1",
		"SELECT id FROM $t WHERE m > 999999 OR extra = 14 ORDER BY id",
	} {
		if got, want := outcomeOf(t, conn, "t", statement), outcomeOf(t, conn, "model", statement); got != want {
			t.Fatalf("%s\ngave %s\nwant %s", statement, got, want)
		}
		expect(t, conn, "SELECT * FROM t ORDER BY id", query(t, conn, "SELECT * FROM model ORDER BY id"))
		export := filepath.Join(server.files, fmt.Sprint(step))
		query(t, conn, "COPY model TO '"+export+"' (FORMAT parquet, PARTITION_BY (k))")
		got, want := arrowRows(t, filepath.Join(data, "warehouse/t/*/*")), arrowRows(t, export+"/*/*.parquet")
		if lacksField := step == 19 || step == 20; len(got) == 0 || !lacksField && !slices.Equal(got, want) {
			t.Fatalf("Arrow reads other rows after %s", statement)
		}
	}
}

// outcomeOf runs a statement on the table that $t stands for.
func outcomeOf(t *testing.T, conn *pgconn.PgConn, table, statement string) (outcome string) {
	results, err := conn.Exec(t.Context(), strings.ReplaceAll(statement, "$t", table)).ReadAll()
	if failure, ok := err.(*pgconn.PgError); ok { //nolint:errorlint // It is not wrapped.
		return failure.Code + " " + failure.Detail
	}
	check(t, err)
	for _, result := range results {
		outcome += fmt.Sprintf("%s %s\n", result.CommandTag, result.Rows)
	}
	return outcome
}

// A revision keeps the order of its rows, which tells it from a file whose changed rows were added anew.
func TestWhichUpdatesRevise(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	conn := startServer(t, "--data", data, "--memory", "64MiB").connect(t, "postgres")
	query(t, conn, `CREATE TABLE t AS SELECT i AS id, 0 AS n, '' AS note FROM generate_series(1, 140000) AS i;
		CREATE TABLE b (id int, n int) CLUSTERED BY (id) INTO 2 BUCKETS; INSERT INTO b SELECT i, 0 FROM generate_series(1, 9000) AS i`)
	names := func(table string) []string {
		return must(filepath.Glob(filepath.Join(data, "warehouse", table, "*")))(t)
	}
	query(t, conn, "UPDATE t SET n = 1 WHERE id % 3 = 1; UPDATE b SET n = 1")
	expect(t, conn, "SELECT id, n FROM t LIMIT 1", "1|1")
	query(t, conn, "CREATE TEMP TABLE scratch AS TABLE t")
	expect(t, conn, "UPDATE scratch SET n = 2 WHERE id % 3 = 1; SELECT id, n FROM scratch LIMIT 1", "1|2")
	query(t, conn, "ALTER TABLE scratch ADD later int")
	expect(t, conn, "UPDATE scratch SET later = 3 WHERE id % 3 = 1; SELECT id, later FROM scratch LIMIT 1", "1|3")
	for _, name := range names("b") {
		if !strings.HasSuffix(name, "_00000.parquet") && !strings.HasSuffix(name, "_00001.parquet") {
			t.Errorf("%s has lost its bucket", name)
		}
	}
	for range 20 {
		query(t, conn, "UPDATE t SET n = n + 1 WHERE id = 130000")
	}
	if len(names("t")) < 3 {
		t.Error("a file that is often revised was not cut")
	}
	expect(t, conn, "SELECT count(*), sum(n) FROM t", "140000|46687")
}

// Numbers that outgrow memory are written as they come, until they come out of order. Long texts go to new files with their rows.
func TestRevisingMoreThanCanBeHeld(t *testing.T) {
	t.Parallel()
	conn := startServer(t, "--memory", "64MiB").connect(t, "postgres")
	const numbers, texts = "m = id * 3", "note = repeat('x', 100) || id"
	for _, c := range []struct{ statement, assignment, want string }{
		{"UPDATE t SET %s", numbers, "900000|900000|0"},
		{"UPDATE t SET %s", texts, "900000|900000|0"},
		{"UPDATE t SET %s WHERE id < 30000", texts, "900000|29999|0"},
		{"UPDATE t SET %s WHERE id %% 3 > 0", numbers, "900000|600000|0"},
		{"UPDATE t SET %s FROM generate_series(1, 900000) AS s(i) WHERE id = i * 7 %% 900001", numbers, "900000|900000|0"},
		{"UPDATE t SET %s FROM generate_series(0, 2999999) AS s(i) WHERE id = CASE WHEN i < 400000 THEN i * 2 + 2 WHEN i < 800000 THEN i * 2 - 799999 END",
			numbers, "900000|800000|0"},
		{`MERGE INTO t USING generate_series(1, 900000) AS s(i) ON id = i WHEN MATCHED AND i %% 1000 > 1 THEN UPDATE SET %s
			WHEN MATCHED AND i %% 1000 = 1 THEN UPDATE SET n = 1 WHEN MATCHED THEN DELETE`, numbers, "899100|898200|900"},
	} {
		query(t, conn, "DROP TABLE IF EXISTS t; CREATE TABLE t (id int, n int, m bigint, note text)")
		for _, ids := range []string{"1, 400000", "400001, 400500", "400501, 900000"} {
			query(t, conn, "INSERT INTO t SELECT i, 0, 0, '' FROM generate_series("+ids+") AS i")
		}
		expectState(t, conn.Exec(t.Context(), "UPDATE t SET n = 1 / (id - 890000), "+c.assignment).Close(), "22012")
		query(t, conn, fmt.Sprintf(c.statement, c.assignment))
		expect(t, conn, "SELECT count(*), count(*) FILTER (WHERE "+c.assignment+"), sum(n) FROM t", c.want)
	}
}
