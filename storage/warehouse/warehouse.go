// Package warehouse gives transactions over the catalog and the tables' files.
//
// The committed state is an immutable snapshot in memory. A [Transaction] reads one, with its own
// changes laid over it, and writes new files to a staging folder. Committing goes:
//
//  1. Check the changes against those committed meanwhile.
//  2. Sync the staged files' folder, unless they have [spares], and make the folders that they are bound for.
//  3. Store the changes, with a journal of the moves that they call for. This is the commit point.
//  4. Move new files into their tables' folders, and replaced ones out.
//
// A [File] follows its moves, so readers never notice them, and a replaced file is deleted when the
// last transaction that could see it ends. [Open] makes the moves that a crash left in the journal,
// and then empties the staging folders. Nothing else is ever deleted.
//
// On a remote store nothing moves. A new file is written where it will stay, and the metastore lists it as
// loose until a commit gives it to a table, and again once it is replaced. See looseFiles.
//
// Start reading at [Transaction.Commit].
package warehouse

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// stagingPrefix and a metastore's ID name its staging folder, which so marks the warehouse as its own.
const stagingPrefix = "_emberhouse-"

// Warehouse is a folder of managed tables and the metastore that describes them.
// It is safe for concurrent use.
type Warehouse struct {
	mounts *vfs.Mounts
	// system is the local disk, on which all moves are made.
	system    vfs.FileSystem
	metastore *metastore.Metastore
	// staging is on the local disk: within root, or else beside the metastore.
	root, staging string
	nextID        atomic.Uint32
	// backupLock is the file that a backup locks.
	backupLock string
	budget     *memory.Budget
	deleting   sync.WaitGroup

	// committing is held for a whole commit. Held for reading, it keeps files from moving.
	committing      sync.RWMutex
	journal         journal
	externalStaging map[string]bool
	lastArrival     int64
	held            holds
	spares          spares
	// spareBytes counts the spares in memory, stored or not.
	spareBytes atomic.Int64

	mutex   sync.Mutex // Guards what follows, and is never held across I/O.
	latest  *snapshot
	open    map[*Transaction]bool
	retired []retiredFile // Oldest first.
	loose   *looseFiles
	drawn   map[metastore.ID]int64
}

// retiredFile was replaced by the commit that made version.
type retiredFile struct {
	place   *place
	version uint64
}

// Open opens the warehouse in a folder, and finishes or undoes what a crash left.
// The rows that transactions gather are charged to the budget, which may be nil.
func Open(ctx context.Context, mounts *vfs.Mounts, root, metastorePath string, budget *memory.Budget) (*Warehouse, error) {
	root, err := mounts.For(ctx).Resolve(root)
	if err != nil {
		return nil, vfs.Explain(err)
	}
	store, err := metastore.Open(ctx, metastorePath)
	if err != nil {
		return nil, err
	}
	w := &Warehouse{mounts: mounts, system: mounts.Local, metastore: store, root: root, backupLock: backupLockOf(metastorePath), budget: budget,
		open: map[*Transaction]bool{}, externalStaging: map[string]bool{}, spares: spares{stored: map[*place]storedSpare{}}}
	if err := w.recover(ctx, filepath.Dir(metastorePath)); err != nil {
		return nil, errors.Join(vfs.Explain(err), store.Close())
	}
	return w, nil
}

// Close releases the metastore. Every transaction must have ended.
func (w *Warehouse) Close(ctx context.Context) error {
	w.committing.Lock()
	defer w.committing.Unlock()
	w.loose.close()
	w.deleting.Wait()
	if w.spares.isClosed = true; w.spares.timer != nil {
		w.spares.timer.Stop()
	}
	err := w.tidy(ctx)
	if err == nil {
		err = w.settleAll(ctx)
	}
	return errors.Join(vfs.Explain(err), w.metastore.Close())
}

// Root is the warehouse's folder, as an absolute path without links.
func (w *Warehouse) Root() string { return w.root }

// NewID returns an ID that no object has had.
func (w *Warehouse) NewID() metastore.ID { return metastore.ID(w.nextID.Add(1) - 1) }

// Draw takes n values from a sequence, and returns how many were taken before.
// As in PostgreSQL, a rollback does not give them back.
func (w *Warehouse) Draw(sequence metastore.ID, n int) int64 {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	before := w.drawn[sequence]
	w.drawn[sequence] += int64(n)
	return before
}

func (w *Warehouse) current() *snapshot {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.latest
}

// release ends a transaction, and deletes the files that only it could still see.
func (w *Warehouse) release(t *Transaction) {
	w.mutex.Lock()
	delete(w.open, t)
	unseen, leftovers := w.takeUnseen(), w.loose.takeLeftovers()
	w.mutex.Unlock()
	if len(unseen)+len(leftovers) > 0 && w.isBackingUp() {
		w.loose.postpone(leftovers...)
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.retired = append(unseen, w.retired...)
		return
	}
	w.loose.sweep(leftovers, 0)
	places := make([]*place, len(unseen))
	for i, file := range unseen {
		places[i] = file.place
	}
	w.discard(places...)
}

func (w *Warehouse) takeUnseen() (unseen []retiredFile) {
	if len(w.retired) == 0 {
		return nil
	}
	oldest := w.latest.version
	for t := range w.open {
		oldest = min(oldest, t.began)
	}
	count := 0
	for count < len(w.retired) && w.retired[count].version <= oldest {
		count++
	}
	unseen, w.retired = w.retired[:count:count], w.retired[count:]
	return unseen
}
