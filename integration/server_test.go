package integration

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/integration/outside"
	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/wire"
)

const password = "test password"

// A server runs inside the test's process, on a data folder of its own.
type server struct {
	engine               *session.Engine
	address, httpAddress string
	// files is the one folder that SQL may use by path.
	files string
}

func startServer(t testing.TB, args ...string) *server {
	t.Helper()
	files := t.TempDir()
	args = append([]string{"--data", t.TempDir(), "--allow-path", files, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}, args...)
	options := must(conf.Load(args, func(string) string { return "" }))(t)
	options.Password = password
	engine := must(session.Open(t.Context(), options))(t)
	listening := must(wire.Listen(engine, options))(t)
	stopped := make(chan error)
	go func() {
		listening.Serve(t.Context())
		stopped <- engine.Close()
	}()
	t.Cleanup(func() { check(t, <-stopped) })
	return &server{engine: engine, address: listening.Address().String(), httpAddress: listening.HTTPAddress().String(), files: files}
}

func urlOf(address, database string) string {
	return fmt.Sprintf("postgres://postgres:%s@%s/%s", strings.ReplaceAll(password, " ", "%20"), address, database)
}

func (s *server) connect(t testing.TB, database string) *pgconn.PgConn {
	t.Helper()
	return connect(t, urlOf(s.address, database))
}

func connect(t testing.TB, url string) *pgconn.PgConn {
	t.Helper()
	conn := must(pgconn.Connect(t.Context(), url))(t)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// query runs SQL that must succeed, and returns the last result's rows with "; " between them.
func query(t testing.TB, conn *pgconn.PgConn, sql string) string {
	t.Helper()
	result, err := runSimple(t.Context(), conn, sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return strings.Join(formatRows(result.Rows), "; ")
}

func expect(t testing.TB, conn *pgconn.PgConn, sql, want string) {
	t.Helper()
	if got := query(t, conn, sql); got != want {
		t.Errorf("%s: got %q, want %q", sql, got, want)
	}
}

func expectState(t testing.TB, err error, state string) {
	t.Helper()
	if !strings.HasPrefix(describeError(err), "error "+state) {
		t.Errorf("got %v, want SQLSTATE %s", err, state)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must is used as must(f())(t), because a call with two results has to be the only argument.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

// needProgram finds an outside program. Without it the test is skipped, or fails if CI is set.
func needProgram(t testing.TB, name string) string {
	t.Helper()
	path, err := outside.Program(name)
	outside.Need(t, err)
	return path
}

func missing(t testing.TB, what string) {
	t.Helper()
	outside.Need(t, fmt.Errorf("%s %w", what, outside.ErrMissing))
}
