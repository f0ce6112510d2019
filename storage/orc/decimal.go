package orc

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/orc/layout"
	"github.com/emberhouse/emberhouse/storage/orc/stream"
)

// openDecimals reads varints that each have a scale of their own, since Hive drops trailing zeros.
func (d *decoder) openDecimals() source {
	digits := indexed(d, d.open(layout.Data))
	scales := indexed(d, d.openIntegers(layout.Secondary, stream.Signed))
	return func(a *vector.Arena, n int) (*vector.Vector, error) {
		scales, err := scales.Next(a, n)
		if err != nil {
			return nil, err
		}
		want := int64(d.node.Type.Scale)
		least, greatest := kernel.MinMax(scales)
		v, done, err := shortDigits(a, digits, d.node.Type, n)
		if err != nil || done == n && least == want && greatest == want {
			return v, err
		}
		if v = resized(a, v, 8); done == n && rescaleShort(vector.Stored[int64](v), scales, least, greatest, want) {
			return v, nil
		}
		v = resized(a, v, 16)
		wide := vector.Stored[decimal.Int128](v)
		if err := digits.WideVarints(wide[done:]); err != nil {
			return nil, err
		}
		return v, rescaleWide(wide, scales, v.Type)
	}
}

// shortDigits returns n values, of which it has read those before the first that takes more than eight bytes.
func shortDigits(a *vector.Arena, digits *stream.Reader, t types.Type, n int) (v *vector.Vector, done int, err error) {
	v, narrow := vector.New[int32](a, t, n)
	if done, err = stream.ShortVarints(digits, narrow); err != nil || done == n {
		return v, done, err
	}
	v = resized(a, v, 8)
	more, err := stream.ShortVarints(digits, vector.Stored[int64](v)[done:])
	return v, done + more, err
}

// resized returns wider values that may be changed.
func resized(a *vector.Arena, v *vector.Vector, width int) *vector.Vector {
	v = vector.Resize(a, v, width)
	v.Bounded = false
	return v
}

// rescaleShort reports false, and changes nothing, unless every result surely fits 64 bits.
// It is given the bounds of the scales.
func rescaleShort(values, scales []int64, least, greatest, want int64) bool {
	if greatest > want || least < want-types.MaxInt64Precision {
		return false
	}
	var powers [32]int64
	for i := range want - least + 1 {
		powers[i] = decimal.Pow10(int(i)).Int64()
	}
	if low, high := kernel.MinMax(values); max(-low, high) > math.MaxInt64/powers[want-least] {
		return false
	}
	for i, scale := range scales[:len(values)] {
		values[i] *= powers[(want-scale)&31]
	}
	return true
}

func rescaleWide(values []decimal.Int128, scales []int64, t types.Type) error {
	for i, scale := range scales {
		fits := scale >= -types.MaxPrecision && scale <= types.MaxPrecision
		if fits && scale != int64(t.Scale) {
			values[i], fits = values[i].Rescale(int(scale), int(t.Scale), decimal.HalfUp)
		}
		if !fits {
			return datafile.OutOfRange(t)
		}
	}
	return nil
}
