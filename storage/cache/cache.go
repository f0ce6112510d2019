// Package cache keeps what was decoded from files in memory: chunks of columns, and footers.
//
// An entry is keyed by its file's identity, so it is never stale: a changed file is another file.
// Entries are charged to the memory budget and give way to queries, least recently used first.
// They are immutable and live on the Go heap, so eviction never disturbs a reader.
//
// Start reading at [Load].
package cache

import (
	"container/list"
	"sync"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

const (
	// fullPercent is the share of the budget that the cache fills. The rest is kept free, so that
	// small queries evict nothing.
	fullPercent = 75
	// admitOneIn is how seldom a full cache takes a new chunk. If it took them all, a table that
	// does not fit would evict each of its chunks just before reading it again.
	admitOneIn = 8
	// entryOverhead is charged for an entry's own bookkeeping.
	entryOverhead = 256
)

// Key names something that was decoded from a file.
type Key struct {
	File vfs.Identity
	// Part numbers a range of rows. A format may use negative parts for its metadata.
	Part int
	// Column says which column it is, with everything else that changes how it decodes.
	Column string
}

// Cache is safe for concurrent use. A nil cache keeps nothing.
type Cache struct {
	budget *memory.Budget

	mutex    sync.Mutex
	entries  map[Key]*entry
	recent   list.List // Of the loaded entries, most recently used first.
	pins     map[vfs.Identity]int
	declined int
	usage    Usage
}

// Usage is what a cache holds and how well it has served.
type Usage struct{ Bytes, Hits, Misses, Evictions int64 }

type entry struct {
	key     Key
	loading sync.Mutex
	// The rest is guarded by the cache's mutex.
	value any
	size  int64
	place *list.Element
}

// New returns an empty cache that shares a budget with queries.
func New(budget *memory.Budget) *Cache {
	c := &Cache{budget: budget, entries: map[Key]*entry{}, pins: map[vfs.Identity]int{}}
	budget.OnPressure(c.reclaim)
	return c
}

// Load returns the value for a key. If it is missing, one caller decodes it while the others wait.
// A value for which there is no room is returned but not kept.
func Load[T any](c *Cache, key Key, decode func() (value T, size int, err error)) (T, error) {
	if c == nil {
		value, _, err := decode()
		return value, err
	}
	e, found := c.find(key)
	if found != nil {
		return found.(T), nil
	}
	if key.File.Device != vfs.RemoteDevice {
		e.loading.Lock()
	} else if !e.loading.TryLock() { // The other caller may be waiting on a store, and a cancel could not end a wait for it.
		value, _, err := decode()
		return value, err
	}
	defer e.loading.Unlock()
	if found = c.loaded(e); found != nil {
		return found.(T), nil
	}
	value, size, err := decode()
	if err != nil {
		c.abandon(e)
		return value, err
	}
	c.keep(e, value, int64(size+entryOverhead))
	return value, nil
}

// Has reports whether a key is loaded, or being loaded. That may change at any moment.
func (c *Cache) Has(key Key) bool {
	if c == nil {
		return false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.entries[key] != nil
}

// Holds is [Cache.Has] for a key that is loaded already.
func (c *Cache) Holds(key Key) bool {
	if c == nil {
		return false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e := c.entries[key]
	return e != nil && e.place != nil
}

// Wants reports whether a chunk is worth loading through the cache: it is there, or would be kept.
func (c *Cache) Wants(key Key) bool {
	if c == nil {
		return false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// Evicting for a new chunk leaves a little room, which must not count as free.
	if c.entries[key] != nil || c.pins[key.File] > 0 || c.usage.Bytes < c.capacity()*9/10 {
		return true
	}
	c.declined++
	return c.declined%admitOneIn == 0
}

// Pin keeps a file's entries until as many calls of [Cache.Unpin]. They go only when a query
// cannot run otherwise. Pinning loads nothing.
func (c *Cache) Pin(file vfs.Identity) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.pins[file]++
}

// Unpin undoes one [Cache.Pin].
func (c *Cache) Unpin(file vfs.Identity) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.pins[file]--; c.pins[file] <= 0 {
		delete(c.pins, file)
	}
}

// Rename gives a loaded entry to a key that has none, and that would decode to the same.
func (c *Cache) Rename(from, to Key) {
	if c == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if e := c.entries[from]; e != nil && e.place != nil && c.entries[to] == nil {
		delete(c.entries, from)
		c.entries[to], e.key = e, to
	}
}

// Forget drops the entries of the files for which gone is true.
func (c *Cache) Forget(gone func(vfs.Identity) bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for key, e := range c.entries {
		if gone(key.File) {
			c.remove(e)
		}
	}
}

// Usage returns the present figures.
func (c *Cache) Usage() Usage {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.usage
}

func (c *Cache) capacity() int64 { return c.budget.Limit() / 100 * fullPercent }

// find returns a key's entry, which it makes if need be, and its value if it is loaded.
func (c *Cache) find(key Key) (*entry, any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e := c.entries[key]
	if e == nil {
		e = &entry{key: key}
		c.entries[key] = e
	}
	if e.place == nil {
		c.usage.Misses++
		return e, nil
	}
	c.usage.Hits++
	c.recent.MoveToFront(e.place)
	return e, e.value
}

func (c *Cache) loaded(e *entry) any {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return e.value
}

func (c *Cache) abandon(e *entry) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.remove(e)
}

func (c *Cache) keep(e *entry, value any, size int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e.value = value
	if c.entries[e.key] != e || size > c.capacity() {
		c.remove(e)
		return
	}
	c.evict(c.usage.Bytes+size-c.capacity(), false)
	if c.usage.Bytes+size > c.capacity() || !c.budget.TryCharge(size) {
		c.remove(e)
		return
	}
	e.size, e.place = size, c.recent.PushFront(e)
	c.usage.Bytes += size
}

// reclaim gives memory to a query.
func (c *Cache) reclaim(bytes int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.evict(c.evict(bytes, false), true)
}

// evict frees bytes from the least recently used entries, and returns how many it could not.
func (c *Cache) evict(bytes int64, pinnedToo bool) int64 {
	for place := c.recent.Back(); place != nil && bytes > 0; {
		e := place.Value.(*entry)
		if place = place.Prev(); pinnedToo || c.pins[e.key.File] == 0 {
			bytes -= e.size
			c.usage.Evictions++
			c.remove(e)
		}
	}
	return bytes
}

func (c *Cache) remove(e *entry) {
	if c.entries[e.key] == e {
		delete(c.entries, e.key)
	}
	if e.place != nil {
		c.recent.Remove(e.place)
		c.usage.Bytes -= e.size
		c.budget.Release(e.size)
		e.place = nil
	}
}
