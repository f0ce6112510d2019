package analyzer

import (
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

var (
	defaultFrame = plan.Frame{
		Unit: plan.RangeFrame, Start: plan.FrameBound{Kind: plan.UnboundedPreceding}, End: plan.FrameBound{Kind: plan.CurrentRow},
	}
	frameUnits  = [...]plan.FrameUnit{ast.RowsFrame: plan.RowsFrame, ast.RangeFrame: plan.RangeFrame, ast.GroupsFrame: plan.GroupsFrame}
	frameClause = clause{name: "a window frame"}
)

// setFrame analyzes a frame. Both packages list the bounds, and the exclusions, in the same order.
func (b *binder) setFrame(w *window, frame *ast.Frame) {
	w.frame = plan.Frame{
		Unit: frameUnits[frame.Unit], Exclude: plan.FrameExclusion(frame.Exclude),
		Start: plan.FrameBound{Kind: plan.BoundKind(frame.Start.Kind), Value: b.frameOffset(frame.Start)},
		End:   plan.FrameBound{Kind: plan.BoundKind(frame.End.Kind), Value: b.frameOffset(frame.End)},
	}
	var bounds []*plan.FrameBound
	for _, bound := range []*plan.FrameBound{&w.frame.Start, &w.frame.End} {
		if bound.Value != nil {
			bounds = append(bounds, bound)
		}
	}
	switch start, end := frame.Start.Kind, frame.End.Kind; {
	case start > end || start == ast.UnboundedFollowing || end == ast.UnboundedPreceding:
		b.Failf(sqlerr.WindowingError, "a window frame cannot end before it starts")
	case frame.Unit == ast.GroupsFrame && len(w.orderBy) == 0:
		b.Failf(sqlerr.WindowingError, "GROUPS mode requires an ORDER BY clause")
	case frame.Unit != ast.RangeFrame:
		for _, bound := range bounds {
			b.countOffset(bound)
		}
	case len(bounds) > 0 && len(w.orderBy) != 1:
		b.Failf(sqlerr.WindowingError, "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column")
	case len(bounds) > 0:
		b.rangeOffsets(&w.orderBy[0], bounds)
	}
}

func (b *binder) frameOffset(bound ast.Bound) expr.Expr {
	if bound.Offset == nil {
		return nil
	}
	offset := b.in(frameClause).expr(bound.Offset)
	if reads(offset).Intersects(b.site().block.inputs) {
		return b.failAt(bound.Offset, sqlerr.InvalidColumnReference, "a frame's offset must not read columns")
	}
	return offset
}

func (b *binder) countOffset(bound *plan.FrameBound) {
	if t := bound.Value.Type(); !t.IsInteger() && !coerce.IsOpen(t) && (b.IsSpark() || !t.IsNumeric()) {
		b.Failf(sqlerr.DatatypeMismatch, "a frame's offset must be an integer, not type %s", b.NameOf(t))
	}
	if b.IsSpark() && isBeyondInteger(bound.Value) {
		b.Failf(sqlerr.DatatypeMismatch, "a frame's offset must fit an int")
	}
	bound.Value = b.Convert(bound.Value, types.Int64)
	if b.IsSpark() && b.isNegative(bound.Value) {
		bound.Kind, bound.Value = plan.Preceding+plan.Following-bound.Kind, b.apply("-", bound.Value)
	}
	b.checkOffset(bound.Value)
}

func isBeyondInteger(offset expr.Expr) bool {
	literal, ok := offset.(*expr.Literal)
	return ok && offset.Type().Kind == types.KindInt64 && !literal.IsNull() && int64(int32(literal.Value.IntAt(0))) != literal.Value.IntAt(0)
}

func (b *binder) isNegative(offset expr.Expr) bool {
	literal, ok := offset.(*expr.Literal)
	if !ok || literal.IsNull() {
		return false
	}
	switch t := offset.Type(); {
	case t.IsFloat():
		return !(literal.Value.FloatAt(0) >= 0)
	case t.Kind == types.KindInterval:
		return literal.Value.DurationAt(0).Compare(types.Duration{}) < 0
	default:
		return t.IsExact() && literal.Value.Int128At(0).Sign() < 0
	}
}

func (b *binder) checkOffset(offset expr.Expr) {
	if literal, ok := offset.(*expr.Literal); ok && literal.IsNull() {
		b.Failf(sqlerr.NullValueNotAllowed, "a frame's offset must not be null")
	} else if b.isNegative(offset) && !b.IsSpark() {
		b.Failf(sqlerr.InvalidPrecedingOrFollowingSize, "a frame's offset must not be negative")
	}
}

// rangeOffsets turns each offset into the key's value at that bound, and widens the key to match.
func (b *binder) rangeOffsets(key *plan.SortKey, bounds []*plan.FrameBound) {
	t := key.Value.Type()
	offsetType := t
	switch {
	case t.Kind >= types.KindDate && t.Kind <= types.KindInterval:
		offsetType = types.Interval
	case !t.IsNumeric():
		b.Failf(sqlerr.WindowingError, "RANGE with offset PRECEDING/FOLLOWING cannot be used on type %s", b.NameOf(t))
	}
	values := []expr.Expr{b.Convert(key.Value, withRoomToMove(t))}
	for _, bound := range bounds {
		offset, symbol := b.Adopt(bound.Value, offsetType), "+"
		if b.checkOffset(offset); (bound.Kind == plan.Preceding) != key.Descending {
			symbol = "-"
		}
		if b.IsSpark() && t.Kind == types.KindDate && offset.Type().Flavor == types.FlavorDayTime && offset.Type().To != types.UnitDay {
			b.Failf(sqlerr.DatatypeMismatch, "a range of dates takes an offset in days, months or years, not type %s", b.NameOf(offset.Type()))
		}
		if b.IsSpark() && t.IsNumeric() && !offset.Type().IsInteger() {
			offset = b.Convert(offset, t)
		}
		if offset.Type().Kind == types.KindInt64 && t.IsInteger() {
			offset = b.Convert(offset, withRoomToMove(types.Int64))
		}
		values = append(values, b.binary(symbol, values[0], offset))
	}
	b.Unify("RANGE", values)
	key.Value = values[0]
	for i, bound := range bounds {
		bound.Value = values[i+1]
	}
}

// withRoomToMove is a type in which a key plus an offset neither overflows nor wraps around midnight.
func withRoomToMove(t types.Type) types.Type {
	switch {
	case t.Kind == types.KindInt64:
		return cast.AsDecimal(t)
	case t.IsInteger():
		return types.Int64
	case t.Kind == types.KindTime:
		return types.Interval
	}
	return t
}
