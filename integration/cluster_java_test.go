package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/integration/outside"
)

func compileJar(t *testing.T, spark outside.Spark) string {
	classes := t.TempDir()
	jar := filepath.Join(t.TempDir(), fmt.Sprintf("functions-%d.jar", os.Getpid())) // A cluster knows jars by their names.
	for _, command := range []*exec.Cmd{
		exec.Command(needProgram(t, "javac"), "-proc:none", "-cp", filepath.Join(spark.Home, "jars", "*"), "-d", classes, "testdata/cluster/Functions.java"),
		exec.Command(needProgram(t, "jar"), "cf", jar, "-C", classes, "."),
	} {
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	return jar
}

func (c *clusterTest) functions(t *testing.T) {
	server, _ := c.start(t)
	conn := server.connect(t, "spark")
	query(t, conn, "SET engine = auto; CREATE FUNCTION shout AS 'Functions$Shout' USING JAR '"+c.jar+"'")
	query(t, conn, "CREATE TABLE words AS VALUES ('hi', 1), ('hi', 1), (NULL, 2) AS t(word, n)")
	const grouped = "SELECT shout(word, n), count(*) FROM words GROUP BY shout(word, n) ORDER BY 1"
	expect(t, conn, grouped, "HI!|2; silence|1")
	if plan := query(t, conn, "EXPLAIN "+grouped); !strings.HasPrefix(plan, "Scan on Spark") {
		t.Errorf("not all of it runs on Spark: %s", plan)
	}
	// Arguments that only this machine can compute are sent over.
	expect(t, server.connect(t, "postgres"), "SELECT shout(initcap(word), n + 1) FROM words ORDER BY 1", "HI!!; HI!!; silence")
	expect(t, conn, "SELECT shout('a', 3)", "A!!!")
	for sql, state := range map[string]string{
		"SELECT shout(word, -n) FROM words":                                                                           "38000",
		"CREATE FUNCTION absent AS 'no.Such' USING JAR '" + c.jar + "'":                                               "42P13",
		"SET engine = local; SELECT shout('a', 1)":                                                                    "55000",
		"CREATE ROLE guest; SET ROLE guest; CREATE TEMPORARY FUNCTION f AS 'Functions$Shout'":                         "42501",
		"CREATE FUNCTION total AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum'; SELECT total(n) FROM words": "0A000",
	} {
		_, err := runSimple(t.Context(), conn, sql)
		expectState(t, err, state)
	}
	expect(t, conn, "SELECT pg_get_functiondef(oid) FROM pg_proc WHERE proname = 'shout'", "CREATE OR REPLACE FUNCTION public.shout AS 'Functions$Shout' USING JAR '"+c.jar+"'\n")
	query(t, conn, "DESCRIBE FUNCTION shout; DROP FUNCTION shout")
}

// startPausing returns a server with the function pause, and a table of the numbers up to 1,000 in two files.
func (c *clusterTest) startPausing(t *testing.T) (s *server, warehouse string) {
	s, warehouse = c.start(t)
	conn := s.connect(t, "spark")
	query(t, conn, "CREATE FUNCTION pause AS 'Functions$Pause' USING JAR '"+c.jar+"'; CREATE TABLE numbers AS SELECT id AS x FROM range(1, 801)")
	query(t, conn, "INSERT INTO numbers SELECT id FROM range(801, 1001)")
	return s, warehouse
}

// A paused is a statement that one of Spark's tasks holds up.
type paused struct {
	folder   string
	executor int
	outcome  chan string
}

// pause is [startPaused], and returns once a task has stopped.
func pause(t *testing.T, conn *pgconn.PgConn, sql string) paused {
	p := startPaused(t, conn, sql)
	p.executor = must(strconv.Atoi(p.await(t, "started")))(t)
	return p
}

// startPaused runs SQL in which PAUSED stands for column x, at which a task stops.
func startPaused(t *testing.T, conn *pgconn.PgConn, sql string) paused {
	p := paused{folder: looseFolder(t), outcome: make(chan string, 1)}
	go func() {
		result, err := runSimple(t.Context(), conn, strings.ReplaceAll(sql, "PAUSED", "pause(x, '"+p.folder+"')"))
		if err != nil {
			p.outcome <- describeError(err)
		} else {
			p.outcome <- strings.Join(formatRows(result.Rows), "; ")
		}
	}()
	return p
}

func (p paused) await(t *testing.T, name string) string {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if text, err := os.ReadFile(filepath.Join(p.folder, name)); err == nil {
			return string(text)
		}
		if name == "started" && len(p.outcome) > 0 {
			t.Fatalf("the statement ended first, with %s", <-p.outcome)
		}
	}
	t.Fatalf("no task made the file %s", name)
	return ""
}

func (p paused) resume(t *testing.T) {
	check(t, os.WriteFile(filepath.Join(p.folder, "go"), nil, 0o600))
}

func (p paused) expect(t *testing.T, want string) {
	t.Helper()
	if got := <-p.outcome; got != want && (!strings.HasPrefix(want, "error") || !strings.HasPrefix(got, want)) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func (c *clusterTest) cancel(t *testing.T) {
	server, _ := c.startPausing(t)
	conn := server.connect(t, "spark")
	for _, sql := range []string{"SELECT sum(PAUSED) FROM numbers", "INSERT INTO numbers SELECT PAUSED FROM numbers"} {
		p := pause(t, conn, sql)
		check(t, conn.CancelRequest(t.Context()))
		p.expect(t, "error 57014")
		p.await(t, "killed")
	}
	for seconds := 2; ; seconds *= 2 { // On a busy machine the time can run out before a task has begun.
		query(t, conn, fmt.Sprintf("SET statement_timeout = '%ds'", seconds))
		p := startPaused(t, conn, "INSERT INTO numbers SELECT PAUSED FROM numbers")
		p.expect(t, "error 57014 canceling statement due to statement timeout")
		if _, err := os.Stat(filepath.Join(p.folder, "started")); err == nil || t.Failed() {
			p.await(t, "killed")
			break
		}
	}
	query(t, conn, "RESET statement_timeout")
	expect(t, conn, "SELECT count(*) FROM numbers", "1000")

	p := pause(t, conn, "SELECT sum(PAUSED) FROM numbers")
	check(t, conn.Conn().Close())
	p.await(t, "killed")
	<-p.outcome
}

// snapshot replaces a table's files while a job has yet to open some. One executor is held up, and the other waits for its shuffle.
func (c *clusterTest) snapshot(t *testing.T) {
	server, _ := c.startPausing(t)
	reader, writer := server.connect(t, "spark"), server.connect(t, "spark")
	query(t, writer, "SET engine = local; CREATE TABLE outside USING parquet LOCATION '"+server.files+"/outside' AS SELECT * FROM numbers")
	const twoStages = "SELECT sum(x) FROM %s WHERE x < (SELECT max(PAUSED) FROM numbers)"

	p := pause(t, reader, fmt.Sprintf(twoStages, "outside"))
	overwritten := make(chan error)
	go func() {
		_, err := runSimple(t.Context(), writer, "INSERT OVERWRITE outside VALUES (1)")
		overwritten <- err
	}()
	expect(t, server.connect(t, "spark"), "SET engine = local; SELECT count(*) FROM outside", "1000")
	p.resume(t)
	p.expect(t, "499500")
	check(t, <-overwritten)

	p = pause(t, reader, fmt.Sprintf(twoStages, "numbers"))
	query(t, writer, "INSERT OVERWRITE numbers VALUES (1); ALTER TABLE numbers RENAME TO gone")
	p.resume(t)
	p.expect(t, "499500")
}

// lostExecutors kills the process of a task that has begun. Spark runs the task again, and it does not pause twice.
func (c *clusterTest) lostExecutors(t *testing.T) {
	server, warehouse := c.startPausing(t)
	conn := server.connect(t, "spark")
	p := pause(t, conn, "SELECT x % 2, sum(PAUSED) FROM numbers GROUP BY 1 ORDER BY 1")
	check(t, syscall.Kill(p.executor, syscall.SIGKILL))
	p.expect(t, "0|250500; 1|250000")

	p = pause(t, conn, "CREATE TABLE copy AS SELECT PAUSED AS x FROM numbers")
	check(t, syscall.Kill(p.executor, syscall.SIGKILL))
	p.expect(t, "")
	expect(t, conn, "SET engine = local; SELECT count(*), count(DISTINCT x), sum(x) FROM copy", "1000|1000|500500")
	expectWriter(t, warehouse, "copy", sparksWriter)
}
