package decimal

import "math/bits"

// Multiply returns a * b * 10^shift rounded half away from zero, and whether it fits.
// The shift is the result's scale less the scales of a and b.
func Multiply(a, b Int128, shift int) (Int128, bool) {
	if shift == 0 {
		return a.MulChecked(b)
	}
	w, negative := product(a, b), a.Hi^b.Hi < 0
	if shift < 0 && shift >= -wordDigits && w.w3 == 0 && w.w2 < powers[-shift].Lo/4 { // So the result is well within 128 bits.
		divisor := powers[-shift].Lo
		high, rest := bits.Div64(w.w2, w.w1, divisor)
		low, rest := bits.Div64(rest, w.w0, divisor)
		return Int128{low, int64(high)}.rounded(rest, divisor, HalfUp, negative), true
	}
	return w.shifted(shift, HalfUp, negative)
}

// Divide returns a * 10^shift / b rounded half away from zero, and whether it fits.
// The shift is the result's scale, plus that of b, less that of a. A zero divisor never fits.
func Divide(a, b Int128, shift int) (Int128, bool) { return divide(a, b, shift, HalfUp) }

// Quotient is [Divide] rounded towards zero.
func Quotient(a, b Int128, shift int) (Int128, bool) { return divide(a, b, shift, Truncate) }

func divide(a, b Int128, shift int, mode Rounding) (Int128, bool) {
	if b.IsInt64() && b.Lo != 0 && uint(shift) <= wordDigits {
		if a.IsInt64() {
			return divideWords(a.Int64(), b.Int64(), shift, mode), true
		}
		if quotient, ok := divideByWord(a, b.Int64(), shift, mode); ok {
			return quotient, true
		}
	}
	negative, divisor := a.Hi^b.Hi < 0, magnitude(b)
	// A dividend beyond 256 bits would give a quotient beyond 128.
	dividend, fits := magnitude(a).scaledUp(shift)
	if !fits || b.IsZero() {
		return Int128{}, false
	}
	quotient, rest := dividend.dividedBy(divisor)
	if shift < 0 {
		return quotient.shifted(shift, mode, negative)
	}
	if mode == HalfUp && !rest.plus(rest).less(divisor) {
		quotient = quotient.plus(wideOne)
	}
	return quotient.signed(negative)
}

// divideWords is the usual division, whose dividend is scaled up within 127 bits. The mode is HalfUp or Truncate.
func divideWords(a, b int64, shift int, mode Rounding) Int128 {
	high, low := bits.Mul64(uint64(max(a, -a)), powers[shift].Lo)
	divisor := uint64(max(b, -b))
	if mode == HalfUp { // Half the divisor carries the quotient up exactly when the rest is at least half.
		var carry uint64
		low, carry = bits.Add64(low, divisor/2, 0)
		high += carry
	}
	return Int128{low, int64(high)}.overWord(divisor).negatedIf(a^b < 0)
}

// overWord divides a magnitude, and drops the rest.
func (a Int128) overWord(divisor uint64) (quotient Int128) {
	high := uint64(a.Hi)
	if high >= divisor {
		quotient.Hi, high = int64(high/divisor), high%divisor
	}
	quotient.Lo, _ = bits.Div64(high, a.Lo, divisor)
	return quotient
}

// divideByWord is the division of an earlier quotient, which has many places. It reports false unless the result is well within 128 bits.
func divideByWord(a Int128, b int64, shift int, mode Rounding) (Int128, bool) {
	size, divisor := a.Abs(), uint64(max(b, -b))
	carried, low := bits.Mul64(size.Lo, powers[shift].Lo)
	top, middle := bits.Mul64(uint64(size.Hi), powers[shift].Lo)
	middle, carry := bits.Add64(middle, carried, 0)
	if top += carry; top >= divisor {
		return Int128{}, false
	}
	high, rest := bits.Div64(top, middle, divisor)
	low, rest = bits.Div64(rest, low, divisor)
	return Int128{low, int64(high)}.rounded(rest, divisor, mode, a.Hi^b < 0), high < 1<<62
}

// aligned returns the magnitudes of two decimals at the greater of their scales.
func aligned(a Int128, aScale int, b Int128, bScale int) (left, right wide) {
	left, _ = magnitude(a).scaledUp(bScale - aScale)
	right, _ = magnitude(b).scaledUp(aScale - bScale)
	return left, right
}

// Remainder returns what is left of a after taking out whole multiples of b, which is not zero.
// It has the sign of a and the greater of the two scales, and always fits.
func Remainder(a Int128, aScale int, b Int128, bScale int) Int128 {
	rest, divisor := aligned(a, aScale, b, bScale)
	if !rest.less(divisor) { // So the divisor fits 128 bits: at most one side was scaled up.
		_, rest = rest.dividedBy(divisor)
	}
	remainder, _ := rest.signed(a.Hi < 0)
	return remainder
}

// Sum returns a + b at the given scale, rounded half away from zero, and whether it fits.
func Sum(a Int128, aScale int, b Int128, bScale, scale int) (Int128, bool) {
	if scale >= max(aScale, bScale) {
		left, leftFits := a.Rescale(aScale, scale, HalfUp)
		right, rightFits := b.Rescale(bScale, scale, HalfUp)
		if leftFits && rightFits {
			return left.AddChecked(right)
		}
	}
	left, right := aligned(a, aScale, b, bScale)
	negative := a.Hi < 0
	if left.less(right) {
		left, right, negative = right, left, b.Hi < 0
	}
	total := left.plus(right)
	if a.Hi^b.Hi < 0 {
		total, _ = left.minus(right)
	}
	return total.shifted(scale-max(aScale, bScale), HalfUp, negative)
}

// Compare orders two decimals of any scales.
func Compare(a Int128, aScale int, b Int128, bScale int) int {
	if aScale == bScale || a.Sign() != b.Sign() {
		return a.Compare(b)
	}
	switch left, right := aligned(a, aScale, b, bScale); {
	case left == right:
		return 0
	case left.less(right):
		return -a.Sign()
	}
	return a.Sign()
}
