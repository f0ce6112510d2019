package datafile

import (
	"io"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// GroupOptions say how a file's rows are cut into groups: row groups, stripes or blocks.
type GroupOptions struct {
	// A group ends at whichever of these it reaches first.
	Rows, Bytes int
	// ExactRows, if it is set, has the number of rows in each group instead.
	ExactRows []int
	// Threads is how many groups may be encoded at once. Below two, the caller encodes them.
	Threads int
	Memory  *memory.Account
}

// GroupEncoder encodes flat rows, on any goroutine. It returns what adds them to the file, which is
// called on the writer's goroutine and in order. The arena lasts until then.
type GroupEncoder func(a *vector.Arena, rows vector.Batch) (store func() error, err error)

// Groups gathers rows, and encodes one group in the background while it gathers the next. It belongs
// to one goroutine. After an error, only [Groups.Abort] may be called.
type Groups struct {
	options GroupOptions
	columns []types.Field
	encode  GroupEncoder
	scratch *vector.Arena

	filling *group
	// encoding holds the groups that are not stored yet, oldest first.
	encoding []*group
}

// A group is filled by the writer's goroutine, belongs to its encoder until done is closed, and is then stored.
type group struct {
	arena       *vector.Arena
	columns     []*vector.Builder
	rows, bytes int

	done  chan struct{}
	store func() error
	err   error
}

// NewGroups returns a writer of the given columns that has no rows yet.
func NewGroups(columns []types.Field, options GroupOptions, encode GroupEncoder) *Groups {
	return &Groups{options: options, columns: columns, encode: encode, scratch: vector.NewSparseArena(options.Memory)}
}

// Write copies a batch, which has a vector of the right type for each column.
func (w *Groups) Write(batch vector.Batch) error {
	defer w.scratch.Reset()
	for start := 0; start < batch.Len; {
		if w.filling == nil {
			if exact := w.options.ExactRows; exact != nil {
				w.options.Rows, w.options.ExactRows = exact[0], exact[1:]
			}
			w.filling = w.newGroup(batch.Len - start)
		}
		n := min(batch.Len-start, w.options.Rows-w.filling.rows, vector.DefaultBatchSize)
		w.scratch.Reset()
		w.filling.append(w.scratch, batch.Slice(w.scratch, start, n))
		if start += n; w.isFull(w.filling) {
			if err := w.endGroup(w.options.Threads > 1); err != nil {
				return err
			}
		}
	}
	return w.options.Memory.Err()
}

// isFull also ends a group early when memory is short, since encoding takes several times its size.
func (w *Groups) isFull(g *group) bool {
	held := g.arena.Size()
	return g.rows == w.options.Rows || w.options.ExactRows == nil && (g.bytes >= w.options.Bytes || held > w.options.Memory.Allowance(held))
}

// Buffered is the number of bytes of rows that have not been stored yet.
func (w *Groups) Buffered() int {
	bytes := 0
	if w.filling != nil {
		bytes = w.filling.bytes
	}
	for _, g := range w.encoding {
		bytes += g.bytes
	}
	return bytes
}

// Flush ends the group early, and stores all that is buffered.
func (w *Groups) Flush() error { return w.endGroup(false) }

// Abort releases the writer's memory, and drops the rows that are not stored yet.
func (w *Groups) Abort() {
	for _, g := range w.encoding {
		<-g.done
		g.arena.Free()
	}
	if w.filling != nil {
		w.filling.arena.Free()
	}
	w.scratch.Free()
	w.encoding, w.filling = nil, nil
}

// endGroup encodes the rows gathered so far. In the background, it waits only until a thread is free.
func (w *Groups) endGroup(inBackground bool) error {
	if g := w.filling; g != nil {
		w.encoding, w.filling = append(w.encoding, g), nil
		if inBackground {
			go g.run(w.encode)
		} else {
			g.run(w.encode)
		}
	}
	for len(w.encoding) > 0 && (!inBackground || len(w.encoding) > w.options.Threads || w.encoding[0].isDone()) {
		oldest := w.encoding[0]
		w.encoding = w.encoding[1:]
		if err := oldest.finish(); err != nil {
			return err
		}
	}
	return nil
}

func (w *Groups) newGroup(expectedRows int) *group {
	// A partitioned write has many writers open, and most of them get few rows.
	g := &group{arena: vector.NewSparseArena(w.options.Memory), done: make(chan struct{})}
	for _, column := range w.columns {
		g.columns = append(g.columns, vector.NewBuilder(g.arena, column.Type, min(expectedRows, w.options.Rows)))
	}
	return g
}

func (g *group) append(scratch *vector.Arena, batch vector.Batch) {
	g.rows, g.bytes = g.rows+batch.Len, 0
	for i, builder := range g.columns {
		builder.Append(vector.Flatten(scratch, batch.Columns[i]))
		g.bytes += builder.VectorIn(scratch).Size()
	}
}

func (g *group) run(encode GroupEncoder) {
	defer close(g.done)
	defer sqlerr.Recover(&g.err)
	rows := vector.Batch{Len: g.rows}
	for _, builder := range g.columns {
		rows.Columns = append(rows.Columns, builder.Vector())
	}
	g.store, g.err = encode(g.arena, rows)
}

func (g *group) isDone() bool {
	select {
	case <-g.done:
		return true
	default:
		return false
	}
}

func (g *group) finish() error {
	<-g.done
	defer g.arena.Free()
	if g.err != nil {
		return g.err
	}
	return g.store()
}

// Output counts what is written to a file, which starts with a header.
type Output struct {
	Writer io.Writer
	// Header is held back until there is something to follow it.
	Header []byte
	offset int64
}

// Append returns the offset at which it put data.
func (o *Output) Append(data []byte) (offset int64, err error) {
	if o.offset == 0 {
		if _, err = o.Writer.Write(o.Header); err != nil {
			return 0, vfs.Explain(err)
		}
		o.offset = int64(len(o.Header))
	}
	offset, o.offset = o.offset, o.offset+int64(len(data))
	_, err = o.Writer.Write(data)
	return offset, vfs.Explain(err)
}
