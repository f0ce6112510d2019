package edit

import (
	"context"
	"maps"
	"slices"

	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Partitions returns the paths of those that have rows or were declared, in order.
func (e Editor) Partitions(ctx context.Context) ([]string, error) {
	entry := e.entry()
	paths := map[string]bool{}
	if !entry.Table.DeclaredOnly {
		t, err := e.library.Open(ctx, entry)
		if err != nil {
			return nil, err
		}
		for _, path := range t.Partitions {
			paths[path] = true
		}
	}
	for _, declared := range entry.Partitions {
		paths[declared.Path] = true
	}
	w, err := e.NewWriter()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	for _, batch := range entry.Gathered {
		if _, err := w.numberStreams(batch); err != nil {
			return nil, err
		}
	}
	maps.Copy(paths, w.Partitions())
	return slices.Sorted(maps.Keys(paths)), nil
}

// IsDeclared reports whether a partition exists apart from its rows.
func (e Editor) IsDeclared(path string) bool {
	return slices.ContainsFunc(e.entry().Partitions, func(p metastore.Partition) bool { return p.Path == path })
}

// Declare makes partitions exist whether or not they have rows. It passes over those that already do.
func (e Editor) Declare(partitions ...metastore.Partition) {
	e.change(func(c *warehouse.Contents) {
		declared := map[string]bool{}
		for _, partition := range c.Partitions {
			declared[partition.Path] = true
		}
		added := slices.DeleteFunc(partitions, func(p metastore.Partition) bool { return declared[p.Path] })
		c.Partitions = slices.Concat(c.Partitions, added)
	})
}

// Undeclare undoes [Editor.Declare] for the partitions that are covered.
func (e Editor) Undeclare(covers func(partition string) bool) {
	e.change(func(c *warehouse.Contents) {
		c.Partitions = slices.DeleteFunc(slices.Clone(c.Partitions), func(p metastore.Partition) bool { return covers(p.Path) })
	})
}

// RenamePartition gives a managed table's partition another path, and so its rows other values.
func (e Editor) RenamePartition(ctx context.Context, from, to string) error {
	if err := e.Flush(ctx); err != nil {
		return err
	}
	e.change(func(c *warehouse.Contents) {
		c.Files = slices.Clone(c.Files)
		for i, file := range c.Files {
			if file.Partition == from {
				c.Files[i] = file.InPartition(to)
			}
		}
	})
	e.Undeclare(func(path string) bool { return path == from })
	e.Declare(metastore.Partition{Path: to})
	return nil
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
	t, err := e.library.OpenEveryFolder(ctx, e.entry())
	if err != nil {
		return err
	}
	if adds {
		e.declarePaths(t.Partitions)
	}
	if drops {
		present := slices.Sorted(slices.Values(t.Partitions))
		e.Undeclare(func(path string) bool { _, found := slices.BinarySearch(present, path); return !found })
	}
	return nil
}
