package block

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/window"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// AddWindowCall returns the column that will have the value of a call over a window.
// If it may share, that is the column of any call like it.
func (k *Block) AddWindowCall(over *window.Spec, call plan.WindowCall, mayShare bool) *expr.Column {
	call.Frame = over.Frame
	node := k.windowNode(over)
	for _, known := range node.Calls {
		if mayShare && sameWindowCall(known, call) {
			return known.Column
		}
	}
	call.Column = k.b.Columns.New(call.Function.Name, call.Function.Result)
	node.Calls = append(node.Calls, call)
	k.windowed.Add(call.Column.ID)
	return call.Column
}

// Windows is [Block.Rows] for a block that has nothing but window calls, whose columns it adds to those of FROM.
func (k *Block) Windows() plan.Node { return k.addWindows(k.input.Plan, nil) }

func (k *Block) windowNode(w *window.Spec) *plan.Window {
	for _, node := range k.windows {
		if slices.EqualFunc(node.PartitionBy, w.PartitionBy, expr.Same) && slices.EqualFunc(node.OrderBy, w.OrderBy, plan.SortKey.SameAs) {
			return node
		}
	}
	node := &plan.Window{PartitionBy: w.PartitionBy, OrderBy: w.OrderBy}
	k.windows = append(k.windows, node)
	return node
}

func sameWindowCall(a, b plan.WindowCall) bool {
	sameBound := func(a, b plan.FrameBound) bool { return a.Kind == b.Kind && expr.Same(a.Value, b.Value) }
	return a.Function.Equal(b.Function) && a.Distinct == b.Distinct && slices.EqualFunc(a.Args, b.Args, expr.Same) &&
		expr.Same(a.Filter, b.Filter) && a.Frame.Unit == b.Frame.Unit && a.Frame.Exclude == b.Frame.Exclude &&
		sameBound(a.Frame.Start, b.Frame.Start) && sameBound(a.Frame.End, b.Frame.End)
}

// addWindows stacks up the windows. PostgreSQL runs first only the generators that they read, and Spark all that it can.
func (k *Block) addWindows(input plan.Node, groups *regrouping) plan.Node {
	if len(k.windows) == 0 {
		return input
	}
	var early expr.ColumnSet
	for _, node := range k.windows {
		early = early.Union(rowset.Reads(plan.Exprs(node)...))
	}
	if k.b.IsSpark() && !slices.ContainsFunc(k.generators, func(g *generator) bool { return rowset.Reads(g.Args...).Intersects(k.windowed) }) {
		early = k.generated
	}
	input = k.generate(input, early, groups)
	for _, node := range k.windows {
		node.Input = input
		input = groups.node(node)
	}
	return input
}
