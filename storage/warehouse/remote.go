package warehouse

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// IsRemote reports whether managed tables are on a store where nothing moves.
func (w *Warehouse) IsRemote() bool { return vfs.IsRemote(w.root) }

// versionOf tells a file that someone else wrote from any that takes its name, even with the same bytes.
func versionOf(identity vfs.Identity) string {
	return fmt.Sprintf("%s %d %d", identity.Version, identity.Size, identity.Modified)
}

// stageInPlace makes a new file where it will stay.
func (t *Transaction) stageInPlace(ctx context.Context, file *File, account *memory.Account) (*File, vfs.WritableFile, error) {
	if err := t.warehouse.loose.announce(ctx, file.place.path); err != nil {
		return nil, nil, err
	}
	t.noteStaged(file)
	output, err := t.warehouse.mounts.Charging(ctx, account).Create(file.place.path)
	return file, output, vfs.Explain(err)
}

// lastingFolder gives a table of a remote warehouse the folder that it has, or else one that no other has.
// A table that was renamed keeps the folder of its old name, so a newer table of that name adds its ID.
func (t *Transaction) lastingFolder(table *metastore.Object, usual string) string {
	if old := t.Entry(table.ID); old != nil && old.Table.Folder != "" {
		return old.Table.Folder
	}
	if len(t.Entries(func(other *Entry) bool { return other.Table.Folder == usual })) > 0 {
		return fmt.Sprintf("%s.%d", usual, table.ID)
	}
	return usual
}

// copyMisplaced stands in for the moves that a remote store cannot make, as when a partition is renamed.
// It gives each file that is not at home a copy that is.
func (t *Transaction) copyMisplaced(ctx context.Context) error {
	for id, changed := range t.changes {
		if changed.after == nil || t.warehouse.Folder(changed.after.Object) == "" {
			continue
		}
		added := changed.after.Files
		if changed.before != nil {
			added = without(added, changed.before.Files)
		}
		copies, err := t.copiesAtHome(ctx, changed.after, added)
		if err != nil {
			return err
		}
		if len(copies) == 0 {
			continue
		}
		contents := changed.after.Contents
		contents.Files = slices.Clone(contents.Files)
		for i, file := range contents.Files {
			if copies[file] != nil {
				contents.Files[i] = copies[file]
			}
		}
		t.SetContents(id, contents)
	}
	return nil
}

func (t *Transaction) copiesAtHome(ctx context.Context, table *Entry, files []*File) (map[*File]*File, error) {
	copies := map[*File]*File{}
	for _, file := range files {
		if path, home := file.Path(), t.warehouse.home(table, file.File); path == home || !vfs.IsRemote(path) && !vfs.IsRemote(home) {
			continue
		}
		copied, err := t.copyFile(ctx, table, file)
		if err != nil {
			return nil, err
		}
		copies[file] = copied
	}
	return copies, nil
}

func (t *Transaction) copyFile(ctx context.Context, table *Entry, file *File) (*File, error) {
	input, err := file.Open(t.warehouse.mounts.For(ctx))
	if err != nil {
		return nil, err
	}
	defer input.Close() //nolint:errcheck // It was only read.
	ending := ""
	if at := strings.IndexAny(file.Name, "_."); at >= 0 {
		ending = file.Name[at:]
	}
	copied, output, err := t.Stage(ctx, table, file.Partition, ending, nil)
	if err != nil {
		return nil, err
	}
	name := copied.Name
	copied.File = file.File
	copied.Name = name
	return copied, vfs.Copy(output, input)
}

// loosen has a remote file deleted once nobody reads it.
func (c *commit) loosen(file *place) {
	c.replaced, c.isDurable = append(c.replaced, file), true
	c.change.AddLoose = append(c.change.AddLoose, metastore.LooseFile{Path: c.journal.relative(file.path), Version: file.version})
}

// fasten makes a new remote file part of its table.
func (c *commit) fasten(file *place) {
	c.kept, c.isDurable = append(c.kept, file), true
	c.change.RemoveLoose = append(c.change.RemoveLoose, metastore.LooseFile{Path: c.journal.relative(file.path)})
}

// stageIn gives a remote warehouse a local folder for temporary tables and scratch files.
func (w *Warehouse) stageIn(folder string) (err error) {
	if w.staging, err = w.system.Resolve(folder); err != nil {
		return err
	}
	return w.system.MakeFolder(w.staging)
}

// markRemote makes the folder that says whose a warehouse is. A remote folder exists only by having a file.
func markRemote(system vfs.FileSystem, mark string) error {
	file, err := system.Create(vfs.Join(mark, "owner"))
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // Sync decides.
	if _, err := fmt.Fprintln(file, "This warehouse belongs to the metastore whose ID is in this folder's name."); err != nil {
		return err
	}
	return file.Sync()
}
