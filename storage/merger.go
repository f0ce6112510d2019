package storage

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/edit"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// leastMergePause is the rest between rounds of merging. It is longer after a long round.
const leastMergePause = time.Second

// merger merges the small files of the managed tables that are being written, in the background.
type merger struct {
	store  *Store
	budget *memory.Budget
	cancel context.CancelFunc
	done   sync.WaitGroup
	wake   chan struct{}

	mutex sync.Mutex
	due   map[metastore.ID]bool
}

func startMerger(ctx context.Context, store *Store, budget *memory.Budget) *merger {
	m := &merger{store: store, budget: budget, wake: make(chan struct{}, 1), due: map[metastore.ID]bool{}}
	ctx, m.cancel = context.WithCancel(context.WithoutCancel(ctx))
	m.done.Go(func() { m.run(ctx) })
	return m
}

func (m *merger) stop() {
	m.cancel()
	m.done.Wait()
}

// consider notes which of some tables may be worth merging.
func (m *merger) consider(written []*warehouse.Entry) {
	for _, entry := range written {
		if edit.IsMergedUnasked(m.store.Warehouse, entry) && len(entry.Files) >= edit.CrowdedFiles {
			m.add(entry.ID)
		}
	}
}

func (m *merger) add(id metastore.ID) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.due[id] = true
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

func (m *merger) takeDue() []metastore.ID {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	defer clear(m.due)
	return slices.Collect(maps.Keys(m.due))
}

func (m *merger) run(ctx context.Context) {
	const restFactor = 4
	for pause := leastMergePause; await(ctx, m.wake) && await(ctx, time.After(pause)); {
		start := time.Now()
		for _, id := range m.takeDue() {
			if again, err := m.store.MergeCrowded(ctx, id, m.budget); again {
				m.add(id)
			} else if err != nil && ctx.Err() == nil {
				slog.Warn("small files could not be merged", "table", id, "error", err)
			}
		}
		pause = max(leastMergePause, restFactor*time.Since(start))
	}
}

func await[T any](ctx context.Context, event <-chan T) (happened bool) {
	select {
	case <-event:
		return true
	case <-ctx.Done():
		return false
	}
}

// MergeCrowded makes one attempt to merge a managed table's small files, as is done in the background.
// It reports whether to try again: it gave way to another transaction, or there may be more to merge.
func (s *Store) MergeCrowded(ctx context.Context, id metastore.ID, budget *memory.Budget) (again bool, err error) {
	defer sqlerr.Recover(&err)
	tx, account := s.Begin(warehouse.Yielding), budget.Open()
	defer account.Close()
	defer tx.Rollback()
	if tx.Entry(id) == nil {
		return false, nil
	}
	if tx.IsInTheWay(id) {
		return true, nil
	}
	editor := s.Edit(tx, id, account).WithThreads(1)
	if err := editor.CompactCrowded(ctx); err != nil || !tx.HasChanges() {
		return err == nil && editor.HasRestingFiles(), err
	}
	if err := tx.Commit(ctx); !sqlerr.Is(err, sqlerr.SerializationFailure) {
		return err == nil, err
	}
	return true, nil
}
