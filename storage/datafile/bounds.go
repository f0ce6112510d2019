package datafile

import (
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Bounds returns two rows: the least and the greatest of some flat values, none of them NULL. Any NaN makes both NaN.
func Bounds(a *vector.Arena, values *vector.Vector) *vector.Vector {
	bounds := vector.NewBuilder(a, values.Type, 2)
	if values.Type.IsFloat() {
		least, greatest := floatBounds(values)
		bounds.AppendFloat(least)
		bounds.AppendFloat(greatest)
		return bounds.Vector()
	}
	if values.Type.Layout() == types.LayoutBytes {
		least, greatest := StringBounds(vector.ReadStrings(a, values))
		bounds.AppendString(least)
		bounds.AppendString(greatest)
		return bounds.Vector()
	}
	if values.Type.Layout() == types.LayoutInteger {
		if least, greatest, ok := vector.MeasureBounds(a, values); ok {
			bounds.AppendInt(least)
			bounds.AppendInt(greatest)
			return bounds.Vector()
		}
	}
	least, greatest := 0, 0
	for row := range values.Len {
		if vector.Compare(values, row, values, least, vector.NullsLeast) < 0 {
			least = row
		} else if vector.Compare(values, row, values, greatest, vector.NullsLeast) > 0 {
			greatest = row
		}
	}
	return vector.Take(a, values, []int32{int32(least), int32(greatest)})
}

// floatBounds widens a bound of zero to cover both zeros, as Parquet asks.
func floatBounds(values *vector.Vector) (least, greatest float64) {
	if values.Width == 4 {
		singles := vector.Stored[float32](values)
		least, greatest = float64(slices.Min(singles)), float64(slices.Max(singles))
	} else {
		least, greatest = slices.Min(vector.Stored[float64](values)), slices.Max(vector.Stored[float64](values))
	}
	if least == 0 {
		least = math.Copysign(0, -1)
	}
	if greatest == 0 {
		greatest = 0
	}
	return least, greatest
}

// StringBounds returns the least and the greatest of at least one string.
func StringBounds(strings vector.Strings) (least, greatest string) {
	least, greatest = strings.At(0), strings.At(0)
	low := bits.ReverseBytes32(strings.Views[0].Prefix)
	high := low
	for i := range strings.Views {
		prefix := bits.ReverseBytes32(strings.Views[i].Prefix)
		if prefix <= low && strings.At(i) < least {
			least, low = strings.At(i), prefix
		}
		if prefix >= high && strings.At(i) > greatest {
			greatest, high = strings.At(i), prefix
		}
	}
	return least, greatest
}

// ShortenDown returns a string of at most size bytes that is not above s, and splits no character.
func ShortenDown(s string, size int) []byte {
	end := min(len(s), size)
	for end > 0 && end < len(s) && !utf8.RuneStart(s[end]) {
		end--
	}
	return append([]byte{}, s[:end]...)
}

// ShortenUp returns a string of at most size bytes that is not below s, by raising one of its ASCII characters.
func ShortenUp(s string, size int) (short []byte, ok bool) {
	if short = ShortenDown(s, size); len(short) == len(s) {
		return short, true
	}
	for i, b := range slices.Backward(short) {
		if b < utf8.RuneSelf-1 {
			return append(short[:i], b+1), true
		}
	}
	return nil, false
}
