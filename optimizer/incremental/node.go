package incremental

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/plan"
)

const hintToRead = "Do that when you read the table, or in a materialized view."

// node returns the plan of the rows that a micro-batch adds to a node's.
func (p *planner) node(n plan.Node) plan.Node {
	if !p.isStreaming(n) {
		return p.static(n)
	}
	switch n := n.(type) {
	case *plan.Scan:
		return n
	case *plan.Filter:
		p.noteTop(n)
		return plan.MapInputs(n, p.node)
	case *plan.Project:
		return p.project(n)
	case *plan.Generate:
		generate := plan.MapInputs(n, p.node)
		p.noteWindows(n)
		return generate
	case *plan.Join:
		return p.join(n)
	case *plan.Union:
		return p.union(n)
	case *plan.Watermark:
		return p.watermark(n)
	case *plan.Aggregate:
		return p.aggregate(n)
	case *plan.Window:
		return p.ranking(n)
	case *plan.Sort:
		if !choosesRows(n.Input) {
			p.refuse("ORDER BY", "New rows would have to go between earlier ones.", hintToRead)
		}
		return p.node(n.Input)
	case *plan.Limit:
		p.refuse("LIMIT or OFFSET", "Which rows it keeps depends on all the others.", hintToRead)
	case *plan.SetOperation:
		p.refuse("INTERSECT or EXCEPT", "A new row could take an earlier result back.", "Against a static table, use EXISTS or NOT EXISTS.")
	default:
		p.refuse("this use of a stream", "A new row could change any earlier result.", hintToRead)
	}
	return n
}

// static returns rows that are the same in every micro-batch.
func (p *planner) static(n plan.Node) plan.Node {
	return rewrite.Everywhere(n, func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *plan.Sessions:
			return p.options.Syntax.LowerSessions(n)
		case *plan.Watermark:
			p.refuse("a watermark on a static table", "Only a stream has late rows.", "Write STREAM before the table.")
		}
		return n
	})
}

// added returns the new rows of an input that must never take one back.
func (p *planner) added(input plan.Node, user string) plan.Node {
	rows := p.node(input)
	if p.result.Group != nil {
		p.refuse(user+" after an aggregate or a ranking", "New rows replace the earlier ones of those, which cannot be taken back from it.",
			"Make one streaming table for each step, or do the last step in a view.")
	}
	return rows
}

func (p *planner) project(n *plan.Project) plan.Node {
	project := &plan.Project{Input: p.node(n.Input), Items: n.Items}
	p.noteTimes(n.Items)
	if group := p.result.Group; group != nil {
		project.Items = append(slices.Clip(n.Items), plan.Item{Column: group, Value: group})
	}
	return project
}

// join allows the kinds in which each row of the stream gives its result without regard to the others.
func (p *planner) join(n *plan.Join) plan.Node {
	isLeft, isRight := p.isStreaming(n.Left), p.isStreaming(n.Right)
	switch {
	case isLeft && isRight:
		p.refuse("a join of two streams", "Every row of both would have to be kept.", "Leave STREAM out on one side, which is then a static table.")
	case n.Kind == plan.FullJoin, isLeft && n.Kind == plan.RightJoin, isRight && (n.Lateral || n.Kind != plan.InnerJoin && n.Kind != plan.RightJoin):
		p.refuse("a join that keeps or drops static rows by whether the stream matches them", "A new row could take an earlier result back.",
			"Put the stream on the side whose rows the join keeps.")
	}
	return plan.MapInputs(n, p.node)
}

// union gives a static branch's rows once, in the first micro-batch.
func (p *planner) union(n *plan.Union) plan.Node {
	return plan.MapInputs(n, func(input plan.Node) plan.Node {
		if !p.isStreaming(input) && !p.options.IsFirst {
			return &plan.Values{Columns: input.Output()}
		}
		return p.added(input, "UNION")
	})
}
