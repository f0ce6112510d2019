package optimizer

import (
	"github.com/emberhouse/emberhouse/optimizer/joinorder"
	"github.com/emberhouse/emberhouse/optimizer/lower"
	"github.com/emberhouse/emberhouse/optimizer/physical"
	"github.com/emberhouse/emberhouse/optimizer/pushdown"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/optimizer/simplify"
	"github.com/emberhouse/emberhouse/optimizer/sweep"
	"github.com/emberhouse/emberhouse/optimizer/unnest"
	"github.com/emberhouse/emberhouse/sql/plan"
)

var expressionRules = []exprRule{
	{"foldConstants", simplify.FoldConstant},
	{"simplifyLogic", simplify.Logic},
	{"factorOr", simplify.FactorOr},
	{"orToIn", simplify.OrToIn},
	{"unwrapCasts", simplify.Comparison},
}

var (
	pruneColumns     = rule{name: "pruneColumns", apply: by(atRoot, pushdown.PruneColumns)}
	removeRenames    = rule{name: "removeRenames", apply: by(atRoot, simplify.RemoveRenames)}
	mergeProjections = rule{name: "mergeProjections", apply: by(plan.RewriteUp, simplify.MergeProjections)}
)

var pushdownRules = []rule{
	removeRenames,
	{name: "tidyConditions", apply: by(plan.RewriteUp, simplify.Conditions)},
	{name: "propagateEmpty", apply: by(plan.RewriteUp, simplify.Empty)},
	{name: "strengthenOuterJoins", apply: by(atRoot, simplify.OuterJoins)},
	{name: "pushFilters", apply: by(plan.RewriteDown, pushdown.Filters)},
}

var batches = []batch{
	{name: "literals", rules: []rule{{name: "projectLiteralRow", apply: by(atRoot, simplify.LiteralRow)}}, settles: true},
	{name: "lowering", exprRules: expressionRules, rules: []rule{
		{name: "lowerNodes", apply: by(rewrite.Everywhere, lower.Node), required: true},
		{name: "unnestSubqueries", apply: by(atRoot, unnest.Subqueries), required: true},
		{name: "inlineShared", apply: by(atRoot, lower.InlineShared)},
		{name: "hoistShared", apply: by(atRoot, lower.HoistShared)},
		pruneColumns,
		{name: "simplifyAggregates", apply: by(plan.RewriteUp, simplify.Aggregate)},
		{name: "removeSorts", apply: by(plan.RewriteDown, simplify.RemoveSorts)},
	}},
	{name: "pushdown", exprRules: expressionRules, rules: pushdownRules, repeat: true},
	{name: "implied filters", rules: []rule{
		{name: "splitShared", apply: by(plan.RewriteUp, pushdown.SplitShared)},
		{name: "filterShared", apply: by(plan.RewriteUp, pushdown.FilterShared)},
		{name: "impliedFilters", apply: by(plan.RewriteUp, pushdown.ImpliedFilters)},
	}},
	{name: "pushdown again", exprRules: expressionRules, rules: pushdownRules, repeat: true, follows: true},
	{name: "shaping", rules: []rule{
		pruneColumns,
		removeRenames,
		{name: "liftProjections", apply: by(plan.RewriteUp, pushdown.LiftProjection)},
		mergeProjections,
		{name: "pushLimits", apply: by(plan.RewriteDown, pushdown.Limit)},
		{name: "shareRepeats", apply: by(atRoot, lower.ShareRepeats)},
	}},
	{name: "cost", rules: []rule{
		{name: "reorderJoins", apply: byCost(atRoot, joinorder.Reorder)},
		{name: "keepExtremes", apply: byCost(plan.RewriteUp, lower.Extremes)},
		{name: "sweepJoins", apply: byCost(plan.RewriteUp, sweep.Joins)},
		{name: "joinPartitionTotals", apply: byCost(plan.RewriteUp, lower.WholePartitions)},
		{name: "splitDistinctCalls", apply: by(plan.RewriteUp, lower.DistinctCalls)},
		{name: "countRepeats", apply: byCost(plan.RewriteUp, lower.CountRepeats)},
		{name: "pushAggregates", apply: byCost(plan.RewriteDown, pushdown.Aggregates)},
		removeRenames,
		{name: "chooseBuildSides", apply: byCost(plan.RewriteUp, physical.BuildSide)},
	}},
	{name: "physical", rules: []rule{
		{name: "findJoinKeys", apply: by(plan.RewriteUp, physical.JoinKeys), required: true},
		{name: "planJoinFilters", apply: byCost(atRoot, physical.JoinFilters)},
		{name: "limitWindows", apply: by(plan.RewriteUp, physical.WindowTop)},
	}},
}
