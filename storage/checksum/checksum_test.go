package checksum

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/sql/vfs"
)

func TestAReadFailsOnlyIfItTouchesADamagedBlock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, size := range []int{1, BlockSize, BlockSize + 1, 5*BlockSize - 7} {
		data := make([]byte, size)
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		var summer Summer
		for written := 0; written < size; {
			n := min(random.IntN(2*BlockSize), size-written)
			summer.Add(data[written : written+n])
			written += n
		}
		for range 50 {
			damaged, at := slices.Clone(data), random.IntN(size)
			damaged[at] ^= 1 << random.IntN(8)
			file := Check(memoryFile{bytes.NewReader(damaged)}, int64(size), summer.Sums())
			for range 10 {
				start := random.IntN(size)
				out := make([]byte, 1+random.IntN(2*BlockSize))
				end := min(start+len(out), size)
				n, err := file.ReadAt(out, int64(start))
				if isTouched := start/BlockSize <= at/BlockSize && at/BlockSize <= (end-1)/BlockSize; isTouched != errors.Is(err, ErrMismatch) ||
					!isTouched && !bytes.Equal(out[:n], data[start:end]) {
					t.Fatalf("with byte %d of %d damaged, reading from %d to %d gave %d bytes and %v", at, size, start, end, n, err)
				}
			}
		}
	}
}

type memoryFile struct{ *bytes.Reader }

func (f memoryFile) Identity() vfs.Identity { return vfs.Identity{Size: f.Size()} }
func (memoryFile) Close() error             { return nil }
