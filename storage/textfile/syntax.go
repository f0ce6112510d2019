// Package textfile reads and writes files whose records are text, whatever their syntax.
//
// A file's bytes are decompressed and decoded to UTF-8, and that text is cut into a [Block] of whole records
// at a time. A plain file's blocks are read in parallel, and a compressed one's in order. A [Syntax] splits a
// block into cells, and only the columns that are asked for are parsed, through the column cache.
//
// The packages below this one each hold a syntax. Start reading at [Format.Open], then [Reader.Next].
package textfile

import (
	"context"
	"io"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Syntax is one kind of text file, under one set of options. It is safe for concurrent use.
type Syntax interface {
	Common() *Settings
	// Examine works out how a file is laid out from how it starts.
	Examine(head Head) (Layout, error)
	// Infer works out the columns of some files.
	Infer(ctx context.Context, files []*File) (Schema, error)
	// ColumnReader reads the cells of a type. The zone is that of instants that name none.
	ColumnReader(t types.Type, spelled serde.Spelling, zone *time.Location) (serde.ColumnReader, error)
	// Writer returns the text that starts a file of some struct's fields, and the writer of its rows.
	Writer(row types.Type) (header []byte, write RowWriter, err error)
}

// Uniform is a [Syntax] that may take its columns from the first file that has any.
type Uniform interface {
	IsUniform() bool
}

// A RowWriter appends a row of a struct as a record, without its line end.
type RowWriter func(dst []byte, rows *vector.Vector, row int) ([]byte, error)

// Head is the first lines of a file.
type Head struct {
	Text []byte
	// IsAll says that the file has no more.
	IsAll bool
	Break LineBreak
}

// Layout is how one file holds its records.
type Layout interface {
	Frame() Frame
	// NewSplitter returns a splitter into the given columns.
	NewSplitter(fields []types.Field) (Splitter, error)
}

// Frame says where a file's records are.
type Frame struct {
	// Start is the length of the text before them, and Footer the number of lines after them.
	Start, Footer int
	// Cut returns the length of the whole records that some text starts with. It is nil if each line is one.
	Cut func(scratch *vector.Arena, text []byte) int
}

// Block is some whole records.
type Block struct {
	Text []byte
	// Offset is where it starts in the file's text.
	Offset          int64
	IsFirst, IsLast bool
}

// Splitter cuts one block after another into cells. It belongs to one goroutine.
type Splitter interface {
	// Split returns where each record is, and what is wrong with some of them, in order.
	Split(a *vector.Arena, block Block) ([]vector.Span, []Fault)
	// Cells returns a column of the last block split, with a cell for each record.
	Cells(a *vector.Arena, column int) serde.Cells
}

// Fault is what is wrong with one of a block's records.
type Fault struct {
	Row     int
	Problem string
}

// Schema is the columns of some files.
type Schema struct {
	Fields   []types.Field
	Spelling serde.Spelling
	// Notices tell the user what was assumed.
	Notices []string
	// Rows is nil unless the files were read to find the columns.
	Rows RowCounts
}

// Settings are the options that every syntax has.
type Settings struct {
	*serde.Options
	Extension string
	LineEnd   string
	// Unwrap, if it is set, gives the text of a file that holds it in a container.
	Unwrap func(io.Reader) (io.ReadCloser, error)
	// encoding is nil for UTF-8.
	encoding    encoding.Encoding
	compression *compression
	// marksOrder starts new files with a byte-order mark.
	marksOrder bool
	// remarksOnMisfits gives a notice of rows and values that do not fit.
	remarksOnMisfits bool
}

// NewSettings returns the defaults.
func NewSettings(extension string) *Settings {
	s := &Settings{Options: serde.Defaults(), Extension: extension, LineEnd: "\n"}
	s.KeepMicros = true
	return s
}

// Common implements [Syntax].
func (s *Settings) Common() *Settings { return s }

// Targets returns the options that concern a file's bytes and lines, with more.
func (s *Settings) Targets(more serde.Targets) serde.Targets {
	return serde.Targets{
		"encoding": s.setEncoding, "charset": s.setEncoding, "bom": &s.marksOrder,
		"compression": s.setCompression, "codec": s.setCompression, "linesep": s.setLineEnd,
	}.With(more)
}

// HiveTargets returns the table properties that all of Hive's text files have.
func (s *Settings) HiveTargets(header, footer *int) serde.Targets {
	return serde.Targets{
		"skip.header.line.count": header, "skip.footer.line.count": footer, "serialization.encoding": s.setEncoding, "linesep": s.SetUsualLineEnd,
	}
}

func (s *Settings) setEncoding(name string) (err error) {
	if s.encoding, err = htmlindex.Get(name); err != nil {
		return sqlerr.New(sqlerr.InvalidParameterValue, "the encoding %q is not known", name).
			WithHint("Use a name such as utf-8, utf-16le, windows-1252 or shift_jis.")
	}
	if s.encoding == unicode.UTF8 {
		s.encoding = nil
	}
	return nil
}
