package aggregate

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var minimum = &function.Definition{
	Names:     function.Both("min"),
	Kind:      function.Aggregate,
	Doc:       "Gives the least value that is not NULL.",
	Examples:  []function.Example{{SQL: "SELECT min(x) FROM (VALUES ('pear'), ('fig'), (NULL)) AS t(x)", Want: "fig"}},
	Overloads: extremeOverloads(false),
}

var maximum = &function.Definition{
	Names:     function.Both("max"),
	Kind:      function.Aggregate,
	Doc:       "Gives the greatest value that is not NULL. NaN is above every number.",
	Examples:  []function.Example{{SQL: "SELECT max(x) FROM (VALUES (-3), (2), (NULL)) AS t(x)", Want: "2"}},
	Overloads: extremeOverloads(true),
}

func extremeOverloads(greatest bool) []function.Overload {
	return []function.Overload{{Params: []function.Param{Ordered}, Bind: func(call *function.Call) (function.Implementation, error) {
		t, nested := call.Args[0], vector.NullsGreatest
		if call.Env.Dialect == types.Spark {
			nested = vector.NullsLeast
		} else if t.Flavor == types.FlavorVarchar {
			t = types.String
		}
		return function.Implementation{Result: t, NeverFails: true, NewAccumulator: func(state *vector.Arena) function.Accumulator {
			if t.IsFloat() || t.Layout() == types.LayoutInteger && t.Width() <= 8 {
				return newNumberExtreme(state, greatest)
			}
			if t.Kind == types.KindDecimal {
				return &wideExtreme{state: state, greatest: greatest}
			}
			return &valueExtreme{Held: NewHeld(state, t), greatest: greatest, nested: nested}
		}}, nil
	}}}
}

// numberExtreme keeps the least 64-bit integer or float rank. To keep the greatest it flips every bit, which reverses the order.
type numberExtreme struct {
	state *vector.Arena
	flip  int64
	least []int64
	seen  []bool
}

func newNumberExtreme(state *vector.Arena, greatest bool) *numberExtreme {
	if greatest {
		return &numberExtreme{state: state, flip: -1}
	}
	return &numberExtreme{state: state}
}

func (e *numberExtreme) Grow(groups int) {
	if old := len(e.least); groups > old {
		e.least, e.seen = vector.Extend(e.state, e.least, groups), vector.Grow(e.state, e.seen, groups)
		kernel.Fill(e.least[old:], math.MaxInt64)
	}
}

func (e *numberExtreme) Add(c *function.Context, groups []int32, args []*vector.Vector) error {
	v := vector.Ranked(c.Arena, args[0])
	least, seen, flip := e.least, e.seen[:len(e.least)], e.flip
	if len(least) == 1 && v.Len > 0 {
		if low, high, ok := v.Bounds(); ok && seen[0] && least[0] <= min(low^flip, high^flip) {
			return nil // No row can do better, so none is read.
		}
		low, high, _ := vector.MeasureBounds(c.Arena, v)
		least[0], seen[0] = min(least[0], low^flip, high^flip), true
		return nil
	}
	values := vector.Read[int64](c.Arena, v)[:len(groups)]
	for i, group := range groups {
		least[group], seen[group] = min(least[group], values[i]^flip), true
	}
	return nil
}

func (e *numberExtreme) Merge(_ *function.Context, other function.Accumulator, from, into []int32) error {
	source := other.(*numberExtreme)
	for i, group := range into {
		e.least[group] = min(e.least[group], source.least[from[i]])
		e.seen[group] = e.seen[group] || source.seen[from[i]]
	}
	return nil
}

func (e *numberExtreme) Results(c *function.Context, start, n int) (*vector.Vector, error) {
	out, values := vector.New[int64](c.Arena, c.Result, n)
	for i := range values {
		if values[i] = e.least[start+i] ^ e.flip; !e.seen[start+i] {
			out.SetNull(c.Arena, i)
		}
	}
	if !c.Result.IsFloat() {
		return vector.Narrow(c.Arena, out), nil
	}
	floats := vector.NewBuilder(c.Arena, c.Result, n)
	for _, rank := range values {
		floats.AppendFloat(vector.FloatOfRank(rank))
	}
	return vector.WithNulls(c.Arena, floats.Vector(), out.Nulls), nil
}

// valueExtreme is min or max of any ordered type.
type valueExtreme struct {
	*Held
	greatest bool
	nested   vector.NullOrder
}

func (e *valueExtreme) Add(c *function.Context, groups []int32, args []*vector.Vector) error {
	v := args[0]
	// Most rows soon lose to what their group holds, and a whole batch can be tested for that at once.
	held := e.Values(c.Arena, groups)
	left, right := v, held
	if e.greatest {
		left, right = held, v
	}
	contends := vector.Either(c.Arena, vector.Less(c.Arena, left, right, e.nested), held.Nulls)
	rows := vector.Make[int32](c.Arena, len(groups))
	rows = rows[:kernel.Rows(rows, contends)]
	e.Offer(c.Arena, groups, v, rows, func(row, rival int32) bool {
		order := vector.Compare(v, int(row), v, int(rival), e.nested)
		return order != 0 && order > 0 == e.greatest
	})
	return nil
}

func (e *valueExtreme) Merge(c *function.Context, other function.Accumulator, from, into []int32) error {
	values := other.(*valueExtreme).Values(c.Arena, from)
	groups, args := function.WithoutNulls(c.Arena, into, []*vector.Vector{values})
	return e.Add(c, groups, args)
}
