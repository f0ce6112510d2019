package feed

import (
	"log/slog"
	"maps"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// mostWatched bounds the folders that one source has the system watch, and the paths that it remembers between looks.
const mostWatched = 4096

// watcher collects the paths that the system says have changed. It only saves time: listing finds the same.
// A nil watcher never has any.
type watcher struct {
	system  *fsnotify.Watcher
	watched map[string]bool

	mutex     sync.Mutex
	paths     map[string]bool
	hasMissed bool
}

func newWatcher(notify func()) *watcher {
	if notify == nil {
		return nil
	}
	system, err := fsnotify.NewWatcher()
	if err != nil {
		slog.Warn("a stream's folder cannot be watched, so new files wait for its next listing", "error", err)
		return nil
	}
	w := &watcher{system: system, watched: map[string]bool{}, paths: map[string]bool{}}
	go func() {
		for w.collect() {
			notify()
		}
	}()
	return w
}

// collect waits for one notice. It is false once the watcher is closed.
func (w *watcher) collect() (isOpen bool) {
	var event fsnotify.Event
	select {
	case event, isOpen = <-w.system.Events:
	case _, isOpen = <-w.system.Errors:
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if event.Name == "" || len(w.paths) >= mostWatched {
		w.hasMissed = true
	} else {
		w.paths[event.Name] = true
	}
	return isOpen
}

// watch passes over a folder that cannot be watched, such as a remote one.
func (w *watcher) watch(folders []string) {
	for _, folder := range folders {
		if w != nil && !w.watched[folder] && len(w.watched) < mostWatched && w.system.Add(folder) == nil {
			w.watched[folder] = true
		}
	}
}

// take returns the paths that have changed since the last call, and whether those are all.
func (w *watcher) take() (paths []string, areAll bool) {
	if w == nil {
		return nil, true
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	paths, areAll = slices.Sorted(maps.Keys(w.paths)), !w.hasMissed
	clear(w.paths)
	w.hasMissed = false
	for _, path := range paths {
		delete(w.watched, path) // It may have been removed, which ends its watch.
	}
	return paths, areAll
}

func (w *watcher) close() {
	if w != nil {
		_ = w.system.Close() // It holds nothing of value.
	}
}
