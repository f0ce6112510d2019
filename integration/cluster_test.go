package integration

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/integration/outside"
	"github.com/emberhouse/emberhouse/integration/randomsql"
)

var (
	clusterURL = flag.String("cluster", "", "the URL of a running Spark cluster on this machine, to use in place of a new one")
	everySQL   = flag.Bool("cluster-every-file", false, "run every SQL file under engine = spark, and not just a few")
)

// quickShare are the SQL files that always run on the cluster.
var quickShare = []string{"extensions/guards.sql", "spark/partitions.sql"}

// TestCluster has all the tests that need a Spark cluster, since one takes long to start.
func TestCluster(t *testing.T) {
	t.Parallel()
	spark, err := outside.FindSpark()
	outside.Need(t, err)
	url := *clusterURL
	if url == "" {
		const quickStart = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
		cluster, err := spark.StartCluster(t.Context(), looseFolder(t), "--driver-java-options", quickStart, "--conf", "spark.executor.extraJavaOptions="+quickStart)
		check(t, err)
		t.Cleanup(cluster.Stop)
		url = cluster.URL()
	}
	c := &clusterTest{url: url, jar: compileJar(t, spark)}
	for _, test := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"placement", c.placement}, {"expressions", c.expressions}, {"plans", c.plans}, {"files", c.files}, {"writes", c.writes},
		{"SQL", c.sqlFiles}, {"random", c.random}, {"token", c.token}, {"functions", c.functions}, {"connectors", c.connectors},
		{"cancel", c.cancel}, {"snapshot", c.snapshot}, {"lost executors", c.lostExecutors},
	} {
		t.Run(test.name, test.run)
	}
}

// looseFolder is [testing.T.TempDir] for processes that may still write to it while they die.
func looseFolder(t *testing.T) string {
	folder := must(os.MkdirTemp("", "cluster"))(t)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

type clusterTest struct{ url, jar string }

// start returns a server whose sessions use the cluster, and its warehouse.
func (c *clusterTest) start(t *testing.T, args ...string) (s *server, warehouse string) {
	warehouse = looseFolder(t)
	return startServer(t, append([]string{"--spark", c.url, "--warehouse", warehouse, "--set", "engine=spark"}, args...)...), warehouse
}

// answerUnder returns a query's rows, sorted unless it asks for an order, or its error's SQLSTATE.
func answerUnder(t *testing.T, conn *pgconn.PgConn, engine, sql string) string {
	t.Helper()
	query(t, conn, "SET engine = "+engine)
	result, err := runSimple(t.Context(), conn, sql)
	if err != nil {
		t.Logf("under engine = %s: %v", engine, err)
		return describeError(err)[:len("error 00000")]
	}
	rows := formatRows(result.Rows)
	if !strings.Contains(sql[strings.LastIndex(sql, ")")+1:], "ORDER BY") {
		slices.Sort(rows)
	}
	return strings.Join(rows, "\n")
}

// expectSame holds Spark to the local answer. With no obstacle, the whole query must have run there.
func expectSame(t *testing.T, conn *pgconn.PgConn, sql, obstacle string) {
	t.Helper()
	local, remote := answerUnder(t, conn, "local", sql), answerUnder(t, conn, "spark", sql)
	if local != remote || strings.HasPrefix(local, "error 42") || strings.HasPrefix(local, "error 0A") {
		t.Errorf("%s\n%s", sql, firstDifference(local, remote))
		return
	}
	plan := query(t, conn, "EXPLAIN "+sql)
	if obstacle == "" && !strings.HasPrefix(plan, "Scan on Spark") || !strings.Contains(plan, obstacle) {
		t.Errorf("%s\nshould be kept from Spark by %s, but its plan ends %s", sql, cmp.Or(obstacle, "nothing"), plan[strings.LastIndex(plan, "Engine:"):])
	}
}

func firstDifference(local, remote string) string {
	const shown = 60
	at := 0
	for at < min(len(local), len(remote)) && local[at] == remote[at] {
		at++
	}
	near := func(text string) string { return text[max(0, at-shown):min(len(text), at+shown)] }
	return fmt.Sprintf("local: %q\nSpark: %q", near(local), near(remote))
}

// compareFile runs a file of testdata/cluster. Each query must agree with the local answer, and each line of dashes names an obstacle.
func (c *clusterTest) compareFile(t *testing.T, name string) {
	server, _ := c.start(t)
	conn := server.connect(t, "postgres")
	query(t, conn, "SET dialect = postgres")
	for _, each := range readCases(t, filepath.Join("testdata", "cluster", name)) {
		sql := strings.ReplaceAll(each.sql, "${DIR}", server.files)
		if each.checked {
			expectSame(t, conn, sql, each.directive)
		} else {
			query(t, conn, "SET engine = local;"+sql)
		}
	}
}

func (c *clusterTest) expressions(t *testing.T) { c.compareFile(t, "expressions.txt") }
func (c *clusterTest) plans(t *testing.T)       { c.compareFile(t, "plans.txt") }
func (c *clusterTest) files(t *testing.T)       { c.compareFile(t, "files.txt") }

func (c *clusterTest) sqlFiles(t *testing.T) {
	for _, path := range sqlFiles(t) {
		folder, name := filepath.Base(filepath.Dir(path)), strings.TrimPrefix(path, "testdata/")
		if !slices.Contains([]string{"spark", "postgres", "extensions"}, folder) || !*everySQL && !slices.Contains(quickShare, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			server, _ := c.start(t)
			runFile(t, server.connect(t, strings.Replace(folder, "extensions", "postgres", 1)), runSimple, path, server.files)
		})
	}
}

func (c *clusterTest) random(t *testing.T) {
	server, _ := c.start(t)
	generator, conn := randomsql.New(*randomSeed), server.connect(t, "postgres")
	query(t, conn, generator.Tables())
	for i := range *randomQueries / 20 {
		sql := "SELECT * FROM (" + generator.Query(1+i%3) + ") AS unordered"
		if local, remote := answerUnder(t, conn, "local", sql), answerUnder(t, conn, "spark", sql); local != remote {
			t.Errorf("%s\n%s", sql, firstDifference(local, remote))
		}
	}
}

func expectPlan(t *testing.T, conn *pgconn.PgConn, sql string, parts ...string) {
	t.Helper()
	plan := query(t, conn, "EXPLAIN "+sql)
	for _, part := range parts {
		if !strings.Contains(plan, part) {
			t.Errorf("the plan of %s lacks %q: %s", sql, part, plan)
		}
	}
}

func (c *clusterTest) placement(t *testing.T) {
	server, _ := c.start(t)
	conn := server.connect(t, "postgres")
	query(t, conn, `SET engine = auto; CREATE TABLE t (x int) PARTITIONED BY (p int); CREATE TEMP TABLE small AS SELECT 3 AS x`)
	query(t, conn, "INSERT INTO t SELECT x, least(x, 2) FROM generate_series(1, 100000) AS s(x)")
	const total = "SELECT sum(x) FROM t"
	expectPlan(t, conn, total, "Engine: local, since the scan of", "is within spark_threshold")
	query(t, conn, fmt.Sprintf("SET spark_threshold = %s", query(t, conn, "SELECT pg_table_size('t') - 1")))
	expectPlan(t, conn, total, "Scan on Spark", "SQL: SELECT", "is over spark_threshold")
	expect(t, conn, total, "5000050000")
	expectPlan(t, conn, total+" WHERE p = 1", "Engine: local")
	expectPlan(t, conn, "SELECT sum(cbrt(x)) FROM t", "Engine: local, since no part would gain", "Kept from Spark by: cbrt(double)")
	expectPlan(t, conn, "ANALYZE "+total, "Scan on Spark", "actual rows=1 ")
	query(t, conn, "SET engine = local")
	expectPlan(t, conn, total, "Engine: local, since engine = local")

	query(t, conn, "SET engine = spark")
	const mixed = "SELECT n FROM (SELECT x % 10 AS x, count(*) AS n FROM t GROUP BY 1) AS counts JOIN small USING (x)"
	expectPlan(t, conn, mixed, "Scan on Spark", "Scan small", "table small, which is temporary")
	expect(t, conn, mixed, "10000")
	for _, p := range []string{"1", "2"} { // A kept plan reads other files for other parameters.
		result := readResult(conn.ExecParams(t.Context(), "SELECT min(x) FROM t WHERE p = $1", [][]byte{[]byte(p)}, nil, nil, nil))
		if check(t, result.Err); string(result.Rows[0][0]) != p {
			t.Errorf("partition %s begins with %s", p, result.Rows[0][0])
		}
	}

	_, err := runSimple(t.Context(), conn, "CREATE ROLE guest; SET ROLE guest; "+total)
	expectState(t, err, "42501")
}

func (c *clusterTest) token(t *testing.T) {
	address, _, _ := strings.Cut(c.url, ";")
	conn := startServer(t, "--spark", address+";token=wrong", "--set", "engine=spark").connect(t, "postgres")
	query(t, conn, "CREATE TABLE t AS SELECT 1 AS x")
	_, err := runSimple(t.Context(), conn, "SELECT x FROM t")
	expectState(t, err, "08006 the Spark cluster at")
}

func (c *clusterTest) connectors(t *testing.T) {
	server, warehouse := c.start(t)
	conn := server.connect(t, "spark")
	path := filepath.Join(server.files, "books.xml")
	check(t, os.WriteFile(path, []byte("<all><book><id>1</id><title>Emma</title></book><book><id>2</id><title>Kim</title></book></all>"), 0o600))
	query(t, conn, "SET engine = auto; CREATE TABLE books USING xml OPTIONS (rowTag 'book', path '"+path+"')")
	query(t, conn, "CREATE TABLE loans AS SELECT 2 AS id")
	const lent = "SELECT title FROM books JOIN loans USING (id)"
	expect(t, conn, lent, "Kim")
	expectPlan(t, conn, lent, "since the statement needs a JVM")
	query(t, conn, "CREATE TABLE titles AS SELECT title FROM books")
	expect(t, conn, "SELECT * FROM titles ORDER BY 1", "Emma; Kim")
	query(t, conn, "CREATE TABLE shelf USING xml LOCATION '"+server.files+"/shelf' OPTIONS (rowTag 'book') AS SELECT * FROM books")
	query(t, conn, "BEGIN; INSERT INTO shelf VALUES (3, 'Lost'); ROLLBACK; INSERT INTO shelf (id) VALUES (4)")
	expect(t, conn, "SELECT * FROM shelf ORDER BY id", "1|Emma; 2|Kim; 4|NULL")
	query(t, conn, "INSERT OVERWRITE shelf SELECT id * 10, title FROM shelf WHERE id = 2")
	expect(t, conn, "SELECT * FROM shelf", "20|Kim")
	for sql, state := range map[string]string{
		"INSERT INTO shelf VALUES (5, 'Early'); SELECT * FROM shelf":                                                                                   "0A000",
		"CREATE TABLE lost USING org.example.nothing":                                                                                                  "42704",
		"CREATE TABLE stolen USING xml OPTIONS (rowTag 'a', path '" + warehouse + "')":                                                                 "42501",
		"CREATE ROLE guest; GRANT pg_use_remote_sources TO guest; GRANT CREATE ON SCHEMA public TO guest; SET ROLE guest; CREATE TABLE mine USING xml": "42501 permission denied for data source",
		"SET engine = local; " + lent: "55000",
	} {
		_, err := runSimple(t.Context(), conn, sql)
		expectState(t, err, state)
	}
}

func TestWithoutCluster(t *testing.T) {
	conn := startServer(t).connect(t, "spark")
	for _, sql := range []string{"SET engine = spark", "CREATE FUNCTION f AS 'a.B' USING JAR '/b.jar'", "CREATE TABLE t (x int) USING org.apache.spark.sql.cassandra"} {
		_, err := runSimple(t.Context(), conn, sql)
		if failure, ok := err.(*pgconn.PgError); !ok || failure.Code != "0A000" || !strings.Contains(failure.Hint, "--spark") { //nolint:errorlint // It is never wrapped.
			t.Errorf("%s: got %#v, want 0A000 and a hint at --spark", sql, err)
		}
	}
}
