package library

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// PartitionSource returns the partitions of a table that may pass a scan's filters, and that choose marks by their paths.
type PartitionSource func(ctx context.Context, request catalog.ScanRequest, choose func(paths []string) []bool) ([]metastore.Partition, error)

// OpenPartitioned returns an external table that asks a source for its partitions at each scan.
func (l *Library) OpenPartitioned(entry *warehouse.Entry, source PartitionSource) (catalog.Table, error) {
	d := l.definitionOf(entry)
	open := func(ctx context.Context, request catalog.ScanRequest, choose listing.Choice) (*table.Table, error) {
		partitions, err := source(ctx, request, choose)
		if err != nil {
			return nil, err
		}
		declared := &warehouse.Entry{Object: entry.Object, Contents: warehouse.Contents{Partitions: partitions}, DefinitionMemo: entry.DefinitionMemo}
		return l.openExternal(ctx, declared, nil)
	}
	return &wideTable{Shape: d.shape, entry: entry, open: open}, d.err
}

// locatedPartitions returns the partitions that listing the table's folder does not find, each with its location.
func locatedPartitions(entry *warehouse.Entry) (located []metastore.Partition) {
	for _, partition := range entry.Partitions {
		if partition.Location == "" && entry.Table.DeclaredOnly {
			partition.Location = vfs.Join(entry.Table.Location, hive.Folder(partition.Path))
		}
		if partition.Location != "" {
			located = append(located, partition)
		}
	}
	return located
}

// withEveryFolder returns a table as it would be if each folder in its location were a partition.
func withEveryFolder(entry *warehouse.Entry) *warehouse.Entry {
	if !entry.Table.DeclaredOnly {
		return entry
	}
	object := entry.Clone()
	object.Table.DeclaredOnly = false
	return &warehouse.Entry{Object: object, Contents: entry.Contents, DefinitionMemo: entry.DefinitionMemo}
}

// OpenEveryFolder is [Library.Open] as if each folder in the table's location were a partition, declared or not.
func (l *Library) OpenEveryFolder(ctx context.Context, entry *warehouse.Entry) (*table.Table, error) {
	return l.Open(ctx, withEveryFolder(entry))
}

// SpellPartitions returns the paths of some partitions as a write to them would spell them.
func (l *Library) SpellPartitions(table *metastore.Object, paths []string) ([]string, error) {
	s, err := l.ShapeOf(table)
	if err != nil {
		return nil, err
	}
	keys, err := s.ParsePartitions(paths)
	for i := 0; i < len(paths) && err == nil; i++ {
		paths[i] = s.PartitionPath(keys.Columns, i)
	}
	return paths, err
}

// CheckForeign refuses an external table that was defined elsewhere, unless its files are where SQL may
// read and in no lakehouse. It resolves the locations, and spells the partitions' paths.
func (l *Library) CheckForeign(ctx context.Context, table *metastore.Object, partitions []metastore.Partition) (err error) {
	if table.Table.Location, err = l.CheckPath(table.Table.Location); err != nil {
		return err
	}
	list := l.NewLister(ctx, listing.Options{})
	if err := list.RefuseTableRoot(ctx, table.Table.Location); err != nil {
		return err
	}
	paths, err := l.SpellPartitions(table, metastore.PathsOf(partitions))
	seen := map[string]bool{}
	for i := 0; i < len(partitions) && err == nil; i++ {
		p := &partitions[i]
		if p.Path = paths[i]; seen[p.Path] {
			return sqlerr.New(sqlerr.DuplicateObject, "two partitions have the values %s", p.Path).WithHint("Merge them into one in Hive.")
		}
		seen[p.Path] = true
		p.Location, err = l.CheckPath(p.Location)
	}
	return err
}
