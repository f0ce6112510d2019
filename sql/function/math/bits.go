package math

import (
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/bitmap"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func bitwise() []*function.Definition {
	invert := define(function.Both("~"), "Flips every bit of an integer.", "~5", "-6", function.Expands("$1 ^ -1Y", anInteger.Strictly()))
	invert.Extends = true // With two operands it matches a regular expression.
	return []*function.Definition{
		invert,
		define(function.Both("&"), "Keeps the bits that are set in both integers.", "12 & 10", "8", combining(keepBoth)),
		define(function.Both("|"), "Keeps the bits that are set in either integer.", "12 | 10", "14", combining(keepEither)),
		define(function.Spark("^").Postgres("#"), "Keeps the bits that are set in just one of two integers.", "12 ^ 10", "6", combining(keepOne)),
		define(function.Spark("shiftleft", "<<").Postgres("<<"), "Moves bits left. The count wraps at the value's width.", "shiftleft(3, 2)", "12",
			function.Binary(shiftLeft[int32]), function.Binary(shiftLeft[int64]), function.Binary(shiftLeft[int16]).In(types.Postgres)),
		define(function.Spark("shiftright", ">>").Postgres(">>"), "Moves bits right, keeping the sign.", "shiftright(-7, 1)", "-4",
			function.Binary(shiftRight[int32]), function.Binary(shiftRight[int64]), function.Binary(shiftRight[int16]).In(types.Postgres)),
		define(function.Spark("shiftrightunsigned", ">>>"), "Moves bits right, filling with zeros.", "shiftrightunsigned(-7, 28)", "15",
			function.Pure2(func(x, count int32) int32 { return int32(uint32(x) >> wrapCount[int32](count)) }),
			function.Pure2(func(x int64, count int32) int64 { return int64(uint64(x) >> wrapCount[int64](count)) })),
		define(function.Both("bit_count"), "Counts the bits that are set. A negative integer counts as a bigint.", "bit_count(11)", "3",
			function.Pure1(func(x int64) int32 { return int32(bits.OnesCount64(uint64(x))) }).Taking(anInteger.Strictly()).In(types.Spark),
			function.Expands("int($1)", function.Where(func(t types.Type) bool { return t.Kind == types.KindBool }).Strictly()).In(types.Spark),
			function.Pure1(bitmap.Count).In(types.Postgres)),
		define(function.Spark("bit_get", "getbit"), "Gives one bit of an integer, counting from 0 at the right.", "bit_get(11, 2)", "0",
			function.Vectorized(getBit, function.Always(types.Int8), anInteger, function.Of(types.Int32))),
	}
}

// combining declares an operator on two integers of one type. Its result is as narrow as they are stored.
// Bits do not care where one value ends, so combine works on whole words, in place.
func combining(combine func(into, other []uint64)) function.Overload {
	integer := function.T
	integer.Accepts = types.Type.IsInteger
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		width := int(max(args[0].Width, args[1].Width))
		var words [2][]uint64
		for i, arg := range args {
			words[i] = vector.Make[uint64](c.Arena, (n*width+7)/8)
			copy(memory.Cast[byte](words[i]), vector.Resize(c.Arena, arg, width).Data[:n*width])
		}
		combine(words[0], words[1])
		out := vector.Wrap(c.Arena, c.Result, memory.Cast[int8](words[0])[:n*width])
		out.Width, out.Len = uint8(width), n
		return out, nil
	}, function.SameAs(0), integer, integer).Infallible()
}

func keepBoth(into, other []uint64) {
	for i, word := range other {
		into[i] &= word
	}
}

func keepEither(into, other []uint64) {
	for i, word := range other {
		into[i] |= word
	}
}

func keepOne(into, other []uint64) {
	for i, word := range other {
		into[i] ^= word
	}
}

type shiftable interface{ int16 | int32 | int64 }

// wrapCount masks a count as the processor does, for which a smallint is an int.
func wrapCount[T shiftable](count int32) int { return int(count) & (max(8*memory.SizeOf[T](), 32) - 1) }

func shiftLeft[T shiftable](out, values []T, counts []int32) {
	wrap := uint(wrapCount[T](-1))
	for i, count := range counts {
		out[i] = T(int64(values[i]) << (uint(count) & wrap & 63)) // The last mask spares a test for a longer shift.
	}
}

func shiftRight[T shiftable](out, values []T, counts []int32) {
	wrap := uint(wrapCount[T](-1))
	for i, count := range counts {
		out[i] = T(int64(values[i]) >> (uint(count) & wrap & 63))
	}
}

func getBit(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	values, positions, width := function.Arg[int64](c, args, 0), function.Arg[int32](c, args, 1), int32(8*args[0].Type.Width())
	return function.Collect(c, n, func(i int) (int8, error) {
		if positions[i] < 0 || positions[i] >= width {
			return 0, sqlerr.New(sqlerr.InvalidParameterValue, "bit position %d is outside 0 to %d", positions[i], width-1)
		}
		return int8(values[i] >> positions[i] & 1), nil
	})
}
