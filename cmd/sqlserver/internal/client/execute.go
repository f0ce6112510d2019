package client

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/emberhouse/emberhouse/cmd/sqlserver/internal/render"
)

// execute runs one statement. When ctx ends it asks the server to cancel and still waits for the
// answer, so that it never reports a write as stopped that went on to commit.
func (c *Connection) execute(ctx context.Context, text string, data io.Reader, out *render.Writer) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = c.CancelRequest(context.Background()) })() // If that fails, a second signal still works.
	defer c.remarks.clearBar()
	if err := c.send(&pgproto3.Query{String: text}); err != nil {
		return err
	}
	var refusal error
	for {
		message, err := c.ReceiveMessage(context.Background())
		switch message := message.(type) {
		case *pgproto3.ReadyForQuery:
			return refusal
		case *pgproto3.ErrorResponse:
			refusal, err = pgconn.ErrorResponseToPgError(message), out.Abandon()
		case *pgproto3.CopyInResponse:
			err = c.sendData(data)
		case *pgproto3.NoticeResponse, nil:
		default:
			err = c.print(message, out)
		}
		if err != nil {
			return cmp.Or(refusal, err)
		}
	}
}

func (c *Connection) print(message pgproto3.BackendMessage, out *render.Writer) error {
	switch message := message.(type) {
	case *pgproto3.RowDescription:
		out.Start(message.Fields)
	case *pgproto3.DataRow:
		c.remarks.endBar()
		return out.Row(message.Values)
	case *pgproto3.CopyData:
		c.remarks.endBar()
		return out.Raw(message.Data)
	case *pgproto3.CopyOutResponse:
		out.StartRaw()
	case *pgproto3.CommandComplete:
		c.remarks.clearBar()
		return out.End(string(message.CommandTag))
	}
	return nil
}

func (c *Connection) send(message pgproto3.FrontendMessage) error {
	c.Frontend().Send(message)
	return c.Frontend().Flush()
}

func (c *Connection) sendData(data io.Reader) error {
	if data == nil {
		return c.send(&pgproto3.CopyFail{Message: "a file of statements has no standard input; copy from a path"})
	}
	for chunk := make([]byte, 64<<10); ; {
		n, readErr := data.Read(chunk)
		switch err := c.send(&pgproto3.CopyData{Data: chunk[:n]}); {
		case err != nil:
			return err
		case errors.Is(readErr, io.EOF):
			return c.send(&pgproto3.CopyDone{})
		case readErr != nil:
			return c.send(&pgproto3.CopyFail{Message: readErr.Error()})
		}
	}
}
