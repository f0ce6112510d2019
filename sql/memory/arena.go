package memory

import "unsafe"

const (
	blockSize = 256 << 10
	// largeSize is where an allocation gets a buffer of its own, which can be recycled when it is outgrown.
	largeSize = blockSize / 2
	alignment = 64
)

// Arena hands out pointer-free memory that is given back all at once. It belongs to one goroutine.
// A nil arena allocates on the Go heap, for values that must outlive any arena.
type Arena struct {
	account *Account
	blocks  [][]byte
	large   [][]byte
	next    Mark
	size    int64
	// sparse gives every allocation a buffer of its own.
	sparse bool
}

// Mark is a point in an arena's history.
type Mark struct{ block, offset, large int }

// NewArena returns an empty arena that charges account.
func NewArena(account *Account) *Arena { return &Arena{account: account} }

// NewSparseArena returns an arena that holds no more than it was asked for. It suits a few large allocations.
func NewSparseArena(account *Account) *Arena { return &Arena{account: account, sparse: true} }

// Size is the number of bytes that the arena holds.
func (a *Arena) Size() int64 { return a.size }

// Mark returns the present point, for [Arena.Rewind].
func (a *Arena) Mark() Mark { return a.next }

// Rewind takes back all that was allocated since the mark.
func (a *Arena) Rewind(mark Mark) {
	for i := mark.large; i < len(a.large); i++ {
		a.recycle(&a.large[i])
	}
	a.large, a.next = a.large[:mark.large], mark
}

// Free takes everything back and releases it. The arena may be used again.
func (a *Arena) Free() {
	a.Rewind(Mark{})
	for i := range a.blocks {
		a.recycle(&a.blocks[i])
	}
	a.blocks = a.blocks[:0]
}

func (a *Arena) recycle(buffer *[]byte) {
	a.size -= int64(cap(*buffer))
	a.account.Release(int64(cap(*buffer)))
	Put(*buffer)
	*buffer = nil
}

func (a *Arena) acquire(size int) []byte {
	buffer := get(size, a.account)
	a.size += int64(cap(buffer))
	return buffer
}

func (a *Arena) allocate(size int) []byte {
	if size > largeSize || a.sparse {
		a.large = append(a.large, a.acquire(size))
		a.next.large = len(a.large)
		return a.large[len(a.large)-1]
	}
	if a.next.offset+size > blockSize {
		a.next.block, a.next.offset = a.next.block+1, 0
	}
	if a.next.block == len(a.blocks) {
		a.blocks = append(a.blocks, a.acquire(blockSize))
	}
	start := a.next.offset
	a.next.offset += (size + alignment - 1) &^ (alignment - 1)
	return a.blocks[a.next.block][start : start+size]
}

// Make returns n values with arbitrary contents. T must hold no pointers.
func Make[T any](a *Arena, n int) []T {
	if n == 0 {
		return nil
	}
	size := n * SizeOf[T]()
	if a == nil {
		// Allocating words keeps the memory aligned for whatever it is later viewed as.
		words := make([]uint64, (size+7)/8)
		preferHugePages(Cast[byte](words))
		return Cast[T](words)[:n:n]
	}
	return Cast[T](a.allocate(size))
}

// Zeroed returns n zero values.
func Zeroed[T any](a *Arena, n int) []T {
	values := Make[T](a, n)
	if a != nil {
		clear(values)
	}
	return values
}

// Discard recycles a large allocation ahead of the rest of its arena.
func Discard[T any](a *Arena, values []T) {
	if a != nil && cap(values)*SizeOf[T]() > largeSize {
		if buffer := a.bufferOf(Cast[byte](values[:1])); buffer != nil {
			a.recycle(buffer)
		}
	}
}

// bufferOf returns the buffer of its own that an allocation has, if any.
func (a *Arena) bufferOf(allocation []byte) *[]byte {
	for i := len(a.large) - 1; i >= 0; i-- {
		if unsafe.SliceData(a.large[i]) == unsafe.SliceData(allocation) {
			return &a.large[i]
		}
	}
	return nil
}
