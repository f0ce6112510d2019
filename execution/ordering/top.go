package ordering

import (
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/scan"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	// maxTop is the largest N for which top-N drops rows as they come.
	maxTop = 1 << 20
	// A batch with crowd times N rows that may win is not ranked all at once.
	crowd = 8
)

// leaderboard has the keys of the first N of the rows that one worker has seen. A row that does not beat
// the last of them cannot be in the result.
type leaderboard struct {
	layout
	top int
	// keys has the leaders in order, as of the last ranking, and then the rows that were let through since.
	keys   []*vector.Builder
	ranked bool
	// backwards is set when the last rows come first. A later row may then belong before an earlier one that it ties with.
	backwards bool
	// scanned, if not nil, is the first key as its scan knows it. That scan is shown the bar.
	scanned *expr.Column
	bar     scan.Bar
	// The builders live in the first arena, and move to the other at each ranking.
	arenas [2]*vector.Arena
}

// contenders is the operator that passes on only rows that may be among the first top.
func (l layout) contenders(top int, cutoff *scan.Cutoff, workers int) pipeline.Operator {
	if cutoff != nil {
		cutoff.Bars = make([]*scan.Bar, workers)
	}
	return func(w *pipeline.Worker, next pipeline.Consumer) pipeline.Consumer {
		board := &leaderboard{layout: l, top: top, arenas: [2]*vector.Arena{w.NewArena(), w.NewArena()}}
		board.clear()
		if cutoff != nil {
			board.backwards, board.scanned = cutoff.Backwards, cutoff.Column
			board.bar.Passes = func(v *vector.Vector) []bool { return board.reachesLast(w.Arena, v) }
			cutoff.Bars[w.Index] = &board.bar
		}
		return func(batch vector.Batch) error {
			patience := batch.Len
			if board.ranked && !board.backwards { // Many rows beat earlier ones only if they come in the opposite order.
				patience = 0
			}
			rows := board.admit(w.Arena, batch.Pick(w.Arena, l.keyPositions), patience)
			if rows.Len(batch.Len) == 0 {
				return nil
			}
			return next(batch.Filter(w.Arena, rows))
		}
	}
}

func (b *leaderboard) clear() {
	b.arenas[0], b.arenas[1] = b.arenas[1], b.arenas[0]
	b.arenas[0].Reset()
	b.keys = make([]*vector.Builder, len(b.keyPositions))
	for i, position := range b.keyPositions {
		b.keys[i] = vector.NewBuilder(b.arenas[0], b.values[position].Type(), 0)
	}
}

func (b *leaderboard) append(a *vector.Arena, keyValues vector.Batch) {
	for i, column := range keyValues.Flatten(a).Columns {
		b.keys[i].Append(column)
	}
}

// admit returns the rows, given by their keys, that may be among the first. Many challengers are taken a few
// at a time, unless they are more than patience.
func (b *leaderboard) admit(a *vector.Arena, keyValues vector.Batch, patience int) vector.Selection {
	var rows vector.Selection
	if b.ranked {
		rows = vector.Select(a, b.beatsLast(a, keyValues))
	}
	switch challengers := rows.Len(keyValues.Len); {
	case challengers == 0:
		return rows
	case challengers < crowd*b.top || challengers > patience:
		return rows.Then(a, b.enter(a, keyValues.Filter(a, rows)))
	}
	return rows.Then(a, b.enterLikeliestFirst(a, keyValues.Filter(a, rows)))
}

// enterLikeliestFirst is [leaderboard.enter] for many rows. It first ranks a few, from the end that wins if they are in
// order already. A comparison then rules out all the others, or half if they are in no order. If they are in the
// opposite order it rules out none, and they are sorted after all.
func (b *leaderboard) enterLikeliestFirst(a *vector.Arena, keyValues vector.Batch) vector.Selection {
	admit := func(start, n int) []int32 {
		stayed := b.admit(a, keyValues.Slice(a, start, n), n-n/4).Positions(a, n)
		for i := range stayed {
			stayed[i] += int32(start)
		}
		return stayed
	}
	var head, tail []int32
	if few, others := 2*b.top, keyValues.Len-2*b.top; b.backwards {
		tail = admit(others, few)
		head = admit(0, others)
	} else {
		head = admit(0, few)
		tail = admit(few, others)
	}
	return vector.Only(append(append(vector.Make[int32](a, len(head)+len(tail))[:0], head...), tail...))
}

// enter puts rows on the board, and returns those that stay there.
func (b *leaderboard) enter(a *vector.Arena, keyValues vector.Batch) vector.Selection {
	before := b.keys[0].Len()
	if b.append(a, keyValues); b.keys[0].Len() < 2*b.top {
		return vector.Selection{}
	}
	stays := vector.Zeroed[bool](a, keyValues.Len)
	for _, row := range b.rank(a) {
		if int(row) >= before {
			stays[int(row)-before] = true
		}
	}
	if b.backwards {
		stays = b.beatsLast(a, keyValues)
	}
	return vector.Select(a, stays)
}

// rank cuts the board down to the leaders, and returns where they were on it.
func (b *leaderboard) rank(a *vector.Arena) []int32 {
	all := vector.Batch{Len: b.keys[0].Len()}
	for _, column := range b.keys {
		all = all.With(a, column.VectorIn(a))
	}
	leaders := sorting.Rows(a, all.Len, b.sortKeys(all), sorting.Serial)[:b.top]
	b.clear()
	b.append(a, all.Take(a, leaders))
	if b.ranked = true; b.scanned != nil {
		b.bar.Filter = b.filterOfLast(a)
	}
	return leaders
}

// reaching is the comparison with the last leader's first key that a value must pass.
func (b *leaderboard) reaching() expr.Comparison {
	if b.layout.keys[0].Descending {
		return expr.GreaterOrEqual
	}
	return expr.LessOrEqual
}

// filterOfLast is [leaderboard.reachesLast] as a condition.
func (b *leaderboard) filterOfLast(a *vector.Arena) expr.Expr {
	last := &expr.Literal{Value: vector.Clone(nil, b.keys[0].VectorIn(a).Slice(a, b.top-1, 1))}
	switch reaches := expr.NewCompare(b.reaching(), b.scanned, last); {
	case b.layout.keys[0].NullsFirst:
		return expr.AnyOf(&expr.IsNull{Input: b.scanned}, reaches)
	case last.IsNull():
		return nil
	default:
		return reaches
	}
}

// beatsLast marks the rows that sort before the last leader. One that ties with it usually comes later, and so loses.
func (b *leaderboard) beatsLast(a *vector.Arena, keyValues vector.Batch) []bool {
	beats, tied := vector.Zeroed[bool](a, keyValues.Len), vector.AllTrue(a, keyValues.Len)
	for i, key := range b.sortKeys(keyValues) {
		key.Values = vector.Flatten(a, key.Values)
		before, same := compareTo(a, key, vector.Repeat(a, b.keys[i].VectorIn(a), b.top-1, keyValues.Len))
		kernel.And(before, before, tied)
		kernel.Or(beats, beats, before)
		if kernel.And(tied, tied, same); kernel.Count(tied) == 0 {
			break
		}
	}
	if b.backwards {
		kernel.Or(beats, beats, tied)
	}
	return beats
}

// reachesLast marks the values of the first key that do not sort after the last leader's.
func (b *leaderboard) reachesLast(a *vector.Arena, values *vector.Vector) []bool {
	if !b.ranked {
		return vector.AllTrue(a, values.Len)
	}
	key, last := b.layout.keys[0].Over(vector.Flatten(a, values)), vector.Repeat(a, b.keys[0].VectorIn(a), b.top-1, values.Len)
	if !key.Values.MayHaveNulls() && !last.MayHaveNulls() {
		return eval.Truths(a, eval.Compare(a, b.reaching(), key.Values, last, key.NullOrder()))
	}
	before, same := compareTo(a, key, last)
	return vector.Either(a, before, same)
}

// compareTo marks the rows of a flat key that sort before a constant, and those that sort with it.
func compareTo(a *vector.Arena, key sorting.Key, constant *vector.Vector) (before, same []bool) {
	nulls := key.Values.Nulls
	if nulls == nil {
		nulls = vector.Zeroed[bool](a, constant.Len)
	}
	before = vector.Zeroed[bool](a, constant.Len)
	if constant.IsNull(0) {
		if !key.NullsFirst {
			kernel.Not(before, nulls)
		}
		return before, nulls
	}
	op := expr.Less
	if key.Descending {
		op = expr.Greater
	}
	if copy(before, eval.Truths(a, eval.Compare(a, op, key.Values, constant, key.NullOrder()))); key.NullsFirst {
		kernel.Or(before, before, nulls)
	}
	return before, eval.Truths(a, eval.Compare(a, expr.Equal, key.Values, constant, key.NullOrder()))
}
