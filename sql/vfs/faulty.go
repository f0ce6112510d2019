package vfs

import (
	"io/fs"
	"sync"
	"syscall"
)

// Faulty fails chosen calls of another file system, so that tests reach every error path.
// Calls on its open files count too. It passes everything through until it is told to fail.
type Faulty struct {
	inner FileSystem

	mutex    sync.Mutex
	calls    int
	from, to int // The calls that fail are numbered from <= n < to.
	failures int
}

// NewFaulty wraps a file system.
func NewFaulty(inner FileSystem) *Faulty { return &Faulty{inner: inner} }

// Fail lets skip calls succeed and fails the count that follow. A huge count acts as a crash.
// It returns how many calls failed since it was last called.
func (f *Faulty) Fail(skip, count int) (failures int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	failures = f.failures
	f.calls, f.from, f.to, f.failures = 0, skip, skip+count, 0
	return failures
}

func (f *Faulty) do(operation, path string, call func() error) error {
	f.mutex.Lock()
	fails := f.from <= f.calls && f.calls < f.to
	f.calls++
	if fails {
		f.failures++
	}
	f.mutex.Unlock()
	if fails {
		return &fs.PathError{Op: operation, Path: path, Err: syscall.EIO}
	}
	return call()
}

func get[T any](f *Faulty, operation, path string, call func(string) (T, error)) (result T, err error) {
	err = f.do(operation, path, func() error {
		result, err = call(path)
		return err
	})
	return result, err
}

// Open implements [FileSystem].
func (f *Faulty) Open(path string) (File, error) {
	file, err := get(f, "open", path, f.inner.Open)
	if err != nil {
		return nil, err
	}
	return faultyFile{file, f, path}, nil
}

// Create implements [FileSystem].
func (f *Faulty) Create(path string) (WritableFile, error) {
	file, err := get(f, "create", path, f.inner.Create)
	if err != nil {
		return nil, err
	}
	return faultyWritableFile{file, f, path}, nil
}

// Stat implements [FileSystem].
func (f *Faulty) Stat(path string) (Info, error) { return get(f, "stat", path, f.inner.Stat) }

// List implements [FileSystem].
func (f *Faulty) List(folder string) ([]Info, error) { return get(f, "list", folder, f.inner.List) }

// Resolve implements [FileSystem].
func (f *Faulty) Resolve(path string) (string, error) {
	return get(f, "resolve", path, f.inner.Resolve)
}

// MakeFolder implements [FileSystem].
func (f *Faulty) MakeFolder(path string) error {
	return f.do("mkdir", path, func() error { return f.inner.MakeFolder(path) })
}

// Sync implements [FileSystem].
func (f *Faulty) Sync(path string) error {
	return f.do("sync", path, func() error { return f.inner.Sync(path) })
}

// Rename implements [FileSystem].
func (f *Faulty) Rename(from, to string) error {
	return f.do("rename", from, func() error { return f.inner.Rename(from, to) })
}

// Remove implements [FileSystem].
func (f *Faulty) Remove(path string) error {
	return f.do("remove", path, func() error { return f.inner.Remove(path) })
}

type faultyFile struct {
	File
	system *Faulty
	path   string
}

func (f faultyFile) ReadAt(buffer []byte, offset int64) (int, error) {
	return get(f.system, "read", f.path, func(string) (int, error) { return f.File.ReadAt(buffer, offset) })
}

type faultyWritableFile struct {
	WritableFile
	system *Faulty
	path   string
}

func (f faultyWritableFile) Write(data []byte) (int, error) {
	return get(f.system, "write", f.path, func(string) (int, error) { return f.WritableFile.Write(data) })
}

func (f faultyWritableFile) Sync() error { return f.system.do("sync", f.path, f.WritableFile.Sync) }
