package warehouse

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// sharedSuffix ends the name of a folder that another engine reads or writes. It holds nothing of value after a restart.
const sharedSuffix = ".shared"

// sharedRoot is within the warehouse, even a remote one, so that whoever sees the tables sees it.
func (w *Warehouse) sharedRoot() string { return vfs.Join(w.root, filepath.Base(w.staging)) }

// SharedFolder names a new folder for another engine to use, which the caller then removes.
func (w *Warehouse) SharedFolder(ctx context.Context) (folder string, remove func()) {
	folder = vfs.Join(w.sharedRoot(), uniqueName("", sharedSuffix))
	return folder, func() { w.removeShared(context.WithoutCancel(ctx), folder) }
}

func (w *Warehouse) removeShared(ctx context.Context, folder string) {
	if err := removeTree(w.mounts.For(ctx), folder); err != nil {
		slog.Warn("a staging folder could not be removed, and is left for the next start", "error", err)
	}
}

func (w *Warehouse) removeSharedFolders(ctx context.Context) {
	leftovers, _ := w.mounts.For(ctx).List(w.sharedRoot()) // They only take up room, and the next start looks again.
	for _, leftover := range leftovers {
		if strings.HasSuffix(leftover.Name, sharedSuffix) {
			w.removeShared(ctx, vfs.Join(w.sharedRoot(), leftover.Name))
		}
	}
}

func removeTree(system vfs.FileSystem, folder string) error {
	children, err := system.List(folder)
	if isMissing(err) {
		return nil
	}
	for _, child := range children {
		if path := vfs.Join(folder, child.Name); child.IsFolder && !child.IsLink {
			err = errors.Join(err, removeTree(system, path))
		} else {
			err = errors.Join(err, system.Remove(path))
		}
	}
	if removal := system.Remove(folder); !isMissing(removal) {
		err = errors.Join(err, removal)
	}
	return err
}

// Link gives a local file of the warehouse a second name, which stays when the file is moved or deleted.
func (f *File) Link(path string) error {
	f.place.mutex.RLock()
	defer f.place.mutex.RUnlock()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil { //nolint:gosec // The umask and the warehouse's own mode decide.
		return vfs.Explain(err)
	}
	return vfs.Explain(os.Link(f.place.path, path))
}

// holds are the paths in external tables that another engine is reading. Those may be on another device
// than the warehouse, where they cannot be linked, so a commit that would move one waits.
type holds struct {
	mutex sync.Mutex
	all   map[*hold]bool
}

type hold struct {
	paths    map[string]bool
	released chan struct{}
}

// Hold keeps files where they are until release is called. It fails if one is no longer at the path given for it.
func (w *Warehouse) Hold(files []*File, paths []string) (release func(), err error) {
	w.committing.RLock()
	defer w.committing.RUnlock()
	h := &hold{paths: map[string]bool{}, released: make(chan struct{})}
	for i, file := range files {
		if h.paths[paths[i]] = true; file.Path() != paths[i] {
			return nil, vfs.ErrChanged
		}
	}
	w.held.mutex.Lock()
	defer w.held.mutex.Unlock()
	if w.held.all == nil {
		w.held.all = map[*hold]bool{}
	}
	w.held.all[h] = true
	return func() {
		w.held.mutex.Lock()
		defer w.held.mutex.Unlock()
		delete(w.held.all, h)
		close(h.released)
	}, nil
}

// lockForCommit takes the lock for commits, once no file that the transaction would move is held.
func (t *Transaction) lockForCommit(ctx context.Context) error {
	for {
		t.warehouse.committing.Lock()
		released := t.firstHold()
		if released == nil {
			return nil
		}
		t.warehouse.committing.Unlock()
		select {
		case <-released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (t *Transaction) firstHold() <-chan struct{} {
	held := &t.warehouse.held
	held.mutex.Lock()
	defer held.mutex.Unlock()
	for h := range held.all {
		wouldMove := func(file *File) bool { return h.paths[file.Path()] && !vfs.IsRemote(file.Path()) }
		for _, changed := range t.changes {
			if changed.after != nil && slices.ContainsFunc(changed.after.Removed, wouldMove) {
				return h.released
			}
		}
	}
	return nil
}

// Adopt is [Transaction.Stage] for a file that another engine has written in a shared folder. It is moved
// if its table is managed and on a local disk, and otherwise copied.
func (t *Transaction) Adopt(ctx context.Context, table *Entry, partition, ending, path string, account *memory.Account) (*File, error) {
	if !table.IsExternal() && !t.warehouse.IsRemote() {
		description := metastore.File{Name: uniqueName(filePrefix, ending), Partition: partition, Arrival: Uncommitted}
		file := newFile(description, filepath.Join(t.warehouse.staging, description.Name+stagedSuffix))
		t.noteStaged(file)
		return file, vfs.Explain(errors.Join(t.warehouse.system.Sync(path), t.warehouse.system.Rename(path, file.place.path)))
	}
	input, err := t.warehouse.mounts.For(ctx).Open(path)
	if err != nil {
		return nil, vfs.Explain(err)
	}
	defer input.Close() //nolint:errcheck // It was only read.
	file, output, err := t.Stage(ctx, table, partition, ending, account)
	if err != nil {
		return nil, err
	}
	return file, vfs.Explain(vfs.Copy(output, input))
}
