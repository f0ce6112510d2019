package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// checkpointAfter is how many made moves the stored journal may hold. Making one again is
// harmless, so most commits need not wait for their folders to sync.
const checkpointAfter = 256

// journal makes the moves that commits have promised.
type journal struct {
	system vfs.FileSystem
	root   string

	pending []move
	// made are the moves since the last checkpoint, which a power failure could yet undo.
	made []metastore.Move
}

type move struct {
	metastore.Move
	file *place
}

// relative spells a path within the warehouse relative to it, so that the folder can be moved or copied.
func (j *journal) relative(path string) string {
	if vfs.IsInside(path, j.root) {
		return path[len(j.root)+1:]
	}
	return path
}

// absolute undoes [journal.relative].
func (j *journal) absolute(path string) string {
	if filepath.IsAbs(path) || vfs.IsRemote(path) {
		return path
	}
	return vfs.Join(j.root, path)
}

func (j *journal) stored(m metastore.Move) metastore.Move {
	m.From, m.To = j.relative(m.From), j.relative(m.To)
	return m
}

// restore takes up the moves that the metastore holds.
func (j *journal) restore(moves []metastore.Move) {
	files := map[string]*place{} // By where the moves so far leave them, so that each file's stay in order.
	for _, m := range moves {
		m.From, m.To = j.absolute(m.From), j.absolute(m.To)
		files[m.To] = cmp.Or(files[m.From], &place{})
		j.pending = append(j.pending, move{m, files[m.To]})
	}
}

// touches reports whether a pending move starts or ends within a folder.
func (j *journal) touches(folder string) bool {
	return slices.ContainsFunc(j.pending, func(m move) bool { return vfs.IsInside(m.From, folder) || vfs.IsInside(m.To, folder) })
}

func (j *journal) add(moves []move) {
	for _, m := range moves {
		m.file.mutex.Lock()
		m.file.planned = m.To
		m.file.mutex.Unlock()
	}
	j.pending = append(j.pending, moves...)
}

// run makes the pending moves. One that fails stays pending, with any later moves of its file.
func (j *journal) run() (firstErr error) {
	stuck := map[*place]bool{}
	j.pending = slices.DeleteFunc(j.pending, func(m move) bool {
		if stuck[m.file] {
			return false
		}
		err := j.make(m)
		if stuck[m.file] = err != nil; firstErr == nil {
			firstErr = err
		}
		return err == nil
	})
	return firstErr
}

// make does nothing if the file is not at the move's start: it was moved before a crash.
func (j *journal) make(m move) error {
	m.file.mutex.Lock()
	defer m.file.mutex.Unlock()
	info, err := j.system.Stat(m.From)
	if err == nil && (m.Modified == 0 || m.Modified == info.Modified) {
		if err := j.rename(m.From, m.To); err != nil {
			return err
		}
	} else if err != nil && !isMissing(err) {
		return err
	}
	m.file.path = m.To
	j.made = append(j.made, m.Move)
	return nil
}

func (j *journal) rename(from, to string) error {
	err := j.system.Rename(from, to)
	if !isMissing(err) {
		return err
	}
	if err := j.system.MakeFolder(filepath.Dir(to)); err != nil {
		return err
	}
	return j.system.Rename(from, to)
}

// isDue reports whether to checkpoint. Moves outside the warehouse are forgotten at once, since
// their folders are not ours to find unchanged later.
func (j *journal) isDue() bool {
	return len(j.made) >= checkpointAfter ||
		slices.ContainsFunc(j.made, func(m metastore.Move) bool { return !vfs.IsInside(m.To, j.root) })
}

// checkpoint makes the moves so far durable, and strikes them from the stored journal, with the spares of some files.
func (j *journal) checkpoint(ctx context.Context, store *metastore.Metastore, settled ...metastore.FileKey) error {
	if len(j.made)+len(settled) == 0 {
		return nil
	}
	for _, folder := range slices.Sorted(maps.Keys(j.touchedFolders())) { // A folder must last before what is in it does.
		if err := j.system.Sync(folder); err != nil && !isMissing(err) {
			return err
		}
	}
	change := &metastore.Change{ForgetMoves: true, Settled: settled}
	for _, m := range j.pending {
		change.Moves = append(change.Moves, j.stored(m.Move))
	}
	err := store.Apply(ctx, change)
	if err == nil {
		j.made = nil
	}
	return err
}

// touchedFolders includes parents, which may be new, up to the folder that holds both ends of a move.
func (j *journal) touchedFolders() map[string]bool {
	folders := map[string]bool{}
	for _, m := range j.made {
		folders[filepath.Dir(m.From)] = true
		for folder := m.To; !vfs.IsInside(m.From, folder); {
			folder = filepath.Dir(folder)
			folders[folder] = true
		}
	}
	return folders
}

// HoldStill calls look while no commit is moving a table's files, so that it sees all of one or none of it.
func (w *Warehouse) HoldStill(table *Entry, look func() error) error {
	isLocal := func(p metastore.Partition) bool { return p.Location != "" && !vfs.IsRemote(p.Location) }
	if vfs.IsRemote(w.Folder(table.Object)) && !slices.ContainsFunc(table.Partitions, isLocal) {
		return look() // A [Sight] does as much, and a slow store must not hold up commits.
	}
	w.committing.RLock()
	if len(w.journal.pending) == 0 {
		defer w.committing.RUnlock()
		return look()
	}
	w.committing.RUnlock()

	w.committing.Lock()
	defer w.committing.Unlock()
	err := w.journal.run()
	isStuck := func(p metastore.Partition) bool { return p.Location != "" && w.journal.touches(p.Location) }
	if w.journal.touches(w.Folder(table.Object)) || slices.ContainsFunc(table.Partitions, isStuck) {
		return vfs.Explain(fmt.Errorf("an earlier commit's files are not yet in place: %w", err))
	}
	return look()
}

// IfStill is [Warehouse.HoldStill] for a look that is not worth waiting for.
func (w *Warehouse) IfStill(look func()) {
	if w.committing.TryRLock() {
		defer w.committing.RUnlock()
		if len(w.journal.pending) == 0 {
			look()
		}
	}
}
