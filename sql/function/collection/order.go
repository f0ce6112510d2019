package collection

import (
	"math/rand/v2"
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func orderings() []*function.Definition {
	reversed := permuting(slices.Reverse[[]int32])
	return []*function.Definition{{
		Names:    function.Spark("sort_array"),
		Doc:      "Sorts an array, ascending unless the second argument is false. NULL is the least element.",
		Examples: []function.Example{{SQL: "sort_array(array(2, NULL, 1))", Want: "{NULL,1,2}"}},
		Overloads: []function.Overload{sorting(func(flags []*vector.Vector, i int) (descending, nullsFirst bool) {
			return !flags[0].BoolAt(i), flags[0].BoolAt(i)
		}, boolean.Constant().Strictly()).Defaulting(true)},
	}, {
		Names:    function.Both("array_sort"),
		Doc:      "Sorts an array. NULL is the greatest element. Further arguments ask for descending order, and for NULLs first.",
		Examples: []function.Example{{SQL: "array_sort(array(2, NULL, 1))", Want: "{1,2,NULL}"}},
		Overloads: []function.Overload{
			sorting(func(flags []*vector.Vector, i int) (descending, nullsFirst bool) {
				return flags[0].BoolAt(i), flags[0].BoolAt(i)
			}, boolean).Defaulting(false),
			sorting(func(flags []*vector.Vector, i int) (descending, nullsFirst bool) {
				return flags[0].BoolAt(i), flags[1].BoolAt(i)
			}, boolean, boolean),
		},
	}, {
		Names:     function.Spark("array_min"),
		Doc:       "Gives the least element that is not NULL.",
		Examples:  []function.Example{{SQL: "array_min(array(2, NULL, 1))", Want: "1"}},
		Overloads: []function.Overload{extreme(-1)},
	}, {
		Names:     function.Spark("array_max"),
		Doc:       "Gives the greatest element that is not NULL.",
		Examples:  []function.Example{{SQL: "array_max(array(2, NULL, 1))", Want: "2"}},
		Overloads: []function.Overload{extreme(1)},
	}, {
		Names: function.Both("reverse"), Extends: true,
		Doc:       "It also reverses an array.",
		Examples:  []function.Example{{SQL: "reverse(array(1, 2))", Want: "{2,1}"}},
		Overloads: []function.Overload{reversed.In(types.Spark)},
	}, {
		Names:     function.Postgres("array_reverse"),
		Doc:       "Reverses an array.",
		Examples:  []function.Example{{SQL: "array_reverse(ARRAY[1, 2])", Want: "{2,1}"}},
		Overloads: []function.Overload{reversed},
	}, {
		Names: function.Spark("shuffle").Postgres("array_shuffle"), Volatility: function.Volatile,
		Doc:      "Puts an array's elements in random order.",
		Examples: []function.Example{{SQL: "sort_array(shuffle(array(1, 2, 3)))", Want: "{1,2,3}"}},
		Overloads: []function.Overload{permuting(func(picks []int32) {
			rand.Shuffle(len(picks), func(i, j int) { picks[i], picks[j] = picks[j], picks[i] })
		})},
	}, {
		Names: function.Postgres("array_sample"), Volatility: function.Volatile,
		Doc:       "Picks a number of an array's elements at random.",
		Examples:  []function.Example{{SQL: "array_sample(ARRAY[7, 7, 7], 2)", Want: "{7,7}"}},
		Overloads: []function.Overload{function.Expands("trim_array(shuffle($1), array_size($1) - $2)", anyArray, integer)},
	}}
}

func permute(c *function.Context, arrays list.Lists, reorder func(picks []int32, row int)) (*vector.Vector, error) {
	return list.Pick(c, len(arrays.Spans), arrays.Children, func(picks []int32, i int) ([]int32, error) {
		longer := list.AppendSpan(picks, arrays.Spans[i])
		reorder(longer[len(picks):], i)
		return longer, nil
	})
}

func permuting(reorder func(picks []int32)) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
		return permute(c, list.Read(c.Arena, args[0]), func(picks []int32, _ int) { reorder(picks) })
	}, plainArray, anyArray)
}

// elementOrder compares elements, with the dialect's order for the NULLs inside them.
func elementOrder(c *function.Context, elements *vector.Vector) func(i, j int32) int {
	if c.Env.Dialect == types.Spark {
		return list.Order(elements, elements, vector.NullsLeast)
	}
	return list.Order(elements, elements, vector.NullsGreatest)
}

func sorting(direction func(flags []*vector.Vector, row int) (descending, nullsFirst bool), flags ...function.Param) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
		arrays := list.Read(c.Arena, args[0])
		compare, nulls := elementOrder(c, arrays.Elements()), arrays.Elements().Nulls
		return permute(c, arrays, func(picks []int32, row int) {
			descending, nullsFirst := direction(args[1:], row)
			slices.SortFunc(picks, func(i, j int32) int {
				switch {
				case nulls != nil && nulls[i] != nulls[j] && nulls[i] == nullsFirst:
					return -1
				case nulls != nil && nulls[i] != nulls[j]:
					return 1
				case descending:
					return compare(j, i)
				}
				return compare(i, j)
			})
		})
	}, plainArray, append([]function.Param{orderedArray}, flags...)...)
}

func extreme(sign int) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		arrays := list.Read(c.Arena, args[0])
		compare := elementOrder(c, arrays.Elements())
		return list.PickOne(c, n, arrays.Elements(), func(i int) (int32, error) {
			best := list.None
			for entry := arrays.Spans[i].Offset; entry < arrays.Spans[i].End(); entry++ {
				if !arrays.Elements().IsNull(int(entry)) && (best == list.None || sign*compare(entry, best) > 0) {
					best = entry
				}
			}
			return best, nil
		})
	}, function.PartOf(0), orderedArray).Infallible()
}
