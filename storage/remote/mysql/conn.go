package mysql

import (
	"context"
	"strconv"
	"time"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

type conn struct {
	*database.Boxed
	driver *driver
	// id is what the server calls the connection.
	id uint64
}

// killIfEnded has the server stop work on a call whose context has ended. The driver only hangs up,
// which a server does not notice until it has something to send.
func (c *conn) killIfEnded(ctx context.Context) {
	if ctx.Err() == nil || c.id == 0 {
		return
	}
	c.Close()
	go func() {
		const patience = 10 * time.Second
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		if other, err := c.driver.dial(ctx); err == nil {
			_ = other.Exec(ctx, "KILL "+strconv.FormatUint(c.id, 10)) // It may have ended by itself.
			_ = other.Conn.Close()
		}
	}()
}

func (c *conn) Exec(ctx context.Context, statement string) error {
	defer c.killIfEnded(ctx)
	return c.Boxed.Exec(ctx, statement)
}

func (c *conn) Insert(ctx context.Context, into string, rows vector.Batch) error {
	defer c.killIfEnded(ctx)
	return c.Boxed.Insert(ctx, into, rows)
}

func (c *conn) Query(ctx context.Context, query string, columns []types.Type) (database.Rows, error) {
	rows, err := c.Open(ctx, query, columns)
	if err != nil {
		c.killIfEnded(ctx)
		return nil, err
	}
	rows.BeforeClose = func() { c.killIfEnded(ctx) }
	return rows, nil
}

func (c *conn) BeginRead(ctx context.Context, _ string) error {
	return c.Exec(ctx, "START TRANSACTION READ ONLY")
}

func (c *conn) ShareSnapshot(context.Context) (string, error) { return "", nil }

// BeginWrite makes a value that does not fit an error, where a lenient server would cut it, and keeps an empty string one.
func (c *conn) BeginWrite(ctx context.Context) error {
	const modes = "REPLACE(CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES'), 'EMPTY_STRING_IS_NULL', 'STRICT_ALL_TABLES')"
	if err := c.Exec(ctx, "SET SESSION sql_mode = "+modes); err != nil {
		return err
	}
	return c.Exec(ctx, "START TRANSACTION")
}

func (c *conn) Commit(ctx context.Context) error { return c.Exec(ctx, "COMMIT") }

func (c *conn) Close() { _ = c.Conn.Close() } // The socket is closed whatever happens.
