package feed

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// briefAbsence is how long an editor or a copy may leave a name free while it replaces a file.
const briefAbsence = time.Second

// A removal records that the stream has rows from a path which no file there holds any more.
// While there is one, starting over would lose them.
type removal struct {
	// since is when the file that was last read there was seen gone, in nanoseconds. It is zero while that is present.
	since int64
	// earlier counts the files that were read under the name before that one.
	earlier int64
}

func (f *Folder) noteRemoval(path string, r removal) {
	isVoid := r == removal{}
	if f.removed[path] = r; isVoid {
		delete(f.removed, path)
	}
	f.changes = append(f.changes, metastore.ReadFile{Source: ^f.Position, Path: path, Size: r.earlier, Modified: r.since, IsGone: isVoid})
}

func (f *Folder) isMissing(path string) bool { return f.removed[path].since != 0 }

func (f *Folder) noteMissing(path string) {
	if delete(f.unread, path); !f.isMissing(path) {
		f.noteRemoval(path, removal{since: time.Now().UnixNano(), earlier: f.removed[path].earlier})
	}
}

// noteFound is for a file that has turned up as it was, under any name.
func (f *Folder) noteFound(path string) {
	if f.isMissing(path) {
		f.noteRemoval(path, removal{earlier: f.removed[path].earlier})
	}
}

// noteSucceeded is for a name that another file has taken.
func (f *Folder) noteSucceeded(path string) {
	if f.isMissing(path) {
		f.noteRemoval(path, removal{earlier: f.removed[path].earlier + 1})
	}
}

// admit lets a file take the name of a removed one, unless it may be another version of that, whose rows would count twice.
func (f *Folder) admit(ctx context.Context, file sighting) error {
	if !f.isMissing(file.Path) {
		return nil
	}
	gone, known, arrival := f.removed[file.Path], f.read[file.Path], file.since.UnixNano()
	isAlike := known.Size == file.Size
	if !vfs.IsRemote(file.Path) {
		isAlike, arrival = f.startsLike(ctx, file.Path, known), min(arrival, max(file.Changed, file.Modified))
	}
	if isAlike || time.Duration(arrival-gone.since) < briefAbsence {
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "file %q was read and removed, and the one now in its place may repeat its rows", file.Path).
			WithHint("If it has only new rows, copy it to another name and remove it. Otherwise, REFRESH STREAMING TABLE ... FULL computes the table from what its sources hold now.")
	}
	f.noteSucceeded(file.Path)
	return nil
}

// forgetRemovals precedes starting over. Unless it is forced, it fails if that would lose rows.
func (f *Folder) forgetRemovals(isForced bool) error {
	renamed := map[string]bool{}
	for _, file := range f.unread {
		renamed[file.replaces] = true
	}
	paths := slices.Sorted(maps.Keys(f.removed))
	isLost := func(path string) bool { return f.removed[path].earlier > 0 || !renamed[path] }
	if at := slices.IndexFunc(paths, isLost); at >= 0 && !isForced {
		return errGone(fmt.Sprintf("file %q was removed after it was read", paths[at]))
	}
	for _, path := range paths {
		f.noteRemoval(path, removal{})
	}
	return nil
}
