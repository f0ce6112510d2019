// Package vfs is the one interface through which data files are read and written.
//
// [Local] is the machine's own disk, and [Faulty] wraps any file system to fail a chosen call in
// tests. [Mounts] join the disk and each remote [Store] into one file system, whose paths may be URLs:
// build those with [Join] and [Dir]. Errors are those of package io/fs, so errors.Is finds
// fs.ErrNotExist and fs.ErrExist; [Explain] gives them a SQLSTATE. A [Guard] decides which paths SQL may name.
package vfs

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"syscall"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// FileSystem holds files and folders. It is safe for concurrent use. On a remote path it promises only what a [Store] does.
type FileSystem interface {
	// Open opens a file for reading. The file stays readable if it is then moved or removed.
	Open(path string) (File, error)
	// Create makes a new file, and fails if the path is taken.
	Create(path string) (WritableFile, error)
	// Stat describes a path, following links.
	Stat(path string) (Info, error)
	// List describes what a folder holds, in name order, following links. The folders in it may lack an identity.
	List(folder string) ([]Info, error)
	// Resolve returns the absolute form of a path with its links resolved. The path need not exist.
	Resolve(path string) (string, error)
	// MakeFolder makes a folder and any missing parents.
	MakeFolder(path string) error
	// Sync makes the names in a folder, or the bytes of a file, durable.
	Sync(path string) error
	// Rename moves a file or a folder atomically.
	Rename(from, to string) error
	// Remove removes a file or an empty folder.
	Remove(path string) error
}

// File is open for reading. ReadAt may be called concurrently.
type File interface {
	io.ReaderAt
	io.Closer
	// Identity is that of the contents as they were when the file was opened.
	Identity() Identity
}

// WritableFile is written once, from start to end. It is durable only after Sync.
type WritableFile interface {
	io.WriteCloser
	Sync() error
}

// Info describes a file or a folder.
type Info struct {
	// Name is the last element of the path.
	Name     string
	IsFolder bool
	// IsLink says that the name is a symbolic link. The other fields describe its target.
	IsLink bool
	Identity
}

// Identity changes whenever a file's contents may have. It is comparable, and keys caches.
type Identity struct {
	Device, Inode uint64
	Size          int64
	// Modified and Changed are the mtime and ctime, in nanoseconds since 1970.
	Modified, Changed int64
	// Version is a remote file's ETag, or what serves as one.
	Version string
}

// RemoteDevice is the device of every remote file.
const RemoteDevice = math.MaxUint64 - 1

// Explain gives a file system's error the SQLSTATE that PostgreSQL would. It keeps nil, and any
// error that has a SQLSTATE already.
func Explain(err error) error {
	var pathErr *fs.PathError
	var errno syscall.Errno
	var known *sqlerr.Error
	switch {
	case err == nil || errors.As(err, &known):
		return err
	case errors.Is(err, fs.ErrNotExist):
		return sqlerr.New(sqlerr.UndefinedFile, "%w", err)
	case errors.Is(err, fs.ErrExist):
		return sqlerr.New(sqlerr.DuplicateFile, "%w", err)
	case errors.Is(err, fs.ErrPermission):
		return sqlerr.New(sqlerr.InsufficientPrivilege, "%w", err)
	case errors.Is(err, syscall.ENOSPC):
		return sqlerr.New(sqlerr.DiskFull, "%w", err)
	case errors.As(err, &pathErr) || errors.As(err, &errno):
		return sqlerr.New(sqlerr.IOError, "%w", err)
	}
	return err
}
