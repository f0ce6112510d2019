package define

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/session/command/write"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// rewrite puts the definition in the transaction and writes the table's rows anew to fit it.
//
// Other engines match a file's columns by name and know nothing of defaults, so only new files
// show them what they show us: a renamed column's values, and nothing of a dropped one.
func (d *draft) rewrite(ctx context.Context, operation string, computed map[metastore.ColumnID]ast.Expr) error {
	if err := requireOwnFiles(d.table, operation); err != nil {
		return err
	}
	old, values := d.Store.Entry(d.table.ID), map[metastore.ColumnID]ast.Expr{}
	for _, column := range d.table.Columns {
		if position := old.Position(column.ID); position >= 0 && computed[column.ID] == nil {
			before := old.Columns[position]
			values[column.ID] = new(reshaping).value(&ast.Column{Name: ast.Name{task.Exactly(old.Name), task.Exactly(before.Name)}}, before.Type.Type, column.Type.Type)
		} else {
			values[column.ID] = computed[column.ID]
		}
	}
	return write.Rewrite(ctx, d.Session, old, d.table, values)
}

// requireOwnFiles refuses a change of columns that would need an external table's files to be written anew.
func requireOwnFiles(table *metastore.Object, operation string) error {
	if err := task.RequireManaged(table, operation); err != nil {
		return sqlerr.From(err).WithHint("Its files are not the server's to change. Select the columns in a view or a new table, " +
			"or DROP the table, which leaves its files, and declare it again.")
	}
	return nil
}

// canRenameInPlace reports whether the table is external, and its files do not hold their columns' names. CSV's may.
func (d *draft) canRenameInPlace() bool {
	return d.table.IsExternal() && format.IsPositional(d.table.Table.Format) && d.table.Table.Format != "csv"
}

// isReadByPosition reports whether any of the files has only the order of its columns to go by.
func (d *draft) isReadByPosition(ctx context.Context) (bool, error) {
	stored := d.table.Table
	options := format.TableOptions(stored.Format, stored.Options, d.table.Properties, false)
	if format.IsPositional(stored.Format) || strings.EqualFold(cmp.Or(options["orc.force.positional.evolution"], options["positionalfieldmatching"]), "true") {
		return true, nil
	}
	if stored.Format != "orc" || !d.table.IsExternal() {
		return false, nil
	}
	// Before version 2, Hive named the columns of an ORC file _col0, _col1 and so on.
	found, _, err := d.Tables().Discover(ctx, stored.Format, stored.Location, map[string]string{"mergeschema": "true", "recursivefilelookup": "true"}, true)
	if sqlerr.Is(err, sqlerr.UndefinedFile) {
		return false, nil
	}
	return slices.ContainsFunc(found, func(c catalog.Column) bool { return c.Name == "_col0" }) && d.FindColumn(d.table.Columns, loosely("_col0")) < 0, err
}
