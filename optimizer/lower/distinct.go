package lower

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// DistinctCalls removes DISTINCT from an aggregate's calls.
//
//	Aggregate(k, count(DISTINCT x), sum(y)) => Aggregate(k, count(x), sum(s), Aggregate(k, x, s = sum(y)))
//
// The inner aggregate runs on all cores, even where there are few groups.
func DistinctCalls(c *rewrite.Context, n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok {
		return n
	}
	distinct, plain := rewrite.Partition(aggregate.Calls, func(call plan.AggregateCall) bool { return call.Distinct })
	for i := range distinct {
		distinct[i] = withoutFilter(distinct[i])
	}
	needsRows := func(call plan.AggregateCall) bool {
		return call.Filter != nil || call.Function.OrderMatters || len(call.OrderBy) > 0
	}
	if len(distinct) == 0 || slices.ContainsFunc(distinct, needsRows) || property.IsVolatile(aggregate) {
		return n
	}
	distinct, others := rewrite.Partition(distinct, func(call plan.AggregateCall) bool {
		return slices.EqualFunc(call.Args, distinct[0].Args, expr.Same)
	})
	if len(others) > 0 {
		return separateCalls(c, aggregate, slices.Concat(distinct, plain), others)
	}
	steps, ok := c.SplitCalls(plain)
	if !ok {
		return n
	}
	inner := &plan.Aggregate{Input: aggregate.Input, Keys: slices.Clone(aggregate.Keys), Calls: steps.Partial}
	outer := &plan.Aggregate{Input: inner, Keys: plan.PassThrough(plan.ItemColumns(aggregate.Keys)), Calls: steps.Final}
	var args []expr.Expr
	for _, arg := range distinct[0].Args {
		key := c.Define(expr.Format(arg), arg)
		inner.Keys, args = append(inner.Keys, key), append(args, key.Column)
	}
	for _, call := range distinct {
		outer.Calls = append(outer.Calls, plan.AggregateCall{Column: call.Column, Function: call.Function, Args: args})
	}
	return rewrite.Extend(outer, steps.Results...)
}

// withoutFilter makes the argument NULL in the rows that a call's filter leaves out, if the function skips those.
func withoutFilter(call plan.AggregateCall) plan.AggregateCall {
	if call.Filter != nil && len(call.Args) == 1 && !call.Function.SeesNulls {
		picked := &expr.Case{Branches: []expr.Branch{{When: call.Filter, Then: call.Args[0]}}, Else: expr.Null(call.Args[0].Type())}
		call.Args, call.Filter = []expr.Expr{picked}, nil
	}
	return call
}

// separateCalls computes some of an aggregate's calls apart from the others, and joins the results, which have
// the same groups. It leaves alone an input that is dear to compute twice.
func separateCalls(c *rewrite.Context, aggregate *plan.Aggregate, some, others []plan.AggregateCall) plan.Node {
	const mostApart = 32 // Each is a scan and a join, and planning them takes time in the square of their number.
	if len(others) > mostApart || !isCheap(aggregate.Input) {
		return aggregate
	}
	second := &plan.Aggregate{Input: aggregate.Input, Keys: aggregate.Keys, Calls: others}
	copied := c.Clone(plan.BranchOf(second, second.Output()))
	first := &plan.Aggregate{Input: aggregate.Input, Keys: aggregate.Keys, Calls: some}
	join := &plan.Join{Left: DistinctCalls(c, first), Right: DistinctCalls(c, copied.Input)}
	items := plan.PassThrough(first.Output())
	for i, column := range second.Output() {
		if i < len(aggregate.Keys) {
			join.Conditions = append(join.Conditions, expr.NewCompare(expr.NotDistinct, column, copied.Values[i]))
		} else {
			items = append(items, plan.Item{Column: column, Value: copied.Values[i]})
		}
	}
	return &plan.Project{Input: join, Items: items}
}
