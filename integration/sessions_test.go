package integration

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// eventually repeats an attempt until it succeeds. Only a test that is broken waits for long.
func eventually(t *testing.T, what string, attempt func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !attempt(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened that " + what)
		}
	}
}

const endless = "SELECT count(*) FROM range(1000000000000000) WHERE id % 7 = 9"

func TestCancel(t *testing.T) {
	server := startServer(t)
	conn, other := server.connect(t, "postgres"), server.connect(t, "postgres")
	for _, cancel := range []func(){
		func() { check(t, conn.CancelRequest(t.Context())) },
		func() { query(t, other, fmt.Sprintf("SELECT pg_cancel_backend(%d)", conn.PID())) },
	} {
		failed := make(chan error, 1)
		go func() { failed <- conn.Exec(t.Context(), endless).Close() }()
		eventually(t, "the query stopped", func() bool {
			cancel()
			return len(failed) > 0
		})
		expectState(t, <-failed, "57014")
		expect(t, conn, "SELECT 1", "1")
	}
	expect(t, other, fmt.Sprintf("SELECT pg_terminate_backend(%d)", conn.PID()), "t")
	exchange(t, conn, "57P01")
}

func TestTimeouts(t *testing.T) {
	conn := protocolPeer(t)
	expectState(t, conn.Exec(t.Context(), "SET statement_timeout = 10; SELECT pg_sleep(600)").Close(), "57014 canceling statement due to statement timeout")
	query(t, conn, "SET idle_in_transaction_session_timeout = 10")
	query(t, conn, "BEGIN")
	exchange(t, conn, "25P03")
}

func TestAQueryStopsWhenItsClientGoes(t *testing.T) {
	server := startServer(t)
	conn, other := server.connect(t, "postgres"), server.connect(t, "postgres")
	conn.Frontend().Send(&pgproto3.Query{String: endless})
	check(t, conn.Frontend().Flush())
	check(t, conn.Conn().Close())
	eventually(t, "the session ended", func() bool { return server.engine.Statistics().Sessions == 1 })
	expect(t, other, "SELECT 1", "1")
}

func TestALoneStatementRetriesItsConflicts(t *testing.T) {
	server := startServer(t)
	conn := server.connect(t, "postgres")
	query(t, conn, "CREATE TABLE counter AS SELECT 0 AS n")
	var clients sync.WaitGroup
	withParameter := func(ctx context.Context, conn *pgconn.PgConn, sql string) (*pgconn.Result, error) {
		result := conn.ExecParams(ctx, strings.Replace(sql, "1", "$1", 1), [][]byte{[]byte("1")}, nil, nil, nil).Read()
		return result, result.Err
	}
	for _, run := range []protocol{runSimple, withParameter, runSimple, withParameter} {
		client := server.connect(t, "postgres")
		clients.Go(func() {
			for range 5 {
				if result, err := run(t.Context(), client, "UPDATE counter SET n = n + 1 RETURNING n"); err != nil || len(result.Rows) != 1 {
					t.Errorf("got %s, %v", result.Rows, err)
				}
			}
		})
	}
	clients.Wait()
	expect(t, conn, "SELECT n FROM counter", "20")
}

func TestIsolationLevels(t *testing.T) {
	server := startServer(t)
	reader, writer := server.connect(t, "postgres"), server.connect(t, "postgres")
	query(t, writer, "CREATE TABLE t (n int); CREATE TABLE u (n int)")
	for level, want := range map[string]string{"READ COMMITTED": "1", "REPEATABLE READ": "0", "SERIALIZABLE": "0"} {
		query(t, writer, "TRUNCATE t")
		expect(t, reader, "BEGIN ISOLATION LEVEL "+level+"; SAVEPOINT a; SELECT count(*) FROM t", "0")
		query(t, writer, "INSERT INTO t VALUES (1)")
		expect(t, reader, "ROLLBACK TO a; SELECT count(*) FROM t", want)
		query(t, reader, "COMMIT")
	}

	query(t, reader, "BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO t SELECT count(*) FROM u")
	query(t, writer, "BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO u SELECT count(*) FROM t; COMMIT")
	expectState(t, reader.Exec(t.Context(), "COMMIT").Close(), "40001")
}

func TestACursorKeepsItsRowsWhileTheTableIsReplaced(t *testing.T) {
	server := startServer(t, "--set", "cache=off")
	reader, writer := server.connect(t, "postgres"), server.connect(t, "postgres")
	query(t, writer, "CREATE TABLE t AS SELECT 1 AS n")
	query(t, reader, "BEGIN; DECLARE c CURSOR FOR SELECT n FROM t")
	query(t, writer, "INSERT OVERWRITE TABLE t VALUES (2)")
	query(t, reader, "SELECT n FROM t")
	expect(t, reader, "FETCH ALL c", "1")
	expect(t, reader, "CLOSE c; SELECT n FROM t", "2")
}

func TestKeptPlansAreNeverStale(t *testing.T) {
	server := startServer(t)
	reader, writer := server.connect(t, "postgres"), server.connect(t, "postgres")
	for _, step := range []struct {
		by           *pgconn.PgConn
		change, want string
	}{
		{writer, "CREATE TABLE t AS SELECT 1 AS n; CREATE VIEW v AS SELECT n FROM t", "1"},
		{writer, "INSERT INTO t VALUES (2)", "1; 2"},
		{writer, "CREATE OR REPLACE VIEW v AS SELECT -n AS n FROM t", "-2; -1"},
		{writer, "CREATE TEMP TABLE v AS SELECT 3 AS n; SELECT * FROM v ORDER BY 1", "-2; -1"},
		{reader, "BEGIN; DELETE FROM t WHERE n = 1", "-2"},
		{reader, "ROLLBACK", "-2; -1"},
		{reader, "CREATE SCHEMA s; CREATE TABLE s.v AS SELECT 'other' AS n; SET search_path = s", "other"},
	} {
		query(t, step.by, step.change)
		expect(t, reader, "SELECT * FROM v ORDER BY 1", step.want)
		reused := server.engine.Statistics().PlansReused
		if expect(t, reader, "SELECT * FROM v ORDER BY 1", step.want); server.engine.Statistics().PlansReused == reused {
			t.Errorf("after %s: the plan was not kept", step.change)
		}
	}
	for _, now := range []string{"SELECT now()", "SELECT 'now'::timestamp"} {
		first := query(t, reader, now)
		eventually(t, now+" moved on", func() bool { return query(t, reader, now) != first })
	}
}

// TestKeptPlansLetGoOfUncommittedRows guards the budget: the plans that sessions share outlive the transactions that made them.
func TestKeptPlansLetGoOfUncommittedRows(t *testing.T) {
	data := t.TempDir()
	server := startServer(t, "--data", data)
	conn := server.connect(t, "postgres")
	query(t, conn, `CREATE TABLE staged (digest text); CREATE TABLE other AS SELECT 1 AS n; CREATE VIEW seen AS SELECT * FROM staged;
		CREATE VIEW elsewhere AS SELECT * FROM other; CREATE FUNCTION counted() RETURNS bigint LANGUAGE sql RETURN (SELECT count(*) FROM staged)`)
	for _, source := range []string{"staged", "seen", "counted()", "other", "elsewhere", "pg_class", "information_schema.columns", "pg_stat_activity"} {
		before := measureHoldings(server, data).heap
		for round := range 8 {
			query(t, conn, "BEGIN; INSERT INTO staged SELECT md5(n::text) FROM generate_series(1, 40000) n")
			query(t, conn, fmt.Sprint("SELECT count(*) + ", round, " FROM ", source))
			query(t, conn, "ROLLBACK")
		}
		const halfOfAllRounds = 12 << 20
		if growth := measureHoldings(server, data).heap - before; growth > halfOfAllRounds {
			t.Errorf("after reading %s: the heap grew by %d bytes", source, growth)
		}
	}
}

func TestPreparedInsertStaysPlannedAmongUncommittedRows(t *testing.T) {
	server := startServer(t)
	conn := server.connect(t, "postgres")
	query(t, conn, "CREATE TABLE staged (digest text); BEGIN; INSERT INTO staged SELECT md5(n::text) FROM generate_series(1, 40000) n")
	must(conn.Prepare(t.Context(), "add", "INSERT INTO staged VALUES ($1)", nil))(t)
	before := server.engine.Statistics().PlansReused
	for range 10 {
		check(t, conn.ExecPrepared(t.Context(), "add", [][]byte{[]byte("more")}, nil, nil).Read().Err)
	}
	if reused := server.engine.Statistics().PlansReused - before; reused < 10 {
		t.Errorf("the plan was reused %d times in 10", reused)
	}
}

func TestKeptPlansFollowFiles(t *testing.T) {
	server := startServer(t)
	conn, live := server.connect(t, "postgres"), filepath.Join(server.files, "live.parquet")
	for i, want := range []string{"1", "2", "'a', 3"} {
		folder := filepath.Join(server.files, fmt.Sprint(i))
		query(t, conn, fmt.Sprintf("CREATE TABLE t%d USING parquet LOCATION '%s' AS SELECT * FROM (VALUES (%s)) AS v", i, folder, want))
		check(t, os.Rename(must(filepath.Glob(folder + "/*.parquet"))(t)[0], live))
		expect(t, conn, "SELECT * FROM read_parquet('"+live+"')", query(t, conn, "VALUES ("+want+")"))
	}
}
