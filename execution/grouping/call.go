package grouping

import (
	"context"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// callState is one aggregate call's part of a partial result.
type callState struct {
	call        plan.AggregateCall
	accumulator function.Accumulator
	// seen has each group's arguments so far, for DISTINCT.
	seen *keys.Table
	// pending has the group and the operands of each row, for ORDER BY.
	pending []*vector.Builder
}

func newCallState(ctx context.Context, a *vector.Arena, call plan.AggregateCall) *callState {
	s := &callState{call: call, accumulator: call.Function.NewAccumulator(a)}
	columns := append([]types.Type{types.Int32}, expr.TypesOf(call.Operands())...)
	if call.Distinct {
		s.seen = keys.NewTable(a, columns[:1+len(call.Args)]...).Until(ctx)
	}
	if len(call.OrderBy) > 0 {
		for _, t := range columns {
			s.pending = append(s.pending, vector.NewBuilder(a, t, 0))
		}
	}
	return s
}

func (s *callState) add(c *function.Context, groups []int32, operands []*vector.Vector) error {
	if s.seen == nil && s.pending == nil {
		return s.accumulate(c, groups, operands)
	}
	a := c.Arena
	rows := vector.Batch{Len: len(groups)}.With(a, vector.Wrap(a, types.Int32, groups)).With(a, operands...)
	if s.seen != nil {
		rows = rows.Filter(a, s.seen.InsertNew(a, rows.Columns[:1+len(s.call.Args)]...))
	}
	if s.pending == nil {
		return s.accumulate(c, vector.Read[int32](a, rows.Columns[0]), rows.Columns[1:])
	}
	for i, column := range rows.Flatten(a).Columns {
		s.pending[i].Append(column)
	}
	return nil
}

func (s *callState) accumulate(c *function.Context, groups []int32, args []*vector.Vector) error {
	if s.call.Function.SeesNulls {
		args = vector.Batch{Columns: args}.Flatten(c.Arena).Columns
	} else {
		groups, args = function.WithoutNulls(c.Arena, groups, args)
	}
	if len(groups) == 0 {
		return nil
	}
	return s.accumulator.Add(c, groups, args)
}

// feedSortedCalls gives each call that has ORDER BY its rows, now that they are all there.
func (p *partial) feedSortedCalls(w *pipeline.Worker, _ int) error {
	for _, s := range p.states {
		if s.pending != nil {
			if err := w.Step(func() error { return s.feedSorted(w) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *callState) feedSorted(w *pipeline.Worker) error {
	a, firstKey := w.Arena, 1+len(s.call.Args)
	rows := vector.Batch{Len: s.pending[0].Len()}
	sortKeys := []sorting.Key{{Values: s.pending[0].VectorIn(a)}}
	for i, column := range s.pending {
		if i < firstKey {
			rows = rows.With(a, column.VectorIn(a))
		} else {
			sortKeys = append(sortKeys, s.call.OrderBy[i-firstKey].Over(column.VectorIn(a)))
		}
	}
	order, c := sorting.Rows(a, rows.Len, sortKeys, sorting.SerialUntil(w.Context)), w.FunctionContext(s.call.Function)
	return w.EachBatch(rows.Len, func(start, n int) error {
		batch := rows.Take(a, order[start:start+n])
		return s.accumulate(c, vector.Read[int32](a, batch.Columns[0]), batch.Columns[1:])
	})
}
