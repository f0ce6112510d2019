package integration

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// The answers are those of Spark 4.1 with Hive support, but for nested values, which it writes as JSON only under ROW FORMAT.
func TestTransform(t *testing.T) {
	conn := startServer(t, "--allow-scripts", "--set", "threads=4").connect(t, "spark")
	const pairs = " FROM VALUES (1, 'x'), (2, NULL) t(a, b)"
	for sql, want := range map[string]string{
		"SELECT TRANSFORM(a, b) USING 'cat'" + pairs:                                                                               "1|x; 2|NULL",
		"SELECT TRANSFORM(a) USING 'cat'" + pairs:                                                                                  "1|NULL; 2|NULL",
		"SELECT TRANSFORM(*, a) USING 'cat' AS x, y" + pairs + " WHERE a = 1":                                                      "1|x\t1",
		"SELECT TRANSFORM(a, b) USING 'cat' AS (x int, y int, z string)" + pairs:                                                   "1|NULL|NULL; 2|NULL|NULL",
		"SELECT TRANSFORM(sum(a)) USING 'cat' AS x" + pairs + " HAVING sum(a) > 1":                                                 "3",
		"SELECT TRANSFORM(a) USING 'cat' AS x" + pairs + " ORDER BY x DESC LIMIT 1":                                                "2",
		"FROM (" + pairs + " MAP -a, a USING 'cat' AS k int, v CLUSTER BY k) m REDUCE m.v USING 'cat' AS x":                        "2; 1",
		"SELECT TRANSFORM(a, b) ROW FORMAT DELIMITED FIELDS TERMINATED BY '+' NULL DEFINED AS 'N' USING 'tr + -' AS x" + pairs:     "1-x; 2-N",
		"SELECT TRANSFORM(a) USING 'echo 1.N.3' AS x, y ROW FORMAT DELIMITED FIELDS TERMINATED BY '.' NULL DEFINED AS 'N'" + pairs: "1|NULL",
		"SELECT TRANSFORM(array(1, NULL), map('a', 1), x'41', 1e10) USING 'cat' AS a array<int>, b, c binary, d":                   `{1,NULL}|{"a":1}|\x41|1.0E10`,
		`SELECT TRANSFORM(1) USING 'printf "a\\r\\n\\nb"' AS x`:                                                                    "a; ; b",
		"SELECT TRANSFORM(id) USING 'echo unasked' AS x FROM range(0)":                                                             "",
		"SELECT TRANSFORM(id) USING 'head -1' AS x FROM range(300000)":                                                             "0",
		"SELECT TRANSFORM(id) USING 'yes' AS x FROM range(300000) LIMIT 2":                                                         "y; y",
		"SELECT count(*) FROM (SELECT TRANSFORM(id, id) USING 'cat' AS a long, b FROM range(300000)) WHERE a = b":                  "300000",
		"SELECT TRANSFORM(id) USING 'sort -nc && echo sorted' AS x FROM range(300000)":                                             "sorted",
	} {
		expect(t, conn, sql, want)
	}
	expectRefused(t, conn, "38000", "SELECT TRANSFORM(1) USING 'echo row; exit 3'")
	expectRefused(t, conn, "0A000", "SELECT TRANSFORM(1) ROW FORMAT SERDE 'x' USING 'cat'",
		"SELECT (SELECT TRANSFORM(t.id) USING 'cat' AS x) FROM range(2) t")
}

func TestTransformIsGuarded(t *testing.T) {
	const script = "SELECT TRANSFORM(1) USING 'cat' AS x"
	expectRefused(t, startServer(t).connect(t, "spark"), "42501", script)

	t.Setenv("SQLSERVER_TEST_SECRET", "hidden")
	server := startServer(t, "--allow-scripts")
	admin := server.connect(t, "postgres")
	expect(t, admin, script, "1") // The plan is now kept, and must not serve another user.
	expect(t, admin, "SELECT TRANSFORM(1) USING 'echo ${SQLSERVER_TEST_SECRET:-unset}' AS x", "unset")
	user := server.newUser(t, admin, "ann", "GRANT CREATE ON SCHEMA public TO ann; CREATE VIEW lent AS "+script+"; GRANT SELECT ON lent TO ann")
	expect(t, user, "SELECT * FROM lent", "1")
	expectRefused(t, user, "42501", script, "CREATE VIEW mine AS "+script, "CREATE TABLE mine AS "+script, "EXPLAIN ANALYZE "+script,
		"CREATE FUNCTION f() RETURNS text RETURN ("+script+")")
	query(t, admin, "ALTER VIEW lent OWNER TO ann")
	expectRefused(t, admin, "42501", "SELECT * FROM lent")
}

func TestCancelKillsScript(t *testing.T) {
	conn, pipe := startServer(t, "--allow-scripts").connect(t, "spark"), filepath.Join(t.TempDir(), "pipe")
	check(t, syscall.Mkfifo(pipe, 0o600))
	failed := make(chan error, 1)
	go func() {
		_, err := runSimple(context.Background(), conn, "SELECT TRANSFORM(1) USING 'sleep 600 > "+pipe+" & wait'")
		failed <- err
	}()
	held := must(os.Open(pipe))(t) // This returns once the script's child has the other end, which closes when that dies.
	defer held.Close()
	check(t, conn.CancelRequest(t.Context()))
	expectState(t, <-failed, "57014")
	must(io.ReadAll(held))(t)
}
