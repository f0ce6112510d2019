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
	var reduced [stageLength]reducedAngle
	for start := 0; start < len(angles); start += stageLength {
		part := angles[start:min(start+stageLength, len(angles))]
		areOrdinary := reduceEach(reduced[:len(part)], part)
		sumSeries(out[start:], reduced[:len(part)], quarters)
		for i := 0; !areOrdinary && i < len(part); i++ {
			if !isOrdinary(part[i]) {
				out[start+i] = slowly(part[i])
			}
		}
	}
}

// A reducedAngle is some quarter turns, of which only the lowest bits count, plus x + tail, within an eighth of a turn from zero.
type reducedAngle struct {
	quarters uint64
	x, tail  float64
}

// isOrdinary is false for an angle that is too large to reduce, for NaN, and for the zeros, whose sign would be lost.
func isOrdinary(angle float64) bool {
	return math.Float64bits(angle)<<1-1 < math.Float64bits(largestReduced)<<1
}

func reduceEach(out []reducedAngle, angles []float64) (areOrdinary bool) {
	const wholeShift = 0x1.8p52 // Adding it rounds to a whole number, which is left in the lowest bits.
	areOrdinary = true
	for i, angle := range angles {
		if !isOrdinary(angle) {
			areOrdinary = false
		}
		shifted := angle*(2/math.Pi) + wholeShift
		count := shifted - wholeShift
		first, second := angle-count*quarterHigh, count*quarterMiddle
		rough := first - second
		correction := count*quarterLow - (first - rough - second)
		x := rough - correction
		out[i] = reducedAngle{math.Float64bits(shifted), x, rough - x - correction}
	}
	return areOrdinary
}

// sumSeries sums Taylor's series, whose next terms are below a thousandth of the last place.
func sumSeries(out []float64, angles []reducedAngle, quarters uint64) {
	for i, angle := range angles {
		x, tail, quadrant := angle.x, angle.tail, angle.quarters+quarters
		terms := &seriesTerms[quadrant&1]
		z := x * x
		zz := z * z
		series := terms[0] + z*terms[1] + zz*(terms[2]+z*terms[3]) + zz*zz*(terms[4]+z*terms[5]+zz*(terms[6]+z*terms[7]))
		near := 1 - z/2
		both := [2]float64{x + (tail*near + x*z*series), near + (1 - near - z/2 - x*tail + zz*series)}
		out[i] = math.Float64frombits(math.Float64bits(both[quadrant&1]) ^ quadrant>>1<<63)
	}
}

// seriesTerms are the sine's from the third power on, and the cosine's from the fourth.
var seriesTerms = [2][8]float64{
	{-1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000},
	{1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000},
}
