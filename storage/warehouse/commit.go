package warehouse

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"path/filepath"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Commit makes the transaction's changes durable and visible, or fails and changes nothing.
// Either way it ends the transaction. A conflict with another is SQLSTATE 40001.
func (t *Transaction) Commit(ctx context.Context) error {
	defer t.Rollback()
	if t.stranded != nil {
		return sqlerr.Unsupported("writing to the external table %q, and dropping or moving it, in one transaction", t.stranded.Name).
			WithHint("Its files reach its folder at the commit. COMMIT between the two statements.")
	}
	if !t.HasChanges() {
		return nil
	}
	if err := t.copyMisplaced(ctx); err != nil {
		return vfs.Explain(err)
	}
	w := t.warehouse
	if err := t.lockForCommit(ctx); err != nil {
		return err
	}
	defer w.committing.Unlock()

	c, err := t.planCommit(ctx)
	if err != nil {
		return vfs.Explain(err)
	}
	if err := c.prepareFolders(); err != nil {
		return vfs.Explain(err)
	}
	// If the metastore fails, only the next start-up can tell whether these files were committed.
	for _, kept := range c.kept {
		delete(t.staged, kept)
	}
	if c.isDurable {
		if err := w.metastore.Apply(ctx, &c.change); err != nil {
			c.dropUnstoredSpares()
			return err
		}
	}
	c.publish()
	c.noteSpares()
	w.settleLater(ctx)
	t.removeConsumed()
	if err := c.moveFiles(ctx); err != nil {
		slog.Warn("committed files are not all in their folders yet; the next commit will try again", "error", err)
	}
	return nil
}

// commit is all that committing one transaction takes.
type commit struct {
	*Warehouse
	next      *snapshot
	change    metastore.Change
	isDurable bool // False when only temporary objects change.

	moves []move
	// kept are the files that the commit adds, and replaced those that it makes obsolete.
	kept, replaced []*place
	// spared are the kept files whose bytes are in change.
	spared map[*place]storedSpare
	// needed are folders that must exist. Each vacated one is removed if it has become empty, and
	// so are its parents below the folder that it maps to.
	needed, stagingFolders map[string]bool
	vacated                map[string]string
}

func (t *Transaction) planCommit(ctx context.Context) (*commit, error) {
	latest := t.warehouse.current()
	updates, err := t.rebase(latest)
	if err != nil {
		return nil, err
	}
	c := &commit{Warehouse: t.warehouse, needed: map[string]bool{}, stagingFolders: map[string]bool{}, vacated: map[string]string{},
		spared: map[*place]storedSpare{}}
	c.change = metastore.Change{NextID: metastore.ID(c.nextID.Load()), Drawn: map[metastore.ID]int64{}}
	for id, after := range updates {
		before := latest.entries[id]
		if after != nil && (after.IsExternal() || len(after.Removed) > 0) {
			if after, err = c.planUnlisted(ctx, after); err != nil {
				return nil, err
			}
			updates[id] = after
		}
		if after != nil && after.Kind == metastore.KindExport {
			delete(updates, id)
			continue
		}
		updates[id] = c.planObject(before, after)
	}
	t.loosenConsumed(c)
	maps.DeleteFunc(c.needed, func(folder string, _ bool) bool { return vfs.IsRemote(folder) })
	maps.DeleteFunc(c.vacated, func(_, stop string) bool { return vfs.IsRemote(stop) })
	c.next = latest.with(updates)
	return c, checkNames(latest, c.next, updates)
}

// planUnlisted moves the files of which the metastore keeps no list, and returns the table without them.
func (c *commit) planUnlisted(ctx context.Context, table *Entry) (*Entry, error) {
	for _, file := range table.Removed {
		if vfs.IsRemote(file.place.planned) {
			c.loosen(file.place)
			continue
		}
		root, _ := c.locate(table, file.Partition)
		if vfs.IsRemote(root) { // The table was given another location after the file was found.
			root = filepath.Dir(file.place.planned)
		}
		staging, err := c.stagingFor(ctx, table, root)
		if err != nil {
			return nil, err
		}
		c.vacated[filepath.Dir(file.place.planned)] = root
		c.retire(file, staging)
	}
	listed := Contents{Files: table.Files, Partitions: table.Partitions}
	if table.IsExternal() {
		for _, file := range table.Files {
			c.install(table, file)
		}
		listed.Files = nil
	}
	return table.withContents(listed), nil
}

// planObject records the step from one version of an object to the next. Either may be nil. It returns what to publish.
func (c *commit) planObject(before, after *Entry) *Entry {
	published, absent := after, &Entry{Object: &metastore.Object{}}
	if before == nil {
		before = absent
	}
	if after == nil {
		after = absent
	}
	removed, added := without(before.Files, after.Files), without(after.Files, before.Files)
	if before.Temporary || after.Temporary {
		c.kept, c.replaced = appendPlaces(c.kept, added), appendPlaces(c.replaced, removed)
		return published
	}
	c.isDurable = true
	c.number(added)
	c.planMoves(before, after, removed, added)
	if after == absent {
		c.change.Drop = append(c.change.Drop, before.ID)
		return nil
	}
	if after.Object != before.Object {
		c.change.Put = append(c.change.Put, after.Object)
	}
	c.change.Tables = append(c.change.Tables, metastore.TableChange{
		Table: after.ID, RemoveFiles: descriptions(removed), AddFiles: c.withSpares(after.ID, added),
		RemovePartitions: without(before.Partitions, after.Partitions), AddPartitions: without(after.Partitions, before.Partitions),
	})
	for _, column := range after.Columns {
		if sequence := column.Sequence.ID; sequence != 0 {
			c.change.Drawn[sequence] = c.Draw(sequence, 0)
		}
	}
	return planStream(&c.change.Tables[len(c.change.Tables)-1], before, after)
}

func (c *commit) planMoves(before, after *Entry, leaving, arriving []*File) {
	root := c.Folder(before.Object)
	if before.Table.Folder != after.Table.Folder {
		if before.Table.Folder != "" {
			c.vacated[root] = c.root
		}
		if after.Table.Folder != "" {
			c.needed[c.Folder(after.Object)] = true
		}
		root, leaving, arriving = c.root, before.Files, after.Files
	}
	stays := map[*place]bool{} // A file both leaves and arrives when its table or partition is renamed.
	for _, file := range arriving {
		stays[file.place] = true
		c.install(after, file)
	}
	for _, file := range leaving {
		if c.vacated[filepath.Dir(file.place.planned)] = root; !stays[file.place] {
			c.retire(file, c.staging)
		}
	}
}

func (c *commit) install(table *Entry, file *File) {
	home := c.home(table, file.File)
	if vfs.IsRemote(home) {
		c.fasten(file.place)
		return
	}
	c.kept = append(c.kept, file.place)
	c.needed[filepath.Dir(home)] = true
	if filepath.Ext(file.place.planned) == stagedSuffix && file.place.spare.Load() == nil {
		c.stagingFolders[filepath.Dir(file.place.planned)] = true
	}
	c.planMove(file.place, home)
}

func (c *commit) retire(file *File, staging string) {
	if vfs.IsRemote(file.place.planned) {
		c.loosen(file.place)
		return
	}
	c.replaced = append(c.replaced, file.place)
	c.planMove(file.place, filepath.Join(staging, file.Name+retiredSuffix))
}

func (c *commit) planMove(file *place, target string) {
	planned := move{metastore.Move{From: file.planned, To: target, Modified: file.modified}, file}
	c.moves, c.isDurable = append(c.moves, planned), true
	c.change.Moves = append(c.change.Moves, c.journal.stored(planned.Move))
}

// prepareFolders does before the commit point whatever is likely to fail, such as making a folder
// whose name is too long.
func (c *commit) prepareFolders() error {
	for folder := range c.stagingFolders {
		if err := c.system.Sync(folder); err != nil {
			return err
		}
		for folder != c.staging && folder != filepath.Dir(folder) { // An external table's may be new, and so may its parents.
			folder = filepath.Dir(folder)
			if err := c.system.Sync(folder); errors.Is(err, fs.ErrPermission) {
				break // We did not make that one.
			} else if err != nil {
				return err
			}
		}
	}
	for folder := range c.needed {
		if err := c.system.MakeFolder(folder); err != nil {
			return err
		}
	}
	return nil
}

// publish shows the commit to the transactions that begin from now on.
func (c *commit) publish() {
	c.journal.add(c.moves)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.loose.note(&c.change)
	c.announce(c.latest)
	c.latest, c.lastArrival = c.next, max(c.lastArrival, c.change.LastArrival)
	for _, file := range c.replaced {
		c.retired = append(c.retired, retiredFile{file, c.next.version})
	}
}

func (c *commit) moveFiles(ctx context.Context) error {
	if err := c.journal.run(); err != nil {
		return err
	}
	for folder, stop := range c.vacated {
		for folder != stop && vfs.IsInside(folder, stop) && !c.needed[folder] && c.removeIfEmpty(folder) {
			folder = filepath.Dir(folder)
		}
	}
	if !c.journal.isDue() {
		return nil
	}
	err := c.journal.checkpoint(ctx, c.metastore)
	for folder := range c.stagingFolders {
		c.removeIfUnused(folder)
	}
	return err
}

// removeIfEmpty leaves a link to a folder, which could be removed however much it led to.
func (c *commit) removeIfEmpty(folder string) (isRemoved bool) {
	info, err := c.system.Stat(folder)
	return err == nil && !info.IsLink && c.system.Remove(folder) == nil
}

func appendPlaces(places []*place, files []*File) []*place {
	for _, file := range files {
		places = append(places, file.place)
	}
	return places
}

func descriptions(files []*File) []metastore.File {
	described := make([]metastore.File, len(files))
	for i, file := range files {
		described[i] = file.File
	}
	return described
}
