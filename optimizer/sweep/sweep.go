// Package sweep removes joins on an inequality whose pairs are only summed up or ranked.
//
// A running total or "the latest row before this one", written as a correlated subquery or a self-join, pairs
// each row with half of a table. Sorting both sides together gives the same answer without making the pairs:
// the matches of a row are then just the other side's rows that come before it.
//
// Start reading at [Joins].
package sweep

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/estimate"
	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Sorting a row costs about as much as summing up, or ranking, this many pairs.
const (
	summedPairs = 100
	rankedPairs = 10
)

// Joins rewrites an aggregate or a top-1 over an inner join with one inequality, if that has many pairs for each row.
func Joins(c *rewrite.Context, e *estimate.Estimator, n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Aggregate:
		return sweepAggregate(c, e, n)
	case *plan.Filter:
		return sweepFirst(c, e, n)
	}
	return n
}

// sweepAggregate computes the calls for each row of the side that is grouped by, and then adds those up by group.
//
//	Aggregate(a.k, sum(b.v), Join(b.t <= a.t, a, b)) =>
//	Aggregate(a.k, sum(s), Window(s = sum(b.v) ORDER BY t, a UNION ALL b))
func sweepAggregate(c *rewrite.Context, e *estimate.Estimator, aggregate *plan.Aggregate) plan.Node {
	keys, calls := &plan.Aggregate{Keys: aggregate.Keys}, &plan.Aggregate{Calls: aggregate.Calls}
	// The calls will also see rows that match nothing.
	if len(aggregate.Calls) == 0 || property.IsGuardedNode(calls) || property.IsVolatile(keys) {
		return aggregate
	}
	join, ok := match(e, aggregate.Input, property.Reads(keys), property.Reads(calls), summedPairs)
	if !ok {
		return aggregate
	}
	steps, ok := c.SplitCalls(aggregate.Calls)
	if !ok {
		return aggregate
	}
	return rewrite.Extend(&plan.Aggregate{Input: join.running(c, steps.Partial), Keys: aggregate.Keys, Calls: steps.Final}, steps.Results...)
}

// sweepFirst pairs each row of the side that is partitioned by with only its best match, for no other can come first.
func sweepFirst(c *rewrite.Context, e *estimate.Estimator, filter *plan.Filter) plan.Node {
	window, ok := filter.Input.(*plan.Window)
	if !ok || !keepsOnlyFirst(filter, window) {
		return filter
	}
	order := &plan.Window{OrderBy: window.OrderBy}
	join, ok := match(e, window.Input, expr.Columns(window.PartitionBy...), property.Reads(order), rankedPairs)
	if !ok || property.IsGuardedNode(order) || property.IsVolatile(window) {
		return filter
	}
	ranked, rank := c.NumberRows(join.rows.Input, nil, window.OrderBy)
	with, rows := c.Share("ranked rows", ranked)
	copied := rewrite.ScanAll(with.ID, with.Name, c.FreshAll(rows.Columns))
	inCopy := rewrite.Definitions(rewrite.Assign(rows.Columns, copied.Columns))
	join.rows = plan.Branch{Input: copied, Values: inCopy.ApplyAll(join.rows.Values)}
	best := c.Least(inCopy.Apply(rank))
	with.Input = &plan.Join{Left: join.running(c, []plan.AggregateCall{best}), Right: rows, Conditions: []expr.Expr{expr.NewCompare(expr.Equal, best.Column, rank)}}
	return rewrite.Over(filter, rewrite.Over(window, with))
}

func keepsOnlyFirst(filter *plan.Filter, window *plan.Window) bool {
	if len(window.Calls) != 1 || window.Calls[0].Function.Name != "row_number" {
		return false
	}
	return slices.ContainsFunc(filter.Conditions, func(condition expr.Expr) bool {
		last, ok := property.UpperBound(condition, expr.SetOf(window.Calls[0].Column))
		return ok && last == 1
	})
}
