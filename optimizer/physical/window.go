package physical

import (
	"math"
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// WindowTop tells a window that only the first rows of each partition pass the filter above it, so that it
// need not sort the rest. Every call must be one that later rows cannot change.
func WindowTop(_ *rewrite.Context, n plan.Node) plan.Node {
	filter, ok := n.(*plan.Filter)
	if !ok {
		return n
	}
	window, ok := filter.Input.(*plan.Window)
	if !ok || len(window.OrderBy) == 0 || property.IsVolatile(window) {
		return n
	}
	var ranks expr.ColumnSet
	for _, call := range window.Calls {
		switch call.Function.Name {
		case "rank", "row_number": // A row's number is never below its rank.
			ranks.Add(call.Column.ID)
		case "dense_rank":
		default:
			return n
		}
	}
	var tops []int
	for _, condition := range filter.Conditions {
		if top, ok := property.UpperBound(condition, ranks); ok && top > 0 && top <= math.MaxInt32 {
			tops = append(tops, int(top))
		}
	}
	if len(tops) == 0 {
		return n
	}
	return rewrite.Over(filter, rewrite.Edit(window, func(window *plan.Window) { window.Top = slices.Min(tops) }))
}
