package math

import "math"

// A reducedNumber is 2^k * (1 + f), where 1 + f is within a factor of the root of 2 from 1. With s = f / (2 + f),
// the logarithm of 1 + f is 2s + 2s^3/3 + 2s^5/5 and so on.
type reducedNumber struct{ k, f, s float64 }

// lnOfEach is math.Log without a call for each value, and like it within one unit in the last place.
func lnOfEach(out, values []float64) {
	const halfRootOfTwo = 0x3fe6a09e667f3bcd
	var reduced [stageLength]reducedNumber
	for start := 0; start < len(values); start += stageLength {
		part, areNormal := values[start:min(start+stageLength, len(values))], true
		for i, value := range part {
			if !isPositiveNormal(value) {
				areNormal = false
			}
			bits := math.Float64bits(value)
			power := int64(bits-halfRootOfTwo) >> 52
			f := math.Float64frombits(bits-uint64(power)<<52) - 1
			reduced[i] = reducedNumber{float64(power), f, f / (2 + f)}
		}
		sumLogarithms(out[start:], reduced[:len(part)])
		for i := 0; !areNormal && i < len(part); i++ {
			if !isPositiveNormal(part[i]) {
				out[start+i] = math.Log(part[i])
			}
		}
	}
}

func isPositiveNormal(value float64) bool {
	const leastNormal, infinity = 1 << 52, 0x7ff << 52
	return math.Float64bits(value)-leastNormal < infinity-leastNormal
}

func sumLogarithms(out []float64, numbers []reducedNumber) {
	const (
		ln2High = 0x1.62e42feep-1 // Its product with k is exact.
		ln2Low  = math.Ln2 - ln2High
	)
	for i, n := range numbers {
		z, halfSquare := n.s*n.s, n.f*n.f/2
		zz := z * z
		z4 := zz * zz
		rest := z * (2.0/3 + z*(2.0/5) + zz*(2.0/7+z*(2.0/9)) + z4*(2.0/11+z*(2.0/13)+zz*(2.0/15+z*(2.0/17))+z4*(2.0/19+z*(2.0/21))))
		out[i] = n.k*ln2High - (halfSquare - (n.s*(halfSquare+rest) + n.k*ln2Low) - n.f)
	}
}
