package warehouse

import (
	"bytes"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Uncommitted is the [metastore.File.Arrival] of a file until a commit numbers it.
const Uncommitted = math.MaxInt64

// StateFolder holds, within the warehouse, a folder for each table of state.
const StateFolder = "_state"

// RowMarks has a bit for each of a file's rows, in whole pages. Rows past its end are not marked.
type RowMarks []byte

const pageBytes = metastore.DeletedPageRows / 8

// Has reports whether a row is marked.
func (m RowMarks) Has(row int64) bool { return row/8 < int64(len(m)) && m[row/8]>>(row%8)&1 != 0 }

// Count is the number of rows that are marked.
func (m RowMarks) Count() (count int64) {
	for _, word := range memory.Cast[uint64](m) {
		count += int64(bits.OnesCount64(word))
	}
	return count
}

// Rows counts those of a managed table.
func (c *Contents) Rows() (rows int64) {
	for _, file := range c.Files {
		rows += file.Rows - c.Deleted[file].Count()
	}
	for _, batch := range c.Gathered {
		rows += int64(batch.Len)
	}
	return rows
}

// With marks a row. It may change m in place.
func (m RowMarks) With(row int64) RowMarks {
	m = m.withPages(int(row/metastore.DeletedPageRows) + 1)
	m[row/8] |= 1 << (row % 8)
	return m
}

// HasAny reports whether a row from start to before end is marked.
func (m RowMarks) HasAny(start, end int64) bool {
	for row := start; row < min(end, 8*int64(len(m))); row++ {
		if row%8 == 0 && m[row/8] == 0 {
			row += 7
		} else if m.Has(row) {
			return true
		}
	}
	return false
}

// WithAll is [RowMarks.With] for the rows from start to before end.
func (m RowMarks) WithAll(start, end int64) RowMarks {
	m = m.With(end - 1)
	for row := start; row < end; row++ {
		if row%8 == 0 && row+8 <= end {
			m[row/8], row = 0xFF, row+7
		} else {
			m[row/8] |= 1 << (row % 8)
		}
	}
	return m
}

func (m RowMarks) withPages(pages int) RowMarks {
	return append(m, make([]byte, max(0, pages*pageBytes-len(m)))...)
}

func loadDeleted(files []*File, pages []metastore.DeletedPage) map[*File]RowMarks {
	if len(pages) == 0 {
		return nil
	}
	named, deleted := map[string]*File{}, map[*File]RowMarks{}
	for _, file := range files {
		named[file.Name] = file
	}
	for _, page := range pages {
		file := named[page.File]
		deleted[file] = deleted[file].withPages(page.Number + 1)
		copy(deleted[file][page.Number*pageBytes:], page.Bits)
	}
	return deleted
}

// changedPages returns the pages in which more rows have been deleted.
func changedPages(before, after map[*File]RowMarks) (pages []metastore.DeletedPage) {
	var blank [pageBytes]byte
	for file, marks := range after {
		for start := 0; start < len(marks); start += pageBytes {
			old, now := blank[:], marks[start:start+pageBytes]
			if start < len(before[file]) {
				old = before[file][start : start+pageBytes]
			}
			if !bytes.Equal(old, now) {
				pages = append(pages, metastore.DeletedPage{File: file.Name, Number: start / pageBytes, Bits: now})
			}
		}
	}
	return pages
}

// planStream records what a commit does to a table besides changing its files. It returns the table as it is to be published.
func planStream(change *metastore.TableChange, before, after *Entry) *Entry {
	change.Deleted, change.ReadFiles = changedPages(before.Deleted, after.Deleted), after.NewlyRead
	if after.Progress != before.Progress {
		change.Progress = after.Progress
	}
	if after.NewlyRead == nil {
		return after
	}
	contents := after.Contents
	contents.NewlyRead = nil
	return after.withContents(contents)
}

// number gives the files that arrive in a commit their place among all arrivals.
func (c *commit) number(added []*File) {
	for _, file := range added {
		if file.Arrival == Uncommitted {
			file.Arrival, c.change.LastArrival = c.lastArrival+1, c.lastArrival+1
		}
	}
}

// mergeMaintained lets a table be dropped or redefined while its stream writes it. Any two changes to its rows conflict.
func (c change) mergeMaintained(latest *Entry) (merged *Entry, ok bool) {
	switch {
	case c.after == nil:
		return nil, latest.Object == c.before.Object
	case c.after.Progress != c.before.Progress || !slices.Equal(c.after.Files, c.before.Files) || latest.Object != c.before.Object || c.after.Kind == metastore.KindState:
		return nil, false
	}
	return c.after.withContents(latest.Contents), true
}

// ReadFiles returns the changes to a stream's record of files that lead, in order, to its present one.
func (t *Transaction) ReadFiles(ctx context.Context, table metastore.ID) ([]metastore.ReadFile, error) {
	files, err := t.warehouse.metastore.ReadFiles(ctx, table)
	return append(files, t.Entry(table).NewlyRead...), err
}

// States returns the tables that hold a stream's state, in the order of their creation.
func (t *Transaction) States(table metastore.ID) []*Entry {
	return t.Entries(func(e *Entry) bool { return e.Schema == table && e.Kind == metastore.KindState })
}

// Hold keeps a table's stream from committing until the transaction ends. Under READ COMMITTED the
// transaction then sees all that the stream has done.
func (t *Transaction) Hold(table metastore.ID) {
	t.warehouse.committing.RLock() // A commit that has passed its checks must finish first.
	defer t.warehouse.committing.RUnlock()
	if t.Claim(table); t.isolation == ReadCommitted {
		t.Refresh()
	}
}

// IsClaimedByAnother reports whether another open transaction does more to one of some tables than append.
func (t *Transaction) IsClaimedByAnother(tables ...metastore.ID) bool {
	w := t.warehouse
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for other := range w.open {
		if other != t && slices.ContainsFunc(tables, func(table metastore.ID) bool { return other.claims[table] }) {
			return true
		}
	}
	return false
}

// WillReadTo says that the transaction is about to record an offset in a table.
func (t *Transaction) WillReadTo(offset metastore.Offset) {
	t.warehouse.mutex.Lock()
	defer t.warehouse.mutex.Unlock()
	t.offsets = append(t.offsets, offset)
}

// Bookmarks returns, in order, the arrivals up to which streams have read a table or are reading it.
// Merging files from both sides of one would leave that stream no way to tell which rows are new.
func (t *Transaction) Bookmarks(table metastore.ID) (arrivals []int64) {
	w := t.warehouse
	w.mutex.Lock()
	defer w.mutex.Unlock()
	note := func(offsets []metastore.Offset) {
		for _, offset := range offsets {
			if offset.Table == table {
				arrivals = append(arrivals, offset.Arrival)
			}
		}
	}
	for other := range w.open {
		note(other.offsets)
	}
	for _, entry := range w.latest.entries {
		if entry.Progress != nil {
			note(entry.Progress.Sources)
		}
	}
	slices.Sort(arrivals)
	return slices.Compact(arrivals)
}

// Commits are signals of what is committed after a snapshot. Each is closed when that happens.
type Commits struct {
	// Any is the next commit, and Definition the next that creates, changes or drops a lasting object.
	Any, Definition <-chan struct{}
}

// Later returns the signals of what is committed after the transaction's snapshot.
func (t *Transaction) Later() Commits { return Commits{t.snapshot.superseded, t.snapshot.redefined} }

// announce wakes those who wait for the commit.
func (c *commit) announce(previous *snapshot) {
	close(previous.superseded)
	if len(c.change.Put)+len(c.change.Drop) > 0 {
		close(previous.redefined)
		c.next.redefined = make(chan struct{})
	}
}
