package lower

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/estimate"
	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

const (
	// minUnsortedRows is the size of input below which sorting it costs less than setting up a join.
	minUnsortedRows = 50_000
	// minPartitionRows keeps the aggregate and the join's table much smaller than the input.
	minPartitionRows = 4
)

// WholePartitions computes aggregates over whole partitions without sorting the rows.
//
//	Window(sum(v) PARTITION BY k, t) => Join(k IS NOT DISTINCT FROM k', t, Aggregate(k', sum(v'), t'))
//
// Only files are read twice. Other input is kept, since a remote table might change in between and rows would lose their partition.
// Sorted input is left alone: a window keeps its order within each partition, and a join need not.
func WholePartitions(c *rewrite.Context, e *estimate.Estimator, n plan.Node) plan.Node {
	window, ok := n.(*plan.Window)
	if !ok || len(window.OrderBy) > 0 || slices.ContainsFunc(window.Calls, needsSortedRows) || property.IsVolatile(window) || property.IsSorted(window.Input) {
		return n
	}
	if rows := e.Rows(window.Input); rows < minUnsortedRows || minPartitionRows*e.Groups(window.PartitionBy, rows) > rows {
		return n
	}
	with, rows := c.Share("window rows", window.Input)
	copied := rewrite.ScanAll(with.ID, with.Name, c.FreshAll(rows.Columns))
	inCopy := rewrite.Definitions(rewrite.Assign(rows.Columns, copied.Columns))
	totals := &plan.Aggregate{Input: copied}
	for _, value := range window.PartitionBy {
		totals.Keys = append(totals.Keys, c.Define("partition", value))
	}
	for _, call := range window.Calls {
		totals.Calls = append(totals.Calls, plan.AggregateCall{Column: call.Column, Function: call.Function, Args: call.Args, Distinct: call.Distinct, Filter: call.Filter})
	}
	with.Input = &plan.Join{
		Left: rows, Right: plan.MapExprs(totals, inCopy.Apply),
		Conditions: rewrite.Pairwise(expr.NotDistinct, window.PartitionBy, plan.ItemColumns(totals.Keys)),
	}
	if isCheap(window.Input) && readsFiles(window.Input) {
		return c.Inline(with, true)
	}
	return with
}

// readsFiles reports whether a cheap plan begins with a scan of files.
func readsFiles(n plan.Node) bool {
	if scan, ok := n.(*plan.Scan); ok {
		_, hasFiles := scan.Table.(catalog.FileNamer)
		return hasFiles
	}
	return len(n.Inputs()) == 1 && readsFiles(n.Inputs()[0])
}

// needsSortedRows reports whether a call, in a window without ORDER BY, is more than an aggregate of its partition.
func needsSortedRows(call plan.WindowCall) bool {
	frame := call.Frame
	reachesEnd := frame.End.Kind == plan.UnboundedFollowing || frame.End.Kind == plan.CurrentRow && frame.Unit != plan.RowsFrame
	isWhole := frame.Start.Kind == plan.UnboundedPreceding && reachesEnd && frame.Exclude == plan.ExcludeNothing
	return !isWhole || call.Function.NewAccumulator == nil || call.Function.OrderMatters
}
