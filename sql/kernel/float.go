package kernel

import "math"

// Float is either floating-point type.
type Float interface{ float32 | float64 }

// AddFloats sets out[i] to a[i] + b[i].
func AddFloats[T Float](out, a, b []T) {
	for i := pairwise(active.addFloats[width[T]()], out, a, b); i < len(a); i++ {
		out[i] = a[i] + b[i]
	}
}

// SubtractFloats sets out[i] to a[i] - b[i].
func SubtractFloats[T Float](out, a, b []T) {
	for i := pairwise(active.subtractFloats[width[T]()], out, a, b); i < len(a); i++ {
		out[i] = a[i] - b[i]
	}
}

// MultiplyFloats sets out[i] to a[i] * b[i].
func MultiplyFloats[T Float](out, a, b []T) {
	for i := pairwise(active.multiplyFloats[width[T]()], out, a, b); i < len(a); i++ {
		out[i] = a[i] * b[i]
	}
}

// DivideFloats sets out[i] to a[i] / b[i].
func DivideFloats[T Float](out, a, b []T) {
	for i := pairwise(active.divideFloats[width[T]()], out, a, b); i < len(a); i++ {
		out[i] = a[i] / b[i]
	}
}

// ToFloats sets out[i] to values[i] / divisor.
func ToFloats(out []float64, values []int32, divisor float64) {
	out = out[:len(values)]
	in := &operands{out: start(out), a: start(values), x: int64(math.Float64bits(divisor))}
	for i := active.toFloats.run(len(values), in); i < len(values); i++ {
		out[i] = float64(values[i]) / divisor
	}
}

// FloatRank maps a float to an integer of the same SQL order: -0 equals 0, and NaN is greatest.
func FloatRank(value float64) int64 {
	if math.IsNaN(value) {
		return math.MaxInt64
	}
	bits := int64(math.Float64bits(value))
	sign := bits >> 63
	return (bits&math.MaxInt64 ^ sign) - sign
}

// RankFloats sets out[i] to the [FloatRank] of values[i].
func RankFloats[T Float](out []int64, values []T) {
	out = out[:len(values)]
	for i := active.rankFloats[width[T]()].run(len(values), &operands{out: start(out), a: start(values)}); i < len(values); i++ {
		out[i] = FloatRank(float64(values[i]))
	}
}
