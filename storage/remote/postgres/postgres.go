// Package postgres is the [database.Driver] for PostgreSQL.
//
// Rows are read in the binary protocol and decoded straight into vectors, and written with COPY.
// Start reading at [New], then conn.Describe and rows.Next.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/remote"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// UsualPort is the port of a URL that names none.
const UsualPort = 5432

// blankSettings overrides each setting that pgconn would take from a PG variable or a file of ours.
const blankSettings = "host=unset port=1 user=unset password=unset dbname=unset connect_timeout=0 sslmode=disable sslrootcert='' " +
	"sslcert='' sslkey='' sslpassword='' sslcertmode=disable sslnegotiation=postgres target_session_attrs=any " +
	"min_protocol_version=3.0 max_protocol_version=3.0 channel_binding=prefer require_auth=''"

type driver struct {
	syntax
	address    database.Address
	hosts      []*pgconn.FallbackConfig
	parameters map[string]string
}

// New returns the driver for a database. It reads the options that PostgreSQL's JDBC driver has.
func New(address database.Address, options *remote.Options) database.Driver {
	d := &driver{address: address, parameters: map[string]string{
		"client_encoding": "UTF8", "application_name": cmp.Or(options.Text("ApplicationName"), "emberhouse")}}
	for parameter, option := range map[string]string{"search_path": "currentSchema", "options": "options"} {
		if value := options.Text(option); value != "" {
			d.parameters[parameter] = value
		}
	}
	options.Ignore("stringtype", "reWriteBatchedInserts", "prepareThreshold", "defaultRowFetchSize", "tcpKeepAlive", "binaryTransfer")
	if address.User == "" {
		options.Fail("option user is missing")
	}
	security := database.Preferred
	if options.Flag("ssl", false) {
		security = database.Verified
	}
	security = remote.Choice(options, "sslmode", security, database.SecurityModes())
	if encrypted := options.TLS(address.Host, security == database.Verified); security != database.Unencrypted {
		d.hosts = append(d.hosts, &pgconn.FallbackConfig{Host: address.Host, Port: address.Port, TLSConfig: encrypted})
	}
	if security <= database.Preferred {
		d.hosts = append(d.hosts, &pgconn.FallbackConfig{Host: address.Host, Port: address.Port})
	}
	return d
}

func (d *driver) Connect(ctx context.Context, _ database.Access) (database.Conn, error) {
	config, err := pgconn.ParseConfig(blankSettings)
	if err != nil {
		return nil, err
	}
	config.Host, config.Port, config.TLSConfig, config.Fallbacks = d.address.Host, d.address.Port, d.hosts[0].TLSConfig, d.hosts[1:]
	config.Database, config.User, config.Password = d.address.Database, d.address.User, d.address.Password
	config.RuntimeParams, config.MaxProtocolMessageBodyLen = d.parameters, pgtypes.MaxRowSize
	connected, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, withoutRepeats(err)
	}
	return &conn{pg: connected}, nil
}

// withoutRepeats returns one reason for a failure to connect, of which pgconn has one for each attempt.
func withoutRepeats(err error) error {
	if refusal := (*pgconn.PgError)(nil); errors.As(err, &refusal) {
		return errors.New(refusal.Message)
	}
	if attempts := (interface{ Unwrap() []error })(nil); errors.As(err, &attempts) {
		return attempts.Unwrap()[len(attempts.Unwrap())-1]
	}
	return err
}

// translate keeps the SQLSTATEs that blame the data or the statement. A client would take
// any other, such as that of a shutdown, to be about its own connection.
func translate(err error) error {
	var refusal *pgconn.PgError
	if !errors.As(err, &refusal) {
		return err
	}
	state := sqlerr.State(refusal.Code)
	if refusal.SeverityUnlocalized == "FATAL" {
		state = sqlerr.ConnectionFailure
	} else if len(state) != len(sqlerr.RemoteError) || !slices.Contains([]string{"22", "23", "42"}, state.Class()) {
		state = sqlerr.RemoteError
	}
	return &sqlerr.Error{State: state, Message: refusal.Message, Detail: refusal.Detail}
}
