package outside

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-sql-driver/mysql"
)

// MariaDB is Debian's MariaDB, with a database named test and a user named tester.
type MariaDB struct{ *unprivileged }

// StartMariaDB starts a server, which the caller stops.
func StartMariaDB(ctx context.Context) (*MariaDB, error) {
	server, err := Program("/usr/sbin/mariadbd")
	if err != nil {
		return nil, err
	}
	u, err := newUnprivileged("mariadb")
	if err != nil {
		return nil, err
	}
	users := fmt.Sprintf("CREATE DATABASE test CHARACTER SET utf8mb4;\nGRANT ALL ON *.* TO tester@'127.0.0.1' IDENTIFIED BY '%s' WITH GRANT OPTION;\n", DatabasePassword)
	if err := os.WriteFile(filepath.Join(u.folder, "users.sql"), []byte(users), 0o644); err != nil {
		return nil, err
	}
	settings := []string{"--no-defaults", "--datadir=" + filepath.Join(u.folder, "data"), "--tmpdir=" + u.folder, "--skip-name-resolve", "--innodb-log-file-size=16M"}
	if err := u.prepare("mariadb-install-db", append(settings, "--skip-test-db")...); err != nil {
		return nil, err
	}
	settings = append(settings, "--bind-address=127.0.0.1", "--port="+u.Port, "--socket="+filepath.Join(u.folder, "socket"),
		"--init-file="+filepath.Join(u.folder, "users.sql"), "--innodb-flush-log-at-trx-commit=0")
	m := &MariaDB{u}
	return m, u.start(ctx, u.command(server, settings...), func() error {
		client := m.Open()
		defer client.Close()
		return client.PingContext(ctx)
	})
}

// Open returns a client that takes several statements at once. The caller closes it.
func (m *MariaDB) Open() *sql.DB {
	config := mysql.NewConfig()
	config.Net, config.Addr, config.DBName = "tcp", "127.0.0.1:"+m.Port, "test"
	config.User, config.Passwd, config.MultiStatements, config.Logger = "tester", DatabasePassword, true, &mysql.NopLogger{}
	connector, _ := mysql.NewConnector(config) // The settings are valid.
	return sql.OpenDB(connector)
}
