package parallel

import (
	"context"
	"sync"
)

// Lock is a mutex for which a statement can stop waiting, since its holder may be waiting on a remote store.
type Lock struct {
	prepare sync.Once
	held    chan struct{}
}

// Acquire waits for the lock, or for the context to end.
func (l *Lock) Acquire(ctx context.Context) error {
	l.prepare.Do(func() { l.held = make(chan struct{}, 1) })
	select {
	case l.held <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Release gives the lock up.
func (l *Lock) Release() { <-l.held }
