package warehouse

import (
	"log/slog"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Consumed is a file outside the warehouse whose rows have gone into a table.
type Consumed struct {
	Path     string
	Identity vfs.Identity
}

// RemoveAfterCommit has files removed if the transaction's changes to a table are committed.
func (t *Transaction) RemoveAfterCommit(table metastore.ID, files []Consumed) {
	t.set(table, t.Entry(table))
	changed := t.changes[table]
	changed.consumed = slices.Concat(changed.consumed, files)
	t.changes[table] = changed
}

// loosenConsumed has the commit itself give up the remote files, so that it waits for no store.
func (t *Transaction) loosenConsumed(c *commit) {
	for _, changed := range t.changes {
		for _, file := range changed.consumed {
			if vfs.IsRemote(file.Path) && changed.after != nil {
				c.loosen(FoundFile(file.Path, "", file.Identity).place)
			}
		}
	}
}

// removeConsumed leaves a file that has changed since it was read, or whose rows did not last.
func (t *Transaction) removeConsumed() {
	system := t.warehouse.system
	for _, changed := range t.changes {
		for _, file := range changed.consumed {
			if vfs.IsRemote(file.Path) {
				continue
			}
			if info, err := system.Stat(file.Path); err != nil || info.Identity != file.Identity || changed.after == nil {
				continue
			}
			if err := system.Remove(file.Path); err != nil {
				slog.Warn("a loaded file could not be removed", "error", err)
			}
		}
	}
}
