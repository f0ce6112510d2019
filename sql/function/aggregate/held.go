package aggregate

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Held keeps one value of any type for each group. A new group holds NULL.
// It supplies an accumulator's Grow and Results.
type Held struct {
	state     *vector.Arena
	valueType types.Type
	// values begins with a NULL. A replaced value stays in it until the next compaction.
	values *vector.Builder
	places []int32
	// leaders is zero between calls of Offer, and during one has each group's best row plus one.
	leaders []int32
}

// NewHeld returns storage for values of type t.
func NewHeld(state *vector.Arena, t types.Type) *Held {
	h := &Held{state: state, valueType: t, values: vector.NewBuilder(state, t, 0)}
	h.values.AppendNull()
	return h
}

// Type is that of the values.
func (h *Held) Type() types.Type { return h.valueType }

// Grow implements [function.Accumulator].
func (h *Held) Grow(groups int) {
	h.places, h.leaders = vector.Grow(h.state, h.places, groups), vector.Grow(h.state, h.leaders, groups)
}

// Values returns what the given groups hold. The next [Held.Offer] invalidates it.
func (h *Held) Values(a *vector.Arena, groups []int32) *vector.Vector {
	places := vector.Take(a, vector.Wrap(a, types.Int32, h.places), groups)
	return vector.Take(a, h.values.VectorIn(a), vector.Stored[int32](places))
}

// Results implements [function.Accumulator].
func (h *Held) Results(c *function.Context, start, n int) (*vector.Vector, error) {
	return vector.Clone(c.Arena, vector.Take(c.Arena, h.values.VectorIn(c.Arena), h.places[start:start+n])), nil
}

// Offer replaces what groups hold with some rows of v, where row r belongs to groups[r]. Among
// the rows of one group, a later one wins if it beats the best before it. If no group has two rows, beats may be nil.
func (h *Held) Offer(a *vector.Arena, groups []int32, v *vector.Vector, rows []int32, beats func(row, rival int32) bool) {
	for _, row := range rows {
		if leader := &h.leaders[groups[row]]; *leader == 0 || beats(row, *leader-1) {
			*leader = row + 1
		}
	}
	winners := vector.Make[int32](a, len(rows))[:0]
	for _, row := range rows {
		if group := groups[row]; h.leaders[group] == row+1 {
			h.leaders[group], h.places[group] = 0, int32(h.values.Len()+len(winners))
			winners = append(winners, row)
		}
	}
	h.values.Append(vector.Flatten(a, vector.Take(a, v, winners)))
	if h.values.Len() > 2*len(h.places)+vector.DefaultBatchSize {
		h.compact(a)
	}
}

func (h *Held) compact(a *vector.Arena) {
	old := h.values
	live := vector.Take(a, old.VectorIn(a), h.places)
	h.values = vector.NewBuilder(h.state, live.Type, 0)
	h.values.AppendNull()
	h.values.Append(live)
	old.Discard()
	for group, place := range h.places {
		if place != 0 {
			h.places[group] = int32(group + 1)
		}
	}
}
