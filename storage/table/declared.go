package table

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// PartitionSource returns the partitions of a table that may pass a scan's filters, and that choose marks by their paths.
type PartitionSource func(ctx context.Context, request catalog.ScanRequest, choose func(paths []string) []bool) ([]metastore.Partition, error)

// OpenPartitioned returns an external table that asks a source for its partitions at each scan.
func (l *Library) OpenPartitioned(entry *warehouse.Entry, source PartitionSource) (catalog.Table, error) {
	d := l.definitionOf(entry)
	open := func(ctx context.Context, request catalog.ScanRequest, choose func([]string) []bool) (*Table, error) {
		partitions, err := source(ctx, request, choose)
		if err != nil {
			return nil, err
		}
		declared := &warehouse.Entry{Object: entry.Object, Contents: warehouse.Contents{Partitions: partitions}, DefinitionMemo: entry.DefinitionMemo}
		return l.openExternal(ctx, declared, nil)
	}
	return &wideTable{shape: d.shape, entry: entry, open: open}, d.err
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

// addPartitions lists those of some partitions that choose marks, or all if it is nil.
func (l *lister) addPartitions(ctx context.Context, partitions []metastore.Partition, choose func([]string) []bool) error {
	if choose != nil && partitions != nil {
		marks, next := choose(partitionPaths(partitions)), -1
		partitions = slices.DeleteFunc(partitions, func(metastore.Partition) bool { next++; return !marks[next] })
	}
	var locations []string
	for _, partition := range partitions {
		locations = append(locations, partition.Location)
	}
	err := l.listAhead(ctx, locations)
	for i := 0; i < len(partitions) && err == nil; i++ {
		err = l.addIfPresent(ctx, partitions[i].Location, partitions[i].Path)
	}
	return err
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

// declareWritten makes the partitions of some new files part of a table that has only those that are declared.
func (e Editor) declareWritten(files []*warehouse.File) {
	if !e.entry().Table.DeclaredOnly {
		return
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Partition
	}
	e.declarePaths(slices.Compact(slices.Sorted(slices.Values(paths))))
}

func (e Editor) declarePaths(paths []string) {
	partitions := make([]metastore.Partition, len(paths))
	for i, path := range paths {
		partitions[i].Path = path
	}
	e.Declare(partitions...)
}

// Repair brings the declared partitions into line with the folders: it adds those that have files, or drops those that have none.
func (e Editor) Repair(ctx context.Context, adds, drops bool) error {
	t, err := e.library.Open(ctx, withEveryFolder(e.entry()))
	if err != nil {
		return err
	}
	if adds {
		e.declarePaths(t.partitions)
	}
	if drops {
		present := slices.Sorted(slices.Values(t.partitions))
		e.Undeclare(func(path string) bool { _, found := slices.BinarySearch(present, path); return !found })
	}
	return nil
}

// SpellPartitions returns the paths of some partitions as a write to them would spell them.
func (l *Library) SpellPartitions(table *metastore.Object, paths []string) ([]string, error) {
	s, err := l.shapeOf(table)
	if err != nil {
		return nil, err
	}
	keys, err := s.parsePartitions(paths)
	for i := 0; i < len(paths) && err == nil; i++ {
		paths[i] = s.partitionPath(keys.Columns, i)
	}
	return paths, err
}

// CheckForeign refuses an external table that was defined elsewhere, unless its files are where SQL may
// read and in no lakehouse. It resolves the locations, and spells the partitions' paths.
func (l *Library) CheckForeign(ctx context.Context, table *metastore.Object, partitions []metastore.Partition) (err error) {
	if table.Table.Location, err = l.CheckPath(table.Table.Location); err != nil {
		return err
	}
	list := l.newLister(ctx, options{})
	if err := list.refuseTableRoot(ctx, table.Table.Location); err != nil {
		return err
	}
	paths, err := l.SpellPartitions(table, partitionPaths(partitions))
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

func partitionPaths(partitions []metastore.Partition) []string {
	paths := make([]string, len(partitions))
	for i, partition := range partitions {
		paths[i] = partition.Path
	}
	return paths
}
