package pipeline

import (
	"sync"

	"github.com/emberhouse/emberhouse/sql/vector"
)

// heldBytes is the most that a worker holds back before it waits for its turn.
const heldBytes = 16 << 20

// turns tracks the first morsel of a run that is not finished. The worker that has it has the turn.
type turns struct {
	mutex     sync.Mutex
	changed   sync.Cond
	current   int
	finished  map[int]bool // Those past the current one.
	abandoned bool
}

func (t *turns) finish(morsel int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if morsel != t.current {
		if t.finished == nil {
			t.finished = map[int]bool{}
		}
		t.finished[morsel] = true
		return
	}
	for t.current++; t.finished[t.current]; t.current++ {
		delete(t.finished, t.current)
	}
	t.changed.Broadcast()
}

func (t *turns) abandon() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.abandoned = true
	t.changed.Broadcast()
}

// has reports whether it is a morsel's turn, first waiting for that if asked to, unless the run fails.
func (t *turns) has(morsel int, wait bool) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for wait && t.current != morsel && !t.abandoned {
		if t.changed.L == nil {
			t.changed.L = &t.mutex
		}
		t.changed.Wait()
	}
	return t.current == morsel
}

// InOrder is the operator that lets one worker at a time pass batches on, in the stream's order. The
// consumers after it may therefore share state. A worker that is ahead holds its batches back, within a limit.
func InOrder(w *Worker, next Consumer) Consumer {
	if w.runner.requests == nil {
		return next
	}
	queue := &orderedQueue{worker: w, next: next, arena: w.NewArena()}
	w.afterMorsel = append(w.afterMorsel, func() error {
		if queue.held == nil {
			return nil
		}
		return queue.release()
	})
	return Narrow(w, queue.push)
}

type orderedQueue struct {
	worker *Worker
	next   Consumer
	arena  *vector.Arena
	held   []vector.Batch
	bytes  int
}

func (q *orderedQueue) push(batch vector.Batch) error {
	w := q.worker
	if q.hasRoom() && !w.run.turns.has(w.Morsel-w.run.first, false) {
		kept := batch.Flatten(w.Arena).Clone(q.arena)
		q.held, q.bytes = append(q.held, kept), q.bytes+kept.Size()+kept.Len
		return nil
	}
	if err := q.release(); err != nil {
		return err
	}
	return q.next(batch)
}

// hasRoom reports whether every worker could hold more than this one does.
func (q *orderedQueue) hasRoom() bool {
	held := int64(q.bytes * q.worker.runner.Threads)
	return q.bytes < heldBytes && held < q.worker.runner.Allowance(held)
}

// release waits for the turn, and passes on what is held.
func (q *orderedQueue) release() error {
	w := q.worker
	if !w.run.turns.has(w.Morsel-w.run.first, true) {
		return w.run.err()
	}
	for _, batch := range q.held {
		if err := w.Step(func() error { return q.next(batch) }); err != nil {
			return err
		}
	}
	q.held, q.bytes = nil, 0
	q.arena.Reset()
	return nil
}
