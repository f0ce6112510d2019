package sparksql

import (
	"sync"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/types"
)

var aggregates = sync.OnceValue(func() forms {
	f := forms{}
	f.same(both, "count", "any, any*")
	f.same(both, "min max", "scalar")
	f.same(both, "min_by max_by", "any, scalar")
	f.same(both, "bool_and bool_or", "boolean")
	f.same(both, "bit_and bit_or bit_xor", "integer")
	f.same(both, "first_value last_value", "any, boolean!?")
	f.same(spark, "any_value", "any, boolean!?")
	f.same(both, "collect_list", "any")
	f.same(both, "var_samp var_pop stddev_samp stddev_pop skewness kurtosis", "double")
	f.same(both, "covar_pop covar_samp", "double, double")
	f.same(spark, "percentile", "number, double!")
	return f
})

// ranks are the window functions that take no frame.
var ranks = sync.OnceValue(func() forms {
	f := forms{}
	f.same(both, "row_number rank dense_rank percent_rank cume_dist", "")
	f.same(both, "lag lead", "any, int!?, any?")
	f.same(both, "ntile", "int!")
	return f
})

// aggregate writes an aggregate or a window function.
func (d Dialect) aggregate(call printer.Call) string {
	f := call.Function
	if call.OrderBy != "" || f.Variant.IgnoreNulls || f.ErrorsAreNull && !d.lenient || call.Kind == function.Window && (call.Distinct || call.Filter != "") {
		return ""
	}
	switch {
	case ranks()[f.Name] != nil:
		if call.Frame = ""; f.Name == "ntile" && fits("int!", call.Args) && call.Args[0].Constant().IntAt(0) <= 0 {
			return ""
		}
		return listed(ranks()[f.Name], call)
	case f.Name == "count" && len(call.Args) == 0:
		return call.Apply("count", "1")
	case f.Name == "sum" && fits("number", call.Args):
		return sum(call, f.Result)
	case f.Name == "avg" && fits("number", call.Args):
		total := types.Decimal(types.MaxPrecision, int(call.Args[0].Type().Scale))
		return mean(sum(call, total), total, call.Apply("count", call.Args[0].SQL), f.Result)
	}
	return listed(aggregates()[f.Name], call)
}

// sum adds bigints as decimals if the result is one. Smaller integers cannot overflow a bigint in under four billion rows.
func sum(call printer.Call, result types.Type) string {
	value := call.Args[0]
	if value.Type().Kind == types.KindInt64 && result.Kind == types.KindDecimal {
		return call.Apply("sum", As(value.SQL, cast.AsDecimal(types.Int64)))
	}
	return call.Apply("sum", value.SQL)
}
