package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/analyzer/window"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func (b *binder) window(over *ast.Window) *window.Spec {
	site := b.site()
	if site.block == nil || !site.clause.windows {
		b.Failf(sqlerr.WindowingError, "window functions are not allowed in %s", site.clause.name)
		return nil
	}
	spelled := window.SpelledOut(b.Builder, over, site.block.namedWindows)
	w := &window.Spec{OrderBy: b.sortKeys(spelled.OrderBy, b.expr), Frame: window.DefaultFrame}
	for _, e := range spelled.PartitionBy {
		w.PartitionBy = append(w.PartitionBy, b.Key(b.expr(e)))
	}
	if spelled.Frame != nil && !b.Failed() {
		w.SetFrame(b.Builder, spelled.Frame, b.frameOffset(spelled.Frame.Start), b.frameOffset(spelled.Frame.End))
		b.Locate(spelled.Pos())
	}
	return w
}

func (b *binder) frameOffset(bound ast.Bound) expr.Expr {
	if bound.Offset == nil {
		return nil
	}
	offset := b.in(frameClause).expr(bound.Offset)
	if b.site().block.HasInput(rowset.Reads(offset)) {
		return b.FailAt(bound.Offset, sqlerr.InvalidColumnReference, "a frame's offset must not read columns")
	}
	return offset
}

// windowCall adds a call to its query, and returns the column that will have its value.
func (b *binder) windowCall(fitted *typing.Fitted, call plan.WindowCall, m modifiers) expr.Expr {
	k, w := b.site().block, m.over
	if len(m.orderBy) > 0 && w.IsWholePartition() {
		// Every row sees the whole partition, which may as well be in the aggregate's order.
		w, m.orderBy = &window.Spec{PartitionBy: w.PartitionBy, OrderBy: m.orderBy, Frame: window.DefaultFrame}, nil
		w.Frame.End.Kind = plan.UnboundedFollowing
	}
	switch read := rowset.Reads(slices.Concat(call.Args, w.PartitionBy, plan.SortValues(w.OrderBy), []expr.Expr{call.Filter})...); {
	case k.HasWindow(read):
		return b.Failf(sqlerr.WindowingError, "window function calls cannot be nested")
	case len(m.orderBy) > 0:
		return b.Failf(sqlerr.WindowingError, "an aggregate with its own ORDER BY cannot have a window with an order or a frame")
	case fitted.Kind == function.Window && (call.Distinct || call.Filter != nil):
		return b.Failf(sqlerr.WrongObjectType, "%s is not an aggregate function, so it takes no DISTINCT or FILTER", fitted.Called)
	case fitted.Kind == function.Window && b.IsSpark() && len(w.OrderBy) == 0:
		return b.Failf(sqlerr.WindowingError, "window function %s requires its window to be ordered", fitted.Called)
	}
	return k.AddWindowCall(w, call, b.mayShare(append(slices.Clip(call.Args), call.Filter)...))
}
