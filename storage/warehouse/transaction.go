package warehouse

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Transaction is a snapshot with private changes laid over it. It belongs to one goroutine, and
// must end with [Transaction.Commit] or [Transaction.Rollback].
type Transaction struct {
	warehouse *Warehouse
	began     uint64 // Zero once it has ended.
	snapshot  *snapshot
	changes   map[metastore.ID]change
	names     map[nameKey][]metastore.ID // Every name that it has given, even if since undone.

	// stranded is an external table that was dropped or moved while it had changes for its folder.
	stranded *Entry

	// memory is charged for the rows that are gathered.
	memory       *memory.Account
	gatheredSize int64

	// isolation, claims and offsets are written under the warehouse's mutex, under which others read them.
	isolation Isolation
	claims    map[metastore.ID]bool
	offsets   []metastore.Offset

	mutex  sync.Mutex
	staged map[*place]bool
	// seen are the objects that a serializable transaction has looked at.
	seen map[metastore.ID]bool
}

// change is what a transaction has done to one object. Before is nil for a new one, and after for a dropped one.
type change struct {
	before, after *Entry
	objections    []Objection
	consumed      []Consumed
}

// Objection reports whether a file that another transaction added spoils this one's work.
type Objection func(added *File) bool

// Isolation says what a transaction is promised.
type Isolation uint8

// The promises.
const (
	// ReadCommitted is for a transaction that calls [Transaction.Refresh] before each statement.
	ReadCommitted Isolation = iota
	// RepeatableRead keeps one snapshot.
	RepeatableRead
	// Serializable also fails to commit if anything that it looked at has changed.
	Serializable
	// Yielding is for work that changes no rows. It fails to commit if that could make another transaction fail.
	Yielding
	// Deferring is for a stream. It fails to commit while another transaction has claimed what it writes.
	Deferring
)

// Begin starts a transaction at the latest commit.
func (w *Warehouse) Begin(isolation Isolation) *Transaction {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	t := &Transaction{warehouse: w, began: w.latest.version, snapshot: w.latest, isolation: isolation,
		changes: map[metastore.ID]change{}, names: map[nameKey][]metastore.ID{}, staged: map[*place]bool{}}
	if isolation == Serializable {
		t.seen = map[metastore.ID]bool{}
	}
	w.open[t] = true
	return t
}

// Claim says that the transaction will do more to a table than append, so that yielding ones leave it alone.
func (t *Transaction) Claim(table metastore.ID) {
	if t.claims[table] {
		return
	}
	t.warehouse.mutex.Lock()
	defer t.warehouse.mutex.Unlock()
	if t.claims == nil {
		t.claims = map[metastore.ID]bool{}
	}
	t.claims[table] = true
}

func (t *Transaction) see(id metastore.ID) {
	if t.seen != nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.seen[id] = true
	}
}

// Frozen returns a transaction that has ended, and goes on seeing the objects as this one does now.
// Any goroutine may read their descriptions, but their files may be gone.
func (t *Transaction) Frozen() *Transaction {
	frozen := &Transaction{warehouse: t.warehouse, snapshot: t.snapshot}
	if t.HasChanges() {
		frozen.changes, frozen.names = maps.Clone(t.changes), maps.Clone(t.names)
	}
	return frozen
}

// HasChanges reports whether there is anything to commit.
func (t *Transaction) HasChanges() bool { return len(t.changes) > 0 }

// HasAddedFiles reports whether a table has files that are yet to be committed.
func (t *Transaction) HasAddedFiles(table metastore.ID) bool {
	changed := t.changes[table]
	return changed.after != nil && (changed.before == nil || len(without(changed.after.Files, changed.before.Files)) > 0)
}

// Refresh moves the snapshot to the latest commit, as READ COMMITTED does before each statement.
// A table that the transaction has done more to than append stays as it left it.
func (t *Transaction) Refresh() {
	latest := t.warehouse.current()
	if latest == t.snapshot {
		return
	}
	for _, entry := range t.Changed() {
		if t.snapshot.entries[entry.Schema] != nil && latest.entries[entry.Schema] == nil {
			return // Its schema has been dropped, which the commit will report.
		}
	}
	t.snapshot = latest
	t.rebaseAppends()
}

// rebaseAppends lays what was only appended over the snapshot's version of each table.
func (t *Transaction) rebaseAppends() {
	for id, changed := range t.changes {
		if now := t.snapshot.entries[id]; now != changed.before && !t.claims[id] {
			if merged, ok := changed.merge(now); ok {
				merged.Gathered = changed.after.Gathered
				changed.before, changed.after = now, merged
				t.changes[id] = changed
			}
		}
	}
}

// Entry returns an object by its ID, or nil.
func (t *Transaction) Entry(id metastore.ID) *Entry {
	t.see(id)
	if changed, ok := t.changes[id]; ok {
		return changed.after
	}
	return t.snapshot.entries[id]
}

// Named returns the objects in a schema that have a name, in any letter case. Schemas are in schema zero.
func (t *Transaction) Named(schema metastore.ID, name string) (found []*Entry) {
	key := keyOf(schema, name)
	for _, ids := range [][]metastore.ID{t.snapshot.names[key], t.names[key]} {
		for _, id := range ids {
			if entry := t.Entry(id); entry != nil && keyOf(entry.Schema, entry.Name) == key && !slices.Contains(found, entry) {
				found = append(found, entry)
			}
		}
	}
	return found
}

// Entries returns the objects that keep accepts, in the order of their creation.
func (t *Transaction) Entries(keep func(*Entry) bool) (found []*Entry) {
	for id, entry := range t.snapshot.entries {
		if _, changed := t.changes[id]; !changed && keep(entry) {
			t.see(id)
			found = append(found, entry)
		}
	}
	for _, changed := range t.changes {
		if changed.after != nil && keep(changed.after) {
			found = append(found, changed.after)
		}
	}
	slices.SortFunc(found, func(a, b *Entry) int { return cmp.Compare(a.ID, b.ID) })
	return found
}

// Changed returns the objects that the transaction has created or changed.
func (t *Transaction) Changed() (found []*Entry) {
	for _, changed := range t.changes {
		if changed.after != nil {
			found = append(found, changed.after)
		}
	}
	return found
}

// Put creates or redefines an object, keeping its contents. It gives a managed table the folder
// that goes with its name. The caller has checked that the name is free.
func (t *Transaction) Put(object *metastore.Object) *Entry {
	if object.Kind == metastore.KindTable && !object.IsExternal() && !object.Temporary {
		schema := ""
		if object.Schema != metastore.PublicSchema {
			schema = t.Entry(object.Schema).Name
		}
		if object.Table.Folder = hive.TableFolder(schema, object.Name); t.warehouse.IsRemote() {
			object.Table.Folder = t.lastingFolder(object, object.Table.Folder)
		}
	}
	var contents Contents
	if old := t.Entry(object.ID); old != nil {
		contents = old.Contents
		t.Claim(object.ID)
	}
	if key := keyOf(object.Schema, object.Name); !slices.Contains(t.names[key], object.ID) {
		t.names[key] = append(t.names[key], object.ID)
	}
	return t.set(object.ID, newEntry(object, contents))
}

// Drop removes an object. A managed table's files go with it, and so does a stream's state.
func (t *Transaction) Drop(id metastore.ID) {
	if entry := t.Entry(id); entry != nil && entry.Stream.Trigger != "" {
		for _, state := range t.States(id) {
			t.Drop(state.ID)
		}
	}
	t.Claim(id)
	t.set(id, nil)
}

// SetContents changes what a table holds.
func (t *Transaction) SetContents(table metastore.ID, contents Contents) *Entry {
	return t.set(table, t.Entry(table).withContents(contents))
}

// ObjectTo makes the commit fail if another transaction adds a file to the table that objection accepts.
func (t *Transaction) ObjectTo(table metastore.ID, objection Objection) {
	t.Claim(table)
	t.set(table, t.Entry(table))
	changed := t.changes[table]
	changed.objections = append(slices.Clip(changed.objections), objection)
	t.changes[table] = changed
}

func (t *Transaction) set(id metastore.ID, entry *Entry) *Entry {
	changed, ok := t.changes[id]
	if !ok {
		changed.before = t.snapshot.entries[id]
	}
	if old := changed.after; old != nil && old.IsExternal() && old.HasUnlisted() && (entry == nil || entry.Table.Location != old.Table.Location) {
		t.stranded = old
	}
	t.chargeGathered(entry.gatheredSize() - changed.after.gatheredSize())
	changed.after = entry
	if t.changes[id] = changed; changed.before == nil && entry == nil {
		delete(t.changes, id)
	}
	return entry
}

// GatheredSize is the number of bytes of rows that the transaction holds in memory.
func (t *Transaction) GatheredSize() int64 { return t.gatheredSize }

func (t *Transaction) chargeGathered(bytes int64) {
	if t.gatheredSize += bytes; bytes < 0 {
		t.memory.Release(-bytes)
	} else if bytes > 0 {
		if t.memory == nil {
			t.memory = t.warehouse.budget.Open()
		}
		t.memory.Charge(bytes)
	}
}

// Savepoint is a moment in a transaction. It may be returned to any number of times.
type Savepoint struct {
	changes      map[metastore.ID]change
	gatheredSize int64
	stranded     *Entry
}

// Savepoint returns the present moment.
func (t *Transaction) Savepoint() Savepoint {
	return Savepoint{maps.Clone(t.changes), t.gatheredSize, t.stranded}
}

// RollbackTo undoes what was done since a savepoint.
func (t *Transaction) RollbackTo(savepoint Savepoint) {
	t.changes, t.stranded = maps.Clone(savepoint.changes), savepoint.stranded
	t.rebaseAppends()
	t.chargeGathered(savepoint.gatheredSize - t.gatheredSize)
}

// Rollback ends the transaction and deletes what it staged. It does nothing to one that has ended.
func (t *Transaction) Rollback() {
	if t.began == 0 {
		return
	}
	if len(t.staged) > 0 {
		t.warehouse.discard(slices.Collect(maps.Keys(t.staged))...)
	}
	t.memory.Close()
	t.warehouse.release(t)
	t.began = 0
}
