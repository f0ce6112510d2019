// Package pipeline moves batches through operators on all cores.
//
// A [Source] is cut into numbered morsels. Workers claim them in order, and push each batch through a
// chain of [Consumer]s of their own, so an operator's state needs no locks. A [Stream] is any number of
// such runs into one [Sink], one after another: a join runs its right input to the end, and then its left.
//
// A batch is on loan until the call returns: copy what you keep. The first error stops the other workers.
//
// Start reading at [Runner.Run].
package pipeline

import (
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Consumer takes batches, which are never empty, on one worker. Its caller takes back whatever it allocates in the worker's arena.
type Consumer func(vector.Batch) error

// Sink makes a worker's consumer for one run.
type Sink func(w *Worker) Consumer

// Discard is the sink that drops its rows.
func Discard(*Worker) Consumer { return func(vector.Batch) error { return nil } }

// Operator makes a worker's consumer that passes its results to the next.
type Operator func(w *Worker, next Consumer) Consumer

// Source is rows that many workers can read at once.
type Source struct {
	Morsels int
	// Node, if not nil, is the leaf of the plan whose progress these morsels are.
	Node plan.Node
	// Backwards claims the last morsel first. They keep their numbers, so no consumer may wait for its turn.
	Backwards bool
	// StartsAlone leaves all morsels to the caller's goroutine until that calls [Worker.CallOthers]. No consumer may wait for its turn.
	StartsAlone bool
	// Open makes a worker's function that pushes one morsel's batches to next.
	Open func(w *Worker, next Consumer) func(morsel int) error
}

// Stream does the work of a plan node, and pushes its rows into a sink. It may be run again.
type Stream func(sink Sink) error

// Through returns the stream's rows after an operator.
func (s Stream) Through(operator Operator) Stream {
	return func(sink Sink) error {
		return s(func(w *Worker) Consumer { return operator(w, sink(w)) })
	}
}

// Pick is the operator that keeps the columns at the given positions.
func Pick(positions []int) Operator {
	return func(w *Worker, next Consumer) Consumer {
		return func(batch vector.Batch) error { return next(batch.Pick(w.Arena, positions)) }
	}
}

// Filter is the operator that keeps the rows that pass all conditions, and of them the first width columns.
func Filter(input []*expr.Column, conditions []expr.Expr, width int) Operator {
	filters := &lastCompiled[*eval.Filter]{exprs: conditions}
	return func(w *Worker, next Consumer) Consumer {
		filter := filters.get(w, func() *eval.Filter { return eval.NewFilter(w.Scope, input, conditions) })
		return func(batch vector.Batch) error {
			rows, err := filter.Select(batch)
			if err != nil || rows.Len(batch.Len) == 0 {
				return err
			}
			return next(vector.Batch{Len: batch.Len, Columns: batch.Columns[:width]}.Filter(w.Arena, rows))
		}
	}
}

// Positions returns where each wanted column is among the available ones, or -1.
func Positions(wanted, available []*expr.Column) []int {
	places := make(map[expr.ColumnID]int, len(available))
	for i, column := range available {
		places[column.ID] = i + 1
	}
	positions := make([]int, len(wanted))
	for i, column := range wanted {
		positions[i] = places[column.ID] - 1
	}
	return positions
}
