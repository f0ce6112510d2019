// Package wire serves an engine over the PostgreSQL protocol. It handles bytes, and leaves what
// they mean to package session.
//
// Each connection has a goroutine, which reads a message, acts on it, and gathers the replies in a
// buffer that is written when the client must have them. A connection ends when:
//
//   - the client says Terminate or goes away, which also stops its running statement;
//   - login fails, takes too long, or gives way to others in a full lobby;
//   - a message is malformed or too large, after which the next one cannot be found;
//   - it is idle for longer than its settings allow;
//   - its session is terminated, by another session or because the server stops.
//
// Start reading at [Listen], then connection.serve.
package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/wire/console"
)

// Server listens for clients of one engine.
type Server struct {
	engine         *session.Engine
	sql, http      net.Listener
	tls            *tls.Config // Nil when the server has no certificate.
	maxConnections int
	lobby          *lobby
	// isPrivate says that all clients are in this process, and need no password.
	isPrivate  bool
	console    *console.Console
	isDraining atomic.Bool

	mutex    sync.Mutex
	loggedIn map[uint32]*connection // By process ID.
}

func newServer(engine *session.Engine, maxConnections int) *Server {
	return &Server{engine: engine, maxConnections: maxConnections, lobby: newLobby(maxConnections + lobbyAllowance), loggedIn: map[uint32]*connection{}}
}

// Listen takes the addresses that the options name. Clients wait until [Server.Serve] is called.
func Listen(engine *session.Engine, options *conf.Options) (*Server, error) {
	server := newServer(engine, options.MaxConnections)
	var err error
	if server.sql, err = listen("--listen", options.Listen, options.Demo && options.Listen == conf.DefaultListen); err != nil {
		return nil, err
	}
	if server.http, err = listen("--http", options.HTTP, options.Demo && options.HTTP == conf.DefaultHTTP); err != nil {
		return nil, errors.Join(err, server.sql.Close())
	}
	if err := server.prepare(options); err != nil {
		return nil, errors.Join(err, server.sql.Close(), server.http.Close())
	}
	return server, nil
}

func (s *Server) prepare(options *conf.Options) (err error) {
	if s.tls, err = tlsFor(options, s.Address().IP, "postgresql"); err != nil {
		return err
	}
	forConsole, err := tlsFor(options, s.HTTPAddress().IP, "http/1.1")
	if err != nil {
		return err
	}
	s.console = console.New(s.engine, options, s.http, forConsole)
	return s.engine.Announce(Reachable(s.Address()))
}

func listen(flag, address string, anyPortWillDo bool) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	switch {
	case err == nil:
		return listener, nil
	case !errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("%s %s: %w", flag, address, err)
	case anyPortWillDo:
		host, _, _ := net.SplitHostPort(address)
		return listen(flag, net.JoinHostPort(host, "0"), false)
	}
	return nil, fmt.Errorf("%s is in use by another program: choose another address with %s", address, flag)
}

// Address is where the PostgreSQL protocol is served.
func (s *Server) Address() *net.TCPAddr { return s.sql.Addr().(*net.TCPAddr) }

// HTTPAddress is where HTTP is served.
func (s *Server) HTTPAddress() *net.TCPAddr { return s.http.Addr().(*net.TCPAddr) }

// ConsoleURL is where a browser finds the console.
func (s *Server) ConsoleURL() string {
	return s.console.Scheme() + "://" + Reachable(s.HTTPAddress()) + "/"
}

// Reachable returns an address to connect to, which "every interface" is not.
func Reachable(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		return (&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: address.Port}).String()
	}
	return address.String()
}

// Serve answers clients until ctx ends. It then stops their statements, rolls back their
// transactions, and returns when every connection has closed.
func (s *Server) Serve(ctx context.Context) {
	sessions, terminate := context.WithCancelCause(context.Background())
	context.AfterFunc(ctx, func() {
		terminate(errStopping)
		_ = s.sql.Close()
	})
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { s.console.Serve(ctx) })
	running.Go(func() { every(ctx, time.Second, s.console.EndStaleSessions) })
	running.Go(func() { every(ctx, hangUpCheckInterval, s.endAbandonedSessions) })
	for {
		socket, err := s.sql.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // Most likely there are no file descriptors left, which passes.
			slog.Error("cannot accept a connection", "error", err)
			time.Sleep(100 * time.Millisecond)
		default:
			s.lobby.enter(socket)
			running.Go(func() { newConnection(s, socket).serve(sessions) })
		}
	}
}

// admit counts a connection that has logged in. Those that have not do not count, so they cannot lock others out.
func (s *Server) admit(c *connection) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.loggedIn) >= s.maxConnections {
		return sqlerr.New(sqlerr.TooManyConnections, "sorry, too many clients already").
			WithHint("The server was started with --max-connections %d.", s.maxConnections)
	}
	s.loggedIn[c.session.ID()] = c
	return nil
}

func (s *Server) forget(c *connection) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.loggedIn, c.session.ID())
}

func (s *Server) find(processID uint32) *connection {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.loggedIn[processID]
}

// every calls do at intervals until ctx ends.
func every(ctx context.Context, interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			do()
		}
	}
}
