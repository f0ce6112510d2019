package kernel

import (
	"math"
	"math/big"
	"sync"
)

const (
	// The numbers from 1 to 2 are cut into lnSteps equal steps, and the exponents of 2 from 0 to 1 into expSteps.
	lnSteps  = 256
	expSteps = 512
	// tableBits is the precision that the tables are worked out in.
	tableBits = 128
)

// elementaryTables is laid out as the assembly expects.
type elementaryTables struct {
	powersOfTwo [expSteps]precise
	steps       [lnSteps + 1]lnStep
}

type lnStep struct {
	// factor has 9 places, and brings the step's numbers within 0.003 of 1.
	factor float64
	// ln is that of 1 / factor. Its high part has 32 places, like [ln2High].
	ln precise
	_  float64
}

var tablesOnce = sync.OnceValue(func() *elementaryTables {
	tables := new(elementaryTables)
	tables.fillPowers()
	tables.fillSteps()
	return tables
})

func (t *elementaryTables) fillPowers() {
	power, step := tableNumber(1), tableNumber(2)
	for parts := 1; parts < expSteps; parts *= 2 {
		step.Sqrt(step)
	}
	for i := range t.powersOfTwo {
		nearest, _ := power.Float64()
		t.powersOfTwo[i] = splitAt(power, nearest)
		power.Mul(power, step)
	}
}

func (t *elementaryTables) fillSteps() {
	const unit = 2 * lnSteps
	ln, n := tableNumber(0), float64(unit)
	for i := range t.steps {
		for wanted := math.Round(unit / (1 + float64(i)/lnSteps)); n > wanted; n-- {
			// With d = 2n - 1, ln(n / (n - 1)) is 2/d + 2/3d^3 + 2/5d^5 and so on.
			d, term := 2*n-1, tableNumber(2)
			term.Quo(term, tableNumber(d))
			for odd := 1.0; odd < 12; odd += 2 {
				ln.Add(ln, term)
				term.Mul(term, tableNumber(odd)).Quo(term, tableNumber((odd+2)*d*d))
			}
		}
		nearest, _ := ln.Float64()
		t.steps[i] = lnStep{factor: n / unit, ln: splitAt(ln, math.Floor(nearest*0x1p32)/0x1p32)}
	}
}

func tableNumber(x float64) *big.Float { return big.NewFloat(x).SetPrec(tableBits) }

// splitAt divides an exact value into high, which is near it, and the rest.
func splitAt(exact *big.Float, high float64) precise {
	low, _ := new(big.Float).Sub(exact, big.NewFloat(high)).Float64()
	return precise{high, low}
}
