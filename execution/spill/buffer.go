package spill

import (
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	// Blocks are as large as memory allows, between these.
	leastBlock, greatestBlock = 4 << 10, 96 << 10
	// One key in sampleRate is counted, to tell how many there are.
	sampleRate = 1024
	// manyRepeats is the number of rows to a key from which keys count as few.
	manyRepeats = 24
)

// buffer gathers each partition's rows into blocks. It holds them in memory until that runs short, and
// from then on writes them to the file.
type buffer struct {
	file       *File
	arena      *vector.Arena
	keys       []*eval.Program // By worker.
	parts      [Count]part
	onDisk     bool
	blockBytes int

	rows    int
	sampled map[uint64]struct{}
}

type part struct {
	// columns are nil between blocks.
	columns []*vector.Builder
	rows    int
	blocks  []Block
}

func newBuffer(file *File) *buffer {
	const slack = 4 // A column's buffers may be twice what they hold, and the operator has more to keep.
	r := file.runner
	blockBytes := min(max(r.Share()/(slack*Count), leastBlock), greatestBlock)
	return &buffer{file: file, arena: r.NewArena(), keys: make([]*eval.Program, r.Threads), blockBytes: int(blockBytes), sampled: map[uint64]struct{}{}}
}

func (b *buffer) sample(hashes []uint64) {
	b.rows += len(hashes)
	for _, hash := range hashes {
		if hash%sampleRate == 0 {
			b.sampled[hash] = struct{}{}
		}
	}
}

func (b *buffer) keysRepeat() bool {
	const margin = 16 // A small sample says little.
	return b.rows > manyRepeats*sampleRate*(len(b.sampled)+margin)
}

// add takes flat rows that are in the order of their partitions.
func (b *buffer) add(a *vector.Arena, rows vector.Batch, starts *[Count + 1]int32) error {
	capacity := min(max(b.blockBytes/rows.RowSize(), 1), b.file.runner.BatchSize)
	for i := range b.parts {
		p, start, n := &b.parts[i], int(starts[i]), int(starts[i+1]-starts[i])
		if n == 0 {
			continue
		}
		if p.rows+n > capacity {
			if err := b.endBlock(a, p); err != nil {
				return err
			}
		}
		if p.columns == nil {
			b.startBlock(p, capacity)
		}
		for c, column := range p.columns {
			column.AppendRange(rows.Columns[c], start, n)
		}
		p.rows += n
	}
	if !b.onDisk && b.file.runner.IsFull(b.arena) {
		return b.moveToDisk(a)
	}
	return nil
}

func (b *buffer) startBlock(p *part, capacity int) {
	p.columns = make([]*vector.Builder, len(b.file.types))
	for c, t := range b.file.types {
		p.columns[c] = vector.NewBuilder(b.arena, t, capacity)
		if last := len(p.blocks) - 1; last >= 0 && p.blocks[last].held != nil {
			p.columns[c].ReserveHeap(len(p.blocks[last].held.Columns[c].Heap) * 9 / 8)
		}
	}
}

func (b *buffer) endBlock(a *vector.Arena, p *part) (err error) {
	if p.rows == 0 {
		return nil
	}
	if !b.onDisk {
		a = b.arena
	}
	batch := vector.Batch{Len: p.rows, Columns: a.Vectors(len(p.columns))}
	for c, column := range p.columns {
		batch.Columns[c] = column.VectorIn(a)
	}
	block := Block{Size: batch.Size(), Rows: batch.Len, held: &batch}
	if b.onDisk {
		block, err = b.file.Write(a, batch)
		for _, column := range p.columns {
			column.Reset()
		}
	} else {
		p.columns = nil
	}
	p.blocks, p.rows = append(p.blocks, block), 0
	return err
}

func (b *buffer) moveToDisk(a *vector.Arena) (err error) {
	for i := range b.parts {
		p := &b.parts[i]
		err = b.endBlock(a, p)
		for k := 0; k < len(p.blocks) && err == nil; k++ {
			p.blocks[k], err = b.file.Write(a, *p.blocks[k].held)
		}
		if err != nil {
			return err
		}
	}
	b.onDisk = true
	b.arena.Free()
	return nil
}

func (b *buffer) finish() error {
	for i := range b.parts {
		if err := b.endBlock(b.arena, &b.parts[i]); err != nil {
			return err
		}
	}
	if b.onDisk {
		b.arena.Free()
	}
	return nil
}
