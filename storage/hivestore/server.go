package hivestore

import (
	"context"
	"errors"
	"net"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/dial"
)

// keptConnections spare most calls the cost of a new one, for which the metastore sets up its database session anew.
const keptConnections = 4

// server is one address of a metastore.
type server struct {
	address string
	idle    chan net.Conn
}

func newServer(address string) server { return server{address, make(chan net.Conn, keptConnections)} }

// call returns a call's result. An exception can be found in its error.
func (s server) call(ctx context.Context, method string, given arguments) (any, error) {
	result, err := s.try(ctx, method, given)
	if wasThrown(err) {
		return nil, sqlerr.New(sqlerr.IOError, "the Hive metastore thrift://%s refused %s: %w", s.address, method, err)
	} else if err != nil {
		return nil, sqlerr.New(sqlerr.ConnectionFailure, "the Hive metastore thrift://%s did not answer %s: %s", s.address, method, err).
			WithHint("It must be running, be of version 2.3 or later, and use neither Kerberos nor TLS.")
	}
	return result, nil
}

// try makes a call again on a new connection if an idle one fails, since that may have been closed meanwhile.
func (s server) try(ctx context.Context, method string, given arguments) (any, error) {
	select {
	case connection := <-s.idle:
		if result, err := s.use(ctx, connection, method, given); err == nil || wasThrown(err) {
			return result, err
		}
	default:
	}
	connection, err := dial.Impatiently(ctx, s.address, dial.HadoopSilence)
	if err != nil {
		return nil, err
	}
	return s.use(ctx, connection, method, given)
}

// use keeps the connection afterwards, if it is sound and there is room.
func (s server) use(ctx context.Context, connection net.Conn, method string, given arguments) (any, error) {
	stopWatching := context.AfterFunc(ctx, func() { _ = connection.Close() })
	result, err := exchange(ctx, connection, method, given)
	if stopWatching() && (err == nil || wasThrown(err)) {
		select {
		case s.idle <- connection:
			return result, err
		default:
		}
	}
	_ = connection.Close() // The call is over.
	return result, err
}

func (s server) close() {
	for len(s.idle) > 0 {
		_ = (<-s.idle).Close() // Nothing is under way on it.
	}
}

func wasThrown(err error) bool {
	_, found := errors.AsType[exception](err)
	return found
}
