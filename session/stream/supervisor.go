package stream

import (
	"context"
	"sync"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Host is what streams need of an engine.
type Host struct {
	Store  *storage.Store
	Memory *memory.Budget
	// Session returns one that has no client and no user, to work in a transaction as a table's owner.
	Session func(ctx context.Context, tx *storage.Transaction, account *memory.Account) *task.Session
}

// Supervisor has a goroutine for each table that takes in data as it arrives. It goes by what is committed:
// a table that is created, changed or dropped has its goroutine started, replaced or stopped.
// It is safe for concurrent use.
type Supervisor struct {
	host   Host
	cancel context.CancelFunc
	done   sync.WaitGroup

	mutex   sync.Mutex
	runners map[metastore.ID]*runner
}

// NewSupervisor returns one that runs nothing yet.
func NewSupervisor(host Host) *Supervisor {
	return &Supervisor{host: host, cancel: func() {}, runners: map[metastore.ID]*runner{}}
}

// Start runs the streams until [Supervisor.Stop].
func (s *Supervisor) Start(ctx context.Context) {
	ctx, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
	s.done.Go(func() {
		for ctx.Err() == nil {
			select {
			case <-s.reconcile(ctx):
			case <-ctx.Done():
			}
		}
	})
}

// Stop gives up the micro-batches that are running, and waits for that. They are run again after the next start.
func (s *Supervisor) Stop() {
	s.cancel()
	s.done.Wait()
}

// reconcile returns the signal to do so again.
func (s *Supervisor) reconcile(ctx context.Context) <-chan struct{} {
	tx := s.host.Store.Begin(warehouse.ReadCommitted)
	defer tx.Rollback()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for id, r := range s.runners {
		if entry := tx.Entry(id); entry == nil || entry.Object != r.table {
			r.cancel()
			delete(s.runners, id)
		}
	}
	for _, entry := range tx.Entries(func(e *warehouse.Entry) bool {
		return e.Stream.Trigger == metastore.OnArrival && s.runners[e.ID] == nil
	}) {
		r := newRunner(s.host, entry.Object)
		life, cancel := context.WithCancel(ctx)
		s.runners[entry.ID], r.cancel = r, cancel
		s.done.Go(func() { r.run(life) })
	}
	return tx.Later().Definition
}
