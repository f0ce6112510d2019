package memory

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

const (
	// smallUse is what any statement may hold without waiting, so that a busy server can still be looked at.
	smallUse = 2 << 20
	// pause is how long a statement sleeps between looks at the line.
	pause = 5 * time.Millisecond
	// A statement that has not asked for the turn in lease is taken to be waiting for its client, and loses it.
	lease = time.Second
	// patience is how long others wait when such statements hold so much that none can be passed.
	patience = time.Minute
)

// line has the statements that lack room, in the order that they came. The first has the turn.
type line struct {
	mutex    sync.Mutex
	accounts []*Account
}

// ErrCrowdedOut tells a statement that [Account.AllowRestart] was called for to give its memory up and start again.
var ErrCrowdedOut = errors.New("other statements need the memory")

// AwaitTurn is called between batches, and returns when the statement may go on. While the budget is overdrawn
// only one statement at a time does, with so small an [Account.Allowance] that it spills all that it can.
func (a *Account) AwaitTurn(ctx context.Context) error {
	for a != nil && a.Err() == nil {
		if a.hasRoom() {
			a.LeaveLine()
			break
		}
		if hasTurn, err := a.budget.queue(a); hasTurn || err != nil {
			return err
		}
		if a.isInTheWay() {
			a.restart.CompareAndSwap(mayRestart, mustRestart)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
	return a.Err()
}

// hasRoom keeps a newcomer out while others hold half of the budget, since they have yet to grow.
func (a *Account) hasRoom() bool {
	used, all, limit := a.used.Load(), a.budget.inAccounts.Load(), a.budget.limit
	if a.isSmall() && !a.admitted.Load() { // One that is in line must first have grown on its turn, or all would come in at once.
		return !a.inLine.Load()
	}
	if !a.admitted.Load() && all-used <= limit/2 {
		a.admitted.Store(true)
	}
	return a.admitted.Load() && (all <= limit || a.isSmall())
}

func (a *Account) isSmall() bool { return a.used.Load() <= min(smallUse, a.budget.limit/16) }

// isInTheWay reports whether a statement that must wait had better do so without its memory: it has barely begun, or
// the budget is well overdrawn.
func (a *Account) isInTheWay() bool {
	limit := a.budget.limit
	return !a.isSmall() && (!a.admitted.Load() || a.budget.inAccounts.Load() > limit+limit/8)
}

// JoinLine makes a statement that is known to need room wait for its turn before it takes any.
func (a *Account) JoinLine() {
	if a != nil {
		_, _ = a.budget.queue(a) // [Account.AwaitTurn] asks again.
	}
}

// queue puts an account in line, and reports whether it has the turn.
func (b *Budget) queue(a *Account) (hasTurn bool, err error) {
	b.line.mutex.Lock()
	defer b.line.mutex.Unlock()
	if a.lastAsked = time.Now(); !a.inLine.Swap(true) {
		b.line.accounts = append(b.line.accounts, a)
	}
	first := b.line.accounts[0]
	switch idle := a.lastAsked.Sub(first.lastAsked); {
	case idle > lease && b.inAccounts.Load() <= 2*b.limit:
		b.line.remove(first)
	case idle > patience:
		return false, sqlerr.New(sqlerr.OutOfMemory, "out of memory: statements whose clients are not reading hold the budget of %d MiB", b.limit>>20).
			WithHint("Close open cursors, or start the server with a larger --memory.")
	}
	return b.line.accounts[0] == a, nil
}

func (l *line) remove(a *Account) {
	a.inLine.Store(false)
	l.accounts = slices.DeleteFunc(l.accounts, func(other *Account) bool { return other == a })
}

// LeaveLine gives up the turn, or the wait for it, and keeps the memory.
func (a *Account) LeaveLine() {
	if a != nil && a.inLine.Load() {
		a.budget.line.mutex.Lock()
		defer a.budget.line.mutex.Unlock()
		a.budget.line.remove(a)
	}
}

// The states of [Account.restart].
const (
	cannotRestart int32 = iota
	mayRestart
	mustRestart
)

// AllowRestart says that nothing is lost if the statement starts again. It then gets [ErrCrowdedOut] in place
// of waiting with memory that the one whose turn it is needs.
func (a *Account) AllowRestart() { a.restart.Store(mayRestart) }

// ForbidRestart undoes [Account.AllowRestart], or returns [ErrCrowdedOut] if it is too late.
func (a *Account) ForbidRestart() error {
	a.restart.CompareAndSwap(mayRestart, cannotRestart)
	return a.Err()
}
