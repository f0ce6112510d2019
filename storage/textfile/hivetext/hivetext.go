// Package hivetext holds the syntaxes in which each line is a row: Hive's delimited text, its
// RegexSerDe, and plain lines.
//
// As in Hive, no row is an error. A field that is missing, or is not of its column's type, is NULL.
package hivetext

import (
	"bytes"
	"context"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
	"github.com/emberhouse/emberhouse/storage/textfile/grid"
)

// usualSeparators set apart fields, then the elements of a field, and so on inward.
const usualSeparators = "\x01\x02\x03\x04\x05\x06\x07\x08\x0b\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c\x1d\x1e\x1f"

// Delimited is the syntax of Hive's LazySimpleSerDe. It implements [textfile.Syntax].
type Delimited struct {
	*textfile.Settings
	separators []byte
	escape     byte
	// escapesBreaks writes line breaks as \n and \r.
	escapesBreaks bool
	// lastTakesRest leaves the separators in the last column's field.
	lastTakesRest bool
	// needsSeparator refuses a file that is plainly of another kind, all of whose rows would be read into the first column.
	needsSeparator bool
	header, footer int
}

// New returns the syntax that has the given SerDe properties.
func New(given map[string]string) (*Delimited, error) {
	d := &Delimited{Settings: textfile.NewSettings(""), separators: []byte(usualSeparators), escape: serde.None}
	d.FollowHive()
	d.NullValue = `\N`
	field := delimiter(&d.separators[0])
	targets := d.Targets(serde.Targets{
		"field.delim": field, "serialization.format": field, "escape.delim": delimiter(&d.escape),
		"collection.delim": delimiter(&d.separators[1]), "colelction.delim": delimiter(&d.separators[1]), // Hive 2 misspells it.
		"mapkey.delim": delimiter(&d.separators[2]), "line.delim": d.SetUsualLineEnd, "serialization.null.format": &d.NullValue,
		"serialization.escape.crlf": &d.escapesBreaks, "serialization.last.column.takes.rest": &d.lastTakesRest,
		"require.field.delim": &d.needsSeparator,
	}).With(d.HiveTargets(&d.header, &d.footer))
	if _, found := given["field.delim"]; found {
		targets["serialization.format"] = new(string)
	}
	return d, targets.Fill(given)
}

// IsProperty reports whether a table property is one that Hive passes to the SerDes of text.
func IsProperty(key string) bool {
	return strings.HasPrefix(key, "serialization.") || strings.HasSuffix(key, ".delim") || strings.HasSuffix(key, ".line.count") ||
		strings.HasPrefix(key, "input.regex")
}

// delimiter reads a character, or its code, as Hive does.
func delimiter(target *byte) func(string) error {
	return func(value string) error {
		if code, err := strconv.ParseUint(value, 10, 7); err == nil {
			value = string(rune(code))
		}
		if len(value) != 1 || strings.ContainsAny(value, "\r\n") {
			return sqlerr.Unsupported("the delimiter %q", value).WithHint("Use one ASCII character, or USING csv with the option sep.")
		}
		*target = value[0]
		return nil
	}
}

// Infer implements [textfile.Syntax].
func (d *Delimited) Infer(context.Context, []*textfile.File) (textfile.Schema, error) {
	return textfile.Schema{}, sqlerr.New(sqlerr.InvalidTableDefinition, "the columns of Hive's text files must be declared")
}

// Examine implements [textfile.Syntax].
func (d *Delimited) Examine(head textfile.Head) (textfile.Layout, error) {
	start, err := head.Skip(d.header)
	isRefused := d.needsSeparator && bytes.IndexByte(head.Text, d.separators[0]) < 0
	return layout{textfile.Frame{Start: start, Footer: d.footer}, func(fields []types.Field) (textfile.Splitter, error) {
		if isRefused && len(fields) > 1 {
			return nil, sqlerr.New(sqlerr.BadCopyFileFormat, "its fields are not separated by %q", d.separators[0]).
				WithHint("Give the table a ROW FORMAT, or use INSERT INTO ... SELECT * FROM read_csv('path').")
		}
		return d.NewSplitter(fields)
	}}, err
}

// layout is that of a file whose head says nothing of its fields.
type layout struct {
	frame       textfile.Frame
	newSplitter func([]types.Field) (textfile.Splitter, error)
}

func (l layout) Frame() textfile.Frame { return l.frame }

func (l layout) NewSplitter(fields []types.Field) (textfile.Splitter, error) {
	return l.newSplitter(fields)
}

// lineRules cut text into lines, and those at a separator.
func lineRules(separator, escape byte) *grid.Rules {
	return &grid.Rules{Punctuation: serde.Punctuation{Separator: string([]byte{separator}), Quote: serde.None, Escape: serde.None},
		BareEscape: escape, Comment: serde.None, KeepsBlankLines: true}
}

// NewSplitter returns a splitter of lines into the given columns.
func (d *Delimited) NewSplitter(fields []types.Field) (textfile.Splitter, error) {
	return &splitter{syntax: d, rules: lineRules(d.separators[0], d.escape), last: len(fields) - 1}, nil
}

type splitter struct {
	syntax *Delimited
	rules  *grid.Rules
	last   int
	grid   *grid.Grid
}

// Split finds fault only with the first line that has no separator, for Hive's rows may be short or long.
func (s *splitter) Split(a *vector.Arena, block textfile.Block) ([]vector.Span, []textfile.Fault) {
	s.grid = s.rules.Split(a, block.Text)
	for row := 0; s.last > 0 && row < len(s.grid.Records); row++ {
		if s.grid.Width(row) == 1 {
			return s.grid.Records, []textfile.Fault{{Row: row, Problem: "the row has no separator"}}
		}
	}
	return s.grid.Records, nil
}

func (s *splitter) Cells(a *vector.Arena, column int) serde.Cells {
	cells, null := s.grid.Column(a, column), s.syntax.NullValue
	takesRest := s.syntax.lastTakesRest && column == s.last
	for row := range cells.Spans {
		span := &cells.Spans[row]
		if takesRest && span.Len >= 0 {
			span.Len = s.grid.Records[row].End() - span.Offset
		}
		if int(span.Len) == len(null) && string(cells.At(row)) == null {
			*span = serde.Null
		}
	}
	return cells
}
