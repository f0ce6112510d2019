package storage_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/emberhouse/emberhouse/sql/vfs"
)

// volatile is a disk that can fill up, and that forgets what was not synced when it loses power.
// It never really waits for the disk.
type volatile struct {
	vfs.Local
	t *testing.T
	// room is how many more bytes may be written.
	room atomic.Int64
	// syncs counts those of files and folders.
	syncs atomic.Int64
	// refused is a folder that no file may be moved into.
	refused string
	// The folder phantomsIn is listed with some partitions that do not exist.
	phantoms   int
	phantomsIn string

	mutex sync.Mutex
	// changes are those to folders that have not been synced since, oldest first.
	changes []folderChange
	// unsynced are the files whose bytes may be lost, by where they are.
	unsynced            map[string]bool
	openFiles, mostOpen int
}

type folderChange struct {
	folder string
	undo   func() error
}

func newVolatile(t *testing.T) *volatile {
	v := &volatile{t: t, unsynced: map[string]bool{}}
	v.room.Store(math.MaxInt64)
	return v
}

// losePower empties the files that were not synced, and undoes all but a share of the changes to folders.
func (v *volatile) losePower(share float64) (err error) {
	for path := range v.unsynced {
		err = errors.Join(err, unlessMissing(os.Truncate(path, 0)))
	}
	for _, change := range slices.Backward(v.changes[int(share*float64(len(v.changes))):]) {
		err = errors.Join(err, unlessMissing(change.undo()))
	}
	v.changes, v.unsynced = nil, map[string]bool{}
	return err
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (v *volatile) change(path string, do, undo func() error) error {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	err := do()
	if err == nil {
		v.changes = append(v.changes, folderChange{filepath.Dir(path), undo})
	}
	return err
}

func (v *volatile) Sync(path string) error {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.changes = slices.DeleteFunc(v.changes, func(c folderChange) bool { return c.folder == path })
	delete(v.unsynced, path)
	v.syncs.Add(1)
	_, err := os.Stat(path)
	return err
}

func (v *volatile) MakeFolder(path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := v.MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return v.change(path, func() error { return os.MkdirAll(path, 0o700) }, func() error { return os.RemoveAll(path) })
}

func (v *volatile) Rename(from, to string) error {
	if filepath.Dir(to) == v.refused {
		return &fs.PathError{Op: "rename", Path: to, Err: syscall.EACCES}
	}
	return v.change(to, func() error {
		v.unsynced[to] = v.unsynced[from]
		if !v.unsynced[to] {
			delete(v.unsynced, to)
		}
		return os.Rename(from, to)
	}, func() error { return errors.Join(os.MkdirAll(filepath.Dir(from), 0o700), os.Rename(to, from)) })
}

func (v *volatile) Remove(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return v.change(path, func() error { return v.removeFolder(path) }, func() error { return os.MkdirAll(path, 0o700) })
	}
	data, err := os.ReadFile(path)
	return v.change(path, func() error { return errors.Join(err, os.Remove(path)) }, func() error {
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600), os.Chtimes(path, info.ModTime(), info.ModTime()))
	})
}

// removeFolder leaves the changes that emptied a folder to last when its removal does.
func (v *volatile) removeFolder(path string) error {
	err := os.Remove(path)
	for i := range v.changes {
		if v.changes[i].folder == path && err == nil {
			v.changes[i].folder = filepath.Dir(path)
		}
	}
	return err
}

func (v *volatile) Create(path string) (vfs.WritableFile, error) {
	file := &volatileFile{disk: v, path: path}
	return file, v.change(path, func() (err error) {
		if file.WritableFile, err = v.Local.Create(path); err == nil {
			v.unsynced[path], v.openFiles = true, v.openFiles+1
			v.mostOpen = max(v.mostOpen, v.openFiles)
		}
		return err
	}, func() error { return os.Remove(path) })
}

const phantomPrefix = "k=phantom"

func (v *volatile) List(folder string) ([]vfs.Info, error) {
	v.touch(folder)
	infos, err := v.Local.List(folder)
	for i := 0; i < v.phantoms && folder == v.phantomsIn; i++ {
		infos = append(infos, vfs.Info{Name: fmt.Sprint(phantomPrefix, i), IsFolder: true})
	}
	return infos, err
}

func (v *volatile) Stat(path string) (vfs.Info, error) {
	v.touch(path)
	return v.Local.Stat(path)
}

func (v *volatile) touch(path string) {
	if strings.Contains(path, phantomPrefix) {
		v.t.Fatalf("%s was touched", path)
	}
}

type volatileFile struct {
	vfs.WritableFile
	disk *volatile
	path string
}

func (f *volatileFile) Write(data []byte) (int, error) {
	if over := -f.disk.room.Add(-int64(len(data))); over > 0 {
		n, _ := f.WritableFile.Write(data[:max(int64(len(data))-over, 0)])
		return n, &fs.PathError{Op: "write", Path: f.path, Err: syscall.ENOSPC}
	}
	return f.WritableFile.Write(data)
}

func (f *volatileFile) Sync() error {
	f.disk.mutex.Lock()
	defer f.disk.mutex.Unlock()
	delete(f.disk.unsynced, f.path)
	f.disk.syncs.Add(1)
	return nil
}

func (f *volatileFile) Close() error {
	f.disk.mutex.Lock()
	defer f.disk.mutex.Unlock()
	f.disk.openFiles--
	return f.WritableFile.Close()
}
