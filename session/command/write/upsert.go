package write

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// upsert applies ON CONFLICT to an INSERT. Its rows are held as the table "excluded"; one step
// updates the rows that they collide with, and another adds those that collide with nothing.
func (c *compiler) upsert(op *operation, syntax *ast.Insert) error {
	s, err := c.subject(syntax.Table, "ON CONFLICT")
	if err != nil {
		return err
	}
	arbiters, err := c.arbiters(s.target, syntax.OnConflict)
	if err != nil {
		return err
	}
	proposed, name := &heldRows{}, task.Exactly("excluded")
	proposed.Schema = withOrdinal(s.columns)
	excluded := c.offer(proposed, name)
	op.before, op.steps = propose(op.steps[0], proposed), nil

	insertion := &step{adds: true, arbiters: arbiters}
	if conflict := syntax.OnConflict; conflict.Set != nil {
		collisions := rowSource{from: []ast.Relation{s.relation, excluded}, conditions: []ast.Expr{sameKey(s, name, arbiters[0]), conflict.Where},
			isReturned: syntax.Returning != nil}
		update, err := c.updateStep(s, conflict.Set, collisions)
		if err != nil {
			return err
		}
		update.once, insertion.once = "ON CONFLICT DO UPDATE", "ON CONFLICT DO UPDATE"
		op.steps = append(op.steps, update)
	}
	var free ast.Relation = excluded
	for _, key := range arbiters {
		free = &ast.Join{Kind: ast.AntiJoin, Left: free, Right: s.relation, On: sameKey(s, name, key)}
	}
	op.steps = append(op.steps, insertion)
	// The order decides which of two rows with one key is kept.
	ordered := selecting([]ast.Expr{&ast.Star{Qualifier: ast.Name{name}}}, []ast.Relation{free})
	ordered.OrderBy = []ast.SortKey{{Expr: column(name, ordinalName)}}
	insertion.query, err = c.query(ordered)
	return err
}

// propose runs an INSERT's source into held rows.
func propose(source *step, proposed *heldRows) func(context.Context, *task.Session, *sink) (bool, error) {
	return func(ctx context.Context, s *task.Session, out *sink) (bool, error) {
		proposed.clear()
		return true, source.query.run(ctx, s, func(batch vector.Batch) (err error) {
			defer out.scratch.Reset()
			if batch, err = out.number(batch, source.numbered); err != nil {
				return err
			}
			if err := out.checkRows(batch); err != nil {
				return err
			}
			return proposed.addCounting(out, batch)
		})
	}
}

// arbiters returns the keys whose collisions an ON CONFLICT clause handles.
func (c *compiler) arbiters(t *target, conflict *ast.OnConflict) ([]*uniqueKey, error) {
	if conflict.Columns == nil && conflict.Constraint.IsZero() {
		if conflict.Set != nil {
			return nil, sqlerr.New(sqlerr.SyntaxError, "ON CONFLICT DO UPDATE requires inference specification or constraint name").At(conflict.Pos())
		}
		return t.keys, nil
	}
	positions, err := c.session.Columns(t.Object, conflict.Columns)
	if err != nil {
		return nil, err
	}
	slices.Sort(positions)
	name := conflict.Constraint.In(c.session.Dialect())
	for _, key := range t.keys {
		if key.Name == name || slices.Equal(slices.Sorted(slices.Values(key.positions)), positions) {
			return []*uniqueKey{key}, nil
		}
	}
	if name != "" {
		return nil, sqlerr.New(sqlerr.UndefinedObject, "constraint %q for table %q does not exist", name, t.Name)
	}
	return nil, sqlerr.New(sqlerr.InvalidColumnReference, "there is no unique constraint matching the ON CONFLICT specification")
}

func sameKey(s *subject, other ast.Identifier, key *uniqueKey) ast.Expr {
	terms := make([]ast.Expr, len(key.positions))
	for i, position := range key.positions {
		name := s.Columns[position].Name
		terms[i] = &ast.Operator{Symbol: "=", Left: column(s.alias, name), Right: column(other, name)}
	}
	return allOf(terms)
}
