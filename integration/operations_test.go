package integration

import (
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

func TestMetrics(t *testing.T) {
	server := startServer(t, "--memory", "64MiB")
	conn, rival := server.connect(t, "postgres"), server.connect(t, "postgres")
	query(t, conn, "CREATE TABLE private_name USING parquet PARTITIONED BY (part) AS SELECT n, n % 4 AS part FROM generate_series(1, 10000) AS n")
	for range 3 {
		query(t, conn, "SELECT sum(n) FROM private_name WHERE part = 1")
	}
	query(t, conn, "SELECT count(*) FROM (SELECT md5(n::text) FROM generate_series(1, 1000000) AS n GROUP BY 1)")
	query(t, rival, "BEGIN; DELETE FROM private_name")
	query(t, conn, "DELETE FROM private_name")
	for sql, state := range map[string]string{"SELEC private_name": "42601", "SELECT 1 / 0": "22012", "SET statement_timeout = 50; SELECT pg_sleep(600)": "57014"} {
		_, err := runSimple(t.Context(), conn, sql)
		expectState(t, err, state)
	}
	_, err := runSimple(t.Context(), rival, "COMMIT")
	expectState(t, err, "40001")

	v := server.visit(t)
	expectText(t, v.expect(200, "GET", "/healthz", ""), "ok\n")
	metrics := v.expect(200, "GET", "/metrics", "")
	value := func(name string) float64 {
		found := regexp.MustCompile(`(?m)^emberhouse_` + regexp.QuoteMeta(name) + ` (.*)`).FindStringSubmatch(metrics)
		if found == nil {
			t.Fatalf("there is no %s", name)
		}
		return must(strconv.ParseFloat(found[1], 64))(t)
	}
	for name, want := range map[string]float64{"sessions": 2, "connections_total": 2, `logins_total{outcome="ok"}`: 2, "errors_total": 4,
		`statements_total{outcome="ok"}`: 9, `statements_total{outcome="error"}`: 3, `statements_total{outcome="cancelled"}`: 1,
		`commits_total{outcome="ok"}`: 2, `commits_total{outcome="conflict"}`: 1, `phase_seconds_count{phase="commit"}`: 3, "memory_budget_bytes": 64 << 20} {
		if got := value(name); got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	for _, name := range []string{"scanned_bytes_total", "skipped_bytes_total", "spilled_bytes_total", "cache_hits_total", "cache_misses_total",
		`phase_seconds_sum{phase="parse"}`, `phase_seconds_sum{phase="plan"}`, `phase_seconds_sum{phase="execute"}`} {
		if value(name) <= 0 {
			t.Errorf("%s has not grown", name)
		}
	}
	if strings.Contains(metrics, "private_name") || strings.Contains(metrics, "postgres") {
		t.Errorf("a name is in the metrics:\n%s", metrics)
	}
}

func TestStreamsAreWatched(t *testing.T) {
	server := startServer(t)
	conn := server.connect(t, "postgres")
	query(t, conn, "CREATE USER ann PASSWORD 'a'; CREATE TABLE source (s text)")
	query(t, conn, "CREATE STREAMING TABLE numbers AS SELECT s::int AS n FROM STREAM source")
	query(t, conn, "INSERT INTO source VALUES ('private value')")
	owner, ann := server.visit(t).logIn("postgres", password), server.visit(t).logIn("ann", "a")
	eventually(t, "the stream failed", func() bool { return strings.Contains(owner.expect(200, "GET", "/api/streams", ""), "private value") })
	expectText(t, ann.expect(200, "GET", "/api/streams", ""), `"Name":"numbers","State":"failed"`, `"LastError":""`)
	metrics := ann.expect(200, "GET", "/metrics", "")
	expectText(t, metrics, `emberhouse_streams{state="failed"} 1`, "\nemberhouse_stream_lag_seconds ")
	if strings.Contains(metrics, "emberhouse_stream_lag_seconds 0\n") {
		t.Error("a stream that is stuck has no lag")
	}
}

func TestAQueryThatIsFetchedInPartsCountsOnce(t *testing.T) {
	server := startServer(t)
	conn := server.connect(t, "postgres")
	frontend := conn.Frontend()
	frontend.Send(&pgproto3.Parse{Query: "SELECT * FROM generate_series(1, 5)"})
	frontend.Send(&pgproto3.Bind{})
	for range 3 {
		frontend.Send(&pgproto3.Execute{MaxRows: 2})
	}
	frontend.Send(&pgproto3.Sync{})
	check(t, frontend.Flush())
	for isReady := false; !isReady; {
		_, isReady = must(frontend.Receive())(t).(*pgproto3.ReadyForQuery)
	}
	if history := must(server.engine.Admit("postgres", password, "test"))(t).Statements(0); len(history) != 1 || history[0].Rows != 5 {
		t.Errorf("the history is %+v", history)
	}
}

func (p program) testDraining(t *testing.T) {
	data := t.TempDir()
	running := p.start(t, data, password, "--drain", "10m")
	idle, busy := running.connect(t), running.connect(t)
	v := running.visit(t)
	busyTab, idleTab := v.open(), v.open()
	query(t, busy, "CREATE TABLE t (n int); COMMIT; BEGIN; INSERT INTO t VALUES (1)")
	v.expect(200, "POST", busyTab+"/run", "BEGIN; INSERT INTO t VALUES (10)")

	check(t, running.Process.Signal(syscall.SIGTERM))
	expectState(t, idle.WaitForNotification(t.Context()), "57P01")
	v.expect(503, "GET", "/healthz", "")
	v.expect(503, "POST", idleTab+"/run", "SELECT 1")
	if _, err := pgconn.Connect(t.Context(), urlOf(running.address, "postgres")); err == nil {
		t.Error("a new connection was taken")
	}
	expectText(t, v.expect(200, "POST", busyTab+"/run", "COMMIT"), `"Tag":"COMMIT"`)
	query(t, busy, "INSERT INTO t VALUES (2); COMMIT")
	check(t, running.Wait())
	expect(t, p.start(t, data, password).connect(t), "SELECT sum(n) FROM t", "13")
}

func (p program) testSlowQueryLog(t *testing.T) {
	_, log := p.sql(t, t.TempDir(), 0, "--slow-query", "1ns", "--log-format", "json", `CREATE USER ann PASSWORD 'hunter2'`)
	entry := decode[struct {
		Level, Msg, User, SQL string
		Seconds               float64
	}](t, strings.SplitN(log, "\n", 2)[0])
	if entry.Level != "WARN" || entry.Msg != "slow query" || entry.User != "postgres" || entry.Seconds <= 0 || entry.SQL != "CREATE USER ann PASSWORD <hidden>" {
		t.Errorf("the log has %s", log)
	}
}
