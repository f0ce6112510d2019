package statistic

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// The arguments of a percentile.
const (
	valueArg = iota
	fractionArg
	frequencyArg
)

func percentiles() []*function.Definition {
	double, count := function.Of(types.Float64), function.Of(types.Int64)
	continuous, discrete := percentile{interpolates: true}, percentile{}
	measurable := function.Where(func(t types.Type) bool {
		return t.IsNumeric() || t.Kind >= types.KindDate && t.Kind <= types.KindInterval
	})
	return []*function.Definition{
		define(function.Both("percentile_cont"), "Gives the value at a fraction of the way through the sorted values, interpolating between two. An array of fractions gives an array.",
			"percentile_cont(0.5) WITHIN GROUP (ORDER BY x)", "2", continuous.overloads(nil, double, function.AnyInterval)...),
		define(function.Postgres("percentile_disc"), "Gives the first of the sorted values that is at or past a fraction of them. An array of fractions gives an array.",
			"percentile_disc(0.75) WITHIN GROUP (ORDER BY x)", "3", discrete.overloads(nil, aggregate.Ordered)...),
		define(function.Spark("percentile_disc"), "Gives, as a double, the first of the sorted values that is at or past a fraction of them.",
			"percentile_disc(0.75) WITHIN GROUP (ORDER BY x)", "3", discrete.overloads(nil, double, function.AnyInterval)...),
		define(function.Spark("percentile"), "Is percentile_cont with the value first. A third argument says how many times to count each row.",
			"percentile(x, array(0.5, 1))", "{2,7}", percentile{interpolates: true, weighs: true}.overloads(&count, double, function.AnyInterval)...),
		define(function.Spark("median"), "Gives the middle value, or the mean of the middle two.", "median(x)", "2",
			function.Expands("percentile($1, 0.5D)", double), function.Expands("percentile($1, 0.5D)", function.AnyInterval)),
		define(function.Spark("percentile_approx", "approx_percentile"), "Gives the first of the sorted values that is at or past a fraction of them. It is exact, whatever accuracy a third argument allows.",
			"percentile_approx(x, 0.5)", "1", discrete.overloads(new(count.Constant()), measurable, double)...),
	}
}

// percentile picks values by their place in sorted order.
type percentile struct {
	interpolates bool
	// weighs says that the last argument is each row's frequency.
	weighs     bool
	descending bool
}

// overloads declares the aggregate for each kind of value, with one fraction or an array, and perhaps a third parameter.
func (p percentile) overloads(third *function.Param, values ...function.Param) []function.Overload {
	var overloads []function.Overload
	for _, value := range values {
		for _, fractions := range function.Params(types.Float64, types.Array(types.Float64)) {
			overload := function.Overload{Params: []function.Param{value, fractions}, Bind: p.bind}
			if third != nil {
				overload.Params, overload.Optional = append(overload.Params, *third), 1
			}
			overloads = append(overloads, overload)
		}
	}
	return overloads
}

func (p percentile) bind(call *function.Call) (function.Implementation, error) {
	p.descending, p.weighs = call.Descending, p.weighs && len(call.Args) > frequencyArg
	result := call.Args[valueArg]
	switch {
	case result.Flavor == types.FlavorYearMonth && p.interpolates:
		result = types.YearMonth
	case result.Flavor == types.FlavorDayTime && p.interpolates:
		result = types.DayTime
	}
	if call.Args[fractionArg].Kind == types.KindArray {
		result = types.Array(result)
	}
	implementation := aggregate.Gather(call, result, p.finish)
	if !p.weighs && call.Constants[fractionArg] != nil {
		if isSelectable(call.Args[valueArg]) {
			implementation.NewAccumulator = p.selecting(call.Args[valueArg], call.Constants[fractionArg])
		}
		weighted := p
		weighted.weighs = true
		implementation.Weighted = aggregate.GatherWeighted(call, weighted.finish)
		implementation.NewAccumulator = overFrames(p.overFrames).besides(implementation.NewAccumulator)
	}
	return implementation, p.checkConstants(call)
}

// checkConstants refuses what is out of range even if there are no rows, as both dialects do.
func (p percentile) checkConstants(call *function.Call) error {
	state := sqlerr.NumericValueOutOfRange
	if call.Env.Dialect == types.Spark {
		state = sqlerr.DatatypeMismatch
	}
	if len(call.Args) > frequencyArg && !p.weighs {
		if accuracy, _ := call.ConstantInt(frequencyArg); accuracy <= 0 || accuracy > math.MaxInt32 {
			return sqlerr.New(state, "the accuracy must be between 1 and %d", math.MaxInt32)
		}
	}
	if call.Constants[fractionArg] == nil || call.Constants[fractionArg].IsNull(0) {
		return nil
	}
	span, fractions := fractionsAt(call.Constants[fractionArg], 0)
	for i := int(span.Offset); i < int(span.End()); i++ {
		if fraction := fractions.FloatAt(i); !fractions.IsNull(i) && !isFraction(fraction) {
			return notAFraction(state, fraction)
		}
	}
	return nil
}

func isFraction(x float64) bool { return 0 <= x && x <= 1 }

func notAFraction(state sqlerr.State, x float64) error {
	return sqlerr.New(state, "percentile value %g is not between 0 and 1", x)
}

// fractionsAt returns where a row has its fraction, or its array of them.
func fractionsAt(v *vector.Vector, row int) (vector.Span, *vector.Vector) {
	if v.Type.Kind != types.KindArray {
		return vector.Span{Offset: int32(row), Len: 1}, v
	}
	span, children := v.ListAt(row)
	return span, children[0]
}

// ranking is a group's rows in sorted order.
type ranking interface {
	count() int64
	// row returns the row that has a rank, from 0.
	row(rank int64) int
}

// appendResult adds one group's result. Its fractions are the same in all of its rows.
func (p percentile) appendResult(out *vector.Builder, args []*vector.Vector, group ranking) error {
	if group.count() == 0 {
		out.AppendNull()
		return nil
	}
	target, isArray := out, args[fractionArg].Type.Kind == types.KindArray
	if isArray {
		target = out.Child(0)
		defer out.EndList()
	}
	span, fractions := fractionsAt(args[fractionArg], group.row(0))
	for i := int(span.Offset); i < int(span.End()); i++ {
		if fractions.IsNull(i) {
			target.AppendNull()
		} else if err := p.appendValue(target, args[valueArg], group, fractions.FloatAt(i)); err != nil {
			return err
		}
	}
	return nil
}

func (p percentile) appendValue(out *vector.Builder, values *vector.Vector, group ranking, fraction float64) error {
	if !isFraction(fraction) {
		return notAFraction(sqlerr.NumericValueOutOfRange, fraction)
	}
	if !p.interpolates {
		out.AppendRow(values, group.row(max(int64(math.Ceil(fraction*float64(group.count())))-1, 0)))
		return nil
	}
	rank, share := math.Modf(fraction * float64(group.count()-1))
	low := group.row(int64(rank))
	if share == 0 {
		out.AppendRow(values, low)
		return nil
	}
	high := group.row(int64(rank) + 1)
	if values.Type.Kind == types.KindInterval {
		between, err := interpolateIntervals(values.DurationAt(low), values.DurationAt(high), share, values.Type.Flavor)
		out.AppendDuration(between)
		return err
	}
	from, to := values.FloatAt(low), values.FloatAt(high)
	if from != to {
		from += share * (to - from)
	}
	out.AppendFloat(from)
	return nil
}

func interpolateIntervals(low, high types.Duration, share float64, flavor types.Flavor) (types.Duration, error) {
	if flavor != types.Plain { // Spark's have one unit, and drop any fraction of it.
		mix := func(low, high float64) float64 { return (1-share)*low + share*high }
		return types.Duration{Months: int32(mix(float64(low.Months), float64(high.Months))), Micros: int64(mix(float64(low.Micros), float64(high.Micros)))}, nil
	}
	step, err := datetime.SubtractIntervals(high, low)
	if err == nil {
		step, err = datetime.ScaleInterval(step, share, 1)
	}
	if err != nil {
		return step, err
	}
	return datetime.AddIntervals(low, step)
}
