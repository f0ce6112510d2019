package table

import (
	"context"
	"sync"
)

// lock is a mutex for which a statement can stop waiting, since its holder may be waiting on a remote store.
type lock struct {
	prepare sync.Once
	held    chan struct{}
}

func (l *lock) acquire(ctx context.Context) error {
	l.prepare.Do(func() { l.held = make(chan struct{}, 1) })
	select {
	case l.held <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *lock) release() { <-l.held }
