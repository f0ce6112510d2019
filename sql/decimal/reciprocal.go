package decimal

import "math/bits"

// Reciprocal divides by one positive integer with a multiplication, which is several times as fast as a
// division (Granlund and Montgomery, 1994).
type Reciprocal struct {
	factor uint64
	shift  uint
}

// ReciprocalOf takes a divisor of at least two.
func ReciprocalOf(divisor int64) Reciprocal {
	shift := uint(bits.Len64(uint64(divisor-1)) - 1)
	factor, _ := bits.Div64(1<<shift, 0, uint64(divisor))
	return Reciprocal{factor + 1, shift}
}

// Divide rounds toward zero. The dividend must not be the least int64.
func (r Reciprocal) Divide(dividend int64) int64 {
	sign := dividend >> 63
	high, _ := bits.Mul64(uint64((dividend^sign)-sign), r.factor)
	return (int64(high>>(r.shift&63)) ^ sign) - sign
}
