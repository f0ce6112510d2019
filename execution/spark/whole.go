package spark

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// whole returns the job that is all of a query, and its result columns, or nil if some of the query stays here.
//
// Spark is left to order the joins of such a query. Our own order joins small tables with each other first, and
// Spark, which cannot size the result of a join, would shuffle the large table in place of broadcasting them.
func (p *placer) whole(query *plan.Query) (*Job, []*expr.Column) {
	if p.printer.Check(query.Root) != nil {
		return nil, nil
	}
	if plain := p.statement.Unordered(query); plain != nil && isOrderable(plain.Root, false, false) {
		other := p.cluster.newPlacer(p.statement, plain.Root)
		if job := other.jobFor(plain); job != nil {
			return job, plain.Result
		}
	}
	return p.jobFor(query), query.Result
}

func (p *placer) jobFor(query *plan.Query) *Job {
	printed, err := p.printer.Print(query.Root, expr.Among(query.Root.Output(), expr.SetOf(query.Result...)))
	if err != nil || len(printed.Scans) == 0 {
		return nil
	}
	return p.newJob(printed)
}

// isOrderable reports whether Spark can get rid of a plan's cross products. It looks for their conditions only up
// an unbroken chain of inner joins. The node is belowJoin if an inner join is anywhere above it, and apart if that is in another chain.
func isOrderable(n plan.Node, belowJoin, apart bool) bool {
	join, ok := n.(*plan.Join)
	if !ok || join.Kind != plan.InnerJoin {
		return !slices.ContainsFunc(n.Inputs(), func(input plan.Node) bool { return !isOrderable(input, belowJoin, belowJoin) })
	}
	endsChain := slices.ContainsFunc(join.Conditions, expr.NeedsGuard)
	if len(join.Keys) == 0 && apart {
		return false
	}
	return isOrderable(join.Left, true, apart || endsChain) && isOrderable(join.Right, true, true)
}
