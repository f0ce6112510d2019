// Package format is what a table needs of a kind of data file, and the formats that provide it.
//
// A [Format] opens a [File], which is cut into parts that a [Reader] takes one at a time, and makes the [Encoder] that
// writes one. The files here adapt the packages that do the decoding. Start reading at [New].
package format

import (
	"io"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
	"github.com/emberhouse/emberhouse/storage/summary"
)

// Format reads and writes one kind of file, under one set of options. It is safe for concurrent use.
type Format interface {
	// Extension ends the names of new files.
	Extension() string
	// Open is quick for a file that was opened before. The result holds nothing open.
	Open(source Source) (File, error)
	// NewReader returns a reader for one worker.
	NewReader(request catalog.ScanRequest) Reader
	NewEncoder(output io.Writer, columns []Column, resources Resources) (Encoder, error)
}

// Choosy is a [Format] that cannot write every name and type.
type Choosy interface {
	CheckColumns(columns []Column) error
}

// Reviser is a [Format] that can copy a file with other values in some columns, without decoding the rest.
type Reviser interface {
	// IsRevisable reports whether a file is laid out as a new one of some columns would be.
	IsRevisable(file File, columns []Column) bool
	// NewRevision returns an encoder that takes only the changed columns, for every row that is copied. It must not be flushed.
	NewRevision(output io.Writer, revision Revision, resources Resources) (Encoder, error)
}

// Revision describes a copy of a revisable file.
type Revision struct {
	Original File
	// Columns are the copy's. Those that are not at the ascending positions in Changed are the original's of the same ID and type.
	Columns []Column
	Changed []int
	// Parts are those to copy, or nil for all.
	Parts []int
}

// Resources are what an encoder may use.
type Resources struct {
	Memory *memory.Account
	// Threads is how many goroutines may encode in the background. Below two, the caller encodes.
	Threads int
}

// New returns the format of a lower-case name. Options have lower-case keys, and one that it does not know is refused.
func New(name string, options map[string]string, columnCache *cache.Cache) (Format, error) {
	switch name {
	case "parquet":
		return newParquet(options, columnCache)
	case "avro":
		return newAvro(options, columnCache)
	case "orc":
		return newORC(options, columnCache)
	}
	if text, err := newText(name, options, columnCache); text != nil || err != nil {
		return text, err
	}
	return nil, sqlerr.Unsupported("the file format %q", name).
		WithHint("Use parquet, orc, avro, csv, json or text. A table USING any other data source needs a server started with --spark.")
}

// IsKnown reports whether a lower-case name is a format's.
func IsKnown(name string) bool {
	_, err := New(name, nil, nil)
	return !sqlerr.Is(err, sqlerr.FeatureNotSupported)
}

// Source is where a file is.
type Source = datafile.Source

// Column is a column to read or write.
type Column = drift.Column

// File is what a file says of itself.
type File interface {
	Fields() []types.Field
	// Parts returns the pieces that can be read apart, in order.
	Parts() []Part
	// Project matches columns to the file's. One that the file lacks is NULL.
	Project(columns []Column) (Projection, error)
}

// Part is a piece of a file.
type Part struct {
	// Rows may be an estimate.
	Rows int
	// FirstRow numbers its first row. Numbers may be left unused between parts, but never shared.
	FirstRow int64
}

// Projection is some columns of one file.
type Projection interface {
	// Summary describes a column in some rows that include a part's. It may use the arena.
	Summary(a *vector.Arena, column, part int) summary.Column
}

// Index is a [Projection] that knows more than its summaries, at the cost of reading.
type Index interface {
	// Zones describes a column in successive pieces of a part, from its start. It may describe none. The result must not be changed.
	Zones(column, part int) []summary.Column
}

// Cached is a [Projection] whose parts may be in the column cache.
type Cached interface {
	// IsCached reports whether some of its columns are, for a part.
	IsCached(part int) bool
}

// Revised is a [Projection] of a [Reviser]'s file.
type Revised interface {
	// PassOnCached gives what the cache has of the columns to a revision that did not change them.
	PassOnCached(revision vfs.Identity)
}

// Overlapping is a [Projection] whose parts may share compressed bytes.
type Overlapping interface {
	// Overlaps reports whether a reader that starts at a part repeats much of the work of one that read the part before.
	Overlaps(part int) bool
}

// Reader reads parts of its format's files. Its other methods are those of a [catalog.Reader].
type Reader interface {
	Open(projection Projection, part int)
	Next() (int, error)
	Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error)
	Close()
}

// Encoder writes one file. It ends with Close or Abort.
type Encoder interface {
	// Write copies the batch.
	Write(batch vector.Batch) error
	// Buffered is the number of bytes of memory that Flush would free.
	Buffered() int
	Flush() error
	Close() error
	Abort()
}
