package integration

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/integration/outside"
	"github.com/emberhouse/emberhouse/session/folder"
)

// This file has what holds of only one kind of database.

func (r remoteDatabase) testPostgres(t *testing.T) {
	r.run(t, `CREATE TABLE floats (x float8); INSERT INTO floats VALUES ('NaN'), ('-0'), (0), ('Infinity'), (NULL);
		CREATE TABLE unreadable AS SELECT 'infinity'::date AS day, 'NaN'::numeric AS nan, 1e25 AS huge;
		CREATE SCHEMA "Other"; CREATE VIEW "Other"."Big" AS SELECT 1 AS "N"`)
	query(t, r.conn, "CREATE OR REPLACE SCHEMA far "+r.using("")+"; CREATE SCHEMA other "+r.using(", schema 'Other'"))
	expect(t, r.conn, `SELECT "N" FROM other.big`, "1")
	expect(t, r.conn, "SELECT count(*) FILTER (WHERE x = 0), count(*) FILTER (WHERE x > 'Infinity') FROM far.floats", "2|1")
	expect(t, r.conn, "SELECT day FROM far.unreadable WHERE day > '9999-01-01'", "infinity")
	for _, column := range []string{"nan", "huge"} {
		expectFailure(t, r.conn, "SELECT "+column+" FROM far.unreadable", "", r.url)
	}
	query(t, r.conn, "CREATE TEMP VIEW widened (huge decimal(38, 0)) "+r.using(", dbtable 'public.UNREADABLE'"))
	expect(t, r.conn, "SELECT huge FROM widened", "10000000000000000000000000")
	query(t, r.conn, "CREATE TEMP VIEW writing "+r.using(", query 'SELECT * FROM floats FOR UPDATE'"))
	expectFailure(t, r.conn, "SELECT * FROM writing", "HV000", "read-only")
	for _, parameter := range []string{"sslkey", "sslrootcert", "passfile", "service", "host"} {
		expectRefused(t, r.conn, "0A000", fmt.Sprintf("CREATE TABLE bad USING jdbc OPTIONS (url '%s?%s=x', user 'postgres', dbtable 'floats')", r.url, parameter))
	}
	r.testEncryption(t)

	// With one thread, the ranges and the second scan start only when the cursor reaches them.
	r.attach(t, "large", "AS SELECT n, repeat('x', 1000) AS filler FROM generate_series(1, 20000) AS n")
	if plan := query(t, r.conn, "EXPLAIN SELECT * FROM large"); !strings.Contains(plan, "Ranges: 2") {
		t.Errorf("the table is not read in ranges: %s", plan)
	}
	query(t, r.conn, "BEGIN; SET LOCAL threads = 1; DECLARE c CURSOR FOR SELECT n FROM large UNION ALL SELECT -n FROM large WHERE n > 19000; FETCH 1 FROM c")
	r.run(t, "DELETE FROM large WHERE n > 15000")
	if rest := must(runSimple(t.Context(), r.conn, "FETCH ALL FROM c"))(t); len(rest.Rows) != 20999 {
		t.Errorf("got %d more rows, so the scans had no common snapshot", len(rest.Rows))
	}
	query(t, r.conn, "COMMIT")
	r.awaitThere(t, "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'emberhouse'", "0")
}

func (r remoteDatabase) testMySQL(t *testing.T) {
	r.run(t, `CREATE TABLE zeros (day date); INSERT INTO zeros VALUES ('0000-00-00'), ('2024-01-01');
		CREATE TABLE long_texts (t text); INSERT INTO long_texts VALUES (concat(repeat('x', 2000), 'b')), (concat(repeat('x', 2000), 'a'));
		SET GLOBAL sql_select_limit = 1, time_zone = '+09:00', sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES,ONLY_FULL_GROUP_BY,EMPTY_STRING_IS_NULL'`)
	query(t, r.conn, "CREATE OR REPLACE SCHEMA far "+strings.Replace(r.using(""), ":mysql:", ":mariadb:", 1))
	expect(t, r.conn, `SELECT id, instant FROM far.sample WHERE word IN ('', 'it''s \ "x"; --') ORDER BY 1`, "2|1970-01-01 00:00:01+00; 9|2024-03-01 00:00:00+00")
	expect(t, r.conn, "SELECT mood, flag, count(*) FROM far.sample WHERE id > 8 GROUP BY 1, 2 ORDER BY 1, 2 LIMIT 2", "Ok|f|1; Ok|t|1")
	expect(t, r.conn, "SELECT count(DISTINCT t) FROM far.long_texts", "2")
	expect(t, r.conn, "SELECT right(t, 1) FROM far.long_texts ORDER BY t LIMIT 1", "a")
	expect(t, r.conn, "SELECT count(*) FROM far.kinds WHERE western IN ('né', '😀') AND truth AND born <> 70", "1")
	expectFailure(t, r.conn, "SELECT * FROM far.zeros", "22", "0000-00-00")
	query(t, r.conn, "CREATE TEMP VIEW nulled "+r.using(", dbtable 'zeros', zeroDateTimeBehavior 'convertToNull'"))
	expect(t, r.conn, "SELECT count(day), min(day), count(*) FROM nulled", "1|2024-01-01|2")
	query(t, r.conn, "INSERT INTO far.long_texts VALUES ('')")
	r.expectThere(t, "SELECT count(t) FROM long_texts", "3")
	r.attach(t, "required", "(day date NOT NULL, born year)")
	r.run(t, "INSERT INTO required VALUES ('0000-00-00', 1990)")
	expect(t, r.conn, "SELECT count(*) FROM required WHERE day IS NULL", "0")
	query(t, r.conn, "CREATE TEMP VIEW years "+r.using(", dbtable 'required', partitionColumn 'born', lowerBound 0, upperBound 2100, numPartitions 50"))
	expect(t, r.conn, "SELECT born FROM years", "1990")
	r.testHiddenKeys(t)
	r.attach(t, "unsafe", "(n int) ENGINE = MyISAM")
	expectRefused(t, r.conn, "0A000", "INSERT INTO unsafe VALUES (1)", "CREATE TABLE bad "+r.using(", dbtable 'zeros', allowLoadLocalInfile true"))

	local := filepath.Join(t.TempDir(), "local.txt")
	check(t, os.WriteFile(local, []byte("ours"), 0o600))
	load := "LOAD DATA LOCAL INFILE ''" + local + "'' INTO TABLE long_texts"
	expectFailure(t, r.conn, "CREATE TABLE bad "+r.using(", dbtable 'zeros', sessionInitStatement '%s'", load), "", "is not registered")
	r.expectThere(t, "SELECT count(t) FROM long_texts", "3")
}

// testHiddenKeys overwrites as a login to which MySQL does not show the table that refers to the target.
func (r remoteDatabase) testHiddenKeys(t *testing.T) {
	r.run(t, `CREATE TABLE parents (id int PRIMARY KEY); INSERT INTO parents VALUES (1);
		CREATE USER narrow@'127.0.0.1' IDENTIFIED BY '`+outside.DatabasePassword+`'; GRANT SELECT, INSERT, DELETE ON parents TO narrow@'127.0.0.1'`)
	narrow := r
	narrow.user = "narrow"
	query(t, r.conn, "CREATE TABLE parents "+narrow.using(", dbtable 'parents'"))
	for _, action := range []string{"CASCADE", "SET NULL", "RESTRICT"} {
		r.run(t, "CREATE TABLE children (parent int, FOREIGN KEY (parent) REFERENCES parents (id) ON DELETE "+action+"); INSERT INTO children VALUES (1)")
		if overwrite := "INSERT OVERWRITE parents VALUES (1), (2)"; action == "RESTRICT" {
			expectRefused(t, r.conn, "23", overwrite)
		} else {
			query(t, r.conn, overwrite)
		}
		r.expectThere(t, "SELECT concat(count(parent), '|', (SELECT sum(id) FROM parents)) FROM children", "1|3")
		r.run(t, "DROP TABLE children")
	}
	// The new rows are checked as usual.
	r.attach(t, "children", "(parent int, FOREIGN KEY (parent) REFERENCES parents (id))")
	expectRefused(t, r.conn, "23", "INSERT OVERWRITE children VALUES (9)")
}

func (r remoteDatabase) testSQLite(t *testing.T) {
	r.attach(t, "untidy", "(n integer, day date)")
	r.run(t, "INSERT INTO untidy VALUES (1.5, 'soon')")
	expectRefused(t, r.conn, "22", "SELECT n FROM untidy", "SELECT day FROM untidy")

	beyond := filepath.Join(t.TempDir(), "beyond.db")
	other := must(sql.Open("sqlite3", beyond))(t)
	must(other.ExecContext(t.Context(), "CREATE TABLE t (n int)"))(t)
	check(t, other.Close())
	link := filepath.Join(r.server.files, "link.db")
	check(t, os.Symlink(beyond, link))
	create := func(path string) string {
		return "CREATE TABLE bad USING jdbc OPTIONS (dbtable 't', url 'jdbc:sqlite:" + path + "')"
	}
	expectRefused(t, r.conn, "42501", create(beyond), create(link), create(beyond)+" AS SELECT 1")
	expectRefused(t, r.conn, "0A000", create(":memory:"), create(link+"?mode=rw"))
	expectRefused(t, r.conn, "58P01", create(filepath.Join(r.server.files, "missing.db")))
	for _, statement := range []string{"ATTACH '" + beyond + "' AS b", "VACUUM INTO '" + beyond + "2'", "PRAGMA temp_store_directory = '" + filepath.Dir(beyond) + "'"} {
		expectRefused(t, r.conn, "HV000", "CREATE TABLE bad "+r.using(", dbtable 'sample', sessionInitStatement '%s'", strings.ReplaceAll(statement, "'", "''")))
	}

	ann := r.server.newUser(t, r.conn, "ann", "GRANT CREATE ON SCHEMA public TO ann; ALTER ROLE ann CREATEDB")
	own := "CREATE TABLE own " + r.using(", dbtable 'sample'")
	expectRefused(t, ann, "42501", own, "CREATE SCHEMA own "+r.using(""), "SELECT * FROM far.sample", "CREATE TEMP VIEW v USING opensearch OPTIONS (resource 'i')")
	query(t, r.conn, "GRANT pg_use_remote_sources TO ann")
	expectRefused(t, ann, "42501", own, "CREATE OR REPLACE SCHEMA far "+r.using(""))
	query(t, r.conn, "GRANT pg_read_server_files TO ann")
	expect(t, ann, own+"; SELECT count(*) FROM own", "11")
	expectRefused(t, ann, "42501", "INSERT INTO own (id) VALUES (99)", "CREATE TABLE made "+r.using(", dbtable 'made'")+" AS SELECT 1")
	query(t, r.conn, "REVOKE pg_use_remote_sources FROM ann; GRANT USAGE ON SCHEMA far TO ann; GRANT SELECT ON far.sample TO ann")
	expectRefused(t, ann, "42501", "SELECT * FROM own", "REFRESH TABLE own", "REFRESH TABLE far.sample")
	expect(t, ann, "SELECT count(*) FROM far.sample", "11")
}

// TestRemoteLoginIsStoredAndNeverBorrowed changes the environment, so it runs alone.
func TestRemoteLoginIsStoredAndNeverBorrowed(t *testing.T) {
	r, data, copied := startRemotePostgres(t, ""), t.TempDir(), filepath.Join(t.TempDir(), "copy")
	defer r.direct.Close()
	t.Run("first start", func(t *testing.T) {
		conn := startServer(t, "--data", data).connect(t, "postgres")
		passwords := filepath.Join(t.TempDir(), "pgpass")
		check(t, os.WriteFile(passwords, []byte("*:*:*:*:"+outside.DatabasePassword), 0o600))
		for name, value := range map[string]string{"PGPASSWORD": outside.DatabasePassword, "PGPASSFILE": passwords, "PGDATABASE": "none",
			"PGOPTIONS": "-c nonsense=1", "PGSSLMODE": "verify-full", "PGSSLCERT": passwords, "PGSSLROOTCERT": passwords} {
			t.Setenv(name, value)
		}
		expectFailure(t, conn, "CREATE TABLE bad USING jdbc OPTIONS (url '"+r.url+"', user 'postgres', query 'SELECT 1')", "08001", "password authentication failed")
		query(t, conn, "CREATE TABLE kept "+r.using(", query 'SELECT 7 AS n'"))
		check(t, folder.Backup(t.Context(), &conf.Options{Data: data}, copied))
	})
	for _, folder := range []string{data, copied} {
		expect(t, startServer(t, "--data", folder).connect(t, "postgres"), "SELECT n FROM kept", "7")
		if mode := must(os.Stat(filepath.Join(folder, "metastore.db")))(t).Mode(); mode.Perm() != 0o600 {
			t.Errorf("the metastore has the mode %s", mode)
		}
	}
}
