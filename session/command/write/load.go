package write

import (
	"context"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// load lowers LOAD DATA to an INSERT from the files, which converts them to the table's format.
func (c *compiler) load(syntax *ast.LoadData) (*operation, error) {
	t, err := c.target(syntax.Table)
	if err != nil {
		return nil, err
	}
	partition, err := c.session.Partition(c.ctx, t.Object, syntax.Partition)
	if err != nil {
		return nil, err
	}
	if len(partition.Keys) < len(t.Table.PartitionBy) {
		return nil, sqlerr.New(sqlerr.SyntaxError, "LOAD DATA needs a value for each partition column of %q", t.Name).
			WithHint("Add PARTITION (column = value, ...).")
	}
	files, err := c.session.Tables().OpenLoad(c.ctx, t.Object, syntax.Path)
	if err != nil {
		return nil, err
	}
	alias := task.Exactly("loaded")
	var values []ast.Expr
	for _, loaded := range files.Columns() {
		values = append(values, column(alias, loaded.Name))
	}
	op, err := c.insert(&ast.Insert{Table: &ast.Table{Name: syntax.Table}, Partition: syntax.Partition, Overwrite: syntax.Overwrite,
		OverrideIdentity: true, Query: selecting(values, []ast.Relation{c.offer(files, alias)})})
	if err != nil {
		return nil, err
	}
	begin := op.before
	op.verb, op.before = "LOAD DATA", func(ctx context.Context, s *task.Session, out *sink) (bool, error) {
		if !syntax.Local && s.Store.Store.Disposable {
			s.Notify("the files are left in place, because the data folder is temporary")
		} else if !syntax.Local && t.Temporary && !t.IsExternal() {
			s.Notify("the files are left in place, because the table is temporary")
		} else if !syntax.Local {
			if err := out.editor.Consume(files); err != nil {
				return false, err
			}
		}
		if begin == nil {
			return true, nil
		}
		return begin(ctx, s, out)
	}
	return op, nil
}

// Load prepares LOAD DATA. It is compiled each time that it runs, for the files may have changed.
func Load(syntax *ast.LoadData) *task.Command {
	return &task.Command{Writes: true, Run: func(ctx context.Context, s *task.Session, emit task.Emit) (string, error) {
		command, err := Prepare(ctx, s, syntax)
		if err != nil {
			return "", err
		}
		return command.Run(ctx, s, emit)
	}}
}
