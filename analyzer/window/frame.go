package window

import (
	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// DefaultFrame is that of a window that states none.
var DefaultFrame = plan.Frame{
	Unit: plan.RangeFrame, Start: plan.FrameBound{Kind: plan.UnboundedPreceding}, End: plan.FrameBound{Kind: plan.CurrentRow},
}

var frameUnits = [...]plan.FrameUnit{ast.RowsFrame: plan.RowsFrame, ast.RangeFrame: plan.RangeFrame, ast.GroupsFrame: plan.GroupsFrame}

// SetFrame gives the window a frame, whose offsets have been analyzed and are nil where it has none.
// Packages ast and plan list the bounds, and the exclusions, in the same order.
func (w *Spec) SetFrame(b *typing.Builder, frame *ast.Frame, startOffset, endOffset expr.Expr) {
	w.Frame = plan.Frame{
		Unit: frameUnits[frame.Unit], Exclude: plan.FrameExclusion(frame.Exclude),
		Start: plan.FrameBound{Kind: plan.BoundKind(frame.Start.Kind), Value: startOffset},
		End:   plan.FrameBound{Kind: plan.BoundKind(frame.End.Kind), Value: endOffset},
	}
	var bounds []*plan.FrameBound
	for _, bound := range []*plan.FrameBound{&w.Frame.Start, &w.Frame.End} {
		if bound.Value != nil {
			bounds = append(bounds, bound)
		}
	}
	switch start, end := frame.Start.Kind, frame.End.Kind; {
	case start > end || start == ast.UnboundedFollowing || end == ast.UnboundedPreceding:
		b.Failf(sqlerr.WindowingError, "a window frame cannot end before it starts")
	case frame.Unit == ast.GroupsFrame && len(w.OrderBy) == 0:
		b.Failf(sqlerr.WindowingError, "GROUPS mode requires an ORDER BY clause")
	case frame.Unit != ast.RangeFrame:
		for _, bound := range bounds {
			countOffset(b, bound)
		}
	case len(bounds) > 0 && len(w.OrderBy) != 1:
		b.Failf(sqlerr.WindowingError, "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column")
	case len(bounds) > 0:
		rangeOffsets(b, &w.OrderBy[0], bounds)
	}
}

func countOffset(b *typing.Builder, bound *plan.FrameBound) {
	if t := bound.Value.Type(); !t.IsInteger() && !coerce.IsOpen(t) && (b.IsSpark() || !t.IsNumeric()) {
		b.Failf(sqlerr.DatatypeMismatch, "a frame's offset must be an integer, not type %s", b.NameOf(t))
	}
	if b.IsSpark() && isBeyondInteger(bound.Value) {
		b.Failf(sqlerr.DatatypeMismatch, "a frame's offset must fit an int")
	}
	bound.Value = b.Convert(bound.Value, types.Int64)
	if b.IsSpark() && isNegative(bound.Value) {
		bound.Kind, bound.Value = plan.Preceding+plan.Following-bound.Kind, b.Apply("-", bound.Value)
	}
	checkOffset(b, bound.Value)
}

func isBeyondInteger(offset expr.Expr) bool {
	literal, ok := offset.(*expr.Literal)
	return ok && offset.Type().Kind == types.KindInt64 && !literal.IsNull() && int64(int32(literal.Value.IntAt(0))) != literal.Value.IntAt(0)
}

func isNegative(offset expr.Expr) bool {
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

func checkOffset(b *typing.Builder, offset expr.Expr) {
	if literal, ok := offset.(*expr.Literal); ok && literal.IsNull() {
		b.Failf(sqlerr.NullValueNotAllowed, "a frame's offset must not be null")
	} else if isNegative(offset) && !b.IsSpark() {
		b.Failf(sqlerr.InvalidPrecedingOrFollowingSize, "a frame's offset must not be negative")
	}
}

// rangeOffsets turns each offset into the key's value at that bound, and widens the key to match.
func rangeOffsets(b *typing.Builder, key *plan.SortKey, bounds []*plan.FrameBound) {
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
		if checkOffset(b, offset); (bound.Kind == plan.Preceding) != key.Descending {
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
		values = append(values, construct.Binary(b, symbol, values[0], offset))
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
