package execution_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/execution"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector/vectortest"
)

// The calls read a table's column 1, a bigint, or column 2, a string.
var calls = []struct {
	name   string
	column int
}{{"count", 1}, {"sum", 1}, {"min", 1}, {"max", 2}, {"first", 2}}

func aggregateSlowly(name string, column int, rows [][]any) (result any) {
	if name == "count" {
		result = int64(0)
	}
	for _, row := range rows {
		switch value := row[column]; {
		case name == "first":
			return value
		case value == nil:
		case name == "count":
			result = result.(int64) + 1
		case result == nil:
			result = value
		case name == "sum":
			result = result.(int64) + value.(int64)
		case name == "min":
			result = min(result.(int64), value.(int64))
		default:
			result = max(result.(string), value.(string))
		}
	}
	return result
}

func TestGroupingAgreesWithAMap(t *testing.T) {
	forSeeds(t, 120, func(f *fixture) {
		size := vectortest.Pick(f.Source, 0, 30, 400)
		if f.seed%20 == 0 { // Enough groups that the workers' are not merged outright.
			size, f.Spread = 60_000, 60_000
		}
		scan, rows := f.table(size, vectortest.Pick(f.Source, types.Int64, types.String, types.Array(types.Int32)), types.Int64, types.String)
		node, used := &plan.Aggregate{Input: scan, Keys: plan.PassThrough(scan.Columns[:1])}, calls[:4+f.seed%2]
		for _, call := range used {
			bound := bind(call.name, scan.Columns[call.column].Type())
			node.Calls = append(node.Calls, plan.AggregateCall{Column: f.columns.New(call.name, bound.Result), Function: bound, Args: []expr.Expr{scan.Columns[call.column]}})
		}
		groups := map[string][][]any{}
		for _, row := range rows {
			groups[fmt.Sprintf("%#v", row[0])] = append(groups[fmt.Sprintf("%#v", row[0])], row)
		}
		var want [][]any
		for _, group := range groups {
			row := []any{group[0][0]}
			for _, call := range used {
				row = append(row, aggregateSlowly(call.name, call.column, group))
			}
			want = append(want, row)
		}
		f.expect(node, want, false)
	})
}

func TestWindowFramesAgreeWithTheirDefinition(t *testing.T) {
	forSeeds(t, 150, func(f *fixture) {
		scan, rows := f.table(vectortest.Pick(f.Source, 5, 200), types.Bool, types.Int64, types.String)
		before, after := f.IntN(150)-3, f.IntN(40)-3
		bound := func(offset int) plan.FrameBound {
			if offset < 0 {
				return plan.FrameBound{Kind: plan.Preceding, Value: expr.NewLiteral(types.Int64, -offset)}
			}
			return plan.FrameBound{Kind: plan.Following, Value: expr.NewLiteral(types.Int64, offset)}
		}
		frame := plan.Frame{Unit: plan.RowsFrame, Start: bound(-before), End: bound(after), Exclude: plan.FrameExclusion(f.IntN(2))}
		node := &plan.Window{Input: scan, PartitionBy: expr.List(scan.Columns[:1])}
		for _, call := range calls {
			function := bind(call.name, scan.Columns[call.column].Type())
			node.Calls = append(node.Calls, plan.WindowCall{Column: f.columns.New(call.name, function.Result), Function: function, Args: []expr.Expr{scan.Columns[call.column]}, Frame: frame})
		}
		slices.SortStableFunc(rows, func(a, b []any) int { return cmp.Compare(fmt.Sprint(a[0]), fmt.Sprint(b[0])) })
		var want [][]any
		for i, row := range rows {
			var inFrame [][]any
			for j, other := range rows {
				if other[0] == row[0] && j >= i-before && j <= i+after && (j != i || frame.Exclude == plan.ExcludeNothing) {
					inFrame = append(inFrame, other)
				}
			}
			row = slices.Clone(row)
			for _, call := range calls {
				row = append(row, aggregateSlowly(call.name, call.column, inFrame))
			}
			want = append(want, row)
		}
		f.expect(node, want, false)
	})
}

func TestAWindowWithATopKeepsItsLeaders(t *testing.T) {
	forSeeds(t, 60, func(f *fixture) {
		size := 300
		if f.seed == 0 {
			size = 140_000 // Enough to be split by hash.
		}
		scan, _ := f.table(size, types.Int16, vectortest.Pick(f.Source, types.Int64, types.Float64, types.String))
		rank := plan.WindowCall{Column: f.columns.New("rank", types.Int32), Function: bind("rank")}
		key := plan.SortKey{Value: scan.Columns[1], Descending: f.IntN(2) == 0, NullsFirst: f.IntN(2) == 0}
		window := plan.Window{Input: scan, PartitionBy: expr.List(scan.Columns[:1]), OrderBy: []plan.SortKey{key}, Calls: []plan.WindowCall{rank}}
		leaders := func(node plan.Window) plan.Node {
			return plan.Where([]expr.Expr{expr.NewCompare(expr.LessOrEqual, rank.Column, expr.NewLiteral(types.Int32, 3))}, &node)
		}
		want, _ := f.run(leaders(window))
		window.Top = 3
		f.expect(leaders(window), want, false)
	})
}

// A long partition is computed a stretch at a time, in memory or from disk. A batch that holds it all is the reference.
func TestLongPartitionsAgreeWithWholeOnes(t *testing.T) {
	forSeeds(t, 400, func(f *fixture) {
		f.Spread = vectortest.Pick(f.Source, 2, 10, 300)
		scan, _ := f.table(300, types.Bool, types.Int64, types.String)
		key := scan.Columns[1]
		window := &plan.Window{Input: scan, PartitionBy: expr.List(scan.Columns[:f.IntN(2)]), OrderBy: []plan.SortKey{{Value: key}}[:min(f.IntN(5), 1)]}
		number := expr.NewLiteral(types.Int32, 1+f.IntN(40))
		candidates := map[string][]expr.Expr{
			"row_number": nil, "rank": nil, "dense_rank": nil, "percent_rank": nil, "cume_dist": nil, "ntile": {number},
			"lag": {key, number}, "lead": {key, number}, "nth_value": {key, number}, "first": {scan.Columns[2]}, "last": {key},
			"count": {key}, "sum": {key}, "max": {scan.Columns[2]}, "collect_list": {key}, "mode": {key},
		}
		for range 2 {
			name := vectortest.Pick(f.Source, slices.Sorted(maps.Keys(candidates))...)
			bound := bind(name, expr.TypesOf(candidates[name])...)
			window.Calls = append(window.Calls, plan.WindowCall{Column: f.columns.New(name, bound.Result), Function: bound, Args: candidates[name],
				Distinct: name == "count" && f.IntN(2) == 0, Frame: f.frame(len(window.OrderBy) > 0)})
		}
		want, err := f.runWith(window, execution.Options{Threads: 1})
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", f.seed, err, sqlerr.From(err).Stack)
		}
		f.expect(window, want, len(window.PartitionBy) == 0)
	})
}

func (f *fixture) frame(isOrdered bool) plan.Frame {
	frame := plan.Frame{Unit: vectortest.Pick(f.Source, plan.RowsFrame, plan.GroupsFrame, plan.RangeFrame), Exclude: plan.FrameExclusion(max(f.IntN(8)-4, 0))}
	frame.Start.Kind = plan.BoundKind(f.IntN(int(plan.UnboundedFollowing)))
	frame.End.Kind = max(frame.Start.Kind, 1+plan.BoundKind(f.IntN(int(plan.UnboundedFollowing))))
	for _, bound := range []*plan.FrameBound{&frame.Start, &frame.End} {
		if bound.Kind != plan.Preceding && bound.Kind != plan.Following {
			continue
		}
		if bound.Value = expr.NewLiteral(types.Int64, f.IntN(12)); frame.Unit == plan.RangeFrame && !isOrdered {
			frame.Unit = plan.RowsFrame
		}
	}
	return frame
}
