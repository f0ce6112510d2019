package warehouse

import (
	"maps"
	"slices"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// rebase returns the transaction's changes as they apply to the latest snapshot.
func (t *Transaction) rebase(latest *snapshot) (updates map[metastore.ID]*Entry, err error) {
	if !t.keepsItsPromise(latest) {
		return nil, sqlerr.New(sqlerr.SerializationFailure, "could not serialize access due to a concurrent transaction").
			WithHint("The transaction might succeed if retried.")
	}
	updates = make(map[metastore.ID]*Entry, len(t.changes))
	for id, changed := range t.changes {
		merged, ok := changed.merge(latest.entries[id])
		if !ok {
			return nil, conflict(changed.before)
		}
		updates[id] = merged
	}
	return updates, nil
}

func (t *Transaction) keepsItsPromise(latest *snapshot) bool {
	switch t.isolation {
	case Serializable:
		return t.sawOnlyWhatIsIn(latest)
	case Yielding:
		return !t.IsInTheWay(slices.Collect(maps.Keys(t.changes))...)
	case Deferring:
		return !t.IsClaimedByAnother(slices.Collect(maps.Keys(t.changes))...)
	}
	return true
}

// sawOnlyWhatIsIn reports whether the transaction would have gone the same way had it begun at a
// later snapshot. Any new name might have changed what it found, unless it is another session's temporary one.
func (t *Transaction) sawOnlyWhatIsIn(latest *snapshot) bool {
	if latest == t.snapshot {
		return true
	}
	for id := range t.seen {
		if latest.entries[id] != t.snapshot.entries[id] {
			return false
		}
	}
	for id, entry := range latest.entries {
		if old := t.snapshot.entries[id]; !entry.Temporary && (old == nil || old.Object != entry.Object) {
			return false
		}
	}
	return true
}

// IsInTheWay reports whether replacing the files of some tables could make another open transaction fail.
func (t *Transaction) IsInTheWay(tables ...metastore.ID) bool {
	w := t.warehouse
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for other := range w.open {
		hasClaimed := func(table metastore.ID) bool { return other.claims[table] }
		if other != t && (other.isolation != ReadCommitted && other.isolation != Deferring || slices.ContainsFunc(tables, hasClaimed)) {
			return true
		}
	}
	return false
}

// merge combines a change with whatever others have done to the object since.
func (c change) merge(latest *Entry) (merged *Entry, ok bool) {
	switch {
	case latest == c.before:
		return c.after, true
	case latest != nil && latest.IsMaintained():
		return c.mergeMaintained(latest)
	case latest == nil || c.after == nil || latest.Object != c.before.Object || c.after.Object != c.before.Object:
		return nil, false
	case len(c.after.Removed) > 0 || c.after.IsExternal() && len(c.objections) > 0:
		return nil, false // These files are not on record, so the others may have done anything to them.
	}
	for _, added := range without(latest.Files, c.before.Files) {
		if slices.ContainsFunc(c.objections, func(objects Objection) bool { return objects(added) }) {
			return nil, false
		}
	}
	files, filesMerge := mergeLists(c.before.Files, c.after.Files, latest.Files)
	partitions, partitionsMerge := mergeLists(c.before.Partitions, c.after.Partitions, latest.Partitions)
	return latest.withContents(Contents{Files: files, Partitions: partitions}), filesMerge && partitionsMerge && distinctPaths(partitions)
}

// mergeLists repeats on latest what turned before into after. It fails if something to remove is gone.
func mergeLists[T comparable](before, after, latest []T) (merged []T, ok bool) {
	removed := without(before, after)
	kept := without(latest, removed)
	return append(kept, without(after, before)...), len(kept)+len(removed) == len(latest)
}

func distinctPaths(partitions []metastore.Partition) bool {
	paths := map[string]bool{}
	for _, partition := range partitions {
		paths[partition.Path] = true
	}
	return len(paths) == len(partitions)
}

// checkNames finds what two transactions can each do alone but not together: take one name, or
// drop a schema and put something in it.
func checkNames(latest, next *snapshot, updates map[metastore.ID]*Entry) error {
	for id, entry := range updates {
		if entry == nil {
			if dropped := latest.entries[id]; (dropped.Kind == metastore.KindSchema || dropped.IsMaintained()) && next.hasMembers(id) {
				return conflict(dropped)
			}
			continue
		}
		collides := func(other metastore.ID) bool { return entry.Collides(next.entries[other].Object) }
		isOrphan := entry.Schema != 0 && next.entries[entry.Schema] == nil
		if isOrphan || slices.ContainsFunc(next.names[keyOf(entry.Schema, entry.Name)], collides) {
			return conflict(entry)
		}
	}
	return nil
}

func (s *snapshot) hasMembers(schema metastore.ID) bool {
	for _, entry := range s.entries {
		if entry.Schema == schema {
			return true
		}
	}
	return false
}

func conflict(entry *Entry) error {
	return sqlerr.New(sqlerr.SerializationFailure, "could not serialize access due to concurrent update of %s %q", entry.Kind, entry.Name).
		WithHint("The transaction might succeed if retried.")
}
