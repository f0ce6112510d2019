package operator

import (
	"math"
	"slices"

	"github.com/emberhouse/emberhouse/sql/bounded"
	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// exactOperator is an operation on integers and decimals of known types.
type exactOperator struct {
	op                           operation
	leftScale, rightScale, scale int
	result                       types.Type
	fits                         func(decimal.Int128) bool
	overflow                     error
	// wraps is set out of ANSI mode, where integers overflow as Java's do.
	wraps bool
}

func onExact(op operation, left, right function.Param) function.Overload {
	return function.Overload{Params: []function.Param{left, right}, Bind: func(call *function.Call) (function.Implementation, error) {
		result := resultType(op, call)
		o := newExactOperator(op, call.Args[0], call.Args[1], result, isLenient(call))
		return function.Implementation{
			Result: result, Kernel: o.run, ErrorsAreNull: isLenient(call), NeverFails: o.neverFails(call),
		}, nil
	}}
}

func newExactOperator(op operation, left, right, result types.Type, lenient bool) *exactOperator {
	return &exactOperator{
		op: op, leftScale: int(left.Scale), rightScale: int(right.Scale), scale: int(result.Scale), result: result,
		fits: cast.FitsFunc(result), overflow: cast.OutOfRange(result), wraps: lenient && result.IsInteger(),
	}
}

// neverFails reports whether the types, or a constant divisor, rule out every error.
func (o *exactOperator) neverFails(call *function.Call) bool {
	if o.op <= multiply {
		return o.wraps || o.result.Kind == types.KindDecimal && o.result.Precision < types.MaxPrecision
	}
	divisor := call.Constants[1]
	return call.Args[0].IsInteger() && call.Args[1].IsInteger() && divisor != nil && !divisor.IsNull(0) && divisor.IntAt(0) > 0
}

func (o *exactOperator) run(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	if out := o.inWords(c.Arena, args[0], args[1]); out != nil {
		return out, nil
	}
	left, right := vector.Read[decimal.Int128](c.Arena, args[0]), vector.Read[decimal.Int128](c.Arena, args[1])
	return cast.CollectExact(c, n, func(i int) (decimal.Int128, error) {
		if o.op > multiply && right[i].IsZero() {
			return decimal.Int128{}, errDivisionByZero
		}
		result, ok := o.compute(left[i], right[i])
		if ok && o.fits(result) || o.wraps {
			return result, nil
		}
		return result, o.overflow
	})
}

// compute does one row, and reports whether the result fits 128 bits.
func (o *exactOperator) compute(a, b decimal.Int128) (decimal.Int128, bool) {
	switch o.op {
	case add:
		return decimal.Sum(a, o.leftScale, b, o.rightScale, o.scale)
	case subtract:
		return decimal.Sum(a, o.leftScale, b.Neg(), o.rightScale, o.scale)
	case multiply:
		return decimal.Multiply(a, b, o.scale-o.leftScale-o.rightScale)
	case divide, quotient:
		if shift := o.scale + o.rightScale - o.leftScale; o.op == divide && o.result.Kind == types.KindDecimal {
			return decimal.Divide(a, b, shift)
		}
		return decimal.Quotient(a, b, o.rightScale-o.leftScale)
	}
	scale := max(o.leftScale, o.rightScale)
	rest := decimal.Remainder(a, o.leftScale, b, o.rightScale)
	if o.op == modulus && rest.Sign() < 0 && b.Sign() > 0 {
		return decimal.Sum(rest, scale, b, o.rightScale, o.scale)
	}
	return rest.Rescale(scale, o.scale, decimal.HalfUp)
}

// inWords computes a batch in tight loops over operands of at most 64 bits. It returns nil if it
// cannot, or if any row fails.
func (o *exactOperator) inWords(a *vector.Arena, left, right *vector.Vector) *vector.Vector {
	if o.op == divide && o.result.Kind == types.KindDecimal {
		return o.widening(a, left, right)
	}
	scale := o.leftScale + o.rightScale
	if o.op != multiply {
		scale = max(o.leftScale, o.rightScale)
		left, right = scaledUp(a, left, scale-o.leftScale), scaledUp(a, right, scale-o.rightScale)
	}
	switch {
	case left == nil || right == nil || scale != o.scale && o.op != quotient:
		return nil
	case o.op > multiply:
		return o.divideWords(a, left, right)
	}
	if out := bounded.Operation(o.op).Apply(a, left, right, o.result); out != nil {
		return out
	}
	return o.widening(a, left, right)
}

func scaledUp(a *vector.Arena, v *vector.Vector, digits int) *vector.Vector {
	switch {
	case digits == 0:
		return v
	case digits > types.MaxInt64Precision:
		return nil
	}
	return bounded.Scale(a, v, decimal.Pow10(digits).Int64(), types.Int64)
}

// widening computes 128-bit results of 64-bit operands, and then checks them.
func (o *exactOperator) widening(a *vector.Arena, left, right *vector.Vector) *vector.Vector {
	anyWord := bounded.RangeOf(types.Int64)
	if bounded.Within(a, left, anyWord) == nil || bounded.Within(a, right, anyWord) == nil {
		return nil
	}
	out, results := vector.New[decimal.Int128](a, o.result, left.Len)
	values, others := vector.Read[int64](a, left)[:len(results)], vector.Read[int64](a, right)[:len(results)]
	switch o.op {
	case multiply:
		for i := range results {
			results[i] = decimal.Mul64(values[i], others[i])
		}
	case divide:
		if !decimal.DivideEach(results, values, others, o.scale+o.rightScale-o.leftScale) {
			return nil
		}
	default:
		for i := range results {
			results[i] = bounded.Operation(o.op).Exact(values[i], others[i])
		}
	}
	if o.result.Width() < 16 {
		return bounded.Scale(a, out, 1, o.result)
	}
	// Two words multiply to under 10^38, so the widest decimal needs no check.
	if o.result.Precision < types.MaxPrecision && slices.ContainsFunc(results, func(value decimal.Int128) bool { return !o.fits(value) }) {
		return nil
	}
	return out
}

// divideWords gives quotients or remainders, neither of which is larger than the dividend.
func (o *exactOperator) divideWords(a *vector.Arena, left, right *vector.Vector) *vector.Vector {
	// The least integer is left out, because it overflows when it is divided by -1.
	limits := bounded.RangeOf(o.result)
	limits.Least = -limits.Greatest
	symmetric := bounded.Range{Least: -math.MaxInt64, Greatest: math.MaxInt64}
	if left, right = bounded.Within(a, left, limits), bounded.Within(a, right, symmetric); left == nil || right == nil {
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
	values, divisors := vector.Read[T](a, left)[:len(results)], vector.Read[T](a, right)[:len(results)]
	wantsRest, makesPositive := o.op == remainder || o.op == modulus, o.op == modulus
	for i, divisor := range divisors {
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
