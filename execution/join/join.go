// Package join runs joins of every kind.
//
// The right input is collected into a [Table]. An index on it gives each left row a range of
// candidates: those with equal keys, narrowed by any inequalities, or a range for each branch of an OR or element of an array.
// A matcher tests the other conditions on the candidate pairs, and the join's kind decides what comes
// of those that pass.
//
// Start reading at [Join.Build] and [Table.Probe].
package join

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Join is a plan's join with the columns that flow through it.
type Join struct {
	Node *plan.Join
	// Left and Right are the inputs' columns, and Wanted those to give.
	Left, Right, Wanted []*expr.Column
	// KeepsOrder is set when the left input is sorted. Spilling shuffles it, so the result is then sorted again.
	KeepsOrder bool
	// Columns makes those that spilling adds.
	Columns expr.ColumnSource
	// depth is how many times the inputs have been partitioned to get these.
	depth int
}

// Table is a join's right input, indexed. Once built it may be probed many times.
type Table struct {
	Join
	runner *pipeline.Runner
	arenas *pipeline.Arenas
	// rows have a NULL past their end if left rows may need padding.
	rows  vector.Batch
	index *index
	marks *markIndexes
	// spilled has the rows instead, if they did not fit in memory.
	spilled *spill.Partitions
	// fromLeft and fromRight say where each wanted column is in an input, or have -1.
	fromLeft, fromRight []int
}

func (j Join) is(kinds ...plan.JoinKind) bool { return slices.Contains(kinds, j.Node.Kind) }

func (j Join) padsLeftRows() bool { return j.is(plan.LeftJoin, plan.FullJoin, plan.SingleJoin) }

func (j Join) tracksRightRows() bool {
	return j.is(plan.RightJoin, plan.FullJoin, plan.RightSemiJoin, plan.RightAntiJoin)
}

// Build runs the right input. The caller frees the table, even after an error.
func (j Join) Build(r *pipeline.Runner, right pipeline.Stream) (*Table, error) {
	t := &Table{
		Join: j, runner: r, arenas: r.NewArenas(),
		fromLeft: pipeline.Positions(j.Wanted, j.Left), fromRight: pipeline.Positions(j.Wanted, j.Right),
	}
	if err := t.collect(right); err != nil || t.spilled != nil {
		return t, err
	}
	var err error
	match := criteria{keys: j.Node.Keys, conditions: j.Node.Conditions}
	if j.Node.MarkTest != nil {
		t.marks, match = t.planMarks(match)
	}
	t.index, err = t.newIndex(t.arenas.Main, r.Team(), match)
	return t, err
}

// Free releases the table's memory.
func (t *Table) Free() {
	t.arenas.Free()
	t.marks.free()
	t.spilled.Close()
}

// Probe runs the left input through the table into a sink.
func (t *Table) Probe(left pipeline.Stream, sink pipeline.Sink) error {
	if t.spilled != nil {
		return t.probeSpilled(t.runner, left, t.spilled, sink)
	}
	arenas := t.runner.NewArenas()
	defer arenas.Free()
	matched := make([][]bool, t.runner.Threads)
	if t.rows.Len > 0 || t.padsLeftRows() || t.is(plan.AntiJoin, plan.MarkJoin) {
		err := left.Through(func(w *pipeline.Worker, next pipeline.Consumer) pipeline.Consumer {
			if t.tracksRightRows() && matched[w.Index] == nil {
				matched[w.Index] = vector.Zeroed[bool](arenas.Of(w), t.rows.Len)
			}
			return t.newProber(w, matched[w.Index], next).consumer()
		})(sink)
		if err != nil {
			return err
		}
	}
	if !t.tracksRightRows() {
		return nil
	}
	return t.runner.Run(t.rightRows(matched), sink)
}

// rightRows is the source of the right rows that are due once all left rows have been seen.
func (t *Table) rightRows(matchedByWorker [][]bool) pipeline.Source {
	return t.runner.Ranges(t.rows.Len, func(w *pipeline.Worker) func(start, n int) (vector.Batch, error) {
		a := w.Arena
		return func(start, n int) (vector.Batch, error) {
			due := vector.Zeroed[bool](a, n)
			for _, matched := range matchedByWorker {
				if matched != nil {
					kernel.Or(due, due, matched[start:start+n])
				}
			}
			if !t.is(plan.RightSemiJoin) {
				kernel.Not(due, due)
			}
			rows := vector.Select(a, due).Positions(a, n)
			if len(rows) == 0 {
				return vector.Batch{}, nil
			}
			kernel.Affine(rows, rows, 1, int32(start))
			return t.output(a, rows, len(rows), func(i int) *vector.Vector { return vector.NewNulls(a, t.Wanted[i].Type(), len(rows)) }), nil
		}
	})
}

// output makes n rows of the wanted columns: the right input's from the given rows, and each other from a function.
func (t *Table) output(a *vector.Arena, rightRows []int32, n int, other func(wanted int) *vector.Vector) vector.Batch {
	batch := vector.Batch{Len: n, Columns: a.Vectors(len(t.Wanted))}
	for i, position := range t.fromRight {
		if position >= 0 {
			batch.Columns[i] = t.rightColumn(a, position, rightRows)
		} else {
			batch.Columns[i] = other(i)
		}
	}
	return batch
}

// rightColumn gives a lone row as a constant, and gathers numbers at once. Anything else stays a dictionary, which is cheaper to move and to group by.
func (t *Table) rightColumn(a *vector.Arena, position int, rows []int32) *vector.Vector {
	column := t.rows.Columns[position]
	if t.rows.Len == 1 && !t.padsLeftRows() {
		return vector.Repeat(a, column, 0, len(rows))
	}
	if column.Width <= 8 && !column.Type.IsNested() {
		return vector.Take(a, column, rows)
	}
	return vector.NewDictionary(a, column, rows)
}
