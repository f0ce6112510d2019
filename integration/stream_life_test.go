package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session/folder"
)

func TestCompactionNeitherRepeatsNorLosesRowsOfAPausedStream(t *testing.T) {
	conn := startServer(t).connect(t, "postgres")
	query(t, conn, "CREATE TABLE source (n int, part int) PARTITIONED BY (part); CREATE STREAMING TABLE t AS SELECT n FROM STREAM source")
	insert := func(from, to int) {
		for n := from; n < to; n++ {
			query(t, conn, fmt.Sprintf("INSERT INTO source VALUES (%d, %[1]d %% 2)", n))
		}
	}
	insert(0, 40)
	awaitRows(t, conn, "SELECT count(*) FROM t", "40")
	query(t, conn, "ALTER STREAM t PAUSE; CREATE TABLE earlier AS SELECT input_file_name() AS file FROM t")
	insert(40, 80)
	expect(t, conn, "OPTIMIZE source; SELECT 1", "1")
	expect(t, conn, "SELECT count(DISTINCT input_file_name()) FROM source", "4") // Read and unread, in each partition.
	awaitStatus(t, conn, "t", "backlog", "^40$")
	awaitStatus(t, conn, "t", "lag_seconds", "[1-9]")
	expect(t, conn, "SELECT count(*) FROM t", "40")
	query(t, conn, "ALTER STREAM t RESUME")
	awaitRows(t, conn, "SELECT count(*), count(DISTINCT n) FROM t", "80|80")
	query(t, conn, "OPTIMIZE source")
	expect(t, conn, "SELECT count(DISTINCT input_file_name()) FROM source", "2")
}

func TestWatermarkDropsLateRowsAndBoundsState(t *testing.T) {
	conn := startServer(t).connect(t, "postgres")
	const source = " TRIGGER AVAILABLE NOW AS SELECT %s FROM STREAM source WATERMARK at DELAY OF INTERVAL '5 minutes' %s"
	query(t, conn, "CREATE TABLE source (at timestamp)")
	cases := []struct{ name, items, clauses, rows, late, state string }{
		{"tumbling", "minute(window.start), count(*)", "GROUP BY window(at, '10 minutes')", "0|1; 20|2; 30|1; 50|1", "1", "1"},
		{"truncated", "minute(date_bin('10 minutes', at, timestamp '2000-01-01')), count(*)", "GROUP BY date_bin('10 minutes', at, timestamp '2000-01-01')", "0|1; 20|2; 30|1; 50|1", "1", "1"},
		{"sessions", "minute(session_window.start), count(*)", "GROUP BY session_window(at, '9 minutes')", "1|1; 22|2; 58|1", "2", "1"},
		{"once", "DISTINCT at::time AS clock, at", "", "", "2", "1"},
		{"untimed", "count(*)", "", "6", "0", "1"},
		{"plain", "minute(at)", "", "1; 2; 21; 22; 31; 58", "0", "0"},
	}
	for _, c := range cases {
		query(t, conn, "CREATE STREAMING TABLE "+c.name+fmt.Sprintf(source, c.items, c.clauses))
	}
	for _, minutes := range []string{"1, 22, 31", "2, 21", "58"} {
		query(t, conn, "INSERT INTO source SELECT timestamp '2024-01-01' + m * interval '1 minute' FROM unnest(ARRAY["+minutes+"]) AS m")
		for _, c := range cases {
			query(t, conn, "REFRESH STREAMING TABLE "+c.name)
		}
	}
	for _, c := range cases {
		rows, status := rowsInAnyOrder(t, conn, "TABLE "+c.name), streamStatus(t, conn, c.name)
		if c.rows != "" && rows != c.rows || status["late_rows"] != c.late || status["state_rows"] != c.state || status["watermark"] != "2024-01-01 00:53:00+00" {
			t.Errorf("%s has %s, and is %v", c.name, rows, status)
		}
	}
}

// A few groups among many are marked where they lie, and the marks survive a backup.
func TestLargeStateIsNotRewritten(t *testing.T) {
	data := t.TempDir()
	conn := startServer(t, "--data", data, "--memory", "64MiB").connect(t, "postgres")
	const grouped = "SELECT 'key ' || n AS key, count(*) AS times, sum(n) FROM %s source GROUP BY 1"
	query(t, conn, "CREATE TABLE source AS SELECT n FROM generate_series(1, 200000) AS n")
	query(t, conn, "CREATE STREAMING TABLE t TRIGGER AVAILABLE NOW AS "+fmt.Sprintf(grouped, "STREAM"))
	files := func() []string { return must(filepath.Glob(filepath.Join(data, "warehouse/[t_]*/*/part-*")))(t) }
	first := slices.Concat(files(), must(filepath.Glob(filepath.Join(data, "warehouse/t/part-*")))(t))
	for round := range 40 {
		query(t, conn, fmt.Sprintf("INSERT INTO source SELECT n * 1600 + %d FROM generate_series(0, 130) AS n", round%30+1))
		query(t, conn, "REFRESH STREAMING TABLE t")
	}
	last := slices.Concat(files(), must(filepath.Glob(filepath.Join(data, "warehouse/t/part-*")))(t))
	if slices.ContainsFunc(first, func(file string) bool { return !slices.Contains(last, file) }) || len(first) < 2 || len(last) > len(first)+2*16 {
		t.Errorf("there were the files %v, and there are %v", first, last)
	}
	differences := "SELECT count(*) FROM ((TABLE t EXCEPT ALL " + fmt.Sprintf(grouped, "") + ") UNION ALL (" + fmt.Sprintf(grouped, "") + " EXCEPT ALL TABLE t)) AS d"
	copied := filepath.Join(t.TempDir(), "copy")
	check(t, folder.Backup(t.Context(), &conf.Options{Data: data}, copied))
	conn = startServer(t, "--data", copied).connect(t, "postgres")
	for _, change := range []string{"INSERT INTO source VALUES (1), (7777)", "OPTIMIZE t; INSERT INTO source VALUES (1), (8888)"} {
		query(t, conn, change)
		expect(t, conn, "REFRESH STREAMING TABLE t; "+differences, "0")
	}
}

func TestManyMicroBatchesLeaveFewFiles(t *testing.T) {
	data := t.TempDir()
	server := startServer(t, "--data", data)
	conn := server.connect(t, "postgres")
	for n := range 150 {
		putFile(t, fmt.Sprint(server.files, "/", n, ".json"), fmt.Sprintf(`{"n": %d}`, n))
	}
	query(t, conn, "CREATE STREAMING TABLE t AS SELECT DISTINCT n FROM STREAM read_json('"+server.files+"', maxFilesPerTrigger => 1)")
	awaitStatus(t, conn, "t", "batches", "^151$")
	expect(t, conn, "SELECT count(*), count(DISTINCT input_file_name()) <= 17 FROM t", "150|t")
	if state := must(filepath.Glob(filepath.Join(data, "warehouse/_state/*/*")))(t); len(state) == 0 || len(state) > 2*17 {
		t.Errorf("the state has %d files", len(state))
	}
	expect(t, conn, "CREATE STREAMING TABLE u TRIGGER AVAILABLE NOW AS SELECT count(*) FROM STREAM read_json('"+server.files+"', maxFilesPerTrigger => 40); TABLE u", "150")
	query(t, conn, "DROP TABLE t, u")
	if left := must(filepath.Glob(filepath.Join(data, "warehouse/_state/*/*")))(t); len(left) > 0 {
		t.Errorf("%v outlived its table", left)
	}
}

func TestStreamRunsAsItsOwner(t *testing.T) {
	conn := startServer(t).connect(t, "spark")
	query(t, conn, `CREATE USER ann; CREATE USER bob; GRANT CREATE ON SCHEMA public TO ann; CREATE TABLE source (n int); INSERT INTO source VALUES (7);
		GRANT SELECT ON source TO ann`)
	query(t, conn, "SET ROLE ann; SET TIME ZONE '+02:00'")
	query(t, conn, "CREATE STREAMING TABLE t AS SELECT n / 2 AS half, hour(timestamp_seconds(n)) AS hour FROM STREAM source; GRANT SELECT ON t TO bob; RESET ROLE")
	awaitRows(t, conn, "TABLE t", "3.5|2")
	query(t, conn, "REVOKE SELECT ON source FROM ann; INSERT INTO source VALUES (9)")
	awaitStatus(t, conn, "t", "last_error", "permission denied for table source")
	query(t, conn, "SET dialect = postgres; SET TIME ZONE 'UTC'")
	_, err := runSimple(t.Context(), conn, "REFRESH STREAMING TABLE t")
	expectState(t, err, "42501")
	query(t, conn, "SET ROLE bob")
	awaitStatus(t, conn, "t", "last_error", "only the owner")
	for _, sql := range []string{"ALTER STREAM t PAUSE", "REFRESH STREAMING TABLE t", "DROP STREAM t", "CREATE STREAMING TABLE u AS SELECT * FROM STREAM t"} {
		_, err := runSimple(t.Context(), conn, sql)
		expectState(t, err, "42501")
	}
	query(t, conn, "RESET ROLE; GRANT SELECT ON source TO ann")
	awaitRows(t, conn, "TABLE t", "3.5|2; 4.5|2")
}

func TestDefinitionsChangeWhileAStreamIsBusy(t *testing.T) {
	server := startServer(t)
	conn, writer := server.connect(t, "postgres"), server.connect(t, "postgres")
	query(t, conn, "CREATE TABLE source (n int); CREATE STREAMING TABLE t AS SELECT n % 2 AS odd, count(*) FROM STREAM source GROUP BY 1")
	query(t, conn, "BEGIN; CREATE STREAMING TABLE undone AS SELECT * FROM STREAM source; ROLLBACK")
	written := make(chan error)
	go func() {
		var err error
		for n := 0; n < 200 && err == nil; n++ {
			_, err = runSimple(t.Context(), writer, fmt.Sprintf("INSERT INTO source VALUES (%d)", n))
		}
		written <- err
	}()
	for range 10 {
		for _, sql := range []string{"BEGIN", "ALTER TABLE t RENAME TO u", "COMMENT ON TABLE u IS 'busy'", "COMMIT", "ALTER TABLE u RENAME TO t",
			"BEGIN", "REFRESH STREAMING TABLE t", "COMMIT", "OPTIMIZE t"} {
			query(t, conn, sql)
		}
	}
	check(t, <-written)
	query(t, conn, "ALTER TABLE source RENAME COLUMN n TO m; ALTER TABLE source ADD COLUMN more int; ALTER TABLE source RENAME TO moved")
	query(t, conn, "INSERT INTO moved VALUES (1)")
	awaitRows(t, conn, "TABLE t", "0|100; 1|101")
	if streams := server.engine.Streams(); len(streams) != 1 || streams[0].Name != "t" || streams[0].Rows != 201 {
		t.Errorf("the streams are %+v", streams)
	}
	expect(t, conn, "DROP TABLE moved CASCADE; SHOW STREAMS", "")
}

func TestIntervalTrigger(t *testing.T) {
	conn := startServer(t).connect(t, "postgres")
	query(t, conn, "CREATE TABLE source AS SELECT 1 AS n; CREATE STREAMING TABLE t TRIGGER EVERY 1 HOUR AS SELECT * FROM STREAM source")
	query(t, conn, "CREATE MATERIALIZED VIEW v TRIGGER ON UPDATE AS SELECT n FROM source ORDER BY n DESC LIMIT 1")
	awaitRows(t, conn, "TABLE t", "1")
	query(t, conn, "INSERT INTO source VALUES (2)")
	awaitRows(t, conn, "TABLE v", "2")
	awaitStatus(t, conn, "t", "backlog", "^1$")
	expect(t, conn, "TABLE t", "1")
	query(t, conn, "ALTER STREAM t TRIGGER EVERY '10 milliseconds'")
	awaitRows(t, conn, "TABLE t", "1; 2")
}

// testStoredStreamsGoOn merges new rows into aggregate states that an earlier version wrote.
func testStoredStreamsGoOn(t *testing.T, conn *pgconn.PgConn) {
	query(t, conn, "INSERT INTO readings SELECT n, n % 2, n * 1.5 FROM generate_series(5, 6) AS n")
	query(t, conn, "ALTER STREAM totals RESUME; REFRESH STREAMING TABLE totals; REFRESH MATERIALIZED VIEW sums")
	expect(t, conn, "SELECT * FROM totals ORDER BY odd", "0|3|12|6.00|2|1|0|9.0|9.0|t|3; 1|3|9|4.50|2|1|7|7.5|7.5|t|3")
	expect(t, conn, "SELECT * FROM sums ORDER BY odd", "0|18.0; 1|13.5")
	awaitStatus(t, conn, "totals", "input_rows", "^6$")
}

// In the manual's walk-through, a block's last comment has the rows of its last query.
func TestStreamingWalkThrough(t *testing.T) {
	server := startServer(t)
	page := manualPage{text: string(must(os.ReadFile("../docs/streaming.md"))(t))}
	t.Chdir(server.files)
	conn := server.connect(t, "spark")
	for _, e := range page.examples("sql") {
		if !slices.Contains(e.marks, "spark") {
			continue
		}
		statements, want, _ := strings.Cut(strings.TrimSpace(e.text), "\n-- ")
		var got string
		for statement := range strings.SplitSeq(statements, ";\n") {
			got = query(t, conn, statement)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", statements, got, want)
		}
	}
	awaitStatus(t, conn, "averages", "late_rows", "^1$")
}
