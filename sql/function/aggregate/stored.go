package aggregate

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// This file makes accumulators [function.Storable]. Streams keep these states on disk, so the forms, and
// the layout of each struct that is stored as its bytes, are part of the warehouse's format.

// asBytes stores states that hold no pointers as they lie in memory.
func asBytes[S any](c *function.Context, states []S) *vector.Vector {
	out := vector.NewBuilder(c.Arena, types.Binary, len(states))
	for i := range states {
		out.AppendBytes(memory.Cast[byte](states[i : i+1]))
	}
	return out.Vector()
}

func fromBytes[S any](c *function.Context, stored *vector.Vector) ([]S, error) {
	states, values := vector.Zeroed[S](c.Arena, stored.Len), vector.ReadStrings(c.Arena, stored)
	for i := range states {
		if stored.IsNull(i) {
			continue
		}
		if len(values.At(i)) != memory.SizeOf[S]() {
			return nil, sqlerr.Internal("the stored state of an aggregate has the wrong size")
		}
		copy(memory.Cast[byte](states[i:i+1]), values.At(i))
	}
	return states, nil
}

func (*counter) StateType() types.Type { return types.Int64 }

func (k *counter) States(c *function.Context, start, n int) (*vector.Vector, error) {
	return k.Results(c, start, n)
}

func (k *counter) Restore(c *function.Context, states *vector.Vector) error {
	for i, count := range vector.Read[int64](c.Arena, states) {
		if !states.IsNull(i) {
			k.counts[i] = count
		}
	}
	return nil
}

type storedTotal struct{ low, high, count int64 }

func (*exactSum) StateType() types.Type { return types.Binary }

func (s *exactSum) States(c *function.Context, start, n int) (*vector.Vector, error) {
	states := vector.Make[storedTotal](c.Arena, n)
	for i := range states {
		t := s.totals[start+i]
		states[i] = storedTotal{t.low, s.sum(int32(start + i)).Hi, t.count}
	}
	return asBytes(c, states), nil
}

func (s *exactSum) Restore(c *function.Context, stored *vector.Vector) error {
	states, err := fromBytes[storedTotal](c, stored)
	s.reserve(safeMagnitude)
	for i, state := range states {
		s.totals[i], s.high[i] = total{state.low, state.count}, state.high
	}
	return err
}

func (*floatSum) StateType() types.Type { return types.Binary }

func (s *floatSum) States(c *function.Context, start, n int) (*vector.Vector, error) {
	return asBytes(c, s.totals[start:start+n]), nil
}

func (s *floatSum) Restore(c *function.Context, states *vector.Vector) (err error) {
	s.totals, err = fromBytes[floatTotal](c, states)
	return err
}

func (*intervalSum) StateType() types.Type { return types.Binary }

func (s *intervalSum) States(c *function.Context, start, n int) (*vector.Vector, error) {
	return asBytes(c, s.totals[start:start+n]), nil
}

func (s *intervalSum) Restore(c *function.Context, states *vector.Vector) (err error) {
	s.totals, err = fromBytes[intervalTotal](c, states)
	return err
}

func (*folder[S]) StateType() types.Type { return types.Binary }

func (f *folder[S]) States(c *function.Context, start, n int) (*vector.Vector, error) {
	return asBytes(c, f.states[start:start+n]), nil
}

func (f *folder[S]) Restore(c *function.Context, states *vector.Vector) (err error) {
	f.states, err = fromBytes[S](c, states)
	return err
}

func (e *extremeBy) StateType() types.Type {
	return types.Struct(types.Field{Name: "value", Type: e.Type()}, types.Field{Name: "key", Type: e.keys.Type()})
}

func (e *extremeBy) States(c *function.Context, start, n int) (*vector.Vector, error) {
	groups := vector.Sequence(c.Arena, start, n)
	return vector.Clone(c.Arena, vector.NewStruct(c.Arena, e.StateType(), n, e.Values(c.Arena, groups), e.keys.Values(c.Arena, groups))), nil
}

func (e *extremeBy) Restore(c *function.Context, states *vector.Vector) error {
	return RestoreFromFields(c, e, states)
}

// RestoreFromFields is Restore for an accumulator whose state is a struct of the arguments of one row, or NULL.
func RestoreFromFields(c *function.Context, accumulator function.Accumulator, states *vector.Vector) error {
	groups, present := function.WithoutNulls(c.Arena, vector.Sequence(c.Arena, 0, states.Len), []*vector.Vector{states})
	return accumulator.Add(c, groups, vector.Batch{Columns: present[0].Children}.Flatten(c.Arena).Columns)
}
