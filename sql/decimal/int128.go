// Package decimal does exact arithmetic on the unscaled integers that hold decimals.
//
// A decimal is an [Int128] and a scale, the number of digits after the point, which callers take
// from the type. Operations that can overflow report whether the result fits 128 bits; whether it
// also fits the type is a question for [Int128.Fits]. Products and dividends are held in 256 bits,
// so that a result is rounded only once. Only the rare results that outgrow those allocate.
package decimal

import (
	"cmp"
	"math/bits"
)

// Int128 is a two's-complement integer, laid out as Arrow and little-endian processors expect.
type Int128 struct {
	Lo uint64
	Hi int64
}

// FromInt64 widens v.
func FromInt64(v int64) Int128 { return Int128{Lo: uint64(v), Hi: v >> 63} }

// IsInt64 reports whether a fits 64 bits.
func (a Int128) IsInt64() bool { return a.Hi == int64(a.Lo)>>63 }

// Int64 returns the low 64 bits.
func (a Int128) Int64() int64 { return int64(a.Lo) }

// Add returns a + b, wrapping on overflow.
func (a Int128) Add(b Int128) Int128 {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	hi, _ := bits.Add64(uint64(a.Hi), uint64(b.Hi), carry)
	return Int128{lo, int64(hi)}
}

// Sub returns a - b, wrapping on overflow.
func (a Int128) Sub(b Int128) Int128 {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	hi, _ := bits.Sub64(uint64(a.Hi), uint64(b.Hi), borrow)
	return Int128{lo, int64(hi)}
}

// Neg returns -a.
func (a Int128) Neg() Int128 { return Int128{}.Sub(a) }

// Abs returns the magnitude of a.
func (a Int128) Abs() Int128 { return a.negatedIf(a.Hi < 0) }

func (a Int128) negatedIf(negative bool) Int128 {
	if negative {
		return a.Neg()
	}
	return a
}

// Compare returns -1, 0 or 1 as a is less than, equal to or greater than b.
func (a Int128) Compare(b Int128) int {
	if a.Hi != b.Hi {
		return cmp.Compare(a.Hi, b.Hi)
	}
	return cmp.Compare(a.Lo, b.Lo)
}

// Less reports whether a is below b, without a branch.
func (a Int128) Less(b Int128) bool {
	const signBit = 1 << 63
	_, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	_, borrow = bits.Sub64(uint64(a.Hi)^signBit, uint64(b.Hi)^signBit, borrow)
	return borrow != 0
}

// Mul64 returns the product of two 64-bit integers, which always fits.
func Mul64(a, b int64) Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Int128{lo, int64(hi) - (a>>63)&b - (b>>63)&a}
}

// Sign returns -1, 0 or 1.
func (a Int128) Sign() int { return a.Compare(Int128{}) }

// IsZero reports whether a is zero.
func (a Int128) IsZero() bool { return a == Int128{} }

// AddChecked returns a + b, and whether it fits.
func (a Int128) AddChecked(b Int128) (Int128, bool) {
	sum := a.Add(b)
	return sum, (a.Hi^sum.Hi)&(b.Hi^sum.Hi) >= 0
}

// SubChecked returns a - b, and whether it fits.
func (a Int128) SubChecked(b Int128) (Int128, bool) {
	difference := a.Sub(b)
	return difference, (a.Hi^b.Hi)&(a.Hi^difference.Hi) >= 0
}

// Mul returns a * b, wrapping on overflow.
func (a Int128) Mul(b Int128) Int128 {
	hi, lo := bits.Mul64(a.Lo, b.Lo)
	return Int128{lo, int64(hi) + a.Hi*int64(b.Lo) + int64(a.Lo)*b.Hi}
}

// MulChecked returns a * b, and whether it fits.
func (a Int128) MulChecked(b Int128) (Int128, bool) {
	if a.IsInt64() && b.IsInt64() {
		return Mul64(a.Int64(), b.Int64()), true
	}
	return product(a, b).signed(a.Hi^b.Hi < 0)
}
