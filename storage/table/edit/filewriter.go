package edit

import (
	"context"
	"errors"
	"fmt"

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
	summer     checksum.Summer
	scratch    *vector.Arena
}

// checkFolder looks at an external table's folder, which may be a link, or no longer among the allowed paths.
func (w *Writer) checkFolder(partition string) (err error) {
	if library := w.editor.library; w.entry.IsExternal() {
		_, err = library.CheckPath(library.Warehouse.PartitionFolder(w.entry, partition))
	}
	return err
}

func (w *Writer) stage(ctx context.Context, partition, ending string) (*warehouse.File, vfs.WritableFile, error) {
	if err := w.checkFolder(partition); err != nil {
		return nil, nil, err
	}
	return w.editor.tx.Stage(ctx, w.entry, partition, ending, w.editor.memory)
}

func (w *Writer) newFile(ctx context.Context, s *stream) (_ *fileWriter, err error) {
	f, ending := &fileWriter{shape: w.shape, disk: w.editor.library.Mounts.Local}, w.shape.Format.Extension()
	var columns []format.Column
	for ordinal, column := range w.shape.Stored {
		if w.shape.IsStored(ordinal) {
			f.ordinals, columns = append(f.ordinals, ordinal), append(columns, column)
		}
	}
	if w.shape.Buckets > 0 {
		ending = fmt.Sprintf("_%05d%s", s.bucket, ending) // This is where Spark looks for it.
	}
	if f.file, f.output, err = w.stage(ctx, s.partition, ending); err != nil {
		return nil, err
	}
	if !w.entry.IsExternal() {
		f.collectors = make([]summary.Collector, len(columns))
	}
	f.file.RestsUntil = w.restsUntil
	resources := w.editor.Resources()
	resources.Threads /= len(w.streams)
	if f.encoder, err = w.shape.Format.NewEncoder(f, columns, resources); err != nil {
		return nil, errors.Join(err, f.output.Close())
	}
	f.scratch = vector.NewArena(w.editor.memory)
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
	stored := batch.Pick(f.scratch, f.ordinals).Slice(f.scratch, start, n)
	for i := range f.collectors {
		f.collectors[i].Add(f.scratch, stored.Columns[i])
	}
	f.file.Rows += int64(n)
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
	var statistics []metastore.ColumnStatistics
	for i := range f.collectors {
		statistics = append(statistics, f.collectors[i].Column().Stored(metastore.ColumnID(f.shape.Stored[f.ordinals[i]].ID)))
	}
	var err error
	f.file.Statistics, err = metastore.EncodeStatistics(statistics)
	return f.file, err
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
