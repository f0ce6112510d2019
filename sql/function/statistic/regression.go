package statistic

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// regressions declares the aggregates of (y, x), which skip a row where either is NULL.
func regressions() []*function.Definition {
	ofPairs := func(name, doc, want string, result formula[pairs]) *function.Definition {
		return define(function.Both(name), doc, "round(CAST("+name+"(y, x) AS decimal(9, 4)), 1)", want,
			ofDoubles(aggregate.Fold[pairs]{Add: addPairs, Combine: pairs.combine}, 2, result))
	}
	return []*function.Definition{
		ofPairs("covar_pop", "Gives the covariance of a whole population.", "12.0", covariance(ofPopulation)),
		ofPairs("covar_samp", "Gives the covariance of a sample.", "16.0", covariance(ofSample)),
		ofPairs("corr", "Gives Pearson's coefficient of correlation.", "1.0", pairs.correlation),
		ofPairs("regr_slope", "Gives the slope of the least-squares line through the points (x, y), from (y, x).", "2.0", pairs.slope),
		ofPairs("regr_intercept", "Gives the y at which the least-squares line crosses x = 0, from (y, x).", "1.0", pairs.intercept),
		ofPairs("regr_r2", "Gives the share of y's variance that the least-squares line explains, from (y, x).", "1.0", pairs.determination),
		ofPairs("regr_sxx", "Sums the squared differences of x from its mean, from (y, x).", "24.0",
			func(p pairs) (float64, bool) { return p.x.squares, p.x.count > 0 }),
		ofPairs("regr_syy", "Sums the squared differences of y from its mean, from (y, x).", "96.0",
			func(p pairs) (float64, bool) { return p.y.squares, p.x.count > 0 }),
		ofPairs("regr_sxy", "Sums the products of the differences of y and x from their means.", "48.0",
			func(p pairs) (float64, bool) { return p.products, p.x.count > 0 }),
		define(function.Both("regr_count"), "Counts the rows where neither y nor x is NULL.", "regr_count(y, x)", "4", pairExpansion("count($1, $2)")...),
		define(function.Both("regr_avgx"), "Gives the mean of x where y is not NULL, from (y, x).", "regr_avgx(y, x)", "3",
			pairExpansion("avg(CASE WHEN $1 IS NOT NULL THEN $2 END)")...),
		define(function.Both("regr_avgy"), "Gives the mean of y where x is not NULL, from (y, x).", "regr_avgy(y, x)", "7",
			pairExpansion("avg(CASE WHEN $2 IS NOT NULL THEN $1 END)")...),
	}
}

// pairExpansion declares an aggregate of two numbers in terms of others. Spark keeps a decimal one.
func pairExpansion(expansion string) []function.Overload {
	aNumber := function.Where(types.Type.IsNumeric)
	return []function.Overload{
		function.Expands(expansion, function.Params(types.Float64, types.Float64)...),
		function.Expands(expansion, aNumber, aNumber).In(types.Spark),
	}
}

// pairs has the spread of x and of y, and the sum of the products of their differences from their means.
type pairs struct {
	x, y     spread
	products float64
}

func addPairs(_ *function.Context, states []pairs, groups []int32, args []*vector.Vector) {
	ys, xs := vector.Stored[float64](args[0]), vector.Stored[float64](args[1])
	if isOneLongRun(len(states), len(ys)) {
		x, y := spreadOf(xs), spreadOf(ys)
		states[0] = states[0].combine(pairs{x, y, sumProducts(x, y, xs, ys)})
		return
	}
	for i, y := range ys {
		p := &states[groups[i]]
		fromOldX, _ := p.x.add(xs[i])
		_, fromNewY := p.y.add(y)
		p.products += fromOldX * fromNewY
	}
}

func (p pairs) combine(other pairs) pairs {
	combined := pairs{p.x.combine(other.x), p.y.combine(other.y), p.products + other.products}
	if weight := p.x.count * other.x.count; weight > 0 {
		combined.products += p.x.distance(other.x) * p.y.distance(other.y) * weight / combined.x.count
	}
	return combined
}

func covariance(correction float64) formula[pairs] {
	return func(p pairs) (float64, bool) { return p.products / (p.x.count - correction), p.x.count > correction }
}

func (p pairs) correlation() (float64, bool) {
	divisor := math.Sqrt(p.x.squares * p.y.squares)
	if divisor == 0 || math.IsInf(divisor, 0) { // The product left the range of a double, which its root need not.
		divisor = math.Sqrt(p.x.squares) * math.Sqrt(p.y.squares)
	}
	return p.products / divisor, p.x.squares != 0 && p.y.squares != 0
}

func (p pairs) slope() (float64, bool) { return p.products / p.x.squares, p.x.squares != 0 }

func (p pairs) intercept() (float64, bool) {
	slope, ok := p.slope()
	return p.y.mean() - slope*p.x.mean(), ok
}

func (p pairs) determination() (float64, bool) {
	if p.y.squares == 0 {
		return 1, p.x.squares != 0
	}
	return p.products * p.products / (p.x.squares * p.y.squares), p.x.squares != 0
}
