package spill

import (
	"cmp"
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Kept runs a stream when its rows are first wanted, and keeps them for later readers, in memory or else on disk.
type Kept struct {
	file    *File
	arenas  *pipeline.Arenas
	input   pipeline.Stream
	replay  pipeline.Stream
	isEmpty bool
}

// NewKept returns rows that the caller closes.
func NewKept(r *pipeline.Runner, columns []types.Type, input pipeline.Stream) *Kept {
	return &Kept{file: NewFile(r, columns), arenas: r.NewArenas(), input: input}
}

// Close releases the rows.
func (k *Kept) Close() {
	k.file.Close()
	k.arenas.Free()
}

// Stream is the rows' [pipeline.Stream].
func (k *Kept) Stream(sink pipeline.Sink) error {
	if k.replay == nil {
		if err := k.Fill(); err != nil {
			return err
		}
	}
	return k.replay(sink)
}

// IsEmpty reports, after [Kept.Fill], that there are no rows.
func (k *Kept) IsEmpty() bool { return k.isEmpty }

// Fill runs the input now.
func (k *Kept) Fill() error {
	var mutex sync.Mutex
	var blocks []Block
	rows, err := pipeline.Collector{Types: k.file.types, Into: k.arenas, Overflow: func(w *pipeline.Worker, pieces []pipeline.Piece) error {
		for _, piece := range pieces {
			block, err := k.file.Write(w.Arena, piece.Rows)
			if err != nil {
				return err
			}
			block.place = piece.Place
			mutex.Lock()
			blocks = append(blocks, block)
			mutex.Unlock()
		}
		return nil
	}}.Collect(k.input)
	switch r := k.file.runner; {
	case err != nil:
	case blocks == nil:
		k.replay, k.isEmpty = r.Stream(rows), rows.Len == 0
	default:
		slices.SortFunc(blocks, func(a, b Block) int { return cmp.Compare(a.place, b.place) })
		k.replay = k.file.Stream(r, blocks)
	}
	return err
}
