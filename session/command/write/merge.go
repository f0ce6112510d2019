package write

import (
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// merge makes a step of each WHEN clause, over the rows of its kind that no earlier clause took.
func (c *compiler) merge(syntax *ast.Merge) (*operation, error) {
	s, err := c.subject(syntax.Table, "MERGE")
	if err != nil {
		return nil, err
	}
	other := syntax.Source
	if len(syntax.Clauses) > 1 {
		other = c.settled(other)
	}
	joins := map[ast.MergeMatch]*ast.Join{
		ast.Matched:            {Kind: ast.InnerJoin, Left: s.relation, Right: other, On: syntax.On},
		ast.NotMatched:         {Kind: ast.AntiJoin, Left: other, Right: s.relation, On: syntax.On},
		ast.NotMatchedBySource: {Kind: ast.AntiJoin, Left: s.relation, Right: other, On: syntax.On},
	}
	op := &operation{verb: "MERGE", target: s.target}
	passedOver, isExhausted := map[ast.MergeMatch][]ast.Expr{}, map[ast.MergeMatch]bool{}
	for i, clause := range syntax.Clauses {
		if isExhausted[clause.Match] {
			return nil, sqlerr.New(sqlerr.SyntaxError, "unreachable WHEN clause specified after unconditional WHEN clause")
		}
		source := rowSource{from: []ast.Relation{joins[clause.Match]}, conditions: append(slices.Clip(passedOver[clause.Match]), clause.Condition)}
		st, err := c.mergeStep(s, clause, other, source)
		if err != nil {
			return nil, err
		}
		if i > 0 && c.volatile(selecting(nil, source.from, passedOver[clause.Match]...)) != nil { // An earlier step has drawn other lots.
			return nil, sqlerr.Unsupported("a volatile condition that several WHEN clauses of a MERGE depend on").
				WithHint("Compute it as a column of the source.")
		}
		if st.once = "MERGE"; clause.Action != ast.MergeNothing {
			op.steps = append(op.steps, st)
		}
		isExhausted[clause.Match] = clause.Condition == nil
		passedOver[clause.Match] = append(passedOver[clause.Match], &ast.Is{Operand: clause.Condition, Test: ast.IsTrue, Negated: true})
	}
	return op, nil
}

func (c *compiler) mergeStep(s *subject, clause ast.MergeClause, other ast.Relation, source rowSource) (*step, error) {
	if clause.Star {
		for _, column := range s.Columns {
			name := ast.Identifier{Text: column.Name, Quoting: ast.Backticks}
			value := &ast.Column{Name: ast.Name{name}}
			if names := namesOf(other); len(names) == 1 {
				value.Name = ast.Name{names[0], name}
			}
			clause.Values = append(clause.Values, value)
			clause.Set = append(clause.Set, ast.Assignment{Target: &ast.Column{Name: ast.Name{task.Exactly(column.Name)}}, Value: value})
		}
	}
	switch clause.Action {
	case ast.MergeUpdate:
		return c.updateStep(s, clause.Set, source)
	case ast.MergeDelete:
		return c.step(&step{removes: true}, []ast.Expr{s.rowID()}, source)
	case ast.MergeInsert:
		return c.mergeInsert(s.target, clause, source)
	}
	return c.step(&step{}, nil, source) // It is analyzed only for its errors.
}

func (c *compiler) mergeInsert(t *target, clause ast.MergeClause, source rowSource) (*step, error) {
	positions, err := c.positions(t, clause.Columns, task.Partition{})
	if err != nil {
		return nil, err
	}
	if err := c.checkArity(len(clause.Values), len(positions), len(clause.Columns) > 0); err != nil {
		return nil, err
	}
	st, values := &step{adds: true}, make([]ast.Expr, len(t.columns))
	for position := range values {
		var value ast.Expr = &ast.Default{}
		if i := slices.Index(positions, position); i >= 0 && i < len(clause.Values) {
			value = clause.Values[i]
		}
		if values[position], err = t.store(st, position, value); err != nil {
			return nil, err
		}
	}
	return c.step(st, values, source)
}
