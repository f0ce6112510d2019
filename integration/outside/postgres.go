package outside

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
)

// DatabasePassword is that of the user postgres in [Postgres], and of the user tester in [MariaDB].
const DatabasePassword = "s3cret-for-tests"

// Postgres is Debian's PostgreSQL. Its databases sort by ICU's rules for English, which are not ours.
type Postgres struct{ *unprivileged }

// StartPostgres starts a server with some settings, each of the form name=value. The caller stops it.
func StartPostgres(ctx context.Context, settings ...string) (*Postgres, error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // The pattern is valid.
	if len(found) == 0 {
		return nil, fmt.Errorf("a PostgreSQL server %w", ErrMissing)
	}
	initdb := found[len(found)-1]
	u, err := newUnprivileged("postgres")
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(u.folder, "password"), []byte(DatabasePassword), 0o644); err != nil {
		return nil, err
	}
	err = u.prepare(initdb, "-D", "data", "--no-sync", "--username=postgres", "--pwfile=password", "--auth=scram-sha-256",
		"--locale=C", "--locale-provider=icu", "--icu-locale=en", "--encoding=UTF8")
	if err != nil {
		return nil, err
	}
	arguments := []string{"-D", "data", "-h", "127.0.0.1", "-p", u.Port, "-k", "", "-F"}
	for _, setting := range settings {
		arguments = append(arguments, "-c", setting)
	}
	p := &Postgres{u}
	err = u.start(ctx, u.command(filepath.Join(filepath.Dir(initdb), "postgres"), arguments...), func() error {
		conn, err := pgconn.Connect(ctx, p.URL())
		if err != nil {
			return err
		}
		return conn.Close(ctx)
	})
	if err == nil {
		u.daemon.stopSignal = syscall.SIGQUIT // Killed, it would leave its shared memory behind.
	}
	return p, err
}

// URL is for a client of libpq's kind.
func (p *Postgres) URL() string {
	return fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%s/postgres?sslmode=disable", DatabasePassword, p.Port)
}
