package integration

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func numbered(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

// allocatedBytes counts all that the process has ever taken from the heap, which bounds both memory and work.
func allocatedBytes() uint64 {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return memory.TotalAlloc
}

// Each refusal comes within a small memory budget and a cap on time, names its limit, and leaves the session usable.
func TestLimitsAreNamed(t *testing.T) {
	conn := startServer(t, "--memory", "64MiB").connect(t, "spark")
	query(t, conn, "SET statement_timeout = '2min'")
	views, doubling := "CREATE TEMP VIEW v0 AS SELECT 1 AS a", "CREATE TEMP FUNCTION f0() RETURNS int RETURN 1"
	for i := range 101 {
		views += fmt.Sprintf("; CREATE TEMP VIEW v%d AS SELECT * FROM v%d", i+1, i)
	}
	for i := range 3 {
		doubling += fmt.Sprintf("; CREATE TEMP FUNCTION f%d() RETURNS int RETURN %s0", i+1, strings.Repeat(fmt.Sprintf("f%d() + ", i), 30))
	}
	for name, c := range map[string]struct{ sql, limit string }{
		"tokens":         {"SELECT 1 IN (" + strings.Repeat("1,", 2_000_000) + "1)", "4,000,000"},
		"brackets":       {"SELECT " + strings.Repeat("(", 100_000) + "1" + strings.Repeat(")", 100_000), "4,000"},
		"operators":      {"SELECT 1" + strings.Repeat(" + 1", 100_000), "4,000"},
		"nested views":   {views, "100"},
		"function uses":  {doubling, "10000"},
		"variables":      {"SET hivevar:a = ${a}x; SELECT '${a}'", "40"},
		"grouping sets":  {"SELECT 1 FROM range(1) GROUP BY CUBE (" + numbered(13, "id + %d", ", ") + ")", "4096"},
		"recursion":      {"WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT count(*) FROM r", "100"},
		"table columns":  {"CREATE TABLE wide (" + numbered(10_001, "c%d int", ", ") + ")", "10000"},
		"result columns": {"SELECT " + numbered(32_768, "%d", ", "), "32767"},
		"string":         {"SELECT repeat('x', 300000000)", "256 MiB"},
		"array":          {"SELECT array_repeat(1, 2000000000)", "67,108,864"},
		"pattern":        {"SELECT 'x' RLIKE repeat('x', 100001)", "100000"},
		"JSON":           {"SELECT CAST(repeat('[', 1001) AS jsonb)", "1000"},
		"JSON path":      {"SELECT jsonb_path_exists('1', '$' || repeat('.a', 5000))", "5000"},
	} {
		t.Run(name, func(t *testing.T) {
			before := allocatedBytes()
			_, err := runSimple(t.Context(), conn, c.sql)
			if allocated := allocatedBytes() - before; allocated > 1<<30 {
				t.Errorf("the refusal took %d MiB", allocated>>20)
			}
			if failure, _ := errors.AsType[*pgconn.PgError](err); failure == nil || failure.Code[:2] != "54" || !strings.Contains(failure.Message+failure.Detail, c.limit) {
				t.Errorf("got %.300v, want class 54 and %s", err, c.limit)
			}
			expect(t, conn, "SELECT 1", "1")
		})
	}
}

func TestTextThatCannotBePlannedWithinTheBudgetIsRefused(t *testing.T) {
	conn := startServer(t, "--memory", "64MiB").connect(t, "postgres")
	expect(t, conn, "SELECT count(*) FROM (VALUES "+numbered(10_000, "(%d)", ",")+") t", "10000")
	_, err := runSimple(t.Context(), conn, "SELECT count(*) FROM (VALUES "+numbered(500_000, "(%d)", ",")+") t")
	expectState(t, err, "53200")
}

// Each statement holds several times the budget at once, in long values or under one key.
func TestLargerThanMemory(t *testing.T) {
	conn := startServer(t, "--memory", "24MiB").connect(t, "postgres")
	query(t, conn, "CREATE VIEW wide AS SELECT n, n * 0 AS same, repeat(md5(n::text), 100) AS s FROM generate_series(1, 20000) n")
	for sql, want := range map[string]string{
		"SELECT count(DISTINCT s) FROM wide": "20000",
		"SELECT sum(length(joined)) FROM (SELECT string_agg(s, '' ORDER BY n) AS joined FROM wide GROUP BY n % 500) t":                                                    "64000000",
		"SELECT max(total) FROM (SELECT count(*) OVER (ORDER BY n % 100, -n) AS total FROM generate_series(1, 1500000) n) t":                                              "1500000",
		"SELECT length(s) FROM wide ORDER BY s OFFSET 19999":                                                                                                              "3200",
		"SELECT count(*) FROM (SELECT s FROM wide EXCEPT ALL SELECT s FROM wide WHERE n > 5) t":                                                                           "5",
		"SELECT count(*) FROM wide WHERE s NOT IN (SELECT s FROM wide WHERE n > 5)":                                                                                       "5",
		"SELECT count(*), sum(length(b.s)) FROM (SELECT * FROM wide ORDER BY s LIMIT 2) a FULL JOIN wide b USING (same)":                                                  "40000|128000000",
		"SELECT max(total), count(nullif(s, last)) FROM (SELECT s, sum(n) OVER w AS total, lag(s) OVER w AS last FROM wide WINDOW w AS (PARTITION BY same ORDER BY n)) t": "200010000|20000",
		"CREATE TABLE parts USING parquet PARTITIONED BY (p) AS SELECT s, n % 100 AS p FROM wide; SELECT sum(length(s)) FROM parts":                                       "64000000",
	} {
		if result, err := runSimple(t.Context(), conn, sql); err != nil || strings.Join(formatRows(result.Rows), "; ") != want {
			t.Errorf("%s: got %q and %v, want %q", sql, formatRows(result.Rows), err, want)
		}
	}
}
