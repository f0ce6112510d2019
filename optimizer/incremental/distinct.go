package incremental

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// distinct lets each combination of keys through once.
func (p *planner) distinct(n *plan.Aggregate) plan.Node {
	rows, expiry := p.onTime(p.added(n.Input, "DISTINCT"), keyValues(n.Keys))
	p.noteTimes(n.Keys)
	return p.unseen(n.WithInputs([]plan.Node{rows}), n.Output(), len(n.Keys), expiry)
}

// unseen adds a stage that remembers keys, and returns the rows whose keys are new to it. The first
// columns are the key, and no two of the given rows have the same one.
func (p *planner) unseen(rows plan.Node, columns []*expr.Column, keys int, expiry *expiry) plan.Node {
	stage := p.arriving(rows, columns)
	key, known := columns[:keys], p.FreshAll(columns[:keys])
	stage.Known = newSlot(key)
	for i := range keys {
		stage.Key = append(stage.Key, i)
	}
	unseen := &plan.Join{Kind: plan.AntiJoin, Left: Scan(stage.Arrived, columns), Right: Scan(stage.Known, known),
		Conditions: rewrite.Pairwise(expr.NotDistinct, key, known)}
	stage.Update, stage.Expired = p.query(unseen, key), expiry.over(key)
	return unseen
}

// noteTop finds a filter that keeps only the first rows of a ranking below it.
func (p *planner) noteTop(filter *plan.Filter) {
	for _, condition := range filter.Conditions {
		if window, count := topOf(condition, filter.Input); window != nil {
			p.tops[window] = count
		}
	}
}

// topOf returns the ranking whose result a condition limits, and the greatest rank that passes.
func topOf(condition expr.Expr, input plan.Node) (*plan.Window, int64) {
	compare, ok := condition.(*expr.Compare)
	if !ok {
		return nil, 0
	}
	if property.IsConstant(compare.Left) {
		compare = property.Swapped(compare)
	}
	count, isCount := property.Integer(withoutCast(compare.Right))
	if compare.Op == expr.Less {
		count--
	} else if compare.Op != expr.Equal && compare.Op != expr.LessOrEqual {
		return nil, 0
	}
	for rank := compare.Left; isCount; input = input.Inputs()[0] {
		switch below := input.(type) {
		case *plan.Project:
			rank = rewrite.Definitions(below.Items).Apply(rank)
		case *plan.Filter:
		case *plan.Window:
			call := below.Calls[0]
			if len(below.Calls) == 1 && expr.Same(rank, call.Column) && slices.Contains([]string{"row_number", "rank", "dense_rank"}, call.Function.Name) {
				return below, count
			}
			return nil, 0
		default:
			return nil, 0
		}
	}
	return nil, 0
}

func withoutCast(e expr.Expr) expr.Expr {
	if call, ok := e.(*expr.Call); ok && call.IsCast() && call.Function.Lossless {
		return call.Args[0]
	}
	return e
}

// choosesRows reports whether an ORDER BY above a node is there to say which rows DISTINCT ON keeps.
func choosesRows(n plan.Node) bool {
	filter, ok := n.(*plan.Filter)
	if !ok {
		return false
	}
	window, _ := topOf(filter.Conditions[0], filter.Input)
	return window != nil
}

// ranking keeps the first rows of each partition. A later row can push one of them out, but never bring one back.
func (p *planner) ranking(n *plan.Window) plan.Node {
	count, isTop := p.tops[n]
	if !isTop {
		p.refuse("a window function", "A new row could change its value in any earlier row of the partition.",
			"Only row_number(), rank() and dense_rank() can be used, to keep the first rows of each partition. Do the rest in a view.")
		return n
	}
	rows, expiry := p.onTime(p.added(n.Input, "a ranking"), n.PartitionBy)
	var keys []plan.Item
	for _, key := range n.PartitionBy {
		keys = append(keys, p.Define("key", key))
	}
	columns, rank := slices.Concat(plan.ItemColumns(keys), n.Input.Output(), []*expr.Column{n.Calls[0].Column}), n.Calls[0].Column
	first := func(rows plan.Node) plan.Node {
		top := expr.NewCompare(expr.LessOrEqual, rank, expr.NewLiteral(rank.Type(), count))
		return plan.Where([]expr.Expr{top}, n.WithInputs([]plan.Node{rows}))
	}
	arrived := first(rewrite.Extend(rows, keys...))
	isOrdered := slices.ContainsFunc(n.OrderBy, func(key plan.SortKey) bool {
		return !property.IsConstant(key.Value) && rewrite.IndexOf(n.PartitionBy, key.Value) < 0
	})
	if count == 1 && !isOrdered && len(keys) > 0 && n.Calls[0].Function.Name == "row_number" {
		return p.unseen(arrived, columns, len(keys), expiry)
	}
	stage := p.replacing(plan.BranchOf(arrived, columns), func(both plan.Branch) plan.Branch {
		unranked := columns[:len(columns)-1]
		return plan.BranchOf(first(&plan.Project{Input: both.Input, Items: rewrite.Assign(unranked, both.Values)}), columns)
	})
	for i := range keys {
		stage.Key = append(stage.Key, i)
	}
	stage.Expired = expiry.over(columns)
	return p.changed(stage, columns)
}
