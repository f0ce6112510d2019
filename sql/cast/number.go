package cast

import (
	"encoding/binary"
	"math"

	"github.com/emberhouse/emberhouse/sql/bounded"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// OutOfRange is the error for a number that a type cannot hold.
func OutOfRange(t types.Type) error {
	if t.Kind != types.KindDecimal {
		return sqlerr.New(sqlerr.NumericValueOutOfRange, "%s out of range", t.NameIn(types.Postgres))
	}
	return sqlerr.New(sqlerr.NumericValueOutOfRange, "numeric field overflow").WithDetail(
		"A field with precision %d, scale %d must round to an absolute value less than 10^%d.", t.Precision, t.Scale, t.Precision-t.Scale)
}

var errTooManyPlaces = sqlerr.New(sqlerr.NumericValueOutOfRange, "value has more than %d digits after the point", types.Numeric.Scale).
	WithHint("Round it, or give the type a scale, as in numeric(38, 30).")

func (r Rules) number(from, to types.Type) conversion {
	switch {
	case from.IsExact() && to.IsExact():
		return r.exact(from, to)
	case from.IsExact() && to.Kind == types.KindFloat32:
		return exactToFloat[float32](from, to)
	case from.IsExact():
		return exactToFloat[float64](from, to)
	case from.Kind == types.KindFloat64:
		return r.fromFloat(to, 15)
	}
	widen := inLoop(func(out []float64, values []float32) {
		for i, value := range values {
			out[i] = float64(value)
		}
	})
	if to.Kind == types.KindFloat64 {
		return lossless(widen.Kernel)
	}
	return through(widen, types.Float64, r.fromFloat(to, 6))
}

// holds reports whether every value of one exact type is a value of another.
func holds(to, from types.Type) bool {
	if to.IsInteger() && from.IsInteger() {
		return to.Kind >= from.Kind
	}
	if to.IsInteger() {
		return from.Scale == 0 && bounded.RangeOf(to).Contains(bounded.RangeOf(from)) && from.Width() <= 8
	}
	from = AsDecimal(from)
	return to.Scale >= from.Scale && to.Precision-to.Scale >= from.Precision-from.Scale
}

func (r Rules) exact(from, to types.Type) conversion {
	shift, byRow := int(to.Scale)-int(from.Scale), r.rescale(from, to)
	safe := holds(to, from)
	return conversion{NeverFails: safe || r.Saturate, Lossless: safe, Kernel: func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		if shift == 0 && safe && args[0].Width > 8 && to.Width() > 8 {
			return relabel(c, args, n)
		}
		if shift >= 0 && shift <= types.MaxInt64Precision {
			if out := bounded.Scale(c.Arena, args[0], decimal.Pow10(shift).Int64(), to); out != nil {
				return out, nil
			}
		}
		if shift < 0 && shift >= -types.MaxInt64Precision && args[0].Width <= 8 && to.Flavor != types.FlavorNumeric {
			if out := bounded.Scale(c.Arena, dropDigits(c.Arena, args[0], -shift, r.rounding(to)), 1, to); out != nil {
				return out, nil
			}
		}
		values := vector.Read[decimal.Int128](c.Arena, args[0])
		return CollectExact(c, n, func(i int) (decimal.Int128, error) { return byRow(values[i]) })
	}}
}

// CollectExact is [function.Collect] for a result of any exact type, whose rows are known to fit it.
func CollectExact(c *function.Context, n int, row func(i int) (decimal.Int128, error)) (*vector.Vector, error) {
	out, err := function.Collect(c, n, row)
	if err != nil || c.Result.Width() == 16 {
		return out, err
	}
	return vector.Resize(c.Arena, out, c.Result.Width()), nil
}

// rounding is half away from zero, except that Spark truncates to an integer.
func (r Rules) rounding(to types.Type) decimal.Rounding {
	if to.IsInteger() && r.isSpark() {
		return decimal.Truncate
	}
	return decimal.HalfUp
}

// dropDigits divides 64-bit values by a power of ten.
func dropDigits(a *vector.Arena, v *vector.Vector, digits int, mode decimal.Rounding) *vector.Vector {
	out, results := vector.New[int64](a, types.Int64, v.Len)
	divisor, half := decimal.Pow10(digits).Lo, uint64(0)
	if mode == decimal.HalfUp {
		half = divisor / 2
	}
	for i, value := range vector.Read[int64](a, v) {
		results[i] = int64((uint64(max(value, -value))+half)/divisor) * (value>>63 | 1)
	}
	return out
}

// rescale returns the cast of one exact value.
func (r Rules) rescale(from, to types.Type) func(decimal.Int128) (decimal.Int128, error) {
	mode, overflow := r.rounding(to), OutOfRange(to)
	fromScale, toScale, fits := int(from.Scale), int(to.Scale), FitsFunc(to)
	wraps, mustBeExact := to.IsInteger() && r.isLenient(), to.Flavor == types.FlavorNumeric && fromScale > toScale
	return func(value decimal.Int128) (decimal.Int128, error) {
		result, ok := value.Rescale(fromScale, toScale, mode)
		switch {
		case mustBeExact && decimal.Compare(value, fromScale, result, toScale) != 0:
			return result, errTooManyPlaces
		case ok && fits(result) || wraps:
			return result, nil
		case r.Saturate:
			return decimal.Pow10(decimal.MaxDigits).Mul(decimal.FromInt64(int64(value.Sign()))), nil
		}
		return result, overflow
	}
}

// FitsFunc returns the test of whether an exact type holds an unscaled value.
func FitsFunc(t types.Type) func(decimal.Int128) bool {
	if t.Kind == types.KindDecimal {
		precision := int(t.Precision)
		return func(value decimal.Int128) bool { return value.Fits(precision) }
	}
	least, greatest := t.Range()
	return func(value decimal.Int128) bool {
		return value.IsInt64() && value.Int64() >= least && value.Int64() <= greatest
	}
}

func exactToFloat[F float32 | float64](from, to types.Type) conversion {
	convert := func(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
		return vector.Wrap(c.Arena, to, Floats[F](c.Arena, args[0], int(from.Scale))), nil
	}
	return conversion{Kernel: convert, NeverFails: true, Lossless: from.IsInteger() && from.Width() < to.Width()}
}

// Floats returns the nearest float to each row of a flat or constant vector of integers or decimals.
func Floats[F float32 | float64](a *vector.Arena, v *vector.Vector, scale int) []F {
	const exactInFloat, exactPower = 1 << 53, 22
	results := vector.Make[F](a, v.Len)
	switch {
	case v.Width > 8 || scale > exactPower || scale > 0 && bounded.Within(a, v, bounded.Range{Least: -exactInFloat, Greatest: exactInFloat}) == nil:
		for i, value := range vector.Read[decimal.Int128](a, v) {
			results[i] = F(value.Float64(scale))
		}
	case v.Width <= 4 && memory.SizeOf[F]() == 8:
		kernel.ToFloats(memory.Cast[float64](results), vector.Read[int32](a, v), math.Pow10(scale))
	default:
		unscale(results, vector.Read[int64](a, v), scale)
	}
	return results
}

// unscale divides by a power of ten, which rounds correctly since both numbers are exact.
func unscale[F float32 | float64](out []F, values []int64, scale int) {
	out = out[:len(values)]
	if scale == 0 {
		for i, value := range values {
			out[i] = F(value)
		}
		return
	}
	divisor := math.Pow10(scale)
	for i, value := range values {
		out[i] = F(float64(value) / divisor)
	}
}

// fromFloat casts doubles. PostgreSQL takes only some of their digits as significant.
func (r Rules) fromFloat(to types.Type, significant int) conversion {
	overflow := OutOfRange(to)
	switch {
	case to.IsInteger():
		return r.floatToInteger(to)
	case to.Kind == types.KindFloat32:
		strict := !r.isSpark()
		return eachRow(func(value float64) (float32, error) {
			narrow := float64(float32(value))
			if strict && (math.IsInf(narrow, 0) || narrow == 0) && narrow != value {
				return 0, overflow
			}
			return float32(value), nil
		})
	case r.isSpark():
		significant = decimal.Shortest
	}
	return conversion{Kernel: func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		values := vector.Read[float64](c.Arena, args[0])
		return CollectExact(c, n, func(i int) (decimal.Int128, error) {
			result, ok := decimal.FromFloat(values[i], significant, int(to.Scale))
			switch {
			case ok && result.Fits(int(to.Precision)):
				return result, nil
			case math.Abs(values[i]) <= math.MaxFloat64:
				return result, overflow
			case r.isSpark():
				return result, function.ErrNull
			}
			return result, errNotFinite
		})
	}}
}

var errNotFinite = sqlerr.Unsupported("a numeric that is NaN or infinite").WithHint("Use double precision for such values.")

// floatToInteger rounds to even in PostgreSQL and truncates in Spark. Out of ANSI mode it goes on
// as Java does: it stops at the limits of an int or a long, and takes NaN for zero.
func (r Rules) floatToInteger(to types.Type) conversion {
	limit, overflow := math.Ldexp(1, 8*to.Width()-1), OutOfRange(to)
	return conversion{Kernel: func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		out, results := vector.New[int64](c.Arena, to, n)
		truncates := r.isSpark()
		for i, value := range vector.Read[float64](c.Arena, args[0]) {
			if truncates {
				value = math.Trunc(value)
			} else {
				value = math.RoundToEven(value)
			}
			switch results[i] = int64(value); {
			case value >= -limit && value < limit:
			case r.isLenient():
				results[i] = saturate(value, max(to.Width(), 4))
			case c.Fail(overflow) == nil:
				out.SetNull(c.Arena, i)
			default:
				return nil, overflow
			}
		}
		return vector.Resize(c.Arena, out, to.Width()), nil
	}}
}

func saturate(value float64, width int) int64 {
	greatest := int64(math.MaxInt64) >> (64 - 8*width)
	switch {
	case math.IsNaN(value):
		return 0
	case value >= float64(greatest):
		return greatest
	}
	return int64(max(value, float64(-greatest-1)))
}

// boolean casts to or from a number: in PostgreSQL only an integer, and in Spark any.
func (r Rules) boolean(from, to types.Type) conversion {
	number := from
	if from.Kind == types.KindBool {
		number = to
	}
	switch {
	case !number.IsNumeric() || !r.isSpark() && number.Kind != types.KindInt32 && number.Kind != types.KindInt8:
		return conversion{}
	case to.IsInteger():
		return lossless(r.exact(types.Int8, to).Kernel)
	case to.IsNumeric():
		return r.number(types.Int8, to)
	}
	return through(r.choose(from, types.Float64), types.Float64, inLoop(func(out []bool, values []float64) {
		for i, value := range values {
			out[i] = value != 0
		}
	}))
}

// integerBytes gives an integer's bytes, the most significant first.
func integerBytes(from types.Type) conversion {
	return conversion{NeverFails: true, Kernel: func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		values := vector.Read[int64](c.Arena, args[0])
		return function.CollectText(c, n, func(dst []byte, i int) ([]byte, error) {
			return binary.BigEndian.AppendUint64(dst, uint64(values[i]))[8-from.Width():], nil
		})
	}}
}
