// Package fetch turns a scan's many small reads of remote files into a few large requests, made at once.
//
// A [Buffer] holds the spans of bytes that were fetched last, for all the workers of one scan. A reader that
// knows what it will need says so with [File.Expect]. For any other, a read brings some of what follows it,
// and more the longer that the reads run on.
//
// Start reading at [File.ReadAt].
package fetch

import (
	"container/list"
	"context"
	"runtime"
	"sync"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Spans are made of whole blocks. A request takes about as long to start as a megabyte takes to arrive.
const (
	blockSize = 16 << 10
	// leastBlocks are fetched for any read that nobody expected, which is enough for most footers.
	leastBlocks = 128 << 10 / blockSize
	// gapBlocks may be fetched for nothing, to make one request of two.
	gapBlocks = 256 << 10 / blockSize
	// mostBlocks make one request. A longer range is fetched in parallel.
	mostBlocks = 4 << 20 / blockSize

	// A buffer holds up to heldByCore bytes for each core, or leastHeld if memory is short.
	leastHeld, heldByCore = 2 << 20, 32 << 20
)

// Buffer is safe for concurrent use.
type Buffer struct {
	ctx      context.Context //nolint:containedctx // Reads take none of their own.
	cancel   context.CancelFunc
	account  *memory.Account
	fetching sync.WaitGroup

	mutex sync.Mutex // Guards what follows, and each file's spans.
	// recent has every span, from the one that was used last.
	recent list.List
	held   int64
}

// span is the blocks of one request. Its data and err are set once done is closed.
type span struct {
	file       *File
	first, end int64
	place      *list.Element
	// leadsOn says that reading it is a sign that the next blocks will be read too.
	leadsOn bool

	done chan struct{}
	data []byte
	err  error
}

// NewBuffer returns a buffer whose requests end with the context. The caller closes it if the account is not nil.
func NewBuffer(ctx context.Context, account *memory.Account) *Buffer {
	b := &Buffer{account: account}
	b.ctx, b.cancel = context.WithCancel(ctx)
	return b
}

// Close ends the requests that are under way, and releases the memory. It does nothing to a nil buffer.
func (b *Buffer) Close() {
	if b == nil {
		return
	}
	b.cancel()
	b.fetching.Wait()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.shrinkTo(0)
}

// capacity is how many bytes the buffer may hold just now.
func (b *Buffer) capacity() int64 {
	if b.account == nil {
		return heldByCore
	}
	return min(heldByCore*int64(runtime.GOMAXPROCS(0)), max(leastHeld, b.account.Allowance(b.held)/2))
}

// stride is how many blocks one reader may ask for ahead of need, so that it leaves room for the others.
func (b *Buffer) stride() int64 { return b.capacity() / blockSize / 4 }

// start requests some blocks, none of which the buffer has.
func (b *Buffer) start(f *File, first, end int64) *span {
	s := &span{file: f, first: first, end: end, done: make(chan struct{})}
	b.shrinkTo(b.capacity() - s.size())
	b.account.Charge(s.size())
	b.held, s.place = b.held+s.size(), b.recent.PushFront(s)
	for block := first; block < end; block++ {
		f.spans[block] = s
	}
	b.fetching.Go(func() {
		defer close(s.done)
		defer sqlerr.Recover(&s.err)
		s.data = make([]byte, s.size())
		_, s.err = f.open(b.ctx).ReadAt(s.data, first*blockSize)
	})
	return s
}

func (s *span) size() int64 { return min(s.end*blockSize, s.file.identity.Size) - s.first*blockSize }

// shrinkTo forgets the spans that were used least recently. One who is reading a span keeps it alive.
func (b *Buffer) shrinkTo(bytes int64) {
	for b.held > max(bytes, 0) {
		s := b.recent.Remove(b.recent.Back()).(*span)
		for block := s.first; block < s.end; block++ {
			delete(s.file.spans, block)
		}
		b.held -= s.size()
		b.account.Release(s.size())
	}
}
