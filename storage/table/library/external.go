package library

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/table/partition"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// listExternal finds an external table's files as they are now.
func (l *Library) listExternal(ctx context.Context, entry *warehouse.Entry, choose listing.Choice) ([]listing.File, error) {
	options, err := parseOptions(entry.Table.Options)
	if err != nil {
		return nil, err
	}
	list, located := l.NewLister(ctx, options.Options), locatedPartitions(entry)
	// Hive puts files in subfolders, as for each side of a UNION, and reads them there.
	isNested := entry.Hive != nil && !entry.Table.DataSource
	list.Choose, list.Recursive = choose, options.Recursive || isNested && len(entry.Table.PartitionBy) == 0
	switch {
	case entry.Table.DeclaredOnly:
		err = list.RefuseTableRoot(ctx, entry.Table.Location)
	case entry.Temporary:
		err = list.AddPattern(ctx, entry.Table.Location)
	default:
		err = list.AddIfPresent(ctx, entry.Table.Location, "")
	}
	if err != nil {
		return nil, err
	}
	// A file that two partitions lead to belongs to the one that was declared with a location.
	claimed := map[string]bool{}
	for _, partition := range located {
		claimed[partition.Path], claimed[partition.Location] = true, true
	}
	list.Found = slices.DeleteFunc(list.Found, func(file listing.File) bool {
		return claimed[file.Path] || claimed[vfs.Dir(file.Path)] || claimed[file.Folder] || !HasAllKeys(entry, file.Folder)
	})
	list.Recursive = options.Recursive || isNested
	err = list.AddPartitions(ctx, entry.Table.Location, located)
	return list.Found, err
}

// HasAllKeys reports whether a folder is one of a table's partitions. Hive reads no file that is outside them.
func HasAllKeys(entry *warehouse.Entry, folder string) bool {
	keys := hive.ParsePath(folder)
	for _, id := range entry.Table.PartitionBy {
		if _, found := partition.Find(keys, entry.Columns[entry.Position(id)].Name); !found {
			return false
		}
	}
	return true
}

// lastListing remembers the files found at some place, and the table that the last of them made.
type lastListing struct {
	mutex sync.Mutex
	found []listing.File
	table *table.Table
	// known lets all who read a file share its description, through which they follow it when it is replaced.
	known map[listing.File]*warehouse.File
}

// last returns the table of the latest listing, or nil.
func (l *lastListing) last() *table.Table {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.table
}

// update returns the table of some files, which may not be all that there are.
func (l *lastListing) update(s *table.Shape, found []listing.File, areAll bool) (*table.Table, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.table != nil && slices.Equal(l.found, found) {
		return l.table, nil
	}
	files, err := s.Describe(found)
	if err != nil {
		return nil, err
	}
	known := l.known
	if areAll || known == nil {
		l.known = make(map[listing.File]*warehouse.File, len(found))
	}
	for i, file := range found {
		files[i] = cmp.Or(known[file], files[i])
		l.known[file] = files[i]
	}
	l.found, l.table = found, s.NewTable(files, nil)
	return l.table, nil
}

// OpenCovered is [Library.Open], but may leave out the files of an external table's partitions that are not covered.
func (l *Library) OpenCovered(ctx context.Context, entry *warehouse.Entry, covers func(partition string) bool) (*table.Table, error) {
	d := l.definitionOf(entry)
	if d.err != nil || !entry.IsExternal() || len(entry.Table.PartitionBy) == 0 {
		return l.Open(ctx, entry)
	}
	// Files that lie in an undeclared partition's folder would come back to life with it.
	return l.openExternal(ctx, withEveryFolder(entry), func(folders []string) []bool {
		keys, err := d.shape.ParsePartitions(folders)
		marks := make([]bool, len(folders))
		for i, folder := range folders {
			marks[i] = err != nil || !HasAllKeys(entry, folder) || covers(d.shape.PartitionPath(keys.Columns, i))
		}
		return marks
	})
}

// openExternal returns the part of an external table that is in the folders that choose marks, or all of it if that is nil.
func (l *Library) openExternal(ctx context.Context, entry *warehouse.Entry, choose listing.Choice) (listed *table.Table, err error) {
	d := l.definitionOf(entry)
	err = l.Warehouse.HoldStill(entry, func() error {
		found, err := l.listExternal(ctx, entry, choose)
		if err == nil {
			listed, err = d.listing.update(d.shape, found, choose == nil)
		}
		return err
	})
	if err != nil || !entry.HasUnlisted() {
		return listed, err
	}
	removed := pathsOf(entry.Removed)
	var files []*warehouse.File
	for _, file := range listed.Files {
		if !removed[file.Path()] {
			files = append(files, file.File)
		}
	}
	return d.shape.NewTable(slices.Concat(files, entry.Files), entry.Gathered), nil
}

func pathsOf(files []*warehouse.File) map[string]bool {
	paths := map[string]bool{}
	for _, file := range files {
		paths[file.Path()] = true
	}
	return paths
}
