package collection

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func subscripts() []*function.Definition {
	valueOfKey := function.Vectorized(lookUp, function.PartOf(1), function.MapOf(ordered, function.Any), ordered).Infallible()
	return []*function.Definition{{
		Names: function.Both("[]"),
		Doc: "Gives an array's element or a map's value. PostgreSQL counts elements from 1 and gives NULL " +
			"outside the array; Spark counts from 0 and fails there.",
		Examples: []function.Example{
			{SQL: "(ARRAY[7, 8])[1]", Want: "7", Dialect: types.Postgres},
			{SQL: "array(7, 8)[1]", Want: "8", Dialect: types.Spark},
			{SQL: "map('a', 1)['b']", Want: "NULL", Dialect: types.Spark},
		},
		Overloads: []function.Overload{
			function.Choose([]function.Param{anyArray, bigint}, func(call *function.Call) (function.Overload, error) {
				if call.Env.Dialect == types.Spark {
					return element(0, refuseOutside).OrNullIfLenient(), nil
				}
				return elementOrNull(int64(list.LowerBound(call.Args[0]))), nil
			}),
			valueOfKey,
		},
	}, {
		Names:     function.Spark("get"),
		Doc:       "Gives an array's element, counted from 0, or NULL outside the array.",
		Examples:  []function.Example{{SQL: "get(array(7, 8), 2)", Want: "NULL"}},
		Overloads: []function.Overload{elementOrNull(0).RefusingBareNull(0)},
	}, {
		Names:     function.Spark("element_at"),
		Doc:       "Gives an array's element, counted from 1 or back from -1, or a map's value.",
		Examples:  []function.Example{{SQL: "element_at(array(7, 8), -1)", Want: "8"}},
		Overloads: []function.Overload{function.Choose([]function.Param{anyArray, bigint}, chooseElementAt), valueOfKey},
	}, {
		Names:     function.Spark("try_element_at"),
		Doc:       "Is element_at, but gives NULL outside the array.",
		Examples:  []function.Example{{SQL: "try_element_at(array(7, 8), 3)", Want: "NULL"}},
		Overloads: []function.Overload{element(1, fromEitherEndOrNull), valueOfKey},
	}, {
		Names:     function.Both("[:]"),
		Doc:       "Gives the elements between two subscripts, counted from 1.",
		Examples:  []function.Example{{SQL: "(ARRAY[7, 8, 9])[2:5]", Want: "{8,9}", Dialect: types.Postgres}},
		Overloads: []function.Overload{function.Vectorized(between, plainArray, anyArray, integer, integer).Infallible()},
	}, {
		Names:     function.Spark("slice"),
		Doc:       "Gives a number of elements from a start, counted from 1 or back from -1.",
		Examples:  []function.Example{{SQL: "slice(array(7, 8, 9), -2, 1)", Want: "{8}"}},
		Overloads: []function.Overload{function.Vectorized(slice, plainArray, anyArray, integer, integer)},
	}, {
		Names:     function.Postgres("trim_array"),
		Doc:       "Removes a number of elements from the end.",
		Examples:  []function.Example{{SQL: "trim_array(ARRAY[7, 8, 9], 1)", Want: "{7,8}"}},
		Overloads: []function.Overload{function.Vectorized(trim, plainArray, anyArray, integer)},
	}}
}

var (
	bigint       = function.Of(types.Int64)
	errIndexZero = &sqlerr.Error{State: sqlerr.NumericValueOutOfRange, Message: "the index 0 is invalid", Hint: "The first element has index 1."}
)

func plainArray(args []types.Type) types.Type { return types.Array(args[0].Element()) }

// element picks by a subscript that counts from first. For one outside the array, a rule gives a place from zero or an error.
func element(first int64, outside func(subscript, length int64) (int64, error)) function.Overload {
	return function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		arrays, subscripts := list.Read(c.Arena, args[0]), function.Arg[int64](c, args, 1)
		picks := vector.Make[int32](c.Arena, n)
		for i, span := range arrays.Spans {
			if place := subscripts[i] - first; uint64(place) < uint64(span.Len) {
				picks[i] = span.Offset + int32(place)
			} else if place, err := outside(subscripts[i], int64(span.Len)); err == nil {
				picks[i] = span.Offset + int32(place)
			} else if picks[i] = list.None; c.Fail(err) != nil {
				return nil, err
			}
		}
		return vector.TakeOrNull(c.Arena, arrays.Elements(), picks), nil
	}, function.PartOf(0), anyArray, bigint)
}

func elementOrNull(first int64) function.Overload {
	return element(first, func(_, _ int64) (int64, error) { return 0, function.ErrNull }).Infallible()
}

func outOfBounds(subscript, length int64, instead string) error {
	return sqlerr.New(sqlerr.NumericValueOutOfRange, "the index %d is out of bounds: the array has %d elements", subscript, length).
		WithHint("%s gives NULL instead.", instead)
}

func refuseOutside(subscript, length int64) (int64, error) {
	return 0, outOfBounds(subscript, length, "get")
}

func fromEitherEndOrNull(subscript, length int64) (int64, error) {
	switch {
	case subscript == 0:
		return 0, errIndexZero
	case subscript > length || subscript < -length:
		return 0, function.ErrNull
	case subscript < 0:
		return length + subscript, nil
	}
	return subscript - 1, nil
}

func chooseElementAt(call *function.Call) (function.Overload, error) {
	if call.Env.Lenient {
		return element(1, fromEitherEndOrNull), nil
	}
	return element(1, func(subscript, length int64) (int64, error) {
		if subscript > length || subscript < -length {
			return 0, outOfBounds(subscript, length, "try_element_at")
		}
		return fromEitherEndOrNull(subscript, length)
	}), nil
}

func lookUp(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	maps, find := finder(c, args)
	return list.PickOne(c, n, maps.Children[1], func(i int) (int32, error) { return find(i, 0), nil })
}

func between(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
	lows, highs, first := function.Arg[int32](c, args, 1), function.Arg[int32](c, args, 2), list.LowerBound(args[0].Type)
	return list.Narrow(c, list.Read(c.Arena, args[0]), func(i int) (skip, keep int64, err error) {
		low := int64(max(lows[i], first))
		return low - int64(first), int64(highs[i]) - low + 1, nil
	})
}

func slice(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
	arrays, starts, lengths := list.Read(c.Arena, args[0]), function.Arg[int32](c, args, 1), function.Arg[int32](c, args, 2)
	return list.Narrow(c, arrays, func(i int) (skip, keep int64, err error) {
		if starts[i] == 0 || lengths[i] < 0 {
			return 0, 0, sqlerr.New(sqlerr.InvalidParameterValue, "slice needs a start that is not 0 and a length that is not negative")
		}
		if skip, outside := fromEitherEndOrNull(int64(starts[i]), int64(arrays.Spans[i].Len)); outside == nil {
			return skip, int64(lengths[i]), nil
		}
		return 0, 0, nil
	})
}

func trim(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
	arrays, counts := list.Read(c.Arena, args[0]), function.Arg[int32](c, args, 1)
	return list.Narrow(c, arrays, func(i int) (skip, keep int64, err error) {
		length := arrays.Spans[i].Len
		if counts[i] < 0 || counts[i] > length {
			return 0, 0, sqlerr.New(sqlerr.ArraySubscriptError, "number of elements to trim must be between 0 and %d", length)
		}
		return 0, int64(length - counts[i]), nil
	})
}
