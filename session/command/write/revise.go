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

// revise holds the new values of a step's rows. The rows are removed and added instead, with all their columns,
// if there are too many to hold, or if one breaks a constraint, whose error shows the whole row.
func (k *sink) revise(ctx context.Context, st *step, ids *vector.Vector, rows vector.Batch) error {
	at := slices.IndexFunc(k.held, func(held heldChanges) bool { return held.step == st })
	if at < 0 {
		at, k.held = len(k.held), append(k.held, heldChanges{st, k.editor.NewChanges(k.version, st.revised)})
	}
	changes := k.held[at].Changes
	changes.Add(k.scratch, ids, rows)
	if k.checkValues(rows, func(position int) bool { return slices.Contains(st.revised, position) }) != nil || changes.IsFull() {
		return k.addWhole(ctx, changes)
	}
	return nil
}

type heldChanges struct {
	step *step
	*edit.Changes
}

func (k *sink) addWhole(ctx context.Context, changes *edit.Changes) error {
	return changes.Drain(ctx, func(rows vector.Batch) error {
		defer k.scratch.Rewind(k.scratch.Mark()) // The step's batch is still in use.
		return k.add(ctx, rows)
	})
}

// writeRevisions makes what changes it can in copies of their files, and adds the other rows anew.
func (k *sink) writeRevisions(ctx context.Context) (all []edit.Revision, err error) {
	for _, held := range k.held {
		revisions, err := k.editor.Revise(ctx, held.Changes, &k.removed)
		if err != nil {
			return nil, err
		}
		if err := k.addWhole(ctx, held.Changes); err != nil {
			return nil, err
		}
		all = append(all, revisions...)
	}
	return all, nil
}
