package write

import (
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/cast/output"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// checker holds rows to a table's constraints.
type checker struct {
	*target
	session *task.Session
	// scratch is emptied after each batch, and lasting when the checker is closed.
	scratch, lasting *vector.Arena
	// violations has a program for each check, which is true of the rows that fail it.
	violations []*eval.Program
	claimed    map[*uniqueKey]*keySet
}

func (t *target) newChecker(ctx context.Context, s *task.Session) *checker {
	c := &checker{target: t, session: s, scratch: vector.NewArena(s.Memory), lasting: vector.NewArena(s.Memory)}
	for _, check := range t.checks {
		scope := eval.Scope{Context: ctx, Env: s.Analysis.Env, Arena: c.scratch}
		c.violations = append(c.violations, eval.Compile(scope, check.inputs, &expr.Not{Input: check.condition}))
	}
	return c
}

func (c *checker) close() {
	c.scratch.Free()
	c.lasting.Free()
}

// Validate checks the rows that a table already has against its constraints.
func Validate(ctx context.Context, s *task.Session, entry *warehouse.Entry) error {
	if len(entry.Table.Constraints) == 0 && !slices.ContainsFunc(entry.Columns, func(c metastore.Column) bool { return c.NotNull }) {
		return nil
	}
	t, err := newTarget(ctx, s, entry)
	if err != nil {
		return err
	}
	rows, err := s.Tables().Open(ctx, entry)
	if err != nil {
		return err
	}
	var all, checked []int
	for position, column := range t.Columns {
		if all = append(all, position); column.NotNull || t.hasConstraint(column) {
			checked = append(checked, position)
		}
	}
	err = t.validate(ctx, s, rows, checked)
	if sqlerr.Is(err, sqlerr.NotNullViolation) || sqlerr.Is(err, sqlerr.CheckViolation) {
		return t.validate(ctx, s, rows, all) // The error shows the whole row.
	}
	return err
}

// validate reads some columns, and takes the others to be NULL.
func (t *target) validate(ctx context.Context, s *task.Session, rows *table.Table, positions []int) error {
	c, request := t.newChecker(ctx, s), rows.WholeRows(s.Memory)
	defer c.close()
	request.Ordinals = positions
	return rows.ReadSources(ctx, request, func(int) bool { return true }, func(read vector.Batch) error {
		defer c.scratch.Reset()
		batch := vector.Batch{Len: read.Len, Columns: c.scratch.Vectors(len(t.columns))}
		for position, column := range t.columns {
			if i, isRead := slices.BinarySearch(positions, position); isRead {
				batch.Columns[position] = read.Columns[i]
			} else {
				batch.Columns[position] = vector.NewNulls(c.scratch, column.Type, read.Len)
			}
		}
		if err := c.checkRows(batch); err != nil {
			return err
		}
		return c.claimKeys(batch)
	})
}

func (t *target) hasConstraint(column metastore.Column) bool {
	isIt := func(bound metastore.BoundColumn) bool { return bound.ID == column.ID }
	return slices.ContainsFunc(t.Table.Constraints, func(c metastore.Constraint) bool { return slices.ContainsFunc(c.Columns, isIt) })
}

// checkRows applies the constraints that each row meets or fails alone.
func (c *checker) checkRows(rows vector.Batch) error {
	return c.checkValues(rows, func(int) bool { return true })
}

// checkValues is checkRows that looks for NULLs only in some columns.
func (c *checker) checkValues(rows vector.Batch, isNew func(position int) bool) error {
	for position, column := range c.Columns {
		if !column.NotNull || !isNew(position) {
			continue
		}
		if row := slices.Index(vector.ReadNulls(c.scratch, rows.Columns[position]), true); row >= 0 {
			return c.nullViolation(column.Name).WithDetail("Failing row contains (%s).", c.show(rows, row))
		}
	}
	for i, check := range c.checks {
		fails, err := c.violations[i].Evaluate(pick(rows, check.positions))
		if err != nil {
			return err
		}
		if row := slices.Index(eval.Truths(c.scratch, fails[0]), true); row >= 0 {
			return sqlerr.New(sqlerr.CheckViolation, "new row for relation %q violates check constraint %q", c.Name, check.name).
				WithDetail("Failing row contains (%s).", c.show(rows, row))
		}
	}
	return nil
}

func (t *target) nullViolation(column string) *sqlerr.Error {
	return sqlerr.New(sqlerr.NotNullViolation, "null value in column %q of relation %q violates not-null constraint", column, t.Name)
}

func pick(rows vector.Batch, positions []int) vector.Batch {
	picked := vector.Batch{Len: rows.Len, Columns: make([]*vector.Vector, len(positions))}
	for i, position := range positions {
		picked.Columns[i] = rows.Columns[position]
	}
	return picked
}

// show lists the start of each of a row's values.
func (c *checker) show(rows vector.Batch, row int) string {
	const mostBytes = 64
	texts := make([]string, len(rows.Columns))
	for i, v := range rows.Columns {
		if texts[i] = "null"; !v.IsNull(row) {
			texts[i] = string(output.For(v.Type, output.Wire, c.session.Analysis.Env.Zone)(nil, v, row))
		}
		if len(texts[i]) > mostBytes {
			texts[i] = strings.ToValidUTF8(texts[i][:mostBytes], "") + "..."
		}
	}
	return strings.Join(texts, ", ")
}
