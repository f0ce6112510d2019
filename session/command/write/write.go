// Package write runs the statements that change rows: INSERT, UPDATE, DELETE, MERGE and TRUNCATE.
//
// Each is lowered to queries, called steps, whose rows name a row to remove, give a row to add, or
// both. All steps read the tables as they were before the statement. What they ask for collects in
// a sink for each table, which checks it against the constraints and applies it at the end. An update
// that assigns no key may give only its new values: see compiler.planRevision.
//
// Start reading at [Prepare], then compiler.update, step.run and sink.apply.
package write

import (
	"context"
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage"
)

// operation is one INSERT, UPDATE, DELETE or MERGE, or the query that follows some.
type operation struct {
	// verb is the command tag without its count.
	verb string
	// target is nil for a query.
	target *target
	// before, if set, runs first, and may call off the steps.
	before func(context.Context, *task.Session, *sink) (proceed bool, err error)
	steps  []*step
	// result gives the rows that the operation returns, and is nil if there are none.
	result *query
	// output, if set, takes those rows for later operations to read.
	output *heldRows
	// changed holds the rows that the steps changed, for result to read.
	changed *changedRows
}

// statement is some operations that run as one. All but the last are in a WITH clause, or hold volatile rows.
type statement struct {
	operations []*operation
	targets    []*target
	parameters []types.Type
}

// Prepare prepares an INSERT, UPDATE, DELETE or MERGE, or a statement that has some in its WITH clause.
func Prepare(ctx context.Context, s *task.Session, syntax ast.Statement) (*task.Command, error) {
	compiled, err := compile(ctx, s, syntax)
	if err != nil {
		return nil, err
	}
	command := &task.Command{Writes: true, Parameters: compiled.parameters, IsStale: compiled.isStale, Run: compiled.run}
	last := compiled.operations[len(compiled.operations)-1]
	if last.result != nil {
		command.Columns, command.Plan = task.ResultColumns(last.result.analyzed), last.result.analyzed
	}
	if len(last.steps) > 0 {
		command.Plan = last.steps[0].query.analyzed
	}
	return command, nil
}

func (st *statement) isStale(names *storage.Catalog) bool {
	return slices.ContainsFunc(st.targets, func(t *target) bool { return t.isStale(names) })
}

func (st *statement) run(ctx context.Context, s *task.Session, emit task.Emit) (tag string, err error) {
	if st.isStale(s.Store) {
		return "", sqlerr.New(sqlerr.SerializationFailure, "a table changed after the statement was planned")
	}
	sinks := map[*target]*sink{}
	for _, t := range st.targets {
		if sinks[t], err = t.newSink(ctx, s); err != nil {
			return "", err
		}
		defer sinks[t].close()
	}
	var count int64
	for _, op := range st.operations {
		defer op.changed.clear()
		if count, err = op.run(ctx, s, sinks[op.target]); err != nil {
			return "", err
		}
		if op.output != nil {
			defer op.output.clear()
			hold := func(batch vector.Batch) error { return op.output.add(sinks[st.targets[0]], batch) }
			if err := op.result.run(ctx, s, hold); err != nil {
				return "", err
			}
		}
	}
	for _, t := range st.targets {
		if err := sinks[t].apply(ctx); err != nil {
			return "", err
		}
	}
	last := st.operations[len(st.operations)-1]
	if last.result != nil {
		count, err = last.result.count(ctx, s, emit)
	}
	return fmt.Sprint(last.verb, " ", count), err
}

func (op *operation) run(ctx context.Context, s *task.Session, out *sink) (count int64, err error) {
	if op.before != nil {
		if proceed, err := op.before(ctx, s, out); !proceed || err != nil {
			return 0, err
		}
	}
	for _, step := range op.steps {
		rows, err := step.run(ctx, s, out, op.changed)
		if err != nil {
			return 0, err
		}
		count += rows
	}
	return count, nil
}
