package pipeline

import (
	"cmp"
	"context"
	"math"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/team"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// batchesPerMorsel sizes the morsels of rows that are already in memory.
const batchesPerMorsel = 4

// workerBytes is how much of the budget it takes to afford a thread, with its pages, batches and spill buffers.
const workerBytes = 48 << 20

// busyStatements counts the runners that are open.
var busyStatements atomic.Int32

// Resources are what a statement may use.
type Resources struct {
	Threads, BatchSize int
	Memory             *memory.Account
	// OperatorMemory, if not zero, is the most that an operator holds before it spills, however much is free.
	OperatorMemory int64
	// Operators spill to SpillFolder in Files. Without those they fail when memory runs out.
	Files       vfs.FileSystem
	SpillFolder string
	// Meter may be nil.
	Meter *plan.Meter
}

// Runner runs one statement's pipelines, one at a time. Its methods belong to the statement's goroutine.
type Runner struct {
	Resources

	scope   eval.Scope
	workers []*Worker
	// sharers is the number of workers that may run an operator at once, in this runner or beside it.
	sharers int
	// morsels counts those of all runs so far.
	morsels int
	// requests carries work from workers to the statement's goroutine while that waits for them.
	requests chan func()
	clock    clock
	// spiller is the node whose work this runner does apart, if that is measured.
	spiller *plan.Measurement
}

// NewRunner returns a runner whose workers each get the scope, with an arena of their own.
func NewRunner(scope eval.Scope, resources Resources) *Runner {
	busyStatements.Add(1)
	resources.Memory.Follow(scope.Context)
	resources.Threads = int(min(int64(resources.Threads), max(resources.Memory.Limit()/workerBytes, 1)))
	return &Runner{Resources: resources, scope: scope, workers: make([]*Worker, resources.Threads), sharers: resources.Threads}
}

// Close frees the workers' memory.
func (r *Runner) Close() {
	busyStatements.Add(-1)
	r.freeWorkers()
}

func (r *Runner) freeWorkers() {
	for _, w := range r.workers {
		if w != nil {
			w.Arena.Free()
		}
	}
}

// Allowance is how much an operator that holds some bytes now may hold in all before it should spill.
func (r *Runner) Allowance(held int64) int64 {
	if r.Files == nil {
		return math.MaxInt64
	}
	return min(r.Memory.Allowance(held), cmp.Or(r.OperatorMemory, math.MaxInt64))
}

// Share is what one worker of an operator that holds nothing yet may hold.
func (r *Runner) Share() int64 { return r.Allowance(0) / int64(r.sharers) }

// IsFull reports whether an operator should spill, if each of its workers has as much as this arena.
func (r *Runner) IsFull(a *vector.Arena) bool { return r.isTooMuch(a.Size()) }

func (r *Runner) isTooMuch(bytesEach int64) bool {
	held := bytesEach * int64(r.sharers)
	return held > r.Allowance(held)
}

// NewArena returns an arena that is charged to the statement. The caller frees it.
func (r *Runner) NewArena() *vector.Arena { return vector.NewArena(r.Memory) }

// Scope returns the statement's scope over the given arena.
func (r *Runner) Scope(a *vector.Arena) eval.Scope {
	scope := r.scope
	scope.Arena = a
	return scope
}

// Context is done once the statement is cancelled. Work that gives memory back looks at it, since [Runner.Err] may wait for some.
func (r *Runner) Context() context.Context { return r.scope.Context }

// Err reports that the statement was cancelled or has run out of memory. It first waits while others have the memory.
func (r *Runner) Err() error {
	if err := r.scope.Context.Err(); err != nil {
		return err
	}
	return r.Memory.AwaitTurn(r.scope.Context)
}

func (r *Runner) worker(index int) *Worker {
	if r.workers[index] == nil {
		r.workers[index] = &Worker{Scope: r.Scope(r.NewArena()), Index: index, runner: r}
	}
	return r.workers[index]
}

// run is what the workers of one pipeline share.
type run struct {
	first, morsels int
	claimed        atomic.Int64
	turns          turns
	failure        atomic.Pointer[error]
	// callOthers is nil unless the source starts alone.
	callOthers func()
}

func (r *run) fail(err error) {
	r.failure.CompareAndSwap(nil, &err)
	r.turns.abandon()
}

func (r *run) err() error {
	if failure := r.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// Run pushes all of a source into a sink. A single morsel runs on the caller's goroutine.
func (r *Runner) Run(source Source, sink Sink) error {
	if source.Morsels == 0 {
		r.follow(source, nil)
		return r.Err()
	}
	r.clock.pause()
	defer r.clock.resume()
	current := &run{first: r.morsels, morsels: source.Morsels}
	r.morsels += source.Morsels
	r.follow(source, current)
	if workers := min(source.Morsels, len(r.workers)); workers == 1 {
		r.worker(0).work(current, source, sink)
	} else if source.StartsAlone {
		r.runAloneAtFirst(workers, current, source, sink)
	} else {
		r.runParallel(workers, current, source, sink)
	}
	return current.err()
}

func (r *Runner) runParallel(workers int, current *run, source Source, sink Sink) {
	requests := make(chan func())
	r.requests = requests
	var running atomic.Int32
	running.Store(int32(workers))
	for i := range workers {
		w := r.worker(i)
		go func() {
			if w.work(current, source, sink); running.Add(-1) == 0 {
				close(requests)
			}
		}()
	}
	for request := range requests {
		request()
	}
	r.requests = nil
}

// Parallel runs task(0) to task(n-1) on the workers.
func (r *Runner) Parallel(n int, task func(w *Worker, i int) error) error {
	source := Source{Morsels: n, Open: func(w *Worker, _ Consumer) func(int) error {
		return func(i int) error {
			defer w.Charge(r.clock.account)
			return task(w, i)
		}
	}}
	return r.Run(source, Discard)
}

// Team returns the workers, for code that knows nothing of pipelines.
func (r *Runner) Team() team.Team {
	return team.Team{Size: r.Threads, Err: r.Err, Run: func(n int, task team.Task) error {
		return r.Parallel(n, func(w *Worker, i int) error { return task(w.Arena, i) })
	}}
}

// Apart runs n jobs at the same time. Each may run pipelines into the sink, on a runner of one thread.
func (r *Runner) Apart(n int, sink Sink, job func(r *Runner, i int, sink Sink) error) error {
	return r.Run(Source{Morsels: n, Open: func(w *Worker, next Consumer) func(int) error {
		alone := &Runner{Resources: r.Resources, scope: r.scope, workers: make([]*Worker, 1), sharers: r.sharers}
		alone.Threads, alone.spiller = 1, cmp.Or(r.clock.account, r.spiller)
		w.Defer(alone.freeWorkers)
		forward := func(batch vector.Batch) error { return w.Step(func() error { return next(batch) }) }
		return func(i int) error { return job(alone, i, func(*Worker) Consumer { return forward }) }
	}}, sink)
}

// Ranges returns a source of n rows, whose batches come from read.
func (r *Runner) Ranges(n int, open func(w *Worker) func(start, n int) (vector.Batch, error)) Source {
	return r.RangesUpTo(n, n, open)
}

// RangesUpTo is [Runner.Ranges] with at most so many rows in a morsel, for rows that are much work.
func (r *Runner) RangesUpTo(n, most int, open func(w *Worker) func(start, n int) (vector.Batch, error)) Source {
	size := max(min(r.morselRows(n), most), 1)
	return Source{Morsels: n/size + min(n%size, 1), Open: func(w *Worker, next Consumer) func(int) error {
		read := open(w)
		return func(morsel int) error {
			return w.EachBatch(min(size, n-morsel*size), func(start, n int) error {
				batch, err := read(morsel*size+start, n)
				if err != nil || batch.Len == 0 {
					return err
				}
				return next(batch)
			})
		}
	}}
}

// morselRows cuts n rows finely enough that every worker gets some, and that all end at about the same time.
func (r *Runner) morselRows(n int) int {
	const morselsPerWorker, leastRows = 4, 1024
	largest := r.BatchSize * batchesPerMorsel
	if r.Threads == 1 {
		return largest
	}
	return min(max(n/(morselsPerWorker*r.Threads)+1, leastRows), largest)
}

// Stream returns a stream of rows that are in memory.
func (r *Runner) Stream(rows vector.Batch) Stream {
	source := r.Ranges(rows.Len, func(w *Worker) func(start, n int) (vector.Batch, error) {
		return func(start, n int) (vector.Batch, error) { return rows.Slice(w.Arena, start, n), nil }
	})
	return func(sink Sink) error { return r.Run(source, sink) }
}
