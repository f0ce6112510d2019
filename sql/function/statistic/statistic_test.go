package statistic

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// harness runs one bound aggregate over frames of rows, in each of the ways that execution does.
type harness struct {
	*testing.T
	bound   *function.Bound
	context *function.Context
	args    vector.Batch
}

func newHarness(t *testing.T, name string, overload int, args ...*vector.Vector) harness {
	call := &function.Call{Env: &function.Env{Dialect: types.Postgres}, Constants: make([]*vector.Vector, len(args))}
	for i, arg := range args {
		if call.Args = append(call.Args, arg.Type); arg.Form == vector.Constant {
			call.Constants[i], args[i] = arg.Slice(nil, 0, 1), vector.Flatten(nil, arg)
		}
	}
	definitions := Functions()
	bound, err := definitions[slices.IndexFunc(definitions, func(d *function.Definition) bool { return d.Name() == name })].Bind(overload, call)
	if err != nil {
		t.Fatal(err)
	}
	context := &function.Context{Context: t.Context(), Env: call.Env, Arena: vector.NewArena(nil), Result: bound.Result}
	return harness{t, bound, context, vector.Batch{Len: args[0].Len, Columns: args}}
}

func (h harness) accumulator(groups int) function.Accumulator {
	accumulator := h.bound.NewAccumulator(h.context.Arena)
	accumulator.Grow(groups)
	return accumulator
}

func (h harness) must(err error) {
	if err != nil {
		h.Fatal(err)
	}
}

// results returns each frame's value from two halves that are merged and, if the aggregate can, by sliding.
func (h harness) results(frames function.Frames) (results []*vector.Vector) {
	c, n := h.context, len(frames.Starts)
	merged, second := h.accumulator(n), h.accumulator(n)
	add := func(to function.Accumulator, group int, start, end int32) {
		h.must(to.Add(c, slices.Repeat([]int32{int32(group)}, int(end-start)), h.args.Slice(nil, int(start), int(end-start)).Columns))
	}
	for i, start := range frames.Starts {
		middle := start + (frames.Ends[i]-start)/3
		add(merged, i, start, middle)
		add(second, i, middle, frames.Ends[i])
	}
	h.must(merged.Merge(c, second, vector.Sequence(nil, 0, n), vector.Sequence(nil, 0, n)))
	if follower, ok := merged.(*following); ok {
		values, err := follower.OverFrames(c, []function.Frames{frames}, h.args.Columns)
		h.must(err)
		results = append(results, values)
	}
	accumulators := []function.Accumulator{merged, h.accumulator(n)}
	if sliding, ok := accumulators[1].(function.Sliding); ok {
		sliding.AddFrames(c, frames, h.args.Columns)
	} else {
		accumulators = accumulators[:1]
	}
	for _, accumulator := range accumulators {
		values, err := accumulator.Results(c, 0, n)
		h.must(err)
		results = append(results, values)
	}
	return results
}

const rows = 200

func randomFrames(random *rand.Rand) (frames function.Frames) {
	for start, end := int32(0), int32(0); end < rows; {
		frames.Starts, frames.Ends = append(frames.Starts, start), append(frames.Ends, end)
		end += random.Int32N(4)
		start = min(start+random.Int32N(3), end)
	}
	return frames
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// moment is the mean of (x - mean)^a * (y - mean)^b.
func moment(xs, ys []float64, a, b float64) float64 {
	terms := make([]float64, len(xs))
	for i := range terms {
		terms[i] = math.Pow(xs[i]-mean(xs), a) * math.Pow(ys[i]-mean(ys), b)
	}
	return mean(terms)
}

// The definitions give NaN where the aggregate gives NULL.
func TestAgainstDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	xs, ys := make([]float64, rows), make([]float64, rows)
	for i := range xs {
		xs[i], ys[i] = 1e6+float64(random.IntN(20)), random.NormFloat64()
	}
	x, y, half := vector.Wrap(nil, types.Float64, xs), vector.Wrap(nil, types.Float64, ys), vector.Repeat(nil, vector.Of(types.Float64, 0.5), 0, rows)
	for name, c := range map[string]struct {
		args       []*vector.Vector
		definition func(xs, ys []float64) float64
	}{
		"var_pop":    {[]*vector.Vector{x}, func(xs, ys []float64) float64 { return moment(xs, ys, 2, 0) }},
		"skewness":   {[]*vector.Vector{x}, func(xs, ys []float64) float64 { return moment(xs, ys, 3, 0) / math.Pow(moment(xs, ys, 2, 0), 1.5) }},
		"kurtosis":   {[]*vector.Vector{x}, func(xs, ys []float64) float64 { return moment(xs, ys, 4, 0)/math.Pow(moment(xs, ys, 2, 0), 2) - 3 }},
		"regr_slope": {[]*vector.Vector{y, x}, func(xs, ys []float64) float64 { return moment(xs, ys, 1, 1) / moment(xs, ys, 2, 0) }},
		"percentile_cont": {[]*vector.Vector{x, half}, func(xs, _ []float64) float64 {
			return mean(slices.Sorted(slices.Values(xs))[max(len(xs)-1, 0)/2 : min(len(xs)/2+1, len(xs))])
		}},
		"mode": {[]*vector.Vector{x}, func(xs, _ []float64) float64 { return mostFrequent(xs) }},
	} {
		frames := randomFrames(random)
		for _, results := range newHarness(t, name, 0, c.args...).results(frames) {
			for i, start := range frames.Starts {
				want := c.definition(xs[start:frames.Ends[i]], ys[start:frames.Ends[i]])
				if results.IsNull(i) != math.IsNaN(want) || math.Abs(results.FloatAt(i)-want) > 1e-7 {
					t.Fatalf("%s of rows %d to %d is %v, want %v", name, start, frames.Ends[i], results.Value(i), want)
				}
			}
		}
	}
}

func mostFrequent(values []float64) float64 {
	best, counts := math.NaN(), map[float64]int{}
	for _, value := range slices.Sorted(slices.Values(values)) {
		if counts[value]++; counts[value] > counts[best] {
			best = value
		}
	}
	return best
}

// Moving all values by the same amount must not change a digit of their variance.
func TestExactVariance(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, offset := range []decimal.Int128{{}, decimal.FromInt64(-500), decimal.Pow10(18), decimal.Pow10(37).Neg()} {
		small, values := make([]int64, rows), make([]decimal.Int128, rows)
		for i := range values {
			small[i] = random.Int64N(1000)
			values[i] = offset.Add(decimal.FromInt64(small[i]))
		}
		frames := randomFrames(random)
		for _, results := range newHarness(t, "var_pop", 1, vector.Wrap(nil, types.Decimal(38, 2), values)).results(frames) {
			for i, start := range frames.Starts {
				var n, sum, squares int64
				for _, value := range small[start:frames.Ends[i]] {
					n, sum, squares = n+1, sum+value, squares+value*value
				}
				if results.IsNull(i) != (n == 0) || n > 0 && results.Int128At(i).String(18) != big.NewRat(n*squares-sum*sum, n*n*100*100).FloatString(18) {
					t.Fatalf("var_pop of %v plus %s is %v", small[start:frames.Ends[i]], offset.String(0), results.Value(i))
				}
			}
		}
	}
}
