package decimal_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/emberhouse/emberhouse/sql/decimal"
)

func TestAReciprocalAgreesWithDivision(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	divisors := []int64{math.MaxInt64}
	for power := 2; power < 63; power++ {
		divisors = append(divisors, 1<<power-1, 1<<(power-1), 1<<power+1, 2+random.Int64N(1<<power))
	}
	for _, divisor := range divisors {
		greatestMultiple := math.MaxInt64 / divisor * divisor
		for _, size := range []int64{0, 1, divisor - 1, divisor, greatestMultiple - 1, greatestMultiple, math.MaxInt64, random.Int64()} {
			for _, dividend := range []int64{size, -size} {
				if got := decimal.ReciprocalOf(divisor).Divide(dividend); got != dividend/divisor {
					t.Fatalf("%d / %d gave %d", dividend, divisor, got)
				}
			}
		}
	}
}
