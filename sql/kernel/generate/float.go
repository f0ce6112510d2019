package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// floatWidths is [eachWidth] for the two widths that floats have.
func floatWidths(body func(isa, width)) func(isa, string) string {
	return func(s isa, name string) string {
		return list("byWidth", widths, func(w width) string {
			if w < 4 {
				return "nil"
			}
			return emit(fmt.Sprint(name, w.bits(), s.name), func() { body(s, w) })
		})
	}
}

// floatOperator takes an instruction's forms for single and double precision.
func floatOperator(single, double func(...Op)) func(isa, string) string {
	return floatWidths(func(s isa, w width) {
		pairwise(s, w, func(w width, a, b VecVirtual) VecVirtual { return s.apply(pick(w, nil, nil, single, double), b, a) })
	})
}

// toFloats stores a / x, where x has the bits of a double.
func toFloats(s isa) {
	out, values, divisor := slice("out", 8), slice("a", 4), s.broadcast(8, argument("x"))
	loop(s.lanes(8), func(at row) { s.move(s.apply(VDIVPD, divisor, s.apply(VCVTDQ2PD, values.at(at))), out.at(at)) })
}

// signs sets all bits of each 64-bit lane that is negative.
func (s isa) signs(values VecVirtual) VecVirtual {
	if s == avx512 {
		return s.apply(VPSRAQ, U8(63), values)
	}
	return s.apply(VPCMPGTQ, values, s.xor(values, values))
}

// rankFloats is kernel.FloatRank. A NaN's magnitude is above infinity's.
func rankFloats(s isa, w width) {
	out, values := slice("out", 8), slice("a", w)
	greatest, infinity := s.constant(8, math.MaxInt64), s.constant(8, math.Float64bits(math.Inf(1)))
	loop(s.lanes(8), func(at row) {
		var bits VecVirtual
		if w == 4 {
			bits = s.apply(VCVTPS2PD, values.at(at))
		} else {
			bits = s.load(values.at(at))
		}
		magnitude, sign := s.and(bits, greatest), s.signs(bits)
		rank, isNaN := s.subtract(8, s.xor(magnitude, sign), sign), s.signs(s.subtract(8, infinity, magnitude))
		s.move(s.xor(rank, s.and(s.xor(rank, greatest), isNaN)), out.at(at))
	})
}
