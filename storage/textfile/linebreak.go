package textfile

import (
	"bytes"
	"slices"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// LineBreak is what ends a line. The empty one stands for any of \n, \r\n and \r. Under another, those are ordinary text.
type LineBreak string

// End is [LineEnd] for any break.
func (b LineBreak) End(text []byte) (length, next int) {
	if b == "" {
		return LineEnd(text)
	}
	if at := bytes.Index(text, vector.AsBytes(string(b))); at >= 0 {
		return at, at + len(b)
	}
	return len(text), len(text)
}

// Whole is [WholeLines] for any break. It searches forward, for only that shows where || is within |||.
func (b LineBreak) Whole(text []byte) []byte {
	if b == "" {
		return WholeLines(text)
	}
	for end := 0; ; {
		length, next := b.End(text[end:])
		if length == next {
			return text[:end]
		}
		end += next
	}
}

func (b LineBreak) count(text []byte) int {
	if b == "" {
		return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
	}
	return bytes.Count(text, []byte(b))
}

// CheckRecord refuses a record that would not be read back as one line.
func (b LineBreak) CheckRecord(record []byte) error {
	if length, _ := b.End(append(record, b...)); length < len(record) {
		return sqlerr.New(sqlerr.DataException, "a value has a line break, which this kind of file cannot hold")
	}
	return nil
}

// Break returns what ends the lines that are read.
func (s *Settings) Break() LineBreak { return LineBreak(s.LineBreak) }

func isUsualLineEnd(end string) bool { return slices.Contains([]string{"\n", "\r\n", "\r"}, end) }

// setLineEnd sets what is written after each record. Any of the usual ends stands for all three when reading.
func (s *Settings) setLineEnd(end string) error {
	if s.LineEnd = end; end == "" {
		return sqlerr.New(sqlerr.InvalidParameterValue, "the option lineSep must not be empty")
	} else if end == `\n` || end == `\r\n` || end == `\r` {
		return sqlerr.New(sqlerr.InvalidParameterValue, "the option lineSep is the text %s, and not a line end", end).
			WithHint(`In the PostgreSQL dialect, write E'%s'.`, end)
	}
	if !isUsualLineEnd(end) {
		s.LineBreak = end
	}
	return nil
}

// SetUsualLineEnd is the target of the option for the syntaxes of Hive, which has no other ends.
func (s *Settings) SetUsualLineEnd(end string) error {
	if s.LineEnd = end; !isUsualLineEnd(end) {
		return sqlerr.Unsupported("the line separator %q", end).WithHint(`Hive's lines end with \n, \r\n or \r. USING csv takes any lineSep.`)
	}
	return nil
}
