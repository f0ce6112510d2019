package aggregate

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// exactSum adds integers and decimals. While the bounds of its input prove that no sum can overflow
// 64 bits it adds without checks, and after that in 128.
type exactSum struct {
	state  *vector.Arena
	scale  int
	divide bool
	// wraps lets a bigint overflow, as Hive does.
	wraps bool

	totals []total
	// high has each sum's upper half, once they are needed.
	high   []int64
	isWide bool
	// magnitude is at least the absolute value of any sum.
	magnitude float64
}

type total struct{ low, count int64 }

const (
	// safeMagnitude leaves room below 2^63 for the rounding of magnitude.
	safeMagnitude = 0.99 * (1 << 63)
	// overflowed is the count of a group whose sum has passed 128 bits. It stays negative whatever is added.
	overflowed = math.MinInt64
)

func (s *exactSum) Grow(groups int) {
	if s.totals = vector.Grow(s.state, s.totals, groups); s.isWide {
		s.high = vector.Grow(s.state, s.high, groups)
	}
}

// reserve notes that sums may grow by a magnitude, and widens them if they might then overflow.
func (s *exactSum) reserve(magnitude float64) {
	if s.magnitude += magnitude; s.magnitude < safeMagnitude || s.isWide {
		return
	}
	s.isWide, s.high = true, vector.Make[int64](s.state, len(s.totals))
	for i, t := range s.totals {
		s.high[i] = t.low >> 63
	}
}

func (s *exactSum) sum(group int32) decimal.Int128 {
	if s.isWide {
		return decimal.Int128{Lo: uint64(s.totals[group].low), Hi: s.high[group]}
	}
	return decimal.FromInt64(s.totals[group].low)
}

// magnitudeOf bounds the sum of the absolute values of v.
func magnitudeOf(a *vector.Arena, v *vector.Vector) float64 {
	const looseBound = 1 << 36 // Beyond this the bounds are worth measuring.
	least, greatest, ok := v.Bounds()
	if !ok || least < -looseBound || greatest > looseBound {
		if least, greatest, ok = vector.MeasureBounds(a, v); !ok {
			return math.Inf(1)
		}
	}
	return max(-float64(least), float64(greatest)) * float64(v.Len)
}

func (s *exactSum) Add(c *function.Context, groups []int32, args []*vector.Vector) error {
	v := args[0]
	magnitude := magnitudeOf(c.Arena, v)
	s.reserve(magnitude)
	switch {
	case len(s.totals) == 1 && magnitude < safeMagnitude:
		s.addTo(0, decimal.FromInt64(sumAll(c.Arena, v)), int64(v.Len))
	case len(s.totals) == 1:
		s.addAll(vector.Read[decimal.Int128](c.Arena, v))
	case s.isWide:
		for i, value := range vector.Read[decimal.Int128](c.Arena, v) {
			s.addTo(groups[i], value, 1)
		}
	case v.Width <= 4:
		addEach(s.totals, groups, vector.Read[int32](c.Arena, v))
	default:
		addEach(s.totals, groups, vector.Read[int64](c.Arena, v))
	}
	return nil
}

// addAll is [exactSum.addTo] for the only group, whose wide sum stays in registers.
func (s *exactSum) addAll(values []decimal.Int128) {
	sum, t := s.sum(0), &s.totals[0]
	t.count += int64(len(values))
	for _, value := range values {
		before := sum
		if sum = sum.Add(value); wrapped(before, value, sum) {
			t.count = overflowed
		}
	}
	t.low, s.high[0] = sum.Int64(), sum.Hi
}

func sumAll(a *vector.Arena, v *vector.Vector) int64 {
	if v.Width <= 4 {
		return kernel.Sum(vector.Read[int32](a, v))
	}
	return kernel.Sum(vector.Read[int64](a, v))
}

func addEach[T int32 | int64](totals []total, groups []int32, values []T) {
	values = values[:len(groups)]
	for i, group := range groups {
		t := &totals[group]
		t.low += int64(values[i])
		t.count++
	}
}

func (s *exactSum) addTo(group int32, value decimal.Int128, count int64) {
	t := &s.totals[group]
	t.count += count
	if !s.isWide {
		t.low += value.Int64()
		return
	}
	before := s.sum(group)
	after := before.Add(value)
	if wrapped(before, value, after) || count < 0 {
		t.count = overflowed
	}
	t.low, s.high[group] = after.Int64(), after.Hi
}

func (s *exactSum) AddTotals(sums, counts []int64) {
	least, greatest := kernel.MinMax(sums)
	s.reserve(max(-float64(least), float64(greatest)))
	for group, sum := range sums {
		s.addTo(int32(group), decimal.FromInt64(sum), counts[group])
	}
}

// wrapped reports whether adding a and b overflowed: the sum has the sign of neither.
func wrapped(a, b, sum decimal.Int128) bool { return (a.Hi^sum.Hi)&(b.Hi^sum.Hi) < 0 }

func (s *exactSum) Merge(_ *function.Context, other function.Accumulator, from, into []int32) error {
	source := other.(*exactSum)
	magnitude := 0.0 // Of all together, since they may go to one group.
	for _, group := range from {
		magnitude += math.Abs(float64(source.totals[group].low))
	}
	if source.isWide {
		magnitude = math.Inf(1)
	}
	s.reserve(magnitude)
	for i, group := range from {
		s.addTo(into[i], source.sum(group), source.totals[group].count)
	}
	return nil
}

func (s *exactSum) Results(c *function.Context, start, n int) (*vector.Vector, error) {
	if !s.divide && !s.isWide {
		if out, ok := s.narrowSums(c, start, n); ok {
			return out, nil
		}
	}
	if c.Result.IsFloat() {
		return function.Collect(c, n, func(i int) (float64, error) {
			count := s.totals[start+i].count
			if count == 0 {
				return 0, function.ErrNull
			}
			return s.sum(int32(start+i)).Float64(s.scale) / float64(count), nil
		})
	}
	out, err := function.Collect(c, n, func(i int) (decimal.Int128, error) { return s.result(c.Result, int32(start+i)) })
	if err != nil {
		return nil, err
	}
	return vector.Narrow(c.Arena, out), nil
}

// narrowSums returns 64-bit sums, and reports whether they all fit the result's type.
func (s *exactSum) narrowSums(c *function.Context, start, n int) (*vector.Vector, bool) {
	out, sums := vector.New[int64](c.Arena, c.Result, n)
	for i, t := range s.totals[start : start+n] {
		if sums[i] = t.low; t.count == 0 {
			out.SetNull(c.Arena, i)
		}
	}
	out = vector.Narrow(c.Arena, out)
	least, greatest := c.Result.Range()
	return out, out.Min >= least && out.Max <= greatest
}

func (s *exactSum) result(result types.Type, group int32) (decimal.Int128, error) {
	value, count := s.sum(group), s.totals[group].count
	fits := count > 0
	switch {
	case count == 0:
		return value, function.ErrNull
	case fits && s.divide:
		value, fits = decimal.Divide(value, decimal.FromInt64(count), int(result.Scale)-s.scale)
	case result.IsInteger() && s.wraps:
		return decimal.FromInt64(value.Int64()), nil
	}
	if fits && (result.IsInteger() && value.IsInt64() || value.Fits(int(result.Precision))) {
		return value, nil
	}
	return value, sqlerr.New(sqlerr.NumericValueOutOfRange, "the sum or average overflows %s", result)
}
