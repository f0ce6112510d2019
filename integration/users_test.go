package integration

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func (s *server) urlFor(user, password, database string) string {
	return fmt.Sprintf("postgres://%s@%s/%s", url.UserPassword(user, password), s.address, database)
}

// newUser makes a user that has nothing but what some SQL grants it, and logs it in.
func (s *server) newUser(t *testing.T, admin *pgconn.PgConn, name, grants string) *pgconn.PgConn {
	t.Helper()
	query(t, admin, "CREATE USER "+name+" PASSWORD 'pw'; "+grants)
	return connect(t, s.urlFor(name, "pw", "postgres"))
}

func expectRefused(t *testing.T, conn *pgconn.PgConn, state string, statements ...string) {
	t.Helper()
	for _, sql := range statements {
		if _, err := runSimple(t.Context(), conn, sql); !strings.HasPrefix(describeError(err), "error "+state) {
			t.Errorf("%s: got %v, want SQLSTATE %s", sql, err, state)
		}
	}
}

func TestUsersLogIn(t *testing.T) {
	server := startServer(t)
	admin := server.connect(t, "spark")
	// The verifier is PostgreSQL's own, for the password "hashed".
	query(t, admin, `CREATE USER ann PASSWORD 'pässword' CONNECTION LIMIT 1; ALTER ROLE ann SET TimeZone = 'Asia/Tokyo'; ALTER ROLE ann SET cache = off;
		CREATE ROLE team PASSWORD 'pw'; CREATE USER bare; CREATE USER late PASSWORD 'pw' VALID UNTIL '2001-01-01';
		CREATE USER hashed PASSWORD 'SCRAM-SHA-256$4096:ZhBmROGNcvc4wZ4kEKYmyQ==$mMpWaKCij378sE9tusHbDDtMYNX6H+UVZUjakkxyeWo=:lY7rfIaJVKvR3B20db5bVfjqnXdeFC7L7cKP8X5wR8g='`)
	refuse := func(url, state string) {
		t.Helper()
		_, err := pgconn.Connect(t.Context(), url)
		expectState(t, err, state)
	}
	refuse(server.urlFor("ann", "wrong", "postgres"), "28P01")
	refuse(server.urlFor("bare", "", "postgres"), "28P01")
	refuse(server.urlFor("late", "pw", "postgres"), "28P01")
	refuse(server.urlFor("team", "pw", "postgres"), "28000")
	refuse(server.urlFor("ann", "pässword", "postgres")+"?role=postgres", "42501")
	connect(t, server.urlFor("hashed", "hashed", "postgres"))

	ann := connect(t, server.urlFor("ann", "pässword", "postgres")+"?cache=on&session_authorization=postgres")
	expect(t, ann, "SELECT current_user, current_setting('timezone'), current_setting('cache')", "ann|Asia/Tokyo|on")
	if got := ann.ParameterStatus("is_superuser") + " " + ann.ParameterStatus("session_authorization"); got != "off ann" {
		t.Errorf("reported %q", got)
	}
	refuse(server.urlFor("ann", "pässword", "postgres"), "53300")
	expectRefused(t, ann, "42501", "SET SESSION AUTHORIZATION postgres", "SET ROLE postgres", "SELECT set_config('ROLE', 'postgres', true)")
	expectRefused(t, admin, "42501", "ALTER ROLE postgres NOSUPERUSER", "ALTER ROLE postgres PASSWORD NULL")
	expectRefused(t, admin, "0A000", "ALTER ROLE ann PASSWORD 'md5"+strings.Repeat("0", 32)+"'", "GRANT SELECT ON t TO ann WITH GRANT OPTION")

	query(t, admin, "ALTER USER postgres PASSWORD 'changed'")
	refuse(urlOf(server.address, "postgres"), "28P01")
	connect(t, server.urlFor("postgres", "changed", "postgres"))
}

func TestPrivilegesEndAtOnce(t *testing.T) {
	server := startServer(t)
	admin := server.connect(t, "postgres")
	const read = "SELECT count(*) FROM t"
	ann := server.newUser(t, admin, "ann", "CREATE TABLE t AS SELECT 1 AS a; CREATE ROLE team; GRANT SELECT ON t TO team")
	expect(t, admin, read, "1")
	expectRefused(t, ann, "42501", read) // The two sessions share this text's plan.

	query(t, admin, "GRANT team TO ann")
	must(ann.Prepare(t.Context(), "kept", read, nil))(t)
	expect(t, ann, "BEGIN ISOLATION LEVEL REPEATABLE READ; "+read, "1")
	query(t, admin, "REVOKE SELECT ON t FROM team")
	expectState(t, ann.ExecPrepared(t.Context(), "kept", nil, nil, nil).Read().Err, "42501")
	query(t, ann, "ROLLBACK")

	query(t, admin, "GRANT SELECT ON t TO team")
	expect(t, ann, "SET ROLE team; "+read, "1")
	query(t, admin, "REVOKE team FROM ann")
	expectRefused(t, ann, "42501", read)

	query(t, admin, "GRANT SELECT ON t TO PUBLIC")
	expect(t, ann, "RESET ROLE; "+read, "1")
	query(t, admin, "DROP ROLE ann; CREATE ROLE ann SUPERUSER")
	expectRefused(t, ann, "42501", read, "CREATE TEMP TABLE own (a int)")
}

func TestALoaderNeedsOnlyInsert(t *testing.T) {
	server := startServer(t)
	admin := server.connect(t, "postgres")
	loader := server.newUser(t, admin, "loader", "CREATE TABLE t (id serial PRIMARY KEY, a int, day int) PARTITIONED BY (day); GRANT INSERT ON t TO loader")
	must(loader.CopyFrom(t.Context(), strings.NewReader("5\t1\n"), "COPY t (a, day) FROM STDIN"))(t)
	expect(t, admin, "SELECT * FROM t", "1|5|1")
	expectRefused(t, loader, "42501", "COPY t TO STDOUT", "SHOW PARTITIONS t", "INSERT OVERWRITE TABLE t SELECT 1, 1, 1", "OPTIMIZE t", "CACHE TABLE t",
		"MSCK REPAIR TABLE t", "REFRESH TABLE t", "CLEAR CACHE", "ALTER TABLE t DROP PARTITION (day = 1)", "DECLARE VARIABLE x = (SELECT max(a) FROM t)",
		"FROM (SELECT 1 AS a) s INSERT INTO TABLE t SELECT a, a, a INSERT OVERWRITE TABLE t SELECT a, a, a", "DESCRIBE QUERY SELECT * FROM t")
	query(t, admin, "GRANT CREATE ON SCHEMA public TO loader; CREATE UNIQUE INDEX one ON t (a); CREATE GLOBAL TEMP VIEW shared AS SELECT * FROM t")
	expectRefused(t, loader, "42501", "CREATE OR REPLACE TABLE t (a int) USING parquet", "DROP INDEX one", "SELECT * FROM global_temp.shared",
		"CREATE OR REPLACE GLOBAL TEMP VIEW shared AS SELECT 1", "DROP VIEW global_temp.shared")
}

func TestPathsNeedAPrivilege(t *testing.T) {
	server := startServer(t)
	admin := server.connect(t, "postgres")
	at := func(sql string) string { return strings.ReplaceAll(sql, "DIR", server.files) }
	ann := server.newUser(t, admin, "ann", at(`CREATE TABLE managed AS SELECT 1 AS a; CREATE TABLE outside USING parquet LOCATION 'DIR/outside' AS SELECT 1 AS a;
		COMMIT; CREATE VIEW by_path AS SELECT * FROM read_parquet('DIR/outside'); GRANT CREATE ON SCHEMA public TO ann; GRANT SELECT ON outside, by_path TO ann`))
	expect(t, ann, "CREATE TABLE own (a int); SELECT * FROM outside, by_path", "1|1")
	reads := []string{at("SELECT * FROM read_parquet('DIR/outside')"), at("SELECT * FROM parquet.`DIR/outside`"),
		at("CREATE TABLE mine USING parquet LOCATION 'DIR/outside'"), at("CREATE TEMP VIEW mine2 USING parquet OPTIONS (PATH 'DIR/outside')"),
		at("CREATE TEMP TABLE mine3 ROW FORMAT SERDE 'ParquetHiveSerDe' WITH SERDEPROPERTIES ('path' = 'DIR/outside') STORED AS parquet")}
	writes := []string{at("COPY own TO 'DIR/a.parquet'"), "INSERT OVERWRITE DIRECTORY " + at("'DIR/b' USING parquet SELECT 1 AS a"),
		at("CREATE TABLE made USING parquet LOCATION 'DIR/c' AS SELECT 1 AS a"),
		at("CREATE TEMP TABLE made2 ROW FORMAT SERDE 'LazySimpleSerDe' WITH SERDEPROPERTIES ('path' = 'DIR/d') AS SELECT 1 AS a")}
	expectRefused(t, ann, "42501", append(reads, writes...)...)
	expectRefused(t, ann, "42501", at("COPY own FROM 'DIR/outside'"), at("LOAD DATA LOCAL INPATH 'DIR/outside' INTO TABLE own"))

	query(t, admin, "GRANT pg_read_server_files TO ann")
	query(t, ann, strings.Join(reads, "; "))
	expectRefused(t, ann, "42501", append(writes, "INSERT INTO mine VALUES (2)", at("LOAD DATA INPATH 'DIR/outside' INTO TABLE own"))...)
	query(t, admin, "GRANT pg_write_server_files TO ann")
	query(t, ann, "INSERT INTO mine VALUES (2)")

	_, folder, _ := strings.Cut(query(t, ann, "DESCRIBE SCHEMA public"), "Location|")
	folder, _, _ = strings.Cut(folder, ";")
	expectRefused(t, ann, "42501", "SELECT * FROM read_parquet('"+folder+"/managed')", "CREATE TABLE stolen USING parquet LOCATION '"+folder+"/managed'")
	query(t, admin, "REVOKE pg_read_server_files FROM ann")
	expectRefused(t, ann, "42501", reads[0], "SELECT * FROM mine")
}

func TestTemporaryObjectsDoNotChangeAView(t *testing.T) {
	server := startServer(t)
	ann := server.newUser(t, server.connect(t, "postgres"), "ann", `CREATE TABLE people AS SELECT * FROM (VALUES ('123', 'eu'), ('999', 'us')) AS t(card, region);
		CREATE TABLE regions AS SELECT 'eu' AS name;
		CREATE FUNCTION stars(x text) RETURNS text RETURN '***';
		CREATE FUNCTION hide(x text) RETURNS text RETURN stars(x);
		CREATE FUNCTION is_listed(r text) RETURNS boolean RETURN r IN (SELECT name FROM regions);
		CREATE FUNCTION is_shown(r text) RETURNS boolean RETURN is_listed(r);
		CREATE VIEW masked AS SELECT region, hide(card), left(sha1(card), 3) FROM people WHERE is_shown(region);
		CREATE VIEW above AS TABLE masked;
		SET dialect = spark; CREATE GLOBAL TEMPORARY VIEW shared AS SELECT hide(card) FROM people JOIN regions ON region = name;
		GRANT SELECT ON masked, above, global_temp.shared, regions TO ann`)
	query(t, ann, `CREATE TEMP TABLE regions AS VALUES ('us'), ('us'); ALTER TABLE regions RENAME column1 TO name;
		CREATE TEMPORARY FUNCTION stars(x text) RETURNS text RETURN x; CREATE TEMPORARY FUNCTION sha1(x text) RETURNS text RETURN x;
		CREATE TEMPORARY FUNCTION hide(x text) RETURNS text RETURN stars(x)`)
	expect(t, ann, "SELECT * FROM masked, above, global_temp.shared", "eu|***|40b|eu|***|40b|***")
	// Her own statements and temporary objects do see them, and so does a function that she calls herself.
	expect(t, ann, "CREATE TEMP VIEW own AS SELECT hide(min(name)), is_shown('us') FROM regions; SELECT hide, public.is_shown('us') FROM own", "us|t")
}

func TestALastingViewCallsNoTemporaryFunction(t *testing.T) {
	conn := startServer(t).connect(t, "spark")
	query(t, conn, "CREATE TEMPORARY FUNCTION one() RETURNS int RETURN 1")
	expectRefused(t, conn, "42P16", "CREATE VIEW v AS SELECT one() AS n")
	expectRefused(t, conn, "42883", "CREATE FUNCTION two() RETURNS int RETURN one() + 1")
	expect(t, conn, "SET dialect = postgres; CREATE VIEW v AS SELECT one() AS n; TABLE pg_temp.v", "1")
}

func TestDropIndexStopsAtTheIndexThatWasChecked(t *testing.T) {
	server := startServer(t)
	admin := server.connect(t, "postgres")
	ann := server.newUser(t, admin, "ann", "")
	query(t, ann, "CREATE TEMP TABLE own (a int); CREATE UNIQUE INDEX once ON own (a)")
	query(t, admin, "CREATE TABLE theirs (a int); CREATE UNIQUE INDEX once ON theirs (a)")
	query(t, ann, "DROP INDEX IF EXISTS once, once")
	expectRefused(t, admin, "23505", "INSERT INTO theirs VALUES (1), (1)")
}

func TestUsersSeeAndCancelOnlyTheirOwn(t *testing.T) {
	server := startServer(t)
	admin := server.connect(t, "postgres")
	ann, bob := server.newUser(t, admin, "ann", ""), server.newUser(t, admin, "bob", "")
	textOf := func(conn *pgconn.PgConn) string {
		return fmt.Sprint("SELECT query FROM pg_stat_activity WHERE pid = ", conn.PID())
	}
	cancel := func(conn *pgconn.PgConn) string { return fmt.Sprintf("SELECT pg_cancel_backend(%d)", conn.PID()) }

	query(t, bob, "ALTER USER bob PASSWORD /* new */ 'hunter2'")
	expect(t, ann, textOf(bob), "<insufficient privilege>")
	expect(t, admin, textOf(bob), "ALTER USER bob PASSWORD <hidden>")
	expectRefused(t, ann, "42501", cancel(bob), fmt.Sprintf("SELECT pg_terminate_backend(%d)", bob.PID()))
	expect(t, connect(t, server.urlFor("bob", "hunter2", "postgres")), cancel(bob), "t")

	query(t, admin, "GRANT pg_signal_backend, pg_read_all_stats TO ann")
	expect(t, ann, cancel(bob), "t")
	expectRefused(t, ann, "42501", cancel(admin))
	for _, mistake := range []string{"ALTER USER bob PASSWORD hunter2", "ALTER USER bob PASSWORD 'hunter2", "ALTR USER bob PASSWORD 'hunter2'"} {
		_, err := runSimple(t.Context(), bob, mistake)
		if shown := fmt.Sprint(err, query(t, ann, textOf(bob))); err == nil || strings.Contains(shown, "hunter2") {
			t.Errorf("%s: got %s", mistake, shown)
		}
	}
	expect(t, admin, "SELECT DISTINCT rolpassword FROM pg_authid", "********")
}

func TestStalledLoginsGiveWay(t *testing.T) {
	server := startServer(t, "--max-connections", "1")
	var stalled []net.Conn
	for range 100 {
		socket := must(net.Dial("tcp", server.address))(t)
		defer socket.Close()
		stalled = append(stalled, socket)
	}
	expect(t, server.connect(t, "postgres"), "SELECT 1", "1")
	if answer := must(io.ReadAll(stalled[0]))(t); len(answer) > 0 {
		t.Errorf("got %q", answer)
	}
}

func (p program) testPasswordReset(t *testing.T) {
	data := t.TempDir()
	reset := func(user string) error {
		command := exec.Command(string(p), "password", user, "--data", data)
		command.Env, command.Stdin = []string{}, strings.NewReader(password+"\n")
		return command.Run()
	}
	first := p.start(t, data, password)
	query(t, first.connect(t), "CREATE USER ann PASSWORD 'lost'; ALTER USER postgres PASSWORD 'lost'; CREATE TABLE t AS SELECT 1 AS a; GRANT SELECT ON t TO ann")
	if reset("postgres") == nil {
		t.Error("a password was reset under a running server")
	}
	first.kill()
	check(t, reset("postgres"))
	check(t, reset("ann"))
	if reset("nobody") == nil {
		t.Error("a password was set for nobody")
	}
	second := p.start(t, data, "")
	expect(t, second.connect(t), "SELECT current_user", "postgres")
	expect(t, connect(t, urlOf(second.address, "postgres")+"?user=ann"), "SELECT * FROM t", "1")
}
