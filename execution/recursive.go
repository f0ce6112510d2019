package execution

import (
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func (e *executor) recursive(node *plan.Recursive, wanted []*expr.Column) pipeline.Stream {
	anchor := e.computed(node.Anchor.Input, node.Anchor.Values)
	e.recursions++
	step := e.computed(node.Step.Input, node.Step.Values)
	e.recursions--
	columnTypes, positions := expr.TypesOf(node.Columns), pipeline.Positions(wanted, node.Columns)

	return func(sink pipeline.Sink) error {
		history := e.runner.NewArena()
		defer history.Free()
		seen, release := &seenRows{arena: history}, func() {}
		defer func() { release() }()
		for round, next := 0, anchor; ; round, next = round+1, step {
			if node.Distinct {
				next = next.Through(pipeline.InOrder).Through(seen.unseen)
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
