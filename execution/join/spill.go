package join

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/ordering"
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// collect holds the right input in memory if it fits, and otherwise in partitions on disk.
func (t *Table) collect(right pipeline.Stream) (err error) {
	collector := pipeline.Collector{Types: expr.TypesOf(t.Right), Into: t.arenas, NullRow: t.padsLeftRows()}
	if t.depth >= spill.MaxDepth {
		t.rows, err = collector.Collect(right)
		return err
	}
	_, rightKeys := keySides(t.splitKeys())
	t.spilled = spill.NewPartitions(t.runner, t.Right, rightKeys, t.depth)
	collector.Overflow = t.spilled.Overflow
	if t.rows, err = collector.Collect(right); err != nil {
		return err
	}
	if t.spilled.IsEmpty() {
		t.spilled = nil
		return nil
	}
	return t.spilled.Finish()
}

// splitKeys are what the inputs are partitioned by.
func (j Join) splitKeys() []plan.JoinKey {
	if key, ok := j.plainInTest(); ok {
		return []plan.JoinKey{key}
	}
	return j.Node.Keys
}

// plainInTest returns the equality of a mark join that is just x IN (SELECT y ...).
func (j Join) plainInTest() (key plan.JoinKey, ok bool) {
	if j.Node.MarkTest == nil || len(j.Node.Keys)+len(j.Node.Conditions) > 0 {
		return key, false
	}
	left, right, op, ok := j.sides(j.Node.MarkTest)
	return plan.JoinKey{Left: left, Right: right}, ok && op == expr.Equal && !left.Type().IsNested()
}

// probeSpilled partitions the left input as the right one is, and joins each pair of partitions.
func (j Join) probeSpilled(r *pipeline.Runner, left pipeline.Stream, rights *spill.Partitions, sink pipeline.Sink) error {
	if j.KeepsOrder {
		return j.probeSpilledInOrder(r, left, rights, sink)
	}
	leftKeys, _ := keySides(j.splitKeys())
	lefts := spill.NewPartitions(r, j.Left, leftKeys, j.depth)
	defer lefts.Close()
	if err := left(func(w *pipeline.Worker) pipeline.Consumer { return lefts.Writer(w, w.Index) }); err != nil {
		return err
	}
	if err := lefts.Finish(); err != nil {
		return err
	}
	witnesses, err := j.witnesses(r, rights)
	if err != nil {
		return err
	}
	return rights.Each(sink, func(r *pipeline.Runner, partition spill.Partition, sink pipeline.Sink) error {
		part := j
		part.depth = partition.Depth
		return part.runOnDisk(r, lefts.Stream(r, lefts.Blocks(partition.Number)), rights.File, slices.Concat(partition.Blocks, witnesses), sink)
	})
}

// probeSpilledInOrder has each left row take its place along, and sorts by that what the partitions give.
func (j Join) probeSpilledInOrder(r *pipeline.Runner, left pipeline.Stream, rights *spill.Partitions, sink pipeline.Sink) error {
	place := j.Columns.New("place", types.Int64)
	sort := ordering.Sort{Keys: []plan.SortKey{{Value: place}}, Input: append(slices.Clip(j.Wanted), place), Wanted: j.Wanted}
	j.Left, j.Wanted, j.KeepsOrder = append(slices.Clip(j.Left), place), sort.Input, false
	return sort.Run(r, func(sink pipeline.Sink) error {
		return j.probeSpilled(r, left.Through(pipeline.WithPlaces), rights, sink)
	}, ordering.AllRows, sink)
}

// witnesses returns right rows that every partition of an IN test needs. Without an equal value the mark is
// NULL if either side is, so one row of any value and one that is NULL stand for all of the other partitions.
func (j Join) witnesses(r *pipeline.Runner, rights *spill.Partitions) (found []spill.Block, err error) {
	key, ok := j.plainInTest()
	if !ok {
		return nil, nil
	}
	var all []spill.Block
	for partition := range spill.Count {
		all = append(all, rights.Blocks(partition)...)
	}
	keep := func(w *pipeline.Worker) pipeline.Consumer {
		return func(batch vector.Batch) error {
			block, err := rights.Write(w.Arena, batch.Flatten(w.Arena).Clone(w.Arena))
			found = append(found, block)
			return err
		}
	}
	for _, condition := range []expr.Expr{expr.True, &expr.IsNull{Input: key.Right}} {
		rows := rights.Stream(r, all).Through(pipeline.Filter(j.Right, []expr.Expr{condition}, len(j.Right)))
		if err := ordering.Limit(rows, ordering.Range{End: 1}, keep); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// runOnDisk joins one partition. Right rows that cannot be split by key, and do not fit, are taken a part at a time.
func (j Join) runOnDisk(r *pipeline.Runner, left pipeline.Stream, file *spill.File, right []spill.Block, sink pipeline.Sink) error {
	var parts []pipeline.Stream
	for len(right) > 0 || parts == nil {
		n := len(right)
		if j.depth == spill.MaxDepth {
			n = spill.Fitting(right, r.Share()*int64(r.Threads))
		}
		parts, right = append(parts, file.Stream(r, right[:n])), right[n:]
	}
	if len(parts) == 1 || j.is(plan.InnerJoin, plan.RightJoin, plan.RightSemiJoin, plan.RightAntiJoin) {
		return j.withEach(r, left, parts...)(sink)
	}
	return j.acrossParts(r, left, parts, sink)
}

// withEach returns the left input joined to one right input after another.
func (j Join) withEach(r *pipeline.Runner, left pipeline.Stream, rights ...pipeline.Stream) pipeline.Stream {
	return func(sink pipeline.Sink) error {
		for _, right := range rights {
			table, err := j.Build(r, right)
			if err == nil {
				err = table.Probe(left, sink)
			}
			if table.Free(); err != nil {
				return err
			}
		}
		return nil
	}
}
