package integration

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

var (
	cancelPoints = flag.Int("cancel-points", 4, "at how many evenly spread moments BenchmarkCancel cancels each statement")
	cancelRows   = flag.Int("cancel-rows", 10_000_000, "how many rows BenchmarkCancel's table has")
	cancelMemory = flag.String("cancel-memory", "8GiB", "the budget for BenchmarkCancel's statements that need not spill")
	longestRun   = flag.Duration("cancel-within", 2*time.Second, "how much of a longer statement BenchmarkCancel tries")
)

// A heavyStatement keeps one part of the server busy. The table big has many rows, and DIR has files.
type heavyStatement struct{ name, sql string }

var heavyInMemory = []heavyStatement{
	{"sort integers", "SELECT k, n FROM big ORDER BY k, n OFFSET TOTAL - 1"},
	{"sort strings", "SELECT s FROM big ORDER BY s OFFSET TOTAL - 1"},
	{"sort arrays", "SELECT n FROM big WHERE n < 2000000 ORDER BY ARRAY[k, n] OFFSET 1999998"},
	{"join", "SELECT count(*) FROM big a JOIN big b USING (s)"},
	{"join of ranges", "SELECT count(*) FROM big a JOIN big b ON a.k < b.k AND a.n > b.n"},
	{"join by either key", "SELECT count(*) FROM big a JOIN big b ON a.k = b.n OR a.n = b.k"},
	{"full join", "SELECT count(a.n), count(b.n) FROM big a FULL JOIN big b ON a.k = b.n + 1"},
	{"shared rows", "WITH c AS MATERIALIZED (SELECT * FROM big) SELECT (SELECT max(s) FROM c), (SELECT max(k + n) FROM c)"},
	{"group in order", "SELECT max(total) FROM (SELECT sum(k) AS total FROM big GROUP BY n) t"},
	{"group that loses its order", "SELECT max(c) FROM (SELECT count(*) AS c FROM big GROUP BY CASE WHEN n < TOTAL * 0.9 THEN n * 1000 ELSE k END) t"},
	{"group", "SELECT count(*) FROM (SELECT s FROM big GROUP BY s HAVING count(*) = 1) t"},
	{"median", "SELECT median(k) FROM big"},
	{"mode", "SELECT mode() WITHIN GROUP (ORDER BY k) FROM big GROUP BY n % 2"},
	{"ordered aggregate", "SELECT length(string_agg(left(s, 4), '' ORDER BY k)) FROM big"},
	{"running sum", "SELECT max(total) FROM (SELECT sum(n) OVER (ORDER BY k) AS total FROM big) t"},
	{"running distinct count", "SELECT max(c) FROM (SELECT count(DISTINCT k) OVER (ORDER BY n) AS c FROM big WHERE n < TOTAL / 2) t"},
	{"moving median", "SELECT max(m) FROM (SELECT median(k) OVER (ORDER BY n ROWS 1000 PRECEDING) AS m FROM big) t"},
	{"recursion", "WITH RECURSIVE r(n) AS (SELECT k FROM big UNION SELECT n + 1 FROM r) SELECT count(*) FROM r"},
	{"generator", "SELECT sum(n % 7) FROM generate_series(1, 100000000000) n"},
	{"CSV inference", "SELECT max(s) FROM read_csv('DIR/big.csv')"},
	{"JSON inference", "SELECT max(s) FROM read_json('DIR/big.json')"},
	{"partitioned write", "BEGIN; CREATE TABLE parts USING parquet PARTITIONED BY (p) AS SELECT s, n % 50 AS p FROM big; ROLLBACK"},
	{"update", "BEGIN; UPDATE big SET k = k + 1; ROLLBACK"},
	{"export", "BEGIN; COPY big TO 'DIR/out.parquet'; ROLLBACK"},
	{"parse and plan values", "SELECT count(*) FROM (VALUES " + numbered(200_000, "(%d, 'a')", ", ") + ") t"},
	{"plan a chain", chainOfQueries(5000)},
	{"long strings", "SELECT sum(length(lpad(s, 20000, 'xy'))) FROM big"},
	{"huge strings", "SELECT count(DISTINCT lpad((n % 2)::text, 10000000, 'xy')) FROM big"},
	{"edit distance", "SELECT sum(levenshtein(repeat(s, 1000), repeat(md5(s), 1000))) FROM big"},
	{"backtracking", `SELECT count(*) FROM big WHERE repeat('a', 40) || n ~ '^(a+)+\1b'`},
}

var heavyOnDisk = []heavyStatement{
	{"spilled sort", "SELECT s FROM big ORDER BY s OFFSET TOTAL - 1"},
	{"spilled join", "SELECT count(*) FROM big a JOIN big b USING (s)"},
	{"spilled window", "SELECT max(total) FROM (SELECT sum(n) OVER (ORDER BY k) AS total FROM big) t"},
}

func chainOfQueries(length int) string {
	var sql strings.Builder
	sql.WriteString("WITH q0 AS (SELECT n FROM big WHERE n < 10)")
	for i := range length {
		fmt.Fprintf(&sql, ", q%d AS (SELECT n + 1 AS n FROM q%d WHERE n > 0)", i+1, i)
	}
	return fmt.Sprint(&sql, " SELECT count(*) FROM q", length)
}

// BenchmarkCancel reports the longest time from sending a cancel request to the statement's end. The server is a process
// of its own, or each of the client's steps would wait its turn behind the statement.
func BenchmarkCancel(b *testing.B) {
	binary := install(b)
	for memory, statements := range map[string][]heavyStatement{*cancelMemory: heavyInMemory, "256MiB": heavyOnDisk} {
		files := b.TempDir()
		fill := strings.NewReplacer("DIR", files, "TOTAL", strconv.Itoa(*cancelRows))
		server := binary.start(b, b.TempDir(), password, "--memory", memory, "--allow-path", files)
		query(b, server.connect(b), fill.Replace(`
			CREATE TABLE big AS SELECT n, n * 2654435761 % 1000000007 AS k, md5(n::text) AS s FROM generate_series(1::bigint, TOTAL) n;
			COPY big TO 'DIR/big.csv'; COPY big TO 'DIR/big.json'`))
		for _, heavy := range statements {
			b.Run(heavy.name, func(b *testing.B) {
				sql := fill.Replace(heavy.sql)
				length, worst := cancelAfter(b, server, files, sql, *longestRun)
				for point := range *cancelPoints {
					_, delay := cancelAfter(b, server, files, sql, length*time.Duration(2*point+1)/time.Duration(2**cancelPoints))
					worst = max(worst, delay)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(length.Milliseconds()), "ms-tried")
				b.ReportMetric(float64(worst.Microseconds())/1000, "ms-to-cancel")
			})
		}
	}
}

// cancelAfter returns how long a statement ran before it ended or was cancelled, and how long after.
func cancelAfter(b *testing.B, server *process, files, sql string, wait time.Duration) (before, after time.Duration) {
	conn, done := must(pgconn.Connect(b.Context(), urlOf(server.address, "postgres")))(b), make(chan error, 1)
	defer conn.Close(context.Background())
	query(b, conn, "CLEAR CACHE")
	for _, file := range must(filepath.Glob(filepath.Join(files, "big.*")))(b) {
		check(b, os.Chtimes(file, time.Now(), time.Now())) // Its columns are then inferred again.
	}
	start := time.Now()
	go func() {
		_, err := conn.Exec(b.Context(), fmt.Sprint(sql, " -- No plan is kept for ", start)).ReadAll()
		done <- err
	}()
	select {
	case err := <-done:
		check(b, err)
		return time.Since(start), 0
	case <-time.After(wait):
	}
	sent := time.Now()
	check(b, conn.CancelRequest(b.Context()))
	if err := <-done; err != nil {
		expectState(b, err, "57014")
	}
	return wait, time.Since(sent)
}
