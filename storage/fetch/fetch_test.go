package fetch_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/fetch"
)

// remote counts the requests for some seeded bytes.
type remote struct {
	data     []byte
	requests atomic.Int64
	err      error
}

func (r *remote) ReadAt(out []byte, offset int64) (int, error) {
	r.requests.Add(1)
	return copy(out, r.data[offset:]), r.err
}

func open(t *testing.T, size int, limit int64) (*remote, *fetch.File) {
	source, budget := &remote{data: make([]byte, size)}, memory.NewBudget(limit)
	_, _ = rand.NewChaCha8([32]byte{}).Read(source.data)
	account := budget.Open()
	buffer := fetch.NewBuffer(t.Context(), account)
	t.Cleanup(func() {
		if buffer.Close(); budget.Used() != 0 || account.Peak() > limit/4 {
			t.Errorf("%d bytes are still charged, and the peak was %d", budget.Used(), account.Peak())
		}
	})
	return source, buffer.File(vfs.Identity{Size: int64(size)}, func(context.Context) io.ReaderAt { return source })
}

func (r *remote) check(t *testing.T, file *fetch.File, offset, length int) {
	got, want := make([]byte, length), r.data[min(offset, len(r.data)):min(offset+length, len(r.data))]
	if n, err := file.ReadAt(got, int64(offset)); !bytes.Equal(got[:n], want) || errors.Is(err, io.EOF) != (len(want) < length) {
		t.Errorf("%d bytes from %d gave %d, %v", length, offset, n, err)
	}
}

func TestAnyReadsInLittleMemory(t *testing.T) {
	const size = 9<<20 + 17
	source, file := open(t, size, 16<<20)
	var workers sync.WaitGroup
	for seed := range uint64(4) {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 100 {
				start := random.IntN(size + 100)
				file.Expect([]fetch.Range{{Start: int64(start), End: random.Int64N(2 * size)}, {Start: random.Int64N(size), End: size}})
				source.check(t, file, start, 1+random.IntN(1<<random.IntN(23)))
			}
		})
	}
	workers.Wait()
}

func TestRequestsAreFew(t *testing.T) {
	const size, page = 24 << 20, 8 << 10
	for name, c := range map[string]struct {
		read func(*remote, *fetch.File)
		most int64
	}{
		"a footer": {func(r *remote, f *fetch.File) { r.check(t, f, size-8, 8); r.check(t, f, size-100_000, 99_992) }, 1},
		"neighbouring columns": {func(r *remote, f *fetch.File) {
			f.Expect([]fetch.Range{{Start: 9 << 20, End: 10 << 20}, {Start: 1 << 20, End: 2 << 20}, {Start: 2<<20 + page, End: 3 << 20}})
			for at := 0; at < 1<<20; at += page {
				r.check(t, f, 1<<20+at, page)
				r.check(t, f, 2<<20+at, page)
				r.check(t, f, 9<<20+at, page)
			}
		}, 2},
		"from start to end": {func(r *remote, f *fetch.File) {
			for at := 0; at < size; at += page {
				r.check(t, f, at, page)
			}
		}, 12},
	} {
		source, file := open(t, size, 1<<30)
		if c.read(source, file); source.requests.Load() > c.most {
			t.Errorf("%s took %d requests", name, source.requests.Load())
		}
	}
}

func TestAFailedRequestFailsItsReads(t *testing.T) {
	source, file := open(t, 1<<20, 1<<30)
	source.err = errors.New("down")
	file.Expect([]fetch.Range{{End: 1 << 20}})
	if n, err := file.ReadAt(make([]byte, 10), 5); n != 0 || !errors.Is(err, source.err) {
		t.Errorf("got %d, %v", n, err)
	}
}
