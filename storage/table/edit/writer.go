package edit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/function/hash"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/parallel"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

const (
	// fileWorth is how many bytes of rows are worth a file before the transaction commits.
	fileWorth = 8 << 20
	// maxWriteBuffer is the most memory that a writer fills with rows, however large the budget.
	maxWriteBuffer = 256 << 20
	// maxOpenFiles is how many files a writer keeps open.
	maxOpenFiles = 32
)

// Writer adds rows to a table. Those of each partition and bucket make a stream, which fills one
// file after another in the order given.
//
// Rows wait in memory, and are dealt out to their streams many at a time. A few large streams keep
// a file open. The others set their rows aside on disk, and write their files at the end.
type Writer struct {
	editor Editor
	entry  *warehouse.Entry
	shape  *table.Shape

	// numbers gives each distinct set of partition values and bucket its index in streams.
	numbers *keys.Table
	streams []*stream
	// open are the streams that write rows as they get them.
	open    []*stream
	waiting waitingRows
	aside   asideRows
	scratch *vector.Arena
	// adopted are the files that another engine wrote.
	adopted []*warehouse.File

	// wantsFiles keeps even a few rows from staying in memory.
	wantsFiles bool
	// pieceRows, unless it is zero, is where a file ends. Each rests until restsUntil.
	pieceRows  int64
	restsUntil time.Time
}

// NewWriter returns a writer for rows that have all the table's columns. The caller closes it.
func (e Editor) NewWriter() (*Writer, error) {
	entry := e.entry()
	shape, err := e.library.Shape(entry)
	if slices.ContainsFunc(entry.Table.Constraints, func(c metastore.Constraint) bool { return c.Kind != metastore.Check }) {
		e.tx.Claim(e.id) // Its keys are checked against the files that there are now.
	}
	return &Writer{editor: e, entry: entry, shape: shape, waiting: waitingRows{memory: e.memory, shape: shape}, scratch: vector.NewArena(e.memory)}, err
}

// writerOfFiles returns a writer whose rows all go to files, however few they are.
func (e Editor) writerOfFiles() (*Writer, error) {
	w, err := e.NewWriter()
	w.wantsFiles = true
	return w, err
}

// Write adds some rows, which it copies. The table does not show them until [Writer.Finish].
func (w *Writer) Write(ctx context.Context, batch vector.Batch) error {
	if batch.Len == 0 {
		return nil
	}
	defer w.scratch.Reset()
	numbers, err := w.numberStreams(batch)
	if err != nil {
		return err
	}
	if len(w.streams) == 1 && len(w.open) == 1 {
		err = w.writeTo(ctx, w.open[0], batch)
	} else if w.waiting.add(w.scratch, batch.Flatten(w.scratch), numbers); w.waiting.size >= w.patience() {
		err = w.deal(ctx)
	}
	if err == nil {
		err = w.relieveMemory()
	}
	return cmp.Or(err, w.editor.memory.Err())
}

// patience is how many bytes of rows may wait. With many streams it takes more for each to get a useful share.
func (w *Writer) patience() int {
	most := int(min(int64(w.editor.writeBuffer()), w.editor.memory.Allowance(int64(w.waiting.charged))) / 2)
	if len(w.streams) <= maxOpenFiles {
		return min(most, fileWorth)
	}
	return most
}

// numberStreams returns each row's index in w.streams, to which it adds. It returns nil if there can only be one.
func (w *Writer) numberStreams(batch vector.Batch) ([]int32, error) {
	values := batch.Pick(w.scratch, w.shape.KeyColumns)
	if w.shape.Buckets > 0 {
		values = values.With(w.scratch, hash.Buckets(w.scratch, batch.Pick(w.scratch, w.shape.BucketColumns), int32(w.shape.Buckets)))
	}
	if len(values.Columns) == 0 {
		if w.streams == nil {
			if w.streams = []*stream{{isOpen: w.wantsFiles}}; w.wantsFiles { // Waiting would only copy the rows.
				w.open = w.streams
			}
		}
		return nil, nil
	}
	if w.numbers == nil {
		var valueTypes []types.Type
		for _, column := range values.Columns {
			valueTypes = append(valueTypes, column.Type)
		}
		w.numbers = keys.NewTable(nil, valueTypes...)
	}
	numbers := w.numbers.Insert(w.scratch, values.Columns...)
	return numbers, w.addStreams()
}

// addStreams makes a stream for each key that has been numbered since the last call.
func (w *Writer) addStreams() error {
	if len(w.streams) == w.numbers.Len() {
		return nil
	}
	var added []string
	for distinct := w.numbers.Keys(w.scratch); len(w.streams) < distinct.Len; {
		s := &stream{partition: w.shape.PartitionPath(distinct.Columns, len(w.streams))}
		if err := w.checkPartition(s.partition); err != nil {
			return err
		}
		if w.shape.Buckets > 0 {
			s.bucket = distinct.Columns[len(distinct.Columns)-1].IntAt(len(w.streams))
		}
		w.streams, added = append(w.streams, s), append(added, s.partition)
	}
	_, err := w.shape.ParsePartitions(added) // What cannot be read back must not be written.
	return err
}

func (w *Writer) checkPartition(partition string) error {
	if w.entry.IsExternal() && hive.Folder(partition) != partition {
		return sqlerr.New(sqlerr.InvalidParameterValue, "only a managed table can hold the empty partition value in %q", partition).
			WithHint("Its folder would be read back as NULL. Use nullif(value, '') if that is what you want.")
	}
	return nil
}

// deal gives each stream its waiting rows. One that has a large share may open its file.
func (w *Writer) deal(ctx context.Context) error {
	defer w.waiting.reset()
	shares := w.waiting.share(len(w.streams))
	for i, s := range w.streams {
		if !s.isOpen && s.aside == nil && len(w.open) < maxOpenFiles && shares.count(i)*2*maxOpenFiles >= w.waiting.count {
			s.isOpen, w.open = true, append(w.open, s)
		}
	}
	return parallel.OnDisk(ctx, len(w.streams), 1, func(i int) error {
		return shares.each(i, w.editor.memory, func(a *vector.Arena, batch vector.Batch) error {
			if w.streams[i].isOpen {
				return w.writeTo(ctx, w.streams[i], batch)
			}
			return w.setAside(a, w.streams[i], batch)
		})
	})
}

// relieveMemory writes out what the open files hold, from the largest, while together they hold too much.
func (w *Writer) relieveMemory() error {
	for {
		held := w.waiting.charged
		for _, s := range w.open {
			held += s.buffered()
		}
		if held <= w.editor.writeBuffer() || held == w.waiting.charged {
			return nil
		}
		largest := slices.MaxFunc(w.open, func(a, b *stream) int { return cmp.Compare(a.buffered(), b.buffered()) })
		before := largest.buffered()
		if err := largest.file.encoder.Flush(); err != nil || largest.buffered() >= before {
			return err
		}
	}
}

// Partitions returns the paths of the partitions that have been given rows.
func (w *Writer) Partitions() map[string]bool {
	paths := make(map[string]bool, len(w.streams))
	for _, s := range w.streams {
		paths[s.partition] = true
	}
	for _, file := range w.adopted {
		paths[file.Partition] = true
	}
	return paths
}

// Finish adds the rows to the table. A few stay in memory, to share a file with those that follow.
func (w *Writer) Finish(ctx context.Context) error {
	if w.open == nil && w.adopted == nil && w.aside.file == nil && w.waiting.size < fileWorth && !w.wantsFiles {
		if w.streams == nil {
			return nil
		}
		w.editor.gather(w.waiting.chunks[0].batch())
		return w.editor.flushIfLarge(ctx)
	}
	if err := w.editor.Flush(ctx); err != nil { // Those rows came first.
		return err
	}
	return w.finishFiles(ctx)
}

// FinishFiles is [Writer.Finish] for a folder that others will read. All rows go to files, and
// unless there are partitions there is at least one, which tells a reader the columns.
func (w *Writer) FinishFiles(ctx context.Context) (err error) {
	if w.streams == nil && len(w.shape.KeyColumns) == 0 {
		w.streams = []*stream{{}}
		if w.streams[0].file, err = w.newFile(ctx, w.streams[0]); err != nil {
			return err
		}
	}
	return w.finishFiles(ctx)
}

func (w *Writer) finishFiles(ctx context.Context) error {
	shares := w.waiting.share(len(w.streams))
	err := parallel.OnDisk(ctx, len(w.streams), 1, func(i int) error {
		s := w.streams[i]
		write := func(_ *vector.Arena, batch vector.Batch) error { return w.writeTo(ctx, s, batch) }
		if err := w.takeBack(ctx, s, write); err != nil {
			return err
		}
		if err := shares.each(i, w.editor.memory, write); err != nil {
			return err
		}
		return w.endFile(s)
	})
	if err != nil {
		return err
	}
	files := w.adopted
	for _, s := range w.streams {
		files = append(files, s.finished...)
	}
	slices.SortStableFunc(files, func(a, b *warehouse.File) int { return strings.Compare(a.Partition, b.Partition) })
	w.editor.addFiles(w.shape, files)
	return nil
}

// Close releases the writer. Files that were not added to the table go when the transaction ends.
func (w *Writer) Close() {
	for _, s := range w.streams {
		if s.file != nil {
			s.file.abort()
		}
	}
	w.aside.close(w.editor.tx)
	w.editor.memory.Release(int64(w.waiting.charged))
	w.scratch.Free()
}
