package feed

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/library"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

const (
	// quietTime is how long a file must have been left alone before it is read.
	quietTime = 50 * time.Millisecond
	// The pause between listings is at least leastListingPause, and listingRestFactor times what the last one took.
	leastListingPause = 250 * time.Millisecond
	listingRestFactor = 30
)

// Folder is the files that appear at a path.
//
// It remembers each file that was taken. One that has changed since makes the source rewritten. One that
// is gone keeps its effect, as landing folders get cleaned, unless the folder is a table's or an export's.
// A file that later takes the name of one that was seen gone is new: see [removal].
type Folder struct {
	FolderOptions
	watcher *watcher

	read    map[string]metastore.ReadFile
	byInode map[int64]string
	removed map[string]removal
	// changes are those to read since the last increment.
	changes []metastore.ReadFile

	// unread has the files that are new or have changed. Queue has them oldest first, among outdated sightings.
	unread               map[string]sighting
	queue                []sighting
	hasLostRows          bool
	isThorough, takesAll bool
	nextListing          time.Time
}

// FolderOptions describe a [Folder].
type FolderOptions struct {
	Files *library.Folder
	// IsTable says that the files are an external table's, from which rows can be deleted.
	IsTable bool
	// Offset is stored as it is, and Position is the source's among the stream's.
	Offset   metastore.Offset
	Position int
	// Limit, if not zero, is the most files to take at a time.
	Limit int64
	// Notify, if not nil, is called by any goroutine when there may be something new.
	Notify func()
}

// A sighting is a file as it has been since some time.
type sighting struct {
	listing.File
	since time.Time
	// replaces is the path under which an earlier form of it was read, if one was.
	replaces string
}

// NewFolder returns a source from the changes to the stream's record of files.
func NewFolder(options FolderOptions, record []metastore.ReadFile) *Folder {
	f := &Folder{FolderOptions: options, watcher: newWatcher(options.Notify), read: map[string]metastore.ReadFile{}, byInode: map[int64]string{}}
	f.removed = map[string]removal{}
	for _, file := range record {
		switch file.Source {
		case f.Position:
			f.note(file)
		case ^f.Position:
			f.noteRemoval(file.Path, removal{since: file.Modified, earlier: file.Size})
		}
	}
	f.changes = nil
	return f
}

func (f *Folder) note(file metastore.ReadFile) {
	if file.Source = f.Position; file.IsGone {
		delete(f.read, file.Path)
	} else if f.read[file.Path] = file; file.Inode != 0 {
		f.byInode[file.Inode] = file.Path
	}
	f.changes = append(f.changes, file)
}

// Look goes by the watcher's notices, and lists the folder now and then for what those miss.
func (f *Folder) Look(ctx context.Context, isThorough bool) error {
	paths, areAll := f.watcher.take()
	f.isThorough = isThorough
	needsListing := isThorough || !areAll || !time.Now().Before(f.nextListing)
	for i := 0; i < len(paths) && !needsListing; i++ {
		files, isSure := f.Files.Look(ctx, paths[i])
		for _, file := range files {
			f.see(ctx, file, f.unread[file.Path])
		}
		if needsListing = !isSure && f.matters(ctx, paths[i]); !isSure && !needsListing {
			f.noteMissing(paths[i])
		}
	}
	if needsListing {
		return f.list(ctx)
	}
	return nil
}

// matters is false for a file that was read, and whose removal changes nothing.
func (f *Folder) matters(ctx context.Context, path string) bool {
	_, wasRead := f.read[path]
	return !wasRead || f.takesRowsAlong(path) || f.Files.Exists(ctx, path)
}

func (f *Folder) takesRowsAlong(path string) bool {
	return f.IsTable || warehouse.IsExported(filepath.Base(path))
}

func (f *Folder) list(ctx context.Context) error {
	start := time.Now()
	f.watcher.watch(f.Files.Places())
	files, err := f.Files.List(ctx)
	if err != nil {
		return err
	}
	earlier, present := f.unread, make(map[string]bool, len(files))
	f.unread, f.queue = map[string]sighting{}, nil
	for _, file := range files {
		f.see(ctx, file, earlier[file.Path])
		present[file.Path] = true
	}
	slices.SortStableFunc(f.queue, func(a, b sighting) int { return cmp.Compare(a.Modified, b.Modified) })
	f.hasLostRows = false
	for path := range f.read {
		if !present[path] && f.takesRowsAlong(path) {
			f.hasLostRows = true
		} else if !present[path] {
			f.noteMissing(path)
		}
	}
	f.nextListing = time.Now().Add(max(leastListingPause, listingRestFactor*time.Since(start)))
	return nil
}

// see queues a file unless it has been read as it is.
func (f *Folder) see(ctx context.Context, file listing.File, last sighting) {
	known, wasRead := f.read[file.Path]
	if !wasRead || f.isMissing(file.Path) && !isUnchanged(known, file) {
		known, wasRead = f.formerSelf(ctx, file)
	}
	isSame := wasRead && isUnchanged(known, file)
	if isSame {
		f.noteFound(known.Path)
	}
	switch {
	case isSame && known.Path != file.Path:
		f.noteSucceeded(file.Path)
		f.note(metastore.ReadFile{Path: known.Path, IsGone: true})
		known.Path = file.Path
		f.note(known)
	case isSame, !wasRead && file.Size == 0:
		delete(f.unread, file.Path)
	case f.unread[file.Path].File != file:
		if last.File != file {
			last = sighting{File: file, since: time.Now()}
		}
		last.replaces = known.Path
		f.unread[file.Path], f.queue = last, append(f.queue, last)
	}
}

func isUnchanged(known metastore.ReadFile, file listing.File) bool {
	return known.Size == file.Size && known.Modified == file.Modified && known.Head>>32 == partitionOf(file)
}

// formerSelf finds a file that was read under another name, as a copy in progress may be. An inode is soon
// used again, so the file must also start as that one did.
func (f *Folder) formerSelf(ctx context.Context, file listing.File) (metastore.ReadFile, bool) {
	known, isKnown := f.read[f.byInode[int64(file.Inode)]]
	couldHaveGrown := file.Size > known.Size || file.Size == known.Size && file.Modified == known.Modified
	if isKnown && known.Path != file.Path && known.Inode == int64(file.Inode) && couldHaveGrown &&
		(f.isMissing(known.Path) || !f.Files.Exists(ctx, known.Path)) && f.startsLike(ctx, file.Path, known) {
		return known, true
	}
	return metastore.ReadFile{}, false
}

func (f *Folder) startsLike(ctx context.Context, path string, known metastore.ReadFile) bool {
	return f.headOf(ctx, path, known.Size) == known.Head&math.MaxUint32
}

// partitionOf is a checksum of a file's partition keys. The same bytes under other keys are other rows.
func partitionOf(file listing.File) int64 {
	return int64(crc32.ChecksumIEEE([]byte(file.Folder)) >> 1)
}

// headOf is a checksum of the start of a file of some size. A file that cannot be read is for its scan to report.
func (f *Folder) headOf(ctx context.Context, path string, size int64) int64 {
	start, _ := f.Files.Start(ctx, path)
	return int64(crc32.ChecksumIEEE(start[:min(int64(len(start)), size)]))
}

// settles is when a file can be taken as complete. One that was moved into place after its last write is at once.
func (f *Folder) settles(file sighting) time.Time {
	if f.isThorough || file.Changed > file.Modified {
		return time.Time{}
	}
	return time.Unix(0, min(file.Modified, file.since.UnixNano())).Add(quietTime)
}

// Backlog implements [Source].
func (f *Folder) Backlog() Backlog {
	backlog := Backlog{Size: int64(len(f.unread)), IsReady: len(f.changes) > 0, Due: f.nextListing}
	if f.hasLostRows {
		backlog.Change = "a file of the table or export that it reads is gone"
	}
	if next, exists := f.next(); exists && f.settles(next).After(time.Now()) {
		backlog.Due = f.settles(next)
	} else if exists {
		if backlog.IsReady = true; next.replaces != "" {
			backlog.Change = fmt.Sprintf("file %q was rewritten after it was read", filepath.Base(next.replaces))
		}
	}
	return backlog
}

func (f *Folder) next() (sighting, bool) {
	for ; len(f.queue) > 0; f.queue = f.queue[1:] {
		if f.unread[f.queue[0].Path] == f.queue[0] {
			return f.queue[0], true
		}
	}
	return sighting{}, false
}

// Rewind implements [Source]. The next increment has every file, so that the table is never seen to shrink.
func (f *Folder) Rewind(ctx context.Context, isForced bool) error {
	if err := f.list(ctx); err != nil {
		return err
	}
	if err := f.forgetRemovals(isForced); err != nil {
		return err
	}
	f.takesAll = len(f.read) > 0
	for _, path := range slices.Collect(maps.Keys(f.read)) {
		f.note(metastore.ReadFile{Path: path, IsGone: true})
	}
	return f.list(ctx)
}

// Take stops before a file that is still being written, or that has changed.
func (f *Folder) Take(ctx context.Context, _ *memory.Account) (*Increment, error) {
	var files []listing.File
	for limit := cmp.Or(f.Limit, math.MaxInt64); int64(len(files)) < limit || f.takesAll; {
		next, exists := f.next()
		if !exists || next.replaces != "" || !f.takesAll && f.settles(next).After(time.Now()) {
			break
		}
		if err := f.admit(ctx, next); err != nil {
			return nil, err
		}
		delete(f.unread, next.Path)
		read := metastore.ReadFile{Path: next.Path, Size: next.Size, Modified: next.Modified, Head: partitionOf(next.File) << 32}
		if !vfs.IsRemote(next.Path) {
			read.Inode, read.Head = int64(next.Inode), read.Head|f.headOf(ctx, next.Path, next.Size)
		}
		f.note(read)
		files = append(files, next.File)
	}
	rows, err := f.Files.Table(files)
	if err != nil {
		return nil, err
	}
	increment := counting(rows)
	increment.Files, f.changes, f.takesAll = f.changes, nil, false
	return increment, nil
}

// Offset implements [Source].
func (f *Folder) Offset() metastore.Offset { return f.FolderOptions.Offset }

// Close implements [Source].
func (f *Folder) Close() { f.watcher.close() }
