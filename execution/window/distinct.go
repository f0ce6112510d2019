package window

import (
	"cmp"
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// slidingDistinct is a DISTINCT aggregate over frames whose pieces only move forward.
//
// A row counts in the frames that hold it but no earlier comer with its value, and those are a range. So the
// segment tree is turned upside down: a row is added to the few runs of frames that make up its range, and
// then each run is merged into its members.
func (c *call) slidingDistinct(args vector.Batch, pieces []function.Frames) (*vector.Vector, error) {
	a, total := c.context.Arena, len(pieces[0].Starts)
	counting, err := countingFrames(c.context, args, pieces)
	if err != nil {
		return nil, err
	}
	s := &spreader{call: c, args: args, counting: counting}
	waiting, scratch := inOrderOfStart(a, s.counting, total), *c.context
	scratch.Arena = c.scratch
	results, active := vector.NewBuilder(a, c.Function.Result, total), vector.Make[int32](a, len(waiting))[:0]
	for start, end := 0, 0; start < total; start = end {
		active = slices.DeleteFunc(active, func(row int32) bool { return int(s.counting.Ends[row]) <= start })
		end = min(start+s.framesAtOnce(len(active)), total)
		for ; len(waiting) > 0 && int(s.counting.Starts[waiting[0]]) < end; waiting = waiting[1:] {
			active = append(active, waiting[0])
		}
		c.scratch.Reset()
		values, err := s.fill(&scratch, active, start, end)
		if err != nil {
			return nil, err
		}
		results.Append(vector.Flatten(c.scratch, values))
	}
	return results.Vector(), nil
}

// countingFrames returns the range of frames in which each row is the first with its value: for all rows in one piece, then the next.
func countingFrames(c *function.Context, args vector.Batch, pieces []function.Frames) (function.Frames, error) {
	a := c.Arena
	ranges := function.Frames{Starts: vector.Make[int32](a, len(pieces)*args.Len)[:0], Ends: vector.Make[int32](a, len(pieces)*args.Len)[:0]}
	for _, piece := range pieces {
		ranges.Starts = append(ranges.Starts, countUpTo(a, piece.Ends, args.Len)[:args.Len]...)
		ranges.Ends = append(ranges.Ends, countUpTo(a, piece.Starts, args.Len)[:args.Len]...)
	}
	table, values := keys.NewTable(a, args.Types()...).Until(c.Context), vector.Make[int32](a, args.Len)
	err := vector.InStretches(c.Context, args.Len, func(start, end int) {
		copy(values[start:], table.Insert(a, args.Slice(a, start, end-start).Columns...))
	})
	if err = cmp.Or(err, c.Context.Err()); err != nil {
		return ranges, err
	}
	coveredUpTo, order := vector.Zeroed[int32](a, table.Len()), inOrderOfStart(a, ranges, len(pieces[0].Starts))
	return ranges, vector.InStretches(c.Context, len(order), func(start, end int) {
		for _, i := range order[start:end] {
			covered := &coveredUpTo[values[i%int32(args.Len)]]
			ranges.Starts[i], *covered = min(max(ranges.Starts[i], *covered), ranges.Ends[i]), max(*covered, ranges.Ends[i])
		}
	})
}

// countUpTo returns, for each number from zero to last, how many of the values are at most that.
func countUpTo(a *vector.Arena, values []int32, last int) []int32 {
	counts := vector.Zeroed[int32](a, last+1)
	for _, value := range values {
		counts[value]++
	}
	for i := range last {
		counts[i+1] += counts[i]
	}
	return counts
}

// A spreader adds rows to ranges of frames.
type spreader struct {
	*call
	args     vector.Batch
	counting function.Frames
}

// inOrderOfStart lists some ranges of frames by their first.
func inOrderOfStart(a *vector.Arena, ranges function.Frames, frames int) []int32 {
	ends, order := countUpTo(a, ranges.Starts, frames), vector.Make[int32](a, len(ranges.Starts))
	for i, start := range slices.Backward(ranges.Starts) {
		ends[start]--
		order[ends[start]] = int32(i)
	}
	return order
}

// framesAtOnce is enough to pay for going over the rows that count already, unless each frame keeps them all.
func (s *spreader) framesAtOnce(active int) int {
	if s.Function.OrderMatters {
		return min(max(rowsAtOnce/(active+1), minFramesAtOnce), vector.DefaultBatchSize/4)
	}
	return max(active, vector.DefaultBatchSize)
}

// fill returns the values of the frames from start up to end, given all the rows that count in any.
func (s *spreader) fill(c *function.Context, rows []int32, start, end int) (*vector.Vector, error) {
	if s.Function.OrderMatters {
		slices.Sort(rows)
	}
	ranges := function.Frames{Starts: vector.Make[int32](c.Arena, len(rows)), Ends: vector.Make[int32](c.Arena, len(rows))}
	inArgs := vector.Make[int32](c.Arena, len(rows))
	for i, row := range rows {
		inArgs[i] = row % int32(s.args.Len)
		ranges.Starts[i], ranges.Ends[i] = max(s.counting.Starts[row]-int32(start), 0), min(s.counting.Ends[row], int32(end))-int32(start)
	}
	result, err := s.spread(c, s.args.Take(c.Arena, inArgs), ranges, end-start)
	if err != nil {
		return nil, err
	}
	return result.Results(c, 0, end-start)
}

// spread returns an accumulator of some groups, in which each has the rows whose range it is in.
func (s *spreader) spread(c *function.Context, rows vector.Batch, ranges function.Frames, groups int) (function.Accumulator, error) {
	a, result := c.Arena, s.Function.NewAccumulator(c.Arena)
	result.Grow(groups)
	direct := []function.Frames{ranges}
	// Runs would mix up the rows' order. A result that shows it is as long as they are many, so nothing is lost.
	if !s.Function.OrderMatters && groups >= 2*fanOut && rowsIn(direct, 0, rows.Len) > fanOut*rows.Len {
		heads, above, tails := split(a, ranges)
		runs, err := s.spread(c, rows, above, groups/fanOut)
		if err != nil {
			return nil, err
		}
		members, parents := membersOfRuns(a, groups)
		if err := result.Merge(c, runs, parents, members); err != nil {
			return nil, err
		}
		direct = []function.Frames{heads, tails}
	}
	into, from := expand(a, direct...)
	if err := c.Context.Err(); err != nil || len(into) == 0 {
		return result, err
	}
	return result, result.Add(c, into, rows.Take(a, from).Columns)
}
