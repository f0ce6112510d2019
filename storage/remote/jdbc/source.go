package jdbc

import (
	"cmp"
	"context"
	"errors"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/remote"
	"github.com/emberhouse/emberhouse/storage/remote/database"
	"github.com/emberhouse/emberhouse/storage/remote/mysql"
	"github.com/emberhouse/emberhouse/storage/remote/postgres"
	"github.com/emberhouse/emberhouse/storage/remote/sqlite"
)

const sqlitePrefix = "jdbc:sqlite:"

// source is a database, and the way in to it.
type source struct {
	remote.Source
	driver database.Driver
	login  login
	// connectPatience bounds connecting and logging in.
	connectPatience time.Duration
}

// login tells sources apart. Tables that have the same one can share connections.
type login struct {
	url, user, password string
	// settings are the options that change what a name or a query means.
	settings, initStatement string
}

// server is a kind of database that is reached over a network.
type server struct {
	usualPort uint16
	newDriver func(database.Address, *remote.Options) database.Driver
	// timeoutUnit is that of connectTimeout and socketTimeout in its JDBC driver.
	timeoutUnit time.Duration
}

var servers = map[string]server{
	"postgresql": {postgres.UsualPort, postgres.New, time.Second},
	"mysql":      {mysql.UsualPort, mysql.New, time.Millisecond},
	"mariadb":    {mysql.UsualPort, mysql.New, time.Millisecond},
}

func (c Connector) newSource(options *remote.Options) (*source, error) {
	url := options.Text("url")
	s := &source{login: login{url: url}}
	kind, _, _ := strings.Cut(strings.TrimPrefix(url, "jdbc:"), ":")
	if path, isFile := strings.CutPrefix(url, sqlitePrefix); isFile {
		options.Ignore("user", "password")
		s.Name, s.driver = url, sqlite.New(func() (string, error) { return c.locate(path) })
	} else if known, isServer := servers[kind]; !isServer || !strings.HasPrefix(url, "jdbc:") {
		return nil, sqlerr.New(sqlerr.FeatureNotSupported, "option url must start with jdbc:postgresql:, jdbc:mysql:, jdbc:mariadb: or jdbc:sqlite:")
	} else if err := s.reach(kind, known, options); err != nil {
		return nil, err
	}
	s.Patience = cmp.Or(timeout(options, "queryTimeout", time.Second), s.Patience)
	s.login.initStatement = options.Text("sessionInitStatement")
	options.Ignore("driver")
	return s, nil
}

func (s *source) reach(kind string, known server, options *remote.Options) error {
	address, err := database.ParseAddress(strings.TrimPrefix(s.login.url, "jdbc:"), known.usualPort, options)
	if err != nil {
		return err
	}
	before := options.Unread()
	s.Name, s.driver = "jdbc:"+kind+"://"+address.HostAndPort()+"/"+address.Database, known.newDriver(address, options)
	s.login.user, s.login.password, s.login.settings = address.User, address.Password, options.ReadSince(before)
	const usualConnectPatience = 10 * time.Second
	s.connectPatience = cmp.Or(timeout(options, "connectTimeout", known.timeoutUnit), timeout(options, "loginTimeout", time.Second), usualConnectPatience)
	s.Patience = timeout(options, "socketTimeout", known.timeoutUnit)
	return nil
}

func timeout(options *remote.Options, name string, unit time.Duration) time.Duration {
	return time.Duration(options.Number(name, 0, math.MaxInt32)) * unit
}

// locate returns the path of a SQLite file, if SQL may use it. The path is only ever that: it has no parameters.
func (c Connector) locate(path string) (string, error) {
	if path == "" || strings.HasPrefix(path, ":") || strings.Contains(path, "?") {
		return "", sqlerr.Unsupported("a SQLite URL that is not just the path of a file")
	}
	path, err := c.CheckPath(path)
	if err == nil && !filepath.IsAbs(path) {
		return "", sqlerr.Unsupported("a SQLite file that is not on this machine")
	}
	return path, err
}

func (s *source) connect(ctx context.Context, access database.Access) (conn database.Conn, err error) {
	err = remote.Source{Name: s.Name, Patience: s.connectPatience}.Call(ctx, func(ctx context.Context) (err error) {
		conn, err = s.driver.Connect(ctx, access)
		return err
	})
	if failure := (*sqlerr.Error)(nil); errors.As(err, &failure) && failure.State == sqlerr.ConnectionFailure {
		failure.State = sqlerr.UnableToConnect
	}
	if err != nil || s.login.initStatement == "" {
		return conn, err
	}
	if err := s.exec(ctx, conn, s.login.initStatement); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (s *source) exec(ctx context.Context, conn database.Conn, statement string) error {
	return s.Call(ctx, func(ctx context.Context) error { return conn.Exec(ctx, statement) })
}

func (s *source) describeOn(ctx context.Context, conn database.Conn, relation database.Relation) (description *database.Description, err error) {
	err = s.Call(ctx, func(ctx context.Context) (err error) {
		description, err = conn.Describe(ctx, relation)
		return err
	})
	return description, err
}
