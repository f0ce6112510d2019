// Package memory keeps queries and the column cache inside one budget, and recycles large buffers.
//
// A [Budget] belongs to the engine. Each statement opens an [Account] on it, and allocates through
// an [Arena] for each goroutine. Allocation never fails: between batches, operators call
// [Account.AwaitTurn], which holds a statement back while others have the room, and fails it only if
// it would not fit by itself.
package memory

import (
	"context"
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Budget is the memory that all queries and the cache share. It is safe for concurrent use.
type Budget struct {
	limit int64
	used  atomic.Int64
	// inAccounts is the part of used that statements hold, and so cannot be reclaimed.
	inAccounts atomic.Int64
	// garbage is what has been given up for statements since the last collection that they asked for.
	garbage atomic.Int64
	reclaim atomic.Pointer[func(bytes int64)]
	line    line
}

// leastGarbage is too little to be worth a collection.
const leastGarbage = 32 << 20

// NewBudget returns a budget of limit bytes.
func NewBudget(limit int64) *Budget { return &Budget{limit: limit} }

// Limit is the budget's size in bytes.
func (b *Budget) Limit() int64 { return b.limit }

// Used is the number of bytes that are charged now.
func (b *Budget) Used() int64 { return b.used.Load() }

// OnPressure names the function that gives memory back, through [Budget.Release], when a query needs it.
func (b *Budget) OnPressure(reclaim func(bytes int64)) { b.reclaim.Store(&reclaim) }

// TryCharge takes bytes only if they are free. The cache uses it, since it must never push a query out.
func (b *Budget) TryCharge(bytes int64) bool {
	if used := b.used.Add(bytes); used <= b.limit {
		b.garbage.Add(pool.shrinkTo(b.limit - used))
		return true
	}
	b.used.Add(-bytes)
	return false
}

// Release gives bytes back.
func (b *Budget) Release(bytes int64) { b.used.Add(-bytes) }

// charge takes bytes for a statement whether or not they are free.
func (b *Budget) charge(bytes int64) {
	held, used := b.inAccounts.Add(bytes), b.used.Add(bytes)
	var freed int64
	if reclaim, excess := b.reclaim.Load(), min(used-b.limit, used-held); reclaim != nil && excess > 0 {
		(*reclaim)(excess)
		freed = max(used-b.used.Load(), 0)
	}
	// Idle buffers are not charged, but they must not take the process past the budget either. Once statements
	// have, a few stay, or the one whose turn it is would make garbage of every buffer that it uses.
	room := b.limit - b.used.Load()
	if held > b.limit {
		room = b.limit / 16
	}
	if freed += pool.shrinkTo(room); freed > 0 && b.garbage.Add(freed) > max(b.limit/16, leastGarbage) {
		b.garbage.Store(0)
		runtime.GC() // Left to itself, the collector would start only after the caller had allocated on top of the garbage.
	}
}

// Account is one statement's share of a budget. It is safe for concurrent use. A nil account counts nothing.
type Account struct {
	budget    *Budget
	used      atomic.Int64
	peak      atomic.Int64
	overdrawn atomic.Bool
	// admitted says that there was room for the statement when it came, or has been since.
	admitted atomic.Bool
	restart  atomic.Int32
	// statement is done once the statement is cancelled.
	statement atomic.Pointer[context.Context]
	// inLine and lastAsked change under the line's mutex.
	inLine    atomic.Bool
	lastAsked time.Time
}

// Open starts an account, which the caller closes. A nil budget gives a nil account.
func (b *Budget) Open() *Account {
	if b == nil {
		return nil
	}
	return &Account{budget: b}
}

// Follow names the statement's context, so that [Extend] need not finish moving a large buffer after a cancel.
func (a *Account) Follow(ctx context.Context) {
	if a != nil {
		a.statement.Store(&ctx)
	}
}

func (a *Account) isCancelled() bool {
	if a == nil {
		return false
	}
	ctx := a.statement.Load()
	return ctx != nil && (*ctx).Err() != nil
}

// Charge counts bytes that are now in use.
func (a *Account) Charge(bytes int64) {
	if a == nil {
		return
	}
	used := a.used.Add(bytes)
	for peak := a.peak.Load(); used > peak && !a.peak.CompareAndSwap(peak, used); {
		peak = a.peak.Load()
	}
	if used > a.budget.limit {
		a.overdrawn.Store(true)
	}
	a.budget.charge(bytes)
}

// Release counts bytes that are no longer in use.
func (a *Account) Release(bytes int64) {
	if a != nil {
		a.used.Add(-bytes)
		a.budget.inAccounts.Add(-bytes)
		a.budget.Release(bytes)
	}
}

// Allowance is how much an operator that holds some bytes now may hold in all before it should spill. It is
// a quarter of what others have left, since finishing with its rows can take three times as much again.
func (a *Account) Allowance(held int64) int64 {
	if a == nil {
		return math.MaxInt64
	}
	const leastShare = 64
	limit := a.budget.limit
	return max((limit-a.budget.inAccounts.Load()+held)/4, limit/leastShare)
}

// Limit is the size of the whole budget.
func (a *Account) Limit() int64 {
	if a == nil {
		return math.MaxInt64
	}
	return a.budget.limit
}

// Peak is the most that was charged at one time.
func (a *Account) Peak() int64 {
	if a == nil {
		return 0
	}
	return a.peak.Load()
}

// Err reports that the statement has needed more than the whole budget, or has been told to start again.
func (a *Account) Err() error {
	switch {
	case a == nil:
	case a.overdrawn.Load():
		return sqlerr.New(sqlerr.OutOfMemory, "out of memory: the statement does not fit in the budget of %d MiB", a.budget.limit>>20).
			WithHint("Start the server with a larger --memory, or make the statement hold fewer rows.")
	case a.restart.Load() == mustRestart:
		return ErrCrowdedOut
	}
	return nil
}

// Close releases whatever is still charged.
func (a *Account) Close() {
	if a != nil {
		a.Release(a.used.Load())
		a.LeaveLine()
	}
}
