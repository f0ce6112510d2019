package lower

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/estimate"
	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// minRepeats is how often a value must come up in a group for counting it to be cheaper than keeping each row.
const minRepeats = 16

// CountRepeats gives an aggregate that keeps all its rows each value once, with a count.
//
//	Aggregate(k, median(x), sum(y)) => Aggregate(k, weighted median(x, n), sum(s), Aggregate(k, x, n = count(*), s = sum(y)))
//
// Such calls must all be of the same value, since the combinations of two are many more.
func CountRepeats(c *rewrite.Context, e *estimate.Estimator, n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok {
		return n
	}
	keeping, plain := rewrite.Partition(aggregate.Calls, func(call plan.AggregateCall) bool {
		return call.Function.Weighted != nil && !call.Distinct && call.Filter == nil && len(call.OrderBy) == 0 &&
			!slices.ContainsFunc(call.Args[1:], func(arg expr.Expr) bool { _, isLiteral := arg.(*expr.Literal); return !isLiteral })
	})
	if len(keeping) == 0 || property.IsVolatile(aggregate) {
		return n
	}
	value := uncast(keeping[0].Args[0])
	if slices.ContainsFunc(keeping, func(call plan.AggregateCall) bool { return !expr.Same(uncast(call.Args[0]), value) }) {
		return n
	}
	grouped := []expr.Expr{value}
	for _, key := range aggregate.Keys {
		grouped = append(grouped, key.Value)
	}
	if rows := e.Rows(aggregate.Input); rows < minUnsortedRows || minRepeats*e.Groups(grouped, rows) > rows {
		return n
	}
	steps, ok := c.SplitCalls(plain)
	if !ok {
		return n
	}
	key, count := c.Define(expr.Format(value), value), c.CountRows()
	inner := &plan.Aggregate{Input: aggregate.Input, Keys: append(slices.Clone(aggregate.Keys), key), Calls: append(steps.Partial, count)}
	outer := &plan.Aggregate{Input: inner, Keys: plan.PassThrough(plan.ItemColumns(aggregate.Keys)), Calls: steps.Final}
	for _, call := range keeping {
		var first expr.Expr = key.Column
		if given := call.Args[0]; uncast(given) != given {
			first = given.WithChildren([]expr.Expr{key.Column})
		}
		call.Args, call.Function = slices.Concat([]expr.Expr{first}, call.Args[1:], []expr.Expr{count.Column}), call.Function.AsWeighted()
		outer.Calls = append(outer.Calls, call)
	}
	return rewrite.Extend(outer, steps.Results...)
}

// uncast takes a cast off an integer or a decimal, which is then cheaper to group by, and is cast once for each value.
func uncast(e expr.Expr) expr.Expr {
	if call, ok := e.(*expr.Call); ok && call.IsCast() && call.Args[0].Type().IsExact() {
		return call.Args[0]
	}
	return e
}
