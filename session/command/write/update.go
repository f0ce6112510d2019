package write

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// rowSource is the FROM and WHERE of a step's query.
type rowSource struct {
	from       []ast.Relation
	conditions []ast.Expr
	// extras follow the target's columns, for RETURNING.
	extras     []ast.Expr
	isReturned bool
}

func (c *compiler) step(st *step, values []ast.Expr, source rowSource) (_ *step, err error) {
	for _, value := range values {
		if err := refuseRowMaking(value); err != nil {
			return nil, err
		}
	}
	st.query, err = c.query(selecting(slices.Concat(values, source.extras), source.from, source.conditions...))
	return st, err
}

// refuseRowMaking refuses what a select list allows and an assignment does not.
func refuseRowMaking(value ast.Expr) (err error) {
	if stored, ok := value.(*ast.Stored); ok {
		value = stored.Value
	}
	ast.Walk(value, func(e ast.Expr) bool {
		if call, ok := e.(*ast.Call); ok && call.Over != nil {
			err = sqlerr.New(sqlerr.WindowingError, "window functions are not allowed here").At(call.Pos())
		}
		return err == nil
	})
	return err
}

func (c *compiler) update(syntax *ast.Update) (*operation, error) {
	s, err := c.subject(syntax.Table, "UPDATE")
	if err != nil {
		return nil, err
	}
	st, err := c.updateStep(s, syntax.Set, joinedTo(s, syntax.From, syntax.Where, syntax.Returning))
	if err != nil {
		return nil, err
	}
	op := &operation{verb: "UPDATE", target: s.target, steps: []*step{st}}
	return op, c.returning(op, s.alias, syntax.From, syntax.Returning)
}

func joinedTo(s *subject, others []ast.Relation, where ast.Expr, returning []ast.SelectItem) rowSource {
	source := rowSource{from: append([]ast.Relation{s.relation}, others...), conditions: []ast.Expr{where}}
	if returning != nil {
		source.extras, source.isReturned = captureColumns(others), true
	}
	return source
}

func (c *compiler) updateStep(s *subject, assignments []ast.Assignment, source rowSource) (*step, error) {
	st, values := &step{removes: true, adds: true}, s.row()
	var assigned []int
	for _, assignment := range assignments {
		target, subscripts := splitSubscripts(assignment.Target)
		slice, isSlice := assignment.Target.(*ast.Slice)
		if isSlice {
			target = slice.Operand
		}
		position, err := c.assignedColumn(s, target)
		if err != nil {
			return nil, err
		}
		value := assignment.Value
		switch {
		case isSlice:
			value = replacedSlice(values[position], slice, value)
		case len(subscripts) > 0:
			value = replaced(values[position], subscripts, value)
		case slices.Contains(assigned, position):
			return nil, sqlerr.New(sqlerr.SyntaxError, "multiple assignments to same column %q", s.Columns[position].Name).At(assignment.Target.Pos())
		}
		if values[position], err = s.store(st, position, value); err != nil {
			return nil, err
		}
		assigned = append(assigned, position)
	}
	c.planRevision(s, st, assigned, values, source.isReturned)
	return c.step(st, append([]ast.Expr{s.rowID()}, values...), source)
}

func (c *compiler) assignedColumn(s *subject, target ast.Expr) (int, error) {
	if column, ok := target.(*ast.Column); ok {
		// Spark lets the table's name come first. Otherwise the first part is the column, and the rest its field.
		name := column.Name
		if len(name) == 2 && c.session.IsSpark() && c.session.FindColumn(s.Columns, name[0]) < 0 {
			name = name[1:]
		}
		if position, err := c.session.Column(s.Object, name[0]); err != nil || len(name) == 1 {
			return position, err
		}
	}
	return 0, sqlerr.Unsupported("assigning to a part of a column").WithHint("Assign its whole value.").At(target.Pos())
}

// store returns a value as it is to be stored in a column by a step.
func (t *target) store(st *step, position int, value ast.Expr) (ast.Expr, error) {
	switch column := t.Columns[position]; {
	case column.Sequence.ID != 0 && isDefault(value):
		st.numbered = append(st.numbered, position)
	case column.Sequence.Always:
		return nil, generatedAlways(column.Name).At(value.Pos())
	}
	return &ast.Stored{Position: ast.Position(value.Pos()), Value: value, Column: t.columns[position]}, nil
}

func (c *compiler) delete(syntax *ast.Delete) (*operation, error) {
	s, err := c.subject(syntax.Table, "DELETE")
	if err != nil {
		return nil, err
	}
	values := []ast.Expr{s.rowID()}
	if syntax.Returning != nil {
		values = append(values, s.row()...)
	}
	st, err := c.step(&step{removes: true}, values, joinedTo(s, syntax.Using, syntax.Where, syntax.Returning))
	if err != nil {
		return nil, err
	}
	op := &operation{verb: "DELETE", target: s.target, steps: []*step{st}}
	return op, c.returning(op, s.alias, syntax.Using, syntax.Returning)
}
