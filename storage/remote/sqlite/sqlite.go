// Package sqlite is the [database.Driver] for a SQLite file. Start reading at [New], then conn.Describe.
//
// SQLite runs inside this process, so a connection is kept from naming any file but its own.
package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

type driver struct {
	syntax
	locate func() (string, error)
}

// New returns the driver for a file. Each connection asks locate for its path, which may refuse.
func New(locate func() (string, error)) database.Driver { return &driver{locate: locate} }

var modes = map[database.Access]string{database.Read: "ro", database.Write: "rw", database.Create: "rwc"}

func (d *driver) Connect(ctx context.Context, access database.Access) (database.Conn, error) {
	path, err := d.locate()
	if err != nil {
		return nil, err
	}
	if file, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && access != database.Create {
		return nil, sqlerr.New(sqlerr.UndefinedFile, "there is no such file")
	} else if err == nil && !file.Mode().IsRegular() { // Opening a pipe would wait for ever.
		return nil, sqlerr.New(sqlerr.WrongObjectType, "it is not a regular file")
	}
	opened, err := new(sqlite3.SQLiteDriver).Open("file:" + (&url.URL{Path: path}).EscapedPath() + "?_sync=FULL&mode=" + modes[access])
	if err != nil {
		return nil, translate(err)
	}
	const maxParameters = 32_766
	c := &conn{Boxed: &database.Boxed{Conn: opened, Translate: translate, TextIsString: true, MaxParameters: maxParameters}}
	// Spilling changed pages would take the file's lock, and shut out the query whose rows are being written.
	var encoding [][]string
	if err = c.Exec(ctx, "PRAGMA cache_spill = off; PRAGMA trusted_schema = off; PRAGMA foreign_keys = off"); err == nil {
		encoding, err = database.Strings(ctx, c, "PRAGMA encoding", 1)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	c.isUTF8 = encoding[0][0] == "UTF-8"
	opened.(*sqlite3.SQLiteConn).RegisterAuthorizer(authorize)
	return c, nil
}

// authorize refuses what can name a file. VACUUM INTO attaches the one that it writes.
func authorize(action int, _, _, _ string) int {
	if action == sqlite3.SQLITE_ATTACH || action == sqlite3.SQLITE_PRAGMA {
		return sqlite3.SQLITE_DENY
	}
	return sqlite3.SQLITE_OK
}

func translate(err error) error {
	var refusal sqlite3.Error
	if !errors.As(err, &refusal) {
		return err
	}
	state, message := sqlerr.RemoteError, refusal.Error()
	switch {
	case refusal.ExtendedCode == sqlite3.ErrConstraintUnique || refusal.ExtendedCode == sqlite3.ErrConstraintPrimaryKey:
		state = sqlerr.UniqueViolation
	case refusal.ExtendedCode == sqlite3.ErrConstraintNotNull:
		state = sqlerr.NotNullViolation
	case refusal.ExtendedCode == sqlite3.ErrConstraintCheck:
		state = sqlerr.CheckViolation
	case strings.HasPrefix(message, "no such table"):
		state = sqlerr.UndefinedTable
	case strings.HasSuffix(message, "already exists"):
		state = sqlerr.DuplicateTable
	}
	return sqlerr.New(state, "%s", message)
}

type conn struct {
	*database.Boxed
	isUTF8 bool
}

func (c *conn) Query(ctx context.Context, query string, columns []types.Type) (database.Rows, error) {
	rows, err := c.Open(ctx, query, columns)
	if err != nil {
		return nil, err
	}
	return rows, nil
}

func (c *conn) BeginRead(ctx context.Context, _ string) error { return c.Exec(ctx, "BEGIN") }

func (c *conn) ShareSnapshot(context.Context) (string, error) { return "", nil }

func (c *conn) BeginWrite(ctx context.Context) error { return c.Exec(ctx, "BEGIN IMMEDIATE") }

// Empty has nothing to refuse: foreign keys are off, as is usual in SQLite, so none cascades.
func (c *conn) Empty(ctx context.Context, table database.Relation) error {
	return c.Exec(ctx, "DELETE FROM "+table.SQL)
}

func (c *conn) Commit(ctx context.Context) error { return c.Exec(ctx, "COMMIT") }

func (c *conn) Close() { _ = c.Conn.Close() } // Nothing that was committed depends on it.
