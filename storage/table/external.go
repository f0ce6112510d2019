package table

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// listExternal finds an external table's files as they are now.
func (l *Library) listExternal(ctx context.Context, entry *warehouse.Entry, choose func([]string) []bool) ([]foundFile, error) {
	options, err := parseOptions(entry.Table.Options)
	if err != nil {
		return nil, err
	}
	list, located := l.newLister(ctx, options), locatedPartitions(entry)
	// Hive puts files in subfolders, as for each side of a UNION, and reads them there.
	isNested := entry.Hive != nil && !entry.Table.DataSource
	list.choose, list.options.recursive = choose, options.recursive || isNested && len(entry.Table.PartitionBy) == 0
	switch {
	case entry.Table.DeclaredOnly:
		err = list.refuseTableRoot(ctx, entry.Table.Location)
	case entry.Temporary:
		err = list.addPattern(ctx, entry.Table.Location)
	default:
		err = list.addIfPresent(ctx, entry.Table.Location, "")
	}
	if err != nil {
		return nil, err
	}
	// A file that two partitions lead to belongs to the one that was declared with a location.
	claimed := map[string]bool{}
	for _, partition := range located {
		claimed[partition.Path], claimed[partition.Location] = true, true
	}
	list.found = slices.DeleteFunc(list.found, func(file foundFile) bool {
		return claimed[file.path] || claimed[vfs.Dir(file.path)] || claimed[file.folder] || !hasAllKeys(entry, file.folder)
	})
	list.choose, list.options.recursive, list.table = nil, options.recursive || isNested, entry.Table.Location
	err = list.addPartitions(ctx, located, choose)
	return list.found, err
}

// hasAllKeys reports whether a folder is one of a table's partitions. Hive reads no file that is outside them.
func hasAllKeys(entry *warehouse.Entry, folder string) bool {
	keys := hive.ParsePath(folder)
	for _, id := range entry.Table.PartitionBy {
		if _, found := findKey(keys, entry.Columns[entry.Position(id)].Name); !found {
			return false
		}
	}
	return true
}

// listing remembers the files found at some place, and the table that the last of them made.
type listing struct {
	mutex sync.Mutex
	found []foundFile
	table *Table
	// known lets all who read a file share its description, through which they follow it when it is replaced.
	known map[foundFile]*warehouse.File
}

// last returns the table of the latest listing, or nil.
func (l *listing) last() *Table {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.table
}

// update returns the table of some files, which may not be all that there are.
func (l *listing) update(s *shape, found []foundFile, areAll bool) (*Table, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.table != nil && slices.Equal(l.found, found) {
		return l.table, nil
	}
	files, err := s.describe(found)
	if err != nil {
		return nil, err
	}
	known := l.known
	if areAll || known == nil {
		l.known = make(map[foundFile]*warehouse.File, len(found))
	}
	for i, file := range found {
		files[i] = cmp.Or(known[file], files[i])
		l.known[file] = files[i]
	}
	l.found, l.table = found, s.newTable(files, nil)
	return l.table, nil
}

// describe puts found files in their partitions, which get one spelling each: month=01 is month=1 if it is a number.
func (s *shape) describe(found []foundFile) ([]*warehouse.File, error) {
	keys, err := s.parsePartitions(foldersOf(found))
	if err != nil {
		return nil, err
	}
	files := make([]*warehouse.File, len(found))
	for i, file := range found {
		files[i] = foreignFile(file, s.partitionPath(keys.Columns, i))
	}
	return files, nil
}

func foldersOf(found []foundFile) []string {
	folders := make([]string, len(found))
	for i, file := range found {
		folders[i] = file.folder
	}
	return folders
}

// IsOneFile reports whether the table's location is a file, which leaves no place for others.
func (e Editor) IsOneFile(ctx context.Context) bool {
	location, err := e.library.CheckPath(e.entry().Table.Location)
	if err != nil {
		return false
	}
	info, err := e.library.mounts.For(ctx).Stat(location)
	return err == nil && !info.IsFolder
}

// CheckEmpty refuses a location that has data files.
func (l *Library) CheckEmpty(ctx context.Context, location string) error {
	list := l.newLister(ctx, options{namePattern: "*", recursive: true})
	if err := list.addIfPresent(ctx, location, ""); err != nil || len(list.found) == 0 {
		return err
	}
	return sqlerr.New(sqlerr.DuplicateObject, "location %q already has files", location).
		WithHint("Choose an empty folder, or create the table without a query to read them.")
}

// openCovered is [Library.Open], but may leave out the files of an external table's partitions that are not covered.
func (l *Library) openCovered(ctx context.Context, entry *warehouse.Entry, covers func(partition string) bool) (*Table, error) {
	d := l.definitionOf(entry)
	if d.err != nil || !entry.IsExternal() || len(entry.Table.PartitionBy) == 0 {
		return l.Open(ctx, entry)
	}
	// Files that lie in an undeclared partition's folder would come back to life with it.
	return l.openExternal(ctx, withEveryFolder(entry), func(folders []string) []bool {
		keys, err := d.shape.parsePartitions(folders)
		marks := make([]bool, len(folders))
		for i, folder := range folders {
			marks[i] = err != nil || !hasAllKeys(entry, folder) || covers(d.shape.partitionPath(keys.Columns, i))
		}
		return marks
	})
}
