// Package bounded does integer arithmetic on whole vectors when their bounds prove that it cannot overflow.
//
// Each operation works out the bounds of its result, and runs one SIMD loop at the narrowest width
// that holds them. Operands may be narrowed to that width too, since wrapping arithmetic still ends
// on the right answer. If the recorded bounds prove nothing, the true ones are measured. If those
// prove nothing either, the operation returns nil, and the caller must check row by row.
//
// Operands are flat or constant, and of any type with an integer layout.
package bounded

import (
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Range is the least and greatest value of some integers.
type Range struct{ Least, Greatest int64 }

// RangeOf returns the finite values of a type, as far as 64 bits go.
func RangeOf(t types.Type) Range {
	least, greatest := t.Range()
	if t.IsPointInTime() {
		return Range{least + 1, greatest - 1}
	}
	return Range{least, greatest}
}

// Contains reports whether all of inner is in r.
func (r Range) Contains(inner Range) bool {
	return r.Least <= inner.Least && inner.Greatest <= r.Greatest
}

// Within returns v with bounds that show it to be within limits, or nil if it is not.
func Within(a *vector.Arena, v *vector.Vector, limits Range) *vector.Vector {
	for attempt := range 2 {
		if attempt > 0 {
			v = Measured(a, v)
		}
		if least, greatest, ok := v.Bounds(); ok && limits.Contains(Range{least, greatest}) {
			return v
		}
	}
	return nil
}

// Measured returns v with exact bounds, if its values fit 64 bits.
func Measured(a *vector.Arena, v *vector.Vector) *vector.Vector {
	if v.Form == vector.Constant {
		return v
	}
	least, greatest, ok := vector.MeasureBounds(a, v)
	if ok {
		v = v.Copy(a)
		v.SetBounds(least, greatest)
	}
	return v
}

// Operation is an arithmetic operator.
type Operation uint8

// The operations.
const (
	Add Operation = iota
	Subtract
	Multiply
)

// Apply returns left op right as a vector of type t, or nil if that may overflow t or 64 bits.
func (op Operation) Apply(a *vector.Arena, left, right *vector.Vector, t types.Type) *vector.Vector {
	limits := RangeOf(t)
	result, ok := op.bounds(left, right)
	if !ok || !limits.Contains(result) {
		if result, ok = op.bounds(Measured(a, left), Measured(a, right)); !ok || !limits.Contains(result) {
			return nil
		}
	}
	var out *vector.Vector
	switch vector.WidthFor(result.Least, result.Greatest) {
	case 1:
		out = run[int8](a, op, left, right, t)
	case 2:
		out = run[int16](a, op, left, right, t)
	case 4:
		out = run[int32](a, op, left, right, t)
	default:
		out = run[int64](a, op, left, right, t)
	}
	out.SetBounds(result.Least, result.Greatest)
	return out
}

// Scale returns v * factor as a vector of type t, or nil if that may overflow t or 64 bits.
func Scale(a *vector.Arena, v *vector.Vector, factor int64, t types.Type) *vector.Vector {
	if factor != 1 {
		return Multiply.Apply(a, v, Constant(a, factor, v.Len), t)
	}
	if v = Within(a, v, RangeOf(t)); v == nil {
		return nil
	}
	least, greatest, _ := v.Bounds()
	if int(v.Width) > t.Width() {
		v = vector.Resize(a, v, vector.WidthFor(least, greatest))
	}
	v = v.As(a, t)
	v.SetBounds(least, greatest)
	return v
}

// Constant returns n rows of one bigint.
func Constant(a *vector.Arena, value int64, n int) *vector.Vector {
	v, values := vector.New[int64](a, types.Int64, 1)
	values[0], v.Form, v.Len = value, vector.Constant, n
	return v
}

// Exact returns a op b, which always fits.
func (op Operation) Exact(a, b int64) decimal.Int128 {
	switch op {
	case Add:
		return decimal.FromInt64(a).Add(decimal.FromInt64(b))
	case Subtract:
		return decimal.FromInt64(a).Sub(decimal.FromInt64(b))
	}
	return decimal.Mul64(a, b)
}

// bounds returns the range of the result, whose extremes lie at the corners of the operands' ranges.
func (op Operation) bounds(left, right *vector.Vector) (result Range, ok bool) {
	a, b, leftFits := left.Bounds()
	c, d, rightFits := right.Bounds()
	ac, ad, bc, bd := op.Exact(a, c), op.Exact(a, d), op.Exact(b, c), op.Exact(b, d)
	return Range{min(ac.Int64(), ad.Int64(), bc.Int64(), bd.Int64()), max(ac.Int64(), ad.Int64(), bc.Int64(), bd.Int64())},
		leftFits && rightFits && ac.IsInt64() && ad.IsInt64() && bc.IsInt64() && bd.IsInt64()
}

func run[T kernel.Int](a *vector.Arena, op Operation, left, right *vector.Vector, t types.Type) *vector.Vector {
	if n := left.Len; n > 1 && left.Form == vector.Constant && right.Form == vector.Constant {
		return vector.Repeat(a, run[T](a, op, left.Slice(a, 0, 1), right.Slice(a, 0, 1), t), 0, n)
	}
	out, results := vector.New[T](a, t, left.Len)
	switch {
	case left.Form == vector.Constant || right.Form == vector.Constant:
		factor, offset, varying := op.affine(left, right)
		kernel.Affine(results, vector.Read[T](a, varying), T(factor), T(offset))
	case op == Add:
		kernel.Add(results, vector.Read[T](a, left), vector.Read[T](a, right))
	case op == Subtract:
		kernel.Subtract(results, vector.Read[T](a, left), vector.Read[T](a, right))
	default:
		kernel.Multiply(results, vector.Read[T](a, left), vector.Read[T](a, right))
	}
	return out
}

// affine restates an operation with a constant as varying*factor + offset.
func (op Operation) affine(left, right *vector.Vector) (factor, offset int64, varying *vector.Vector) {
	constant, varying := right, left
	if right.Form != vector.Constant {
		constant, varying = left, right
	}
	switch value := constant.IntAt(0); {
	case op == Multiply:
		return value, 0, varying
	case op == Add:
		return 1, value, varying
	case constant == right:
		return 1, -value, varying
	default:
		return -1, value, varying
	}
}
