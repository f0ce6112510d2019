package grouping

import (
	"errors"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// manyGroups is how many a worker must be on course for, before setting rows aside costs less than the cache misses.
const manyGroups = 300_000

// overflowing returns a consumer that updates a partial result while that pays, and otherwise sets rows aside in a buffer of overflow.
func (g Grouping) overflowing(r *pipeline.Runner, w *pipeline.Worker, u *updater, overflow *spill.Partitions, buffer int) pipeline.Consumer {
	p, write := u.partial, overflow.Writer(w, buffer)
	if p.table == nil || overflow.Depth == spill.MaxDepth {
		return u.push
	}
	if !g.Node.IsMergeable() {
		return func(batch vector.Batch) error {
			if p.len() > 0 && p.arena.Size()/int64(r.Threads) > r.Share() { // All workers share it.
				return errOutgrown
			}
			return u.push(batch)
		}
	}
	var decided, splits bool
	return func(batch vector.Batch) error {
		p.isFull = p.isFull || p.len() > 0 && r.IsFull(p.arena)
		if !decided && p.table.MissesCaches() {
			decided, splits = true, float64(p.len())/w.Progress() > manyGroups
		}
		if p.isFull || splits && !overflow.KeysRepeat(buffer) {
			return write(batch)
		}
		return u.push(batch)
	}
}

// errOutgrown stops an aggregation whose groups fill memory and cannot be merged later. Even those that it has
// may go on growing, as a collect_list does, so it starts again and sets all rows aside.
var errOutgrown = errors.New("the groups have outgrown memory")

// setAside partitions all of the input, keeping its order.
func setAside(input pipeline.Stream, overflow *spill.Partitions) error {
	if err := input.Through(pipeline.InOrder)(func(w *pipeline.Worker) pipeline.Consumer { return overflow.Writer(w, 0) }); err != nil {
		return err
	}
	return overflow.Finish()
}

// deal gives groups that are in memory to the partitions that have the rest of their rows.
func deal(r *pipeline.Runner, a *vector.Arena, overflow *spill.Partitions, shares []share) (dealt [spill.Count][]share, err error) {
	scratch := r.NewArena()
	defer scratch.Free()
	for i := 0; i < len(shares) && err == nil; i++ {
		s := shares[i]
		err = vector.InStretches(r.Context(), len(s.groups), func(from, to int) {
			scratch.Reset()
			hashes := vector.Hash(scratch, to-from, s.table.Keys(scratch).Take(scratch, s.groups[from:to]).Columns...)
			order, starts := spill.SortByHash(scratch, hashes, overflow.Depth)
			groups := vector.Only(order).Numbers(a, s.groups[from:to])
			for partition := range dealt {
				if start, end := starts[partition], starts[partition+1]; start < end {
					dealt[partition] = append(dealt[partition], share{s.partial, groups[start:end]})
				}
			}
		})
	}
	return dealt, err
}
