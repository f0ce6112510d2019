package collection

import (
	"fmt"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func sizes() []*function.Definition {
	count := function.Always(types.Int32)
	return []*function.Definition{{
		Names:     function.Spark("size", "cardinality"),
		Doc:       "Counts the entries of an array or a map. With ANSI mode off, NULL has -1.",
		Examples:  []function.Example{{SQL: "size(array(array(1, 2)))", Want: "1"}},
		Overloads: []function.Overload{size(anyArray), size(anyMap)},
	}, {
		Names:     function.Spark("array_size"),
		Doc:       "Counts the elements of an array.",
		Examples:  []function.Example{{SQL: "array_size(array(1, NULL))", Want: "2"}},
		Overloads: []function.Overload{function.Vectorized(countEntries, count, anyArray).Infallible()},
	}, {
		Names:     function.Postgres("cardinality"),
		Doc:       "Counts the elements of an array in all its dimensions.",
		Examples:  []function.Example{{SQL: "cardinality(ARRAY[[1, 2], [3, 4]])", Want: "4"}},
		Overloads: []function.Overload{function.Vectorized(countInnermost, count, anyArray)},
	}, {
		Names:     function.Postgres("array_length"),
		Doc:       "Gives the length of a dimension, or NULL for an empty array.",
		Examples:  []function.Example{{SQL: "array_length(ARRAY[[1, 2, 3]], 2)", Want: "3"}},
		Overloads: []function.Overload{dimension(1, func(int32) int32 { return 0 })},
	}, {
		Names:     function.Postgres("array_lower"),
		Doc:       "Gives the first subscript of a dimension.",
		Examples:  []function.Example{{SQL: "array_lower(ARRAY[7, 8], 1)", Want: "1"}},
		Overloads: []function.Overload{dimension(0, func(first int32) int32 { return first })},
	}, {
		Names:     function.Postgres("array_upper"),
		Doc:       "Gives the last subscript of a dimension.",
		Examples:  []function.Example{{SQL: "array_upper(ARRAY[7, 8], 1)", Want: "2"}},
		Overloads: []function.Overload{dimension(1, func(first int32) int32 { return first - 1 })},
	}, {
		Names:     function.Postgres("array_ndims"),
		Doc:       "Counts an array's dimensions.",
		Examples:  []function.Example{{SQL: "array_ndims(ARRAY[[1], [2]])", Want: "2"}},
		Overloads: []function.Overload{function.Vectorized(countDimensions, count, anyArray)},
	}, {
		Names:     function.Postgres("array_dims"),
		Doc:       "Gives the subscripts of each dimension as text.",
		Examples:  []function.Example{{SQL: "array_dims(ARRAY[[1, 2, 3]])", Want: "[1:1][1:3]"}},
		Overloads: []function.Overload{function.Vectorized(describeDimensions, function.Always(types.String), anyArray)},
	}}
}

func size(param function.Param) function.Overload {
	return function.Vectorized(countEntries, function.Always(types.Int32), param).Infallible().
		Adjust(func(call *function.Call, i *function.Implementation) { i.SeesNulls = call.Env.Lenient })
}

func countEntries(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
	return lengths(c, list.Read(c.Arena, args[0])), nil
}

func countInnermost(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
	arrays, err := list.Read(c.Arena, args[0]).Flattened(c.Arena)
	return lengths(c, arrays), err
}

func lengths(c *function.Context, lists list.Lists) *vector.Vector {
	out, lengths := vector.New[int32](c.Arena, c.Result, len(lists.Spans))
	for i, span := range lists.Spans {
		if lengths[i] = span.Len; lists.IsNull(i) {
			lengths[i] = -1
		}
	}
	return out
}

// dimension gives some multiple of a dimension's length, plus an offset that depends on its first subscript.
func dimension(lengths int32, offset func(first int32) int32) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		dimensions, added := function.Arg[int32](c, args, 1), offset(list.LowerBound(args[0].Type))
		out, results := vector.New[int32](c.Arena, c.Result, n)
		for i, span := range list.Read(c.Arena, args[0]).Spans {
			length := span.Len
			if dimensions[i] != 1 {
				length = list.Dimension(args[0], i, dimensions[i])
			}
			if results[i] = lengths*length + added; length == 0 {
				out.SetNull(c.Arena, i)
			}
		}
		return out, nil
	}, function.Always(types.Int32), anyArray, integer).Infallible()
}

func countDimensions(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	return function.Collect(c, n, func(i int) (count int32, err error) {
		for list.Dimension(args[0], i, count+1) > 0 {
			count++
		}
		if count == 0 {
			return 0, function.ErrNull
		}
		return count, nil
	})
}

func describeDimensions(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	first := list.LowerBound(args[0].Type)
	return function.CollectText(c, n, func(dst []byte, i int) ([]byte, error) {
		for d := int32(1); list.Dimension(args[0], i, d) > 0; d++ {
			dst = fmt.Appendf(dst, "[%d:%d]", first, first+list.Dimension(args[0], i, d)-1)
		}
		if len(dst) == 0 {
			return nil, function.ErrNull
		}
		return dst, nil
	})
}
