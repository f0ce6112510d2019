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

// DivideEachBy is [DivideEach] for one divisor, and dividends no larger than size. It reports false unless
// it can do without a division: 10^shift is whole*divisor + rest, so only a*rest is left to divide, if that fits a word.
func DivideEachBy(out []Int128, a []int64, size, divisor int64, shift int) bool {
	if uint(shift) >= wordDigits || divisor < 2 || bits.Len64(uint64(size))+bits.Len64(uint64(divisor)) > 62 {
		return false
	}
	whole, rest, reciprocal := int64(powers[shift].Lo)/divisor, int64(powers[shift].Lo)%divisor, ReciprocalOf(divisor)
	for i, value := range a[:len(out)] {
		sign := value >> 63
		half := (divisor/2 ^ sign) - sign
		out[i] = Mul64(value, whole).Add(FromInt64(reciprocal.Divide(value*rest + half)))
	}
	return true
}
