package aggregate

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var (
	boolAnd = bitwise(function.Both("bool_and", "every"), "Tells whether all values that are not NULL are true.",
		function.Of(types.Bool), "bool_and(x > 4)", "f", setInAll)
	boolOr = bitwise(function.Both("bool_or").Spark("any", "some"), "Tells whether any value is true.",
		function.Of(types.Bool), "bool_or(x > 4)", "t", setInAny)
	bitAnd = bitwise(function.Both("bit_and"), "Keeps the bits that are set in every integer.",
		function.Where(types.Type.IsInteger), "bit_and(x)", "1", setInAll)
	bitOr = bitwise(function.Both("bit_or"), "Keeps the bits that are set in any integer.",
		function.Where(types.Type.IsInteger), "bit_or(x)", "7", setInAny)
	bitXor = bitwise(function.Both("bit_xor"), "Keeps the bits that are set in an odd number of integers.",
		function.Where(types.Type.IsInteger), "bit_xor(x)", "6", func(t bitTally) int64 { return t.odd })
)

// bitTally marks the bits that were ever set, ever clear, and set an odd number of times. A boolean is 0 or 1.
type bitTally struct{ set, clear, odd int64 }

func setInAll(t bitTally) int64 { return ^t.clear }
func setInAny(t bitTally) int64 { return t.set }

func (t bitTally) combine(other bitTally) bitTally {
	return bitTally{t.set | other.set, t.clear | other.clear, t.odd ^ other.odd}
}

func tallyBits(c *function.Context, tallies []bitTally, groups []int32, args []*vector.Vector) {
	values := vector.Read[int64](c.Arena, args[0])
	if len(tallies) == 1 { // The only tally can stay in registers.
		tally := tallies[0]
		for _, value := range values {
			tally = tally.combine(bitTally{value, ^value, value})
		}
		tallies[0] = tally
		return
	}
	for i, value := range values {
		tallies[groups[i]] = tallies[groups[i]].combine(bitTally{value, ^value, value})
	}
}

func bitwise(names function.Names, doc string, param function.Param, example, want string, result func(bitTally) int64) *function.Definition {
	fold := Fold[bitTally]{
		Add:     tallyBits,
		Combine: bitTally.combine,
		Finish: func(c *function.Context, tallies []bitTally) (*vector.Vector, error) {
			out, values := vector.New[int64](c.Arena, c.Result, len(tallies))
			for i, tally := range tallies {
				if values[i] = result(tally); tally == (bitTally{}) {
					values[i] = 0
					out.SetNull(c.Arena, i)
				}
			}
			return vector.Resize(c.Arena, out, c.Result.Width()), nil
		},
	}
	return Define(names, doc, "SELECT "+example+" FROM (VALUES (3), (5), (NULL)) AS t(x)", want, function.Overload{
		Params: []function.Param{param},
		Bind: func(call *function.Call) (function.Implementation, error) {
			return fold.Implementation(call.Args[0]), nil
		},
	})
}
