package printer

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// isRepeatable reports whether every run of a plan gives the same rows, in whatever order it finds its input. One
// that does not, as a LIMIT among ties or a sum of floats, must run only once however many read it.
func (p *Printer) isRepeatable(root plan.Node) bool {
	repeatable, isKnown := p.repeatable[root]
	if !isKnown {
		repeatable = isRepeatableNode(root) && !slices.ContainsFunc(root.Inputs(), p.varies) &&
			!slices.ContainsFunc(p.definitionsRead(root), func(definition plan.Node) bool { return p.varies(definition.Inputs()[0]) })
		p.repeatable[root] = repeatable
	}
	return repeatable
}

func (p *Printer) varies(root plan.Node) bool { return !p.isRepeatable(root) }

func isRepeatableNode(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Limit:
		return false
	case *plan.Aggregate:
		if slices.ContainsFunc(n.Calls, func(call plan.AggregateCall) bool { return goesByOrder(call.Function, call.Args) }) {
			return false
		}
	case *plan.Window:
		if slices.ContainsFunc(n.Calls, tellsPeersApart) {
			return false
		}
	}
	return !slices.ContainsFunc(plan.Exprs(n), func(e expr.Expr) bool { return !expr.IsDeterministic(e) })
}

func goesByOrder(aggregate *function.Bound, args []expr.Expr) bool {
	switch aggregate.Name {
	case "count", "min", "max":
		return false
	case "min_by", "max_by":
		return true
	}
	return aggregate.OrderMatters || slices.ContainsFunc(args, func(arg expr.Expr) bool { return arg.Type().IsFloat() })
}

func tellsPeersApart(call plan.WindowCall) bool {
	switch call.Function.Name {
	case "rank", "dense_rank", "percent_rank", "cume_dist":
		return false
	case "row_number", "ntile", "lag", "lead":
		return true
	}
	return call.Frame.Unit == plan.RowsFrame || goesByOrder(call.Function, call.Args)
}
