package table

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/fetch"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Strays returns the paths of the data files in a managed table's folder that the warehouse does not know.
func (e Editor) Strays(ctx context.Context) (paths []string, err error) {
	found, err := e.findStrays(ctx)
	for _, file := range found {
		paths = append(paths, file.path)
	}
	return paths, err
}

func (e Editor) findStrays(ctx context.Context) (found []foundFile, err error) {
	entry := e.entry()
	if entry.Table.Folder == "" {
		return nil, nil
	}
	err = e.library.warehouse.HoldStill(entry, func() (err error) {
		found, err = e.library.listStrays(ctx, entry)
		return err
	})
	isAdopted := pathsOf(entry.Removed)
	return slices.DeleteFunc(found, func(file foundFile) bool { return isAdopted[file.path] }), err
}

// listStrays is called while the warehouse holds still.
func (l *Library) listStrays(ctx context.Context, entry *warehouse.Entry) ([]foundFile, error) {
	list := l.newLister(ctx, options{namePattern: "*"})
	list.guard = nil
	if err := list.addIfPresent(ctx, l.warehouse.Folder(entry.Object), ""); err != nil || len(list.found) == 0 {
		return nil, err
	}
	isOwned := list.sight.Owns(entry.Object)
	return slices.DeleteFunc(list.found, func(file foundFile) bool { return isOwned(file.path) }), nil
}

// strayWatch remembers the last look into a managed table's folder.
type strayWatch struct {
	mutex sync.Mutex
	next  time.Time
	// folder tells at once of a file put at the top, though not of one put in a partition.
	folder vfs.Identity
	path   string
}

// KnownStray returns the path of one stray in a table's folder, or "". It is cheap enough for every
// statement: it never waits for a commit, seldom lists an unchanged folder, and leaves large and remote tables alone.
func (l *Library) KnownStray(ctx context.Context, entry *warehouse.Entry) string {
	const mostFiles, restFactor = 256, 200
	watch := &l.definitionOf(entry).strays
	if entry.Table.Folder == "" || l.warehouse.IsRemote() || len(entry.Files) > mostFiles || len(entry.Removed) > 0 || !watch.mutex.TryLock() {
		return ""
	}
	defer watch.mutex.Unlock()
	folder, _ := l.mounts.Local.Stat(l.warehouse.Folder(entry.Object)) // One that is missing has no strays.
	if start := time.Now(); watch.path != "" || folder.Identity != watch.folder || start.After(watch.next) {
		watch.path = ""
		l.warehouse.IfStill(func() {
			if found, err := l.listStrays(ctx, entry); err == nil && len(found) > 0 {
				watch.path = found[0].path
			}
			watch.folder, watch.next = folder.Identity, start.Add(restFactor*time.Since(start))
		})
	}
	return watch.path
}

// Adopt takes in a managed table's strays: their rows go into files of ours, and they are retired.
// It returns how many there were.
func (e Editor) Adopt(ctx context.Context) (int, error) {
	found, err := e.findStrays(ctx)
	entry := e.entry()
	found = slices.DeleteFunc(found, func(file foundFile) bool { return !hasAllKeys(entry, file.folder) })
	if err != nil || len(found) == 0 {
		return 0, err
	}
	d := e.library.definitionOf(entry)
	if d.err != nil {
		return 0, d.err
	}
	byName := e.library.newShape(d.shape.format, d.shape.columns, d.shape.keyColumns)
	files, err := byName.describe(found)
	if err != nil {
		return 0, err
	}
	strays := byName.newTable(files, nil)
	for _, file := range strays.files {
		if err := byName.checkHoldsAllOf(ctx, file); err != nil {
			return 0, err
		}
	}
	e.tx.Claim(e.id)
	e.change(func(c *warehouse.Contents) { c.Removed = slices.Concat(c.Removed, files) })
	return len(files), e.add(ctx, func(w *Writer) error {
		return strays.ReadAll(ctx, e.memory, func(batch vector.Batch) error { return w.Write(ctx, batch) })
	})
}

// checkHoldsAllOf refuses a file whose data would be partly lost in the table.
func (s *shape) checkHoldsAllOf(ctx context.Context, file *dataFile) error {
	buffer := fetch.NewBuffer(ctx, nil)
	defer buffer.Close()
	opened, err := s.open(buffer, file)
	if err != nil {
		return err
	}
	for _, field := range opened.Fields() {
		if !slices.ContainsFunc(s.stored, func(c format.Column) bool {
			return strings.EqualFold(c.Name, field.Name) && len(c.Type.Fields) >= len(field.Type.Fields)
		}) {
			return sqlerr.New(sqlerr.UndefinedColumn, "the table has no place for column %q of file %q", field.Name, file.Path()).
				WithHint("Add the column, or move the file out of the table's folder.")
		}
	}
	return nil
}
