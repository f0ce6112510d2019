// Package team spreads the building of one large structure, such as an index, over a statement's workers.
//
// Work is split by rows with [Team.Ranges], or by where each row goes with [Team.Deal], so that no two
// workers write to the same place and none needs a lock.
package team

import (
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	// leastRows are worth waking a worker for.
	leastRows = 16 << 10
	// maxShares bounds the workers that are dealt rows, since each of them looks at all.
	maxShares = 16
	batchRows = vector.DefaultBatchSize
)

// Task is one of several pieces of work. Its scratch space lasts until it returns.
type Task func(scratch *vector.Arena, i int) error

// Team is some workers.
type Team struct {
	Size int
	// Run does tasks 0 to n-1, perhaps at the same time.
	Run func(n int, task Task) error
	// Err reports that the work must stop.
	Err func() error
}

// Alone returns the team of only the caller's goroutine.
func Alone(account *memory.Account, err func() error) Team {
	return Team{Size: 1, Err: err, Run: func(n int, task Task) (err error) {
		scratch := vector.NewArena(account)
		defer scratch.Free()
		for i := 0; i < n && err == nil; i++ {
			err = task(scratch, i)
		}
		return err
	}}
}

// Ranges calls work for each batch of total rows.
func (t Team) Ranges(total int, work func(scratch *vector.Arena, start, n int)) error {
	tasks := max(min(total/leastRows, 4*t.Size), 1)
	return t.Run(tasks, func(scratch *vector.Arena, i int) error {
		return t.batches(scratch, total*i/tasks, total*(i+1)/tasks, func(start, n int) { work(scratch, start, n) })
	})
}

func (t Team) batches(scratch *vector.Arena, start, end int, work func(start, n int)) error {
	for mark := scratch.Mark(); start < end; start += batchRows {
		if err := t.Err(); err != nil {
			return err
		}
		work(start, min(batchRows, end-start))
		scratch.Rewind(mark)
	}
	return nil
}

// Share is one worker's part of a [Team.Deal]: the rows whose places are in [Low, High).
type Share struct {
	Number, Low, High int
	Scratch           *vector.Arena

	team   Team
	places []int32
	isAll  bool
}

// Shares is the most that [Team.Deal] makes.
func (t Team) Shares() int { return min(t.Size, maxShares) }

// Deal splits rows by their places, which are below limit. Shares begin at multiples of step.
func (t Team) Deal(places []int32, limit, step int, work func(Share) error) error {
	steps := (limit + step - 1) / step
	shares := max(min(t.Shares(), len(places)/leastRows, steps), 1)
	return t.Run(shares, func(scratch *vector.Arena, i int) error {
		low, high := steps*i/shares*step, min(steps*(i+1)/shares*step, limit)
		return work(Share{Number: i, Low: low, High: high, Scratch: scratch, team: t, places: places, isAll: shares == 1})
	})
}

// Each visits the share's rows in order, a batch at a time. The rows count from start, and places has each one's.
func (s Share) Each(visit func(start int, rows vector.Selection, places []int32)) error {
	return s.team.batches(s.Scratch, 0, len(s.places), func(start, n int) {
		places, rows := s.places[start:start+n], vector.Selection{}
		if !s.isAll {
			isOwn := vector.Make[bool](s.Scratch, n)
			kernel.InRange(isOwn, places, int32(s.Low), int32(s.High-1))
			rows = vector.Select(s.Scratch, isOwn)
		}
		if rows.Len(n) > 0 {
			visit(start, rows, rows.Numbers(s.Scratch, places))
		}
	})
}
