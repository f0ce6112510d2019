package edit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/checksum"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/summary"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// A managed table's file ends at whichever of these it reaches first, which bounds what changing one row rewrites.
const (
	fullFileSize = 32 << 20
	fullFileRows = 960 * vector.DefaultBatchSize
)

// fileWriter writes one staged file. It ends with close or abort.
type fileWriter struct {
	shape    *table.Shape
	file     *warehouse.File
	disk     vfs.FileSystem
	output   vfs.WritableFile
	encoder  format.Encoder
	ordinals []int
	// collectors is nil for an external table, of whose files no record is kept.
	collectors []summary.Collector
	// inherited describes the columns as they were in the file of which this is a copy.
	inherited []metastore.ColumnStatistics
	summer    checksum.Summer
	scratch   *vector.Arena
}

// checkFolder looks at an external table's folder, which may be a link, or no longer among the allowed paths.
func (e Editor) checkFolder(entry *warehouse.Entry, partition string) (err error) {
	if entry.IsExternal() {
		_, err = e.library.CheckPath(e.library.Warehouse.PartitionFolder(entry, partition))
	}
	return err
}

// storedColumns returns the columns that files hold, and their positions in the table.
func storedColumns(shape *table.Shape) (ordinals []int, columns []format.Column) {
	for ordinal, column := range shape.Stored {
		if shape.IsStored(ordinal) {
			ordinals, columns = append(ordinals, ordinal), append(columns, column)
		}
	}
	return ordinals, columns
}

func (w *Writer) newFile(ctx context.Context, s *stream) (*fileWriter, error) {
	ending := w.shape.Format.Extension()
	if w.shape.Buckets > 0 {
		ending = fmt.Sprintf("_%05d%s", s.bucket, ending) // This is where Spark looks for it.
	}
	ordinals, columns := storedColumns(w.shape)
	resources := w.editor.Resources()
	resources.Threads /= len(w.streams)
	f, err := w.editor.stageFile(ctx, w.entry, w.shape, s.partition, ending, ordinals, func(output io.Writer) (format.Encoder, error) {
		return w.shape.Format.NewEncoder(output, columns, resources)
	})
	if err == nil {
		f.file.RestsUntil = w.restsUntil
	}
	return f, err
}

// stageFile starts a file whose encoder takes the table's columns at some positions.
func (e Editor) stageFile(ctx context.Context, entry *warehouse.Entry, shape *table.Shape, partition, ending string, ordinals []int,
	newEncoder func(io.Writer) (format.Encoder, error)) (_ *fileWriter, err error) {
	if err := e.checkFolder(entry, partition); err != nil {
		return nil, err
	}
	f := &fileWriter{shape: shape, disk: e.library.Mounts.Local, ordinals: ordinals}
	if f.file, f.output, err = e.tx.Stage(ctx, entry, partition, ending, e.memory); err != nil {
		return nil, err
	}
	if !entry.IsExternal() {
		f.collectors = make([]summary.Collector, len(ordinals))
	}
	if f.encoder, err = newEncoder(f); err != nil {
		return nil, errors.Join(err, f.output.Close())
	}
	f.scratch = vector.NewArena(e.memory)
	return f, nil
}

// Write takes the encoder's bytes.
func (f *fileWriter) Write(data []byte) (int, error) {
	n, err := f.output.Write(data)
	if f.collectors != nil {
		f.summer.Add(data[:n])
	}
	f.file.Size += int64(n)
	return n, vfs.Explain(err)
}

// room is how many rows to write next. Ending at a multiple of the batch size lets a file end with a whole row group.
func (f *fileWriter) room() int {
	return vector.DefaultBatchSize - int(f.file.Rows%vector.DefaultBatchSize)
}

// write adds some of the rows of a batch that has all the table's columns.
func (f *fileWriter) write(batch vector.Batch, start, n int) error {
	f.scratch.Reset()
	return f.encode(batch.Pick(f.scratch, f.ordinals).Slice(f.scratch, start, n))
}

// encode adds rows that have only the encoder's columns.
func (f *fileWriter) encode(stored vector.Batch) error {
	for i := range f.collectors {
		f.collectors[i].Add(f.scratch, stored.Columns[i])
	}
	f.file.Rows += int64(stored.Len)
	return f.encoder.Write(stored)
}

func (f *fileWriter) isFull() bool { return f.file.Size >= fullFileSize || f.file.Rows >= fullFileRows }

func (f *fileWriter) close(durably bool) (*warehouse.File, error) {
	defer f.abort()
	if err := f.encoder.Close(); err != nil {
		return nil, err
	}
	if durably {
		if err := f.output.Sync(); err != nil {
			return nil, vfs.Explain(err)
		}
	}
	output := f.output
	f.output = nil
	if err := output.Close(); err != nil {
		return nil, vfs.Explain(err)
	}
	f.file.Checksums = f.summer.Sums()
	if path := f.file.Path(); !vfs.IsRemote(path) {
		info, err := f.disk.Stat(path)
		if err != nil {
			return nil, vfs.Explain(err)
		}
		f.file.Modified = info.Modified
	}
	statistics := f.inherited
	for i := range f.collectors {
		id := metastore.ColumnID(f.shape.Stored[f.ordinals[i]].ID)
		statistics = slices.DeleteFunc(statistics, func(old metastore.ColumnStatistics) bool { return old.Column == id })
		statistics = append(statistics, f.collectors[i].Column().Stored(id))
	}
	return f.file, f.file.Describe(statistics)
}

// abort releases whatever close has not.
func (f *fileWriter) abort() {
	if f.output != nil {
		f.encoder.Abort()
		_ = f.output.Close() // The file is being given up.
	}
	f.scratch.Free()
	f.output, f.collectors = nil, nil
}
