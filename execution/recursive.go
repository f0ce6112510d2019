package execution

import (
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func (e *executor) recursive(node *plan.Recursive, wanted []*expr.Column) pipeline.Stream {
	anchor := e.computed(node.Anchor.Input, node.Anchor.Values)
	e.recursions++
	step := e.computed(node.Step.Input, node.Step.Values)
	e.recursions--
	columnTypes, positions := pipeline.TypesOf(node.Columns), pipeline.Positions(wanted, node.Columns)

	return func(sink pipeline.Sink) error {
		history := e.runner.NewArena()
		defer history.Free()
		seen, release := keys.NewTable(history, columnTypes...), func() {}
		defer func() { release() }()
		for round, next := 0, anchor; ; round, next = round+1, step {
			if node.Distinct {
				next = next.Through(pipeline.InOrder).Through(unseen(seen))
			}
			rows := spill.NewKept(e.runner, columnTypes, next)
			err := rows.Fill()
			release() // Only now, for a round reads the one before it.
			if release = rows.Close; err != nil || rows.IsEmpty() {
				return err
			}
			if node.MaxRounds > 0 && round >= node.MaxRounds {
				return sqlerr.New(sqlerr.ProgramLimitExceeded, "recursive query %q went deeper than %d levels", node.Name, node.MaxRounds)
			}
			if err := pipeline.Stream(rows.Stream).Through(pipeline.Pick(positions))(sink); err != nil {
				return err
			}
			put(&e.shared, node.ID, rows.Stream)
		}
	}
}

// unseen is the operator that passes on, and adds to a table, the rows that are not in it. Workers must take turns.
func unseen(seen *keys.Table) pipeline.Operator {
	return func(w *pipeline.Worker, next pipeline.Consumer) pipeline.Consumer {
		return func(batch vector.Batch) error {
			if batch = batch.Filter(w.Arena, seen.InsertNew(w.Arena, batch.Columns...)); batch.Len == 0 {
				return nil
			}
			return next(batch)
		}
	}
}
