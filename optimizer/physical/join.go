// Package physical fills in what the engine needs to know: which input each join builds its table from,
// which conditions are its keys, which scans those keys can filter, and how many rows a window must keep.
package physical

import (
	"github.com/emberhouse/emberhouse/optimizer/estimate"
	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// mirrorPenalty is how much dearer it is to build from the side that a join preserves, whose rows must all
// be stored and have their matches marked.
const mirrorPenalty = 2

// BuildSide puts a join's smaller input on the right. Sorted rows stay on the left, which keeps their order.
func BuildSide(_ *rewrite.Context, e *estimate.Estimator, n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok || join.Kind == plan.SingleJoin || join.Kind == plan.MarkJoin || property.IsSorted(join) {
		return n
	}
	if buildsFromLeft(e, join) {
		return rewrite.Mirror(join)
	}
	return n
}

func buildsFromLeft(e *estimate.Estimator, join *plan.Join) bool {
	// In a recursive step, a table that does not change is built once for all rounds.
	if changes := e.ChangesEachRound(join.Right); changes != e.ChangesEachRound(join.Left) {
		return changes
	}
	left := e.Rows(join.Left)
	if join.Kind != plan.InnerJoin && join.Kind != plan.FullJoin {
		left *= mirrorPenalty
	}
	return left < e.Rows(join.Right)
}

// JoinKeys takes the equalities between a join's inputs out of its conditions. A key is computed for every
// row, ahead of the other conditions, so one that needs a guard is used only if there is no other.
func JoinKeys(_ *rewrite.Context, n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok {
		return n
	}
	keyed := withKeys(join, func(e expr.Expr) bool { return !expr.NeedsGuard(e) })
	if len(keyed.Keys) == 0 {
		return withKeys(join, expr.IsDeterministic)
	}
	return keyed
}

func withKeys(join *plan.Join, usable func(expr.Expr) bool) *plan.Join {
	keyed := rewrite.Edit(join, func(join *plan.Join) { join.Conditions = nil })
	left, right := property.Output(join.Left), property.Output(join.Right)
	for _, condition := range expr.Conjuncts(expr.AllOf(join.Conditions...)) {
		if compare, ok := property.Across(condition, left, right); ok && property.IsEquality(compare) && usable(condition) {
			keyed.Keys = append(keyed.Keys, plan.JoinKey{Left: compare.Left, Right: compare.Right, NullsMatch: compare.Op == expr.NotDistinct})
		} else if !property.IsTruth(condition, true) {
			keyed.Conditions = append(keyed.Conditions, condition)
		}
	}
	return keyed
}
