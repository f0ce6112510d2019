package integration

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// A process is the real program, running.
type process struct {
	*exec.Cmd
	banner, address string
}

// TestProgram tests what only a process of its own can show.
func TestProgram(t *testing.T) {
	binary := install(t)
	t.Run("what go install makes does the main job", binary.testMainJob)
	t.Run("the banner's psql line works, and the password lasts", binary.testFirstStart)
	t.Run("a data folder has one server", binary.testLock)
	t.Run("a taken port names its flag", binary.testTakenPorts)
	t.Run("a signal stops it cleanly", binary.testShutdown)
	t.Run("a kill loses only what was not committed", binary.testKill)
	t.Run("kills at seeded moments lose nothing", binary.testSeededKills)
	t.Run("streams that are killed at seeded moments end at the batch answer", binary.testKilledStreams)
	t.Run("a backup of a live server starts by itself", binary.testBackup)
	t.Run("a password is reset while the server is stopped", binary.testPasswordReset)
	t.Run("SIGTERM lets open transactions finish", binary.testDraining)
	t.Run("slow statements are logged without their secrets", binary.testSlowQueryLog)
	t.Run("sql prints a table, CSV and JSON", binary.testFormats)
	t.Run("sql stops at the first error", binary.testFirstError)
	t.Run("sql makes no data folder unasked", binary.testNoDataFolder)
	t.Run("sql runs a nightly Hive script, alone and through a server", binary.testNightlyScript)
	t.Run("sql logs in to a server", binary.testThroughAServer)
	t.Run("help, version and completion", binary.testHelp)
	t.Run("the manual's commands print what it says", binary.testManualCommands)
}

type program string

func (p program) command(data, password string, args ...string) *exec.Cmd {
	command := exec.Command(string(p), append([]string{"--data", data, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}, args...)...)
	command.Dir, command.Env = filepath.Dir(string(p)), []string{"SQLSERVER_PASSWORD=" + password}
	return command
}

func (p program) start(t testing.TB, data, password string, args ...string) *process {
	t.Helper()
	return startProcess(t, p.command(data, password, args...))
}

func startProcess(t testing.TB, command *exec.Cmd) *process {
	t.Helper()
	running := &process{Cmd: command}
	running.Stderr = t.Output()
	lines := bufio.NewScanner(must(running.StdoutPipe())(t))
	check(t, running.Start())
	t.Cleanup(running.kill)
	for !strings.Contains(running.banner, "/metrics") && lines.Scan() {
		running.banner += lines.Text() + "\n"
	}
	running.address = running.find(t, `jdbc:postgresql://(.*)/`)
	return running
}

func (p *process) find(t testing.TB, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(p.banner)
	if match == nil {
		t.Fatalf("no %s in the banner:\n%s", pattern, p.banner)
	}
	return match[1]
}

func (p *process) connect(t testing.TB) *pgconn.PgConn {
	return connect(t, urlOf(p.address, "postgres"))
}

func (p *process) kill() {
	_ = p.Process.Kill() // It may have ended already.
	_ = p.Wait()
}

func (p program) expectRefusal(t *testing.T, want, data string, args ...string) {
	t.Helper()
	if output, err := p.command(data, password, args...).CombinedOutput(); err == nil || !strings.Contains(string(output), want) {
		t.Errorf("%v: got %v and %q, want %q", args, err, output, want)
	}
}

func (p program) testFirstStart(t *testing.T) {
	needProgram(t, "psql")
	data := filepath.Join(t.TempDir(), "it's new")
	p.start(t, data, "").kill()
	file := filepath.Join(data, "password")
	first := string(must(os.ReadFile(file))(t))
	running := p.start(t, data, "")
	if mode := must(os.Stat(file))(t).Mode(); mode != 0o600 || string(must(os.ReadFile(file))(t)) != first {
		t.Errorf("the password file has changed, or has mode %v", mode)
	}
	if strings.Contains(running.banner, strings.TrimSpace(first)) {
		t.Errorf("the password is in a log:\n%s", running.banner)
	}
	line := running.find(t, `(PGPASSWORD=.*)`) + ` -XAtc 'SELECT 6 * 7'`
	if output, err := exec.Command("sh", "-c", line).CombinedOutput(); err != nil || string(output) != "42\n" {
		t.Errorf("%s: %v, %s", line, err, output)
	}
}

func (p program) testLock(t *testing.T) {
	data := t.TempDir()
	running := p.start(t, data, password)
	p.expectRefusal(t, "in use by another server", data)
	expect(t, running.connect(t), "SELECT 1", "1")
}

func (p program) testTakenPorts(t *testing.T) {
	taken := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer taken.Close()
	for _, flag := range []string{"--listen", "--http"} {
		p.expectRefusal(t, "choose another address with "+flag, t.TempDir(), flag, taken.Addr().String())
	}
}

func (p program) testShutdown(t *testing.T) {
	data := t.TempDir()
	running := p.start(t, data, password, "--drain", "50ms")
	conn := running.connect(t)
	query(t, conn, "CREATE TABLE t AS SELECT 1 AS n")
	query(t, conn, "BEGIN; INSERT INTO t VALUES (2)")
	sleeping := conn.Exec(t.Context(), "SELECT pg_sleep(600)")
	check(t, running.Process.Signal(syscall.SIGTERM))
	check(t, running.Wait())
	expectState(t, sleeping.Close(), "57P01")
	expect(t, p.start(t, data, password).connect(t), "SELECT n FROM t", "1")
}

func (p program) testKill(t *testing.T) {
	data := t.TempDir()
	running := p.start(t, data, password)
	conn := running.connect(t)
	query(t, conn, "CREATE TABLE t (n bigint, part int) USING parquet PARTITIONED BY (part)")
	query(t, conn, "INSERT INTO t SELECT n, n % 3 FROM generate_series(1, 1000) AS n")
	files := must(filepath.Glob(filepath.Join(data, "warehouse/t/*/*")))(t)

	// The pipe takes a line only when the server reads, so the write is well under way at the kill.
	reader, writer := io.Pipe()
	failed := make(chan error)
	go func() {
		_, err := conn.CopyFrom(t.Context(), reader, "COPY t FROM STDIN")
		failed <- err
	}()
	for range 40 {
		must(io.WriteString(writer, strings.Repeat("123456789\t1\n", 50_000)))(t)
	}
	running.kill()
	check(t, writer.CloseWithError(errors.New("the server was killed")))
	if <-failed == nil {
		t.Fatal("the COPY outlived the server")
	}

	conn = p.start(t, data, password).connect(t)
	expect(t, conn, "SELECT count(*), sum(n) FROM t", "1000|500500")
	if after := must(filepath.Glob(filepath.Join(data, "warehouse/t/*/*")))(t); len(files) != 3 || fmt.Sprint(after) != fmt.Sprint(files) {
		t.Errorf("the table's files were %v, and are %v", files, after)
	}
	expect(t, conn, "INSERT INTO t VALUES (1, 1); SELECT count(*) FROM t", "1001")
}
