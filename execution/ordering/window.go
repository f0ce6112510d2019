package ordering

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Window sorts its input into partitions, and has package window compute the calls on a few at a time.
type Window struct {
	Node *plan.Window
	// Input are the input's columns, and Wanted those to give.
	Input, Wanted []*expr.Column
}

// cachedRows is about how many rows are sorted within the processor's caches.
const cachedRows = 1 << 17

// Run pushes the input's rows, with the calls' results, into a sink. Many rows are first split by the
// hash of their partition, since small sorts are much quicker than one large one.
func (n Window) Run(r *pipeline.Runner, input pipeline.Stream, sink pipeline.Sink) error {
	input = input.Through(n.contenders)
	if len(n.Node.PartitionBy) == 0 || !expr.IsDeterministic(expr.AllOf(n.Node.PartitionBy...)) {
		return n.sortAndCompute(r, input, sink)
	}
	// Splitting mixes the workers' rows, so each takes its place in the input along, to keep ties in order.
	place, numbered := &expr.Column{Name: "place", DataType: types.Int64}, n
	numbered.Input = append(slices.Clip(n.Input), place)
	arenas, split := r.NewArenas(), spill.NewPartitions(r, numbered.Input, n.Node.PartitionBy, 0)
	defer arenas.Free()
	defer split.Close()
	overflow := func(w *pipeline.Worker, pieces []pipeline.Piece) error {
		for i, piece := range pieces {
			pieces[i].Rows = piece.WithPlaces(w.Arena)
		}
		return split.Overflow(w, pieces)
	}
	rows, err := pipeline.Collector{Types: expr.TypesOf(n.Input), Into: arenas, Overflow: overflow, MaxRows: cachedRows}.Collect(input)
	if err != nil {
		return err
	}
	if split.IsEmpty() {
		return n.sortAndCompute(r, r.Stream(rows), sink)
	}
	if err := split.Finish(); err != nil {
		return err
	}
	return split.Each(sink, func(r *pipeline.Runner, partition spill.Partition, sink pipeline.Sink) error {
		return numbered.sortAndCompute(r, split.Stream(r, partition.Blocks), sink, plan.SortKey{Value: place})
	})
}

func (n Window) sortAndCompute(r *pipeline.Runner, input pipeline.Stream, sink pipeline.Sink, tieBreak ...plan.SortKey) error {
	var keys []plan.SortKey
	for _, value := range n.Node.PartitionBy {
		keys = append(keys, plan.SortKey{Value: value})
	}
	available := slices.Clone(n.Input)
	for _, call := range n.Node.Calls {
		available = append(available, call.Column)
	}
	sort := Sort{Keys: slices.Concat(keys, n.Node.OrderBy, tieBreak), Input: n.Input, Wanted: n.Input}
	computed := pipeline.Stream(func(sink pipeline.Sink) error {
		partitions := &partitioner{Window: n, runner: r, sink: sink}
		defer partitions.close()
		return sort.each(r, input, AllRows.End, partitions.take)
	})
	return computed.Through(pipeline.Pick(pipeline.Positions(n.Wanted, available)))(sink)
}
