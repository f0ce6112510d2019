// Package stream reads and writes the streams that an ORC column is stored in: bytes in compressed
// chunks, and the run-length encodings of bytes, booleans and integers on top of them.
//
// A stream can be entered at the start of any row group, by the positions in the row index.
// Start reading at [Reader], or at [Writer].
package stream

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/codec"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

const (
	chunkHeaderSize = 3
	// plainPiece is how much of an uncompressed stream is read at once.
	plainPiece = 128 << 10
	// slack is kept after a buffer's end, so that its last value can be loaded as a whole register.
	slack = 64
)

// ErrDamaged says that a stream does not follow its encoding.
var ErrDamaged = errors.New("a stream is damaged")

// zeros stand in for the bytes of a run that is cut off.
var zeros [8*maxRun + slack]byte

// Compression is how all of a file's streams and metadata are compressed.
type Compression struct {
	Codec codec.Codec
	// BlockSize is the most that a chunk expands to.
	BlockSize int
}

// Extent is where a stream is in its file.
type Extent struct{ Offset, Length int64 }

// Seeker is a stream that can move to the start of a row group.
type Seeker interface {
	// Positions is how many numbers the row index has for the stream.
	Positions() int
	// MoveTo takes that many. An error is reported by the next read.
	MoveTo(positions []uint64)
}

// Reader reads a stream's bytes. Its first error stays, and what it returns from then on is arbitrary.
type Reader struct {
	file        io.ReaderAt
	arena       *vector.Arena
	compression Compression
	// The stream is from start to end of the file, and has been loaded up to next.
	start, next, end int64

	// buffer has been consumed up to at. The last chunk to be loaded, from chunkOffset, begins at chunkStart.
	buffer, compressed []byte
	at, chunkStart     int
	chunkOffset        int64
	err                error
}

// NewReader returns a reader that keeps its buffers in the arena.
func NewReader(a *vector.Arena, file io.ReaderAt, compression Compression, extent Extent) *Reader {
	return &Reader{file: file, arena: a, compression: compression, chunkOffset: -1,
		start: extent.Offset, next: extent.Offset, end: extent.Offset + extent.Length}
}

// ReadAll returns a whole stream, which must be no longer than limit.
func (r *Reader) ReadAll(limit int) ([]byte, error) {
	data := r.peek(limit + 1)
	if len(data) > limit {
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "its metadata is larger than the limit of %d MiB", limit>>20)
	}
	return data, r.err
}

// Bytes returns the next n bytes. Since n may be a lie, it allocates little more than it finds.
func (r *Reader) Bytes(a *vector.Arena, n int) ([]byte, error) {
	const trusted = 4 << 20
	out := vector.Make[byte](a, min(n, trusted))[:0]
	for len(out) < n && r.err == nil {
		piece := r.peek(1)
		piece = piece[:min(len(piece), n-len(out))]
		if r.at += len(piece); len(piece) == 0 {
			r.fail(datafile.ErrEndsEarly)
		}
		out = vector.Extend(a, out, len(out)+len(piece))
		copy(out[len(out)-len(piece):], piece)
	}
	return out, r.err
}

// Positions implements [Seeker]: an offset, and then one within the chunk if there are chunks.
func (r *Reader) Positions() int {
	if r.compression.Codec == codec.None {
		return 1
	}
	return 2
}

// MoveTo implements [Seeker].
func (r *Reader) MoveTo(positions []uint64) {
	if positions[0] > uint64(r.end-r.start) {
		r.fail(ErrDamaged)
		return
	}
	if offset := r.start + int64(positions[0]); offset != r.chunkOffset {
		r.next, r.buffer, r.chunkStart, r.chunkOffset = offset, r.buffer[:0], 0, -1
	}
	if r.at = r.chunkStart; r.compression.Codec == codec.None {
		return
	}
	within := int(min(positions[1], uint64(r.compression.BlockSize)+1))
	if within > len(r.peek(within)) {
		r.fail(ErrDamaged)
		return
	}
	r.at += within
}

func (r *Reader) fail(err error) { r.err = cmp.Or(r.err, err) }

// peek returns at least n bytes, or all that are left.
func (r *Reader) peek(n int) []byte {
	for len(r.buffer)-r.at < n && r.next < r.end && r.err == nil {
		r.load()
	}
	return r.buffer[r.at:]
}

// take consumes n bytes, which are no more than a run's. They last until the next call.
func (r *Reader) take(n int) []byte {
	if len(r.buffer)-r.at < n && len(r.peek(n)) < n {
		r.fail(datafile.ErrEndsEarly)
		return zeros[:n]
	}
	r.at += n
	return r.buffer[r.at-n : r.at]
}

func (r *Reader) byte() int {
	if r.at < len(r.buffer) {
		r.at++
		return int(r.buffer[r.at-1])
	}
	return int(r.take(1)[0])
}

func (r *Reader) varint() uint64 {
	value, size := binary.Uvarint(r.peek(binary.MaxVarintLen64))
	if size <= 0 {
		r.fail(ErrDamaged)
		return 0
	}
	r.at += size
	return value
}

// load adds the next chunk to what is left of the buffer.
func (r *Reader) load() {
	if r.at > 0 {
		r.buffer = r.buffer[:copy(r.buffer, r.buffer[r.at:])]
	}
	r.at, r.chunkStart, r.chunkOffset = 0, len(r.buffer), r.next
	size, isPlain := int(min(plainPiece, r.end-r.next)), true
	if r.compression.Codec != codec.None {
		var header [4]byte
		r.fetch(header[:chunkHeaderSize])
		size, isPlain = int(binary.LittleEndian.Uint32(header[:])>>1), header[0]&1 == 1
	}
	switch {
	case r.err != nil || int64(size) > r.end-r.next:
		r.fail(ErrDamaged)
	case isPlain:
		r.buffer = vector.Extend(r.arena, r.buffer, r.chunkStart+size+slack)[:r.chunkStart+size]
		r.fetch(r.buffer[r.chunkStart:])
	default:
		r.compressed = vector.Extend(r.arena, r.compressed[:0], size)
		if r.fetch(r.compressed); r.err == nil {
			r.buffer, r.err = codec.Expand(r.arena, r.compression.Codec, r.buffer, r.compressed, r.compression.BlockSize)
			r.buffer = vector.Extend(r.arena, r.buffer, len(r.buffer)+slack)[:len(r.buffer)]
		}
	}
}

func (r *Reader) fetch(out []byte) {
	r.fail(datafile.ReadFull(r.file, out, r.next))
	r.next += int64(len(out))
}
