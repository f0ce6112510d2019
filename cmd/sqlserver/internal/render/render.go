// Package render prints results, which come in the protocol's text form, as a table, CSV or JSON.
//
// Rows are written as they arrive, so a result of any size takes little memory.
package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"
)

// Formats are the names that [New] takes.
var Formats = []string{"table", "csv", "json"}

type column struct {
	name string
	oid  uint32
}

// A layout writes one result. A nil value is NULL, and a row is on loan. Errors stay in the buffered writer.
type layout interface {
	row(values [][]byte)
	end()
}

// Writer prints the results of one statement after another.
type Writer struct {
	out   *bufio.Writer
	start func(out *bufio.Writer, columns []column) layout
	// showsTags is false where the output is for a program.
	showsTags bool

	// current is nil outside a result.
	current layout
	isRaw   bool
}

// New returns a writer in one of the [Formats].
func New(format string, out io.Writer) (*Writer, error) {
	starts := map[string]func(*bufio.Writer, []column) layout{"table": newTable, "csv": newCSV, "json": newJSON}
	if starts[format] == nil {
		return nil, fmt.Errorf("--format %s: want one of %s", format, strings.Join(Formats, ", "))
	}
	return &Writer{out: bufio.NewWriterSize(out, 64<<10), start: starts[format], showsTags: format == "table"}, nil
}

// Start begins a result.
func (w *Writer) Start(fields []pgproto3.FieldDescription) {
	columns := make([]column, len(fields))
	for i, field := range fields {
		columns[i] = column{string(field.Name), field.DataTypeOID}
	}
	w.current = w.start(w.out, columns)
}

// Row adds to the result.
func (w *Writer) Row(values [][]byte) error {
	w.current.row(values)
	return w.Raw(nil) // A buffered writer repeats its first error.
}

// StartRaw begins the data of a COPY, which has a format of its own.
func (w *Writer) StartRaw() { w.isRaw = true }

// Raw writes bytes as they are.
func (w *Writer) Raw(data []byte) error {
	_, err := w.out.Write(data)
	return err
}

// End follows a statement that succeeded. One that had no result is shown by its tag.
func (w *Writer) End(tag string) error {
	if w.current != nil {
		w.current.end()
	} else if w.showsTags && !w.isRaw {
		fmt.Fprintln(w.out, tag)
	}
	w.current, w.isRaw = nil, false
	return w.out.Flush()
}

// Abandon follows a statement that failed. Its result stays unfinished, so that it cannot pass for whole.
func (w *Writer) Abandon() error {
	w.current, w.isRaw = nil, false
	return w.out.Flush()
}
