// Package datafile holds what the readers and writers of binary formats have in common: reaching a
// file and naming it in errors, and turning stored values into vectors.
//
// Those formats store no value for a NULL, so a reader decodes the others and then calls [Spread].
package datafile

import (
	"errors"
	"io"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/fetch"
)

// ErrEndsEarly says that a file, or some part of it, is shorter than it claims.
var ErrEndsEarly = errors.New("it ends too soon")

// Source is where a file is.
type Source struct {
	// Name is for error messages.
	Name string
	// Identity keys the cache, so it must change whenever the contents do.
	Identity vfs.Identity
	// Open is called only for what is not in the cache.
	Open func() (vfs.File, error)
	// Expect is set for a remote file. It is told of ranges that are about to be read, so as to fetch them together.
	Expect func([]fetch.Range)
}

// Explain names the file and its format in an error. One that has no SQLSTATE yet blames the data.
func (s Source) Explain(format string, err error) error {
	named := sqlerr.New(sqlerr.DataException, "could not read %s file %q: %w", format, s.Name, err)
	var known *sqlerr.Error
	if errors.As(vfs.Explain(err), &known) {
		named.State, named.Hint = known.State, known.Hint
	}
	return named
}

// Handle is a file that is opened when it is first read. It belongs to one goroutine.
type Handle struct {
	source Source
	file   vfs.File
}

// NewHandle returns a handle of a source.
func NewHandle(source Source) *Handle { return &Handle{source: source} }

// Use turns to a source, and closes the last one unless it is the same.
func (h *Handle) Use(source Source) {
	if source.Identity != h.source.Identity {
		h.Close()
	}
	h.source = source
}

// Size is that of the file.
func (h *Handle) Size() int64 { return h.source.Identity.Size }

// ReadAt implements [io.ReaderAt].
func (h *Handle) ReadAt(out []byte, offset int64) (int, error) {
	if h.file == nil {
		file, err := h.source.Open()
		if err != nil {
			return 0, err
		}
		if h.file = file; file.Identity().Size != h.source.Identity.Size {
			h.Close()
			return 0, errors.New("the file changed while it was being read")
		}
	}
	return h.file.ReadAt(out, offset)
}

// Close releases the file, if it was opened.
func (h *Handle) Close() {
	if h.file != nil {
		_ = h.file.Close() // Nothing was written, so nothing can be lost.
		h.file = nil
	}
}

// ReadFull fills out from an offset.
func ReadFull(file io.ReaderAt, out []byte, offset int64) error {
	n, err := file.ReadAt(out, offset)
	switch {
	case n == len(out):
		return nil
	case errors.Is(err, io.EOF):
		return ErrEndsEarly
	}
	return err
}
