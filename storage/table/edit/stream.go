package edit

import (
	"cmp"
	"context"
	"math"
	"sync"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// stream is the rows that a writer is given for one bucket of one partition.
type stream struct {
	partition string
	bucket    int64
	isOpen    bool
	aside     []block
	// file is nil between files.
	file     *fileWriter
	finished []*warehouse.File
}

func (s *stream) buffered() int {
	if s.file == nil {
		return 0
	}
	return s.file.encoder.Buffered()
}

func (w *Writer) writeTo(ctx context.Context, s *stream, batch vector.Batch) (err error) {
	for start := 0; start < batch.Len && err == nil; {
		if err := ctx.Err(); err != nil {
			return err
		}
		if s.file == nil {
			if s.file, err = w.newFile(ctx, s); err != nil {
				return err
			}
		}
		allowed := min(cmp.Or(w.shape.MostFileRows, math.MaxInt64), cmp.Or(w.pieceRows, math.MaxInt64)) - s.file.file.Rows
		n := int(min(int64(s.file.room()), int64(batch.Len-start), allowed))
		if err = s.file.write(batch, start, n); err == nil && (int64(n) == allowed || s.file.isFull() && !w.entry.IsExternal()) {
			err = w.endFile(s)
		}
		start += n
	}
	return err
}

func (w *Writer) endFile(s *stream) error {
	if s.file == nil {
		return nil
	}
	file, err := s.file.close(!w.entry.Temporary || w.entry.IsExternal())
	s.file, s.finished = nil, append(s.finished, file)
	return err
}

// visitor takes a batch, and may use the arena, until it returns.
type visitor = func(*vector.Arena, vector.Batch) error

// asideRows is a staged file of the rows of all streams that are not open.
type asideRows struct {
	mutex  sync.Mutex
	file   *warehouse.File
	output vfs.WritableFile
	size   int64
}

// block locates a batch among the rows that were set aside.
type block struct {
	offset     int64
	size, rows int32
}

func (w *Writer) setAside(a *vector.Arena, s *stream, batch vector.Batch) (err error) {
	image, aside := vector.Image(a, batch.Clone(a)), &w.aside
	aside.mutex.Lock()
	defer aside.mutex.Unlock()
	if aside.file == nil {
		if aside.file, aside.output, err = w.editor.tx.StageScratch(); err != nil {
			return err
		}
	}
	s.aside = append(s.aside, block{aside.size, int32(len(image)), int32(batch.Len)})
	aside.size += int64(len(image))
	_, err = aside.output.Write(image)
	return vfs.Explain(err)
}

// takeBack visits the rows that a stream set aside.
func (w *Writer) takeBack(ctx context.Context, s *stream, visit visitor) error {
	if s.aside == nil {
		return nil
	}
	input, err := w.aside.file.Open(w.editor.library.Mounts.Local)
	if err != nil {
		return vfs.Explain(err)
	}
	defer input.Close() //nolint:errcheck // It was only read.
	a, columnTypes := vector.NewArena(w.editor.memory), make([]types.Type, len(w.shape.Columns()))
	defer a.Free()
	for i, column := range w.shape.Columns() {
		columnTypes[i] = column.Type
	}
	for _, b := range s.aside {
		a.Reset()
		image := vector.Make[byte](a, int(b.size))
		if _, err := input.ReadAt(image, b.offset); err != nil {
			return vfs.Explain(err)
		}
		if err := cmp.Or(visit(a, vector.FromImage(a, image, columnTypes, int(b.rows))), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (r *asideRows) close(tx *warehouse.Transaction) {
	if r.file != nil {
		_ = r.output.Close() // What it holds is no longer wanted.
		tx.Unstage(r.file)
	}
}
