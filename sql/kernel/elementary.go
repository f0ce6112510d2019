package kernel

import (
	"math"
	"unsafe"
)

// This file has logarithms and powers, worked out to more bits than a double has and rounded once. Each kernel gives
// NaN for the rows that it leaves to its caller. The assembly takes the same steps in the same order, so that a
// row's result does not depend on its place in a batch.

// A precise number is the sum of two doubles, of which low holds what high has no room for.
type precise struct{ high, low float64 }

// A LogBase is what natural logarithms are multiplied by to give those of some base.
type LogBase precise

// The bases.
var (
	BaseE  = LogBase{1, 0}
	Base2  = LogBase{0x1.71547652b82fep0, math.Log2E - 0x1.71547652b82fep0}
	Base10 = LogBase{0x1.bcb7b1526e50ep-2, math.Log10E - 0x1.bcb7b1526e50ep-2}
)

const (
	ln2High = 0x1.62e42feep-1 // It has 32 places, so its product with a whole number of 20 bits is exact.
	ln2Low  = math.Ln2 - ln2High
	// Adding wholeShift rounds to a whole number, which is left in the lowest bits.
	wholeShift = 0x1.8p52
)

// Log sets out[i] to the logarithm of values[i]. It leaves the values that are not positive, finite and normal.
func Log(out, values []float64, base LogBase) {
	t, in := elementaryOperands(out, values, nil)
	in.x, in.y = int64(math.Float64bits(base.high)), int64(math.Float64bits(base.low))
	for i := active.log.run(len(values), &in); i < len(values); i++ {
		ln := t.ln(values[i])
		product := ln.times(base.high)
		out[i] = product.high + timesPlus(ln.high, base.low, product.low)
	}
}

// Exp sets out[i] to e to the power values[i], correctly rounded. It leaves the results near either end of the range of
// doubles, and the one in a hundred that is too near halfway between two doubles to tell.
func Exp(out, values []float64) {
	t, in := elementaryOperands(out, values, nil)
	for i := active.exp.run(len(values), &in); i < len(values); i++ {
		out[i] = t.exp(precise{values[i], 0})
	}
}

// Power sets out[i] to the magnitude of bases[i] to the power exponents[i]. It leaves what [Log] and [Exp] do.
func Power(out, bases, exponents []float64) {
	t, in := elementaryOperands(out, bases, exponents[:len(bases)])
	for i := active.power.run(len(bases), &in); i < len(bases); i++ {
		out[i] = t.exp(t.ln(math.Abs(bases[i])).times(exponents[i]))
	}
}

func elementaryOperands(out, a, b []float64) (*elementaryTables, operands) {
	t := tablesOnce()
	return t, operands{out: start(out[:len(a)]), a: start(a), b: start(b), tables: (*byte)(unsafe.Pointer(t))}
}

// timesPlus rounds twice, as the assembly does. Without the conversion a compiler may fuse the two steps.
func timesPlus(a, b, c float64) float64 { return float64(a*b) + c }

// leadingBits keeps 26 bits, so that the product of two such numbers is exact.
func leadingBits(x float64) float64 {
	return math.Float64frombits(math.Float64bits(x) &^ (1<<27 - 1))
}

// times is right to about 77 bits. The product's low part is up to 2^-24 of it.
func (p precise) times(factor float64) precise {
	leading, factorLeading := leadingBits(p.high), leadingBits(factor)
	return precise{leading * factorLeading, timesPlus(p.high-leading+p.low, factor, float64(leading*(factor-factorLeading)))}
}

// ln is right to about 68 bits.
func (t *elementaryTables) ln(x float64) precise {
	const one, bias, infinity = 1 << 52, 1023, 0x7ff << 52
	bits := math.Float64bits(x)
	if bits < one || bits >= infinity {
		return precise{math.NaN(), math.NaN()}
	}
	// x is exactly 2^twos * (1 + r) / step.factor.
	twos, mantissa := float64(int64(bits>>52)-bias), math.Float64frombits(bits%one|bias<<52)
	step := &t.steps[(bits%one+one/lnSteps/2)/(one/lnSteps)]
	r := (leadingBits(mantissa)*step.factor - 1) + (mantissa-leadingBits(mantissa))*step.factor
	known := precise{twos*ln2High + step.ln.high, timesPlus(twos, ln2Low, step.ln.low)}
	// The logarithm of 1 + r is r - r^2/2 + r^3/3 and so on. What rounding takes from the first two terms is kept.
	leading, linear := leadingBits(r), known.high+r
	halfSquare := leading * leading * 0.5
	high := linear - halfSquare
	lost := timesPlus((r-leading)*(r+leading), -0.5, known.high-linear+r+(linear-high-halfSquare))
	rr := r * r
	series := timesPlus(rr, timesPlus(rr, timesPlus(r, -1.0/8, 1.0/7), timesPlus(r, -1.0/6, 1.0/5)), timesPlus(r, -1.0/4, 1.0/3))
	low := timesPlus(rr*r, series, known.low+lost)
	sum := high + low
	return precise{sum, high - sum + low}
}

func (t *elementaryTables) exp(power precise) float64 {
	const largestPower = 700
	// The power is r more than a whole count of steps of ln(2) / expSteps.
	shifted := timesPlus(power.high, expSteps/math.Ln2, wholeShift)
	steps, count := shifted-wholeShift, math.Float64bits(shifted)
	r := timesPlus(steps, -ln2High/expSteps, power.high) + timesPlus(steps, -ln2Low/expSteps, power.low)
	rr, known, size := r*r, &t.powersOfTwo[count%expSteps], math.Abs(power.high)
	series := timesPlus(rr, timesPlus(rr, timesPlus(r, 1.0/120, 1.0/24), timesPlus(r, 1.0/6, 0.5)), r)
	rest := timesPlus(known.high, series, known.low)
	doubt := timesPlus(size, 0x1p-66, 0x1p-60) // The error of a power that comes from a logarithm, and the roundings above.
	if result := known.high + (rest - doubt); result == known.high+(rest+doubt) && size <= largestPower {
		return math.Float64frombits(math.Float64bits(result) + count/expSteps<<52)
	}
	return math.NaN()
}
