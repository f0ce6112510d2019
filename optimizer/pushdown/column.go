package pushdown

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// PruneColumns removes the columns that nothing reads, from scans and from whatever computes them.
func PruneColumns(c *rewrite.Context, root plan.Node) plan.Node {
	p := &pruner{read: expr.SetOf(c.Result...), ordinals: map[plan.SharedID][]int{}, parameters: map[int]bool{}}
	return p.prune(root)
}

// A pruner visits each node after all that can read its columns.
type pruner struct {
	read       expr.ColumnSet
	parameters map[int]bool
	// ordinals lists, for the shared rows of each With, the values that are read, in their new order.
	ordinals map[plan.SharedID][]int
}

func (p *pruner) prune(n plan.Node) plan.Node {
	switch node := n.(type) {
	case *plan.With:
		return p.pruneWith(node)
	case *plan.Bind:
		input := p.prune(node.Input)
		if !p.parameters[node.Parameter.Index] {
			return input
		}
		p.markRead(node)
		return node.WithInputs([]plan.Node{p.prune(node.Subquery.Input), input})
	case *plan.Scan:
		p.markRead(node)
		if kept := p.positionsRead(node.Columns); len(kept) < len(node.Columns) {
			return rewrite.Edit(node, func(s *plan.Scan) { s.Columns, s.Ordinals = pick(s.Columns, kept), pick(s.Ordinals, kept) })
		}
		return n
	}
	n = p.narrow(n)
	p.markRead(n)
	return plan.MapInputs(n, p.prune)
}

func (p *pruner) markRead(n plan.Node) {
	for _, e := range plan.Exprs(n) {
		expr.Walk(e, func(e expr.Expr) bool {
			switch e := e.(type) {
			case *expr.Column:
				p.read.Add(e.ID)
			case *expr.Parameter:
				p.parameters[e.Index] = true
			}
			return true
		})
	}
}

// narrow returns n without the columns that it defines and nothing reads.
func (p *pruner) narrow(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Project:
		items, _ := rewrite.Partition(n.Items, func(item plan.Item) bool {
			// Something may count on a volatile call's effect.
			return p.read.Has(item.Column.ID) || !expr.IsDeterministic(item.Value)
		})
		return &plan.Project{Input: n.Input, Items: items}
	case *plan.Aggregate:
		calls, _ := rewrite.Partition(n.Calls, func(call plan.AggregateCall) bool { return p.read.Has(call.Column.ID) })
		if len(calls)+len(n.Keys) == 0 {
			return plan.OneRow()
		}
		return &plan.Aggregate{Input: n.Input, Keys: n.Keys, Calls: calls}
	case *plan.Window:
		calls, _ := rewrite.Partition(n.Calls, func(call plan.WindowCall) bool { return p.read.Has(call.Column.ID) })
		if len(calls) == 0 {
			return p.narrowInstead(n.Input)
		}
		return rewrite.Edit(n, func(window *plan.Window) { window.Calls = calls })
	case *plan.Join:
		if p.isUnread(n) {
			return p.narrowInstead(n.Left)
		}
	case *plan.Union:
		kept := p.positionsRead(n.Columns)
		union := &plan.Union{Columns: pick(n.Columns, kept)}
		for _, branch := range n.Branches {
			union.Branches = append(union.Branches, plan.Branch{Input: branch.Input, Values: pick(branch.Values, kept)})
		}
		return union
	case *plan.SharedScan:
		return p.narrowSharedScan(n)
	}
	return n
}

// narrowInstead stands in for a node that is dropped. The projection is removed by a later rule.
func (p *pruner) narrowInstead(input plan.Node) plan.Node {
	return &plan.Project{Input: input, Items: plan.PassThrough(expr.Among(input.Output(), p.read))}
}

// isUnread reports whether a join gives each left row once, beside columns that nothing reads.
func (p *pruner) isUnread(join *plan.Join) bool {
	switch join.Kind {
	case plan.MarkJoin:
		return !p.read.Has(join.Mark.ID)
	case plan.SingleJoin:
		return !p.read.Intersects(property.Output(join.Right))
	case plan.LeftJoin:
		return !p.read.Intersects(property.Output(join.Right)) && property.MatchesAtMostOnce(join)
	default:
		return false
	}
}

func (p *pruner) pruneWith(with *plan.With) plan.Node {
	p.ordinals[with.ID] = []int{}
	pruned := *with
	pruned.Input = p.prune(with.Input)
	pruned.Definition.Values = pick(with.Definition.Values, p.ordinals[with.ID])
	p.markRead(&pruned)
	pruned.Definition.Input = p.prune(with.Definition.Input)
	return &pruned
}

func (p *pruner) narrowSharedScan(scan *plan.SharedScan) plan.Node {
	kept := p.positionsRead(scan.Columns)
	narrowed := &plan.SharedScan{ID: scan.ID, Name: scan.Name, Columns: pick(scan.Columns, kept), Ordinals: pick(scan.Ordinals, kept)}
	read, isWith := p.ordinals[scan.ID]
	if !isWith {
		return narrowed // A recursion's rows keep all their values.
	}
	for i, ordinal := range narrowed.Ordinals {
		if !slices.Contains(read, ordinal) {
			read = append(read, ordinal)
		}
		narrowed.Ordinals[i] = slices.Index(read, ordinal)
	}
	p.ordinals[scan.ID] = read
	return narrowed
}

func (p *pruner) positionsRead(columns []*expr.Column) (positions []int) {
	for i, column := range columns {
		if p.read.Has(column.ID) {
			positions = append(positions, i)
		}
	}
	return positions
}

func pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = items[position]
	}
	return picked
}
