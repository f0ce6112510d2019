// Package jsonfile is the syntax of JSON files: an object on each line, or objects laid out freely,
// one after another or in an array.
//
// Each object is checked and cut into its members in one pass. Start reading at [scanner.scan].
package jsonfile

import (
	"bytes"
	"context"
	"sync"
	"time"

	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
)

// maxColumns bounds the keys of the records, in a file that uses them as data.
const maxColumns = 10_000

// Syntax implements [textfile.Syntax].
type Syntax struct {
	*textfile.Settings
	// findsLayout says that whether records span lines is not given.
	findsLayout bool
	skipped     int
}

// New returns the syntax that has Spark's options, or under auto_detect finds them by itself.
func New(given map[string]string) (*Syntax, error) {
	s := &Syntax{Settings: textfile.NewSettings(".json")}
	err := s.Read(given, s.Targets(serde.Targets{
		"auto_detect": &s.Guessing, "skip": &s.skipped,
		"samplingratio": new(string), "serialization.format": new(string), // Every row is looked at, and Hive's property means nothing.
	}))
	_, isGiven := given["multiline"]
	s.findsLayout = !isGiven && s.LineBreak == ""
	return s, err
}

// layout is how one file holds its records.
type layout struct {
	syntax *Syntax
	start  int
	// isFree says that line ends mean nothing, and isArray that the records are then in an array.
	isFree, isArray bool
}

// Examine implements [textfile.Syntax].
func (s *Syntax) Examine(head textfile.Head) (textfile.Layout, error) {
	start, err := head.Skip(s.skipped)
	text := bytes.TrimLeft(head.Text[start:], space)
	isFree := s.MultiLine || s.findsLayout && spansLines(text)
	return &layout{syntax: s, start: start, isFree: isFree, isArray: bytes.HasPrefix(text, []byte("["))}, err
}

// spansLines reports whether a file starts otherwise than with a record that has a line to itself.
func spansLines(text []byte) bool {
	length, _ := textfile.LineEnd(text)
	first := jsontext.ParsePrefix(text)
	switch rest := text[len(first):]; {
	case bytes.HasPrefix(text, []byte("[")):
		return !bytes.HasPrefix(bytes.TrimLeft(rest, space), []byte("{"))
	case first == nil: // It is broken, or longer than the head.
		line := bytes.TrimRight(text[:length], space)
		return bytes.HasSuffix(line, []byte("{")) || bytes.HasSuffix(line, []byte("["))
	default:
		return len(first) > length || len(bytes.Trim(rest[:length-len(first)], space)) > 0
	}
}

func (l *layout) Frame() textfile.Frame {
	if l.isFree {
		return textfile.Frame{Start: l.start, Cut: cutAfterObject}
	}
	return textfile.Frame{Start: l.start}
}

// Infer implements [textfile.Syntax]. It reads every record, so that the last one counts as much as the first.
func (s *Syntax) Infer(ctx context.Context, files []*textfile.File) (schema textfile.Schema, err error) {
	typer, err := s.In(time.UTC).NewTyper()
	if err != nil {
		return schema, err
	}
	var all serde.Shape
	// Scanners are used again, for the keys that they have learned and the room that they have made.
	scanners := sync.Pool{New: func() any { return new(scanner) }}
	schema.Rows, err = textfile.Survey(ctx, files, func(a *vector.Arena, file *textfile.File, block textfile.Block) (*serde.Shape, int, error) {
		scan := scanners.Get().(*scanner)
		defer scanners.Put(scan)
		shape, err := s.observe(a, typer, scan, file, block)
		return shape, len(scan.records), err
	}, all.Merge)
	if err == nil && all.Keys() > maxColumns {
		err = sqlerr.New(sqlerr.TooManyColumns, "the records have more than %d different keys", maxColumns).
			WithHint("Read them with read_text, and cast each line to jsonb.")
	}
	row, spelled := all.Type(typer)
	schema.Fields, schema.Spelling = row.Fields, spelled
	return schema, err
}

func (s *Syntax) observe(a *vector.Arena, typer *serde.Typer, scan *scanner, file *textfile.File, block textfile.Block) (*serde.Shape, error) {
	scan.layout = file.Layout().(*layout)
	scan.scan(block)
	if len(scan.faults) > 0 && !s.Mode.IsLenient() {
		return nil, file.FaultError(block, scan.records[scan.faults[0].Row], scan.faults[0].Problem)
	}
	shape := new(serde.Shape)
	shape.ObserveMembers(a, typer, scan.text, &scan.members)
	if len(scan.faults) > 0 && s.Mode == serde.Permissive {
		shape.Member(jsontext.AppendQuoted(nil, []byte(s.CorruptColumn)))
	}
	return shape, nil
}

// ColumnReader implements [textfile.Syntax].
func (s *Syntax) ColumnReader(t types.Type, spelled serde.Spelling, zone *time.Location) (serde.ColumnReader, error) {
	return s.In(zone).JSONColumnReader(t, spelled)
}

// Writer implements [textfile.Syntax].
func (s *Syntax) Writer(row types.Type) ([]byte, textfile.RowWriter, error) {
	write, err := s.In(time.UTC).JSONWriter(row)
	return nil, func(dst []byte, rows *vector.Vector, row int) ([]byte, error) {
		start := len(dst)
		if dst = write(dst, rows, row); s.LineBreak != "" {
			return dst, s.Break().CheckRecord(dst[start:])
		}
		// A value of type json keeps the line breaks that it was given, which can only be between its tokens.
		for at, _ := textfile.LineEnd(dst[start:]); start+at < len(dst); at, _ = textfile.LineEnd(dst[start:]) {
			start += at
			dst[start] = ' '
		}
		return dst, nil
	}, err
}
