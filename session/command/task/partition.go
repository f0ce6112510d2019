package task

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/partition"
)

// Partition is the values that a PARTITION clause gives, in the order of the table's partition
// columns. Without any it stands for the whole table.
type Partition struct {
	Keys []hive.Key
	// Values has one row for each key, by the position of its column in the table.
	Values map[int]*vector.Vector
}

// Partition resolves a PARTITION clause, which may be empty.
func (s *Session) Partition(ctx context.Context, relation *metastore.Object, spec ast.PartitionSpec) (Partition, error) {
	names := make([]ast.Identifier, len(spec))
	for i, part := range spec {
		names[i] = part.Column
	}
	positions, err := s.Columns(relation, names)
	if err != nil {
		return Partition{}, err
	}
	resolved := Partition{Values: map[int]*vector.Vector{}}
	keys := map[metastore.ColumnID]hive.Key{}
	for i, position := range positions {
		column := relation.Columns[position]
		if !slices.Contains(relation.Table.PartitionBy, column.ID) {
			return Partition{}, sqlerr.New(sqlerr.InvalidColumnReference, "%q is not a partition column of %q", column.Name, relation.Name).At(names[i].Pos())
		}
		if spec[i].Value == nil {
			continue
		}
		given, err := s.Analyzer(ctx).Constant(spec[i].Value)
		if err != nil {
			return Partition{}, err
		}
		if resolved.Values[position], keys[column.ID], err = partition.OfConstant(column.Name, column.Type.Type, given); err != nil {
			return Partition{}, sqlerr.From(err).At(spec[i].Value.Pos())
		}
	}
	for _, id := range relation.Table.PartitionBy {
		if key, given := keys[id]; given {
			resolved.Keys = append(resolved.Keys, key)
		}
	}
	return resolved, nil
}

// Path is the partition's path, if every partition column has a value.
func (p Partition) Path() string { return hive.Path(p.Keys) }

// Covers reports whether the partition with a path has all of p's values.
func (p Partition) Covers(path string) bool {
	keys := hive.ParsePath(path)
	return !slices.ContainsFunc(p.Keys, func(key hive.Key) bool { return !slices.Contains(keys, key) })
}

// PartitionPaths returns the paths of a table's partitions that p covers, in order.
func (s *Session) PartitionPaths(ctx context.Context, id metastore.ID, p Partition) ([]string, error) {
	entry := s.Store.Entry(id)
	if len(entry.Table.PartitionBy) == 0 {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "table %q is not partitioned", entry.Name)
	}
	paths, err := s.Edit(entry).Partitions(ctx)
	return slices.DeleteFunc(paths, func(path string) bool { return !p.Covers(path) }), err
}

// MissingPartition reports a partition that a table does not have.
func MissingPartition(table, path string) error {
	return sqlerr.New(sqlerr.UndefinedObject, "partition %s of table %q does not exist", path, table)
}
