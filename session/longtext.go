package session

import (
	"cmp"
	"context"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Reading and planning use the Go heap, so they are charged by estimate: this much for each token and byte of SQL.
const (
	bytesPerToken = 400
	bytesPerByte  = 4
)

// parseLong parses a text that is long enough to matter, and keeps its charge until the request ends. It works on
// another goroutine, which a cancel leaves to finish the statement in hand: pg_query cannot be interrupted.
func (s *Session) parseLong(ctx context.Context, r reading) ([]*statement, error) {
	account, done := s.engine.memory.Open(), make(chan struct{})
	r.admit = func(tokens, length int) error {
		defer account.LeaveLine()
		account.Charge(int64(tokens)*bytesPerToken + int64(length)*bytesPerByte)
		if account.Err() != nil {
			return sqlerr.New(sqlerr.OutOfMemory, "out of memory: the SQL text is too long to plan in the budget of %d MiB", account.Limit()>>20).
				WithHint("Send fewer statements at a time, load rows with COPY, or start the server with a larger --memory.")
		}
		return cmp.Or(ctx.Err(), account.AwaitTurn(ctx))
	}
	var statements []*statement
	var err error
	go func() {
		defer close(done)
		defer sqlerr.Recover(&err)
		statements, err = r.from(0)
	}()
	select {
	case <-done:
		s.textMemory.Close()
		s.textMemory = account
		return statements, err
	case <-ctx.Done():
		go func() {
			<-done
			account.Close()
		}()
		return nil, ctx.Err()
	}
}
