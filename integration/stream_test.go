package integration

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// streamQueries are in the Spark dialect, over the table events. Each must give what it does without STREAM and WATERMARK.
// No row is ever a day late. Doubles are eighths, so that their sums are exact in any order.
var streamQueries = []string{
	"SELECT id, upper(name) AS name, twice(n) AS n FROM STREAM events WHERE n % 3 = 0",
	"SELECT id, part FROM STREAM(events) e LATERAL VIEW explode(split(e.name, '')) t AS part",
	"SELECT e.id, k.label FROM STREAM events e LEFT JOIN kinds k ON e.kind = k.kind WHERE e.n NOT IN (SELECT kind FROM kinds)",
	"SELECT label, sum(price) AS total FROM kinds JOIN STREAM events USING (kind) GROUP BY label HAVING sum(n) % 2 = 0",
	"SELECT count(*) AS n, max(name) AS name, avg(n) AS mean, sum(NULL) AS nothing FROM STREAM events",
	`SELECT kind, count(name) AS names, sum(n) AS n, avg(price) AS price, sum(x) AS x, min(at) AS earliest, max(price) AS dearest, max_by(name, id) AS latest,
		round(stddev(x), 6) AS spread, round(corr(x, n), 6) AS c, bool_or(n > 90) AS high, bit_xor(n) AS bits, count(*) FILTER (WHERE n > 50) AS upper,
		sum(make_dt_interval(0, 0, n)) AS lasting FROM STREAM events GROUP BY kind`,
	"SELECT kind, count(DISTINCT name) AS names, sum(DISTINCT n) FILTER (WHERE n > 9) AS n, count(*) AS c, sort_array(collect_set(n % 4)) AS s FROM STREAM events GROUP BY kind",
	"SELECT count(DISTINCT name) AS names FROM STREAM events",
	"SELECT name, median(n) AS middle, percentile(x, 0.25) AS low, listagg(id, ',') WITHIN GROUP (ORDER BY id DESC) AS ids, first(length(name)) AS size FROM STREAM events GROUP BY name",
	"SELECT kind, name, grouping(kind) AS total, count(*) AS n, count(DISTINCT n) AS d FROM STREAM events GROUP BY CUBE (kind, name)",
	"SELECT window.start, window.end, kind, count(*) AS n FROM STREAM events WATERMARK at DELAY OF INTERVAL 1 DAY GROUP BY window(at, '10 minutes'), kind",
	"SELECT window, sum(n) AS n FROM STREAM events GROUP BY window(at, '15 minutes', '5 minutes')",
	"SELECT name, session_window.start, session_window.end, count(*) AS n, count(DISTINCT kind) AS kinds FROM STREAM events GROUP BY name, session_window(at, '4 minutes')",
	"SELECT session_window, max(id) AS id FROM STREAM events AS e WATERMARK e.at DELAY OF '1 day' GROUP BY session_window(at, CASE WHEN kind = 1 THEN '1 minute' ELSE '10 seconds' END)",
	"SELECT DISTINCT kind, name, NULL AS nothing FROM STREAM events",
	"WITH once AS (SELECT DISTINCT n, kind FROM STREAM events) SELECT kind, sum(n) AS n FROM once GROUP BY kind",
	"SELECT DISTINCT ON (name) name, length(name) AS size FROM STREAM events",
	"SELECT DISTINCT ON (name) name, id, at FROM STREAM events ORDER BY name, at DESC, id",
	"SELECT * FROM (SELECT kind, id, rank() OVER (PARTITION BY kind ORDER BY n DESC) AS place FROM STREAM events) WHERE place <= 3",
	"SELECT id, n FROM STREAM events QUALIFY row_number() OVER (ORDER BY n, id) < 4",
	"SELECT kind, count(*) AS n FROM (SELECT kind FROM STREAM events UNION ALL SELECT n FROM STREAM events UNION ALL SELECT kind FROM kinds) GROUP BY kind",
}

const createEvents = `CREATE TABLE events (id bigint, at timestamp, name string, n int, x double, price decimal(9, 2), kind int);
	CREATE TABLE kinds AS SELECT id AS kind, 'k' || id % 2 AS label FROM range(3);
	CREATE FUNCTION twice(n int) RETURNS int RETURN n * 2`

// eventsBetween is a query of some of the events. They are about in order of time, and some of their values are NULL.
func eventsBetween(start, end int) string {
	return fmt.Sprintf(`SELECT id, timestamp_seconds(1700000000 + id * 20 + pmod(hash(id), 900)) AS at, nullif('n' || pmod(hash(id, 1), 12), 'n0') AS name,
		CAST(pmod(hash(id, 2), 100) AS int) AS n, CAST(pmod(hash(id, 3), 64) AS double) / 8 AS x, CAST(pmod(hash(id, 4), 5000) / 100 AS decimal(9, 2)) AS price,
		CAST(nullif(pmod(hash(id, 5), 5), 4) AS int) AS kind FROM range(%d, %d)`, start, end)
}

const streamPatience = time.Minute

var streamSyntax = regexp.MustCompile(`STREAM ?| WATERMARK \S+ DELAY OF (INTERVAL \d+ \w+|'[^']*')`)

func asBatch(streaming string) string { return streamSyntax.ReplaceAllString(streaming, "") }

func rowsInAnyOrder(t *testing.T, conn *pgconn.PgConn, sql string) string {
	t.Helper()
	return strings.Join(slices.Sorted(strings.SplitSeq(query(t, conn, sql), "; ")), "; ")
}

// awaitRows waits for a query's rows, in any order, to be the wanted ones.
func awaitRows(t *testing.T, conn *pgconn.PgConn, sql, want string) {
	t.Helper()
	var got string
	for deadline := time.Now().Add(streamPatience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if got = rowsInAnyOrder(t, conn, sql); got == want {
			return
		}
	}
	t.Fatalf("%s: got %.500q, want %.500q\n%s", sql, got, want, query(t, conn, "SHOW STREAMS"))
}

// streamStatus returns a stream's row of SHOW STREAMS by column.
func streamStatus(t *testing.T, conn *pgconn.PgConn, name string) map[string]string {
	t.Helper()
	status, result := map[string]string{}, must(runSimple(t.Context(), conn, "SHOW STREAMS LIKE '"+name+"'"))(t)
	for _, row := range result.Rows {
		for i, field := range result.FieldDescriptions {
			status[field.Name] = string(row[i])
		}
	}
	return status
}

// awaitStatus waits for a column of SHOW STREAMS to match a pattern.
func awaitStatus(t *testing.T, conn *pgconn.PgConn, name, column, pattern string) {
	t.Helper()
	for deadline := time.Now().Add(streamPatience); !regexp.MustCompile(pattern).MatchString(streamStatus(t, conn, name)[column]); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s of %s does not match %q: %v", column, name, pattern, streamStatus(t, conn, name))
		}
	}
}

func TestStreamsAndMaterializedViewsEqualTheirBatchQueries(t *testing.T) {
	for seed, variant := range variants {
		t.Run(variant.name, func(t *testing.T) {
			t.Parallel()
			conn, random := startServer(t, variant.args...).connect(t, "spark"), rand.New(rand.NewPCG(uint64(seed), 0))
			query(t, conn, createEvents)
			for i, sql := range streamQueries {
				query(t, conn, fmt.Sprintf("CREATE STREAMING TABLE s%d TRIGGER AVAILABLE NOW AS %s", i, sql))
				query(t, conn, fmt.Sprintf("CREATE MATERIALIZED VIEW m%d AS %s", i, asBatch(sql)))
			}
			for round, next := 0, 0; round < 7 && !t.Failed(); round++ {
				for range random.IntN(4) {
					size := random.IntN(60)
					query(t, conn, "INSERT INTO events "+eventsBetween(next, next+size))
					next += size
				}
				query(t, conn, []string{"SELECT 1", "OPTIMIZE events", "OPTIMIZE events", "DELETE FROM events WHERE id % 7 = 0", "OPTIMIZE events",
					"UPDATE kinds SET label = 'other' WHERE kind = 2", "SELECT 1"}[round])
				for i, sql := range streamQueries {
					query(t, conn, fmt.Sprintf("REFRESH STREAMING TABLE s%d; REFRESH MATERIALIZED VIEW m%[1]d", i))
					for _, table := range []string{"s", "m"} {
						if got, want := rowsInAnyOrder(t, conn, fmt.Sprint("SELECT * FROM ", table, i)), rowsInAnyOrder(t, conn, asBatch(sql)); got != want {
							t.Errorf("round %d, %s%d: %s\n got %.400s\nwant %.400s", round, table, i, sql, got, want)
						}
					}
				}
			}
		})
	}
}
