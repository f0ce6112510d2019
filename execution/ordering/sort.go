// Package ordering runs the operators that put rows in order or depend on it: sort, top-N, limit and window.
//
// Rows that do not fit in memory are written as sorted runs and merged. Start reading at [Sort], then [Window].
package ordering

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/scan"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Sort orders a stream of the Input columns, and gives the Wanted ones.
type Sort struct {
	Keys          []plan.SortKey
	Input, Wanted []*expr.Column
	// Cutoff, if not nil, is shared with the scan that the first key comes from.
	Cutoff *scan.Cutoff
}

// layout is the rows that are sorted: the wanted columns, and then any keys that are not among them.
type layout struct {
	keys         []plan.SortKey
	values       []expr.Expr
	wanted       int
	keyPositions []int
}

func (s Sort) layout() layout {
	l := layout{keys: s.Keys, values: expr.List(s.Wanted), wanted: len(s.Wanted)}
	for _, key := range s.Keys {
		position := 0
		for position < len(l.values) && !expr.Same(l.values[position], key.Value) {
			position++
		}
		if position == len(l.values) {
			l.values = append(l.values, key.Value)
		}
		l.keyPositions = append(l.keyPositions, position)
	}
	return l
}

func (l layout) sortKeys(keyValues vector.Batch) []sorting.Key {
	keys := make([]sorting.Key, len(l.keys))
	for i := range keys {
		keys[i] = l.keys[i].Over(keyValues.Columns[i])
	}
	return keys
}

// sorted is rows that come next in the order.
type sorted struct {
	payload, keys vector.Batch
	order         []int32
	// isLast says that no more will follow.
	isLast bool
}

// sort orders all of some rows.
func (l layout) sort(r *pipeline.Runner, a *vector.Arena, rows vector.Batch) (result sorted, err error) {
	result = sorted{payload: vector.Batch{Len: rows.Len, Columns: rows.Columns[:l.wanted]}, keys: rows.Pick(a, l.keyPositions), isLast: true}
	result.order = sorting.Rows(a, rows.Len, l.sortKeys(result.keys), func(n int, task func(int)) bool {
		err = r.Parallel(n, func(_ *pipeline.Worker, i int) error {
			task(i)
			return nil
		})
		return err == nil
	})
	return result, err
}

// each sorts the input and calls take with all its rows, or if they do not fit in memory with some at a time.
// Take says how many it used, and gets the rest again with the next. Only the first top rows need be right.
func (s Sort) each(r *pipeline.Runner, input pipeline.Stream, top int64, take func(sorted) (int, error)) error {
	l, arenas := s.layout(), r.NewArenas()
	defer arenas.Free()
	if !slices.EqualFunc(s.Input, l.values, func(column *expr.Column, value expr.Expr) bool { return expr.Same(column, value) }) {
		input = input.Through(pipeline.Project(s.Input, l.values))
	}
	if top <= maxTop {
		input = input.Through(l.contenders(int(top), s.Cutoff, r.Threads))
	}
	runs := newRuns(r, l)
	defer runs.file.Close()
	rows, err := pipeline.Collector{Types: expr.TypesOf(l.values), Into: arenas, Overflow: runs.write}.Collect(input)
	if err != nil {
		return err
	}
	if len(runs.blocks) > 0 {
		return runs.merge(take)
	}
	all, err := l.sort(r, arenas.Main, rows)
	if err == nil && rows.Len > 0 {
		_, err = take(all)
	}
	return err
}

// Run pushes a range of the sorted rows into a sink.
func (s Sort) Run(r *pipeline.Runner, input pipeline.Stream, keep Range, sink pipeline.Sink) error {
	return s.each(r, input, keep.End, func(rows sorted) (int, error) {
		total := int64(len(rows.order))
		order := rows.order[min(keep.Start, total):min(keep.End, total)]
		keep = Range{max(keep.Start-total, 0), max(keep.End-total, 0)}
		return len(rows.order), r.Run(r.Ranges(len(order), func(w *pipeline.Worker) func(start, n int) (vector.Batch, error) {
			return func(start, n int) (vector.Batch, error) {
				return rows.payload.Take(w.Arena, order[start:start+n]), nil
			}
		}), sink)
	})
}
