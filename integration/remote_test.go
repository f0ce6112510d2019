package integration

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/emberhouse/emberhouse/integration/outside"
)

// A remoteDatabase is another database, with a server of ours that has attached it as schema far.
type remoteDatabase struct {
	kind string
	// port is empty for SQLite.
	url, port, user string
	direct          *sql.DB
	// sleep is a query that takes ten minutes, and sleepers counts those that are running.
	sleep, sleepers string
	// series is a query of the numbers n from 1 to some count.
	series string

	server *server
	conn   *pgconn.PgConn
}

func startRemotePostgres(t *testing.T, _ string) remoteDatabase {
	postgres, err := outside.StartPostgres(t.Context())
	outside.Need(t, err)
	t.Cleanup(postgres.Stop)
	return remoteDatabase{kind: "postgres", url: "jdbc:postgresql://127.0.0.1:" + postgres.Port + "/postgres", port: postgres.Port, user: "postgres",
		direct: must(sql.Open("pgx", postgres.URL()))(t), series: "SELECT n FROM generate_series(1, %d) AS n", sleep: "SELECT pg_sleep(600)::text AS n",
		sleepers: "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"}
}

func startRemoteMariaDB(t *testing.T, _ string) remoteDatabase {
	mariadb, err := outside.StartMariaDB(t.Context())
	outside.Need(t, err)
	t.Cleanup(mariadb.Stop)
	// Unlike a sleep, this work does not notice that its client has gone.
	return remoteDatabase{kind: "mysql", url: "jdbc:mysql://127.0.0.1:" + mariadb.Port + "/test", port: mariadb.Port, user: "tester", direct: mariadb.Open(),
		series: "SELECT CAST(seq AS SIGNED) AS n FROM seq_1_to_%d", sleep: "SELECT BENCHMARK(1e12, MD5(id)) AS n FROM sample",
		sleepers: "SELECT count(*) FROM information_schema.processlist WHERE info LIKE '%BENCHMARK(%' AND info NOT LIKE '%LIMIT 0' AND id <> CONNECTION_ID()"}
}

func startRemoteSQLite(t *testing.T, folder string) remoteDatabase {
	path := filepath.Join(folder, "shop #1%.db")
	const series = "WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < %d) SELECT n FROM s"
	return remoteDatabase{kind: "sqlite", url: "jdbc:sqlite:" + path, direct: must(sql.Open("sqlite3", path))(t), series: series,
		sleep: "SELECT max(n) AS n FROM (" + fmt.Sprintf(series, 1<<50) + ")"}
}

func TestRemoteDatabases(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T, string) remoteDatabase{"postgres": startRemotePostgres, "mysql": startRemoteMariaDB, "sqlite": startRemoteSQLite} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := startServer(t)
			r := start(t, server.files)
			t.Cleanup(func() { check(t, r.direct.Close()) })
			r.server, r.conn = server, server.connect(t, "postgres")
			r.run(t, remoteScript(t, r.kind))
			query(t, r.conn, remoteScript(t, "sample")+"; CREATE SCHEMA far "+r.using(""))
			query(t, r.conn, "INSERT INTO far.sample SELECT * FROM sample")

			t.Run("types", r.testTypes)
			t.Run("pushdown", r.testPushdown)
			t.Run("what is pushed", r.testWhatIsPushed)
			t.Run("ranges", r.testRanges)
			t.Run("writes", r.testWrites)
			t.Run("cascades", r.testCascades)
			t.Run("transactions", r.testTransactions)
			t.Run("names", r.testNames)
			t.Run("changes", r.testChanges)
			t.Run("slow", r.testSlow)
			if r.port != "" {
				t.Run("broken", r.testBroken)
				t.Run("secrets", r.testSecrets)
			}
			t.Run("own", map[string]func(*testing.T){"postgres": r.testPostgres, "mysql": r.testMySQL, "sqlite": r.testSQLite}[r.kind])
		})
	}
}

func remoteScript(t *testing.T, name string) string {
	return string(must(os.ReadFile(filepath.Join("testdata", "remote", name+".sql")))(t))
}

// using returns the clauses that reach the database, with more options that start with a comma.
func (r remoteDatabase) using(more string, arguments ...any) string {
	if r.port != "" {
		more = ", loginTimeout 300" + more // The machine may be busy.
	}
	return fmt.Sprintf("USING jdbc OPTIONS (url '%s', user '%s', password '%s'%s)", r.url, r.user, outside.DatabasePassword, fmt.Sprintf(more, arguments...))
}

// attach makes a table of ours for the remote one of the same name.
func (r remoteDatabase) attach(t *testing.T, name, definition string) {
	t.Helper()
	r.run(t, "CREATE TABLE "+name+" "+definition)
	query(t, r.conn, "CREATE TABLE "+name+" "+r.using(", dbtable '%s'", name))
}

func (r remoteDatabase) run(t *testing.T, statements string) {
	t.Helper()
	must(r.direct.ExecContext(t.Context(), statements))(t)
}

// ask returns the one value of a query that the database runs by itself.
func (r remoteDatabase) ask(t *testing.T, text string) (value string) {
	t.Helper()
	check(t, r.direct.QueryRowContext(t.Context(), text).Scan(&value))
	return value
}

func (r remoteDatabase) expectThere(t *testing.T, text, want string) {
	t.Helper()
	if got := r.ask(t, text); got != want {
		t.Errorf("%s: the database has %s, want %s", text, got, want)
	}
}

func (r remoteDatabase) awaitThere(t *testing.T, text, want string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	for r.ask(t, text) != want {
		check(t, ctx.Err())
		time.Sleep(10 * time.Millisecond)
	}
}

// expectFailure wants an error of some state, whose message has some words.
func expectFailure(t *testing.T, conn *pgconn.PgConn, text, state, words string) {
	t.Helper()
	_, err := runSimple(t.Context(), conn, text)
	if !strings.HasPrefix(describeError(err), "error "+state) || !strings.Contains(err.Error(), words) {
		t.Errorf("%s: got %v, want SQLSTATE %s and %q", text, err, state, words)
	}
}

func (r remoteDatabase) testTypes(t *testing.T) {
	const everything = "SELECT id, small, big, price, loose, ratio, single::float8, word, note, code::text, mood, flag, day, at, instant, data FROM %s ORDER BY id"
	expect(t, r.conn, fmt.Sprintf(everything, "far.sample"), query(t, r.conn, fmt.Sprintf(everything, "sample")))
	r.expectThere(t, "SELECT big FROM sample WHERE id = 5", "9007199254740993")
	r.expectThere(t, "SELECT note FROM sample WHERE id = 9", "tab\tline\n\\N")
	expect(t, r.conn, "SELECT * FROM far.kinds", map[string]string{
		"postgres": `a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|{"a": [true], "b": 1}|{"b":  1}|1 year 2 days 00:00:03|23:59:59.5|{1,NULL}|{"a b",c}|{1.50}|` +
			"10.0.0.1/8|kinds|0.666666666666666667|-123456789012345678901234567890.12|20000-01-01 00:00:00|0044-03-15 BC",
		"mysql":  `18446744073709551615|4294967295|1970|\x0101|t|23:59:59.5|{"a": 1}|né|a,b|t`,
		"sqlite": "1|1|1.50|f|2024-02-29 12:00:00; 2.5|two|3.00|t|NULL",
	}[r.kind])

	query(t, r.conn, "CREATE TEMP VIEW declared (ID string, price double) "+r.using(", dbtable 'sample'"))
	expect(t, r.conn, "SELECT id, price FROM declared WHERE id > '10' AND id < '2' OR price = 10.5 ORDER BY 1", "11|2; 6|10.5; 8|10.5")
	query(t, r.conn, "CREATE TEMP VIEW custom "+r.using(", query 'SELECT id, big FROM sample -- all', customSchema 'big DECIMAL(30, 1)'"))
	expect(t, r.conn, "SELECT sum(big) FROM custom WHERE id IN (3, 4)", "18446744073709551614.0")
}

func (r remoteDatabase) testRanges(t *testing.T) {
	for _, ranges := range []string{
		"'small', lowerBound '0', upperBound '5'", "'big', lowerBound '-9223372036854775808', upperBound '9223372036854775807'",
		"'ID', lowerBound '3', upperBound '3'", "'day', lowerBound '2024-02-27', upperBound '2024-03-02'",
		"'instant', lowerBound '2024-02-28', upperBound '2024-03-01 00:00:00'", "'price', lowerBound '0', upperBound '20'",
	} {
		query(t, r.conn, "CREATE OR REPLACE TEMP VIEW ranged "+r.using(", dbtable 'sample', numPartitions 4, partitionColumn %s", ranges))
		expect(t, r.conn, "SELECT count(id + 0), sum(id + 0) FROM ranged", "11|66")
	}
	if plan := query(t, r.conn, "EXPLAIN SELECT * FROM ranged"); !strings.Contains(plan, "Ranges: 4") {
		t.Errorf("the table is not read in ranges: %s", plan)
	}
	expectRefused(t, r.conn, "22023", "CREATE TABLE bad "+r.using(", dbtable 'sample', partitionColumn 'id'"),
		"CREATE TABLE bad "+r.using(", dbtable 'sample', partitionColumn 'word', lowerBound 1, upperBound 2, numPartitions 2"),
		"CREATE TABLE bad "+r.using(", dbtable 'sample', partitionColumn 'id', lowerBound '1 OR 1', upperBound 2, numPartitions 2"))
}

func (r remoteDatabase) testNames(t *testing.T) {
	const name, column = "odd\"`'; DROP TABLE sample; --", "Col \"`? a.b"
	quoted := func(text, mark string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }
	query(t, r.conn, "CREATE TABLE odd USING jdbc OPTIONS (dbtable "+quoted(quoted(name, `"`), "'")+", "+strings.TrimPrefix(r.using(""), "USING jdbc OPTIONS (")+
		" AS SELECT word AS "+quoted(column, `"`)+" FROM sample")
	query(t, r.conn, "CREATE OR REPLACE SCHEMA far "+r.using(""))
	expect(t, r.conn, fmt.Sprintf(`SELECT count(*) FROM far.%s WHERE %s = 'it''s \ "x"; --'`, quoted(name, `"`), quoted(column, `"`)), "1")
	expectRefused(t, r.conn, "42P01", "CREATE TABLE bad "+r.using(", dbtable 'sample; DROP TABLE sample'"))
	r.expectThere(t, "SELECT count(*) FROM sample", "11")
	query(t, r.conn, "CREATE TEMP VIEW derived "+r.using(", dbtable '(SELECT id FROM sample WHERE id < 3) AS s'"))
	expect(t, r.conn, "SELECT sum(id) FROM derived", "3")
	expectRefused(t, r.conn, "0A000", "INSERT INTO derived VALUES (1)", "CREATE TABLE bad "+r.using(", dbtabel 'sample'"))
}

func (r remoteDatabase) testChanges(t *testing.T) {
	r.attach(t, "changing", "(a int, b int, kept int)")
	query(t, r.conn, "CREATE OR REPLACE SCHEMA far "+r.using("")+"; CREATE VIEW over_changing AS SELECT kept FROM changing")
	r.run(t, "DROP TABLE changing; CREATE TABLE changing (kept int, a varchar(9)); INSERT INTO changing VALUES (1, '10'), (2, '9')")
	expect(t, r.conn, "SELECT max(a) FROM changing WHERE a > 8", "10")
	expectFailure(t, r.conn, "SELECT b FROM changing", "42703", r.url)
	query(t, r.conn, "REFRESH TABLE changing")
	expect(t, r.conn, "SELECT * FROM changing ORDER BY a", "1|10; 2|9")
	expect(t, r.conn, "SELECT sum(kept) FROM over_changing", "3")
	if sent := remoteLine(t, r.conn, "SELECT max(kept) FROM over_changing"); !strings.Contains(sent, "max(") {
		t.Errorf("once its table has changed, a view sends %s", sent)
	}
	r.run(t, "DROP TABLE changing")
	expectFailure(t, r.conn, "SELECT * FROM far.changing", "42P01", r.url)
	query(t, r.conn, "CREATE OR REPLACE SCHEMA far "+r.using(""))
	expectFailure(t, r.conn, "SELECT * FROM far.changing", "42P01", "relation")
}
