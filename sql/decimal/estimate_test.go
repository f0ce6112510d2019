package decimal

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func randomOfBits(r *rand.Rand, bits int) Int128 {
	value := Int128{Lo: r.Uint64() >> max(64-bits, 0), Hi: int64(r.Uint64() >> (128 - bits))}
	return value.negatedIf(r.IntN(2) == 0)
}

// nearTie returns operands whose quotient is a whole number and a half, or as little from that as they allow.
func nearTie(r *rand.Rand, shift int) (a, b Int128) {
	half := randomOfBits(r, 1+r.IntN(60))
	odd := randomOfBits(r, 1+r.IntN(60))
	odd.Lo |= 1
	b, _ = half.Add(half).MulChecked(powers[shift])
	return half.Mul(odd).Add(FromInt64(r.Int64N(3) - 1)), b.Add(FromInt64(r.Int64N(3) - 1))
}

func TestEstimatedQuotientsAgreeWithRationals(t *testing.T) {
	const rows = 3000
	r := rand.New(rand.NewPCG(7, 8))
	edges := []Int128{{}, {Lo: 1}, {Lo: 2}, {Lo: 1 << 63}, {Lo: math.MaxUint64}, {Hi: 1}, {Lo: 1 << 63, Hi: 1}, {Hi: 1 << 34}, {Hi: 1 << 46},
		{Hi: 1 << 62}, powers[18], powers[MaxDigits].Sub(powers[0]), {Lo: math.MaxUint64, Hi: math.MaxInt64}}
	operand := func() Int128 {
		switch r.IntN(6) {
		case 0:
			return edges[r.IntN(len(edges))].negatedIf(r.IntN(2) == 0)
		case 1:
			return random(r)
		}
		return randomOfBits(r, 1+r.IntN(127))
	}
	for shift := range MaxDigits + 1 {
		var a, b []Int128
		var want []*big.Int
		for len(want) < rows {
			dividend, divisor := operand(), operand()
			if r.IntN(4) == 0 {
				dividend, divisor = nearTie(r, shift)
			}
			if !divisor.IsZero() {
				quotient := rounded(new(big.Rat).Quo(exact(dividend, 0), exact(divisor, 0)), shift, HalfUp)
				if quotient.CmpAbs(exact(powers[MaxDigits], 0).Num()) < 0 {
					a, b, want = append(a, dividend), append(b, divisor), append(want, quotient)
					continue
				}
			}
			if DivideEach(make([]Int128, 1), []Int128{dividend}, []Int128{divisor}, shift) {
				t.Fatalf("%s / %s with shift %d has no result, but got one", dividend.String(0), divisor.String(0), shift)
			}
		}
		got := make([]Int128, len(want))
		if !DivideEach(got, a, b, shift) {
			t.Fatalf("quotients that fit were refused with shift %d", shift)
		}
		for i := range got {
			if exact(got[i], 0).Num().Cmp(want[i]) != 0 {
				t.Fatalf("%s / %s with shift %d is %s, want %s", a[i].String(0), b[i].String(0), shift, got[i].String(0), want[i])
			}
		}
	}
}

func TestRatesNeedNoLongDivision(t *testing.T) {
	const rows = 3600
	guesses, bytes, minutes := make([]Int128, rows), make([]Int128, rows), make([]Int128, rows)
	for i := range int64(rows) {
		bytes[i] = FromInt64(i * 7919 % 1000 * 4999)
		minutes[i], _ = Divide(FromInt64(i+1), FromInt64(60), 18)
	}
	reciprocals, corrections := make([]float64, rows), make([]float64, rows)
	guessQuotients(guesses, reciprocals, bytes, minutes, powers[36])
	findCorrections(corrections, reciprocals, guesses, bytes, minutes, powers[36])
	if done := correctWhileCertain(guesses, corrections); done < rows {
		t.Errorf("the estimate of %s / %s is not certain", bytes[done].String(0), minutes[done].String(18))
	}
}
