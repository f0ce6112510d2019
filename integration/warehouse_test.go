package integration

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestStrayFileRaisesOneNotice(t *testing.T) {
	data := t.TempDir()
	server := startServer(t, "--data", data)
	var notices []string
	conn := connectNoting(t, server.address, &notices)
	defer conn.Close(t.Context())
	exported := filepath.Join(server.files, "stray.parquet")
	query(t, conn, "CREATE TABLE t AS SELECT 1 AS n; COPY (SELECT 2 AS n) TO '"+exported+"'")
	for range 50 { // So many at once get fewer looks at the folder, until a moment has passed.
		expect(t, conn, "SELECT n FROM t", "1")
	}
	check(t, os.Rename(exported, filepath.Join(data, "warehouse/t/stray.parquet")))
	time.Sleep(20 * time.Millisecond)
	expect(t, conn, "SELECT n FROM t", "1")
	expect(t, conn, "SELECT n FROM t", "1")
	if len(notices) != 1 || !strings.Contains(notices[0], "not part of it") || strings.Contains(notices[0], "stray.parquet") {
		t.Errorf("the notices are %q", notices)
	}
	expect(t, conn, "REFRESH TABLE t; SELECT sum(n) FROM t", "3")
}

// The table has enough partitions for its folder to be listed only once the filters are known.
func TestExternalTableWithManyPartitions(t *testing.T) {
	server := startServer(t)
	conn := server.connect(t, "postgres")
	query(t, conn, "CREATE TABLE t USING parquet PARTITIONED BY (a, b) LOCATION '"+server.files+"' AS SELECT n, n / 25 AS a, n % 25 AS b FROM generate_series(0, 524) AS n")
	expect(t, conn, "SELECT count(*), sum(n) FROM t", "525|137550")
	expect(t, conn, "BEGIN; INSERT OVERWRITE t PARTITION (a = 3, b = 4) SELECT n * 10 FROM t WHERE n = 79; SELECT n FROM t WHERE a = 3 AND b IN (4, 5) ORDER BY n", "80; 790")
	query(t, conn, "COMMIT")
	check(t, os.Mkdir(filepath.Join(server.files, "a=0/_delta_log"), 0o700)) // Now any statement that enters a=0 fails.
	expect(t, conn, "SELECT sum(n) FROM t WHERE a > 19 AND b = 1", "501")
	expect(t, conn, "PREPARE one (int) AS SELECT count(*) FROM t WHERE a = $1; EXECUTE one (7)", "25")
	_, err := runSimple(t.Context(), conn, "SELECT sum(n) FROM t WHERE b = 1")
	expectState(t, err, "0A000")
}

func TestPathWithManyPartitions(t *testing.T) {
	server := startServer(t)
	conn, files := server.connect(t, "postgres"), "read_parquet('"+server.files+"')"
	query(t, conn, "COPY (SELECT n, n / 25 AS a, n % 25 AS b FROM generate_series(0, 524) AS n) TO '"+server.files+"' (FORMAT parquet, PARTITION_BY (a, b))")
	expect(t, conn, "SELECT count(*), sum(n) FROM "+files, "525|137550")

	// The name of a folder decides a key's type only once it has a file, which then shows at once.
	odd, kinds := filepath.Join(server.files, "a=9/b=x"), "SELECT pg_typeof(a), pg_typeof(b), count(*) FROM "+files+" GROUP BY 1, 2"
	check(t, os.Mkdir(odd, 0o700))
	expect(t, conn, kinds, "integer|integer|525")
	query(t, conn, "COPY (SELECT 1000 AS n) TO '"+odd+"/late.parquet'")
	expect(t, conn, kinds, "integer|text|526")
	check(t, os.Rename(odd, filepath.Join(server.files, "a=9/b=99")))

	check(t, os.Mkdir(filepath.Join(server.files, "a=9/b=3/_delta_log"), 0o700)) // Now any statement that enters that partition fails.
	expect(t, conn, "SELECT n FROM "+files+" WHERE a = 9 AND b > 23 ORDER BY n", "249; 1000")
	_, err := runSimple(t.Context(), conn, "SELECT sum(n) FROM "+files+" WHERE b = 3")
	expectState(t, err, "0A000")
}

func TestTextPathWithManyPartitions(t *testing.T) {
	server := startServer(t)
	conn := server.connect(t, "postgres")
	for k := range 600 {
		folder := filepath.Join(server.files, fmt.Sprint("k=", k))
		check(t, errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(filepath.Join(folder, "rows"), fmt.Appendf(nil, `{"n":%d}`, 2*k), 0o600)))
	}
	check(t, os.Mkdir(filepath.Join(server.files, "k=7/_delta_log"), 0o700)) // Now any statement that enters that partition fails.
	for from, want := range map[string]string{
		"read_json('DIR', schema => 'n int, k bigint')": "18|9", "read_text('DIR')": `{"n":18}|9`, "csv.`DIR`": `{"n":18}|9`,
	} {
		from = strings.ReplaceAll(from, "DIR", server.files)
		expect(t, conn, "SELECT * FROM "+from+" WHERE k = 9", want)
		_, err := runSimple(t.Context(), conn, "SELECT * FROM "+from+" WHERE k = 7")
		expectState(t, err, "0A000")
	}
}

// Each folder in testdata/versions is a backup of what its make.sql made, in that version of the format. Never change one.
// That of version 4 is as a power failure could leave it: the file of lines is empty and those of bucketed are gone, but all have spares.
func TestEveryFormatVersionOpens(t *testing.T) {
	for _, version := range must(os.ReadDir("testdata/versions"))(t) {
		data := filepath.Join(t.TempDir(), "data")
		check(t, os.CopyFS(data, os.DirFS(filepath.Join("testdata/versions", version.Name(), "data"))))
		conn := startServer(t, "--data", data).connect(t, "postgres")
		expect(t, conn, "SELECT * FROM shop.item ORDER BY id", `1|pen|1.50|{"tags": ["a", "b"], "seen": "2024-02-29"}|a/b; 2|ink|0.00|NULL|NULL`)
		expect(t, conn, "SELECT * FROM cheap", "ink|0.00")
		expect(t, conn, "SELECT count(*), sum(n) FROM bucketed WHERE n > 2", "2|7")
		expect(t, conn, "SELECT * FROM lines", "1|one")
		expect(t, conn, "SHOW PARTITIONS shop.item", "kind=__HIVE_DEFAULT_PARTITION__; kind=a%2Fb; kind=empty")
		expect(t, conn, "SELECT has_table_privilege('reader', 'cheap', 'SELECT'), has_table_privilege('reader', 'lines', 'SELECT')", "t|f")
		if version.Name() != "1" { // It had no streams.
			query(t, conn, "INSERT INTO visits VALUES ('a')")
			awaitRows(t, conn, "TABLE visit_counts", "a|2")
		}
		expect(t, conn, "INSERT INTO shop.item (name) VALUES ('pad') RETURNING id, price", "3|0.00")
		for sql, state := range map[string]string{
			"INSERT INTO shop.item (name) VALUES ('pen')": "23505", "UPDATE shop.item SET price = -1": "23514", "DROP TABLE shop.item": "2BP01",
		} {
			_, err := runSimple(t.Context(), conn, sql)
			expectState(t, err, state)
		}
		if version.Name() != "1" {
			testStoredStreamsGoOn(t, conn)
		}
		if version.Name() >= "3" {
			path := filesOf(t, data, "lines")[0]
			decay(t, path, 0)
			expectDamage(t, conn, "CLEAR CACHE; TABLE lines", path)
		}
	}
}

// Workers that are ahead of their turn hold rows back. Together they must leave room for the writer.
func TestManyWorkersWriteWideRowsInLittleMemory(t *testing.T) {
	conn := startServer(t, "--memory", "128MiB").connect(t, "postgres")
	query(t, conn, "SET threads = 4; CREATE TABLE t AS SELECT n, repeat('x', 300) || n AS wide FROM generate_series(1, 600000) AS n")
	expect(t, conn, "SELECT count(*), max(n) FROM t", "600000|600000")
}

func TestAWriteThatCannotFitFails(t *testing.T) {
	conn := startServer(t, "--memory", "64MiB").connect(t, "postgres")
	_, err := runSimple(t.Context(), conn, "CREATE TABLE t AS SELECT repeat('x', 30000000 + n % 2) AS wide FROM generate_series(1, 4) AS n")
	if expectState(t, err, "53200"); !strings.Contains(err.Error(), "does not fit") {
		t.Error(err)
	}
}

func TestEmptyingAPartitionKeepsTheLinkAboveIt(t *testing.T) {
	server := startServer(t)
	conn, location, elsewhere := server.connect(t, "postgres"), filepath.Join(server.files, "t"), filepath.Join(server.files, "archive")
	query(t, conn, "CREATE TABLE t USING parquet PARTITIONED BY (y, m) LOCATION '"+location+"' AS SELECT n, 2020 AS y, n AS m FROM generate_series(1, 2) AS n")
	year := filepath.Join(location, "y=2020")
	check(t, errors.Join(os.Rename(year, elsewhere), os.Symlink(elsewhere, year)))
	query(t, conn, "INSERT OVERWRITE t PARTITION (y = 2020, m = 1) SELECT 0 WHERE false")
	expect(t, conn, "TABLE t", "2|2020|2")
}
