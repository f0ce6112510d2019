package join

import (
	"cmp"
	"context"
	"math"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// largeGroup is the mean number of rows in a group from which inequalities are worth a search.
const largeGroup = 16

// limit narrows a group's candidates by an inequality between the two sides. Each group is sorted by
// its first limit's value. For right >= left, no row can match before the greatest value so far reaches
// left, and for right <= left, none can after the least value still to come passes it. So ranges that
// barely overlap, like the bands of x BETWEEN low AND high, leave few candidates. The conditions still decide.
type limit struct {
	left, right expr.Expr
	// isUpper is set for right <= left.
	isUpper bool
	// running has, in the index's order, that greatest or least value. It ascends within a group.
	running []int64
	// strings is nil for any other type.
	strings *stringRanks
}

// sides splits a comparison into an expression of each input, and returns its operator for left op right.
func (j Join) sides(condition expr.Expr) (left, right expr.Expr, op expr.Comparison, ok bool) {
	comparison, ok := condition.(*expr.Compare)
	if !ok || !expr.IsDeterministic(condition) {
		return nil, nil, 0, false
	}
	leftColumns, rightColumns := expr.SetOf(j.Left...), expr.SetOf(j.Right...)
	first, second := expr.Columns(comparison.Left), expr.Columns(comparison.Right)
	if first.SubsetOf(leftColumns) && second.SubsetOf(rightColumns) {
		return comparison.Left, comparison.Right, comparison.Op, true
	}
	return comparison.Right, comparison.Left, comparison.Op.Swapped(), second.SubsetOf(leftColumns) && first.SubsetOf(rightColumns)
}

func (x *index) addLimits(t *Table, a *vector.Arena) error {
	if x.starts == nil || int(x.starts[len(x.starts)-1]) < x.groups*largeGroup {
		return nil
	}
	for _, condition := range x.conditions {
		left, right, op, ok := t.sides(condition)
		if !ok || op < expr.Less || op > expr.LessOrEqual {
			continue
		}
		l := limit{left: left, right: right, isUpper: op == expr.Greater || op == expr.GreaterOrEqual}
		if l.running = l.ranks(t, a); l.running != nil {
			x.limits = append(x.limits, l)
		}
	}
	if x.limits == nil {
		return t.runner.Context().Err()
	}
	return x.sortGroups(t.runner.Context(), a)
}

// ranks returns the right side's values as integers in the same order, or nil if they cannot be had.
// A NULL gets the one that no other passes.
func (l *limit) ranks(t *Table, a *vector.Arena) []int64 {
	if kind := l.right.Type().Kind; kind == types.KindString || kind == types.KindBinary || kind == types.KindUUID {
		if l.strings = l.rankStrings(t, a); l.strings == nil {
			return nil
		}
	}
	ranks := vector.Make[int64](a, t.rows.Len)
	if !l.eachStretch(t, func(scratch *vector.Arena, start int, v *vector.Vector) bool {
		return l.rank(scratch, v, ranks[start:])
	}) {
		return nil
	}
	return ranks
}

// eachStretch visits the right side's values, and reports whether it got through all.
func (l *limit) eachStretch(t *Table, visit func(scratch *vector.Arena, start int, v *vector.Vector) bool) bool {
	scratch := t.runner.NewArena()
	defer scratch.Free()
	program, ok := eval.Compile(t.runner.Scope(scratch), t.Right, l.right), true
	err := vector.InStretches(t.runner.Context(), t.rows.Len, func(start, end int) {
		defer scratch.Rewind(scratch.Mark())
		// A value that fails may belong to a row that another condition rules out, so it only gives up the limit.
		values, err := program.Evaluate(t.rows.Slice(scratch, start, end-start))
		ok = ok && err == nil && visit(scratch, start, values[0])
	})
	return ok && err == nil
}

func (l *limit) rank(a *vector.Arena, v *vector.Vector, ranks []int64) bool {
	v, ok := l.asIntegers(a, v)
	if !ok {
		return false
	}
	copy(ranks, vector.Read[int64](a, v))
	for i, null := range v.Nulls {
		if null && l.isUpper {
			ranks[i] = math.MaxInt64
		} else if null {
			ranks[i] = math.MinInt64
		}
	}
	return true
}

// asIntegers keeps the order of each value to those of the right side.
func (l *limit) asIntegers(a *vector.Arena, v *vector.Vector) (*vector.Vector, bool) {
	if l.strings != nil {
		return l.strings.of(a, v), true
	}
	v = vector.Ranked(a, v)
	if v.Type.Layout() != types.LayoutInteger {
		return nil, false
	}
	if v = vector.Flatten(a, v); v.Width > 8 {
		v = vector.Narrow(a, v)
	}
	return v, v.Width <= 8
}

// sortGroups orders each group by the first limit, and turns every limit's values into running ones.
func (x *index) sortGroups(ctx context.Context, a *vector.Arena) error {
	n := int(x.starts[len(x.starts)-1])
	groupOf, groups := vector.New[int32](a, types.Int32, n)
	endOf := func(group int) int32 { return x.starts[group+1] }
	err := vector.InPieces(ctx, n, endOf, func(group int, start, end int32) { kernel.Fill(groups[start:end], int32(group)) })
	if err != nil {
		return err
	}
	first, err := x.inOrder(ctx, a, x.limits[0].running)
	if err != nil {
		return err
	}
	places := sorting.Rows(a, n, []sorting.Key{{Values: groupOf}, {Values: first}}, sorting.SerialUntil(ctx))
	err = vector.InStretches(ctx, len(places), func(start, end int) { copy(places[start:], x.rowsAt(a, places[start:end])) })
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	x.order = places
	for i := range x.limits {
		if err := x.accumulate(ctx, a, &x.limits[i], groups); err != nil {
			return err
		}
	}
	return nil
}

// inOrder takes a value for each row of the table, and returns those of the index's rows, in its order.
func (x *index) inOrder(ctx context.Context, a *vector.Arena, values []int64) (*vector.Vector, error) {
	if x.order == nil {
		return vector.Wrap(a, types.Int64, values), nil
	}
	return vector.TakeInStretches(ctx, a, vector.Wrap(a, types.Int64, values), x.order)
}

// accumulate turns a limit's values into running ones, given the group of each place.
func (x *index) accumulate(ctx context.Context, a *vector.Arena, l *limit, groups []int32) error {
	ordered, err := x.inOrder(ctx, a, l.running)
	if err != nil {
		return err
	}
	values := vector.Stored[int64](ordered)
	l.running = values
	return vector.InStretches(ctx, len(values)-1, func(start, end int) {
		for i := start; i < end; i++ {
			if back := len(values) - 2 - i; l.isUpper && groups[back] == groups[back+1] {
				values[back] = min(values[back], values[back+1])
			} else if !l.isUpper && groups[i] == groups[i+1] {
				values[i+1] = max(values[i+1], values[i])
			}
		}
	})
}

// narrow shrinks each row's candidates, given the limit's left value in each.
func (l *limit) narrow(a *vector.Arena, left *vector.Vector, c candidates) {
	left, ok := l.asIntegers(a, left)
	if !ok {
		return
	}
	for i, value := range vector.Read[int64](a, left) {
		running := l.running[c.begins[i]:c.ends[i]]
		switch {
		case left.Nulls != nil && left.Nulls[i]:
			c.ends[i] = c.begins[i]
		case !l.isUpper:
			c.begins[i] += int32(countBelow(running, value))
		case value < math.MaxInt64:
			c.ends[i] = c.begins[i] + int32(countBelow(running, value+1))
		}
	}
}

// countBelow is a binary search whose steps have no branch on the values, which a processor could only guess.
func countBelow[T int64 | uint64](ascending []T, value T) (count int) {
	if len(ascending) == 0 || value <= ascending[0] {
		return 0
	} else if ascending[len(ascending)-1] < value {
		return len(ascending)
	}
	for n := len(ascending); n > 0; n /= 2 {
		half, isBelow := n-n/2, 0
		if ascending[count+half-1] < value {
			isBelow = 1
		}
		count += half & -isBelow
	}
	return count
}
