package fetch

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vfs"
)

// File is a remote file that is read through a buffer. It implements [vfs.File].
type File struct {
	buffer   *Buffer
	identity vfs.Identity
	open     func(context.Context) io.ReaderAt
	// spans has the span of each block that is held or under way.
	spans map[int64]*span
}

// Range is the bytes of a file from Start up to End.
type Range struct{ Start, End int64 }

// Size is the number of bytes in some ranges.
func Size(ranges []Range) (bytes int64) {
	for _, r := range ranges {
		bytes += r.End - r.Start
	}
	return bytes
}

// File returns a file whose bytes come from what open gives.
func (b *Buffer) File(identity vfs.Identity, open func(context.Context) io.ReaderAt) *File {
	return &File{buffer: b, identity: identity, open: open, spans: map[int64]*span{}}
}

// Identity implements [vfs.File].
func (f *File) Identity() vfs.Identity { return f.identity }

// Close does nothing, since the file's other readers go on using what was fetched.
func (f *File) Close() error { return nil }

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(out []byte, offset int64) (n int, err error) {
	end := min(offset+int64(len(out)), f.identity.Size)
	for at := offset; at < end; at = offset + int64(n) {
		s := f.spanAt(at/blockSize, blocksIn(end))
		if <-s.done; s.err != nil {
			return n, s.err
		}
		n += copy(out[n:], s.data[at-s.first*blockSize:])
	}
	if n < len(out) {
		return n, io.EOF
	}
	return n, nil
}

func blocksIn(bytes int64) int64 { return (bytes + blockSize - 1) / blockSize }

// spanAt returns the span that has a block, for a read that goes on up to another.
func (f *File) spanAt(block, end int64) *span {
	b := f.buffer
	b.mutex.Lock()
	defer b.mutex.Unlock()
	s := f.spans[block]
	if s == nil {
		s = f.startAround(block, end)
		f.startMissing(s.end, min(end, block+b.stride()))
	}
	b.recent.MoveToFront(s.place)
	if s.leadsOn && f.spans[s.end] == nil && s.end < blocksIn(f.identity.Size) {
		f.startRun(s.end, s.end+2*(s.end-s.first)).leadsOn = true
	}
	s.leadsOn = false
	return s
}

// startAround requests a block that nobody expected, with those that are likely to be read next.
func (f *File) startAround(block, end int64) *span {
	if before := f.spans[block-1]; before != nil {
		s := f.startRun(block, max(end, block+2*max(before.end-before.first, leastBlocks)))
		s.leadsOn = true
		return s
	}
	// A footer is read from its end backwards.
	first := block
	for first > max(0, blocksIn(f.identity.Size)-leastBlocks) && f.spans[first-1] == nil {
		first--
	}
	return f.startRun(first, max(end, block+leastBlocks))
}

// startRun makes one request from a missing block towards another. It stops short at any that is held.
func (f *File) startRun(first, end int64) *span {
	end = min(end, first+min(mostBlocks, f.buffer.stride()), blocksIn(f.identity.Size))
	stop := first + 1
	for stop < end && f.spans[stop] == nil {
		stop++
	}
	return f.buffer.start(f, first, stop)
}

func (f *File) startMissing(first, end int64) {
	for first < min(end, blocksIn(f.identity.Size)) {
		s := f.spans[first]
		if s == nil {
			s = f.startRun(first, end)
		}
		first = s.end
	}
}

// pastTheEnd is how far a reader of pages looks beyond the last, in hope of another header.
const pastTheEnd = 16 << 10

// Expect starts to fetch ranges that are about to be read side by side, each from its start. Those that are
// close together share a request. If they are more than the buffer can take, it fetches the start of each.
func (f *File) Expect(ranges []Range) {
	b := f.buffer
	b.mutex.Lock()
	defer b.mutex.Unlock()
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	share := min(1, float64(b.stride()*blockSize)/float64(max(Size(ranges), 1)))
	gap := min(gapBlocks, b.stride()/int64(max(len(ranges), 1)))
	var first, end int64
	for _, r := range ranges {
		if next := max(r.Start, 0) / blockSize; end == 0 || next > end+gap {
			f.startMissing(first, end)
			first = next
		}
		end = max(end, blocksIn(r.Start+int64(share*float64(r.End-r.Start))+pastTheEnd))
	}
	f.startMissing(first, end)
}
