package vector

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Ranked returns values that are quicker to compare, in the same order: floats as their [kernel.FloatRank],
// intervals as microseconds and jsonb as binary keys. It returns any other vector as it is.
func Ranked(a *Arena, v *Vector) *Vector {
	if !v.Type.IsFloat() && v.Type.Kind != types.KindJSONB && v.Type.Kind != types.KindInterval {
		return v
	}
	if v.Form == Constant {
		return Repeat(a, Ranked(a, Flatten(a, v.Slice(a, 0, 1))), 0, v.Len)
	}
	switch v = Flatten(a, v); v.Type.Kind {
	case types.KindJSONB:
		return rankDocuments(a, v)
	case types.KindInterval:
		return rankIntervals(a, v)
	}
	out, ranks := New[int64](a, types.Int64, v.Len)
	out.Nulls = v.Nulls
	if v.Width == 4 {
		kernel.RankFloats(ranks, Stored[float32](v))
	} else {
		kernel.RankFloats(ranks, Stored[float64](v))
	}
	return out
}

func intervalRank(d types.Duration) decimal.Int128 {
	return decimal.Mul64(int64(d.Months)*types.DaysPerMonth+int64(d.Days), types.MicrosPerDay).Add(decimal.FromInt64(d.Micros))
}

func rankIntervals(a *Arena, v *Vector) *Vector {
	out, ranks := New[decimal.Int128](a, types.Decimal(types.MaxPrecision, 0), v.Len)
	for i, d := range Stored[types.Duration](v) {
		ranks[i] = intervalRank(d)
	}
	out.Nulls = v.Nulls
	return Narrow(a, out)
}

func rankDocuments(a *Arena, v *Vector) *Vector {
	keys := NewBuilder(a, types.Binary, v.Len)
	var key []byte
	for row := range v.Len {
		if v.IsNull(row) {
			keys.AppendNull()
			continue
		}
		key = jsontext.AppendKey(key[:0], AsBytes(v.StringAt(row)))
		keys.AppendBytes(key)
	}
	return keys.Vector()
}

// FloatOfRank undoes [kernel.FloatRank].
func FloatOfRank(rank int64) float64 {
	if rank < 0 {
		return -math.Float64frombits(uint64(-rank))
	}
	return math.Float64frombits(uint64(rank))
}
