package execution_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/execution"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector/vectortest"
)

// compareBoxed applies a comparison to two boxed values; an ordering one, to bigints only.
func compareBoxed(op expr.Comparison, left, right any) any {
	switch {
	case op == expr.NotDistinct:
		return fmt.Sprint(left) == fmt.Sprint(right)
	case left == nil || right == nil:
		return nil
	case op == expr.Equal:
		return fmt.Sprint(left) == fmt.Sprint(right)
	}
	a, b := left.(int64), right.(int64)
	return []bool{a == b, a != b, a < b, a >= b, a > b, a <= b}[op]
}

// test compares the same column of the two inputs.
type test struct {
	op     expr.Comparison
	column int
}

func allHold(tests []test, left, right []any) (result any) {
	result = true
	for _, t := range tests {
		switch compareBoxed(t.op, left[t.column], right[t.column]) {
		case false:
			return false
		case nil:
			result = nil
		}
	}
	return result
}

// joinSlowly is a join by the definition of its kind.
func joinSlowly(kind plan.JoinKind, left, right [][]any, tests, markTests []test, branches [][]test) (rows [][]any, tooMany bool) {
	is := func(kinds ...plan.JoinKind) bool { return slices.Contains(kinds, kind) }
	padding, matchedRight := make([]any, 4), make([]bool, len(right))
	for _, l := range left {
		matches, mark := 0, any(false)
		for j, r := range right {
			holds := func(tests []test) bool { return allHold(tests, l, r) == true }
			if !holds(tests) || branches != nil && !slices.ContainsFunc(branches, holds) {
				continue
			}
			if result := allHold(markTests, l, r); mark != true && result != false {
				mark = result
			}
			if matches, matchedRight[j] = matches+1, true; kind <= plan.FullJoin || is(plan.SingleJoin) {
				rows = append(rows, slices.Concat(l, r))
			}
		}
		switch tooMany = tooMany || matches > 1 && is(plan.SingleJoin); {
		case is(plan.MarkJoin):
			rows = append(rows, append(slices.Clone(l), mark))
		case is(plan.SemiJoin) && matches > 0, is(plan.AntiJoin) && matches == 0:
			rows = append(rows, l)
		case is(plan.LeftJoin, plan.FullJoin, plan.SingleJoin) && matches == 0:
			rows = append(rows, slices.Concat(l, padding))
		}
	}
	for j, r := range right {
		if is(plan.RightSemiJoin) && matchedRight[j] || is(plan.RightAntiJoin) && !matchedRight[j] {
			rows = append(rows, r)
		} else if is(plan.RightJoin, plan.FullJoin) && !matchedRight[j] {
			rows = append(rows, slices.Concat(padding, r))
		}
	}
	return rows, tooMany
}

func TestASpilledJoinKeepsASortedOrder(t *testing.T) {
	forSeeds(t, 70, func(f *fixture) {
		left, _ := f.table(200, types.Int64, types.Int64)
		right, _ := f.table(100, types.Int64)
		sorted := &plan.Sort{Input: left, Keys: []plan.SortKey{{Value: left.Columns[1]}}}
		join := &plan.Join{Kind: vectortest.Pick(f.Source, plan.InnerJoin, plan.LeftJoin, plan.SemiJoin, plan.AntiJoin), Left: sorted, Right: right,
			Keys: []plan.JoinKey{{Left: left.Columns[0], Right: right.Columns[0]}}}
		want, _ := f.runWith(join, execution.Options{})
		f.expect(join, want, true)
	})
}

func TestJoinsAgreeWithNestedLoops(t *testing.T) {
	forSeeds(t, 1200, func(f *fixture) {
		columnTypes := []types.Type{vectortest.Pick(f.Source, types.Int32, types.Int64, types.String, types.Float64), types.Int64, types.Int64, types.String}
		left, leftRows := f.table(vectortest.Pick(f.Source, 0, 5, 40), columnTypes...)
		right, rightRows := f.table(vectortest.Pick(f.Source, 0, 1, 6, 50), columnTypes...)
		join := &plan.Join{Kind: plan.JoinKind(f.seed % 10), Left: left, Right: right, Mark: f.columns.New("mark", types.Bool)}
		compare := func(t test) expr.Expr { return expr.NewCompare(t.op, left.Columns[t.column], right.Columns[t.column]) }

		var tests, markTests []test
		for column := range f.IntN(3) {
			key := plan.JoinKey{Left: left.Columns[column], Right: right.Columns[column], NullsMatch: f.IntN(4) == 0}
			if slices.Contains([]plan.JoinKind{plan.InnerJoin, plan.RightJoin, plan.SemiJoin}, join.Kind) {
				key.Filter = plan.JoinFilterID(column + 1)
				left.JoinFilters = append(left.JoinFilters, plan.JoinFilterUse{Filter: key.Filter, Column: left.Columns[column]})
			}
			join.Keys, tests = append(join.Keys, key), append(tests, test{map[bool]expr.Comparison{true: expr.NotDistinct}[key.NullsMatch], column})
		}
		for column := range f.IntN(3) {
			tests = append(tests, test{expr.Comparison(f.IntN(6)), 2 - column})
			join.Conditions = append(join.Conditions, compare(tests[len(tests)-1]))
		}
		var branches [][]test
		if join.Keys == nil && f.IntN(4) > 0 {
			var terms []expr.Expr
			for range 2 + f.IntN(2) {
				branch := []test{{vectortest.Pick(f.Source, expr.Equal, expr.Equal, expr.NotDistinct), f.IntN(4)}, {expr.Comparison(f.IntN(6)), 1}}[:1+f.IntN(2)]
				branches, terms = append(branches, branch), append(terms, expr.AllOf(compare(branch[0]), compare(branch[len(branch)-1])))
			}
			join.Conditions = append(join.Conditions, expr.AnyOf(terms...))
		}
		if join.Kind == plan.MarkJoin && f.IntN(4) > 0 {
			markTests = []test{{vectortest.Pick(f.Source, expr.Equal, expr.Equal, expr.Less), 2}, {expr.Equal, 3}}[:1+f.IntN(2)]
			if join.MarkTest = compare(markTests[0]); len(markTests) > 1 {
				join.MarkTest = expr.AllOf(join.MarkTest, compare(markTests[1]))
			}
		}

		want, tooMany := joinSlowly(join.Kind, leftRows, rightRows, tests, markTests, branches)
		if !tooMany {
			f.expect(join, want, join.Conditions == nil && !f.spills())
		} else if _, err := f.run(join); !sqlerr.Is(err, sqlerr.CardinalityViolation) {
			t.Fatalf("seed %d: two matches gave %v", f.seed, err)
		}
	})
}
