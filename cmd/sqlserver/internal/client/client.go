// Package client runs the command line's statements, through a server or in this process.
//
// Either way it speaks the PostgreSQL protocol, so a script behaves the same in both.
//
// Start reading at [Connect], then [Connection.Run].
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/session/folder"
	"github.com/emberhouse/emberhouse/wire"
)

// Target says where statements are to run, and as whom.
type Target struct {
	// URL names a server. Without one, Options name a data folder.
	URL     string
	Options *conf.Options
	// MayCreate and NamesWarehouse say that the data folder and the warehouse were asked for, and are not defaults.
	MayCreate, NamesWarehouse bool
	// User is the first user when empty.
	User     string
	Settings map[string]string
	// Remarks takes notices and, if ShowsProgress is set, a progress bar.
	Remarks       io.Writer
	ShowsProgress bool
}

// Connection is one session.
type Connection struct {
	*pgconn.PgConn
	remarks *remarks
	// isDisposable says that the data folder goes when the connection closes.
	isDisposable bool
	// closers run from last to first.
	closers []func() error
}

// Connect goes through the server that holds the data folder, or else opens the folder itself. It makes
// one only if that was asked for, and otherwise uses a temporary one.
func Connect(ctx context.Context, target Target) (*Connection, error) {
	c := &Connection{remarks: &remarks{out: target.Remarks}}
	config, err := c.locate(ctx, target)
	if err == nil {
		err = c.logIn(ctx, config, target)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close ends the session, and the engine if it is this process's.
func (c *Connection) Close() (err error) {
	for i := range c.closers {
		err = errors.Join(err, c.closers[len(c.closers)-1-i]())
	}
	return err
}

func (c *Connection) locate(ctx context.Context, target Target) (*pgconn.Config, error) {
	if target.URL != "" {
		return configureURL(target)
	}
	options := *target.Options
	options.Password = "" // It is for logging in, and must not replace one that was set.
	options.HoldStreams = true
	if _, err := os.Stat(options.Data); errors.Is(err, fs.ErrNotExist) && !target.MayCreate {
		if target.NamesWarehouse {
			return nil, errors.New("--warehouse needs --data, the folder that remembers its tables")
		}
		if err := c.useDisposableFolder(&options); err != nil {
			return nil, err
		}
	}
	engine, err := session.Open(ctx, &options)
	if held, isHeld := errors.AsType[*folder.InUseError](err); isHeld {
		return configureRunning(held, target)
	} else if err != nil {
		return nil, err
	}
	server := wire.NewPrivate(engine, &options)
	c.closers = append(c.closers, func() error {
		server.Close()
		return engine.Close()
	})
	config, err := configure("127.0.0.1", target.User, "sslmode=disable&require_auth=none")
	if err == nil {
		config.DialFunc = server.Dial
	}
	return config, err
}

func (c *Connection) useDisposableFolder(options *conf.Options) error {
	folder, err := os.MkdirTemp("", "emberhouse-")
	if err != nil {
		return err
	}
	options.Data, options.Warehouse, c.isDisposable = folder, filepath.Join(folder, "warehouse"), true
	options.Disposable = true
	c.closers = append(c.closers, func() error { return os.RemoveAll(folder) })
	return nil
}

// configureURL passes on the user's PG* variables, as any client of PostgreSQL does.
func configureURL(target Target) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(target.URL)
	if err != nil {
		return nil, fmt.Errorf("--connect wants a URL such as postgres://USER@HOST:5432/spark: %w", err)
	}
	if target.User != "" && target.User != config.User {
		return nil, errors.New("with --connect, name the user in the URL")
	}
	config.Database = cmp.Or(config.Database, "postgres")
	return config, nil
}

func configureRunning(held *folder.InUseError, target Target) (*pgconn.Config, error) {
	if held.Address == "" {
		return nil, fmt.Errorf("data folder %s is in use by a process that takes no connections: wait for it, or start a server for both to use", held.Folder)
	}
	config, err := configure(held.Address, target.User, "sslmode=prefer&require_auth=scram-sha-256")
	if err == nil && config.User == session.FirstUser {
		config.Password = cmp.Or(target.Options.Password, os.Getenv("PGPASSWORD"), folder.KeptPassword(held.Folder), config.Password)
	}
	return config, err
}

// configure drops the settings of PG* variables, which may be meant for another server.
func configure(address, user, query string) (*pgconn.Config, error) {
	location := url.URL{Scheme: "postgres", Host: address, User: url.User(cmp.Or(user, session.FirstUser)), Path: "postgres", RawQuery: query}
	config, err := pgconn.ParseConfig(location.String())
	if err == nil {
		clear(config.RuntimeParams)
	}
	return config, err
}

func (c *Connection) logIn(ctx context.Context, config *pgconn.Config, target Target) (err error) {
	config.RuntimeParams["application_name"] = "sqlserver"
	maps.Copy(config.RuntimeParams, target.Settings)
	if target.ShowsProgress {
		config.RuntimeParams[wire.ProgressOption] = "on"
	}
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { c.remarks.show(notice) }
	c.PgConn, err = pgconn.ConnectConfig(ctx, config)
	if refusal, isRefusal := errors.AsType[*pgconn.PgError](err); isRefusal {
		if refusal.Code == "28P01" {
			refusal.Hint = "Give the password in PGPASSWORD."
		}
		return errors.New(describe(refusal, ""))
	} else if err != nil {
		return err
	}
	c.closers = append(c.closers, func() error {
		_ = c.PgConn.Close(context.Background()) // All that was committed has been confirmed.
		return nil
	})
	return nil
}
