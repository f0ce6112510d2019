package integration

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/wire"
)

// in returns a command that runs in a folder, and keeps its temporary files there too.
func (p program) in(folder string, args ...string) *exec.Cmd {
	command := exec.Command(string(p), args...)
	command.Dir, command.Env = folder, []string{"TMPDIR=" + folder}
	return command
}

func (p program) sql(t *testing.T, folder string, status int, args ...string) (output, remarks string) {
	t.Helper()
	return finish(t, p.in(folder, append([]string{"sql"}, args...)...), status)
}

func finish(t testing.TB, command *exec.Cmd, status int) (output, remarks string) {
	t.Helper()
	var out, log strings.Builder
	command.Stdout, command.Stderr = &out, &log
	if err := command.Run(); command.ProcessState.ExitCode() != status {
		t.Fatalf("%q: got %v, want status %d\n%s%s", command.Args[1:], err, status, &out, &log)
	}
	return out.String(), log.String()
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(content), 0o600))
}

func expectEmpty(t *testing.T, folder string) {
	t.Helper()
	if left := must(os.ReadDir(folder))(t); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func (p program) testFormats(t *testing.T) {
	const values = `SELECT 9007199254740993 AS n, 1.10 AS n, 'NaN'::float8 AS f, E'漢 "a",\n\x1b' AS s, '' AS e, NULL::int AS z, ARRAY['a b', NULL] AS a,
		'{"k": [1]}'::jsonb AS j, true AS b`
	folder := t.TempDir()
	for format, want := range map[string]string{
		"table": "                n |    n |   f | s       | e |    z | a            | j          | b\n" +
			"------------------+------+-----+---------+---+------+--------------+------------+---\n" +
			` 9007199254740993 | 1.10 | NaN | 漢 "a", |   | NULL | {"a b",NULL} | {"k": [1]} | t` + "\n" +
			`                  |      |     | \x1b    |   |      |              |            | ` + "\n(1 row)\n",
		"csv":  "n,n,f,s,e,z,a,j,b\n9007199254740993,1.10,NaN,\"漢 \"\"a\"\",\n\x1b\",\"\",," + `"{""a b"",NULL}","{""k"": [1]}",t` + "\n",
		"json": "[\n" + `{"n":9007199254740993,"n_2":1.10,"f":"NaN","s":"漢 \"a\",\n\u001b","e":"","z":null,"a":["a b",null],"j":{"k": [1]},"b":true}` + "\n]\n",
	} {
		if got, _ := p.sql(t, folder, 0, "--format", format, values); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", format, got, want)
		}
	}
	long, _ := p.sql(t, folder, 0, "SELECT * FROM generate_series(1, 1500)")
	expectText(t, long, " 1000\n", " 1001\n", " 1500\n(1500 rows)\n")
	copying := p.in(folder, "sql", "-o", "csv", "CREATE TEMP TABLE t (n int); COPY t FROM STDIN; COPY (SELECT sum(n) FROM t) TO STDOUT")
	copying.Stdin = strings.NewReader("1\n2\n")
	if got, _ := finish(t, copying, 0); got != "3\n" {
		t.Errorf("COPY gave %q", got)
	}
	expectEmpty(t, folder)
}

func (p program) testFirstError(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "job.sql"), "CREATE TABLE kept AS SELECT ';' AS a;\nSET dialect = spark;\nSELECT 'é\\';',\n  'é', nope;\nDROP TABLE kept;")
	_, remarks := p.sql(t, folder, 1, "--data", "data", "-f", "job.sql")
	expectText(t, remarks, `job.sql:4: ERROR: column "nope" does not exist`, "LINE 4:   'é', nope;\n               ^")
	_, remarks = p.sql(t, folder, 1, "--data", "data", "BEGIN; DROP TABLE kept")
	expectText(t, remarks, "rolled back")
	_, remarks = p.sql(t, folder, 1, "--data", "data", "SELECT * FROM kept; SELECT 'unfinished")
	expectText(t, remarks, "42601")
	const create = "CREATE USER ann PASSWORD 'hunter2'"
	for _, script := range []string{create + " nonsense", create + "; SELEC 1", "SELEC 1; " + create} {
		if _, remarks = p.sql(t, folder, 1, script); strings.Contains(remarks, "hunter2") {
			t.Errorf("a password is in %s", remarks)
		}
	}
}

func (p program) testNoDataFolder(t *testing.T) {
	folder, source := t.TempDir(), filepath.Join(t.TempDir(), "rows.txt")
	writeFile(t, source, "1\n")
	_, remarks := p.sql(t, folder, 0, "CREATE TABLE t AS SELECT * FROM read_text('"+source+"')")
	expectText(t, remarks, "were not kept")
	load := "LOAD DATA INPATH '" + source + "' INTO TABLE t"
	for _, statement := range []string{load, `SET dialect = spark; EXECUTE IMMEDIATE "` + load + `"`} {
		_, remarks = p.sql(t, folder, 0, "CREATE TABLE t (n int) STORED AS TEXTFILE; "+statement)
		expectText(t, remarks, "left in place")
		must(os.Stat(source))(t)
	}

	endless := p.in(folder, "sql", "-o", "csv", "SELECT * FROM generate_series(1, 1000000000000)")
	for _, stop := range []func(reader *os.File) error{(*os.File).Close, func(reader *os.File) error {
		go func() { _, _ = io.Copy(io.Discard, reader) }()
		return endless.Process.Signal(os.Interrupt)
	}} {
		reader, writer, err := os.Pipe()
		check(t, err)
		endless = p.in(folder, endless.Args[1:]...)
		endless.Stdout = writer
		check(t, errors.Join(endless.Start(), writer.Close()))
		must(bufio.NewReader(reader).ReadString('\n'))(t)
		check(t, stop(reader))
		if _ = endless.Wait(); endless.ProcessState.ExitCode() != 1 {
			t.Errorf("it ended with %v", endless.ProcessState)
		}
	}
	expectEmpty(t, folder)
}

func (p program) testNightlyScript(t *testing.T) {
	folder, script := t.TempDir(), must(filepath.Abs("testdata/nightly/nightly.hql"))(t)
	writeFile(t, filepath.Join(folder, "hits/dt=2025-02-28/000000_0"), "9\thttp://old.test/\tnews\t1\n")
	writeFile(t, filepath.Join(folder, "hits/dt=2025-03-01/000000_0"),
		"1\thttp://a.test/x\tnews;sport\t250\n2\thttp://a.test/y\tnews\t20\n2\thttp://a.test/s.css\tnews\t900\n3\tjunk\tsport\t\\N\n")
	const want = "dt,host,tag,users,slow_share\n2025-03-01,a.test,news,2,0.5\n2025-03-01,a.test,sport,1,1\n2025-03-01,unknown,sport,1,0\n"
	data := filepath.Join(folder, "data")
	run := func() {
		t.Helper()
		got, _ := p.sql(t, folder, 0, "--data", data, "-o", "csv", "-f", script, "--hivevar", "day=2025-03-01", "--hivevar", "db=web", "--hiveconf", "landing="+folder)
		if got != want {
			t.Errorf("got\n%s", got)
		}
	}
	run()
	p.start(t, data, "", "--allow-path", folder)
	run()
}

func (p program) testThroughAServer(t *testing.T) {
	folder := t.TempDir()
	running := p.start(t, filepath.Join(folder, "emberhouse-data"), password)
	query(t, running.connect(t), "CREATE USER ann PASSWORD 'a'")
	_, remarks := p.sql(t, folder, 1, "SELECT 1")
	expectText(t, remarks, "28P01", "PGPASSWORD")
	for _, c := range []struct {
		variable, want string
		args           []string
	}{
		{"SQLSERVER_PASSWORD=" + password, "postgres,3", nil},
		{"PGPASSWORD=a", "ann,3.5", []string{"--user", "ann", "--dialect", "spark"}},
		{"PGPASSWORD=a", "ann,3.5", []string{"--connect", "postgres://ann@" + running.address + "/spark"}},
	} {
		command := p.in(folder, append([]string{"sql", "-o", "csv", "SELECT current_user, 7 / 2"}, c.args...)...)
		command.Env = append(command.Env, c.variable)
		output, _ := finish(t, command, 0)
		expectText(t, output, "\n"+c.want+"\n")
	}
}

func (p program) testHelp(t *testing.T) {
	folder := t.TempDir()
	for args, want := range map[string]string{"--help": "sqlserver --demo", "sql --help": "--hivevar", "--version": "sqlserver (Emberhouse) ",
		"completion bash": "complete ", "__complete sql --dialect s": "spark", "__complete ba": "backup"} {
		output, _ := finish(t, p.in(folder, strings.Fields(args)...), 0)
		expectText(t, output, want)
	}
	for args, want := range map[string]string{"sqll": "sql", "sql": "give one", "sql --nope": "sql --help", "sql -o xml 1": "table, csv, json",
		"sql --dialect postgres --hivevar a=1 1": "needs --dialect spark", "sql --warehouse w 1": "needs --data", "backup": "backup DEST",
		"select 1": "sqlserver sql 'SELECT 1'", "sql -c 1": "with no flag", "-f job.sql": "sqlserver sql -f FILE", "--port 1": "--listen",
		".": "sqlserver --data '.'", "start": "with no command", "version": "--version", "--listen 5544": "HOST:PORT",
		"sql --connect localhost:5544 1": "postgres://USER@HOST"} {
		_, remarks := finish(t, p.in(folder, strings.Fields(args)...), 1)
		expectText(t, remarks, want)
	}
	expectEmpty(t, folder)
	writeFile(t, filepath.Join(folder, "job.sql"), "SELECT 1")
	writeFile(t, filepath.Join(folder, "r.json"), "{}")
	for text, want := range map[string]string{"job.sql": "-f 'job.sql'", "r.json": "read_json(", "-- Nightly.\nSELECT 1": "put -- before it"} {
		_, remarks := p.sql(t, folder, 1, text)
		expectText(t, remarks, want)
	}
	p.sql(t, folder, 0, "--", "-- Nightly.\nSELECT 1")
}

func TestProgressIsSentOnRequest(t *testing.T) {
	config := must(pgconn.ParseConfig(urlOf(startServer(t).address, "postgres")))(t)
	config.RuntimeParams[wire.ProgressOption] = "on"
	config.OnNotice = func(conn *pgconn.PgConn, notice *pgconn.Notice) {
		if notice.Code == wire.ProgressState && notice.Message != "0.000" {
			check(t, conn.CancelRequest(t.Context()))
		}
	}
	conn := must(pgconn.ConnectConfig(t.Context(), config))(t)
	defer conn.Close(t.Context())
	_, err := runSimple(t.Context(), conn, "SELECT max(md5(n::text)) FROM generate_series(1, 500000000) AS n")
	expectState(t, err, "57014")
}
