package execution

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/join"
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

func (e *executor) join(node *plan.Join, wanted []*expr.Column) pipeline.Stream {
	used := usedBy(node, wanted)
	j := join.Join{Node: node, Left: expr.Among(node.Left.Output(), used), Right: expr.Among(node.Right.Output(), used), Wanted: wanted, KeepsOrder: isSorted(node.Left), Columns: e.columns}
	left, right := e.stream(node.Left, j.Left), e.stream(node.Right, j.Right)
	if e.recursions > 0 {
		return e.repeatedJoin(j, left, right)
	}
	return func(sink pipeline.Sink) error {
		table, err := j.Build(e.runner, right)
		defer table.Free()
		if err != nil {
			return err
		}
		for i, key := range node.Keys {
			if key.Filter == 0 {
				continue
			}
			hint, err := table.Hint(i)
			if err != nil {
				return err
			}
			put(&e.hints, key.Filter, hint)
			defer delete(e.hints, key.Filter)
		}
		return table.Probe(left, sink)
	}
}

// isSorted reports whether a node's rows come in the order of some ORDER BY.
func isSorted(node plan.Node) bool {
	switch node.(type) {
	case *plan.Sort:
		return true
	case *plan.Project, *plan.Filter, *plan.Generate, *plan.Limit, *plan.Join:
		return isSorted(node.Inputs()[0])
	}
	return false
}

// repeatedJoin is a join in a recursive step. It keeps its table from round to round if that cannot
// change, and passes no filters to scans, since those would leave a kept table below it short of rows.
func (e *executor) repeatedJoin(j join.Join, left, right pipeline.Stream) pipeline.Stream {
	var table *join.Table
	release := func() {
		if table != nil {
			table.Free()
		}
	}
	e.cleanups = append(e.cleanups, release)
	varies := variesByRound(j.Node.Right) || slices.ContainsFunc(plan.Exprs(j.Node), expr.ReadsBoundValue)
	return func(sink pipeline.Sink) (err error) {
		if table == nil || varies {
			release()
			if table, err = j.Build(e.runner, right); err != nil {
				return err
			}
		}
		return table.Probe(left, sink)
	}
}

func variesByRound(node plan.Node) bool {
	_, isShared := node.(*plan.SharedScan)
	return isShared || slices.ContainsFunc(plan.Exprs(node), expr.ReadsBoundValue) || slices.ContainsFunc(node.Inputs(), variesByRound)
}
