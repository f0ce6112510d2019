package decimal

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

// random returns a value of up to 38 digits, often with a run of zeros or nines that makes ties and carries.
func random(r *rand.Rand) Int128 {
	digits := make([]byte, 1+r.IntN(MaxDigits))
	alphabet := []string{"0123456789", "05", "09", "9"}[r.IntN(4)]
	for i := range digits {
		digits[i] = alphabet[r.IntN(len(alphabet))]
	}
	value, _ := Parse(digits, 0)
	if r.IntN(2) == 0 {
		return value.Neg()
	}
	return value
}

func exact(a Int128, scale int) *big.Rat {
	whole := new(big.Int).Lsh(big.NewInt(a.Hi), 64)
	whole.Add(whole, new(big.Int).SetUint64(a.Lo))
	return new(big.Rat).SetFrac(whole, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil))
}

func rounded(value *big.Rat, scale int, mode Rounding) *big.Int {
	scaled := new(big.Rat).Quo(value, exact(FromInt64(1), scale))
	quotient, rest := new(big.Int).QuoRem(scaled.Num(), scaled.Denom(), new(big.Int))
	half := new(big.Int).Lsh(rest, 1).CmpAbs(scaled.Denom())
	away := map[Rounding]bool{
		HalfUp: half >= 0, HalfEven: half > 0 || half == 0 && quotient.Bit(0) == 1,
		Floor: rest.Sign() < 0, Ceiling: rest.Sign() > 0,
	}
	if away[mode] {
		quotient.Add(quotient, big.NewInt(int64(value.Sign())))
	}
	return quotient
}

func TestArithmeticAgreesWithRationals(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		a, b := random(r), random(r)
		aScale, bScale, scale, mode := r.IntN(39), r.IntN(39), r.IntN(39), Rounding(r.IntN(5))
		x, y := exact(a, aScale), exact(b, bScale)
		expect := func(name string, want *big.Int) func(Int128, bool) {
			return func(got Int128, fits bool) {
				if fits != (want.BitLen() < 128) || fits && exact(got, 0).Num().Cmp(want) != 0 {
					t.Fatalf("%s(%s, %s) at scale %d = %s, %v; want %s", name, a.String(aScale), b.String(bScale), scale, got.String(0), fits, want)
				}
			}
		}
		expect("Rescale", rounded(x, scale, mode))(a.Rescale(aScale, scale, mode))
		expect("Sum", rounded(new(big.Rat).Add(x, y), scale, HalfUp))(Sum(a, aScale, b, bScale, scale))
		expect("AddChecked", new(big.Rat).Add(exact(a, 0), exact(b, 0)).Num())(a.AddChecked(b))
		expect("SubChecked", new(big.Rat).Sub(exact(a, 0), exact(b, 0)).Num())(a.SubChecked(b))
		expect("Multiply", rounded(new(big.Rat).Mul(x, y), scale, HalfUp))(Multiply(a, b, scale-aScale-bScale))
		expect("Compare", big.NewInt(int64(x.Cmp(y))))(FromInt64(int64(Compare(a, aScale, b, bScale))), true)
		if want, _ := x.Float64(); a.Float64(aScale) != want || a.String(aScale) != x.FloatString(aScale) {
			t.Fatalf("%s converts to %s and %v", x.FloatString(aScale), a.String(aScale), a.Float64(aScale))
		}
		if b.IsZero() {
			continue
		}
		ratio := new(big.Rat).Quo(x, y)
		expect("Divide", rounded(ratio, scale, HalfUp))(Divide(a, b, scale+bScale-aScale))
		expect("Quotient", rounded(ratio, scale, Truncate))(Quotient(a, b, scale+bScale-aScale))
		taken := new(big.Rat).Mul(y, new(big.Rat).SetInt(rounded(ratio, 0, Truncate)))
		expect("Remainder", rounded(taken.Sub(x, taken), max(aScale, bScale), HalfUp))(Remainder(a, aScale, b, bScale), true)
	}
}

func TestParseExact(t *testing.T) {
	for _, c := range []struct {
		text, want string
		err        error
	}{
		{text: "-12.50", want: "-12.50"},
		{text: "+.5", want: "0.5"},
		{text: "1.e3", want: "1000"},
		{text: "15e-3", want: "0.015"},
		{text: "1.0000000000000000000000000000000000000000", want: "1.0000000000000000000000000000000000000"},
		{text: "1e38", err: ErrRange},
		{text: "1e-39", err: ErrRange},
		{text: "1e99999999999999999999", err: ErrRange},
		{text: "", err: ErrSyntax},
		{text: ".", err: ErrSyntax},
		{text: "1e", err: ErrSyntax},
		{text: "1.2.3", err: ErrSyntax},
	} {
		value, scale, err := ParseExact(c.text)
		if !errors.Is(err, c.err) || err == nil && value.String(scale) != c.want {
			t.Errorf("ParseExact(%q) = %s, %v; want %s, %v", c.text, value.String(scale), err, c.want, c.err)
		}
	}
}

func TestFromFloatRoundsTheDigitsThatArePrinted(t *testing.T) {
	for f, want := range map[float64]string{1.005: "1.01", -2.675: "-2.68", 0.1: "0.10", 1e20: "100000000000000000000.00"} {
		if got, ok := FromFloat(f, Shortest, 2); !ok || got.String(2) != want {
			t.Errorf("FromFloat(%v) = %s, want %s", f, got.String(2), want)
		}
	}
	for _, f := range []float64{math.NaN(), math.Inf(1), 1e37} {
		if _, ok := FromFloat(f, Shortest, 2); ok {
			t.Errorf("FromFloat(%v) fits", f)
		}
	}
}

func TestFromFloatsAgreesWithPrinting(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		significant, scale := []int{6, 15, 16, 17}[r.IntN(4)], r.IntN(MaxDigits+1)
		values := []float64{0, math.Pow10(r.IntN(30) - 15), math.Nextafter(math.Pow10(r.IntN(30)-15), 0)}
		for range 30 { // Those of few bits make ties.
			values = append(values, math.Ldexp(float64(r.Int64()>>r.IntN(63)), r.IntN(70)-80)*float64(1-2*r.IntN(2)))
		}
		got := make([]Int128, len(values))
		done := FromFloats(got, values, significant, scale)
		for i, value := range values[:min(done+1, len(values))] {
			want, err := Parse(strconv.FormatFloat(value, 'e', significant-1, 64), scale)
			if (err == nil) != (i < done) || i < done && got[i] != want {
				t.Fatalf("%v to %d digits is %s, want %s (%v)", value, significant, got[i].String(scale), want.String(scale), err)
			}
		}
	}
}

func TestRootIsTheNearest(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 20_000 {
		value, scale, places := randomOfBits(r, 1+r.IntN(126)).Abs(), r.IntN(MaxDigits+1), r.IntN(19)
		if near := randomOfBits(r, 1+r.IntN(62)).Abs(); r.IntN(3) == 0 { // Its root is as near a tie as can be.
			value, scale = near.Mul(near).Add(near).Add(FromInt64(r.Int64N(2))), 2*places
		}
		root, half := exact(Root(value, scale, places), places), new(big.Rat).Quo(exact(powers[0], places), big.NewRat(2, 1))
		below, above := new(big.Rat).Sub(root, half), new(big.Rat).Add(root, half)
		if square := exact(value, scale); below.Sign() > 0 && below.Mul(below, below).Cmp(square) > 0 || above.Mul(above, above).Cmp(square) <= 0 {
			t.Fatalf("the root of %s is not %s", value.String(scale), root.FloatString(places))
		}
	}
}

func TestPowerAgreesWithRationals(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 2000 {
		base, scale, exponent := randomOfBits(r, 1+r.IntN(126)>>r.IntN(6)), r.IntN(MaxDigits+1)>>r.IntN(6), r.IntN(60)-20
		if r.IntN(2) == 0 { // A rate of interest.
			base = powers[scale].Add(randomOfBits(r, max(1, 3*scale-r.IntN(10))))
			exponent = (r.IntN(2*MaxExponent) - MaxExponent) >> r.IntN(12)
		}
		if base.IsZero() {
			exponent = max(exponent, -exponent)
		}
		ratio, count := exact(base, scale), big.NewInt(int64(max(exponent, -exponent)))
		if exponent < 0 {
			ratio.Inv(ratio)
		}
		want, wantFits := FromRatio(new(big.Int).Exp(ratio.Num(), count, nil), new(big.Int).Exp(ratio.Denom(), count, nil), 18)
		if got, fits := Power(base, scale, exponent, 18); fits != wantFits || fits && got != want {
			t.Fatalf("%s to the power %d is %s (%v), want %s (%v)", base.String(scale), exponent, got.String(18), fits, want.String(18), wantFits)
		}
	}
}

func TestPowerRoundsTiesAwayFromZero(t *testing.T) {
	for _, c := range []struct {
		base     string
		exponent int
		want     string
	}{{"2000000000000000000", -1, "0.000000000000000001"}, {"-0.5", 19, "-0.000001907348632813"}, {"2", -19, "0.000001907348632813"}} {
		base, _ := Parse(c.base, 18)
		if got, fits := Power(base, 18, c.exponent, 18); !fits || got.String(18) != c.want {
			t.Errorf("%s to the power %d is %s, want %s", c.base, c.exponent, got.String(18), c.want)
		}
	}
}
