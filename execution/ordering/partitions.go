package ordering

import (
	"bytes"
	"cmp"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/window"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// partitioner cuts sorted rows into a window's partitions, and has them computed: short ones many
// to a morsel, and each long one by all workers.
type partitioner struct {
	Window
	runner *pipeline.Runner
	sink   pipeline.Sink
	// open is a long partition that goes on in the rows to come, or nil.
	open *storedPartition

	rows    sorted
	changes changes
	// A long partition is cut into blocks of blockRows, and computed stretchRows at a time.
	blockRows, stretchRows int
}

// take computes what it can of the rows, as [Sort.each] asks.
func (p *partitioner) take(rows sorted) (used int, err error) {
	arena := p.runner.NewArena()
	defer arena.Free()
	rows.keys.Columns = rows.keys.Columns[:len(p.Node.PartitionBy)+len(p.Node.OrderBy)]
	if p.changes, err = findChanges(p.runner, arena, rows, len(p.Node.PartitionBy)); err != nil {
		return 0, err
	}
	p.rows, p.changes.peers[0] = rows, p.open == nil || !p.open.continues
	p.chooseSizes()
	for ended := true; ended && used < len(rows.order) && err == nil; {
		if p.open == nil {
			var isLong bool
			if used, isLong, err = p.computeShort(used); !isLong || err != nil {
				break
			}
		}
		used, ended, err = p.computeLong(used)
	}
	return used, err
}

func (p *partitioner) chooseSizes() {
	const workingBytes, mostBatches, leastBlock = 64, 16, 16
	r := p.runner
	affordable := r.Share() / int64(2*(p.rows.payload.RowSize()+workingBytes))
	p.stretchRows = int(min(affordable, int64(mostBatches*r.BatchSize)))
	p.blockRows = min(max(p.stretchRows/4, leastBlock), r.BatchSize)
	p.stretchRows = max(p.stretchRows, p.blockRows)
}

// partitionAt returns the rows of the partition that a row is in, and whether its end is among the rows in hand.
func (p *partitioner) partitionAt(row int) (start, end int, ended bool) {
	marks := memory.Cast[byte](p.changes.partition)
	start = max(bytes.LastIndexByte(marks[:row+1], 1), 0)
	if distance := bytes.IndexByte(marks[row+1:], 1); distance >= 0 {
		return start, row + 1 + distance, true
	}
	return start, len(marks), p.rows.isLast
}

// computeShort goes from a row up to the first partition that is long or has not ended, and returns where that starts.
func (p *partitioner) computeShort(row int) (next int, isLong bool, err error) {
	cuts, total := []int{row}, len(p.rows.order)
	for stopped := false; row < total && !stopped; {
		start, end, ended := p.partitionAt(min(row+p.blockRows, total) - 1)
		isLong = end-start > 2*p.stretchRows || !ended && end-start > 2*p.blockRows
		if stopped = isLong || !ended; stopped {
			end = start
		}
		if end > row {
			cuts, row = append(cuts, end), end
		}
	}
	return row, isLong, p.runner.Run(pipeline.Source{Morsels: len(cuts) - 1, Open: func(w *pipeline.Worker, next pipeline.Consumer) func(int) error {
		computer := window.New(w, p.Node, p.Input)
		return func(morsel int) error {
			start, end := cuts[morsel], cuts[morsel+1]
			rows, peers, rowsErr := p.rowsBetween(w, start, end)
			partitions, err := starts(w, p.changes.partition[start:end])
			if err = cmp.Or(rowsErr, err); err != nil {
				return err
			}
			results, err := computer.Compute(rows, partitions, peers)
			if err != nil {
				return err
			}
			return w.Emit(results, next)
		}
	}}, p.sink)
}

// rowsBetween also returns the [starts] of the rows' groups of peers.
func (p *partitioner) rowsBetween(w *pipeline.Worker, start, end int) (rows vector.Batch, peers []int32, err error) {
	if rows, err = p.rows.payload.TakeInStretches(w.Context, w.Arena, p.rows.order[start:end]); err == nil {
		peers, err = starts(w, p.changes.peers[start:end])
	}
	return rows, peers, err
}
