package dataframe

import (
	"context"
	"errors"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Send writes the rows, by column name, to the table of a data source such as "jdbc" that the options describe.
// It makes the table if there is none. Overwrite replaces the rows of one that is there, and keeps its definition.
func (w Writer) Send(ctx context.Context) error {
	const step = "Send"
	table := w.temporaryTable()
	switch _, known, err := w.frame.session.engine.OpenSource(ctx, definitionOf(w.format, w.options)); {
	case !known:
		return inStep(step, errors.New(w.format+" is no data source: write files with Save"))
	case sqlerr.Is(err, sqlerr.UndefinedTable) || sqlerr.Is(err, sqlerr.UndefinedFile):
		create := func(query *ast.Query) ast.Statement {
			table.Query = query
			return table
		}
		if err := w.frame.inside(ctx, step, create, client{}); err != nil {
			return err
		}
		return inStep(step, w.drop(ctx, table))
	case err != nil || w.mode == Ignore:
		return inStep(step, err)
	case w.mode == ErrorIfExists:
		return inStep(step, sqlerr.New(sqlerr.DuplicateTable, "the table already exists").WithHint("Choose another mode."))
	}
	return inStep(step, w.insertThrough(ctx, step, table))
}
