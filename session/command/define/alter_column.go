package define

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

func (d *draft) addColumnLater(ctx context.Context, action *ast.AddColumn) error {
	position, err := d.place(action.Placement)
	if err != nil {
		return err
	}
	if err := d.addColumn(ctx, action.Column, position); err != nil {
		return err
	}
	column, shiftsOthers := d.table.Columns[position], false
	if position < len(d.table.Columns)-len(d.table.Table.PartitionBy)-1 {
		if shiftsOthers, err = d.isReadByPosition(ctx); err != nil {
			return err
		}
	}
	if column.Default.Text != "" || column.Sequence.ID != 0 || shiftsOthers {
		if err := d.rewrite(ctx, "adding a column with a default, or before others that are read by position,", nil); err != nil {
			return err
		}
		d.table = d.table.Clone()
	}
	if column.NotNull || len(action.Constraints) > 0 {
		return d.enforce(ctx, action.Constraints...)
	}
	return d.save(ctx, nil)
}

// place returns where a column goes: by default, after all but the partition columns.
func (d *draft) place(placement ast.Placement) (int, error) {
	last := len(d.table.Columns) - len(d.table.Table.PartitionBy)
	switch {
	case placement.First:
		return 0, nil
	case placement.After.IsZero():
		return last, nil
	}
	position, err := d.Column(d.table, placement.After)
	return min(position+1, last), err
}

// dataColumn finds a column for a change that a partition or bucket column cannot have.
func (d *draft) dataColumn(name ast.Identifier, verb string) (int, error) {
	position, err := d.Column(d.table, name)
	if err != nil {
		return 0, err
	}
	return position, d.checkIsData(d.table.Columns[position], name, verb)
}

func (d *draft) checkIsData(column metastore.Column, name ast.Identifier, verb string) error {
	stored := d.table.Table
	if slices.Contains(slices.Concat(stored.PartitionBy, stored.Buckets.By, stored.Buckets.SortBy), column.ID) {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "cannot %s column %q, since the table is partitioned or clustered by it", verb, name.Text).At(name.Pos())
	}
	return nil
}

func (d *draft) dropColumn(ctx context.Context, action *ast.DropColumn) error {
	position, err := d.dataColumn(action.Column, "drop")
	if err != nil {
		return err
	}
	if len(d.table.Table.PartitionBy) > 0 && len(d.table.Columns)-1 == len(d.table.Table.PartitionBy) {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "a table cannot have only partition columns")
	}
	if err := d.release(ctx, position, action.Cascade); err != nil {
		return err
	}
	byPosition, err := d.isReadByPosition(ctx)
	d.table.Columns = slices.Delete(d.table.Columns, position, position+1)
	if err != nil || d.table.IsExternal() && !byPosition {
		return d.save(ctx, err)
	}
	return d.rewrite(ctx, "dropping a column", nil)
}

// release removes the constraints on a column that is to be dropped, and with cascade the views that need it.
func (d *draft) release(ctx context.Context, position int, cascade bool) error {
	column := d.table.Columns[position]
	if views := d.viewsNeeding(ctx, position); len(views) > 0 && !cascade {
		return stillNeeded("drop", "column", column.Name, views[0]).WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	} else if err := DropAll(d.Session, views, true); err != nil {
		return err
	}
	d.table.Table.Constraints = slices.DeleteFunc(d.table.Table.Constraints, func(c metastore.Constraint) bool {
		return slices.ContainsFunc(c.Columns, func(bound metastore.BoundColumn) bool { return bound.ID == column.ID })
	})
	return nil
}

// viewsNeeding returns the PostgreSQL views that could not be read without a column. It finds them by trying.
func (d *draft) viewsNeeding(ctx context.Context, position int) []*warehouse.Entry {
	views := d.Store.Entries(func(e *warehouse.Entry) bool {
		return d.Store.IsVisible(e) && holdsOn(e, func(id metastore.ID) bool { return id == d.table.ID })
	})
	defer d.Store.RollbackTo(d.Store.Savepoint())
	without := d.table.Clone()
	without.Columns = slices.Delete(without.Columns, position, position+1)
	d.Store.Put(without)
	return slices.DeleteFunc(views, func(view *warehouse.Entry) bool {
		name := ast.Name{task.Exactly(d.Store.Entry(view.Schema).Name), task.Exactly(view.Name)}
		_, err := d.Analyzer(ctx).Query(task.SelectAll(name))
		return err == nil
	})
}

func (d *draft) renameColumn(ctx context.Context, action *ast.RenameColumn) error {
	position, err := d.dataColumn(action.Column, "rename")
	if err != nil {
		return err
	}
	column, name := &d.table.Columns[position], action.To.In(d.Dialect())
	if d.IsSpark() {
		column.Name = "" // Its new name may differ from the old only in letter case.
	}
	if err := d.checkColumnName(name); err != nil {
		return sqlerr.New(sqlerr.DuplicateColumn, "column %q of relation %q already exists", name, d.table.Name)
	}
	if column.Name = name; d.table.Kind == metastore.KindView || d.canRenameInPlace() {
		return d.save(ctx, nil)
	}
	return d.rewrite(ctx, "renaming a column", nil)
}

func (d *draft) alterColumn(ctx context.Context, action *ast.AlterColumn) error {
	position, err := d.Column(d.table, action.Column)
	if err != nil {
		return err
	}
	if action.Type != nil {
		if err := d.changeType(ctx, action, position); err != nil {
			return err
		}
	}
	column := &d.table.Columns[position]
	if action.Comment != nil {
		column.Comment = *action.Comment
	}
	if action.DropDefault || action.Default != nil {
		if column.Default = (metastore.SQL{}); !column.Sequence.Identity {
			column.Sequence = metastore.Sequence{}
		}
	}
	if err := d.setDefault(ctx, column, action.Default); err != nil {
		return err
	}
	if action.NotNull != nil {
		if column.NotNull = *action.NotNull; !column.NotNull && hasPrimaryKey(d.table, func(c metastore.BoundColumn) bool { return c.ID == column.ID }) {
			return sqlerr.New(sqlerr.InvalidTableDefinition, "column %q is in a primary key", column.Name)
		}
	}
	if err := d.move(ctx, action); err != nil || action.NotNull == nil || !*action.NotNull {
		return d.save(ctx, err)
	}
	return d.enforce(ctx)
}

// checkUsingReadsOldValues refuses what PostgreSQL would compute from the row as it was, since our actions take effect one by one.
func checkUsingReadsOldValues(s *task.Session, table *warehouse.Entry, actions []ast.Action) (err error) {
	var retyped []int
	for _, action := range actions {
		change, ok := action.(*ast.AlterColumn)
		if !ok || change.Type == nil {
			continue
		}
		if change.Using != nil {
			ast.Walk(change.Using, func(e ast.Expr) bool {
				isRetyped := func(name ast.Identifier) bool { return slices.Contains(retyped, s.FindColumn(table.Columns, name)) }
				if column, ok := e.(*ast.Column); ok && slices.ContainsFunc(column.Name, isRetyped) {
					err = sqlerr.Unsupported("a USING that reads a column whose type this statement has changed").At(e.Pos()).
						WithHint("Put this change first, or in a statement of its own.")
				}
				return true
			})
		}
		if position := s.FindColumn(table.Columns, change.Column); position >= 0 {
			retyped = append(retyped, position)
		}
	}
	return err
}

func (d *draft) changeType(ctx context.Context, action *ast.AlterColumn, position int) error {
	t, err := typename.Resolve(action.Type, d.Dialect())
	if err != nil {
		return err
	}
	return d.retype(ctx, position, t, action.Using)
}

// retype gives a column a new type, and rewrites the table if its files no longer fit.
func (d *draft) retype(ctx context.Context, position int, t types.Type, using ast.Expr) error {
	isStale, err := d.setNewType(ctx, position, t, using != nil)
	if err != nil || !isStale {
		return err
	}
	operation := "computing a column anew"
	if using == nil {
		operation = "dropping or moving a field that is read by position"
	}
	err = d.rewrite(ctx, operation, map[metastore.ColumnID]ast.Expr{d.table.Columns[position].ID: using})
	if d.table = d.table.Clone(); using == nil && sqlerr.Is(err, sqlerr.DatatypeMismatch) {
		return sqlerr.From(err).WithHint("Say how to convert it, as in ALTER COLUMN c TYPE int USING CAST(c AS int).")
	}
	return err
}

// setNewType changes the definition alone, and reports whether the files must be written anew.
func (d *draft) setNewType(ctx context.Context, position int, t types.Type, isComputed bool) (bool, error) {
	column := &d.table.Columns[position]
	if t.Equal(column.Type.Type) && !isComputed {
		return false, nil
	}
	if err := d.checkIsData(*column, task.Exactly(column.Name), "change the type of"); err != nil {
		return false, err
	}
	if views := d.viewsNeeding(ctx, position); len(views) > 0 {
		return false, sqlerr.New(sqlerr.FeatureNotSupported, "cannot alter type of a column used by a view").
			WithDetail("The view %s depends on it.", views[0].Name).WithHint("Drop the view, and create it again afterwards.")
	}
	change := reshapingOf(column.Type.Type, t)
	if column.Default.Text != "" && (change.shifts || change.adds) {
		return false, sqlerr.New(sqlerr.InvalidTableDefinition, "the default of column %q would no longer fit its fields", column.Name).
			WithHint("Run ALTER COLUMN ... DROP DEFAULT first.")
	}
	column.Type.Type = t
	// Files are converted as they are read, and a field that they lack is NULL. But a managed table's keep no old name or type.
	byPosition := format.IsPositional(d.table.Table.Format)
	return isComputed || change.shifts && byPosition || !d.table.IsExternal() && (change.alters || byPosition), nil
}

// move applies FIRST or AFTER.
func (d *draft) move(ctx context.Context, action *ast.AlterColumn) error {
	if action.Placement == (ast.Placement{}) {
		return nil
	}
	from, err := d.dataColumn(action.Column, "move")
	if err != nil {
		return err
	}
	column := d.table.Columns[from]
	d.table.Columns = slices.Delete(d.table.Columns, from, from+1)
	to, err := d.place(action.Placement)
	d.table.Columns = slices.Insert(d.table.Columns, to, column)
	if err != nil {
		return err
	}
	byPosition, err := d.isReadByPosition(ctx)
	if err == nil && byPosition {
		err = d.rewrite(ctx, "moving a column that is read by position", nil)
		d.table = d.table.Clone()
	}
	return err
}
