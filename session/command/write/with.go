package write

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// compile lowers a statement. Under WITH RECURSIVE a write may read a later common table, so one
// that misses a table is put last and the whole is tried again.
func compile(ctx context.Context, s *task.Session, syntax ast.Statement) (*statement, error) {
	var with ast.With
	if compound, ok := syntax.(*ast.WithWrites); ok {
		with, syntax = *compound.With, compound.Statement
	}
	for triesLeft := len(with.Tables) * len(with.Tables); ; triesLeft-- {
		c := newCompiler(ctx, s)
		failed, err := c.commonTables(with)
		if err == nil {
			last, err := c.operation(syntax)
			return &statement{operations: append(c.operations, last), targets: c.targets, parameters: c.analyzer.Parameters()}, err
		}
		if !with.Recursive || triesLeft == 0 || !sqlerr.Is(err, sqlerr.UndefinedTable) {
			return nil, err
		}
		with.Tables = slices.Concat(with.Tables[:failed], with.Tables[failed+1:], with.Tables[failed:failed+1])
	}
}

// commonTables compiles the writes and the volatile queries in a WITH clause, and puts a query of its result in the place of each.
func (c *compiler) commonTables(with ast.With) (failed int, err error) {
	visible := ast.With{Recursive: with.Recursive}
	for i, common := range with.Tables {
		var output *heldRows
		if common.Write == nil {
			c.with = &ast.With{Recursive: visible.Recursive, Tables: append(slices.Clip(visible.Tables), common)}
			output = c.holdIfVolatile(task.SelectAll(ast.Name{common.Name}))
		} else {
			c.with = &ast.With{Recursive: visible.Recursive, Tables: visible.Tables}
			op, err := c.operation(common.Write)
			if err != nil {
				return i, err
			}
			if c.operations = append(c.operations, op); op.result == nil {
				continue
			}
			output = &heldRows{}
			op.output, output.Schema = output, task.ResultColumns(op.result.analyzed)
		}
		if output != nil {
			common.Write, common.Query = nil, task.SelectAll(c.offer(output, ast.Identifier{}).Name)
		}
		visible.Tables = append(visible.Tables, common)
	}
	c.with = &visible
	return 0, nil
}
