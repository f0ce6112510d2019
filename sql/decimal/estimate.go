package decimal

import "math"

// This file divides without a long division. Floats guess the leading 49 bits of a quotient. What the guess leaves of the
// dividend is small, so 128 bits that wrap hold it exactly, and floats divide that to give the other bits and a fraction.
// Each step has a loop of its own, since a processor overlaps the rows of short loops better.

// DivideEach is [Divide] for many rows. It reports false, and leaves out unfinished, unless every result has at most [MaxDigits] digits.
func DivideEach(out, a, b []Int128, shift int) bool {
	if uint(shift) > MaxDigits {
		return false
	}
	var reciprocals, corrections [256]float64
	for power := powers[shift]; len(out) > 0; {
		n := min(len(out), len(reciprocals))
		guessQuotients(out[:n], reciprocals[:], a, b, power)
		findCorrections(corrections[:n], reciprocals[:], out, a, b, power)
		for i := correctWhileCertain(out[:n], corrections[:]); i < n; i += 1 + correctWhileCertain(out[i+1:n], corrections[i+1:]) {
			var fits bool
			if out[i], fits = Divide(a[i], b[i], shift); !fits || !out[i].Fits(MaxDigits) {
				return false
			}
		}
		out, a, b = out[n:], a[n:], b[n:]
	}
	return true
}

// guessQuotients also gives each divisor's reciprocal, or NaN for a row whose numbers are too large.
func guessQuotients(guesses []Int128, reciprocals []float64, a, b []Int128, power Int128) {
	// The errors of three conversions and three operations add up to 9 parts in 2^53, so a guess is off by less than
	// one in 2^49. Within these limits it leaves less than 2^125 and one divisor, which fits.
	const dividendLimit, operandLimit, quotientLimit = 0x1p174, 0x1p126, 0x1p98
	roughPower := power.roughly()
	limit := min(dividendLimit, operandLimit*roughPower)
	a, b, reciprocals = a[:len(guesses)], b[:len(guesses)], reciprocals[:len(guesses)]
	for i := range guesses {
		dividend, divisor := a[i].roughly()*roughPower, b[i].roughly()
		reciprocal := 1 / divisor
		quotient := dividend * reciprocal // A zero divisor makes it an infinity or NaN, which is below nothing.
		guesses[i], reciprocals[i] = wholePartOf(quotient), reciprocal
		if !isBelow(dividend, limit) || !isBelow(divisor, operandLimit) || !isBelow(quotient, quotientLimit) {
			reciprocals[i] = math.NaN()
		}
	}
}

// findCorrections gives what each guess lacks.
func findCorrections(corrections, reciprocals []float64, guesses, a, b []Int128, power Int128) {
	n := len(corrections)
	reciprocals, guesses, a, b = reciprocals[:n], guesses[:n], a[:n], b[:n]
	for i := range corrections {
		corrections[i] = a[i].Mul(power).Sub(guesses[i].Mul(b[i])).roughly() * reciprocals[i]
	}
}

// correctWhileCertain stops at a NaN, or a fraction so near a half that its error could decide the rounding.
// It returns how many rows it did.
func correctWhileCertain(guesses []Int128, corrections []float64) int {
	const relativeError = 0x1p-50 // Two conversions and two operations make at most 6 parts in 2^53.
	for i, correction := range corrections[:len(guesses)] {
		rounded := math.RoundToEven(correction)
		if isCertain := math.Abs(correction-rounded)+math.Abs(correction)*relativeError < 0.5; !isCertain {
			return i
		}
		guesses[i] = guesses[i].Add(FromInt64(int64(rounded)))
	}
	return len(guesses)
}

// isBelow compares magnitudes.
func isBelow(value, limit float64) bool { return value*value < limit*limit }

// roughly is a to two parts in 2^53, except that the greatest 2^63 values change their sign.
// It reads the low word as signed, which processors convert in one step.
func (a Int128) roughly() float64 {
	return float64(a.Hi+int64(a.Lo>>63))*0x1p64 + float64(int64(a.Lo))
}

// wholePartOf takes a magnitude below 2^126.
func wholePartOf(value float64) Int128 {
	high := int64(value * 0x1p-63)
	return Int128{uint64(high) << 63, high >> 1}.Add(FromInt64(int64(value - float64(high)*0x1p63)))
}
