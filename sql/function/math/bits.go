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
		define(function.Both("&"), "Keeps the bits that are set in both integers.", "12 & 10", "8", combining(func(a, b int64) int64 { return a & b })),
		define(function.Both("|"), "Keeps the bits that are set in either integer.", "12 | 10", "14", combining(func(a, b int64) int64 { return a | b })),
		define(function.Spark("^").Postgres("#"), "Keeps the bits that are set in just one of two integers.", "12 ^ 10", "6",
			combining(func(a, b int64) int64 { return a ^ b })),
		define(function.Spark("shiftleft", "<<").Postgres("<<"), "Moves bits left. The count wraps at the value's width.", "shiftleft(3, 2)", "12",
			function.Pure2(shiftLeft[int32]), function.Pure2(shiftLeft[int64]), function.Pure2(shiftLeft[int16]).In(types.Postgres)),
		define(function.Spark("shiftright", ">>").Postgres(">>"), "Moves bits right, keeping the sign.", "shiftright(-7, 1)", "-4",
			function.Pure2(shiftRight[int32]), function.Pure2(shiftRight[int64]), function.Pure2(shiftRight[int16]).In(types.Postgres)),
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
func combining(combine func(a, b int64) int64) function.Overload {
	integer := function.T
	integer.Accepts = types.Type.IsInteger
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		out, results := vector.New[int64](c.Arena, c.Result, n)
		a, b := function.Arg[int64](c, args, 0), function.Arg[int64](c, args, 1)
		for i := range results {
			results[i] = combine(a[i], b[i])
		}
		return vector.Resize(c.Arena, out, int(max(args[0].Width, args[1].Width))), nil
	}, function.SameAs(0), integer, integer).Infallible()
}

type shiftable interface{ int16 | int32 | int64 }

// wrapCount masks a count as the processor does, for which a smallint is an int.
func wrapCount[T shiftable](count int32) int { return int(count) & (max(8*memory.SizeOf[T](), 32) - 1) }

func shiftLeft[T shiftable](x T, count int32) T  { return x << wrapCount[T](count) }
func shiftRight[T shiftable](x T, count int32) T { return x >> wrapCount[T](count) }

func getBit(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	values, positions, width := function.Arg[int64](c, args, 0), function.Arg[int32](c, args, 1), int32(8*args[0].Type.Width())
	return function.Collect(c, n, func(i int) (int8, error) {
		if positions[i] < 0 || positions[i] >= width {
			return 0, sqlerr.New(sqlerr.InvalidParameterValue, "bit position %d is outside 0 to %d", positions[i], width-1)
		}
		return int8(values[i] >> positions[i] & 1), nil
	})
}
