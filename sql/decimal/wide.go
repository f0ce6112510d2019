package decimal

import "math/bits"

// wide is an unsigned 256-bit magnitude, least significant word first. Unlike an array, a struct stays in registers.
type wide struct{ w0, w1, w2, w3 uint64 }

var wideOne = wide{w0: 1}

func magnitude(a Int128) wide {
	a = a.Abs()
	return wide{w0: a.Lo, w1: uint64(a.Hi)}
}

// signed gives w a sign, and reports whether it fits 127 bits.
func (w wide) signed(negative bool) (Int128, bool) {
	value := Int128{w.w0, int64(w.w1)}
	fits := w.w2|w.w3 == 0 && value.Hi >= 0
	if negative {
		value = value.Neg()
	}
	return value, fits
}

// product returns the magnitude of a * b.
func product(a, b Int128) wide {
	a, b = a.Abs(), b.Abs()
	second, first := bits.Mul64(a.Lo, b.Lo)
	fourth, third := bits.Mul64(uint64(a.Hi), uint64(b.Hi))
	// Both high words are at most 2^63, so the sum of the cross products fits 128 bits.
	leftHigh, leftLow := bits.Mul64(uint64(a.Hi), b.Lo)
	rightHigh, rightLow := bits.Mul64(a.Lo, uint64(b.Hi))
	cross := Int128{leftLow, int64(leftHigh)}.Add(Int128{rightLow, int64(rightHigh)})
	second, carry := bits.Add64(second, cross.Lo, 0)
	third, carry = bits.Add64(third, uint64(cross.Hi), carry)
	return wide{first, second, third, fourth + carry}
}

func (w wide) plus(v wide) wide {
	w0, carry := bits.Add64(w.w0, v.w0, 0)
	w1, carry := bits.Add64(w.w1, v.w1, carry)
	w2, carry := bits.Add64(w.w2, v.w2, carry)
	return wide{w0, w1, w2, w.w3 + v.w3 + carry}
}

// minus returns w - v, and whether v was the greater.
func (w wide) minus(v wide) (difference wide, borrowed bool) {
	w0, borrow := bits.Sub64(w.w0, v.w0, 0)
	w1, borrow := bits.Sub64(w.w1, v.w1, borrow)
	w2, borrow := bits.Sub64(w.w2, v.w2, borrow)
	w3, borrow := bits.Sub64(w.w3, v.w3, borrow)
	return wide{w0, w1, w2, w3}, borrow != 0
}

func (w wide) less(v wide) bool {
	_, borrowed := w.minus(v)
	return borrowed
}

// times returns w * factor, and the word that is carried out of it.
func (w wide) times(factor uint64) (low wide, carry uint64) {
	carry, low.w0 = bits.Mul64(w.w0, factor)
	carry, low.w1 = multiplyAdd(w.w1, factor, carry)
	carry, low.w2 = multiplyAdd(w.w2, factor, carry)
	carry, low.w3 = multiplyAdd(w.w3, factor, carry)
	return low, carry
}

func multiplyAdd(a, b, addend uint64) (high, low uint64) {
	high, low = bits.Mul64(a, b)
	low, carry := bits.Add64(low, addend, 0)
	return high + carry, low
}

// scaledUp returns w * 10^digits, and whether it fits.
func (w wide) scaledUp(digits int) (wide, bool) {
	for ; digits > 0; digits -= wordDigits {
		var carry uint64
		if w, carry = w.times(powers[min(digits, wordDigits)].Lo); carry != 0 {
			return w, false
		}
	}
	return w, true
}

// scaledDown returns w / 10^digits, rounded as a number of the given sign.
func (w wide) scaledDown(digits int, mode Rounding, negative bool) wide {
	var below uint64 // Not zero if any digit dropped in an earlier step was.
	for ; digits > wordDigits; digits -= wordDigits {
		var rest uint64
		w, rest = w.dividedByWord(powers[wordDigits].Lo)
		below |= rest
	}
	divisor := powers[digits].Lo
	w, rest := w.dividedByWord(divisor)
	if below != 0 && (rest == 0 || rest == divisor/2) {
		rest++ // Neither exact nor a tie.
	}
	if mode.away(rest, divisor, negative, w.w0&1 == 1) {
		return w.plus(wideOne)
	}
	return w
}

func (w wide) dividedByWord(divisor uint64) (quotient wide, rest uint64) {
	quotient.w3, rest = digitByWord(0, w.w3, divisor)
	quotient.w2, rest = digitByWord(rest, w.w2, divisor)
	quotient.w1, rest = digitByWord(rest, w.w1, divisor)
	quotient.w0, rest = digitByWord(rest, w.w0, divisor)
	return quotient, rest
}

// digitByWord is a step of long division: it brings down the next word.
func digitByWord(rest, next, divisor uint64) (digit, newRest uint64) {
	if rest == 0 && next < divisor {
		return 0, next
	}
	return bits.Div64(rest, next, divisor)
}

// dividedBy is long division by a divisor of at most 128 bits (Knuth, algorithm 4.3.1 D).
func (w wide) dividedBy(divisor wide) (quotient, rest wide) {
	if divisor.w1 == 0 {
		quotient, rest.w0 = w.dividedByWord(divisor.w0)
		return quotient, rest
	}
	// Both are scaled so that the divisor's top bit is set.
	shift := uint(bits.LeadingZeros64(divisor.w1)) & 63
	divisor, _ = divisor.times(1 << shift)
	w, top := w.times(1 << shift)
	by, left := twoWords{divisor.w1, divisor.w0}, twoWords{top, w.w3}
	quotient.w2, left = digitByTwoWords(left, w.w2, by)
	quotient.w1, left = digitByTwoWords(left, w.w1, by)
	quotient.w0, left = digitByTwoWords(left, w.w0, by)
	return quotient, wide{w0: left.low>>shift | left.high<<(64-shift), w1: left.high >> shift}
}

type twoWords struct{ high, low uint64 }

// digitByTwoWords is [digitByWord] for a divisor whose top bit is set.
func digitByTwoWords(rest twoWords, next uint64, divisor twoWords) (digit uint64, newRest twoWords) {
	if rest.high == 0 && rest.low < divisor.high {
		return 0, twoWords{rest.low, next}
	}
	// Dividing by the leading word alone guesses a digit that is at most two too high.
	if digit = ^uint64(0); rest.high < divisor.high {
		digit, _ = bits.Div64(rest.high, rest.low, divisor.high)
	}
	whole := wide{w0: divisor.low, w1: divisor.high}
	taken, _ := whole.times(digit)
	left, _ := wide{w0: next, w1: rest.low, w2: rest.high}.minus(taken)
	for ; left.w3 != 0; digit-- {
		left = left.plus(whole)
	}
	return digit, twoWords{left.w1, left.w0}
}
