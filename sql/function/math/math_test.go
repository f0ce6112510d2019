package math

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func TestRoundFloatRoundsTheShortestDecimal(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 20_000 {
		text := strconv.FormatInt(random.Int64N(int64(math.Pow10(1+random.IntN(14))))*5-500, 10) + "e" + strconv.Itoa(-random.IntN(9))
		exact, _ := new(big.Rat).SetString(text)
		x, _ := exact.Float64()
		places := random.IntN(8)
		want, _ := strconv.ParseFloat(exact.FloatString(places), 64) // FloatString rounds half away from zero.
		if got := roundFloat(x, places, decimal.HalfUp); got != want {
			t.Fatalf("round(%s, %d) = %v, want %v", text, places, got, want)
		}
	}
}

func TestDropDigitsAgreesWithRescale(t *testing.T) {
	values := []int64{math.MinInt64, math.MaxInt64}
	for value := int64(-300); value <= 300; value++ {
		values = append(values, value)
	}
	for mode := decimal.HalfUp; mode <= decimal.Ceiling; mode++ {
		for _, digits := range []int{1, 2, mostNarrowDigits} {
			got := dropDigits(&function.Context{Result: wholeNumeric}, vector.Wrap(nil, types.Decimal(38, digits), values), digits, mode)
			for i, value := range values {
				if want, _ := decimal.FromInt64(value).Rescale(digits, 0, mode); got.Int128At(i) != want {
					t.Fatalf("%d without %d digits in mode %d is %d, want %s", value, digits, mode, got.IntAt(i), want.String(0))
				}
			}
		}
	}
}

func TestLog10IsExactForPowersOfTen(t *testing.T) {
	for exponent := -20; exponent <= 22; exponent++ {
		var got [1]float64
		if log10OfEach(got[:], []float64{math.Pow10(exponent)}); got[0] != float64(exponent) {
			t.Errorf("log10(1e%d) = %v", exponent, got[0])
		}
	}
}

func TestAcosKeepsItsDigitsNearOne(t *testing.T) {
	gap := math.Ldexp(1, -40)
	if got, want := acos(1-gap), math.Sqrt(2*gap)*(1+gap/12); math.Abs(got/want-1) > 1e-15 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLogarithmsOfSubnormalNumbers(t *testing.T) {
	var got [1]float64
	if lnOfEach(got[:], []float64{math.SmallestNonzeroFloat64}); got[0] != -1074*math.Ln2 {
		t.Errorf("got %v, want %v", got[0], -1074*math.Ln2)
	}
}
