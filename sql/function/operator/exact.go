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
	if out := o.inTightLoops(c.Arena, args[0], args[1]); out != nil {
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

// inTightLoops computes a batch without a call for each row. It returns nil if it cannot, or if any row fails.
func (o *exactOperator) inTightLoops(a *vector.Arena, left, right *vector.Vector) *vector.Vector {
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

// widening computes 128-bit results, and then checks them. Only a first factor, a dividend or a divisor may be wider than 64 bits.
func (o *exactOperator) widening(a *vector.Arena, left, right *vector.Vector) *vector.Vector {
	fill := o.fill
	if o.op == divide {
		fill = o.fillQuotients
	}
	out, results := vector.New[decimal.Int128](a, o.result, left.Len)
	if !fill(a, results, left, right) {
		return nil
	}
	if o.result.Width() < 16 {
		return bounded.Scale(a, out, 1, o.result)
	}
	if o.result.Precision < types.MaxPrecision && slices.ContainsFunc(results, func(value decimal.Int128) bool { return !o.fits(value) }) {
		return nil
	}
	return out
}

// asWords returns nil unless all values fit 64 bits.
func asWords(a *vector.Arena, v *vector.Vector) *vector.Vector {
	return bounded.Within(a, v, bounded.RangeOf(types.Int64))
}

// fillQuotients is [exactOperator.fill] for a division. It tries the fastest loop first.
func (o *exactOperator) fillQuotients(a *vector.Arena, results []decimal.Int128, left, right *vector.Vector) bool {
	shift, divisors := o.scale+o.rightScale-o.leftScale, asWords(a, right)
	if divisors != nil && divisors.Form == vector.Constant && divisors.Len > 0 {
		if words := asWords(a, left); words != nil {
			least, greatest, _ := words.Bounds()
			if least > math.MinInt64 && decimal.DivideEachBy(results, vector.Read[int64](a, words), max(-least, greatest), divisors.IntAt(0), shift) {
				return true
			}
		}
	}
	dividends := vector.Read[decimal.Int128](a, left)
	return divisors != nil && decimal.DivideEachByWords(results, dividends, vector.Read[int64](a, divisors), shift) ||
		decimal.DivideEach(results, dividends, vector.Read[decimal.Int128](a, right), shift)
}

// fill reports whether it has computed every result, within the widest decimal.
func (o *exactOperator) fill(a *vector.Arena, results []decimal.Int128, left, right *vector.Vector) bool {
	if right = asWords(a, right); right == nil {
		return false
	}
	words := asWords(a, left)
	if words == nil {
		return o.op == multiply && decimal.MultiplyEach(results, vector.Read[decimal.Int128](a, left), vector.Read[int64](a, right))
	}
	values, others := vector.Read[int64](a, words)[:len(results)], vector.Read[int64](a, right)[:len(results)]
	if o.op == multiply {
		for i := range results {
			results[i] = decimal.Mul64(values[i], others[i])
		}
		return true
	}
	for i := range results {
		results[i] = bounded.Operation(o.op).Exact(values[i], others[i])
	}
	return true
}
