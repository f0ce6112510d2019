package orc

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/digits"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/orc/layout"
	"github.com/emberhouse/emberhouse/storage/orc/stream"
)

// openDecimals reads varints that each have a scale of their own, since Hive drops trailing zeros.
func (d *decoder) openDecimals() source {
	unscaled := indexed(d, d.open(layout.Data))
	scales := indexed(d, stream.NewSmallIntegers(d.open(layout.Secondary), d.usesVersion2()))
	return func(a *vector.Arena, n int) (*vector.Vector, error) {
		scales, err := scales.Next(a, n)
		if err != nil {
			return nil, err
		}
		want := int8(d.node.Type.Scale)
		least, greatest := kernel.MinMax(scales)
		v, done, err := shortDigits(a, unscaled, d.node.Type, n)
		if err != nil || done == n && least == want && greatest == want {
			return v, err
		}
		if done == n && greatest <= want && least >= want-types.MaxInt64Precision {
			if rescaled := rescaleShort(a, v, scales, int64(want-least)); rescaled != nil {
				return rescaled, nil
			}
		}
		v = resized(a, v, 16)
		wide := vector.Stored[decimal.Int128](v)
		if err := unscaled.WideVarints(wide[done:]); err != nil {
			return nil, err
		}
		return v, rescaleWide(wide, scales, v.Type)
	}
}

// shortDigits returns n values, of which it has read those before the first that takes more than eight bytes.
func shortDigits(a *vector.Arena, unscaled *stream.Reader, t types.Type, n int) (v *vector.Vector, done int, err error) {
	v, narrow := vector.New[int32](a, t, n)
	if done, err = stream.ShortVarints(unscaled, narrow); err != nil || done == n {
		return v, done, err
	}
	v = resized(a, v, 8)
	more, err := stream.ShortVarints(unscaled, vector.Stored[int64](v)[done:])
	return v, done + more, err
}

// resized returns wider values that may be changed.
func resized(a *vector.Arena, v *vector.Vector, width int) *vector.Vector {
	v = vector.Resize(a, v, width)
	v.Bounded = false
	return v
}

// rescaleShort adds the zeros that values lack, at most some number. It returns nil unless every result surely fits 64 bits.
func rescaleShort(a *vector.Arena, v *vector.Vector, scales []int8, mostZeros int64) *vector.Vector {
	low, high, _ := vector.MeasureBounds(a, v)
	zeros, greatest := vector.Make[int8](a, v.Len), max(-low, high, 1)
	kernel.Affine(zeros, scales, -1, int8(v.Type.Scale))
	switch factor := digits.PowersOfTen[mostZeros]; {
	case v.Width == 4 && greatest <= math.MaxInt32/factor:
		addZeros(a, vector.Stored[int32](v), zeros, mostZeros)
	case greatest <= math.MaxInt64/factor:
		v = resized(a, v, 8)
		addZeros(a, vector.Stored[int64](v), zeros, mostZeros)
	default:
		return nil
	}
	return v
}

func addZeros[T int32 | int64](a *vector.Arena, values []T, zeros []int8, most int64) {
	powers, factors := vector.Make[T](a, int(most)+1), vector.Make[T](a, len(values))
	kernel.Convert(powers, digits.PowersOfTen[:most+1])
	kernel.Gather(factors, powers, zeros)
	kernel.Multiply(values, values, factors)
}

func rescaleWide(values []decimal.Int128, scales []int8, t types.Type) error {
	for i, scale := range scales {
		fits := scale >= -types.MaxPrecision && scale <= types.MaxPrecision
		if fits && scale != int8(t.Scale) {
			values[i], fits = values[i].Rescale(int(scale), int(t.Scale), decimal.HalfUp)
		}
		if !fits {
			return datafile.OutOfRange(t)
		}
	}
	return nil
}
