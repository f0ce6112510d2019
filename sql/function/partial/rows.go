package partial

import (
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// rowKeeper is a call whose state is an array with a struct of the operands of each row.
type rowKeeper struct {
	plan.AggregateCall
	state types.Type
}

func keepingRows(call plan.AggregateCall) Steps {
	var operands []types.Type
	for _, operand := range call.Operands() {
		operands = append(operands, operand.Type())
	}
	k := rowKeeper{call, types.Array(rowType(operands))}
	gather := func(name string, args []types.Type, seesNulls bool, finish aggregate.Finish) *function.Bound {
		code := aggregate.Gather(&function.Call{Args: args, Constants: make([]*vector.Vector, len(args))}, k.state, finish)
		code.SeesNulls, code.OrderMatters = seesNulls, call.Function.OrderMatters
		return step(call.Function, k.variant()+name, code)
	}
	return Steps{KeepsRows: true, Start: gather("start", operands, true, k.start), Merge: gather("merge", []types.Type{k.state}, false, k.merge),
		Finish: finishing(call.Function, k.variant()+"finish", k.load)}
}

// variant tells apart steps that take the same arguments and act differently.
func (k rowKeeper) variant() (name string) {
	for _, key := range k.OrderBy {
		name += fmt.Sprint("by ", key.Descending, key.NullsFirst, " ")
	}
	if k.Distinct {
		name += "distinct "
	}
	return name
}

func (k rowKeeper) start(c *function.Context, groups aggregate.Groups) (*vector.Vector, error) {
	owners, err := groups.Numbers(c)
	if err != nil {
		return nil, err
	}
	return k.states(c.Arena, len(groups.Spans), owners, vector.Batch{Len: len(owners), Columns: groups.Args}.Flatten(c.Arena)), nil
}

func (k rowKeeper) merge(c *function.Context, groups aggregate.Groups) (*vector.Vector, error) {
	numbers, err := groups.Numbers(c)
	if err != nil {
		return nil, err
	}
	owners, operands := unnest(c.Arena, vector.Flatten(c.Arena, groups.Args[0]), numbers)
	return k.states(c.Arena, len(groups.Spans), owners, operands), nil
}

// states makes an array for each of n groups, from rows whose groups ascend.
func (k rowKeeper) states(a *vector.Arena, n int, owners []int32, operands vector.Batch) *vector.Vector {
	if k.Distinct {
		key := vector.Batch{Len: len(owners)}.With(a, vector.Wrap(a, types.Int32, owners)).With(a, operands.Columns[:len(k.Args)]...)
		firsts := keys.NewTable(a, key.Types()...).InsertNew(a, key.Columns...)
		owners, operands = firsts.Numbers(a, owners), operands.Filter(a, firsts)
	}
	spans := vector.Zeroed[vector.Span](a, n)
	for row, group := range slices.Backward(owners) {
		spans[group] = vector.Span{Offset: int32(row), Len: spans[group].Len + 1}
	}
	rows := vector.NewStruct(a, k.state.Element(), len(owners), operands.Flatten(a).Columns...)
	return vector.NewList(a, k.state, spans, vector.Clone(a, rows))
}

// unnest returns the rows of flat states, each with the group of its state.
func unnest(a *vector.Arena, states *vector.Vector, groups []int32) (owners []int32, operands vector.Batch) {
	var positions []int32
	for i, group := range groups {
		if states.IsNull(i) {
			continue
		}
		span, _ := states.ListAt(i)
		for row := span.Offset; row < span.End(); row++ {
			owners, positions = append(owners, group), append(positions, row)
		}
	}
	rows := vector.Flatten(a, vector.Take(a, states.Children[0], positions))
	return owners, vector.Batch{Len: len(owners), Columns: rows.Children}.Flatten(a)
}

// load gives the rows of each state to the aggregate itself.
func (k rowKeeper) load(c *function.Context, states *vector.Vector) (function.Accumulator, error) {
	a := c.Arena
	owners, operands := unnest(a, states, vector.Sequence(a, 0, states.Len))
	if len(k.OrderBy) > 0 {
		order := []sorting.Key{{Values: vector.Wrap(a, types.Int32, owners)}}
		for i := range k.OrderBy {
			order = append(order, k.OrderBy[i].Over(operands.Columns[len(k.Args)+i]))
		}
		operands = operands.Take(a, sorting.Rows(a, operands.Len, order, sorting.Serial)).Flatten(a)
	}
	args := operands.Columns[:len(k.Args)]
	if !k.Function.SeesNulls {
		owners, args = function.WithoutNulls(a, owners, args)
	}
	accumulator := k.Function.NewAccumulator(a)
	if accumulator.Grow(states.Len); len(owners) == 0 {
		return accumulator, nil
	}
	return accumulator, accumulator.Add(c, owners, args)
}
