package grouping

import (
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	// smallPartial is the most groups that are always merged outright.
	smallPartial = 1 << 13
	// maxPartials bounds the pairs of large partial results that are searched for common groups.
	maxPartials = 4
)

// merge returns partial results that have no group in common.
func (g Grouping) merge(r *pipeline.Runner, arenas *pipeline.Arenas, partials []*partial) ([]*partial, error) {
	for len(partials) > maxPartials || len(partials) > 1 && partials[len(partials)-1].len() <= smallPartial {
		kept := (len(partials) + 1) / 2
		err := r.Parallel(len(partials)-kept, func(w *pipeline.Worker, i int) error {
			from := partials[kept+i]
			return g.absorb(w, partials[i], share{from, vector.Sequence(w.Arena, 0, from.len())})
		})
		if err != nil {
			return nil, err
		}
		partials = partials[:kept]
	}
	for i, into := range partials[:len(partials)-1] {
		into.table.ReadyFor(arenas.Main, partials[i+1].table)
		for _, from := range partials[i+1:] {
			if err := g.handOverCommon(r, into, from); err != nil {
				return nil, err
			}
		}
	}
	return partials, nil
}

// share is some groups of a partial result.
type share struct {
	*partial
	groups []int32
}

// absorb merges groups into a partial result.
func (g Grouping) absorb(w *pipeline.Worker, into *partial, shares ...share) (err error) {
	contexts := g.contexts(w.Scope)
	for i := 0; i < len(shares) && err == nil; i++ {
		from := shares[i]
		err = w.EachBatch(len(from.groups), func(start, n int) error {
			return into.merge(w.Arena, contexts, from.partial, from.groups[start:start+n])
		})
	}
	return err
}

func (p *partial) merge(a *vector.Arena, contexts []*function.Context, from *partial, sources []int32) error {
	targets := sources
	if p.table != nil {
		targets = p.table.Insert(a, from.table.Keys(a).Take(a, sources).Columns...)
		p.grow()
	}
	for i, state := range p.states {
		if err := state.accumulator.Merge(contexts[i], from.states[i].accumulator, sources, targets); err != nil {
			return err
		}
	}
	return nil
}

// matches pairs groups of one partial result with those of another that have the same keys.
type matches struct{ sources, targets []int32 }

// handOverCommon merges into one partial result the groups that another has too.
func (g Grouping) handOverCommon(r *pipeline.Runner, into, from *partial) error {
	arenas := r.NewArenas()
	defer arenas.Free()
	common, err := markCommon(r, arenas, into, from)
	if err != nil {
		return err
	}
	// The accumulators of one partial result share an arena, so only one worker may change them.
	return r.Parallel(1, func(w *pipeline.Worker, _ int) error {
		for i, c := range g.contexts(w.Scope) {
			for _, m := range common {
				err := w.EachBatch(len(m.sources), func(start, n int) error {
					return into.states[i].accumulator.Merge(c, from.states[i].accumulator, m.sources[start:start+n], m.targets[start:start+n])
				})
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// markCommon marks as handed over the groups of from that into has too, and returns those that each worker found.
func markCommon(r *pipeline.Runner, arenas *pipeline.Arenas, into, from *partial) ([]matches, error) {
	if from.handedOver == nil {
		from.handedOver = vector.Zeroed[bool](from.arena, from.len())
	}
	byWorker := make([]matches, r.Threads)
	return byWorker, r.Run(r.Ranges(from.len(), func(w *pipeline.Worker) func(start, n int) (vector.Batch, error) {
		a, own := w.Arena, &byWorker[w.Index]
		return func(start, n int) (vector.Batch, error) {
			targets := into.table.Find(a, from.table.Keys(a).Slice(a, start, n).Columns...)
			common, handedOver := keys.Found(a, targets), from.handedOver[start:start+n]
			kernel.AndNot(common, common, handedOver)
			kernel.Or(handedOver, handedOver, common)
			rows, known := vector.Select(a, common).Positions(a, n), len(own.sources)
			own.sources, own.targets = vector.Extend(arenas.Of(w), own.sources, known+len(rows)), vector.Extend(arenas.Of(w), own.targets, known+len(rows))
			kernel.Affine(own.sources[known:], rows, 1, int32(start))
			kernel.Gather(own.targets[known:], targets, rows)
			return vector.Batch{}, nil
		}
	}), pipeline.Discard)
}
