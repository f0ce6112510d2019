package decimal

import "math/bits"

// These are the operations for many rows whose right operands are words. Each reports false, and leaves out unfinished,
// unless every result has at most [MaxDigits] digits.

// MultiplyEach is [Multiply] with no shift.
func MultiplyEach(out, a []Int128, b []int64) bool {
	a, b = a[:len(out)], b[:len(out)]
	var allA, allB uint64 // They have the highest bit of any operand.
	for i := range out {
		out[i] = a[i].Mul(FromInt64(b[i]))
		allA, allB = allA|uint64(a[i].Hi^a[i].Hi>>63), allB|uint64(b[i]^b[i]>>63)
	}
	return 64+bits.Len64(allA)+bits.Len64(allB) <= safeBits
}

// safeBits is the greatest power of two that has no more than [MaxDigits] digits.
const safeBits = 126

// DivideEachByWords is [DivideEach] for divisors of one word. It also reports false if a dividend is too long once it is shifted.
func DivideEachByWords(out, a []Int128, b []int64, shift int) bool {
	if uint(shift) > MaxDigits {
		return false
	}
	power, limit := powers[shift], powers[MaxDigits-shift]
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		size, divisor := a[i].Abs(), uint64(max(b[i], -b[i]))
		if divisor == 0 || size.Hi < 0 || !size.Less(limit) {
			return false
		}
		out[i] = size.Mul(power).Add(Int128{Lo: divisor / 2}).overWord(divisor).negatedIf(a[i].Hi^b[i] < 0)
	}
	return true
}

// DivideEachBy is [DivideEach] for one divisor, and dividends no larger than size. It also reports false unless
// it can do without a division: 10^shift is whole*divisor + rest, so only a*rest is left to divide, if that fits a word.
func DivideEachBy(out []Int128, a []int64, size, divisor int64, shift int) bool {
	if uint(shift) > MaxDigits || divisor < 2 {
		return false
	}
	whole := powers[shift].overWord(uint64(divisor))
	rest, reciprocal := powers[shift].Sub(whole.Mul(FromInt64(divisor))).Int64(), ReciprocalOf(divisor)
	sizeBits := bits.Len64(uint64(size))
	if !whole.IsInt64() && sizeBits+64+bits.Len64(uint64(whole.Hi)) > safeBits || rest != 0 && sizeBits+bits.Len64(uint64(divisor)) > 62 {
		return false
	}
	if rest == 0 { // As for 100 or 1024.
		for i, value := range a[:len(out)] {
			out[i] = whole.Mul(FromInt64(value))
		}
		return true
	}
	for i, value := range a[:len(out)] {
		sign := value >> 63
		half := (divisor/2 ^ sign) - sign
		out[i] = whole.Mul(FromInt64(value)).Add(FromInt64(reciprocal.Divide(value*rest + half)))
	}
	return true
}
