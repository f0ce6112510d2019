package statistic

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/types"
)

func frequencies() []*function.Definition {
	count := function.Of(types.Int32).Constant()
	return []*function.Definition{
		define(function.Both("mode"), "Gives the most frequent value. Of several, it gives the first in sorted order.", "mode() WITHIN GROUP (ORDER BY x)", "1",
			function.Overload{Params: []function.Param{aggregate.Ordered, function.Of(types.Bool).Constant()}, Optional: 1, Bind: bindMode}.LongerInSpark()...),
		define(function.Spark("approx_top_k"), "Lists the most frequent values, by default five, each as an item and its count. It is exact, whatever a third argument allows.",
			"approx_top_k(x, 1)", `[{"item": 1, "count": 2}]`,
			function.Overload{Params: []function.Param{aggregate.Ordered, count, count}, Optional: 2, Bind: bindTopValues}),
		define(function.Spark("approx_count_distinct"), "Counts the different values that are not NULL. It is exact, whatever error a second argument allows.",
			"approx_count_distinct(x)", "3",
			function.Expands("count(DISTINCT $1)", function.Any), function.Expands("count(DISTINCT $1)", function.Any, function.Of(types.Float64).Constant())),
		define(function.Spark("histogram_numeric"), "Sums up numbers in at most so many bins, each a centre x and a count y. The nearest two are merged to make room.",
			"histogram_numeric(x, 2)[1].x", "7",
			function.Overload{Params: []function.Param{function.Where(types.Type.IsNumeric), count}, Bind: bindHistogram}),
	}
}
