package spill

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	partitionBits = 6
	// Count is the number of partitions.
	Count = 1 << partitionBits
	// MaxDepth is the depth at which rows are not partitioned again.
	MaxDepth = 4
)

// Partitions splits rows by the hash of their keys, so that equal keys stay together.
type Partitions struct {
	*File
	// Depth is how many times the rows have been partitioned before. Each time takes other bits of the hash.
	Depth   int
	columns []*expr.Column
	keys    []expr.Expr
	buffers []*buffer
}

// NewPartitions returns empty partitions, which the caller closes, for rows of the given columns.
func NewPartitions(r *pipeline.Runner, columns []*expr.Column, keys []expr.Expr, depth int) *Partitions {
	return &Partitions{NewFile(r, expr.TypesOf(columns)), depth, columns, keys, make([]*buffer, r.Threads)}
}

// Close releases the partitions, which may be nil.
func (p *Partitions) Close() {
	if p == nil {
		return
	}
	p.File.Close()
	for _, b := range p.usedBuffers() {
		b.arena.Free()
	}
}

func (p *Partitions) usedBuffers() (used []*buffer) {
	for _, b := range p.buffers {
		if b != nil {
			used = append(used, b)
		}
	}
	return used
}

// IsEmpty reports whether no row has been written.
func (p *Partitions) IsEmpty() bool { return p.usedBuffers() == nil }

// KeysRepeat reports that the rows of a buffer have so few distinct keys that their number is a poor measure of the work.
func (p *Partitions) KeysRepeat(buffer int) bool {
	return p.buffers[buffer] != nil && p.buffers[buffer].keysRepeat()
}

// SortByHash lists rows partition by partition at some depth, given the hashes of their keys, and says where each partition starts.
func SortByHash(a *vector.Arena, hashes []uint64, depth int) (order []int32, starts [Count + 1]int32) {
	shift := uint(64-partitionBits*(depth+1)) % 64
	for _, hash := range hashes {
		starts[hash>>shift%Count+1]++
	}
	for i := range Count {
		starts[i+1] += starts[i]
	}
	order, next := vector.Make[int32](a, len(hashes)), starts
	for row, hash := range hashes {
		place := &next[hash>>shift%Count]
		order[*place] = int32(row)
		*place++
	}
	return order, starts
}

// Writer returns a worker's consumer. Workers that share a buffer number must take turns, and then each
// partition keeps its rows' order.
func (p *Partitions) Writer(w *pipeline.Worker, buffer int) pipeline.Consumer {
	return pipeline.Narrow(w, func(batch vector.Batch) error {
		if p.buffers[buffer] == nil {
			p.buffers[buffer] = newBuffer(p.File)
		}
		b := p.buffers[buffer]
		if b.keys[w.Index] == nil {
			b.keys[w.Index] = eval.Compile(w.Scope, p.columns, p.keys...)
		}
		keyValues, err := b.keys[w.Index].Evaluate(batch)
		if err != nil {
			return err
		}
		hashes := vector.Hash(w.Arena, batch.Len, keyValues...)
		b.sample(hashes)
		order, starts := SortByHash(w.Arena, hashes, p.Depth)
		return b.add(w.Arena, batch.Take(w.Arena, order).Flatten(w.Arena), &starts)
	})
}

// Overflow takes rows from a [pipeline.Collector].
func (p *Partitions) Overflow(w *pipeline.Worker, pieces []pipeline.Piece) error {
	write := p.Writer(w, w.Index)
	for _, piece := range pieces {
		if err := w.Step(func() error { return write(piece.Rows) }); err != nil {
			return err
		}
	}
	return nil
}

// Finish ends the writing.
func (p *Partitions) Finish() error {
	for _, b := range p.usedBuffers() {
		if err := b.finish(); err != nil {
			return err
		}
	}
	return nil
}

// Blocks returns a finished partition's blocks.
func (p *Partitions) Blocks(partition int) (blocks []Block) {
	for _, b := range p.usedBuffers() {
		blocks = append(blocks, b.parts[partition].blocks...)
	}
	return blocks
}

// Partition is one of the finished partitions.
type Partition struct {
	Number int
	Blocks []Block
	// Depth is the depth at which to partition it again. That is [MaxDepth] if it would be of no use: it is
	// small, or it has all the rows, which happens when they have one key.
	Depth int
	size  int64
}

// Each calls job for each partition. One that has much of the work, or of the memory, gets all
// workers. The others get one each, and run side by side.
func (p *Partitions) Each(sink pipeline.Sink, job func(r *pipeline.Runner, partition Partition, sink pipeline.Sink) error) error {
	r, all, total := p.runner, make([]Partition, Count), int64(0)
	for i := range all {
		all[i] = Partition{Number: i, Blocks: p.Blocks(i), Depth: p.Depth + 1}
		for _, block := range all[i].Blocks {
			all[i].size += int64(block.Size)
		}
		total += all[i].size
	}
	threads := int64(r.Threads)
	large := min(max(total/(2*threads), 4*total/Count), r.Allowance(0)/threads)
	for i := range all {
		if all[i].size == total || len(all[i].Blocks) <= len(p.buffers) {
			all[i].Depth = MaxDepth
		}
		if all[i].size > large {
			if err := job(r, all[i], sink); err != nil {
				return err
			}
		}
	}
	small := slices.DeleteFunc(all, func(partition Partition) bool { return partition.size > large })
	return r.Apart(len(small), sink, func(r *pipeline.Runner, i int, sink pipeline.Sink) error { return job(r, small[i], sink) })
}
