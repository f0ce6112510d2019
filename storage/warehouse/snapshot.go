package warehouse

import (
	"maps"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Entry is one version of an object, with its contents if it is a table. It is immutable.
type Entry struct {
	*metastore.Object
	Contents
	// Memo lasts as long as this version, and DefinitionMemo as long as Object is unchanged.
	Memo           Memo
	DefinitionMemo *Memo
}

// Contents is what a table holds.
type Contents struct {
	// Files are all of a managed table's, but only those of an external one that are yet to be committed.
	Files []*File
	// Removed were found in the table's folder, and are to go from it at the commit.
	Removed    []*File
	Partitions []metastore.Partition
	// Gathered holds rows that are too few to be worth a file yet. It is empty by commit time,
	// except in a temporary table.
	Gathered []vector.Batch
	// Deleted marks the rows of Files that are no longer the table's. It is empty by commit time, except in a stream's table.
	Deleted map[*File]RowMarks

	// The rest is for the tables of streams.
	Progress *metastore.Progress
	// NewlyRead are the changes to the record of files read that are yet to be committed.
	NewlyRead []metastore.ReadFile
}

func newEntry(object *metastore.Object, contents Contents) *Entry {
	return &Entry{Object: object, Contents: contents, DefinitionMemo: &Memo{}}
}

func (e *Entry) withContents(contents Contents) *Entry {
	return &Entry{Object: e.Object, Contents: contents, DefinitionMemo: e.DefinitionMemo}
}

// HasUnlisted reports whether an external table differs from what a listing of its folder shows.
func (c *Contents) HasUnlisted() bool { return len(c.Files)+len(c.Removed)+len(c.Gathered) > 0 }

// gatheredSize is zero for a nil entry.
func (e *Entry) gatheredSize() (bytes int64) {
	if e == nil {
		return 0
	}
	return e.GatheredSize()
}

// GatheredSize is the number of bytes in Gathered.
func (c *Contents) GatheredSize() (bytes int64) {
	for _, batch := range c.Gathered {
		bytes += int64(batch.Size())
	}
	return bytes
}

// Folder is where a table's files are, or empty for a temporary table, whose files stay in staging.
func (w *Warehouse) Folder(table *metastore.Object) string {
	if table.Table.Folder == "" {
		return table.Table.Location
	}
	return vfs.Join(w.root, table.Table.Folder)
}

// locate returns the folder for a partition's files, and the table's or partition's location that it is under.
func (w *Warehouse) locate(table *Entry, partition string) (root, folder string) {
	if table.IsExternal() {
		for _, declared := range table.Partitions {
			if declared.Path == partition && declared.Location != "" {
				return declared.Location, declared.Location
			}
		}
	}
	root = w.Folder(table.Object)
	return root, vfs.Join(root, hive.Folder(partition))
}

// PartitionFolder is where a partition's new files go.
func (w *Warehouse) PartitionFolder(table *Entry, partition string) string {
	_, folder := w.locate(table, partition)
	return folder
}

// home is where a table's file belongs.
func (w *Warehouse) home(table *Entry, file metastore.File) string {
	return vfs.Join(w.PartitionFolder(table, file.Partition), file.Name)
}

// nameKey gathers the names in a schema that differ only in letter case.
type nameKey struct {
	schema metastore.ID
	folded string
}

func keyOf(schema metastore.ID, name string) nameKey { return nameKey{schema, strings.ToLower(name)} }

// snapshot is the state after some commit. It is immutable.
type snapshot struct {
	version uint64
	entries map[metastore.ID]*Entry
	names   map[nameKey][]metastore.ID
	// superseded and redefined are its [Commits].
	superseded, redefined chan struct{}
}

func (w *Warehouse) firstSnapshot(state *metastore.State) *snapshot {
	globalTemp := &metastore.Object{ID: metastore.GlobalTempSchema, Kind: metastore.KindSchema, Name: "global_temp", Temporary: true}
	updates := map[metastore.ID]*Entry{}
	for _, object := range append(state.Objects, globalTemp) {
		entry := newEntry(object, Contents{Partitions: state.Partitions[object.ID], Progress: state.Progress[object.ID]})
		for _, file := range state.Files[object.ID] {
			entry.Files = append(entry.Files, newFile(file, w.home(entry, file)))
		}
		entry.Deleted = loadDeleted(entry.Files, state.Deleted[object.ID])
		updates[object.ID] = entry
	}
	empty := &snapshot{entries: map[metastore.ID]*Entry{}, names: map[nameKey][]metastore.ID{}, redefined: make(chan struct{})}
	return empty.with(updates)
}

// with returns the snapshot that follows s. A nil update drops an object.
func (s *snapshot) with(updates map[metastore.ID]*Entry) *snapshot {
	next := &snapshot{s.version + 1, maps.Clone(s.entries), s.names, make(chan struct{}), s.redefined}
	ownsNames := false
	for id, entry := range updates {
		old := s.entries[id]
		if next.entries[id] = entry; entry == nil {
			delete(next.entries, id)
		}
		if old != nil && entry != nil && old.Object == entry.Object {
			continue
		}
		if !ownsNames {
			next.names, ownsNames = maps.Clone(s.names), true
		}
		next.rename(id, old, entry)
	}
	return next
}

func (s *snapshot) rename(id metastore.ID, from, to *Entry) {
	if from != nil {
		key := keyOf(from.Schema, from.Name)
		if s.names[key] = without(s.names[key], []metastore.ID{id}); len(s.names[key]) == 0 {
			delete(s.names, key)
		}
	}
	if to != nil {
		key := keyOf(to.Schema, to.Name)
		s.names[key] = append(slices.Clip(s.names[key]), id)
	}
}

// without returns, in a new slice, the items of all that are not in some.
// It is quick when one extends the other, as after an append.
func without[T comparable](all, some []T) (rest []T) {
	for len(all) > 0 && len(some) > 0 && all[0] == some[0] {
		all, some = all[1:], some[1:]
	}
	if len(all) == 0 || len(some) == 0 {
		return append(rest, all...)
	}
	unwanted := make(map[T]bool, len(some))
	for _, item := range some {
		unwanted[item] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return unwanted[item] })
}
