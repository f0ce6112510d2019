package math

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func buckets() []*function.Definition {
	ofIntervals := function.Row4(func(x, low, high types.Duration, count int64) (int64, error) {
		return sparkBucket(magnitude(x), magnitude(low), magnitude(high), count)
	})
	return []*function.Definition{define(function.Both("width_bucket"),
		"Numbers the bucket that a value falls in, of some equal ones between two bounds or of those that an array of lower bounds starts. Below them all it gives 0.",
		"width_bucket(5.35, 0, 10, 5)", "3",
		function.Row4(sparkBucket).In(types.Spark),
		function.Row4(postgresBucket).In(types.Postgres),
		function.Vectorized(exactBuckets, function.Always(types.Int32),
			function.AnyDecimal, function.AnyDecimal, function.AnyDecimal, function.Of(types.Int32)).In(types.Postgres),
		ofIntervals.Taking(aSparkInterval, aSparkInterval, aSparkInterval, function.Of(types.Int64)),
		function.Vectorized(searchThresholds, function.Always(types.Int32), function.T, function.ArrayOf(function.T)),
	)}
}

// areOrdinary is a quick way to tell that [checkBuckets] has no objection.
func areOrdinary(x, span float64, count int64) bool {
	return count > 0 && span > 0 && span <= math.MaxFloat64 && !math.IsNaN(x)
}

// checkBuckets returns PostgreSQL's reason, if there is one, why a value has no bucket.
func checkBuckets(x, low, high float64, count int64) error {
	var problem string
	switch {
	case count <= 0:
		problem = "count must be greater than zero"
	case math.IsNaN(x) || math.IsNaN(low) || math.IsNaN(high):
		problem = "operand, lower bound, and upper bound cannot be NaN"
	case math.IsInf(low, 0) || math.IsInf(high, 0):
		problem = "lower and upper bounds must be finite"
	case low == high:
		problem = "lower bound cannot equal upper bound"
	default:
		return nil
	}
	return sqlerr.New(sqlerr.InvalidArgumentForWidthBucket, "%s", problem)
}

// bucketOf places a value, given how many whole buckets come before one that is within the bounds.
func bucketOf(x, low, high float64, count int64, before float64) int64 {
	if low > high {
		x, low, high = -x, -low, -high
	}
	switch {
	case x < low:
		return 0
	case x >= high:
		return count + 1
	}
	return min(saturate(before), count-1) + 1
}

func sparkBucket(x, low, high float64, count int64) (int64, error) {
	if !areOrdinary(x, high-low, count) && checkBuckets(x, low, high, count) != nil || count == math.MaxInt64 {
		return 0, function.ErrNull
	}
	return bucketOf(x, low, high, count, float64(count)*(x-low)/(high-low)), nil
}

func postgresBucket(x, low, high float64, count int32) (int32, error) {
	offset, span := x-low, high-low
	if !areOrdinary(x, span, int64(count)) {
		if err := checkBuckets(x, low, high, int64(count)); err != nil {
			return 0, err
		}
		if math.IsInf(span, 0) {
			offset, span = x/2-low/2, high/2-low/2
		}
	}
	bucket := bucketOf(x, low, high, int64(count), float64(count)*(offset/span))
	if bucket > math.MaxInt32 {
		return 0, cast.OutOfRange(types.Int32)
	}
	return int32(bucket), nil
}

func exactBuckets(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	a := c.Arena
	x, low, high, counts := doublesOf(a, args[0]), doublesOf(a, args[1]), doublesOf(a, args[2]), function.Arg[int32](c, args, 3)
	return function.Collect(c, n, func(i int) (int32, error) {
		if isClearOfEdges(x[i], low[i], high[i], counts[i]) {
			return postgresBucket(x[i], low[i], high[i], counts[i])
		}
		exact := func(v *vector.Vector) number { return number{v.Int128At(i), int(v.Type.Scale)} }
		return exactBucket(exact(args[0]), exact(args[1]), exact(args[2]), counts[i])
	})
}

// isClearOfEdges reports whether rounding decimals to these doubles cannot have moved a value between the bounds to another bucket.
func isClearOfEdges(x, low, high float64, count int32) bool {
	const relativeError = 0x1p-48
	perUnit := float64(count) / (high - low)
	before := (x - low) * perUnit
	return math.Abs(before-math.RoundToEven(before)) > math.Abs(perUnit)*(math.Abs(low)+math.Abs(high))*relativeError
}

// exactBucket is right on a bucket's very edge, where doubles may round to either side.
func exactBucket(x, low, high number, count int32) (int32, error) {
	scale := max(x.scale, low.scale, high.scale)
	offset, offsetFits := decimal.Sum(x.unscaled, x.scale, low.unscaled.Neg(), low.scale, scale)
	span, spanFits := decimal.Sum(high.unscaled, high.scale, low.unscaled.Neg(), low.scale, scale)
	product, productFits := offset.MulChecked(decimal.FromInt64(int64(count)))
	inside := offset.Sign() != -span.Sign() && offset.Abs().Compare(span.Abs()) < 0
	if !offsetFits || !spanFits || !productFits || !inside || count <= 0 {
		return postgresBucket(x.float(), low.float(), high.float(), count)
	}
	before, _ := decimal.Quotient(product, span, 0)
	return int32(before.Int64()) + 1, nil
}

// searchThresholds takes each step of a binary search for all rows at once.
func searchThresholds(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	a, thresholds, longest := c.Arena, list.Read(c.Arena, args[1]), int32(0)
	lows, highs, middles := vector.Zeroed[int32](a, n), vector.Make[int32](a, n), vector.Make[int32](a, n)
	for i, span := range thresholds.Spans {
		if err := c.ErrAt(i); err != nil {
			return nil, err
		}
		if thresholds.HasNull(i) {
			return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "thresholds array must not contain NULLs")
		}
		highs[i], longest = span.Len, max(longest, span.Len)
	}
	for last := int32(thresholds.Elements().Len - 1); longest > 0; longest /= 2 {
		for i, span := range thresholds.Spans {
			middles[i] = min(span.Offset+(lows[i]+highs[i])>>1, last) // A search that is over may point past the end.
		}
		for i, isBelow := range kernel.Bytes(vector.Less(a, args[0], vector.Take(a, thresholds.Elements(), middles), vector.NullsGreatest)) {
			low, high, below := lows[i], highs[i], -int32(isBelow)
			middle := (low + high) >> 1
			lows[i], highs[i] = low&below|min(middle+1, high)&^below, middle&below|high&^below
		}
	}
	return vector.Wrap(a, c.Result, lows), nil
}
