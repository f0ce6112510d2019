// Package library opens tables of data files: managed ones, external ones, and plain paths.
//
// A managed table's files are on record. Those of the others are listed for each statement, and the
// table that they make is remembered for as long as they stay the same. One with many partitions is
// not listed until a scan's filters are known. Nothing here changes a file.
//
// Start reading at [Library.Open], then [Library.OpenForQuery] and [Library.OpenPathForQuery].
package library

import (
	"context"
	"sync"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Library opens tables, and remembers them so that opening one again is quick. It is safe for concurrent use.
type Library struct {
	*table.Host
	// Budget is the server's memory. It may be nil.
	Budget *memory.Budget
	guard  *vfs.Guard

	mutex sync.Mutex
	paths map[string]pathListing
}

// New returns a library whose column cache uses a budget. Without one, nothing is cached.
func New(mounts *vfs.Mounts, guard *vfs.Guard, house *warehouse.Warehouse, budget *memory.Budget) *Library {
	return &Library{Host: table.NewHost(mounts, house, budget), Budget: budget, guard: guard, paths: map[string]pathListing{}}
}

// Open returns a version of a table. It is the same pointer for as long as the rows are the same.
func (l *Library) Open(ctx context.Context, entry *warehouse.Entry) (*table.Table, error) {
	d := l.definitionOf(entry)
	if d.err != nil {
		return nil, d.err
	}
	if !entry.IsExternal() {
		return warehouse.Remember(&entry.Memo, func() *table.Table {
			t := d.shape.NewTable(entry.Files, entry.Gathered)
			t.Deleted = entry.Deleted
			return t
		}), nil
	}
	return l.openExternal(ctx, entry, nil)
}
