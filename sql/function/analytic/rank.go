package analytic

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var rowNumber = &function.Definition{
	Names:    function.Both("row_number"),
	Kind:     function.Window,
	Doc:      "Numbers the rows of a partition from 1.",
	Examples: overThree("row_number()", "1; 2; 3"),
	Overloads: ranking(func(out []int64, p peers) {
		for i := range out {
			out[i] = p.before + p.hidden + int64(i) + 1
		}
	}),
}

var rank = &function.Definition{
	Names:     function.Both("rank"),
	Kind:      function.Window,
	Doc:       "Gives one more than the number of rows that sort before this one, so ties leave gaps.",
	Examples:  overThree("rank()", "1; 2; 2"),
	Overloads: orWithKeys(ranking(func(out []int64, p peers) { fill(out, p.before+1) })),
}

var denseRank = &function.Definition{
	Names:     function.Both("dense_rank"),
	Kind:      function.Window,
	Doc:       "Is rank without gaps.",
	Examples:  overThree("dense_rank()", "1; 2; 2"),
	Overloads: orWithKeys(ranking(func(out []int64, p peers) { fill(out, p.groupsBefore+1) })),
}

var percentRank = &function.Definition{
	Names:     function.Both("percent_rank"),
	Kind:      function.Window,
	Doc:       "Gives the share of the partition's other rows that sort before this one.",
	Examples:  overThree("percent_rank()", "0; 0.5; 0.5"),
	Overloads: orWithKeys(ranking(func(out []float64, p peers) { fill(out, float64(p.before)/float64(max(p.partitionSize-1, 1))) })),
}

var cumeDist = &function.Definition{
	Names:     function.Both("cume_dist"),
	Kind:      function.Window,
	Doc:       "Gives the share of the partition's rows that sort before this one or with it.",
	Examples:  overThree("cume_dist()", "0.3333333333333333; 1; 1"),
	Overloads: ranking(func(out []float64, p peers) { fill(out, float64(p.through)/float64(p.partitionSize)) }),
}

// orWithKeys adds Spark's form, which may repeat the window's order as arguments. Only that order counts.
func orWithKeys(overloads []function.Overload) []function.Overload {
	return append(overloads, overloads[0].Taking(function.Any).Variadic(1).In(types.Spark))
}

// peers places a group of tied rows in its partition.
type peers struct {
	// before counts the rows that sort before it, and through its own as well.
	before, through, groupsBefore, partitionSize int64
	// hidden counts its own rows that come before those in hand.
	hidden int64
}

func fill[T any](out []T, value T) {
	for i := range out { // Most groups are a row or two, too few for a kernel.
		out[i] = value
	}
}

// ranking declares a function from the way it fills in each group of tied rows.
func ranking[T int64 | float64](group func(out []T, p peers)) []function.Overload {
	var kernel function.WindowKernel = func(c *function.Context, rows *function.WindowRows, _ []*vector.Vector) (*vector.Vector, error) {
		out, values := vector.New[T](c.Arena, c.Result, rows.Len)
		starts, before, after := rows.Peers, rows.Before, rows.After
		for i, start := range rows.Partitions[:len(rows.Partitions)-1] {
			end := rows.Partitions[i+1]
			p := peers{before: before.Rows - before.Peers, hidden: before.Peers, groupsBefore: before.Groups, partitionSize: before.Rows + int64(end-start) + after.Rows}
			for ; starts[0] < end; starts = starts[1:] {
				if p.through = before.Rows + int64(starts[1]-start); starts[1] == end {
					p.through += after.Peers
				}
				group(values[starts[0]:starts[1]], p)
				p.before, p.hidden, p.groupsBefore = p.through, 0, p.groupsBefore+1
			}
		}
		if c.Result.Width() < int(out.Width) {
			return vector.Resize(c.Arena, out, c.Result.Width()), nil
		}
		return out, nil
	}
	return []function.Overload{{Bind: func(call *function.Call) (function.Implementation, error) {
		result := function.TypeOf[T]()
		if result.IsInteger() {
			result = rankType(call)
		}
		return function.Implementation{Result: result, Window: kernel, NeverFails: true}, nil
	}}}
}

var ntile = &function.Definition{
	Names:    function.Both("ntile"),
	Kind:     function.Window,
	Doc:      "Deals a partition's rows, in order, into a number of buckets as even as can be, and gives the row's bucket from 1.",
	Examples: overThree("ntile(2)", "1; 1; 2"),
	Overloads: []function.Overload{{Params: function.Params(types.Int32), Bind: func(*function.Call) (function.Implementation, error) {
		return function.Implementation{Result: types.Int32, Window: dealIntoBuckets}, nil
	}}},
}

func dealIntoBuckets(c *function.Context, rows *function.WindowRows, args []*vector.Vector) (*vector.Vector, error) {
	out, values := vector.New[int32](c.Arena, c.Result, rows.Len)
	if rows.Before.Rows > 0 && args[0].Form != vector.Constant { // The partition's first value counts.
		return nil, function.ErrNeedsMoreRows
	}
	for i, start := range rows.Partitions[:len(rows.Partitions)-1] {
		end := rows.Partitions[i+1]
		for ; start < end && args[0].IsNull(int(start)); start++ {
			out.SetNull(c.Arena, int(start))
		}
		if start == end {
			continue
		}
		buckets := args[0].IntAt(int(start))
		if buckets <= 0 {
			return nil, sqlerr.New(sqlerr.InvalidArgumentForNtile, "argument of ntile must be greater than zero")
		}
		deal(values[start:end], rows.Before.Rows, rows.Before.Rows+int64(end-rows.Partitions[i])+rows.After.Rows, buckets)
	}
	return out, nil
}

// deal gives the buckets of the rows from some position on, out of total. The first buckets have a row more than the rest.
func deal(out []int32, position, total, buckets int64) {
	size, larger := total/buckets, total%buckets
	bucket := position / (size + 1)
	if bucket >= larger {
		bucket = (position - larger) / size
	}
	for ; len(out) > 0; bucket++ {
		n := min((bucket+1)*size+min(bucket+1, larger)-position, int64(len(out)))
		fill(out[:n], int32(bucket+1))
		out, position = out[n:], position+n
	}
}
