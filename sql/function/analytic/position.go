package analytic

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const threeValues = " FROM (VALUES (NULL), (5), (7)) AS t(x)"

var first = &function.Definition{
	Names:     function.Both("first_value").Spark("first"),
	Kind:      function.Aggregate,
	Doc:       "Gives the value in the first row of a group or frame. IGNORE NULLS, or true as a second argument, skips NULLs.",
	Examples:  append(overThree("first_value(x)", "10; 10; 10"), function.Example{SQL: "SELECT first(x), first(x, true)" + threeValues, Want: "NULL|5"}),
	Overloads: picking(false),
}

var last = &function.Definition{
	Names:     function.Both("last_value").Spark("last"),
	Kind:      function.Aggregate,
	Doc:       "Is first_value for the last row. With ORDER BY, the default frame ends at the current row's last tie.",
	Examples:  overThree("last_value(x)", "10; 20; 20"),
	Overloads: picking(true),
}

var anyValue = &function.Definition{
	Names:    function.Both("any_value"),
	Kind:     function.Aggregate,
	Doc:      "Gives the value in some row of the group. In the PostgreSQL dialect it skips NULLs.",
	Examples: []function.Example{{SQL: "SELECT any_value(x)" + threeValues, Want: "5", Dialect: types.Postgres}},
	Overloads: function.Overload{Params: pickParams, Optional: 1, Bind: func(call *function.Call) (function.Implementation, error) {
		return bindPick(call, false, call.Env.Dialect == types.Postgres), nil
	}}.LongerInSpark(),
}

var nthValue = &function.Definition{
	Names:    function.Both("nth_value"),
	Kind:     function.Window,
	Doc:      "Gives the value in the frame's nth row, counted from 1, or NULL if it has fewer.",
	Examples: overThree("nth_value(x, 2)", "NULL; 20; 20"),
	Overloads: []function.Overload{{
		Params: []function.Param{function.T, function.Of(types.Int32)},
		Bind: func(call *function.Call) (function.Implementation, error) {
			return function.Implementation{Result: call.Args[0], Window: func(c *function.Context, rows *function.WindowRows, args []*vector.Vector) (*vector.Vector, error) {
				return pick{ignoreNulls: call.IgnoreNulls}.fromFrames(c.Arena, rows, args[0], args[1])
			}}, nil
		},
	}},
}

var pickParams = []function.Param{function.T, function.Of(types.Bool).Constant()}

func picking(fromEnd bool) []function.Overload {
	return function.Overload{Params: pickParams, Optional: 1, Bind: func(call *function.Call) (function.Implementation, error) {
		return bindPick(call, fromEnd, false), nil
	}}.LongerInSpark()
}

// pick takes a value by its position.
type pick struct{ fromEnd, ignoreNulls bool }

func bindPick(call *function.Call, fromEnd, ignoreNulls bool) function.Implementation {
	p, result := pick{fromEnd, ignoreNulls || call.IgnoreNulls}, call.Args[0]
	if len(call.Args) > 1 {
		flag, _ := call.ConstantInt(1)
		p.ignoreNulls = p.ignoreNulls || flag != 0
	}
	return function.Implementation{
		Result: result, SeesNulls: !p.ignoreNulls, NeverFails: true, OrderMatters: true,
		NewAccumulator: func(state *vector.Arena) function.Accumulator {
			return &picked{Held: aggregate.NewHeld(state, result), state: state, fromEnd: fromEnd}
		},
		Window: func(c *function.Context, rows *function.WindowRows, args []*vector.Vector) (*vector.Vector, error) {
			return p.fromFrames(c.Arena, rows, args[0], vector.Repeat(c.Arena, vector.Of(types.Int32, 1), 0, rows.Len))
		},
	}
}

// fromFrames gives the value in each frame's nth row.
func (p pick) fromFrames(a *vector.Arena, rows *function.WindowRows, values, nth *vector.Vector) (*vector.Vector, error) {
	pieces, err := rows.Frames()
	if err != nil {
		return nil, err
	}
	steps := counted(a, values, p.ignoreNulls)
	for i, piece := range pieces {
		pieces[i] = piece.Among(a, steps, rows.Len)
	}
	if p.fromEnd {
		slices.Reverse(pieces)
	}
	sources, absent := vector.Make[int32](a, rows.Len), vector.ReadNulls(a, nth)
	for row, n := range vector.Read[int32](a, nth) {
		if sources[row] = -1; absent != nil && absent[row] {
			continue
		}
		if n <= 0 {
			return nil, sqlerr.New(sqlerr.InvalidArgumentForNthValue, "argument of nth_value must be greater than zero")
		}
		sources[row] = p.locate(pieces, row, n)
	}
	return vector.TakeOrNull(a, steps.Apply(a, values), sources), nil
}

func (p pick) locate(pieces []function.Frames, row int, n int32) int32 {
	for _, piece := range pieces {
		switch start, end := piece.Starts[row], piece.Ends[row]; {
		case n > end-start:
			n -= end - start
		case p.fromEnd:
			return end - n
		default:
			return start + n - 1
		}
	}
	return -1
}

// picked keeps each group's first or last value.
type picked struct {
	*aggregate.Held
	state   *vector.Arena
	fromEnd bool
	seen    []bool
}

func (p *picked) Grow(groups int) {
	p.Held.Grow(groups)
	p.seen = vector.Grow(p.state, p.seen, groups)
}

func (p *picked) Add(c *function.Context, groups []int32, args []*vector.Vector) error {
	p.take(c.Arena, groups, args[0])
	return nil
}

func (p *picked) take(a *vector.Arena, groups []int32, values *vector.Vector) {
	rows := vector.Make[int32](a, len(groups))[:0]
	for row, group := range groups {
		if p.fromEnd || !p.seen[group] {
			rows, p.seen[group] = append(rows, int32(row)), true
		}
	}
	p.Offer(a, groups, values, rows, func(_, _ int32) bool { return true })
}

// AddFrames looks at only one row of each frame.
func (p *picked) AddFrames(c *function.Context, frames function.Frames, args []*vector.Vector) {
	groups, rows := vector.Make[int32](c.Arena, len(frames.Starts))[:0], vector.Make[int32](c.Arena, len(frames.Starts))[:0]
	for group, row := range frames.Starts {
		if end := frames.Ends[group]; row < end {
			if p.fromEnd {
				row = end - 1
			}
			groups, rows = append(groups, int32(group)), append(rows, row)
		}
	}
	p.take(c.Arena, groups, vector.Take(c.Arena, args[0], rows))
}

func (p *picked) Merge(c *function.Context, other function.Accumulator, from, into []int32) error {
	source := other.(*picked)
	filled := vector.Select(c.Arena, vector.Stored[bool](vector.Take(c.Arena, vector.Wrap(c.Arena, types.Bool, source.seen), from)))
	return p.Add(c, filled.Numbers(c.Arena, into), []*vector.Vector{source.Values(c.Arena, filled.Numbers(c.Arena, from))})
}

// StateType is a struct, so that a group without rows differs from one that picked a NULL.
func (p *picked) StateType() types.Type {
	return types.Struct(types.Field{Name: "value", Type: p.Type()})
}

func (p *picked) States(c *function.Context, start, n int) (*vector.Vector, error) {
	values, err := p.Results(c, start, n)
	states := vector.NewStruct(c.Arena, p.StateType(), n, values)
	for i, isSeen := range p.seen[start : start+n] {
		if !isSeen {
			states.SetNull(c.Arena, i)
		}
	}
	return states, err
}

func (p *picked) Restore(c *function.Context, states *vector.Vector) error {
	return aggregate.RestoreFromFields(c, p, states)
}
