package analytic

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var lag = &function.Definition{
	Names:     function.Both("lag"),
	Kind:      function.Window,
	Doc:       "Gives a value from some rows earlier in the partition (1 unless given), or else a default (NULL unless given).",
	Examples:  overThree("lag(x, 1, 0)", "0; 10; 20"),
	Overloads: offsetOverloads(-1),
}

var lead = &function.Definition{
	Names:     function.Both("lead"),
	Kind:      function.Window,
	Doc:       "Is lag, looking at later rows.",
	Examples:  overThree("lead(x)", "20; 20; NULL"),
	Overloads: offsetOverloads(1),
}

func offsetOverloads(direction int64) []function.Overload {
	return []function.Overload{{
		Params: []function.Param{function.T, function.Of(types.Int32), function.T}, Optional: 2,
		Bind: func(call *function.Call) (function.Implementation, error) {
			return function.Implementation{Result: call.Args[0], Window: shift{direction, call.IgnoreNulls}.run, NeverFails: true}, nil
		},
	}}
}

// counted returns the rows that count as steps: all, or under IGNORE NULLS those with a value.
func counted(a *vector.Arena, v *vector.Vector, ignoreNulls bool) vector.Selection {
	if !ignoreNulls {
		return vector.Selection{}
	}
	return vector.SelectOthers(a, vector.ReadNulls(a, v))
}

type shift struct {
	direction   int64
	ignoreNulls bool
}

func (s shift) run(c *function.Context, rows *function.WindowRows, args []*vector.Vector) (*vector.Vector, error) {
	a, offsets := c.Arena, vector.Repeat(c.Arena, vector.Wrap(c.Arena, types.Int32, []int32{1}), 0, rows.Len)
	if len(args) > 1 {
		offsets = args[1]
	}
	sources, err := s.sources(a, rows, counted(a, args[0], s.ignoreNulls), vector.Read[int32](a, offsets))
	if err != nil {
		return nil, err
	}
	if len(args) < 3 {
		return vector.WithNulls(a, vector.TakeOrNull(a, args[0], sources), vector.ReadNulls(a, offsets)), nil
	}
	both := vector.NewBuilder(a, c.Result, 2*rows.Len)
	both.Append(args[0])
	both.Append(args[2])
	for i, source := range sources {
		if source < 0 {
			sources[i] = int32(rows.Len + i)
		}
	}
	return vector.WithNulls(a, vector.Take(a, both.Vector(), sources), vector.ReadNulls(a, offsets)), nil
}

// sources returns the row that each row reads, or -1.
func (s shift) sources(a *vector.Arena, rows *function.WindowRows, steps vector.Selection, offsets []int32) ([]int32, error) {
	before, positions := steps.CountsBefore(a, rows.Len), steps.Positions(a, rows.Len)
	sources := vector.Make[int32](a, rows.Len)
	kernel.Fill(sources, -1)
	for i, start := range rows.Partitions[:len(rows.Partitions)-1] {
		end := rows.Partitions[i+1]
		for row := start; row < end; row++ {
			offset := s.direction * int64(offsets[row])
			step := int64(before[row]) + offset
			if offset > 0 {
				step = int64(before[row+1]) + offset - 1
			}
			if offset == 0 {
				sources[row] = row
			} else if step >= int64(before[start]) && step < int64(before[end]) {
				sources[row] = positions[step]
			} else if (offset < 0 && rows.Before.Rows > 0 || offset > 0 && rows.After.Rows > 0) && rows.First <= int(row) && int(row) < rows.End {
				return nil, function.ErrNeedsMoreRows
			}
		}
	}
	return sources, nil
}
