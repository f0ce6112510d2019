package ordering

import (
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// changes mark the sorted rows that begin a partition, and those that begin a group of peers. The first row is not marked.
type changes struct{ partition, peers []bool }

func findChanges(r *pipeline.Runner, a *vector.Arena, rows sorted, partitionKeys int) (changes, error) {
	c := changes{vector.Make[bool](a, len(rows.order)), vector.Make[bool](a, len(rows.order))}
	c.partition[0], c.peers[0] = false, false
	return c, r.Run(r.Ranges(len(rows.order)-1, func(w *pipeline.Worker) func(start, n int) (vector.Batch, error) {
		return func(start, n int) (vector.Batch, error) {
			a, changed := w.Arena, c.peers[start+1:start+1+n]
			clear(changed)
			clear(c.partition[start+1 : start+1+n])
			for i, key := range rows.keys.Take(a, rows.order[start:start+n+1]).Columns {
				differs := vector.Same(a, key.Slice(a, 0, n), key.Slice(a, 1, n))
				kernel.Not(differs, differs)
				if kernel.Or(changed, changed, differs); i < partitionKeys {
					copy(c.partition[start+1:], changed)
				}
			}
			return vector.Batch{}, nil
		}
	}), pipeline.Discard)
}

// starts returns the first row, the later ones that are marked, and then the number of rows.
func starts(w *pipeline.Worker, marks []bool) ([]int32, error) {
	rows, n := vector.Make[int32](w.Arena, len(marks)+1), 1
	err := vector.InStretches(w.Context, len(marks)-1, func(start, end int) {
		found := rows[n : n+kernel.Rows(rows[n:], marks[start+1:end+1])]
		kernel.Affine(found, found, 1, int32(start+1))
		n += len(found)
	})
	rows[0], rows[n] = 0, int32(len(marks))
	return rows[:n+1], err
}
