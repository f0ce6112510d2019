package window

import (
	"cmp"
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	// Frames are filled a few at a time, as some aggregates hold all their rows: until they have
	// rowsAtOnce between them, but at least minFramesAtOnce.
	rowsAtOnce      = 1 << 20
	minFramesAtOnce = 32
)

// aggregate returns the call's value over each frame of the arguments' rows.
func (c *call) aggregate(args vector.Batch, pieces []function.Frames) (*vector.Vector, error) {
	a, frames := c.context.Arena, len(pieces[0].Starts)
	distinct := c.Distinct
	if distinct && grows(pieces) {
		var err error
		args, pieces[0], err = firstAppearances(c.context, args, pieces[0])
		if err = cmp.Or(err, c.cancelled()); err != nil {
			return nil, err
		}
		distinct = false
	}
	if distinct && (slides(pieces) || eachSlides(pieces) && !c.Function.OrderMatters) {
		return c.slidingDistinct(args, pieces)
	}
	whole := c.Function.NewAccumulator(a)
	if follower, ok := whole.(follower); ok && !distinct && c.unread.rows == 0 && eachSlides(pieces) {
		return follower.OverFrames(c.context, pieces, args.Columns)
	}
	if sliding, ok := whole.(function.Sliding); ok && !distinct && slides(pieces) {
		whole.Grow(frames)
		sliding.AddFrames(c.context, pieces[0], args.Columns)
		return c.results(c.context, whole, frames)
	}
	tree := &segmentTree{call: c, args: args, distinct: distinct}
	if !distinct && rowsIn(pieces, 0, frames) > fanOut*args.Len {
		if err := tree.build(); err != nil {
			return nil, err
		}
	}
	scratch := *c.context
	scratch.Arena = c.scratch
	results := vector.NewBuilder(a, c.Function.Result, frames)
	for start, end := 0, 0; start < frames; start = end {
		for rows := 0; end < frames && end-start < vector.DefaultBatchSize && (rows < rowsAtOnce || end-start < minFramesAtOnce); end++ {
			rows += rowsIn(pieces, end, end+1) + c.unread.rows
		}
		c.scratch.Reset()
		values, err := tree.query(&scratch, sliceFrames(pieces, start, end))
		if err != nil {
			return nil, err
		}
		results.Append(vector.Flatten(c.scratch, values))
	}
	return results.Vector(), nil
}

// A follower is an accumulator, such as a median's, that gives the values of moving frames without a state for each.
type follower interface {
	OverFrames(c *function.Context, pieces []function.Frames, args []*vector.Vector) (*vector.Vector, error)
}

func slides(pieces []function.Frames) bool { return len(pieces) == 1 && eachSlides(pieces) }

// eachSlides reports whether the pieces of the frames only move forward.
func eachSlides(pieces []function.Frames) bool {
	return !slices.ContainsFunc(pieces, func(piece function.Frames) bool {
		return !slices.IsSorted(piece.Starts) || !slices.IsSorted(piece.Ends)
	})
}

// grows reports whether each frame extends the one before, or has no row in common with it.
func grows(pieces []function.Frames) bool {
	starts, ends := pieces[0].Starts, pieces[0].Ends
	for i := 1; i < len(starts); i++ {
		if starts[i] != starts[i-1] && starts[i] < ends[i-1] {
			return false
		}
	}
	return slides(pieces)
}

// firstAppearances does DISTINCT once for all growing frames: a row that repeats one since their start counts in none.
func firstAppearances(c *function.Context, args vector.Batch, frames function.Frames) (vector.Batch, function.Frames, error) {
	a := c.Arena
	since, starts, latest := vector.Make[int32](a, args.Len), frames.Starts, int32(0)
	err := vector.InStretches(c.Context, args.Len, func(start, end int) {
		for row := start; row < end; row++ {
			for ; len(starts) > 0 && int(starts[0]) <= row; starts = starts[1:] {
				latest = starts[0]
			}
			since[row] = latest
		}
	})
	if err != nil {
		return args, frames, err
	}
	fresh, err := firstInGroups(c, args, since)
	if err != nil {
		return args, frames, err
	}
	if frames = frames.Among(a, fresh, args.Len); !fresh.IsAll() {
		args, err = args.TakeInStretches(c.Context, a, fresh.Rows)
	}
	return args, frames, err
}

func firstInGroups(c *function.Context, args vector.Batch, groups []int32) (vector.Selection, error) {
	a := c.Arena
	pairs := args.With(a, vector.Wrap(a, types.Int32, groups))
	table, firsts := keys.NewTable(a, pairs.Types()...).Until(c.Context), vector.Make[int32](a, pairs.Len)[:0]
	err := vector.InStretches(c.Context, pairs.Len, func(start, end int) {
		for _, row := range table.InsertNew(a, pairs.Slice(a, start, end-start).Columns...).Positions(a, end-start) {
			firsts = append(firsts, int32(start)+row)
		}
	})
	if err = cmp.Or(err, c.Context.Err()); err != nil || len(firsts) == pairs.Len {
		return vector.Selection{}, err
	}
	return vector.Only(firsts), nil
}

func rowsIn(pieces []function.Frames, first, end int) int {
	rows := 0
	for _, piece := range pieces {
		for i := first; i < end; i++ {
			rows += int(piece.Ends[i] - piece.Starts[i])
		}
	}
	return rows
}

const fanOut = 8

// segmentTree has the aggregate's state for runs of 8 rows, of 64 and so on, so that a frame is a few rows
// and states at each level. Until it is built, a frame is just its rows.
type segmentTree struct {
	call     *call
	args     vector.Batch
	distinct bool
	// levels[0] is nil, and stands for the rows.
	levels []function.Accumulator
}

func (t *segmentTree) build() error {
	c := t.call.context
	t.levels = []function.Accumulator{nil}
	for below := t.args.Len; below >= 2*fanOut; below /= fanOut {
		level := t.call.Function.NewAccumulator(c.Arena)
		level.Grow(below / fanOut)
		children, parents := membersOfRuns(c.Arena, below)
		if err := t.take(c, level, len(t.levels)-1, children, parents); err != nil {
			return err
		}
		t.levels = append(t.levels, level)
	}
	return nil
}

// membersOfRuns lists those of a level's members that are in a whole run, and beside each the run.
func membersOfRuns(a *vector.Arena, size int) (members, runs []int32) {
	members = vector.Sequence(a, 0, size/fanOut*fanOut)
	runs = vector.Make[int32](a, len(members))
	for i, member := range members {
		runs[i] = member / fanOut
	}
	return members, runs
}

// take adds members of a level to groups of an accumulator.
func (t *segmentTree) take(c *function.Context, into function.Accumulator, level int, members, groups []int32) error {
	if err := c.Context.Err(); err != nil || len(members) == 0 {
		return err
	}
	if level > 0 {
		return into.Merge(c, t.levels[level], members, groups)
	}
	return into.Add(c, groups, t.args.Take(c.Arena, members).Columns)
}

func (t *segmentTree) query(c *function.Context, pieces []function.Frames) (*vector.Vector, error) {
	frames, result := len(pieces[0].Starts), t.call.Function.NewAccumulator(c.Arena)
	result.Grow(frames)
	if t.distinct {
		if err := t.takeDistinct(c, result, pieces); err != nil {
			return nil, err
		}
		pieces = nil
	}
	for _, piece := range pieces {
		if err := t.cover(c, result, 0, piece); err != nil {
			return nil, err
		}
	}
	return t.call.results(c, result, frames)
}

// cover adds a range of a level to each group, in order: its ragged start, its middle from the level above, and its ragged end.
func (t *segmentTree) cover(c *function.Context, into function.Accumulator, level int, ranges function.Frames) error {
	a := c.Arena
	add := func(ranges function.Frames) error {
		members, groups := expand(a, ranges)
		return t.take(c, into, level, members, groups)
	}
	if level+1 >= len(t.levels) {
		return add(ranges)
	}
	heads, above, tails := split(a, ranges)
	if err := add(heads); err != nil {
		return err
	}
	if err := t.cover(c, into, level+1, above); err != nil {
		return err
	}
	return add(tails)
}

// split cuts each range into its ragged start, the whole runs in its middle as members of the level above, and its ragged end.
func split(a *vector.Arena, ranges function.Frames) (heads, above, tails function.Frames) {
	n := len(ranges.Starts)
	above = function.Frames{Starts: vector.Zeroed[int32](a, n), Ends: vector.Zeroed[int32](a, n)}
	headEnds, tailStarts := vector.Make[int32](a, n), vector.Make[int32](a, n)
	for i, start := range ranges.Starts {
		headEnds[i], tailStarts[i] = ranges.Ends[i], ranges.Ends[i]
		if first, end := (start+fanOut-1)/fanOut, ranges.Ends[i]/fanOut; first < end {
			above.Starts[i], above.Ends[i], headEnds[i], tailStarts[i] = first, end, first*fanOut, end*fanOut
		}
	}
	return function.Frames{Starts: ranges.Starts, Ends: headEnds}, above, function.Frames{Starts: tailStarts, Ends: ranges.Ends}
}

// expand lists the members of all ranges, and beside each the number of its range.
func expand(a *vector.Arena, ranges ...function.Frames) (members, groups []int32) {
	size := rowsIn(ranges, 0, len(ranges[0].Starts))
	members, groups = vector.Make[int32](a, size)[:0], vector.Make[int32](a, size)[:0]
	for _, piece := range ranges {
		for group, start := range piece.Starts {
			for member := start; member < piece.Ends[group]; member++ {
				members, groups = append(members, member), append(groups, int32(group))
			}
		}
	}
	return members, groups
}

// takeDistinct adds to each frame its rows, without those whose arguments it already has.
func (t *segmentTree) takeDistinct(c *function.Context, into function.Accumulator, pieces []function.Frames) error {
	a := c.Arena
	rows, groups := expand(a, pieces...)
	fresh, err := firstInGroups(c, t.args.Take(a, rows), groups)
	if err != nil {
		return err
	}
	return t.take(c, into, 0, fresh.Numbers(a, rows), fresh.Numbers(a, groups))
}
