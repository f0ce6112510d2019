package join

import (
	"math"
	"slices"
	"sort"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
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

func (x *index) addLimits(scope eval.Scope, j Join, all vector.Batch) error {
	if x.starts == nil || int(x.starts[len(x.starts)-1]) < x.groups*largeGroup {
		return nil
	}
	a := scope.Arena
	for _, condition := range x.conditions {
		left, right, op, ok := j.sides(condition)
		if !ok || op < expr.Less || op > expr.LessOrEqual {
			continue
		}
		// A value that fails may belong to a row that another condition rules out, so it only gives up the limit.
		values, err := eval.Compile(scope, j.Right, right).Evaluate(all)
		if err != nil {
			continue
		}
		l := limit{left: left, right: right, isUpper: op == expr.Greater || op == expr.GreaterOrEqual}
		if l.running, ok = l.ranks(a, values[0]); ok {
			x.limits = append(x.limits, l)
		}
	}
	if x.limits != nil {
		x.sortGroups(a, sorting.SerialUntil(scope.Context))
	}
	return scope.Context.Err()
}

// ranks returns the values as integers in the same order, if they can be. A NULL gets the one that no other passes.
func (l *limit) ranks(a *vector.Arena, v *vector.Vector) ([]int64, bool) {
	v, ok := asIntegers(a, v)
	if !ok {
		return nil, false
	}
	ranks := vector.Make[int64](a, v.Len)
	copy(ranks, vector.Read[int64](a, v))
	for i, null := range v.Nulls {
		if null && l.isUpper {
			ranks[i] = math.MaxInt64
		} else if null {
			ranks[i] = math.MinInt64
		}
	}
	return ranks, true
}

func asIntegers(a *vector.Arena, v *vector.Vector) (*vector.Vector, bool) {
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
func (x *index) sortGroups(a *vector.Arena, parallel sorting.Parallel) {
	n := int(x.starts[len(x.starts)-1])
	rows := x.rowsAt(a, vector.Sequence(a, 0, n))
	groupOf, groups := vector.New[int32](a, types.Int32, n)
	for group := range len(x.starts) - 1 {
		for place := x.starts[group]; place < x.starts[group+1]; place++ {
			groups[place] = int32(group)
		}
	}
	first := vector.Take(a, vector.Wrap(a, types.Int64, x.limits[0].running), rows)
	places := sorting.Rows(a, n, []sorting.Key{{Values: groupOf}, {Values: first}}, parallel)
	if places == nil {
		return
	}
	x.order = x.rowsAt(a, places)
	for i := range x.limits {
		l := &x.limits[i]
		l.running = vector.Stored[int64](vector.Take(a, vector.Wrap(a, types.Int64, l.running), x.order))
		for group := range len(x.starts) - 1 {
			l.accumulate(l.running[x.starts[group]:x.starts[group+1]])
		}
	}
}

func (l *limit) accumulate(values []int64) {
	if l.isUpper {
		for i := len(values) - 2; i >= 0; i-- {
			values[i] = min(values[i], values[i+1])
		}
		return
	}
	for i := 1; i < len(values); i++ {
		values[i] = max(values[i], values[i-1])
	}
}

// narrow shrinks each row's candidates, given the limit's left value in each.
func (l *limit) narrow(a *vector.Arena, left *vector.Vector, c candidates) {
	left, ok := asIntegers(a, left)
	if !ok {
		return
	}
	for i, value := range vector.Read[int64](a, left) {
		running := l.running[c.begins[i]:c.ends[i]]
		switch {
		case left.Nulls != nil && left.Nulls[i]:
			c.ends[i] = c.begins[i]
		case l.isUpper:
			c.ends[i] = c.begins[i] + int32(sort.Search(len(running), func(k int) bool { return running[k] > value }))
		default:
			skipped, _ := slices.BinarySearch(running, value)
			c.begins[i] += int32(skipped)
		}
	}
}
