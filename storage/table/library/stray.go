package library

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Strays returns the data files in a managed table's folder that the warehouse does not know.
func (l *Library) Strays(ctx context.Context, entry *warehouse.Entry) (found []listing.File, err error) {
	if entry.Table.Folder == "" {
		return nil, nil
	}
	err = l.Warehouse.HoldStill(entry, func() (err error) {
		found, err = l.listStrays(ctx, entry)
		return err
	})
	isAdopted := pathsOf(entry.Removed)
	return slices.DeleteFunc(found, func(file listing.File) bool { return isAdopted[file.Path] }), err
}

// OpenFound returns the rows of some files that someone else put in a managed table's folder.
func (l *Library) OpenFound(ctx context.Context, entry *warehouse.Entry, found []listing.File) (*table.Table, error) {
	own, err := l.Shape(entry)
	if err != nil {
		return nil, err
	}
	return openWhole(ctx, l.NewShape(own.Format, own.Columns(), own.KeyColumns), found)
}

// listStrays is called while the warehouse holds still.
func (l *Library) listStrays(ctx context.Context, entry *warehouse.Entry) ([]listing.File, error) {
	sight := l.Warehouse.Look()
	list := listing.New(l.Mounts.For(ctx), nil, sight, listing.Options{})
	if err := list.AddIfPresent(ctx, l.Warehouse.Folder(entry.Object), ""); err != nil || len(list.Found) == 0 {
		return nil, err
	}
	isOwned := sight.Owns(entry.Object)
	return slices.DeleteFunc(list.Found, func(file listing.File) bool { return isOwned(file.Path) }), nil
}

// strayWatch remembers the last look into a managed table's folder.
type strayWatch struct {
	mutex sync.Mutex
	// The look began at a time, and took a while.
	began time.Time
	took  time.Duration
	// newest is the table's last file then. While it stays the same, no commit of ours has changed the folder.
	newest string
	// folder tells at once of a file put at the top, though not of one put in a partition.
	folder vfs.Identity
	path   string
	// asked counts the calls of KnownStray since a time.
	asked      int
	askedSince time.Time
}

// isHurried counts a call, and reports whether the table is read so often that even a look at its folder's times would show.
func (w *strayWatch) isHurried(now time.Time) bool {
	const period, mostLooks = 10 * time.Millisecond, 8
	if now.Sub(w.askedSince) > period {
		w.asked, w.askedSince = 0, now
	}
	w.asked++
	return w.asked > mostLooks
}

// KnownStray returns the path of one stray in a table's folder, or "". It is cheap enough for every
// statement: it never waits for a commit, seldom lists an unchanged folder, and leaves large and remote tables alone.
func (l *Library) KnownStray(ctx context.Context, entry *warehouse.Entry) string {
	const mostFiles, restFactor, restFactorIfWritten = 256, 200, 50
	watch := &l.definitionOf(entry).strays
	if entry.Table.Folder == "" || l.Warehouse.IsRemote() || len(entry.Files) > mostFiles || len(entry.Removed) > 0 || !watch.mutex.TryLock() {
		return ""
	}
	defer watch.mutex.Unlock()
	if watch.isHurried(time.Now()) {
		return watch.path
	}
	folder, _ := l.Mounts.Local.Stat(l.Warehouse.Folder(entry.Object)) // One that is missing has no strays.
	start, newest, rest := time.Now(), "", restFactor*watch.took
	if len(entry.Files) > 0 {
		newest = entry.Files[len(entry.Files)-1].Name
	}
	if newest != watch.newest {
		rest = restFactorIfWritten * watch.took
	} else if watch.path != "" || folder.Identity != watch.folder {
		rest = 0
	}
	if start.Sub(watch.began) >= rest {
		watch.path = ""
		l.Warehouse.IfStill(func() {
			if found, err := l.listStrays(ctx, entry); err == nil && len(found) > 0 {
				watch.path = found[0].Path
			}
			watch.folder, watch.newest, watch.began, watch.took = folder.Identity, newest, start, time.Since(start)
		})
	}
	return watch.path
}
