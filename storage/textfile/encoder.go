package textfile

import (
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// flushBytes is how much text an encoder gathers before it writes.
const flushBytes = 128 << 10

// Encoder writes one file. It ends with Close or Abort.
type Encoder struct {
	settings *Settings
	row      types.Type
	write    RowWriter
	text     []byte
	scratch  *vector.Arena

	// recoder is nil for UTF-8, and compressor for a plain file.
	recoder    *encoding.Encoder
	compressor io.WriteCloser
	output     io.Writer
}

// NewEncoder starts a file of the given columns.
func (f *Format) NewEncoder(output io.Writer, fields []types.Field) (_ *Encoder, err error) {
	e := &Encoder{settings: f.settings, row: types.Struct(fields...), output: output, scratch: vector.NewSparseArena(nil)}
	if e.text, e.write, err = f.syntax.Writer(e.row); err != nil {
		return nil, err
	}
	if f.settings.marksOrder {
		e.text = slices.Concat([]byte(byteOrderMark), e.text)
	}
	if f.settings.encoding != nil {
		e.recoder = f.settings.encoding.NewEncoder()
	}
	if c := f.settings.compression; c != nil {
		e.compressor, err = c.newWriter(output)
		e.output = e.compressor
	}
	return e, err
}

// Write adds rows.
func (e *Encoder) Write(batch vector.Batch) (err error) {
	defer e.scratch.Free()
	rows := vector.NewStruct(e.scratch, e.row, batch.Len, batch.Columns...)
	for row := 0; row < batch.Len && err == nil; row++ {
		if e.text, err = e.write(e.text, rows, row); err != nil {
			return err
		}
		if e.text = append(e.text, e.settings.LineEnd...); len(e.text) >= flushBytes {
			err = e.drain()
		}
	}
	return err
}

func (e *Encoder) drain() (err error) {
	text := e.text
	if e.text = e.text[:0]; !utf8.Valid(text) {
		return sqlerr.New(sqlerr.CharacterNotInRepertoire, "a value is not valid text").WithHint("Write binary values through hex or base64.")
	}
	if e.recoder != nil {
		if text, err = e.recoder.Bytes(text); err != nil {
			return sqlerr.New(sqlerr.UntranslatableCharacter, "a value has a character that the chosen encoding lacks")
		}
	}
	_, err = e.output.Write(text)
	return err
}

// Buffered is the number of bytes of memory that Flush would free.
func (e *Encoder) Buffered() int { return cap(e.text) }

// Flush writes the text that has gathered.
func (e *Encoder) Flush() error {
	err := e.drain()
	e.text = nil
	return err
}

// Close ends the file, but leaves its output open.
func (e *Encoder) Close() error {
	if err := e.Flush(); err != nil || e.compressor == nil {
		return err
	}
	return e.compressor.Close()
}

// Abort gives the file up.
func (e *Encoder) Abort() { e.text = nil }
