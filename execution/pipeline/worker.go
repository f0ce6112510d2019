package pipeline

import (
	"runtime"
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Worker is one goroutine's place in a run. Its scope's arena is scratch space for the batch in hand.
type Worker struct {
	eval.Scope
	// Index is below the number of threads. A sink that spans several runs keeps its state under it.
	Index int
	// Morsel numbers the morsel in hand among all of the statement's. Lower ones come first in the stream's order.
	Morsel int

	runner      *Runner
	run         *run
	afterMorsel []func() error
	cleanups    []func()
	stopwatch
}

// BatchSize is the number of rows that a batch should not exceed.
func (w *Worker) BatchSize() int { return w.runner.BatchSize }

// Progress is the share of the present run's morsels that have been claimed.
func (w *Worker) Progress() float64 {
	return min(float64(w.run.claimed.Load())/float64(w.run.morsels), 1)
}

// Defer runs cleanup when the worker leaves the present run, before those deferred earlier.
func (w *Worker) Defer(cleanup func()) { w.cleanups = append(w.cleanups, cleanup) }

// NewArena returns an arena that lasts until the worker leaves the present run.
func (w *Worker) NewArena() *vector.Arena {
	arena := w.runner.NewArena()
	w.Defer(arena.Free)
	return arena
}

// Step does a batch's worth of work unless the run must stop, and takes back the scratch space that it used.
func (w *Worker) Step(work func() error) error {
	if err := w.run.err(); err != nil {
		return err
	}
	if err := w.runner.Err(); err != nil {
		return err
	}
	mark := w.Arena.Mark()
	err := work()
	w.Arena.Rewind(mark)
	return err
}

// EachBatch cuts total rows into batches, and makes a [Worker.Step] of each.
func (w *Worker) EachBatch(total int, work func(start, n int) error) error {
	return w.InSlices(total, w.BatchSize(), work)
}

// InSlices is [Worker.EachBatch] for batches of the given size.
func (w *Worker) InSlices(total, size int, work func(start, n int) error) error {
	for start := 0; start < total; start += size {
		if err := w.Step(func() error { return work(start, min(size, total-start)) }); err != nil {
			return err
		}
	}
	return nil
}

// PushInSlices gives next a batch's rows, no more at once than most says. The consumer may change that as it learns their size.
func (w *Worker) PushInSlices(batch vector.Batch, most *int, next Consumer) (err error) {
	for start, n := 0, 0; start < batch.Len && err == nil; start += n {
		n = min(*most, batch.Len-start)
		err = w.Step(func() error { return next(batch.Slice(w.Arena, start, n)) })
	}
	return err
}

// Emit pushes any number of rows to next, a batch at a time.
func (w *Worker) Emit(rows vector.Batch, next Consumer) error {
	return w.EachBatch(rows.Len, func(start, n int) error { return next(rows.Slice(w.Arena, start, n)) })
}

// OnStatementGoroutine runs work on the goroutine that called [Runner.Run], and waits for it.
func (w *Worker) OnStatementGoroutine(work func() error) (err error) {
	if w.runner.requests == nil {
		return work()
	}
	var done sync.WaitGroup
	done.Add(1)
	w.runner.requests <- func() {
		defer done.Done()
		defer sqlerr.Recover(&err)
		err = work()
	}
	done.Wait()
	return err
}

func (w *Worker) work(current *run, source Source, sink Sink) {
	w.run, w.afterMorsel, w.cleanups = current, nil, nil
	if err := w.claimMorsels(source, sink); err != nil {
		current.fail(err)
	}
}

func (w *Worker) claimMorsels(source Source, sink Sink) (err error) {
	defer sqlerr.Recover(&err)
	defer func() {
		for _, cleanup := range slices.Backward(w.cleanups) {
			cleanup()
		}
	}()
	w.restart(w.runner.clock.account != nil)
	read := source.Open(w, sink(w))
	for {
		morsel := int(w.run.claimed.Add(1) - 1)
		if morsel >= w.run.morsels {
			return nil
		}
		if source.Backwards {
			morsel = w.run.morsels - 1 - morsel
		}
		w.Morsel = w.run.first + morsel
		if err := w.Step(func() error { return read(morsel) }); err != nil {
			return err
		}
		if err := w.finishMorsel(morsel); err != nil {
			return err
		}
		if busyStatements.Load() > 1 {
			runtime.Gosched() // Statements take turns by the morsel, so that a short one never waits long.
		}
	}
}

func (w *Worker) finishMorsel(morsel int) error {
	if w.afterMorsel == nil {
		return nil
	}
	// Consumers are made from the last to the first, and must finish the other way round.
	for i := len(w.afterMorsel) - 1; i >= 0; i-- {
		if err := w.afterMorsel[i](); err != nil {
			return err
		}
	}
	w.run.turns.finish(morsel)
	return nil
}
