package listing

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/emberhouse/emberhouse/sql/vfs"
)

// Options say which files a [Lister] finds. The zero value finds all that Spark would.
type Options struct {
	// Recursive lists every folder, and finds no partitions.
	Recursive bool
	// NamePattern, if it is set, picks files by name.
	NamePattern string
	// Only files that were changed between these two times are found. Each is zero if it was not given.
	ModifiedAfter, ModifiedBefore time.Time
	// BasePath, if it is set, is where the folders that name partitions begin.
	BasePath string
	// KeepsEmpty finds files without bytes too.
	KeepsEmpty bool
	// Choose, if set, picks the partition folders to enter.
	Choose Choice
}

// Choice is given some partitions that are side by side, and marks those that are wanted.
type Choice = func(folders []string) []bool

// picks reports whether a file is read, by its name, its size and its age.
func (o *Options) picks(file vfs.Info) bool {
	matched, _ := filepath.Match(cmp.Or(o.NamePattern, "*"), file.Name)
	modified := time.Unix(0, file.Modified)
	return matched && (file.Size > 0 || o.KeepsEmpty) &&
		(o.ModifiedAfter.IsZero() || modified.After(o.ModifiedAfter)) && (o.ModifiedBefore.IsZero() || modified.Before(o.ModifiedBefore))
}
