package printer

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
)

func (w *writer) window(n *plan.Window) block {
	input := w.open(w.input(n.Input))
	if len(input.order) > 0 {
		w.fail(Cannot("a window over sorted rows"))
	}
	keys := make([]string, len(n.PartitionBy))
	for i, key := range n.PartitionBy {
		keys[i] = w.key(input, key, false)
	}
	// Ranks and frames need an order. Under a constant one all rows are peers, as they are under none.
	window := clause("PARTITION BY ", strings.Join(keys, ", ")) + " ORDER BY " + cmp.Or(orderText(w.dialect, w.orderKeys(input, n.OrderBy)), "TRUE")
	b := input
	for _, call := range n.Calls {
		printed := w.aggregateCall(input, call.Function, call.Args, call.Distinct, call.Filter)
		printed.Kind, printed.Window, printed.Frame = function.Window, window, w.frame(n, call.Frame)
		b = b.with(call.Column, w.call(printed))
	}
	b.computed = true
	return b
}

func (w *writer) frame(n *plan.Window, frame plan.Frame) string {
	if frame.Unit == plan.GroupsFrame || frame.Exclude != plan.ExcludeNothing {
		w.fail(Cannot("a frame with GROUPS or EXCLUDE"))
	}
	if frame.Start.Kind == frame.End.Kind && frame.Start.Value != nil {
		w.checkNotEmpty(n, frame)
	}
	unit := "RANGE"
	if frame.Unit == plan.RowsFrame {
		unit = "ROWS"
	}
	return unit + " BETWEEN " + w.frameBound(n, frame.Unit, frame.Start) + " AND " + w.frameBound(n, frame.Unit, frame.End)
}

// checkNotEmpty refuses a frame that ends before it starts, which some engines take for a mistake.
func (w *writer) checkNotEmpty(n *plan.Window, frame plan.Frame) {
	start, end := w.offset(n, frame.Unit, frame.Start), w.offset(n, frame.Unit, frame.End)
	if frame.Start.Kind == plan.Preceding && start < end || frame.Start.Kind == plan.Following && start > end {
		w.fail(Cannot("an empty frame"))
	}
}

func (w *writer) frameBound(n *plan.Window, unit plan.FrameUnit, bound plan.FrameBound) string {
	words := [...]string{"UNBOUNDED PRECEDING", " PRECEDING", "CURRENT ROW", " FOLLOWING", "UNBOUNDED FOLLOWING"}[bound.Kind]
	if bound.Value == nil {
		return words
	}
	return strconv.FormatInt(w.offset(n, unit, bound), 10) + words
}

// maxOffset is the largest that every engine takes.
const maxOffset = 1<<31 - 1

// offset returns a bound's distance from the current row. That of a range must be a whole number.
func (w *writer) offset(n *plan.Window, unit plan.FrameUnit, bound plan.FrameBound) int64 {
	distance := bound.Value
	if unit == plan.RangeFrame {
		call, ok := distance.(*expr.Call)
		if !ok || len(call.Args) != 2 || !expr.Same(call.Args[0], n.OrderBy[0].Value) || !call.Args[0].Type().IsInteger() || !call.Args[1].Type().IsInteger() {
			w.fail(Cannot("a range frame of other than integers"))
			return 0
		}
		distance = call.Args[1]
	}
	offset := w.count(distance, -1)
	if offset < 0 || offset > maxOffset {
		w.fail(Cannot("the frame offset %s", expr.Format(distance)))
	}
	return offset
}
