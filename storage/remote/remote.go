// Package remote has what the connectors to other systems share: reading their [Options], and waiting
// for a [Source] so that every failure names it. The connectors are packages jdbc and search, below it.
package remote

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Source is another system, as errors speak of it.
type Source struct {
	// Name has no password in it.
	Name string
	// Patience is the longest wait for one answer. Zero means no limit.
	Patience time.Duration
}

// Call asks the source one thing.
func (s Source) Call(ctx context.Context, ask func(context.Context) error) error {
	exchange := s.Begin(ctx)
	defer exchange.End()
	return exchange.Wait(ask)
}

// Exchange is a request whose answer comes in pieces.
type Exchange struct {
	source Source
	ctx    context.Context //nolint:containedctx // It is the request's.
	cancel context.CancelCauseFunc
}

// Begin starts an exchange, which the caller ends.
func (s Source) Begin(ctx context.Context) *Exchange {
	ctx, cancel := context.WithCancelCause(ctx)
	return &Exchange{s, ctx, cancel}
}

// End cancels whatever the source is still doing for the exchange.
func (e *Exchange) End() { e.cancel(nil) }

var errImpatient = errors.New("no answer")

// Wait waits for one piece. The time between two waits is not the source's, and does not count.
func (e *Exchange) Wait(ask func(context.Context) error) error {
	if e.source.Patience > 0 {
		defer time.AfterFunc(e.source.Patience, func() { e.cancel(errImpatient) }).Stop()
	}
	err := ask(e.ctx)
	switch {
	case err == nil:
		return nil
	case errors.Is(context.Cause(e.ctx), errImpatient):
		return e.source.Blame(fmt.Errorf("%w within %s", errImpatient, e.source.Patience))
	case errors.Is(e.ctx.Err(), context.DeadlineExceeded):
		return sqlerr.New(sqlerr.QueryCanceled, "canceling statement due to statement timeout, while waiting for %s", e.source.Name)
	case e.ctx.Err() != nil:
		return e.ctx.Err()
	}
	return e.source.Blame(err)
}

// Blame names the source in an error. One that has no SQLSTATE is taken for a broken connection.
func (s Source) Blame(err error) error {
	failure := &sqlerr.Error{State: sqlerr.ConnectionFailure, Message: err.Error()}
	if known := (*sqlerr.Error)(nil); errors.As(err, &known) {
		*failure = *known
	}
	failure.Message, failure.Position = s.Name+": "+secret.URLs(failure.Message), 0
	return failure
}
