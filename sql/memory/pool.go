package memory

import (
	"math/bits"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

const (
	smallestBuffer = 4 << 10
	// classBits gives four size classes to each doubling, so that a buffer wastes under a quarter of its size.
	classBits = 2
)

// pool holds the buffers that are not in use. Unlike a sync.Pool it knows its size, so that it can give way.
var pool idleBuffers

type idleBuffers struct {
	bytes atomic.Int64

	mutex   sync.Mutex
	byClass [64 << classBits][][]byte
	// unused is the least that bytes has been since the last sweep, and so the amount that nobody wanted.
	unused   int64
	sweeping bool
}

// sweepInterval is about how long a buffer lies idle before it goes to the garbage collector.
const sweepInterval = 30 * time.Second

func (p *idleBuffers) take(class int) []byte {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.pop(class)
}

func (p *idleBuffers) pop(class int) []byte {
	stack := p.byClass[class]
	if len(stack) == 0 {
		return nil
	}
	buffer := stack[len(stack)-1]
	stack[len(stack)-1], p.byClass[class] = nil, stack[:len(stack)-1]
	p.unused = min(p.unused, p.bytes.Add(-int64(cap(buffer))))
	return buffer
}

func (p *idleBuffers) add(class int, buffer []byte) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.byClass[class] = append(p.byClass[class], buffer)
	if p.bytes.Add(int64(cap(buffer))); !p.sweeping {
		p.sweeping = true
		time.AfterFunc(sweepInterval, p.sweep)
	}
}

// shrinkTo drops the largest buffers until at most so many bytes are left, and returns how many it dropped.
func (p *idleBuffers) shrinkTo(bytes int64) int64 {
	if p.bytes.Load() <= max(bytes, 0) {
		return 0
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	before := p.bytes.Load()
	p.drop(bytes)
	return before - p.bytes.Load()
}

func (p *idleBuffers) drop(keep int64) {
	for class := len(p.byClass) - 1; class >= 0 && p.bytes.Load() > keep; {
		if p.pop(class) == nil {
			class--
		}
	}
}

func (p *idleBuffers) sweep() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.drop(p.bytes.Load() - p.unused)
	if p.unused = p.bytes.Load(); p.unused > 0 {
		time.AfterFunc(sweepInterval, p.sweep)
	} else {
		p.sweeping = false
		go debug.FreeOSMemory() // An idle server allocates too little to start a collection.
	}
}

// ReleaseIdle gives idle buffers back to the operating system now, after work that will not come again.
func ReleaseIdle() {
	pool.shrinkTo(0)
	debug.FreeOSMemory()
}

func sizeClass(size int) (class, capacity int) {
	last := max(size, smallestBuffer) - 1
	shift := bits.Len(uint(last)) - 1 - classBits
	steps := last >> shift
	return shift<<classBits + steps - 1<<classBits, (steps + 1) << shift
}

// Get returns a recycled buffer of the given length, with arbitrary contents.
func Get(size int) []byte { return get(size, nil) }

func get(size int, account *Account) []byte {
	class, capacity := sizeClass(size)
	buffer := pool.take(class)
	if account.Charge(int64(capacity)); buffer == nil { // Charging first makes room for the new buffer.
		buffer = uncleared(capacity)
		preferHugePages(buffer)
	}
	return buffer[:size]
}

// uncleared is make without the clearing, which for a gigabyte would hold up a cancel. Only a
// strings.Builder offers that.
func uncleared(size int) []byte {
	var builder strings.Builder
	builder.Grow(size)
	builder.WriteByte(0) // An empty string has no address.
	return unsafe.Slice(unsafe.StringData(builder.String()), size)
}

// Put recycles a buffer that came from [Get]. Nothing may use it afterwards.
func Put(buffer []byte) {
	if class, capacity := sizeClass(cap(buffer)); capacity == cap(buffer) {
		pool.add(class, buffer)
	}
}
