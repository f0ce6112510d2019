package define

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/edit"
	"github.com/emberhouse/emberhouse/storage/table/partition"
)

func (d *draft) edit() edit.Editor { return d.Edit(d.Store.Entry(d.table.ID)) }

// onePartition resolves a clause that must give every partition column a value.
func (d *draft) onePartition(ctx context.Context, spec ast.PartitionSpec) (path string, exists bool, err error) {
	named, err := d.Partition(ctx, d.table, spec)
	if err != nil {
		return "", false, err
	}
	if len(named.Keys) < len(d.table.Table.PartitionBy) {
		return "", false, sqlerr.New(sqlerr.InvalidColumnReference, "every partition column of %q needs a value", d.table.Name)
	}
	paths, err := d.PartitionPaths(ctx, d.table.ID, named)
	return named.Path(), len(paths) > 0, err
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
	declared := metastore.Partition{Path: path}
	if action.Location != "" {
		if !d.table.IsExternal() {
			return sqlerr.Unsupported("a LOCATION for a managed table's partition").WithHint("Give the table a LOCATION too.")
		}
		if declared.Location, err = d.Tables().CheckPath(action.Location); err != nil {
			return err
		}
	}
	d.edit().Declare(declared)
	return nil
}

func (d *draft) dropPartition(ctx context.Context, action *ast.DropPartition) error {
	named, err := d.Partition(ctx, d.table, action.Partition)
	if err != nil {
		return err
	}
	paths, err := d.PartitionPaths(ctx, d.table.ID, named)
	for i := 0; err == nil && i < len(action.Bounds); i++ {
		paths, err = d.within(ctx, action.Bounds[i], paths)
	}
	switch {
	case err != nil:
		return err
	case len(paths) == 0 && len(action.Bounds) > 0:
		return unlessMissing(d.Session, action.IfExists, sqlerr.New(sqlerr.UndefinedObject, "no partition of table %q is in that range", d.table.Name))
	case len(paths) == 0:
		return unlessMissing(d.Session, action.IfExists, task.MissingPartition(d.table.Name, named.Path()))
	}
	isDropped := map[string]bool{}
	for _, path := range paths {
		isDropped[path] = true
	}
	covers := func(path string) bool { return isDropped[path] }
	if d.edit().Undeclare(covers); !d.table.IsExternal() {
		_, err := d.edit().Empty(ctx, covers)
		return err
	}
	paths, err = d.PartitionPaths(ctx, d.table.ID, named)
	if left := slices.IndexFunc(paths, covers); left >= 0 {
		return sqlerr.Unsupported("dropping a partition that has files in an external table's folder").
			WithHint("The table shows whatever its folder holds. Move the folder %s away.", paths[left])
	}
	return err
}

// within keeps the paths whose keys, as values of their column's type, meet a bound. A NULL meets none.
func (d *draft) within(ctx context.Context, bound ast.PartitionBound, paths []string) (kept []string, err error) {
	given, err := d.Partition(ctx, d.table, ast.PartitionSpec{bound.PartitionValue})
	if err != nil {
		return nil, err
	}
	position := d.FindColumn(d.table.Columns, bound.Column)
	column, limit := d.table.Columns[position], given.Values[position]
	keys, err := partition.Parse(partition.KeysOf(paths, column.Name), column.Type.Type)
	if err != nil || limit.IsNull(0) {
		return nil, err
	}
	for i, path := range paths {
		// Each symbol is spelled with the outcomes that it takes.
		if !keys.IsNull(i) && strings.Contains(bound.Symbol, [...]string{"<", "=", ">"}[1+cmp.Compare(vector.Compare(keys, i, limit, 0, vector.NullsGreatest), 0)]) {
			kept = append(kept, path)
		}
	}
	return kept, nil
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
