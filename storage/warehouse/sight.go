package warehouse

import (
	"maps"
	"sync"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Sight tells which of the files that a listing finds were part of a table when the listing began.
// So it sees all of a commit or none of it, though no commit waits for it. It belongs to one goroutine.
type Sight struct {
	snapshot *snapshot
	mutex    *sync.Mutex
	versions map[string]string
	newest   *arrival
}

// Look is called before a listing, and within a transaction, which keeps replaced files from being deleted.
func (w *Warehouse) Look() *Sight {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return &Sight{w.latest, &w.mutex, maps.Clone(w.loose.versions), w.loose.newest}
}

// Hides reports whether a file is to be left out.
func (s *Sight) Hides(path string, identity vfs.Identity) bool {
	if !vfs.IsRemote(path) {
		return false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for ; s.newest.next != nil; s.newest = s.newest.next {
		s.versions[s.newest.next.path] = ""
	}
	version, isLoose := s.versions[path]
	return isLoose && (version == "" || version == versionOf(identity))
}

// Owns returns a test of whether a path in a managed table's folder is a file of any table.
func (s *Sight) Owns(table *metastore.Object) func(path string) bool {
	owned := map[string]bool{}
	for _, entry := range s.snapshot.entries {
		if entry.Table.Folder == table.Table.Folder {
			for _, file := range entry.Files {
				owned[file.place.planned] = true
			}
		}
	}
	return func(path string) bool { return owned[path] }
}
