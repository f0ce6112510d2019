package window

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// slidingDistinct is a DISTINCT aggregate over frames whose starts and ends ascend.
//
// A row counts in the frames that hold it but not the last row with its value, and those are a range. So the
// segment tree is turned upside down: a row is added to the few runs of frames that make up its range, and
// then each run is merged into its members.
func (c *call) slidingDistinct(args vector.Batch, frames function.Frames) (*vector.Vector, error) {
	a, total := c.context.Arena, len(frames.Starts)
	s := &spreader{call: c, args: args, counting: countingFrames(a, args, frames)}
	waiting, scratch := s.inOrderOfStart(a, total), *c.context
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

// countingFrames returns, for each row, the range of frames in which it is the first with its value.
func countingFrames(a *vector.Arena, args vector.Batch, frames function.Frames) function.Frames {
	started, ended := countUpTo(a, frames.Starts, args.Len), countUpTo(a, frames.Ends, args.Len)
	table := keys.NewTable(a, args.Types()...)
	values := table.Insert(a, args.Columns...)
	// A frame that starts at or before a value's last row has that one.
	startedByLast := vector.Zeroed[int32](a, table.Len())
	for row, value := range values {
		ended[row], startedByLast[value] = min(max(ended[row], startedByLast[value]), started[row]), started[row]
	}
	return function.Frames{Starts: ended[:args.Len], Ends: started[:args.Len]}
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

// inOrderOfStart lists the rows by the first frame that they count in.
func (s *spreader) inOrderOfStart(a *vector.Arena, frames int) []int32 {
	ends, rows := countUpTo(a, s.counting.Starts, frames), vector.Make[int32](a, s.args.Len)
	for row, start := range slices.Backward(s.counting.Starts) {
		ends[start]--
		rows[ends[start]] = int32(row)
	}
	return rows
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
	for i, row := range rows {
		ranges.Starts[i], ranges.Ends[i] = max(s.counting.Starts[row]-int32(start), 0), min(s.counting.Ends[row], int32(end))-int32(start)
	}
	result, err := s.spread(c, s.args.Take(c.Arena, rows), ranges, end-start)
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
