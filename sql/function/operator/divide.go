package operator

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/bounded"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// divideWords gives quotients or remainders, neither of which is larger than the dividend.
func (o *exactOperator) divideWords(a *vector.Arena, left, right *vector.Vector) *vector.Vector {
	// The least integer is left out, because it overflows when it is divided by -1.
	symmetric := bounded.Range{Least: -math.MaxInt64, Greatest: math.MaxInt64}
	if left, right = bounded.Within(a, left, symmetric), bounded.Within(a, right, symmetric); left == nil || right == nil {
		return nil
	}
	least, greatest, _ := left.Bounds()
	low, high, _ := right.Bounds()
	size, divisorSize := max(-least, greatest), max(-low, high)
	var out *vector.Vector
	if max(size, divisorSize) <= math.MaxInt32 {
		out = divideEach[int32](a, o, left, right)
	} else {
		out = divideEach[int64](a, o, left, right)
	}
	switch {
	case out == nil:
		return nil
	case o.op == modulus && low > 0:
		least, greatest = 0, high-1
	case o.op == modulus:
		least, greatest = -divisorSize, divisorSize
	case o.op == remainder:
		least, greatest = max(min(least, 0), 1-divisorSize), min(max(greatest, 0), divisorSize-1)
	case low > 0:
		least, greatest = min(least/low, least/high), max(greatest/low, greatest/high)
	default:
		least, greatest = -size, size
	}
	out.SetBounds(least, greatest)
	return bounded.Scale(a, out, 1, o.result)
}

func divideEach[T int32 | int64](a *vector.Arena, o *exactOperator, left, right *vector.Vector) *vector.Vector {
	out, results := vector.New[T](a, o.result, left.Len)
	values := vector.Read[T](a, left)[:len(results)]
	if low, high, _ := right.Bounds(); low == high && low > 1 {
		divideBySame(results, values, low, o.op)
		return out
	}
	wantsRest, makesPositive := o.op == remainder || o.op == modulus, o.op == modulus
	for i, divisor := range vector.Read[T](a, right)[:len(results)] {
		switch {
		case divisor == 0:
			return nil
		case !wantsRest:
			results[i] = values[i] / divisor
		default:
			rest := values[i] % divisor
			if makesPositive && rest < 0 && divisor > 0 {
				rest += divisor
			}
			results[i] = rest
		}
	}
	return out
}

// divideBySame is [divideEach] where all rows have the same divisor, which is at least two.
func divideBySame[T int32 | int64](results, values []T, divisor int64, op operation) {
	reciprocal := decimal.ReciprocalOf(divisor)
	for i, value := range values[:len(results)] {
		results[i] = T(reciprocal.Divide(int64(value)))
	}
	if op != remainder && op != modulus {
		return
	}
	kernel.Affine(results, results, T(-divisor), 0)
	if kernel.Add(results, results, values); op == modulus {
		for i, rest := range results {
			results[i] += T(int64(rest) >> 63 & divisor)
		}
	}
}
