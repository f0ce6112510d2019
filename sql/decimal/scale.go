package decimal

import "math/bits"

// MaxDigits is the most digits that always fit an [Int128].
const MaxDigits = 38

// wordDigits is the greatest power of ten that fits a uint64.
const wordDigits = 19

var powers = func() (table [MaxDigits + 1]Int128) {
	table[0] = FromInt64(1)
	for i := 1; i < len(table); i++ {
		table[i] = table[i-1].Mul(FromInt64(10))
	}
	return table
}()

// Pow10 returns 10^n, for n from 0 to 38.
func Pow10(n int) Int128 { return powers[n] }

// Fits reports whether a has at most the given number of digits.
func (a Int128) Fits(precision int) bool {
	size, limit := a.Abs(), powers[precision]
	return uint64(size.Hi) < uint64(limit.Hi) || size.Hi == limit.Hi && size.Lo < limit.Lo
}

// Digits returns the number of digits in a. Zero has none.
func (a Int128) Digits() int {
	digits := 0
	for digits <= MaxDigits && !a.Fits(digits) {
		digits++
	}
	return digits
}

// Rounding says what becomes of digits that are dropped.
type Rounding uint8

// The rounding modes.
const (
	HalfUp   Rounding = iota // To the nearest; a tie goes away from zero.
	HalfEven                 // To the nearest; a tie goes to the even neighbour.
	Truncate                 // Towards zero.
	Floor                    // Towards negative infinity.
	Ceiling                  // Towards positive infinity.
)

// away reports whether a truncated quotient moves one step away from zero.
func (mode Rounding) away(rest, divisor uint64, negative, odd bool) bool {
	switch mode {
	case HalfUp:
		return rest >= divisor-rest
	case HalfEven:
		return rest > divisor-rest || rest == divisor-rest && odd
	case Floor:
		return rest != 0 && negative
	case Ceiling:
		return rest != 0 && !negative
	default:
		return false
	}
}

// rounded finishes a division, given the magnitudes of its quotient and remainder.
func (a Int128) rounded(rest, divisor uint64, mode Rounding, negative bool) Int128 {
	if mode.away(rest, divisor, negative, a.Lo&1 == 1) {
		a = a.Add(Int128{Lo: 1})
	}
	return a.negatedIf(negative)
}

// Rescale moves a from one scale to another, and reports whether the result fits.
// Either scale may be negative.
func (a Int128) Rescale(from, to int, mode Rounding) (Int128, bool) {
	if from == to {
		return a, true
	}
	if to > from && to-from <= MaxDigits {
		return a.MulChecked(powers[to-from])
	}
	if size := a.Abs(); from > to && from-to <= wordDigits && uint64(size.Hi) < powers[from-to].Lo { // The result fits a word.
		divisor := powers[from-to].Lo
		kept, rest := bits.Div64(uint64(size.Hi), size.Lo, divisor)
		return Int128{Lo: kept}.rounded(rest, divisor, mode, a.Hi < 0), true
	}
	return magnitude(a).shifted(to-from, mode, a.Hi < 0)
}

// shifted returns w * 10^shift with a sign, and whether it fits.
func (w wide) shifted(shift int, mode Rounding, negative bool) (Int128, bool) {
	const allDigits = 80 // A longer shift has the same outcome.
	if shift < 0 {
		return w.scaledDown(min(-shift, allDigits), mode, negative).signed(negative)
	}
	w, fitsWide := w.scaledUp(min(shift, allDigits))
	value, fits := w.signed(negative)
	return value, fits && fitsWide
}

// Reduce drops trailing zeros after the point, and returns the same number at its least scale.
func (a Int128) Reduce(scale int) (Int128, int) {
	if a.IsInt64() {
		word := a.Int64()
		for ; scale > 0 && word%10 == 0; scale-- {
			word /= 10
		}
		return FromInt64(word), scale
	}
	size := a.Abs()
	if lastDigit := (uint64(size.Hi)%10*(1<<64%10) + size.Lo%10) % 10; scale <= 0 || lastDigit != 0 {
		return a, scale
	}
	return size.overWord(10).negatedIf(a.Hi < 0).Reduce(scale - 1)
}
