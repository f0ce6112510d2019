package table

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Library opens tables, and remembers them so that opening one again is quick. It is safe for concurrent use.
type Library struct {
	mounts    *vfs.Mounts
	guard     *vfs.Guard
	warehouse *warehouse.Warehouse
	cache     *cache.Cache
	// writeBuffer is the most memory that one writer fills with rows.
	writeBuffer int

	mutex sync.Mutex
	paths map[string]pathListing
	pins  map[*shape]*Table
	// dead are the files that nothing refers to any more, and that the cache is yet to forget.
	dead map[vfs.Identity]bool
	// exporting are the folders that are being exported to.
	exporting []string
}

// NewLibrary returns a library whose column cache uses a budget. Without one, nothing is cached.
func NewLibrary(mounts *vfs.Mounts, guard *vfs.Guard, house *warehouse.Warehouse, budget *memory.Budget) *Library {
	l := &Library{mounts: mounts, guard: guard, warehouse: house, writeBuffer: maxWriteBuffer,
		paths: map[string]pathListing{}, pins: map[*shape]*Table{}, dead: map[vfs.Identity]bool{}}
	if budget != nil {
		l.cache, l.writeBuffer = cache.New(budget), int(min(maxWriteBuffer, budget.Limit()/4))
	}
	return l
}

// Cache is the column cache, which may be nil.
func (l *Library) Cache() *cache.Cache { return l.cache }

// CheckFormat refuses a format or an option that is not known.
func (l *Library) CheckFormat(name string, given map[string]string) error {
	options, err := parseOptions(given)
	if err == nil {
		_, err = format.New(name, options.format, nil)
	}
	return err
}

// definition is what is remembered of a table for as long as its definition stands.
type definition struct {
	shape   *shape
	err     error
	listing listing
	strays  strayWatch
	wide    atomic.Pointer[wideTable]
}

func (l *Library) definitionOf(entry *warehouse.Entry) *definition {
	return warehouse.Remember(entry.DefinitionMemo, func() *definition {
		s, err := l.shapeOf(entry.Object)
		return &definition{shape: s, err: err}
	})
}

// Open returns a version of a table. It is the same pointer for as long as the rows are the same.
func (l *Library) Open(ctx context.Context, entry *warehouse.Entry) (*Table, error) {
	d := l.definitionOf(entry)
	if d.err != nil {
		return nil, d.err
	}
	if !entry.IsExternal() {
		return warehouse.Remember(&entry.Memo, func() *Table {
			t := d.shape.newTable(entry.Files, entry.Gathered)
			t.deleted = entry.Deleted
			return t
		}), nil
	}
	return l.openExternal(ctx, entry, nil)
}

// openExternal returns the part of an external table that is in the folders that choose marks, or all of it if that is nil.
func (l *Library) openExternal(ctx context.Context, entry *warehouse.Entry, choose func([]string) []bool) (listed *Table, err error) {
	d := l.definitionOf(entry)
	err = l.warehouse.HoldStill(entry, func() error {
		found, err := l.listExternal(ctx, entry, choose)
		if err == nil {
			listed, err = d.listing.update(d.shape, found, choose == nil)
		}
		return err
	})
	if err != nil || len(entry.Files)+len(entry.Removed)+len(entry.Gathered) == 0 {
		return listed, err
	}
	removed := pathsOf(entry.Removed)
	var files []*warehouse.File
	for _, file := range listed.files {
		if !removed[file.Path()] {
			files = append(files, file.File)
		}
	}
	return d.shape.newTable(slices.Concat(files, entry.Files), entry.Gathered), nil
}

func pathsOf(files []*warehouse.File) map[string]bool {
	paths := map[string]bool{}
	for _, file := range files {
		paths[file.Path()] = true
	}
	return paths
}

// Pin makes the cache keep what is read of the table, and of its later versions, or stops that.
func (t *Table) Pin(pinned bool) {
	l := t.library
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.unpin(t.shape)
	if pinned && l.cache != nil {
		l.pins[t.shape] = t
		for _, file := range t.files {
			l.cache.Pin(file.identity)
		}
	}
}

func (l *Library) unpin(s *shape) {
	if t := l.pins[s]; t != nil {
		delete(l.pins, s)
		for _, file := range t.files {
			l.cache.Unpin(file.identity)
		}
	}
}

// ClearCache unpins every table, and empties the cache.
func (l *Library) ClearCache() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for s := range l.pins {
		l.unpin(s)
	}
	if l.cache != nil {
		l.cache.Forget(func(vfs.Identity) bool { return true })
	}
}

// tendCache moves a table's pin on to this version of it, and frees what dead files left in the cache.
func (t *Table) tendCache() {
	l := t.library
	l.mutex.Lock()
	pinned, dead := l.pins[t.shape], l.dead
	hasDead := len(dead) > 0
	if hasDead {
		l.dead = map[vfs.Identity]bool{}
	}
	l.mutex.Unlock()
	if pinned != nil && pinned != t {
		t.Pin(true)
	}
	if hasDead && l.cache != nil {
		l.cache.Forget(func(file vfs.Identity) bool { return dead[file] })
	}
}

func (l *Library) noteDead(file vfs.Identity) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.dead[file] = true
}
