package table

import (
	"sync"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Host is where tables are read, and what is kept of them in the column cache. It is safe for concurrent use.
type Host struct {
	Mounts    *vfs.Mounts
	Warehouse *warehouse.Warehouse
	cache     *cache.Cache

	mutex sync.Mutex
	pins  map[*Shape]*Table
	// dead are the files that nothing refers to any more, and that the cache is yet to forget.
	dead map[vfs.Identity]bool
}

// NewHost returns a host whose column cache uses a budget. Without one, nothing is cached.
func NewHost(mounts *vfs.Mounts, house *warehouse.Warehouse, budget *memory.Budget) *Host {
	h := &Host{Mounts: mounts, Warehouse: house, pins: map[*Shape]*Table{}, dead: map[vfs.Identity]bool{}}
	if budget != nil {
		h.cache = cache.New(budget)
	}
	return h
}

// Cache is the column cache, which may be nil.
func (h *Host) Cache() *cache.Cache { return h.cache }

// Pin makes the cache keep what is read of the table, and of its later versions, or stops that.
func (t *Table) Pin(pinned bool) {
	h := t.host
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.unpin(t.Shape)
	if pinned && h.cache != nil {
		h.pins[t.Shape] = t
		for _, file := range t.Files {
			h.cache.Pin(file.Identity)
		}
	}
}

func (h *Host) unpin(s *Shape) {
	if t := h.pins[s]; t != nil {
		delete(h.pins, s)
		for _, file := range t.Files {
			h.cache.Unpin(file.Identity)
		}
	}
}

// ClearCache unpins every table, and empties the cache.
func (h *Host) ClearCache() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for s := range h.pins {
		h.unpin(s)
	}
	if h.cache != nil {
		h.cache.Forget(func(vfs.Identity) bool { return true })
	}
}

// tendCache moves a table's pin on to this version of it, and frees what dead files left in the cache.
func (t *Table) tendCache() {
	h := t.host
	h.mutex.Lock()
	pinned, dead := h.pins[t.Shape], h.dead
	hasDead := len(dead) > 0
	if hasDead {
		h.dead = map[vfs.Identity]bool{}
	}
	h.mutex.Unlock()
	if pinned != nil && pinned != t {
		t.Pin(true)
	}
	if hasDead && h.cache != nil {
		h.cache.Forget(func(file vfs.Identity) bool { return dead[file] })
	}
}

func (h *Host) noteDead(file vfs.Identity) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.dead[file] = true
}
