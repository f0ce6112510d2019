package math

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// exactSine sums Taylor's series in 300 bits, after taking whole turns off the angle.
func exactSine(angle float64, quarters int64) float64 {
	const bits = 300
	number := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(bits) }
	quarter, _ := number(0).SetString("1.57079632679489661923132169163975144209858469968755291048747229615390820314")
	left := float64(quarters) - 4*math.Round(angle/(2*math.Pi))
	x := number(0).Add(number(angle), quarter.Mul(quarter, number(left)))
	sum, term := number(0), number(0).Set(x)
	for n := 2.0; n < 90; n += 2 {
		sum.Add(sum, term)
		term.Mul(term, x).Mul(term, x).Quo(term, number(-n*(n+1)))
	}
	rounded, _ := sum.Float64()
	return rounded
}

func TestSinesAreWithinOnePlace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var angles []float64
	for range 1000 {
		nearQuarter := float64(random.IntN(600_000)+1) * (math.Pi / 2) // Here nearly all of an angle cancels.
		angles = append(angles, math.Ldexp(2*random.Float64()-1, random.IntN(30)-9), nearQuarter)
	}
	for quarters, apply := range []loop{sineOfEach, cosineOfEach} {
		results := make([]float64, len(angles))
		apply(results, angles)
		for i, got := range results {
			if want := exactSine(angles[i], int64(quarters)); math.Nextafter(got, want) != want {
				t.Errorf("%d quarters past %v: got %v, want %v", quarters, angles[i], got, want)
			}
		}
	}
}
