// Package mysql is the [database.Driver] for MySQL and MariaDB. Start reading at [New], then conn.Describe.
package mysql

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/remote"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// UsualPort is the port of a URL that names none.
const UsualPort = 3306

type driver struct {
	syntax
	// config never allows LOAD DATA LOCAL, by which a server could ask for any file of ours.
	config           *mysql.Config
	zeroDatesAreNull bool
}

// New returns the driver for a database. It reads the options that the JDBC drivers of MySQL and MariaDB have.
func New(address database.Address, options *remote.Options) database.Driver {
	config := mysql.NewConfig()
	config.Net, config.Addr, config.DBName = "tcp", address.HostAndPort(), address.Database
	config.User, config.Passwd, config.Logger = address.User, address.Password, &mysql.NopLogger{}
	config.Params = map[string]string{
		"time_zone":         "'+00:00'",
		"sql_select_limit":  strconv.FormatUint(math.MaxUint64, 10), // A server's own would cut results short.
		"net_write_timeout": "86400",                                // We read only as fast as our client does.
		"sql_auto_is_null":  "0",
		"max_sort_length":   "1024",
	}
	_ = config.Apply(mysql.Charset("utf8mb4", "")) // It cannot fail.
	security := database.Preferred
	switch uses := options.Text("useSSL"); {
	case options.Flag("verifyServerCertificate", false):
		security = database.Verified
	case options.Flag("requireSSL", false) || strings.EqualFold(uses, "true"):
		security = database.Required
	case strings.EqualFold(uses, "false"):
		security = database.Unencrypted
	}
	security = remote.Choice(options, "sslMode", security, database.SecurityModes())
	if encrypted := options.TLS(address.Host, security == database.Verified); security != database.Unencrypted {
		config.TLS, config.AllowFallbackToPlaintext = encrypted, security == database.Preferred
	}
	options.Ignore("useUnicode", "characterEncoding", "serverTimezone", "connectionTimeZone", "allowPublicKeyRetrieval", "autoReconnect",
		"rewriteBatchedStatements", "useCursorFetch", "useServerPrepStmts", "cachePrepStmts", "permitMysqlScheme", "tcpKeepAlive")
	return &driver{config: config, zeroDatesAreNull: remote.Choice(options, "zeroDateTimeBehavior", false,
		map[string]bool{"exception": false, "converttonull": true, "convert_to_null": true})}
}

// errorStates has the errors whose SQLSTATE from the server says too little, or is not PostgreSQL's.
var errorStates = map[uint16]sqlerr.State{
	1048: sqlerr.NotNullViolation, 1050: sqlerr.DuplicateTable, 1054: sqlerr.UndefinedColumn, 1062: sqlerr.UniqueViolation,
	1142: sqlerr.InsufficientPrivilege, 1146: sqlerr.UndefinedTable,
}

func translate(err error) error {
	var refusal *mysql.MySQLError
	if !errors.As(err, &refusal) {
		return err
	}
	state, known := errorStates[refusal.Number]
	if sent := sqlerr.State(refusal.SQLState[:]); !known && (sent.Class() == "22" || sent.Class() == "23") {
		state = sent
	} else if !known {
		state = sqlerr.RemoteError
	}
	return sqlerr.New(state, "%s", refusal.Message)
}

func (d *driver) dial(ctx context.Context) (*database.Boxed, error) {
	connector, err := mysql.NewConnector(d.config)
	if err != nil {
		return nil, err
	}
	connected, err := connector.Connect(ctx)
	return &database.Boxed{Conn: connected, Translate: translate, MaxParameters: math.MaxUint16}, err
}

func (d *driver) Connect(ctx context.Context, _ database.Access) (database.Conn, error) {
	boxed, err := d.dial(ctx)
	if err != nil {
		return nil, err
	}
	c := &conn{Boxed: boxed, driver: d}
	found, err := database.Strings(ctx, c, "SELECT CAST(CONNECTION_ID() AS CHAR)", 1)
	if err != nil || len(found) == 0 {
		c.Close()
		return nil, errors.Join(errors.New("the server does not say which connection is ours"), err)
	}
	c.id, _ = strconv.ParseUint(found[0][0], 10, 64)
	return c, nil
}
