package postgres

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// conn is a connection. When a call's context ends, pgconn closes it and sends the server a request to cancel.
type conn struct {
	pg *pgconn.PgConn
	// copied and value are buffers for COPY.
	copied, value []byte
}

func (c *conn) Exec(ctx context.Context, statement string) error {
	return translate(c.pg.Exec(ctx, statement).Close())
}

func (c *conn) BeginRead(ctx context.Context, snapshot string) error {
	begin := "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"
	if snapshot != "" {
		begin += "; SET TRANSACTION SNAPSHOT " + stringLiteral(snapshot)
	}
	return c.Exec(ctx, begin)
}

func (c *conn) ShareSnapshot(ctx context.Context) (string, error) {
	found, err := database.Strings(ctx, c, "SELECT pg_catalog.pg_export_snapshot()", 1)
	if err != nil || len(found) == 0 {
		return "", err
	}
	return found[0][0], nil
}

func (c *conn) BeginWrite(ctx context.Context) error { return c.Exec(ctx, "BEGIN") }

func (c *conn) Commit(ctx context.Context) error {
	const inTransaction = 'T'
	if c.pg.TxStatus() != inTransaction { // The server would roll back, and call that a success.
		return errors.New("the transaction has failed")
	}
	return c.Exec(ctx, "COMMIT")
}

func (c *conn) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = c.pg.Close(ctx) // The socket is closed whatever happens.
}

// Insert sends text, which the server converts to whatever types the columns have there.
func (c *conn) Insert(ctx context.Context, into string, rows vector.Batch) error {
	encoders := make([]pgtypes.Encoder, len(rows.Columns))
	for i, column := range rows.Columns {
		encoders[i] = pgtypes.NewEncoder(column.Type, false, time.UTC)
	}
	for row := 0; row < rows.Len; {
		for c.copied = c.copied[:0]; row < rows.Len && len(c.copied) < database.MaxBatchBytes; row++ {
			c.appendRow(encoders, rows, row)
		}
		if _, err := c.pg.CopyFrom(ctx, bytes.NewReader(c.copied), "COPY "+into+" FROM STDIN"); err != nil {
			return translate(err)
		}
	}
	return nil
}

// copyEscapes has the letter that follows a backslash in place of each byte that COPY would take for syntax.
var copyEscapes = [256]byte{'\\': '\\', '\n': 'n', '\r': 'r', '\t': 't'}

func (c *conn) appendRow(encoders []pgtypes.Encoder, rows vector.Batch, row int) {
	line := c.copied
	for i, column := range rows.Columns {
		if column.IsNull(row) {
			line = append(line, "\\N\t"...)
			continue
		}
		c.value = encoders[i](c.value[:0], column, row)
		for _, b := range c.value {
			if letter := copyEscapes[b]; letter != 0 {
				line, b = append(line, '\\'), letter
			}
			line = append(line, b)
		}
		line = append(line, '\t')
	}
	line[len(line)-1] = '\n'
	c.copied = line
}
