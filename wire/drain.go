package wire

import (
	"context"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

var errStopping = sqlerr.New(sqlerr.AdminShutdown, "terminating connection because the server is stopping")

// Drain lets work that has begun finish, while [Server.Serve] runs. It refuses new connections, fails the
// health check, and ends each session as soon as it is outside a transaction. It returns when none is
// left, or with an error when ctx ends.
func (s *Server) Drain(ctx context.Context) error {
	s.isDraining.Store(true)
	s.console.Drain()
	_ = s.sql.Close()
	for s.endIdleSessions() || s.console.IsBusy() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
	return nil
}

// endIdleSessions reports whether there were any sessions at all.
func (s *Server) endIdleSessions() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, c := range s.loggedIn {
		if c.isIdle.Load() {
			c.session.Terminate(errStopping)
		}
	}
	return len(s.loggedIn) > 0
}
