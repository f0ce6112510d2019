package console

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"time"
)

// optionalTLS takes HTTPS and plain HTTP on one port: the console needs the first, while probes and scrapers use either.
type optionalTLS struct {
	net.Listener
	life   context.Context
	config *tls.Config
	// ready has the connections whose first byte has come. Waiting for that in Accept would let one client hold up all.
	ready chan net.Conn
}

func withOptionalTLS(ctx context.Context, listener net.Listener, config *tls.Config) net.Listener {
	l := &optionalTLS{listener, ctx, config, make(chan net.Conn)}
	go func() {
		for {
			switch socket, err := listener.Accept(); {
			case errors.Is(err, net.ErrClosed):
				return
			case err != nil: // Most likely there are no file descriptors left, which passes.
				time.Sleep(100 * time.Millisecond)
			default:
				go l.classify(socket)
			}
		}
	}()
	return l
}

func (l *optionalTLS) classify(socket net.Conn) {
	const handshakeRecord, patience = 22, 10 * time.Second
	peeked := peekedConn{socket, bufio.NewReader(socket)}
	deadlineErr := socket.SetReadDeadline(time.Now().Add(patience))
	first, err := peeked.reader.Peek(1)
	if errors.Join(deadlineErr, err) != nil {
		_ = socket.Close()
		return
	}
	if socket = peeked; first[0] == handshakeRecord {
		socket = tls.Server(peeked, l.config)
	}
	select {
	case l.ready <- socket:
	case <-l.life.Done():
		_ = socket.Close()
	}
}

func (l *optionalTLS) Accept() (net.Conn, error) {
	select {
	case socket := <-l.ready:
		return socket, nil
	case <-l.life.Done():
		return nil, http.ErrServerClosed
	}
}

type peekedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c peekedConn) Read(into []byte) (int, error) { return c.reader.Read(into) }
