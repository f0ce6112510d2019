package ordering

import (
	"bytes"
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/execution/window"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// computeLong takes the long partition that starts or goes on at a row. It computes it if it ends among the rows
// in hand, and otherwise stores nearly all of them.
func (p *partitioner) computeLong(row int) (next int, ended bool, err error) {
	_, end, ended := p.partitionAt(row)
	blocks, edges := cutBlocks(p.changes.peers[:end], row, p.blockRows, ended)
	next = edges[len(blocks)]
	long := &window.Long{Node: p.Node, Input: p.Input, Blocks: blocks, Stretch: p.stretchRows / p.blockRows}
	if ended && p.open == nil {
		long.Read = func(w *pipeline.Worker, blocks window.Span) (vector.Batch, []int32, error) {
			return p.rowsBetween(w, edges[blocks.First], edges[blocks.End])
		}
		return next, true, long.Run(p.runner, p.sink)
	}
	if err := p.store(blocks, edges); err != nil {
		return 0, false, err
	}
	if !ended {
		p.open.continues = !p.changes.peers[next]
		return next, false, nil
	}
	defer p.close()
	long.Blocks, long.Read = p.open.blocks, p.open.read
	return next, true, long.Run(p.runner, p.sink)
}

// cutBlocks cuts the rows from start on, given the marks that begin groups of peers. It returns where each block
// starts, and then where the last ends. If the partition has not ended, that leaves at least a row.
func cutBlocks(marks []bool, start, size int, ended bool) (blocks []window.Block, edges []int) {
	for start < len(marks) && (ended || start+size < len(marks)) {
		end := min(start+size, len(marks))
		later, boundary := memory.Cast[byte](marks[start+1:min(end+1, len(marks))]), -1
		if !marks[start] {
			boundary = bytes.IndexByte(later, 1)
		} else if end < len(marks) {
			boundary = bytes.LastIndexByte(later, 1)
		}
		if boundary >= 0 {
			end = start + 1 + boundary
		}
		blocks = append(blocks, window.Block{Rows: end - start, Groups: kernel.Count(marks[start:end]), Continues: !marks[start]})
		edges, start = append(edges, start), end
	}
	return blocks, append(edges, start)
}

// storedPartition is a partition on disk. Its rows have one more column, which marks those that begin a group of peers.
type storedPartition struct {
	types  []types.Type
	file   *spill.File
	blocks []window.Block
	stored []spill.Block
	// continues says that the next row is a peer of the last.
	continues bool
}

func (p *partitioner) store(blocks []window.Block, edges []int) error {
	if p.open == nil {
		columns := append(expr.TypesOf(p.Input), types.Bool)
		p.open = &storedPartition{types: columns, file: spill.NewFile(p.runner, columns)}
	}
	s, known := p.open, len(p.open.blocks)
	s.blocks, s.stored = append(s.blocks, blocks...), slices.Grow(s.stored, len(blocks))[:known+len(blocks)]
	return p.runner.Parallel(len(blocks), func(w *pipeline.Worker, i int) (err error) {
		a, start, end := w.Arena, edges[i], edges[i+1]
		rows := p.rows.payload.Take(a, p.rows.order[start:end]).With(a, vector.Wrap(a, types.Bool, p.changes.peers[start:end]))
		s.stored[known+i], err = s.file.Write(a, rows.Flatten(a).Clone(a))
		return err
	})
}

func (s *storedPartition) read(w *pipeline.Worker, blocks window.Span) (rows vector.Batch, peers []int32, err error) {
	pieces := make([]pipeline.Piece, blocks.End-blocks.First)
	for i := range pieces {
		if pieces[i].Rows, err = s.file.Read(w.Arena, s.stored[blocks.First+i]); err != nil {
			return rows, nil, err
		}
	}
	if rows = pieces[0].Rows; len(pieces) > 1 {
		if rows, err = (pipeline.Collector{Types: s.types}).ConcatenateWhile(w.Arena, pieces, w.Context.Err); err != nil {
			return rows, nil, err
		}
	}
	marks := len(s.types) - 1
	peers, err = starts(w, vector.Stored[bool](rows.Columns[marks]))
	return vector.Batch{Len: rows.Len, Columns: rows.Columns[:marks]}, peers, err
}

func (p *partitioner) close() {
	if p.open != nil {
		p.open.file.Close()
		p.open = nil
	}
}
