package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func exactNumber(x float64) *big.Float { return big.NewFloat(x).SetPrec(250) }

// exactExp sums Taylor's series for a small part of the power, and squares that.
func exactExp(power *big.Float) *big.Float {
	const halvings = 20
	part, sum, term := exactNumber(0).SetMantExp(power, -halvings), exactNumber(1), exactNumber(1)
	for n := 1.0; n < 20; n++ {
		sum.Add(sum, term.Mul(term, part).Quo(term, exactNumber(n)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// exactLn improves a double's logarithm by Newton's method.
func exactLn(x float64) *big.Float {
	ln := exactNumber(math.Log(x))
	for range 2 {
		ratio := exactNumber(0).Quo(exactNumber(x), exactExp(ln))
		ln.Add(ln, ratio.Sub(ratio, exactNumber(1)))
	}
	return ln
}

// positiveNumbers come from the whole range, and from near 1, where most of a logarithm cancels.
func positiveNumbers(random *rand.Rand, rows int) []float64 {
	values := make([]float64, rows)
	for i := range values {
		values[i] = math.Ldexp(1+random.Float64(), random.IntN(2040)>>random.IntN(11)-1020>>random.IntN(11))
		if random.IntN(2) == 0 || math.IsInf(values[i], 0) {
			values[i] = 1 + math.Ldexp(random.Float64()-0.5, -random.IntN(14))
		}
	}
	return values
}

func expectRounded(t *testing.T, name string, results []float64, mostLeft int, exact func(i int) *big.Float) {
	t.Helper()
	for i, got := range results {
		if want, _ := exact(i).Float64(); math.IsNaN(got) {
			mostLeft--
		} else if got != want {
			t.Errorf("%s of row %d is %v, want %v", name, i, got, want)
		}
	}
	if mostLeft < 0 {
		t.Errorf("%s leaves %d rows too many", name, -mostLeft)
	}
}

func TestLogarithmsAndPowersAreCorrectlyRounded(t *testing.T) {
	const rows = 4000
	random := rand.New(rand.NewPCG(1, 2))
	values := append(positiveNumbers(random, rows), 2, 1024, 0.1, 1000, 1e22, math.MaxFloat64, 0x1p-1022, math.Nextafter(1, 0))
	out, lns := make([]float64, len(values)), make([]*big.Float, len(values))
	powers, exponents := make([]float64, len(values)), make([]float64, len(values))
	for i, value := range values {
		lns[i], powers[i] = exactLn(value), math.Ldexp(random.Float64()-0.5, -random.IntN(12))*1399
		exponents[i] = powers[i] / math.Log(value)
	}
	for base, ln := range map[LogBase]*big.Float{BaseE: exactNumber(1), Base2: exactLn(2), Base10: exactLn(10)} {
		Log(out, values, base)
		expectRounded(t, "Log", out, 0, func(i int) *big.Float { return exactNumber(0).Quo(lns[i], ln) })
	}
	Exp(out, powers)
	expectRounded(t, "Exp", out, rows/40, func(i int) *big.Float { return exactExp(exactNumber(powers[i])) })
	Power(out, values, exponents)
	expectRounded(t, "Power", out, rows/40, func(i int) *big.Float { return exactExp(exactNumber(0).Mul(lns[i], exactNumber(exponents[i]))) })
}

func TestElementaryAssemblyAgreesWithGo(t *testing.T) {
	edges := []float64{0, math.Copysign(0, -1), 1, -1, -2.5, 700, -700, 701, 5e-324, -5e-324, 0x1p-1022, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	operand := func(random *rand.Rand, rows int) []float64 {
		values := positiveNumbers(random, rows)
		for range rows / 4 {
			values[random.IntN(rows)] = edges[random.IntN(len(edges))]
		}
		return values
	}
	for name, kernel := range map[string]func(out, a, b []float64){
		"Log": func(out, a, _ []float64) { Log(out, a, Base10) }, "Exp": func(out, a, _ []float64) { Exp(out, a) }, "Power": Power,
	} {
		agree(t, name, func(random *rand.Rand, rows int) any {
			results := output(rows, func(out []float64) { kernel(out, operand(random, rows), operand(random, rows)) })
			ranks := make([]int64, len(results)) // All NaNs have one rank.
			RankFloats(ranks, results)
			return ranks
		})
	}
}
