package decimal

import (
	"math"
	"math/bits"
	"strconv"
)

// The integers and powers of ten that a float64 holds exactly.
const (
	maxExactInteger = 1 << 53
	maxExactPower   = 22
)

// Float64 returns the float nearest to a at the given scale.
func (a Int128) Float64(scale int) float64 {
	if size := a.Abs(); size.Hi == 0 && size.Lo <= maxExactInteger && scale <= maxExactPower {
		return float64(a.Int64()) / math.Pow10(scale) // One division of exact values rounds correctly.
	}
	if scale <= wordDigits {
		return math.Copysign(ratio(a.Abs(), powers[scale].Lo), float64(a.Hi))
	}
	var buffer [48]byte
	nearest, _ := strconv.ParseFloat(string(a.AppendTrimmed(buffer[:0], scale)), 64)
	return nearest
}

// ratio divides to at least 63 bits, of which the last stands for all that follow, so that converting them rounds once.
func ratio(dividend Int128, divisor uint64) float64 {
	high, low, exponent := uint64(dividend.Hi), dividend.Lo, 0
	if high>>62 != 0 {
		high, low, exponent = high>>2, high<<62|low>>2|min(low&3, 1), 2
	} else if high == 0 {
		high, low, exponent = low>>2, low<<62, -62
	}
	left, up := bits.LeadingZeros64(high)-1, bits.LeadingZeros64(divisor)
	quotient, rest := bits.Div64(high<<left|low>>(64-left), low<<left, divisor<<up)
	const bias, fractionBits = 1023, 52
	return float64(quotient|min(rest, 1)) * math.Float64frombits(uint64(bias+exponent+up-left)<<fractionBits)
}

// Shortest asks [FromFloat] for the fewest digits that identify a float64, as Spark does.
const Shortest = 0

// FromFloat rounds f to some significant digits, then half away from zero to the given scale.
// It fails for NaN, the infinities and results beyond 38 digits.
func FromFloat(f float64, significant, scale int) (Int128, bool) {
	// Away from a tie the digits far to the right cannot matter, so no text is needed.
	if scale <= maxExactPower && (significant == Shortest || significant >= 15) {
		if scaled := f * math.Pow10(scale); math.Abs(scaled) < 1e12 {
			if nearest := math.RoundToEven(scaled); math.Abs(scaled-nearest) < 0.49 {
				return FromInt64(int64(nearest)), true
			}
		}
	}
	if value := [1]Int128{}; fromOrdinaryFloats(value[:], []float64{f}, significant, scale) == 1 {
		return value[0], true
	}
	var buffer [32]byte
	value, err := Parse(strconv.AppendFloat(buffer[:0], f, 'e', significant-1, 64), scale)
	return value, err == nil
}

// FromFloats is [FromFloat] for each value until one fails. It returns how many it did.
func FromFloats(out []Int128, values []float64, significant, scale int) (done int) {
	for ; ; done++ {
		done += fromOrdinaryFloats(out[done:], values[done:], significant, scale)
		if done == len(values) || math.IsNaN(values[done]) {
			return done
		}
		var fits bool
		if out[done], fits = FromFloat(values[done], significant, scale); !fits {
			return done
		}
	}
}

// fromOrdinaryFloats finds the digits that printing would with one product of two words. It stops at a value for which
// that is not enough, and returns how many it did.
func fromOrdinaryFloats(out []Int128, values []float64, significant, scale int) int {
	const fractionBits, bias, mostDigits = 52, 1023, 17
	if significant == Shortest || significant > mostDigits {
		return 0
	}
	out, limit := out[:len(values)], powers[significant].Lo
	for i, value := range values {
		word := math.Float64bits(value)
		mantissa, twos := word&(1<<fractionBits-1)|1<<fractionBits, int(word<<1>>(fractionBits+1))-bias
		// 78913 / 2^18 is the logarithm of 2. The count of places that it gives is right, or one too many.
		places, whole, fraction := significant-twos*78913>>18, limit, uint64(0)
		for whole >= limit {
			places--
			dropped := fractionBits - twos - places // 10^places is 5^places * 2^places.
			if uint(places) >= uint(len(powersOfFive)) || uint(dropped-1) >= 63 {
				return i
			}
			high, low := bits.Mul64(mantissa, powersOfFive[places])
			whole, fraction = high<<(-dropped&63)|low>>(dropped&63), low<<(-dropped&63)
		}
		_, up := bits.Add64(fraction, 1<<63-1, whole&1) // A tie goes to the even neighbour.
		sign := int64(word) >> 63
		switch digits, shift := (int64(whole+up)^sign)-sign, scale-places; {
		case uint(shift) < wordDigits:
			out[i] = Mul64(digits, powers[shift].Int64())
		case uint(-shift) < wordDigits:
			unit := powers[-shift].Int64()
			out[i] = FromInt64((digits + (unit/2 ^ sign) - sign) / unit)
		default:
			return i
		}
	}
	return len(values)
}

// powersOfFive has those that fit a word.
var powersOfFive = func() (table [28]uint64) {
	table[0] = 1
	for i := 1; i < len(table); i++ {
		table[i] = 5 * table[i-1]
	}
	return table
}()
