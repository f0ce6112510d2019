package collection

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func searches() []*function.Definition {
	return []*function.Definition{{
		Names:     function.Spark("array_contains"),
		Doc:       "Tells whether an array holds a value. If it does not but holds a NULL, the answer is NULL.",
		Examples:  []function.Example{{SQL: "array_contains(array(1, 2), 2)", Want: "t"}, {SQL: "array_contains(array(1, NULL), 2)", Want: "NULL"}},
		Overloads: []function.Overload{function.Vectorized(contains, function.Always(types.Bool), orderedArray, ordered).Infallible()},
	}, {
		Names:     function.Spark("array_position"),
		Doc:       "Gives the first place of a value, counted from 1, or 0.",
		Examples:  []function.Example{{SQL: "array_position(array(7, 8), 9)", Want: "0"}},
		Overloads: []function.Overload{function.Vectorized(positionOrZero, function.Always(types.Int64), orderedArray, ordered).Infallible()},
	}, {
		Names:    function.Postgres("array_position"),
		Doc:      "Gives the first subscript of a value, which may be NULL, at or after a start. If there is none it gives NULL.",
		Examples: []function.Example{{SQL: "array_position(ARRAY[7, 8, 7], 7, 2)", Want: "3"}},
		Overloads: []function.Overload{
			function.Vectorized(position, function.Always(types.Int32), orderedArray, ordered, integer).SeeingNulls().Defaulting(0),
		},
	}, {
		Names:    function.Postgres("array_positions"),
		Doc:      "Gives every subscript of a value, which may be NULL.",
		Examples: []function.Example{{SQL: "array_positions(ARRAY[7, 8, 7], 7)", Want: "{1,3}"}},
		Overloads: []function.Overload{
			function.Vectorized(positions, function.Always(types.Array(types.Int32)), orderedArray, ordered).SeeingNulls(),
		},
	}}
}

// finder reads lists and a value for each. Its function returns the first entry of a row, after
// skipping some, that is not distinct from the row's value, or [list.None].
func finder(c *function.Context, args []*vector.Vector) (list.Lists, func(row int, skip int32) int32) {
	lists, marks, first := matches(c, args)
	if marks != nil {
		return lists, func(row int, skip int32) int32 {
			span := lists.Spans[row]
			for entry := span.Offset + min(skip, span.Len); entry < span.End(); entry++ {
				if marks[entry-first] {
					return entry
				}
			}
			return list.None
		}
	}
	compare := list.Order(lists.Elements(), vector.Flatten(c.Arena, args[1]), vector.NullsGreatest)
	return lists, func(row int, skip int32) int32 {
		span := lists.Spans[row]
		for entry := span.Offset + min(skip, span.Len); entry < span.End(); entry++ {
			if compare(entry, int32(row)) == 0 {
				return entry
			}
		}
		return list.None
	}
}

func contains(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	out, found := vector.New[bool](c.Arena, c.Result, n)
	lists, marks, first := matches(c, args)
	if marks != nil {
		anyMarked(found, lists.Spans, marks, first)
	} else {
		_, find := finder(c, args)
		for i := range found {
			found[i] = find(i, 0) != list.None
		}
	}
	if nulls := lists.Elements().Nulls; nulls != nil {
		out.Nulls = vector.Make[bool](c.Arena, n)
		anyMarked(out.Nulls, lists.Spans, nulls, 0)
		kernel.AndNot(out.Nulls, out.Nulls, found)
	}
	return out, nil
}

// matches reads lists and a value for each. It marks the entries that are not distinct from their row's value, from some
// first entry on, unless it is quicker to search a row at a time.
func matches(c *function.Context, args []*vector.Vector) (lists list.Lists, marks []bool, first int32) {
	lists = list.Read(c.Arena, args[0])
	if args[1].Form == vector.Constant {
		marks, first = lists.Matches(c.Arena, args[1])
		return lists, marks, first
	}
	const longest = 64 // A longer list is likely to have a match well before its end.
	if slices.ContainsFunc(lists.Spans, func(span vector.Span) bool { return span.Len > longest }) {
		return lists, nil, 0
	}
	packed, err := lists.Pack(c.Arena)
	if err != nil || packed.Elements().Len == 0 {
		return lists, nil, 0
	}
	return packed, vector.Same(c.Arena, packed.Elements(), vector.Take(c.Arena, args[1], packed.Owners(c.Arena))), 0
}

// anyMarked tells of each span whether it has a marked entry. The marks start at some first entry.
func anyMarked(out []bool, spans []vector.Span, marks []bool, first int32) {
	results, bytes := kernel.Bytes(out), kernel.Bytes(marks)
	for i, span := range spans {
		var marked int8
		for entry := span.Offset; entry < span.End(); entry++ {
			marked |= bytes[entry-first]
		}
		results[i] = marked
	}
}

func positionOrZero(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	arrays, find := finder(c, args)
	return function.Collect(c, n, func(i int) (int64, error) {
		return int64(max(0, find(i, 0)-arrays.Spans[i].Offset+1)), nil
	})
}

func position(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	arrays, find := finder(c, args)
	starts, first := function.Arg[int32](c, args, 2), list.LowerBound(args[0].Type)
	for i, isNull := range vector.ReadNulls(c.Arena, args[2]) {
		if isNull && arrays.Spans[i].Len > 0 {
			return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "initial position must not be null")
		}
	}
	out, places := vector.New[int32](c.Arena, c.Result, n)
	out.Nulls = vector.Make[bool](c.Arena, n)
	for i, span := range arrays.Spans {
		if err := c.ErrAt(i); err != nil {
			return nil, err
		}
		entry := find(i, max(starts[i], first)-first)
		places[i], out.Nulls[i] = entry-span.Offset+first, entry == list.None
	}
	return out, nil
}

func positions(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	arrays, find := finder(c, args)
	return function.Build(c, n, func(out *vector.Builder, i int) error {
		if arrays.IsNull(i) {
			return function.ErrNull
		}
		for entry := find(i, 0); entry != list.None; {
			place := entry - arrays.Spans[i].Offset
			out.Child(0).AppendInt(int64(place + list.LowerBound(args[0].Type)))
			entry = find(i, place+1)
		}
		out.EndList()
		return nil
	})
}
