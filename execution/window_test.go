package execution_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/execution"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector/vectortest"
)

// These aggregates follow a moving frame. The list of the frame's values is the reference.
func TestFollowedFramesAgreeWithTheirValues(t *testing.T) {
	forSeeds(t, 200, func(f *fixture) {
		f.Spread = vectortest.Pick(f.Source, 2, 10, 300)
		scan, _ := f.table(200, types.Bool, types.Int64, types.Int64)
		value, frame := scan.Columns[2], f.frame(true)
		frame.Exclude = plan.FrameExclusion(f.IntN(4))
		window := &plan.Window{Input: scan, PartitionBy: expr.List(scan.Columns[:f.IntN(2)]), OrderBy: []plan.SortKey{{Value: scan.Columns[1]}}}
		for _, name := range []string{"collect_list", "count", "mode", "approx_top_k"} {
			bound := bind(name, value.Type())
			window.Calls = append(window.Calls, plan.WindowCall{Column: f.columns.New(name, bound.Result), Function: bound, Args: []expr.Expr{value},
				Distinct: name == "count", Frame: frame, Filter: &expr.Not{Input: &expr.IsNull{Input: value}}})
		}
		rows, err := f.runWith(window, execution.Options{Threads: 1})
		if err != nil {
			t.Fatalf("seed %d: %v", f.seed, err)
		}
		for _, row := range rows {
			ranked, mode := byFrequency(row[3].([]any)), any(nil)
			if len(ranked) > 0 {
				mode = ranked[0][0]
			}
			if got, want := fmt.Sprint(row[4:]), fmt.Sprint([]any{len(ranked), mode, ranked[:min(len(ranked), 5)]}); got != want {
				t.Fatalf("seed %d: over %v got %s, want %s", f.seed, row[3], got, want)
			}
		}
	})
}

// byFrequency pairs each value with its count, from the commonest and then from the least.
func byFrequency(values []any) (ranked [][2]int64) {
	counts := map[int64]int64{}
	for _, value := range values {
		counts[value.(int64)]++
	}
	for value, count := range counts {
		ranked = append(ranked, [2]int64{value, count})
	}
	slices.SortFunc(ranked, func(a, b [2]int64) int { return cmp.Or(cmp.Compare(b[1], a[1]), cmp.Compare(a[0], b[0])) })
	return ranked
}
