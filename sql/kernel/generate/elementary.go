package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These routines follow the kernels in elementary.go step for step, where the reasons are given.

const (
	lnSteps, expSteps = 256, 512
	ln2High           = 0x1.62e42feep-1
	ln2Low            = math.Ln2 - ln2High
	wholeShift        = 0x1.8p52
	// Where the steps of a logarithm start in kernel's elementaryTables.
	lnStepsOffset = 16 * expSteps
)

// doubles does arithmetic on lanes of doubles. Constants are read from memory, since AVX2 has too few registers for them.
type doubles struct {
	isa
	tables Register
}

type precise struct{ high, low VecVirtual }

var repeatedWords = map[uint64]Mem{}

// word returns a constant in every lane.
func word(bits uint64) Mem {
	if _, ok := repeatedWords[bits]; !ok {
		repeatedWords[bits] = table(fmt.Sprintf("repeated%x", bits), avx512.bytes, func(i int) int { return int(uint8(bits >> (i % 8 * 8))) })
	}
	return repeatedWords[bits]
}

func number(value float64) Mem { return word(math.Float64bits(value)) }

func (d doubles) plus(a VecVirtual, b Op) VecVirtual  { return d.apply(VADDPD, b, a) }
func (d doubles) minus(a VecVirtual, b Op) VecVirtual { return d.apply(VSUBPD, b, a) }
func (d doubles) times(a VecVirtual, b Op) VecVirtual { return d.apply(VMULPD, b, a) }
func (d doubles) or(a VecVirtual, b Op) VecVirtual    { return d.apply(VORPD, b, a) }

func (d doubles) timesPlus(a VecVirtual, b, c Op) VecVirtual { return d.plus(d.times(a, b), c) }
func (d doubles) line(x VecVirtual, slope, offset float64) VecVirtual {
	return d.timesPlus(x, number(slope), number(offset))
}

func (d doubles) leadingBits(x VecVirtual) VecVirtual { return d.and(word(^uint64(1<<27-1)), x) }
func (d doubles) abs(x VecVirtual) VecVirtual         { return d.and(word(math.MaxInt64), x) }

// below has a negative lane wherever the bits of a, as an integer, are less than those of b.
func (d doubles) below(a VecVirtual, b Op) VecVirtual { return d.apply(VPSUBQ, b, a) }

// lookUp reads the double at each lane's count of words past an offset in the tables.
func (d doubles) lookUp(words VecVirtual, offset int) VecVirtual {
	from, found := Mem{Base: d.tables, Index: words, Scale: 8, Disp: offset}, d.load(word(0))
	if d.isa == avx512 {
		all := K()
		KXNORW(K0, K0, all)
		VGATHERQPD(from, all, found)
		return found
	}
	all := d.load(word(math.MaxUint64))
	VGATHERQPD(all, from, found)
	return found
}

func (d doubles) preciseTimes(p precise, factor VecVirtual) precise {
	leading, factorLeading := d.leadingBits(p.high), d.leadingBits(factor)
	low := d.timesPlus(d.plus(d.minus(p.high, leading), p.low), factor, d.times(leading, d.minus(factor, factorLeading)))
	return precise{d.times(leading, factorLeading), low}
}

func (d doubles) ln(x VecVirtual) precise {
	const one, bias = 1 << 52, 1023
	isLeft := d.signs(d.or(d.below(x, word(one)), d.below(d.load(number(math.MaxFloat64)), x)))
	twos := d.or(d.minus(d.or(d.apply(VPSRLQ, U8(52), x), number(one)), number(one+bias)), isLeft)
	fraction := d.and(word(one-1), x)
	step := d.apply(VPSLLQ, U8(2), d.apply(VPSRLQ, U8(44), d.apply(VPADDQ, word(one/lnSteps/2), fraction)))
	mantissa, factor := d.or(fraction, number(1)), d.lookUp(step, lnStepsOffset)
	leading := d.leadingBits(mantissa)
	r := d.timesPlus(d.minus(mantissa, leading), factor, d.timesPlus(leading, factor, number(-1)))
	known := precise{d.timesPlus(twos, number(ln2High), d.lookUp(step, lnStepsOffset+8)), d.timesPlus(twos, number(ln2Low), d.lookUp(step, lnStepsOffset+16))}

	leading = d.leadingBits(r)
	linear, halfSquare := d.plus(known.high, r), d.times(d.times(leading, leading), number(0.5))
	high := d.minus(linear, halfSquare)
	lost := d.plus(d.plus(d.minus(known.high, linear), r), d.minus(d.minus(linear, high), halfSquare))
	lost = d.timesPlus(d.times(d.minus(r, leading), d.plus(r, leading)), number(-0.5), lost)
	rr := d.times(r, r)
	series := d.timesPlus(rr, d.timesPlus(rr, d.line(r, -1.0/8, 1.0/7), d.line(r, -1.0/6, 1.0/5)), d.line(r, -1.0/4, 1.0/3))
	low := d.timesPlus(d.times(rr, r), series, d.plus(known.low, lost))
	sum := d.plus(high, low)
	return precise{sum, d.plus(d.minus(high, sum), low)}
}

func (d doubles) exp(power precise) VecVirtual {
	const largestPower = 700
	shifted := d.line(power.high, expSteps/math.Ln2, wholeShift)
	steps, step := d.minus(shifted, number(wholeShift)), d.apply(VPSLLQ, U8(1), d.and(word(expSteps-1), shifted))
	r := d.plus(d.timesPlus(steps, number(-ln2High/expSteps), power.high), d.timesPlus(steps, number(-ln2Low/expSteps), power.low))
	rr, known, size := d.times(r, r), precise{d.lookUp(step, 0), d.lookUp(step, 8)}, d.abs(power.high)
	series := d.timesPlus(rr, d.timesPlus(rr, d.line(r, 1.0/120, 1.0/24), d.line(r, 1.0/6, 0.5)), r)
	rest, doubt := d.timesPlus(known.high, series, known.low), d.line(size, 0x1p-66, 0x1p-60)
	result := d.plus(known.high, d.minus(rest, doubt))
	isLeft := d.signs(d.or(d.below(result, d.plus(known.high, d.plus(rest, doubt))), d.below(d.load(number(largestPower)), size)))
	return d.or(d.apply(VPADDQ, result, d.apply(VPSLLQ, U8(52), d.apply(VPSRLQ, U8(9), shifted))), isLeft)
}

// elementary emits a routine that stores what formula gives for each value of a.
func elementary(s isa, formula func(d doubles, value VecVirtual, at row) VecVirtual) {
	d, out, values := doubles{s, argument("tables")}, slice("out", 8), slice("a", 8)
	loopBy(s.lanes(8), s.lanes(8), func(at row) { s.move(formula(d, s.load(values.at(at)), at), out.at(at)) })
}

// logarithm takes the two parts of the base's factor in x and y.
func logarithm(s isa) {
	base := precise{s.broadcast(8, argument("x")), s.broadcast(8, argument("y"))}
	elementary(s, func(d doubles, value VecVirtual, _ row) VecVirtual {
		ln := d.ln(value)
		product := d.preciseTimes(ln, base.high)
		return d.plus(product.high, d.timesPlus(ln.high, base.low, product.low))
	})
}

func exponential(s isa) {
	elementary(s, func(d doubles, value VecVirtual, _ row) VecVirtual { return d.exp(precise{value, d.load(word(0))}) })
}

func power(s isa) {
	exponents := slice("b", 8)
	elementary(s, func(d doubles, base VecVirtual, at row) VecVirtual {
		return d.exp(d.preciseTimes(d.ln(d.abs(base)), d.load(exponents.at(at))))
	})
}
