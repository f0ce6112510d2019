package aggregate

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var (
	minimumBy = Define(function.Spark("min_by"), "Gives the first argument from a row in which the second is least.",
		"SELECT min_by(x, y) FROM (VALUES ('a', 2), ('b', 1), ('c', NULL)) AS t(x, y)", "b", extremeByOverload(false))
	maximumBy = Define(function.Spark("max_by"), "Gives the first argument from a row in which the second is greatest.",
		"SELECT max_by(x, y) FROM (VALUES ('a', 2), ('b', 1), ('c', NULL)) AS t(x, y)", "a", extremeByOverload(true))
)

func extremeByOverload(greatest bool) function.Overload {
	return function.Overload{Params: []function.Param{function.V, Ordered}, Bind: func(call *function.Call) (function.Implementation, error) {
		value, key := call.Args[0], call.Args[1]
		return function.Implementation{Result: value, SeesNulls: true, NeverFails: true, NewAccumulator: func(state *vector.Arena) function.Accumulator {
			return &extremeBy{Held: NewHeld(state, value), keys: NewHeld(state, key), greatest: greatest}
		}}, nil
	}}
}

// extremeBy holds a value and its key. Of rows with equal keys the last wins, as in Spark.
type extremeBy struct {
	*Held
	keys     *Held
	greatest bool
}

func (e *extremeBy) Grow(groups int) {
	e.Held.Grow(groups)
	e.keys.Grow(groups)
}

func (e *extremeBy) Add(c *function.Context, groups []int32, args []*vector.Vector) error {
	values, keys, held := args[0], args[1], e.keys.Values(c.Arena, groups)
	left, right := held, keys
	if e.greatest {
		left, right = keys, held
	}
	contends := vector.Make[bool](c.Arena, len(groups))
	for row, loses := range vector.Less(c.Arena, left, right, vector.NullsLeast) {
		contends[row] = (!loses || held.Nulls != nil && held.Nulls[row]) && (keys.Nulls == nil || !keys.Nulls[row])
	}
	rows := vector.Make[int32](c.Arena, len(groups))
	rows = rows[:kernel.Rows(rows, contends)]
	beats := func(row, rival int32) bool {
		return e.wins(vector.Compare(keys, int(row), keys, int(rival), vector.NullsLeast))
	}
	e.keys.Offer(c.Arena, groups, keys, rows, beats)
	e.Offer(c.Arena, groups, values, rows, beats)
	return nil
}

// wins takes the order of a key against an earlier one.
func (e *extremeBy) wins(order int) bool { return order == 0 || order > 0 == e.greatest }

func (e *extremeBy) Merge(c *function.Context, other function.Accumulator, from, into []int32) error {
	source := other.(*extremeBy)
	return e.Add(c, into, []*vector.Vector{source.Values(c.Arena, from), source.keys.Values(c.Arena, from)})
}
