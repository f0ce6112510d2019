// Package filetest holds files in memory, for the tests of formats.
package filetest

import (
	"bytes"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

// File implements [vfs.File].
type File struct {
	Data []byte
	// Read counts the bytes that were asked for.
	Read     atomic.Int64
	identity vfs.Identity
}

var lastInode atomic.Uint64

// New returns a file that the cache takes for no other.
func New(data []byte) *File {
	return &File{Data: data, identity: vfs.Identity{Inode: lastInode.Add(1), Size: int64(len(data))}}
}

// ReadAt implements [vfs.File].
func (f *File) ReadAt(out []byte, offset int64) (int, error) {
	f.Read.Add(int64(len(out)))
	return bytes.NewReader(f.Data).ReadAt(out, offset)
}

// Close implements [vfs.File].
func (f *File) Close() error { return nil }

// Identity implements [vfs.File].
func (f *File) Identity() vfs.Identity { return f.identity }

// Source returns what opens the file, under the name the.file.
func (f *File) Source() datafile.Source {
	return datafile.Source{Name: "the.file", Identity: f.identity, Open: func() (vfs.File, error) { return f, nil }}
}
