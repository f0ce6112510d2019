// Package cursor hands out a query's rows on demand, for FETCH and for a portal that is read a few rows at a time.
//
// The query is a coroutine that waits inside its emit, so its batch stays on loan and nothing is copied. A cursor
// belongs to one goroutine. Start reading at [Open], then [Cursor.Forward].
package cursor

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Emit takes rows, each batch on loan.
type Emit = func(vector.Batch) error

// A Cursor is a place among the rows of a query. The zero value has no rows.
type Cursor struct {
	columns []types.Type
	// next is nil once batch holds all that is left.
	next   func() (vector.Batch, error, bool)
	stop   func()
	cancel context.CancelFunc

	batch vector.Batch
	// offset is how much of batch has been handed out.
	offset int
	// position is the number of the current row, from 1. After the last row it is one more.
	position int64
	pastEnd  bool
	// scrolls says that batch holds every row.
	scrolls bool

	account *memory.Account
	arena   *vector.Arena
}

var errClosed = errors.New("the cursor was closed")

// Open readies a query, which starts when its first row is asked for and may run until life ends. Rows that
// are read ahead are charged to the account, which the cursor closes.
func Open(life context.Context, account *memory.Account, columns []types.Type, query func(context.Context, Emit) error) *Cursor {
	ctx, cancel := context.WithCancel(life)
	c := &Cursor{columns: columns, cancel: cancel, account: account, arena: vector.NewArena(account)}
	c.next, c.stop = iter.Pull2(func(yield func(vector.Batch, error) bool) {
		err := query(ctx, func(batch vector.Batch) error {
			if !yield(batch, nil) {
				return errClosed
			}
			return nil
		})
		if err != nil {
			yield(vector.Batch{}, err)
		}
	})
	return c
}

// Over returns a cursor before the first row of a batch.
func Over(rows vector.Batch) *Cursor { return &Cursor{batch: rows} }

// IsRunning reports whether the query may still read its tables.
func (c *Cursor) IsRunning() bool { return c.next != nil }

// Close stops the query and frees the rows.
func (c *Cursor) Close() {
	if c.arena != nil {
		c.cancel()
		c.stop()
		c.arena.Free()
		c.account.Close()
	}
	*c = Cursor{}
}

// advance replaces the batch with the query's next. Cancelling ctx cancels the query.
func (c *Cursor) advance(ctx context.Context) error {
	defer context.AfterFunc(ctx, c.cancel)()
	batch, err, more := c.next()
	c.batch, c.offset = batch, 0
	switch {
	case err != nil: // It stays failed, so that no later fetch takes the missing rows for the end.
		c.stop()
		c.next = func() (vector.Batch, error, bool) {
			return vector.Batch{}, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "the cursor's query has failed"), true
		}
		return cmp.Or(ctx.Err(), err)
	case !more:
		c.next = nil
	}
	return nil
}

// Forward hands out up to count rows.
func (c *Cursor) Forward(ctx context.Context, count int64, emit Emit) (rows int64, err error) {
	for rows < count && err == nil && !c.pastEnd {
		switch n := int(min(count-rows, int64(c.batch.Len-c.offset))); {
		case n > 0:
			err = emit(c.batch.Slice(nil, c.offset, n))
			rows, c.offset, c.position = rows+int64(n), c.offset+n, c.position+int64(n)
		case c.IsRunning():
			err = c.advance(ctx)
		default:
			c.position, c.pastEnd = c.position+1, true
		}
	}
	return rows, err
}

// ReadAhead runs the query to its end, and keeps the rows that are left.
func (c *Cursor) ReadAhead(ctx context.Context) error {
	if !c.IsRunning() {
		return nil
	}
	rest, position := NewCollector(c.arena, c.columns), c.position
	_, err := c.Forward(ctx, math.MaxInt64, func(batch vector.Batch) error { return cmp.Or(rest.Rows(batch), c.account.Err()) })
	if err == nil {
		c.batch, c.offset, c.position, c.pastEnd = rest.Batch(), 0, position, false
	}
	return err
}

// Scroll lets a cursor that has not moved go backward too, for which it reads every row now.
func (c *Cursor) Scroll(ctx context.Context) error {
	c.scrolls = true
	return c.ReadAhead(ctx)
}

// Fetch moves as FETCH does, and hands out the rows that it lands on or passes.
func (c *Cursor) Fetch(ctx context.Context, direction ast.FetchDirection, count int64, emit Emit) (int64, error) {
	count = max(count, -math.MaxInt64)
	if direction == ast.Backward {
		direction, count = ast.Forward, -count
	}
	target := c.position + min(count, math.MaxInt64-c.position)
	switch {
	case direction == ast.Absolute && count < 0:
		target = int64(c.batch.Len) + 1 + count
	case direction == ast.Absolute:
		target = count
	case direction == ast.Forward && count > 0:
		return c.Forward(ctx, count, emit)
	}
	if !c.scrolls && (count < 0 || target <= c.position) {
		return 0, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "cursor can only scan forward").
			WithHint("Declare it with SCROLL option to enable backward scan.")
	}
	if direction == ast.Forward && count < 0 {
		return c.backward(max(target, 0), emit)
	}
	if target < 1 {
		c.seek(0)
		return 0, nil
	}
	if c.scrolls {
		c.seek(0)
	}
	if _, err := c.Forward(ctx, target-1-c.position, Discard); err != nil {
		return 0, err
	}
	return c.Forward(ctx, 1, emit)
}

// backward hands out the rows before the current one, down to target.
func (c *Cursor) backward(target int64, emit Emit) (int64, error) {
	var rows []int32
	for number := c.position - 1; number >= max(target, 1); number-- {
		rows = append(rows, int32(number-1))
	}
	if c.seek(target); len(rows) == 0 {
		return 0, nil
	}
	return int64(len(rows)), emit(c.batch.Take(nil, rows))
}

// seek puts a cursor that scrolls on a row, or before the first.
func (c *Cursor) seek(position int64) {
	c.position, c.offset, c.pastEnd = position, int(position), false
}

// Discard is an [Emit] for rows that nobody wants.
func Discard(vector.Batch) error { return nil }
