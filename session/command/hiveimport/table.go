package hiveimport

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/hivestore"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// table changes nothing unless it succeeds. A definition that is the same in Hive keeps what was altered here.
func (i *importer) table(ctx context.Context, found *hivestore.Table) (outcome, error) {
	object, entry, result, err := i.compare(found)
	if err != nil {
		return refused, err
	}
	var partitions []metastore.Partition
	if object.Table.DeclaredOnly {
		if partitions, err = i.hive.Partitions(ctx, found); err != nil {
			return refused, err
		}
	}
	if err := i.Tables().CheckForeign(ctx, object, partitions); err != nil {
		return refused, found.Explain(err)
	}
	switch result {
	case imported:
		object.ID, object.Schema = i.Store.Store.NewID(), i.schema(found.Database).ID
		i.User.Adopt(object)
		entry = i.Store.Put(object)
	case updated:
		if err := succeed(object, entry); err != nil {
			return refused, err
		}
		entry = i.Store.Put(object)
	}
	if i.declare(entry, partitions) && result == unchanged {
		result = updated
	}
	return result, nil
}

// succeed gives a new definition the old one's identity and privileges. Its columns keep their IDs by name,
// since views and grants know them by those.
func succeed(object *metastore.Object, old *warehouse.Entry) error {
	hasMoved := len(old.Partitions) > 0 && object.Table.Location != old.Table.Location // It may be another table altogether.
	if hasMoved || len(old.Table.Constraints) > 0 || !slices.Equal(namesOf(object, object.Table.PartitionBy), namesOf(old.Object, old.Table.PartitionBy)) {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "it has changed in Hive, and here has constraints, other partition columns or partitions elsewhere").
			WithHint("DROP TABLE here, which leaves its files, and import again.")
	}
	object.ID, object.Schema, object.Name, object.Owner, object.Grants = old.ID, old.Schema, old.Name, old.Owner, old.Grants
	stored := &object.Table
	stored.LastColumnID = old.Table.LastColumnID
	for n := range object.Columns {
		column := &object.Columns[n]
		if at := slices.IndexFunc(old.Columns, func(c metastore.Column) bool { return c.Name == column.Name }); at >= 0 {
			column.ID = old.Columns[at].ID
		} else {
			stored.LastColumnID++
			column.ID = stored.LastColumnID
		}
	}
	for _, ids := range [][]metastore.ColumnID{stored.PartitionBy, stored.Buckets.By, stored.Buckets.SortBy} {
		for n, numberInHive := range ids {
			ids[n] = object.Columns[numberInHive-1].ID
		}
	}
	return nil
}

func namesOf(table *metastore.Object, ids []metastore.ColumnID) (names []string) {
	for _, id := range ids {
		names = append(names, table.Columns[table.Position(id)].Name)
	}
	return names
}

// declare adds the partitions that the table lacks or has elsewhere, and reports whether there were any.
func (i *importer) declare(entry *warehouse.Entry, partitions []metastore.Partition) bool {
	present, news := map[metastore.Partition]bool{}, map[string]bool{}
	for _, partition := range entry.Partitions {
		present[partition] = true
	}
	partitions = slices.DeleteFunc(partitions, func(p metastore.Partition) bool { return present[p] })
	if len(partitions) == 0 {
		return false
	}
	for _, partition := range partitions {
		news[partition.Path] = true
	}
	editor := i.Edit(entry)
	editor.Undeclare(func(path string) bool { return news[path] })
	editor.Declare(partitions...)
	return true
}
