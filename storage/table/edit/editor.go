// Package edit changes the rows and partitions of a table, within a transaction.
//
// Files are never changed. An [Editor] removes rows by rewriting the files that hold them, and its [Writer]
// sorts new rows into one file a partition. A few rows stay in memory until more come or the transaction
// commits. A [Reviser] gives rows new values in copies of their files, and encodes only the columns that change.
// So does [Editor.Reshape] for a new definition, and a deletion copies the row groups that it leaves alone.
// Whatever is written is staged, and package warehouse moves it into place.
//
// Start reading at [Writer.Write], then [Editor.Delete], [Reviser.Revise] and [Editor.Compact].
package edit

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/library"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// maxGathered is how many bytes of rows a transaction may gather before they go to files.
const maxGathered = 32 << 20

// Editor changes one table's contents within a transaction.
type Editor struct {
	library *library.Library
	tx      *warehouse.Transaction
	id      metastore.ID
	memory  *memory.Account
	threads int
}

// New returns an editor that charges its buffers to an account, which may be nil.
func New(tables *library.Library, tx *warehouse.Transaction, id metastore.ID, account *memory.Account) Editor {
	return Editor{tables, tx, id, account, 0}
}

// WithThreads limits the threads that encode files. Zero means one for each core.
func (e Editor) WithThreads(threads int) Editor {
	e.threads = threads
	return e
}

// Resources allows no more threads than there is memory for their rows.
func (e Editor) Resources() format.Resources {
	const bytesPerThread = 32 << 20
	return format.Resources{Memory: e.memory, Threads: min(cmp.Or(e.threads, runtime.GOMAXPROCS(0)), e.writeBuffer()/bytesPerThread)}
}

// writeBuffer is the most memory that one writer fills with rows.
func (e Editor) writeBuffer() int {
	if e.library.Budget == nil {
		return maxWriteBuffer
	}
	return int(min(maxWriteBuffer, e.library.Budget.Limit()/4))
}

func (e Editor) entry() *warehouse.Entry { return e.tx.Entry(e.id) }

// change edits a copy of the table's contents, whose slices it must not write to.
func (e Editor) change(edit func(*warehouse.Contents)) {
	contents := e.entry().Contents
	edit(&contents)
	e.tx.SetContents(e.id, contents)
}

// gather keeps some rows in memory. Like the digits of a counter, batches of about one size are
// joined, so that there are few of them and each row is copied only a few times.
func (e Editor) gather(batch vector.Batch) {
	e.change(func(c *warehouse.Contents) {
		kept := c.Gathered
		for ; len(kept) > 0 && kept[len(kept)-1].Len <= batch.Len; kept = kept[:len(kept)-1] {
			batch = concatenate(kept[len(kept)-1], batch)
		}
		c.Gathered = append(slices.Clip(kept), batch)
	})
}

func concatenate(first, second vector.Batch) vector.Batch {
	joined := vector.Batch{Len: first.Len + second.Len, Columns: make([]*vector.Vector, len(first.Columns))}
	for i, column := range first.Columns {
		b := vector.NewBuilder(nil, column.Type, joined.Len)
		b.Append(column)
		b.Append(second.Columns[i])
		joined.Columns[i] = b.Vector()
	}
	return joined
}

// flushIfLarge writes out this table's gathered rows if those of the whole transaction take too much memory.
func (e Editor) flushIfLarge(ctx context.Context) error {
	if e.tx.GatheredSize() < int64(min(maxGathered, e.writeBuffer()/4)) {
		return nil
	}
	return e.Flush(ctx)
}

// Flush makes the table's files hold just its rows: the gathered ones too, and none that is marked. Only a stream's table keeps its marks.
func (e Editor) Flush(ctx context.Context) error {
	gathered, hasMarks := e.entry().Gathered, len(e.entry().Deleted) > 0 && !e.entry().IsMaintained()
	if len(gathered) == 0 && !hasMarks {
		return nil
	}
	w, err := e.writerOfFiles()
	if err != nil {
		return err
	}
	defer w.Close()
	if hasMarks {
		if err := e.purge(ctx, w); err != nil {
			return err
		}
	}
	for _, batch := range gathered {
		if err := w.Write(ctx, batch); err != nil {
			return err
		}
	}
	e.change(func(c *warehouse.Contents) { c.Gathered = nil })
	return w.finishFiles(ctx)
}

// addFiles appends files. If the table has unique keys, no other transaction may add any in their range.
func (e Editor) addFiles(s *table.Shape, files []*warehouse.File) {
	e.change(func(c *warehouse.Contents) { c.Files = slices.Concat(c.Files, files) })
	e.declareWritten(files)
	entry := e.entry()
	for _, constraint := range entry.Table.Constraints {
		if constraint.Kind == metastore.Check {
			continue
		}
		mayShareKey := func(ours, theirs *warehouse.File) bool {
			return !slices.ContainsFunc(constraint.Columns, func(column metastore.BoundColumn) bool {
				ordinal := entry.Position(column.ID)
				return !s.Summary(ours, ordinal).Overlaps(s.Summary(theirs, ordinal))
			})
		}
		e.tx.ObjectTo(e.id, func(theirs *warehouse.File) bool {
			return slices.ContainsFunc(files, func(ours *warehouse.File) bool { return mayShareKey(ours, theirs) })
		})
	}
}

// Empty removes the rows of the partitions whose paths are covered, and returns those that had any.
// No other transaction may add to them meanwhile.
func (e Editor) Empty(ctx context.Context, covers func(partition string) bool) (emptied []string, err error) {
	if len(e.entry().Table.PartitionBy) == 0 {
		e.change(func(c *warehouse.Contents) { c.Gathered = nil })
	} else if err := e.Flush(ctx); err != nil {
		return nil, err
	}
	t, err := e.library.OpenCovered(ctx, e.entry(), covers)
	if err != nil {
		return nil, err
	}
	covered := make([]bool, len(t.Partitions))
	for i, partition := range t.Partitions {
		if covered[i] = covers(partition); covered[i] {
			emptied = append(emptied, partition)
		}
	}
	e.remove(t, func(source int) bool { return source < len(t.Files) && covered[t.PartitionOf[source]] })
	e.tx.ObjectTo(e.id, func(added *warehouse.File) bool { return covers(added.Partition) })
	return emptied, nil
}

// Clear removes all of a managed table's rows without reading them.
func (e Editor) Clear() {
	e.change(func(c *warehouse.Contents) { c.Files, c.Gathered, c.Deleted = nil, nil, nil })
	e.tx.ObjectTo(e.id, func(*warehouse.File) bool { return true })
}

// remove takes out some of the files and gathered batches of the table's present version.
func (e Editor) remove(t *table.Table, isGone func(source int) bool) {
	e.tx.Claim(e.id)
	e.change(func(c *warehouse.Contents) {
		c.Files, c.Gathered, c.Removed = nil, nil, slices.Clip(c.Removed)
		for source, file := range t.Files {
			if gone := isGone(source); file.IsOurs && !gone {
				c.Files = append(c.Files, file.File)
			} else if !file.IsOurs && gone {
				c.Removed = append(c.Removed, file.File)
			}
		}
		c.Deleted = deletedIn(c.Files, c.Deleted)
		for i, batch := range t.Gathered {
			if !isGone(len(t.Files) + i) {
				c.Gathered = append(c.Gathered, batch)
			}
		}
	})
}
