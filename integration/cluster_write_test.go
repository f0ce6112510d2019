package integration

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/parquet/file"
)

// expectWriter checks who wrote a table's files, and that nothing is left in the staging folder.
func expectWriter(t *testing.T, warehouse, pattern, writer string) {
	t.Helper()
	paths := must(filepath.Glob(filepath.Join(warehouse, pattern, "*.parquet")))(t)
	for _, path := range paths {
		reader := must(file.OpenParquetFile(path, false))(t)
		if creator := reader.MetaData().GetCreatedBy(); !strings.Contains(strings.ToLower(creator), writer) {
			t.Errorf("%s was written by %s, want %s", path, creator, writer)
		}
		check(t, reader.Close())
	}
	if left := must(filepath.Glob(filepath.Join(warehouse, "_emberhouse-*", "*")))(t); len(paths) == 0 || len(left) > 0 {
		t.Errorf("%s has %d files, and the staging folder %v", pattern, len(paths), left)
	}
}

const sparksWriter = "parquet-mr"

func (c *clusterTest) writes(t *testing.T) {
	server, warehouse := c.start(t)
	conn := server.connect(t, "postgres")
	query(t, conn, `SET dialect = postgres; CREATE TABLE source AS SELECT x, (ARRAY['a/b', '', NULL, '%41', 'null', '__HIVE_DEFAULT_PARTITION__'])[1 + x % 6] AS key,
		x / 7.0 AS share, CASE WHEN x = 5 THEN 'NaN'::float8 ELSE x END AS real, DATE '1500-01-01' + x AS day,
		TIMESTAMP '2024-01-01 00:00:00.000001' AS wall, TIMESTAMPTZ '1800-01-01 00:00:00+00' AS instant, named_struct('a b', ARRAY[x, NULL]) AS nested
		FROM generate_series(1, 1000) AS s(x)`)
	expectCopy := func(table string) {
		t.Helper()
		const columns = "SELECT x, key, share, real, day, wall, instant, nested FROM "
		if answerUnder(t, conn, "local", columns+table) != answerUnder(t, conn, "local", columns+"source") {
			t.Errorf("%s differs from its source", table)
		}
		query(t, conn, "SET engine = spark")
	}

	if tag := must(runSimple(t.Context(), conn, "CREATE TABLE copy AS SELECT * FROM source"))(t).CommandTag; tag.RowsAffected() != 1000 {
		t.Errorf("the tag is %s", tag)
	}
	expectWriter(t, warehouse, "copy", sparksWriter)
	expectCopy("copy")
	query(t, conn, "ALTER TABLE copy RENAME x TO y; ALTER TABLE copy ADD x int")
	expect(t, conn, "SET engine = local; SELECT sum(y), count(x), count(*) FILTER (WHERE real > 1e9) FROM copy", "500500|0|1")
	expect(t, conn, "SELECT y FROM copy WHERE real > 1e9", "5")

	// A file of ours that is this long would be revised. The sums are those of 1 to 5,000, and of the odd ones among them.
	query(t, conn, "SET engine = spark; CREATE TABLE updated AS SELECT a.x + 1000 * (b.x - 1) AS n, 0 AS odd FROM source a, source b WHERE b.x <= 5")
	expectWriter(t, warehouse, "updated", sparksWriter)
	expect(t, conn, "SET engine = local; UPDATE updated SET odd = 1 WHERE n % 2 = 1; SELECT sum(n), sum(n * odd) FROM updated", "12502500|6250000")

	query(t, conn, "SET engine = spark; CREATE TABLE parts USING parquet PARTITIONED BY (key) AS SELECT * FROM source")
	expectWriter(t, warehouse, "parts/*", sparksWriter)
	expectCopy("parts")
	expectSame(t, conn, "SELECT key, count(*) FROM parts GROUP BY key", "")
	query(t, conn, `SET spark.sql.sources.partitionOverwriteMode = dynamic; INSERT OVERWRITE parts SELECT * FROM parts WHERE x = 6`)
	expect(t, conn, "SELECT count(*), count(*) FILTER (WHERE key = 'a/b') FROM parts", "835|1")

	query(t, conn, "CREATE TABLE outside (x int) USING parquet LOCATION '"+server.files+"/outside'; INSERT INTO outside SELECT x FROM source")
	expectWriter(t, server.files, "outside", sparksWriter)
	expect(t, conn, "SELECT sum(x) FROM outside", "500500")

	query(t, conn, "CREATE TABLE strict (x int NOT NULL, key varchar(3)); CREATE TABLE keyed (x int PRIMARY KEY)")
	query(t, conn, "BEGIN; INSERT INTO strict SELECT x FROM source")
	expect(t, conn, "SELECT count(*) FROM strict", "1000")
	query(t, conn, "ROLLBACK; INSERT INTO keyed SELECT x FROM source")
	for sql, state := range map[string]string{
		"INSERT INTO strict SELECT nullif(x, 900) FROM source": "23502", "INSERT INTO strict SELECT x, key FROM source": "22001",
		"INSERT INTO strict SELECT 1 / (x - 900) FROM source": "22012", "INSERT INTO keyed SELECT x FROM source": "23505",
	} {
		_, err := runSimple(t.Context(), conn, sql)
		expectState(t, err, state)
	}
	query(t, conn, "INSERT INTO strict SELECT x FROM source WHERE x % 2 = 2")
	expect(t, conn, "SELECT count(*) FROM strict", "0")
}
