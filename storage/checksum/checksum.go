// Package checksum finds damage in the files that we write, whatever their format.
//
// A file's [Sums] are kept apart from it, in the metastore, so it stays plain for other programs. They are
// checked below the formats' readers, and only for the blocks that are read. No format does as much itself:
// those that have checksums leave out their footers, headers and indexes.
//
// Start reading at [Check].
package checksum

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// BlockSize is how many bytes one checksum covers. It is part of the stored format.
const BlockSize = 32 << 10

const sumSize = 4

// Sums has the low half of the XXH3 of each block of a file, in four little-endian bytes. The last block may be short.
// With vector instructions that hash is several times as fast as a CRC.
type Sums []byte

// Summer works out the sums of what it is given. The zero value is ready for a file's first byte.
type Summer struct {
	sums   Sums
	block  xxh3.Hasher
	filled int
}

// Add takes the next bytes.
func (s *Summer) Add(data []byte) {
	for len(data) > 0 {
		n, _ := s.block.Write(data[:min(BlockSize-s.filled, len(data))]) // It never fails.
		if s.filled, data = s.filled+n, data[n:]; s.filled == BlockSize {
			s.sums, s.filled = s.Sums(), 0
			s.block.Reset()
		}
	}
}

// Sums returns those of all the bytes, once they have been added.
func (s *Summer) Sums() Sums {
	if s.filled == 0 {
		return s.sums
	}
	return binary.LittleEndian.AppendUint32(s.sums, uint32(s.block.Sum64()))
}

// ErrMismatch is in the error for a file that is not as it was written.
var ErrMismatch = errors.New("it is damaged, or was changed from outside")

func mismatch(format string, args ...any) error {
	return sqlerr.New(sqlerr.DataException, "%w: %s", ErrMismatch, fmt.Sprintf(format, args...)).
		WithHint("Put it back from a backup. If it was replaced on purpose, REFRESH TABLE takes its rows in.")
}

// Check returns a file whose reads fail unless it is as it was written, with some size. If there are no sums,
// only that is checked.
func Check(file vfs.File, size int64, sums Sums) vfs.File {
	blocks := (size + BlockSize - 1) / BlockSize
	if now := file.Identity().Size; now != size {
		return resizedFile{file, size, mismatch("it has %d bytes, but was written with %d", now, size)}
	} else if int64(len(sums)) != blocks*sumSize {
		return file
	}
	return &checkedFile{file, size, sums, make([]atomic.Bool, blocks)}
}

// resizedFile claims the size that it should have, so that even an empty one is read, and fails.
type resizedFile struct {
	vfs.File
	size int64
	err  error
}

func (f resizedFile) ReadAt([]byte, int64) (int, error) { return 0, f.err }

func (f resizedFile) Identity() vfs.Identity {
	identity := f.File.Identity()
	identity.Size = f.size
	return identity
}

type checkedFile struct {
	vfs.File
	size int64
	sums Sums
	// isSound marks the blocks that have been checked, so that many small reads of one pay only once.
	isSound []atomic.Bool
}

func (f *checkedFile) ReadAt(out []byte, offset int64) (int, error) {
	n, readErr := f.File.ReadAt(out, offset)
	end := min(offset+int64(n), f.size)
	for at := offset; at < end; {
		next := min(at-at%BlockSize+BlockSize, end)
		if err := f.checkBlock(at, out[at-offset:next-offset]); err != nil {
			return 0, err
		}
		at = next
	}
	return n, readErr
}

var buffers = sync.Pool{New: func() any { return new([BlockSize]byte) }}

// checkBlock checks the block that holds some bytes. It reads that again unless they are all of it.
func (f *checkedFile) checkBlock(offset int64, data []byte) error {
	block := offset / BlockSize
	if f.isSound[block].Load() {
		return nil
	}
	start, end := block*BlockSize, min((block+1)*BlockSize, f.size)
	if int64(len(data)) < end-start {
		buffer := buffers.Get().(*[BlockSize]byte)
		defer buffers.Put(buffer)
		n, err := f.File.ReadAt(buffer[:end-start], start)
		if err != nil && !errors.Is(err, io.EOF) { // If it has been cut short, the sum shows that.
			return err
		}
		data = buffer[:n]
	}
	if uint32(xxh3.Hash(data)) != binary.LittleEndian.Uint32(f.sums[block*sumSize:]) {
		return mismatch("bytes %d to %d do not match their checksum", start, end-1)
	}
	f.isSound[block].Store(true)
	return nil
}
