// Package grouping runs GROUP BY and DISTINCT.
//
// Each worker aggregates into a partial result of its own. Small ones are then merged into one.
// Large ones only hand over the groups that they have in common, and are all given as they stand.
//
// Aggregates that are DISTINCT or depend on the order of rows cannot be merged. With any of those, workers
// take turns on one result, in the input's order.
//
// When the groups outgrow the processor's caches, or memory, further rows are set aside by their key's hash,
// and each partition is aggregated by itself.
package grouping

import (
	"context"
	"errors"
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/fusion"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Grouping is a plan's aggregation with the columns that flow through it.
type Grouping struct {
	Node *plan.Aggregate
	// Input are the keys' values and then the columns that the calls read. Wanted are the columns to give.
	Input, Wanted []*expr.Column
	// Codegen allows generated code.
	Codegen bool
	// Enough is how many groups are wanted, no matter which. Only a node without calls can stop there.
	Enough int64
}

// partial is the groups of some of the input.
type partial struct {
	arena  *vector.Arena
	table  *keys.Table // Nil without keys.
	states []*callState
	// isFull is set once there is no room for more groups.
	isFull bool
	// handedOver marks the groups that have been merged into another partial result.
	handedOver []bool
}

func (p *partial) len() int {
	if p.table == nil {
		return 1
	}
	return p.table.Len()
}

func (p *partial) grow() {
	for _, state := range p.states {
		state.accumulator.Grow(p.len())
	}
}

func (g Grouping) keyColumns() []*expr.Column { return g.Input[:len(g.Node.Keys)] }

func (g Grouping) newPartial(ctx context.Context, a *vector.Arena) *partial {
	p := &partial{arena: a}
	if len(g.Node.Keys) > 0 {
		p.table = keys.NewTable(a, expr.TypesOf(g.keyColumns())...).Until(ctx)
	}
	for _, call := range g.Node.Calls {
		p.states = append(p.states, newCallState(ctx, a, call))
	}
	p.grow()
	return p
}

// Run aggregates the input, and pushes the groups into a sink.
func (g Grouping) Run(r *pipeline.Runner, input pipeline.Stream, sink pipeline.Sink) error {
	return g.run(r, input, sink, 0, nil)
}

// run aggregates rows that have been partitioned depth times, together with groups that stayed in memory then.
func (g Grouping) run(r *pipeline.Runner, input pipeline.Stream, sink pipeline.Sink, depth int, inherited []share) error {
	arenas, overflow := r.NewArenas(), spill.NewPartitions(r, g.Input, expr.List(g.keyColumns()), depth)
	defer arenas.Free()
	defer overflow.Close()
	partials, err := g.aggregate(r, arenas, input, overflow)
	if errors.Is(err, errOutgrown) {
		arenas.Free()
		err = setAside(input, overflow)
	}
	if err != nil {
		return err
	}
	if overflow.IsEmpty() && partials != nil {
		return g.finish(r, arenas, partials, inherited, sink)
	}
	for _, p := range partials {
		inherited = append(inherited, share{p, vector.Sequence(arenas.Main, 0, p.len())})
	}
	dealt, err := deal(r, arenas.Main, overflow, inherited)
	if err != nil {
		return err
	}
	return overflow.Each(sink, func(r *pipeline.Runner, partition spill.Partition, sink pipeline.Sink) error {
		return g.run(r, overflow.Stream(r, partition.Blocks), sink, partition.Depth, dealt[partition.Number])
	})
}

func (g Grouping) finish(r *pipeline.Runner, arenas *pipeline.Arenas, partials []*partial, inherited []share, sink pipeline.Sink) error {
	if len(inherited) > 0 {
		if err := r.Parallel(1, func(w *pipeline.Worker, _ int) error { return g.absorb(w, partials[0], inherited...) }); err != nil {
			return err
		}
	}
	partials, err := g.merge(r, arenas, partials)
	for i := 0; i < len(partials) && err == nil; i++ {
		err = r.Run(g.results(r, partials[i]), sink)
	}
	return err
}

func (g Grouping) aggregate(r *pipeline.Runner, arenas *pipeline.Arenas, input pipeline.Stream, overflow *spill.Partitions) ([]*partial, error) {
	partials := make([]*partial, r.Threads)
	var fusable *fusion.Loop
	if g.Codegen {
		fusable = fusion.Plan(g.Node)
	}
	if !g.Node.IsMergeable() {
		input, partials = input.Through(pipeline.InOrder), []*partial{g.newPartial(r.Context(), arenas.Main)}
	}
	enough := errors.New("there are enough groups") // Each grouping has its own, since they nest.
	err := input.Through(pipeline.Narrow)(func(w *pipeline.Worker) pipeline.Consumer {
		own := w.Index % len(partials)
		if partials[own] == nil {
			partials[own] = g.newPartial(w.Context, arenas.Of(w))
		}
		push := g.overflowing(r, w, g.newUpdater(w, partials[own], fusable), overflow, own)
		if len(g.Node.Calls) > 0 {
			return push
		}
		return func(batch vector.Batch) error {
			if int64(partials[own].len()) >= g.Enough {
				return enough
			}
			return push(batch)
		}
	})
	if errors.Is(err, enough) {
		err = nil
	}
	if partials = slices.DeleteFunc(partials, func(p *partial) bool { return p == nil }); len(partials) == 0 {
		partials = append(partials, g.newPartial(r.Context(), arenas.Main))
	}
	if err == nil && !g.Node.IsMergeable() {
		err = r.Parallel(1, partials[0].feedSortedCalls)
	}
	if err != nil {
		return nil, err
	}
	return partials, overflow.Finish()
}

func (g Grouping) contexts(scope eval.Scope) []*function.Context {
	contexts := make([]*function.Context, len(g.Node.Calls))
	for i, call := range g.Node.Calls {
		contexts[i] = scope.FunctionContext(call.Function)
	}
	return contexts
}

// results is the source of a partial result's groups.
func (g Grouping) results(r *pipeline.Runner, p *partial) pipeline.Source {
	positions := pipeline.Positions(g.Wanted, g.Node.Output())
	// A few groups are work for all cores if they keep their rows, as a median does.
	const stateInMorsel = 4 << 20
	most := int(int64(p.len()) * stateInMorsel / max(p.arena.Size(), stateInMorsel))
	return r.RangesUpTo(p.len(), most, func(w *pipeline.Worker) func(start, n int) (vector.Batch, error) {
		contexts := g.contexts(w.Scope)
		return func(start, n int) (vector.Batch, error) {
			batch := vector.Batch{Len: n, Columns: w.Arena.Vectors(len(positions))}
			for i, position := range positions {
				call := position - len(g.Node.Keys)
				if call < 0 {
					batch.Columns[i] = p.table.Keys(w.Arena).Columns[position].Slice(w.Arena, start, n)
					continue
				}
				var err error
				if batch.Columns[i], err = p.states[call].accumulator.Results(contexts[call], start, n); err != nil {
					return batch, err
				}
			}
			if p.handedOver == nil {
				return batch, nil
			}
			return batch.Filter(w.Arena, vector.SelectOthers(w.Arena, p.handedOver[start:start+n])), nil
		}
	})
}
