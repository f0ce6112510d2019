package statistic

import (
	"cmp"
	"math"
	"slices"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func bindHistogram(call *function.Call) (function.Implementation, error) {
	limit, _ := call.ConstantInt(1)
	if limit < 2 {
		return function.Implementation{}, sqlerr.New(sqlerr.DatatypeMismatch, "a histogram needs at least 2 bins")
	}
	result := types.Array(types.Struct(types.Field{Name: "x", Type: call.Args[valueArg]}, types.Field{Name: "y", Type: types.Float64}))
	return aggregate.Gather(call, result, func(c *function.Context, groups aggregate.Groups) (*vector.Vector, error) {
		bins := histogram{limit: int(limit)}
		values := groups.Args[valueArg]
		return function.Build(c, len(groups.Spans), func(out *vector.Builder, i int) error {
			bins.reset()
			for row := int(groups.Spans[i].Offset); row < int(groups.Spans[i].End()); row++ {
				if err := c.ErrAt(row); err != nil {
					return err
				}
				if values.Type.IsFloat() {
					bins.add(values.FloatAt(row))
				} else {
					bins.add(values.Int128At(row).Float64(0))
				}
			}
			return bins.appendTo(out, values.Type.IsFloat())
		})
	}), nil
}

// histogram is that of Ben-Haim and Tom-Tov (2010). Its bins are sorted, and hold decimals unscaled.
type histogram struct {
	bins  []bin
	limit int
	ties  javaRandom
}

type bin struct{ centre, count float64 }

func (h *histogram) reset() {
	const sparkSeed = 31183
	h.bins, h.ties = h.bins[:0], sparkSeed^javaMultiplier
}

func (h *histogram) add(value float64) {
	place, found := slices.BinarySearchFunc(h.bins, value, func(b bin, value float64) int { return cmp.Compare(b.centre, value) })
	if found {
		h.bins[place].count++
		return
	}
	if h.bins = slices.Insert(h.bins, place, bin{value, 1}); len(h.bins) > h.limit {
		left := h.nearestPair()
		a, b := h.bins[left], h.bins[left+1]
		count := a.count + b.count
		h.bins = slices.Replace(h.bins, left, left+2, bin{a.centre*(a.count/count) + b.centre/count*b.count, count})
	}
}

// nearestPair returns the left of the two closest bins. It draws lots among ties, the same lots as Spark.
func (h *histogram) nearestPair() (left int) {
	least, tied := h.bins[1].centre-h.bins[0].centre, 1.0
	for i := 1; i < len(h.bins)-1; i++ {
		switch gap := h.bins[i+1].centre - h.bins[i].centre; {
		case gap < least:
			left, least, tied = i, gap, 1
		case gap == least:
			if tied++; h.ties.uniform() <= 1/tied {
				left = i
			}
		}
	}
	return left
}

func (h *histogram) appendTo(out *vector.Builder, isFloat bool) error {
	if len(h.bins) == 0 {
		return function.ErrNull
	}
	fields := out.Child(0)
	for _, b := range h.bins {
		if isFloat {
			fields.Child(0).AppendFloat(b.centre)
		} else {
			centre, _ := decimal.FromFloat(math.Trunc(b.centre), decimal.Shortest, 0)
			fields.Child(0).AppendInt128(centre)
		}
		fields.Child(1).AppendFloat(b.count)
		fields.EndStruct()
	}
	out.EndList()
	return nil
}

// javaRandom is the linear congruential generator that java.util.Random specifies.
type javaRandom uint64

const javaMultiplier = 0x5DEECE66D

func (r *javaRandom) uniform() float64 {
	next := func(bits int) uint64 {
		*r = (*r*javaMultiplier + 11) & (1<<48 - 1)
		return uint64(*r) >> (48 - bits)
	}
	return float64(next(26)<<27+next(27)) / (1 << 53)
}
