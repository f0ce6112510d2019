// Package partial cuts any aggregate into three functions, between which its state is an ordinary value
// that a table can hold: one takes rows into states, one merges states, and one finishes them.
//
// The work is done by the aggregate's own accumulator. If that is [function.Storable], a state has a
// bounded size. For any other, the state is an array of the group's rows.
//
// Start reading at [Split].
package partial

import (
	"fmt"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Steps compute an aggregate a part of its input at a time. A NULL state stands for no rows.
type Steps struct {
	// Start is an aggregate of the call's arguments and then its sort keys, and Merge one of states. Both give a state.
	Start, Merge *function.Bound
	// Finish is a scalar function of a state. It is nil if that is the result already.
	Finish *function.Bound
	// KeepsRows says that the states grow with the rows.
	KeepsRows bool
}

// Split returns the steps of a call. They see to its DISTINCT and ORDER BY, but not to its filter.
func Split(call plan.AggregateCall) Steps {
	whole := call.Function
	storable, isStorable := whole.NewAccumulator(nil).(function.Storable)
	switch {
	case len(call.OrderBy) == 0 && (whole.Name == "min" || whole.Name == "max"):
		return Steps{Start: whole, Merge: whole}
	case !isStorable || call.Distinct || len(call.OrderBy) > 0:
		return keepingRows(call)
	}
	state := storable.StateType()
	return Steps{
		Start: step(whole, "start", function.Implementation{Result: state, SeesNulls: whole.SeesNulls, OrderMatters: whole.OrderMatters,
			NewAccumulator: func(a *vector.Arena) function.Accumulator { return starting{newStorable(whole, a)} }}),
		Merge: step(whole, "merge", function.Implementation{Result: state, OrderMatters: whole.OrderMatters,
			NewAccumulator: func(a *vector.Arena) function.Accumulator { return merging{starting{newStorable(whole, a)}, whole} }}),
		Finish: finishing(whole, "finish", func(c *function.Context, states *vector.Vector) (function.Accumulator, error) {
			return restore(c, whole, states)
		}),
	}
}

// step names a function so that the optimizer takes it for no other.
func step(whole *function.Bound, name string, code function.Implementation) *function.Bound {
	return &function.Bound{Implementation: code, Name: name + " " + whole.Name, Variant: whole.Variant}
}

// finishing gives the results of an accumulator that has a group for each state.
func finishing(whole *function.Bound, name string, load func(*function.Context, *vector.Vector) (function.Accumulator, error)) *function.Bound {
	kernel := func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		accumulator, err := load(c, vector.Flatten(c.Arena, args[0]))
		if err != nil {
			return nil, err
		}
		return accumulator.Results(c, 0, n)
	}
	return step(whole, name, function.Implementation{Result: whole.Result, SeesNulls: true, ErrorsAreNull: whole.ErrorsAreNull, Kernel: kernel})
}

func newStorable(whole *function.Bound, a *vector.Arena) function.Storable {
	return whole.NewAccumulator(a).(function.Storable)
}

func restore(c *function.Context, whole *function.Bound, states *vector.Vector) (function.Accumulator, error) {
	restored := newStorable(whole, c.Arena)
	restored.Grow(states.Len)
	return restored, restored.Restore(c, states)
}

// starting is an accumulator whose results are its states.
type starting struct{ function.Storable }

func (s starting) Merge(c *function.Context, other function.Accumulator, from, into []int32) error {
	return s.Storable.Merge(c, other.(interface{ inner() function.Storable }).inner(), from, into)
}

func (s starting) inner() function.Storable { return s.Storable }

func (s starting) Results(c *function.Context, start, n int) (*vector.Vector, error) {
	return s.States(c, start, n)
}

// merging takes states in place of rows.
type merging struct {
	starting
	whole *function.Bound
}

func (m merging) Add(c *function.Context, groups []int32, args []*vector.Vector) error {
	restored, err := restore(c, m.whole, args[0])
	if err != nil {
		return err
	}
	return m.Storable.Merge(c, restored, vector.Sequence(c.Arena, 0, len(groups)), groups)
}

// rowType is a struct of some operands.
func rowType(operands []types.Type) types.Type {
	fields := make([]types.Field, len(operands))
	for i, t := range operands {
		fields[i] = types.Field{Name: fmt.Sprint("operand", i+1), Type: t}
	}
	return types.Struct(fields...)
}
