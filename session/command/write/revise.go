package write

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/table/edit"
)

// planRevision lets a step that assigns no key change its rows where they are. It puts NULL in the place of
// the values that then need not be read.
func (c *compiler) planRevision(s *subject, st *step, assigned []int, values []ast.Expr, isReturned bool) {
	assigned = slices.Compact(slices.Sorted(slices.Values(assigned)))
	isAssigned := func(position int) bool { return slices.Contains(assigned, position) }
	if slices.ContainsFunc(s.keys, func(key *uniqueKey) bool { return slices.ContainsFunc(key.positions, isAssigned) }) ||
		!c.session.Edit(s.Entry).MayRevise(s.version, assigned) {
		return
	}
	st.revised = assigned
	for position := range values {
		isChecked := slices.ContainsFunc(s.checks, func(check check) bool { return slices.Contains(check.positions, position) })
		if !isReturned && !isAssigned(position) && !isChecked {
			values[position] = &ast.Stored{Value: &ast.Literal{Kind: ast.NullLiteral}, Column: s.columns[position]}
		}
	}
}

// heldChanges are the new values that one step has given.
type heldChanges struct {
	step *step
	*edit.Changes
}

// revise holds the new values of a step's rows.
func (k *sink) revise(ctx context.Context, st *step, ids *vector.Vector, rows vector.Batch) error {
	if k.reviser == nil {
		k.reviser = k.editor.NewReviser(k.version, &k.removed)
	}
	if len(k.held) == 0 || k.held[len(k.held)-1].step != st {
		k.held = append(k.held, heldChanges{st, k.reviser.NewChanges(st.revised)})
	}
	changes := k.held[len(k.held)-1].Changes
	changes.Add(k.scratch, ids, rows)
	switch {
	case k.checkValues(rows, func(position int) bool { return slices.Contains(st.revised, position) }) != nil:
		return k.addWhole(ctx, changes) // That fails too, with an error that shows the whole row.
	case changes.IsFull():
		return k.settle(ctx, changes, false)
	}
	return nil
}

// settle makes what changes it can where their rows are. The other rows are removed and added.
func (k *sink) settle(ctx context.Context, changes *edit.Changes, isComplete bool) error {
	if err := k.reviser.Revise(ctx, changes, isComplete); err != nil {
		return err
	}
	return k.addWhole(ctx, changes)
}

func (k *sink) addWhole(ctx context.Context, changes *edit.Changes) error {
	return changes.Drain(ctx, func(rows vector.Batch) error {
		defer k.scratch.Rewind(k.scratch.Mark()) // The step's batch is still in use.
		return k.add(ctx, rows)
	})
}

// changeOldRows revises and deletes the rows that the table had.
func (k *sink) changeOldRows(ctx context.Context) error {
	if k.reviser == nil {
		return k.editor.Delete(ctx, k.version, &k.removed)
	}
	for _, held := range k.held {
		if err := k.settle(ctx, held.Changes, true); err != nil {
			return err
		}
	}
	return k.reviser.Apply(ctx)
}
