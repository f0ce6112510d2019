package edit

import (
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/table"
)

// waitingRows are those that no stream has been given yet, in the order in which they came. A chunk ends once it has
// fileWorth bytes, since growing one large buffer is a copy that a cancel would have to wait for.
type waitingRows struct {
	memory *memory.Account
	shape  *table.Shape
	// The chunks from filled on are empty, and kept for their buffers.
	chunks        []*chunk
	filled, count int
	// charged is the greatest that size has been.
	size, charged int
}

type chunk struct {
	columns []*vector.Builder
	// numbers has each row's stream. It is empty if there is only one.
	numbers     []int32
	count, size int
}

func (r *waitingRows) add(scratch *vector.Arena, flat vector.Batch, numbers []int32) {
	if r.filled == 0 || r.chunks[r.filled-1].size >= fileWorth {
		if r.filled++; r.filled > len(r.chunks) {
			r.chunks = append(r.chunks, r.newChunk(flat.Len))
		}
	}
	last := r.chunks[r.filled-1]
	r.size -= last.size
	last.add(scratch, flat, numbers)
	if r.count, r.size = r.count+flat.Len, r.size+last.size; r.size > r.charged {
		r.memory.Charge(int64(r.size - r.charged))
		r.charged = r.size
	}
}

func (r *waitingRows) newChunk(rows int) *chunk {
	c := &chunk{}
	for _, column := range r.shape.Columns() {
		c.columns = append(c.columns, vector.NewBuilder(nil, column.Type, rows))
	}
	return c
}

func (r *waitingRows) reset() {
	for _, c := range r.chunks[:r.filled] {
		for _, column := range c.columns {
			column.Reset()
		}
		c.numbers, c.count, c.size = c.numbers[:0], 0, 0
	}
	r.filled, r.count, r.size = 0, 0, 0
}

func (c *chunk) add(scratch *vector.Arena, flat vector.Batch, numbers []int32) {
	c.numbers, c.count = append(c.numbers, numbers...), c.count+flat.Len
	c.size = 2 * len(c.numbers) * memory.SizeOf[int32]()
	for i, column := range c.columns {
		column.AppendRange(flat.Columns[i], 0, flat.Len)
		c.size += column.VectorIn(scratch).Size()
	}
}

func (c *chunk) batch() vector.Batch {
	batch := vector.Batch{Len: c.count, Columns: make([]*vector.Vector, len(c.columns))}
	for i, column := range c.columns {
		batch.Columns[i] = column.Vector()
	}
	return batch
}

// shares says, for each chunk, which of its rows are each stream's.
type shares []sharedChunk

type sharedChunk struct {
	rows vector.Batch
	// order lists the rows stream by stream, and starts has where each stream's begin in it.
	order, starts []int32
}

func (r *waitingRows) share(streams int) (all shares) {
	for _, c := range r.chunks[:r.filled] {
		all = append(all, c.share(streams))
	}
	return all
}

func (c *chunk) share(streams int) sharedChunk {
	s := sharedChunk{rows: c.batch(), starts: make([]int32, streams+2)}
	if len(c.numbers) == 0 {
		s.order, s.starts[1] = vector.Sequence(nil, 0, c.count), int32(c.count)
		return s
	}
	for _, number := range c.numbers {
		s.starts[number+2]++
	}
	for number := range streams {
		s.starts[number+2] += s.starts[number+1]
	}
	s.order = make([]int32, c.count)
	for row, number := range c.numbers {
		s.order[s.starts[number+1]] = int32(row)
		s.starts[number+1]++
	}
	return s
}

func (s sharedChunk) of(stream int) []int32 {
	return s.order[s.starts[stream]:max(s.starts[stream], s.starts[stream+1])]
}

func (s shares) count(stream int) (rows int) {
	for _, c := range s {
		rows += len(c.of(stream))
	}
	return rows
}

// each visits a stream's rows. Where it has few in a chunk, they wait for those of the next to make a batch.
func (s shares) each(stream int, account *memory.Account, visit visitor) error {
	a := vector.NewArena(account)
	defer a.Free()
	var pieces []vector.Batch
	held, left := 0, s.count(stream)
	for _, c := range s {
		for rows := c.of(stream); len(rows) > 0; {
			n := min(len(rows), vector.DefaultBatchSize-held)
			pieces, rows = append(pieces, c.rows.Take(a, rows[:n]).Flatten(a)), rows[n:]
			if held, left = held+n, left-n; left > 0 && held < vector.DefaultBatchSize/4 {
				continue
			}
			if err := visit(a, joined(a, pieces, held)); err != nil {
				return err
			}
			a.Reset()
			pieces, held = pieces[:0], 0
		}
	}
	return nil
}

func joined(a *vector.Arena, pieces []vector.Batch, rows int) vector.Batch {
	if len(pieces) == 1 {
		return pieces[0]
	}
	batch := vector.Batch{Len: rows, Columns: a.Vectors(len(pieces[0].Columns))}
	for i, first := range pieces[0].Columns {
		column := vector.NewBuilder(a, first.Type, rows)
		for _, piece := range pieces {
			column.Append(piece.Columns[i])
		}
		batch.Columns[i] = column.Vector()
	}
	return batch
}
