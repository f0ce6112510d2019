package math

import "math"

// A quarter turn in three parts. The first two have 33 bits, so their products with a count of quarters are exact.
const (
	quarterHigh   = 0x1.921fb544p0
	quarterMiddle = 0x1.0b4611a6p-34
	quarterLow    = math.Pi/2 - quarterHigh - quarterMiddle
	// largestReduced keeps that count within 20 bits.
	largestReduced = 1 << 20
)

func sineOfEach(out, angles []float64)   { turnEach(out, angles, 0, math.Sin) }
func cosineOfEach(out, angles []float64) { turnEach(out, angles, 1, math.Cos) }

// turnEach gives the sine of each angle plus some quarter turns, within one unit in the last place. It has no
// branch on an angle's quadrant, which a processor cannot predict, and which is most of the time that math.Sin takes.
func turnEach(out, angles []float64, quarters uint64, slowly func(float64) float64) {
	const wholeShift = 0x1.8p52 // Adding it rounds to a whole number, which is left in the lowest bits.
	for i, angle := range angles {
		if size := math.Abs(angle); !(size < largestReduced) || size == 0 {
			out[i] = slowly(angle)
			continue
		}
		shifted := angle*(2/math.Pi) + wholeShift
		count, quadrant := shifted-wholeShift, math.Float64bits(shifted)+quarters

		// What is left of the angle is x + tail, within an eighth of a turn from zero.
		first, second := angle-count*quarterHigh, count*quarterMiddle
		rough := first - second
		correction := count*quarterLow - (first - rough - second)
		x := rough - correction
		tail := rough - x - correction

		// Taylor's series, whose next terms are below a thirtieth of the last place.
		z := x * x
		zz := z * z
		odd := -1.0/6 + z*(1.0/120) + zz*(-1.0/5040+z*(1.0/362880)+zz*(-1.0/39916800+z*(1.0/6227020800)+zz*(-1.0/1307674368000+z*(1.0/355687428096000))))
		even := 1.0/24 - z*(1.0/720) + zz*(1.0/40320-z*(1.0/3628800)+zz*(1.0/479001600-z*(1.0/87178291200)+zz*(1.0/20922789888000)))
		near := 1 - z/2
		both := [2]float64{x + (tail*near + x*z*odd), near + (1 - near - z/2 + (zz*even - x*tail))}
		out[i] = math.Float64frombits(math.Float64bits(both[quadrant&1]) ^ quadrant>>1<<63)
	}
}
