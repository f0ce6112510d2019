package decimal

import (
	"math/big"
	"math/bits"
)

// MaxExponent is the greatest magnitude of an exponent that [Power] takes.
const MaxExponent = 2000

// Power raises a to a whole power, rounded half away from zero to some places, and reports whether that fits 38 digits.
// The exponent of zero is not negative.
func Power(a Int128, scale, exponent, places int) (Int128, bool) {
	if power, fits := FromInt64(1), true; exponent >= 0 && scale*exponent <= MaxDigits {
		for i := 0; fits && i < exponent; i++ {
			power, fits = power.MulChecked(a)
		}
		if fits {
			power, fits = power.Rescale(scale*exponent, places, HalfUp)
			return power, fits && power.Fits(MaxDigits)
		}
	}
	if a.IsZero() {
		return a, true
	}
	if power, isCertain := estimatePower(a.Abs(), scale, exponent, places); isCertain {
		return power.negatedIf(a.Hi < 0 && exponent%2 != 0), true
	}
	if reduced, least := a.Reduce(scale); least < scale {
		return Power(reduced, least, exponent, places)
	}
	count := big.NewInt(int64(max(exponent, -exponent)))
	above, below := new(big.Int).Exp(a.Big(), count, nil), new(big.Int).Exp(powers[scale].Big(), count, nil)
	if exponent < 0 {
		above, below = below, above
	}
	return FromRatio(above, below, places)
}

// estimatePower takes a positive number. It is certain unless the result is very large, or so near a tie that its error could decide the rounding.
func estimatePower(a Int128, scale, exponent, places int) (power Int128, isCertain bool) {
	// Each step is off by less than 2^-125, and the exponent multiplies the base's error. So 110 bits are right.
	const rightBits = 110
	base, result := longFloatOf(a).times(tenths[scale]), longFloatOf(powers[places])
	if exponent < 0 {
		base, exponent = base.reciprocal(), -exponent
	}
	for ; exponent > 0; exponent, base = exponent/2, base.times(base) {
		if exponent%2 == 1 {
			result = result.times(base)
		}
	}
	wholeBits := 128 + result.twos
	if wholeBits < -1 || wholeBits > rightBits-2 {
		return Int128{}, wholeBits < -1
	}
	whole, fraction := result.shiftedDown(-result.twos), result.shiftedDown(-result.twos-64).Lo
	doubt := uint64(1) << max(64+wholeBits-rightBits, 1)
	return whole.Add(Int128{Lo: fraction >> 63}), (fraction-doubt)>>63 == (fraction+doubt)>>63 || fraction+doubt < 2*doubt
}

// A longFloat is its 128 bits, of which the top one is set, times 2^twos. Its arithmetic rounds down.
type longFloat struct {
	twoWords
	twos int
}

var tenths = func() (table [MaxDigits + 1]longFloat) {
	for i := range table {
		table[i] = longFloatOf(powers[i]).reciprocal()
	}
	return table
}()

func longFloatOf(positive Int128) longFloat {
	high, low, twos := uint64(positive.Hi), positive.Lo, 0
	if high == 0 {
		high, low, twos = low, 0, -64
	}
	up := bits.LeadingZeros64(high)
	return longFloat{twoWords{high<<up | low>>(64-up), low << up}, twos - up}
}

func (f longFloat) times(g longFloat) longFloat {
	high, low := bits.Mul64(f.high, g.high)
	left, leftRest := bits.Mul64(f.high, g.low)
	right, rightRest := bits.Mul64(f.low, g.high)
	_, carry := bits.Add64(leftRest, rightRest, 0)
	low, carry = bits.Add64(low, left, carry)
	high += carry
	low, carry = bits.Add64(low, right, 0)
	high += carry
	up := ^high >> 63
	return longFloat{twoWords{high<<up | low>>63&up, low << up}, f.twos + g.twos + 128 - int(up)}
}

func (f longFloat) reciprocal() longFloat {
	const ones = 1<<64 - 1
	quotient, _ := wide{ones, ones, ones, ones >> 1}.dividedBy(wide{w0: f.low, w1: f.high})
	return longFloat{twoWords{quotient.w1, quotient.w0}, -255 - f.twos}
}

// shiftedDown returns the low 128 bits of what is left after dropping some. A count from -63 to -1 adds zeros.
func (w twoWords) shiftedDown(count int) Int128 {
	switch {
	case count < 0:
		return Int128{w.low << -count, int64(w.high<<-count | w.low>>(64+count))}
	case count < 64:
		return Int128{w.low>>count | w.high<<(64-count), int64(w.high >> count)}
	}
	return Int128{Lo: w.high >> (count - 64)}
}
