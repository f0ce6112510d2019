package math

import (
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// farthestPlace is a number of places beyond which rounding to more, or fewer, changes nothing.
const farthestPlace = 2 * types.MaxPrecision

func clampPlaces(places int64) int { return int(min(max(places, -farthestPlace), farthestPlace)) }

// roundExact declares the rounding of an integer or a decimal, to the places of a second parameter if there is one.
func roundExact(mode decimal.Rounding, params ...function.Param) function.Overload {
	return function.Overload{Params: params, Bind: func(call *function.Call) (function.Implementation, error) {
		result, scale := roundedType(call), int(call.Args[0].Scale)
		fits, overflow := cast.FitsFunc(result), cast.OutOfRange(result)
		wraps := result.IsInteger() && call.Env.Lenient
		wanted, known := constantPlaces(call)
		onlyDrops := known && wanted == int(result.Scale) && wanted < scale && scale-wanted <= mostNarrowDigits
		kernel := func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			if onlyDrops {
				if out := dropDigits(c, args[0], scale-wanted, mode); out != nil {
					return out, nil
				}
			}
			values, places := function.Arg[decimal.Int128](c, args, 0), vector.Zeroed[int32](c.Arena, n)
			if len(args) > 1 {
				places = function.Arg[int32](c, args, 1)
			}
			return cast.CollectExact(c, n, func(i int) (decimal.Int128, error) {
				kept := min(clampPlaces(int64(places[i])), scale)
				rounded, _ := values[i].Rescale(scale, kept, mode)
				rounded, ok := rounded.Rescale(kept, int(result.Scale), mode)
				if !wraps && (!ok || !fits(rounded)) {
					return rounded, overflow
				}
				return rounded, nil
			})
		}
		return function.Implementation{Result: result, Kernel: kernel}, nil
	}}
}

// mostNarrowDigits is the most digits whose power of ten fits 64 bits.
const mostNarrowDigits = 18

// dropDigits rounds away the last digits of decimals. It returns nil unless all the results fit 64 bits, as they usually do.
func dropDigits(c *function.Context, v *vector.Vector, digits int, mode decimal.Rounding) *vector.Vector {
	unit := decimal.Pow10(digits).Lo
	// A magnitude goes up when the digits that it loses are above a threshold, which may depend on its sign.
	positive, negative, odd := unit, unit, uint64(0)
	switch mode {
	case decimal.HalfUp:
		positive, negative = unit/2-1, unit/2-1
	case decimal.HalfEven:
		positive, negative, odd = unit/2, unit/2, 1
	case decimal.Floor:
		negative = 0
	case decimal.Ceiling:
		positive = 0
	}
	round := func(kept, rest uint64, sign int64) int64 {
		threshold := positive
		if sign != 0 {
			threshold = negative
		}
		kept += (threshold - (rest + kept&odd)) >> 63
		return (int64(kept) ^ sign) - sign
	}
	out, results := vector.New[int64](c.Arena, c.Result, v.Len)
	if _, _, isNarrow := v.Bounds(); isNarrow {
		for i, value := range vector.Read[int64](c.Arena, v) {
			size := uint64(max(value, -value))
			results[i] = round(size/unit, size%unit, value>>63)
		}
		return vector.Narrow(c.Arena, out)
	}
	for i, value := range vector.Read[decimal.Int128](c.Arena, v) {
		size := value.Abs()
		if uint64(size.Hi) >= unit/4 {
			return nil
		}
		kept, rest := bits.Div64(uint64(size.Hi), size.Lo, unit)
		results[i] = round(kept, rest, value.Hi>>63)
	}
	return vector.Narrow(c.Arena, out)
}

func constantPlaces(call *function.Call) (places int, known bool) {
	if len(call.Args) == 1 {
		return 0, true
	}
	given, known := call.ConstantInt(1)
	return clampPlaces(given), known
}

// roundedType is the type of a rounded integer or decimal. It has room for a carry into a new digit.
func roundedType(call *function.Call) types.Type {
	input := call.Args[0]
	whole, scale := int(input.Precision-input.Scale)+1, int(input.Scale)
	wanted, known := constantPlaces(call)
	switch {
	case input.IsInteger(), input.Flavor == types.FlavorNumeric && !known:
		return input
	case !known && whole <= int(types.Numeric.Precision-types.Numeric.Scale) && scale <= int(types.Numeric.Scale):
		return types.Numeric
	case !known:
	case wanted < 0:
		whole, scale = max(whole, 1-wanted), 0
	case call.Env.Dialect == types.Postgres: // It adds zeros, as far as there is room.
		scale = min(wanted, max(scale, types.MaxPrecision-whole))
	case len(call.Args) == 1 && scale == 0 && call.Name != "round" && call.Name != "bround":
		return input
	default:
		scale = min(wanted, scale)
	}
	return types.Decimal(min(whole+scale, types.MaxPrecision), scale)
}
