package execution

import (
	"github.com/emberhouse/emberhouse/execution/join"
	"github.com/emberhouse/emberhouse/execution/ordering"
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func (e *executor) with(node *plan.With, wanted []*expr.Column) pipeline.Stream {
	definition, input := e.computed(node.Definition.Input, node.Definition.Values), e.stream(node.Input, wanted)
	// A recursion that never ends is of use under a limit, but only if it is not held.
	streams := e.recursions == 0 && plan.CountReads(node.Input, node.ID) == 1
	return func(sink pipeline.Sink) error {
		kept := spill.NewKept(e.runner, expr.TypesOf(node.Definition.Values), definition)
		defer kept.Close()
		if put(&e.shared, node.ID, kept.Stream); streams {
			e.shared[node.ID] = definition
		}
		return input(sink)
	}
}

func (e *executor) sharedScan(node *plan.SharedScan, wanted []*expr.Column) pipeline.Stream {
	positions := pick(node.Columns, wanted, func(i int) int { return node.Ordinals[i] })
	return func(sink pipeline.Sink) error { return e.shared[node.ID].Through(pipeline.Pick(positions))(sink) }
}

// boundValue is the outcome of a scalar subquery.
type boundValue struct {
	value *vector.Vector
	err   error
}

func (e *executor) bind(node *plan.Bind, wanted []*expr.Column) pipeline.Stream {
	subquery, input := e.computed(node.Subquery.Input, node.Subquery.Values), e.stream(node.Input, wanted)
	return func(sink pipeline.Sink) error {
		bound, rows := boundValue{value: expr.Null(node.Parameter.Type()).Value}, 0
		bound.err = ordering.Limit(subquery, ordering.Range{End: 2}, func(*pipeline.Worker) pipeline.Consumer {
			return func(batch vector.Batch) error {
				if rows += batch.Len; rows > 1 {
					return join.ErrManyRows
				}
				bound.value = expr.LiteralOf(batch.Columns[0], 0).Value
				return nil
			}
		})
		if bound.err != nil && !sqlerr.IsData(bound.err) && !sqlerr.Is(bound.err, sqlerr.CardinalityViolation) {
			return bound.err
		}
		put(&e.bound, node.Parameter.Index, bound)
		return input(sink)
	}
}
