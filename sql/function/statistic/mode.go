package statistic

import (
	"cmp"
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// A run is some equal values among sorted rows.
type run struct {
	start int32
	count int64
}

// runFinder finds the runs among sorted rows. Without weights, each row counts once.
type runFinder struct {
	sorted  *vector.Vector
	weights []int64
	// repeats[i] says that row i+1 equals row i.
	repeats []bool
	room    []run
}

func newRunFinder(c *function.Context, values, weights *vector.Vector, order []int32) (f runFinder, err error) {
	if f.sorted, err = vector.TakeInStretches(c.Context, c.Arena, values, order); err != nil {
		return f, err
	}
	if weights != nil {
		if weights, err = vector.TakeInStretches(c.Context, c.Arena, weights, order); err != nil {
			return f, err
		}
		f.weights = vector.Read[int64](c.Arena, weights)
	}
	f.room = vector.Make[run](c.Arena, len(order))
	f.repeats, err = repeatsOf(c, f.sorted)
	return f, err
}

// among returns the runs among some rows. The next call overwrites them.
func (f runFinder) among(c *function.Context, rows vector.Span) ([]run, error) {
	runs, current := f.room[:0], run{start: rows.Offset}
	err := vector.InStretches(c.Context, int(rows.Len), func(start, end int) {
		for row := rows.Offset + int32(start); row < rows.Offset+int32(end); row++ {
			if f.weights == nil {
				current.count++
			} else {
				current.count += f.weights[row]
			}
			if row+1 == rows.End() || !f.repeats[row] {
				runs, current = append(runs, current), run{start: row + 1}
			}
		}
	})
	return runs, err
}

func longerFirst(a, b run) int { return cmp.Compare(b.count, a.count) }

// A frequencyResult appends an aggregate's value, given the commonest runs of equal values, from the longest.
type frequencyResult func(out *vector.Builder, sorted *vector.Vector, commonest []run)

// byFrequency is an aggregate of some of the commonest values. Of those that tie, the first in sorted order comes first.
type byFrequency struct {
	wanted     int
	descending bool
	// weighs says that the last argument is each row's frequency.
	weighs       bool
	appendResult frequencyResult
}

func (f byFrequency) bind(call *function.Call, result types.Type) function.Implementation {
	implementation := aggregate.Gather(call, result, f.finish)
	implementation.NewAccumulator = overFrames(f.overFrames).besides(implementation.NewAccumulator)
	f.weighs = true
	implementation.Weighted = aggregate.GatherWeighted(call, f.finish)
	return implementation
}

func (f byFrequency) finish(c *function.Context, groups aggregate.Groups) (*vector.Vector, error) {
	order, err := sortWithin(c, groups, f.descending)
	if err != nil {
		return nil, err
	}
	var weights *vector.Vector
	if f.weighs {
		weights = groups.Args[len(groups.Args)-1]
	}
	finder, err := newRunFinder(c, groups.Args[valueArg], weights, order)
	if err != nil {
		return nil, err
	}
	out := vector.NewBuilder(c.Arena, c.Result, len(groups.Spans))
	for _, span := range groups.Spans {
		runs, err := finder.among(c, span)
		if err == nil {
			runs, err = f.commonest(c, runs)
		}
		if err != nil {
			return nil, err
		}
		f.appendResult(out, finder.sorted, runs)
	}
	return out.Vector(), nil
}

// commonest moves the wanted runs to the front, from the longest, and returns them.
func (f byFrequency) commonest(c *function.Context, runs []run) ([]run, error) {
	kept := runs[:0]
	err := vector.InStretches(c.Context, len(runs), func(start, end int) {
		if kept = append(kept, runs[start:end]...); f.wanted == 1 {
			kept[0] = slices.MinFunc(kept, longerFirst)
		} else {
			slices.SortStableFunc(kept, longerFirst)
		}
		kept = kept[:min(len(kept), f.wanted)]
	})
	return kept, err
}

func (f byFrequency) overFrames(c *function.Context, pieces []function.Frames, args []*vector.Vector) (*vector.Vector, error) {
	order, err := sortBy(c, sorting.Key{Values: args[valueArg], Descending: f.descending})
	if err != nil {
		return nil, err
	}
	finder, err := newRunFinder(c, args[valueArg], nil, order)
	if err != nil {
		return nil, err
	}
	runs, err := finder.among(c, vector.Span{Len: int32(len(order))})
	if err != nil {
		return nil, err
	}
	frame := extentOf(pieces)
	contest, out := newTournament(c.Arena, order, runs), vector.NewBuilder(c.Arena, c.Result, frame.frames())
	commonest := vector.Make[run](c.Arena, min(f.wanted, len(runs)))
	for i := range frame.frames() {
		if err := c.ErrAt(i); err != nil {
			return nil, err
		}
		frame.moveTo(i, contest.change)
		f.appendResult(out, finder.sorted, contest.leaders(commonest))
	}
	return out.Vector(), nil
}

func bindMode(call *function.Call) (function.Implementation, error) {
	return byFrequency{wanted: 1, descending: call.Descending, appendResult: func(out *vector.Builder, sorted *vector.Vector, commonest []run) {
		if len(commonest) == 0 {
			out.AppendNull()
		} else {
			out.AppendRow(sorted, int(commonest[0].start))
		}
	}}.bind(call, call.Args[valueArg]), nil
}

func bindTopValues(call *function.Call) (function.Implementation, error) {
	wanted := int64(5)
	if len(call.Args) > 1 {
		if wanted, _ = call.ConstantInt(1); wanted <= 0 {
			return function.Implementation{}, sqlerr.New(sqlerr.InvalidParameterValue, "the number of values must be positive")
		}
	}
	entry := types.Type{Kind: types.KindStruct, Fields: []types.Field{{Name: "item", Type: call.Args[valueArg]}, {Name: "count", Type: types.Int64}}}
	implementation := byFrequency{wanted: int(wanted), appendResult: func(out *vector.Builder, sorted *vector.Vector, commonest []run) {
		entries := out.Child(0)
		for _, run := range commonest {
			entries.Child(0).AppendRow(sorted, int(run.start))
			entries.Child(1).AppendInt(run.count)
			entries.EndStruct()
		}
		out.EndList()
	}}.bind(call, types.Array(entry))
	implementation.SeesNulls = true
	return implementation, nil
}

// A tournament knows the most frequent of the distinct values, which are numbered in sorted order.
type tournament struct {
	runs    []run
	numbers []int32 // The number of each row's value.
	// scores is a binary heap whose leaves are the values. A score is a count above an inverted number, so that the first value wins a tie.
	scores []uint64
	// resting has the scores of the leaders that are out of the contest while the next is found.
	resting []uint64
}

func newTournament(a *vector.Arena, sorted []int32, runs []run) *tournament {
	t := &tournament{runs: runs, numbers: vector.Make[int32](a, len(sorted)), scores: vector.Zeroed[uint64](a, 2*len(runs))}
	for number, run := range runs {
		t.scores[len(runs)+number] = uint64(^uint32(number))
		for _, row := range sorted[run.start:][:run.count] {
			t.numbers[row] = int32(number)
		}
	}
	return t
}

func (t *tournament) change(row, by int32) { t.add(uint32(t.numbers[row]), by) }

func (t *tournament) add(number uint32, count int32) {
	node := len(t.runs) + int(number)
	for t.scores[node] += uint64(count) << 32; node > 1; node /= 2 {
		t.scores[node/2] = max(t.scores[node], t.scores[node^1])
	}
}

// leaders fills as much of room as it can with the commonest values.
func (t *tournament) leaders(room []run) []run {
	found := room[:0]
	for t.resting = t.resting[:0]; len(found) < len(room) && t.scores[1]>>32 > 0; {
		best := t.scores[1]
		if found = append(found, run{t.runs[^uint32(best)].start, int64(best >> 32)}); len(found) < len(room) {
			t.resting = append(t.resting, best)
			t.add(^uint32(best), -int32(best>>32))
		}
	}
	for _, score := range t.resting {
		t.add(^uint32(score), int32(score>>32))
	}
	return found
}
