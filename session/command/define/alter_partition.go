package define

import (
	"context"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/edit"
)

func (d *draft) edit() edit.Editor { return d.Edit(d.Store.Entry(d.table.ID)) }

// onePartition resolves a clause that must give every partition column a value.
func (d *draft) onePartition(ctx context.Context, spec ast.PartitionSpec) (path string, exists bool, err error) {
	partition, err := d.Partition(ctx, d.table, spec)
	if err != nil {
		return "", false, err
	}
	if len(partition.Keys) < len(d.table.Table.PartitionBy) {
		return "", false, sqlerr.New(sqlerr.InvalidColumnReference, "every partition column of %q needs a value", d.table.Name)
	}
	paths, err := d.PartitionPaths(ctx, d.table.ID, partition)
	return partition.Path(), len(paths) > 0, err
}

func (d *draft) partitionExists(path string) error {
	return sqlerr.New(sqlerr.DuplicateObject, "partition %s of table %q already exists", path, d.table.Name)
}

func (d *draft) addPartition(ctx context.Context, action *ast.AddPartition) error {
	path, exists, err := d.onePartition(ctx, action.Partition)
	if err != nil {
		return err
	}
	// An external table's folders are partitions already, where Hive would wait to be told of them.
	if exists && (!d.table.IsExternal() || d.edit().IsDeclared(path)) {
		return d.partitionExists(path)
	}
	partition := metastore.Partition{Path: path}
	if action.Location != "" {
		if !d.table.IsExternal() {
			return sqlerr.Unsupported("a LOCATION for a managed table's partition").WithHint("Give the table a LOCATION too.")
		}
		if partition.Location, err = d.Tables().CheckPath(action.Location); err != nil {
			return err
		}
	}
	d.edit().Declare(partition)
	return nil
}

func (d *draft) dropPartition(ctx context.Context, action *ast.DropPartition) error {
	partition, err := d.Partition(ctx, d.table, action.Partition)
	if err != nil {
		return err
	}
	if len(partition.Keys) < len(action.Partition) {
		return sqlerr.New(sqlerr.SyntaxError, "DROP PARTITION needs a value for each column that it names")
	}
	paths, err := d.PartitionPaths(ctx, d.table.ID, partition)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return unlessMissing(d.Session, action.IfExists, task.MissingPartition(d.table.Name, partition.Path()))
	}
	if d.edit().Undeclare(partition.Covers); !d.table.IsExternal() {
		_, err := d.edit().Empty(ctx, partition.Covers)
		return err
	}
	if paths, err = d.PartitionPaths(ctx, d.table.ID, partition); len(paths) > 0 {
		return sqlerr.Unsupported("dropping a partition that has files in an external table's folder").
			WithHint("The table shows whatever its folder holds. Move the folder %s away.", paths[0])
	}
	return err
}

func (d *draft) renamePartition(ctx context.Context, fromSpec, toSpec ast.PartitionSpec) error {
	if err := task.RequireManaged(d.table, "renaming a partition"); err != nil {
		return err
	}
	from, exists, err := d.onePartition(ctx, fromSpec)
	if err != nil {
		return err
	} else if !exists {
		return task.MissingPartition(d.table.Name, from)
	}
	to, exists, err := d.onePartition(ctx, toSpec)
	if err != nil {
		return err
	} else if exists {
		return d.partitionExists(to)
	}
	if err := d.edit().RenamePartition(ctx, from, to); err != nil {
		return err
	}
	return d.enforce(ctx) // The rows have new values.
}
