// Package spill sets rows aside for an operator that cannot take them all at once: in partitions that each
// fit the processor's caches, and on disk when they do not fit in memory.
//
// A file loses its name as soon as it is made, so its space comes back when it is closed or the process dies.
package spill

import (
	"crypto/rand"
	"errors"
	"path/filepath"
	"sync"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// File holds batches of one set of types. It is safe for concurrent use, and touches no disk until it is written.
type File struct {
	runner *pipeline.Runner
	types  []types.Type
	count  func(bytes int64)

	mutex sync.Mutex
	out   vfs.WritableFile
	in    vfs.File
	size  int64
}

// Block locates one batch in a file.
type Block struct {
	offset int64
	// Size is in bytes.
	Size, Rows int
	// held is the batch itself, while there is room for it in memory.
	held *vector.Batch
	// place orders blocks that were written out of turn.
	place int64
}

// NewFile returns an empty file, which the caller closes.
func NewFile(r *pipeline.Runner, columns []types.Type) *File {
	return &File{runner: r, types: columns, count: r.SpillCounter()}
}

func (f *File) create() (err error) {
	files, path := f.runner.Files, filepath.Join(f.runner.SpillFolder, rand.Text())
	if err = files.MakeFolder(f.runner.SpillFolder); err != nil {
		return err
	}
	if f.out, err = files.Create(path); err != nil {
		return err
	}
	f.in, err = files.Open(path)
	return errors.Join(err, files.Remove(path))
}

// Close gives the file's space back.
func (f *File) Close() {
	if f.size > vfs.SlowToFree {
		go f.close()
	} else {
		f.close()
	}
}

func (f *File) close() {
	// What it holds is no longer wanted, so a failure to close loses nothing.
	if f.out != nil {
		_ = f.out.Close()
	}
	if f.in != nil {
		_ = f.in.Close()
	}
}

// Write stores a batch of flat columns, with all that their buffers hold, unless the statement has been cancelled.
func (f *File) Write(a *vector.Arena, batch vector.Batch) (Block, error) {
	if err := f.runner.Context().Err(); err != nil {
		return Block{}, err
	}
	defer a.Rewind(a.Mark())
	data := vector.Image(a, batch)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.out == nil {
		if err := f.create(); err != nil {
			return Block{}, vfs.Explain(err)
		}
	}
	block := Block{offset: f.size, Size: len(data), Rows: batch.Len}
	f.size += int64(len(data))
	f.count(int64(len(data)))
	_, err := f.out.Write(data)
	return block, vfs.Explain(err)
}

// Read returns a block's rows, unless the statement has been cancelled.
func (f *File) Read(a *vector.Arena, block Block) (vector.Batch, error) {
	if err := f.runner.Context().Err(); err != nil {
		return vector.Batch{}, err
	}
	if block.held != nil {
		return *block.held, nil
	}
	data := vector.Make[byte](a, block.Size)
	if _, err := f.in.ReadAt(data, block.offset); err != nil {
		return vector.Batch{}, vfs.Explain(err)
	}
	return vector.FromImage(a, data, f.types, block.Rows), nil
}

// Stream returns the rows of some blocks, in order.
func (f *File) Stream(r *pipeline.Runner, blocks []Block) pipeline.Stream {
	source := pipeline.Source{Morsels: len(blocks), Open: func(w *pipeline.Worker, next pipeline.Consumer) func(int) error {
		return func(i int) error {
			rows, err := f.Read(w.Arena, blocks[i])
			if err != nil {
				return err
			}
			return w.Emit(rows, next)
		}
	}}
	return func(sink pipeline.Sink) error { return r.Run(source, sink) }
}

// Fitting returns how many of the blocks, and at least one, count for no more than size bytes.
func Fitting(blocks []Block, size int64) int {
	for i, block := range blocks {
		if size -= int64(block.Size + pipeline.RowOverhead*block.Rows); size < 0 {
			return max(i, 1)
		}
	}
	return len(blocks)
}
