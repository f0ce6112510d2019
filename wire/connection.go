package wire

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// farewellTimeout is how long a client that does not read may hold up the end of its connection.
const farewellTimeout = time.Second

// A connection is one client. Only its own goroutine uses it, or a statement's while that one waits.
type connection struct {
	server *Server
	socket net.Conn
	in     receiver
	*sender

	session   *session.Session
	cancelKey []byte
	// portal is the one being executed, and encoders are for the columns of the result being sent.
	portal   *session.Portal
	encoders []pgtypes.Encoder
	// text is the SQL that the position of an error refers to.
	text string
	// skipToSync is set after an error in the extended protocol.
	skipToSync bool
	// singly counts the Binds ahead that were found not to make a run.
	singly int
	// idleLimited says that the socket has a read deadline to clear.
	idleLimited bool
	// wantsProgress says that the client gave [ProgressOption].
	wantsProgress bool
	// isIdle tells a server that drains that the client has no transaction, and is owed no reply.
	isIdle atomic.Bool
}

func newConnection(server *Server, socket net.Conn) *connection {
	c := &connection{server: server, socket: socket}
	c.in = receiver{stream: bufio.NewReaderSize(socket, receiveSize), limit: loginMessageLimit}
	c.sender = &sender{stream: socket}
	return c
}

func (c *connection) serve(ctx context.Context) {
	defer c.socket.Close()
	ctx, terminate := context.WithCancelCause(ctx)
	defer terminate(nil)
	// Waking the goroutine, in place of closing its socket, lets it tell the client why.
	defer context.AfterFunc(ctx, func() {
		_ = c.socket.SetReadDeadline(time.Now())
		_ = c.socket.SetWriteDeadline(time.Now().Add(farewellTimeout))
	})()

	err := c.converse(ctx, terminate)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	var reason *sqlerr.Error
	if errors.As(err, &reason) && reason != errClientGone {
		if reason.Stack != nil {
			slog.Error("internal error", "error", reason.Message, "stack", string(reason.Stack))
		}
		_ = c.socket.SetWriteDeadline(time.Now().Add(farewellTimeout))
		c.send(errorResponse("FATAL", reason, ""))
		_ = c.flush()
	}
}

// converse returns why the connection ends. The client is told only if that is a [sqlerr.Error].
func (c *connection) converse(ctx context.Context, terminate context.CancelCauseFunc) (err error) {
	defer sqlerr.Recover(&err)
	login, err := c.logIn(ctx)
	if err != nil {
		return err
	}
	if c.session, err = c.server.engine.Connect(ctx, terminate, login, c); err != nil {
		return err
	}
	defer c.session.Close()
	defer c.server.forget(c)
	if err = c.welcome(); err == nil && c.wantsProgress {
		go reportProgress(ctx, c.session, c.stream)
	}
	for err == nil && ctx.Err() == nil {
		err = c.step()
	}
	return err
}

func (c *connection) step() error {
	if handled, err := c.takeRun(); handled {
		return err
	}
	message, err := c.nextMessage()
	if err != nil {
		return err
	}
	return c.handle(message)
}

func (c *connection) nextMessage() (pgproto3.FrontendMessage, error) {
	message, err := c.in.receive()
	c.isIdle.Store(false)
	if !c.idleLimited {
		return message, err
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_, err = c.session.IdleLimit()
		return nil, err
	}
	c.idleLimited = false
	return message, errors.Join(err, c.setReadDeadline(time.Time{}))
}

// setReadDeadline does not undo the deadline with which a terminated session is woken.
func (c *connection) setReadDeadline(deadline time.Time) error {
	return errors.Join(c.socket.SetReadDeadline(deadline), c.session.Err())
}

// handle acts on one message. An error that it returns ends the connection.
func (c *connection) handle(message pgproto3.FrontendMessage) error {
	switch message.(type) {
	case *pgproto3.Terminate:
		return io.EOF
	case *pgproto3.Sync:
		c.skipToSync, c.text = false, ""
		c.report(c.session.Sync())
		return c.ready()
	}
	if c.skipToSync {
		return nil
	}
	switch message := message.(type) {
	case *pgproto3.Query:
		c.text = message.String
		c.report(c.session.Query(message.String))
		return c.ready()
	case *pgproto3.FunctionCall:
		c.report(sqlerr.Unsupported("the fast-path function call"))
		return c.ready()
	case *pgproto3.Flush:
		return c.flush()
	case *pgproto3.CopyData, *pgproto3.CopyDone, *pgproto3.CopyFail:
		return nil // What is left of a COPY that failed.
	}
	return c.endExtended(c.handleExtended(message))
}

// endExtended follows each step of the extended protocol.
func (c *connection) endExtended(err error) error {
	if err == nil {
		return c.flushIfFull()
	}
	c.skipToSync = true
	c.report(err)
	return c.flush()
}

// report sends the error of a statement, unless the whole connection is ending with a reason of its own.
func (c *connection) report(err error) {
	if err != nil && c.session.Err() == nil {
		c.send(errorResponse("ERROR", c.session.Fail(err), c.text))
	}
}

// ready ends a round of messages.
func (c *connection) ready() error {
	if err := c.session.Err(); err != nil {
		return err
	}
	c.reportSettings(c.session.Settings())
	c.send(&pgproto3.ReadyForQuery{TxStatus: byte(c.session.Status())})
	if err := c.flush(); err != nil {
		return err
	}
	isIdle := c.session.Status() == session.Idle
	if isIdle && c.server.isDraining.Load() {
		return errStopping
	}
	c.isIdle.Store(isIdle && c.in.stream.Buffered() == 0)
	if limit, _ := c.session.IdleLimit(); limit > 0 {
		c.idleLimited = true
		return c.setReadDeadline(time.Now().Add(limit))
	}
	return nil
}
