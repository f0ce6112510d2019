// Package generate runs generators, such as explode and generate_series, a batch of their rows at a time.
package generate

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Generate is a plan's generators with the columns that flow through them.
type Generate struct {
	Node *plan.Generate
	// Input are the input's columns, and Wanted those to give.
	Input, Wanted []*expr.Column
}

// Operator expands each batch on the worker that has it.
func (g Generate) Operator(w *pipeline.Worker, next pipeline.Consumer) pipeline.Consumer {
	e := g.newExpander(w.Scope)
	return func(batch vector.Batch) error {
		x, err := e.expand(batch)
		if err != nil {
			return err
		}
		for at := (cursor{}); int(at.row) < batch.Len; {
			err := w.Step(func() error {
				out, err := x.read(w.Arena, &at, w.BatchSize())
				if err != nil || out.Len == 0 {
					return err
				}
				return next(out)
			})
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// RunAlone expands one row that has no columns, as a function in FROM has, on all workers.
func (g Generate) RunAlone(r *pipeline.Runner, sink pipeline.Sink) error {
	arena := r.NewArena()
	defer arena.Free()
	x, err := g.newExpander(r.Scope(arena)).expand(vector.Batch{Len: 1})
	if err != nil {
		return err
	}
	source := r.Ranges(int(x.counts[0]), func(w *pipeline.Worker) func(start, n int) (vector.Batch, error) {
		return func(start, n int) (vector.Batch, error) { return x.read(w.Arena, &cursor{position: int64(start)}, n) }
	})
	source.Node = g.Node
	return r.Run(source, sink)
}

type expander struct {
	node     *plan.Generate
	arena    *vector.Arena
	programs []*eval.Program
	contexts []*function.Context
	// outputs places each wanted column among the input's, the generators' and the ordinality.
	outputs []int
}

func (g Generate) newExpander(scope eval.Scope) *expander {
	e := &expander{node: g.Node, arena: scope.Arena}
	available := slices.Clone(g.Input)
	for _, call := range g.Node.Generators {
		e.programs = append(e.programs, eval.Compile(scope, g.Input, call.Args...))
		e.contexts = append(e.contexts, scope.FunctionContext(call.Function))
		available = append(available, call.Columns...)
	}
	if g.Node.Ordinality != nil {
		available = append(available, g.Node.Ordinality)
	}
	e.outputs = pipeline.Positions(g.Wanted, available)
	return e
}

// expansion is what one batch generates.
type expansion struct {
	*expander
	input vector.Batch
	parts []part
	// generated is the most rows that any generator gives for each input row, and counts also has the padding of an outer one.
	generated, counts []int64
}

// part is one generator's share. It saw only the rows that have no NULL argument.
type part struct {
	function.Expansion
	// seenAs has each input row's number among those, or -1. Nil means that it saw them all.
	seenAs []int32
}

func (p part) count(row int32) int64 {
	switch {
	case p.seenAs == nil:
		return p.Counts[row]
	case p.seenAs[row] < 0:
		return 0
	}
	return p.Counts[p.seenAs[row]]
}

func (e *expander) expand(batch vector.Batch) (*expansion, error) {
	x := &expansion{expander: e, input: batch, generated: vector.Zeroed[int64](e.arena, batch.Len)}
	for i := range e.programs {
		p, err := e.start(i, batch)
		if err != nil {
			return nil, err
		}
		x.parts = append(x.parts, p)
		for row := range x.generated {
			x.generated[row] = max(x.generated[row], p.count(int32(row)))
		}
	}
	if x.counts = x.generated; e.node.Outer {
		x.counts = vector.Make[int64](e.arena, batch.Len)
		for row, count := range x.generated {
			x.counts[row] = max(count, 1)
		}
	}
	return x, nil
}

func (e *expander) start(generator int, batch vector.Batch) (p part, err error) {
	a, bound := e.arena, e.node.Generators[generator].Function
	args, err := e.programs[generator].Evaluate(batch)
	if err != nil {
		return p, err
	}
	rows := vector.Sequence(a, 0, batch.Len)
	if bound.SeesNulls {
		args = vector.Batch{Columns: args}.Flatten(a).Columns
	} else if rows, args = function.WithoutNulls(a, rows, args); len(rows) < batch.Len {
		p.seenAs = vector.Make[int32](a, batch.Len)
		kernel.Fill(p.seenAs, -1)
		for i, row := range rows {
			p.seenAs[row] = int32(i)
		}
	}
	if len(rows) > 0 {
		p.Expansion, err = bound.Generate(e.contexts[generator], args, len(rows))
	}
	return p, err
}

// cursor is a place in an expansion: an input row, and one of the rows that it generates.
type cursor struct {
	row      int32
	position int64
}

// read returns up to size rows from the cursor on, and moves it past them.
func (x *expansion) read(a *vector.Arena, at *cursor, size int) (vector.Batch, error) {
	rows, positions, n := vector.Make[int32](a, size), vector.Make[int64](a, size), 0
	for n < size && int(at.row) < x.input.Len {
		take := int(min(x.counts[at.row]-at.position, int64(size-n)))
		row, first := at.row, at.position
		for k := range take {
			rows[n+k], positions[n+k] = row, first+int64(k)
		}
		n += take
		if at.position += int64(take); at.position == x.counts[row] {
			*at = cursor{row: row + 1}
		}
	}
	if n == 0 {
		return vector.Batch{}, nil
	}
	return x.rowsAt(a, rows[:n], positions[:n])
}

func (x *expansion) rowsAt(a *vector.Arena, rows []int32, positions []int64) (vector.Batch, error) {
	all := vector.Batch{Len: len(rows)}.With(a, x.input.Columns...)
	for _, position := range x.outputs {
		if position < len(x.input.Columns) {
			all.Columns[position] = vector.Take(a, x.input.Columns[position], rows)
		}
	}
	for i, p := range x.parts {
		columns, err := x.partValues(a, p, x.node.Generators[i].Columns, rows, positions)
		if err != nil {
			return all, err
		}
		all = all.With(a, columns...)
	}
	if x.node.Ordinality != nil {
		ordinality, values := vector.New[int64](a, types.Int64, len(rows))
		for i, position := range positions {
			if values[i] = position + 1; x.generated[rows[i]] == 0 {
				ordinality.SetNull(a, i)
			}
		}
		all = all.With(a, ordinality)
	}
	return all.Pick(a, x.outputs), nil
}

// partValues returns one generator's columns, with NULLs where it has run out.
func (x *expansion) partValues(a *vector.Arena, p part, columns []*expr.Column, rows []int32, positions []int64) (values []*vector.Vector, err error) {
	var given vector.Selection
	if len(x.parts) > 1 || x.node.Outer {
		has := vector.Make[bool](a, len(rows))
		for i, row := range rows {
			has[i] = positions[i] < p.count(row)
		}
		given = vector.Select(a, has)
	}
	n := len(rows)
	rows, positions = given.Numbers(a, rows), vector.Stored[int64](given.Apply(a, vector.Wrap(a, types.Int64, positions)))
	if p.seenAs != nil {
		rows = vector.Selection{Rows: rows}.Numbers(a, p.seenAs)
	}
	if given.Len(n) > 0 {
		if values, err = p.Values(a, rows, positions); err != nil || given.IsAll() {
			return values, err
		}
	}
	padded := a.Vectors(len(columns))
	for i, column := range columns {
		if padded[i] = vector.NewNulls(a, column.Type(), n); values != nil {
			padded[i] = vector.Interleave(a, column.Type(), n, vector.Part{Values: values[i], Rows: given.Rows})
		}
	}
	return padded, nil
}
