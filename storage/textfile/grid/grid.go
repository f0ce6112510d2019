// Package grid cuts delimited text into records and fields.
//
// Most text is regular: its quotes only ever enclose whole fields. Arithmetic on bitmaps then finds every field, 64
// bytes at a time. In other text, vector kernels find the bytes that could matter, and a loop follows the quotes.
// A field is only where it ends until its column is asked for.
package grid

import (
	"bytes"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
)

// Rules say how text is cut.
type Rules struct {
	serde.Punctuation
	// BareEscape, outside quotes, takes away the meaning of the character after it. It stays in the field.
	BareEscape byte
	// Comment starts a line that is not a record.
	Comment byte
	// KeepsBlankLines makes a record of a line that has nothing but spaces.
	KeepsBlankLines bool
}

// Grid is some text, cut up.
type Grid struct {
	rules *Rules
	Text  []byte
	// Records leave out their line ends.
	Records []vector.Span
	// Unclosed has, in order, the rows in which a quote is not closed, or is closed in the midst of a
	// field in a way that suggests that rows have run together.
	Unclosed []int
	// ends has where each field ends, and firsts the index in ends of each record's first field, and of the end.
	ends, firsts []int32
	// ended is the length of the records that have a line end.
	ended int
	// tidyWidth is the width of all rows, if they have the same and no field has white space to drop or anything
	// to unescape. Else it is zero. Fields may then still have quotes around them.
	tidyWidth int
	hasQuotes bool
}

// Cut returns the length of the whole records that text starts with.
func (r *Rules) Cut(a *vector.Arena, text []byte) int {
	if bytes.IndexByte(text, r.Quote) < 0 {
		return len(r.lines().Whole(text))
	}
	if found, isRegular := r.outline(a, text); isRegular {
		return found.ended()
	}
	return r.split(a, text, serde.None).ended
}

// Split cuts text, whose last record need not have a line end.
func (r *Rules) Split(a *vector.Arena, text []byte) *Grid {
	mark := a.Mark()
	if found, isRegular := r.outline(a, text); isRegular && !found.endsInQuotes {
		return r.splitRegular(a, text, found)
	}
	a.Rewind(mark)
	return r.split(a, text, r.Separator[0])
}

// split finds only records, which is quicker, if it is not given the separator's first byte.
func (r *Rules) split(a *vector.Arena, text []byte, separator byte) *Grid {
	marks, breaks := r.mark(a, text, separator)
	g := &Grid{rules: r, Text: text, Records: vector.Make[vector.Span](a, breaks+1)[:0], firsts: vector.Zeroed[int32](a, breaks+2)[:1]}
	// The ends overwrite the marks, which stay ahead of them.
	ends, width := marks[:0], int32(len(r.Separator))
	record, resume := int32(0), r.skipComment(text, 0)
	for _, at := range marks {
		if at < resume {
			continue
		}
		switch c := text[at]; {
		case r.startsWithBreak(text[at:]):
			ends = g.endRecord(ends, record, at)
			if record = at + int32(max(len(r.LineBreak), 1)); c == '\r' && r.LineBreak == "" && int(record) < len(text) && text[record] == '\n' {
				record++
			}
			resume, g.ended = r.skipComment(text, record), int(record)
		case c == separator && (width == 1 || bytes.HasPrefix(text[at:], vector.AsBytes(r.Separator))):
			ends, resume = append(ends, at), at+width
		case c == r.Quote && r.startsField(text[record:at]):
			resume = g.skipQuoted(at)
		case c == r.BareEscape && int(at)+1 < len(text) && text[at+1] != '\n' && text[at+1] != '\r':
			resume = at + 2
		}
	}
	if g.ends = ends; int(record) < len(text) {
		g.ends = g.endRecord(ends, record, int32(len(text)))
	}
	return g
}

func (r *Rules) lines() textfile.LineBreak { return textfile.LineBreak(r.LineBreak) }

// startsWithBreak takes text that is not empty.
func (r *Rules) startsWithBreak(text []byte) bool {
	if r.LineBreak == "" {
		return text[0] == '\n' || text[0] == '\r'
	}
	return bytes.HasPrefix(text, vector.AsBytes(r.LineBreak))
}

// mark returns the positions of the bytes that may have a meaning, with room for one more, and how many may end a line.
func (r *Rules) mark(a *vector.Arena, text []byte, separator byte) (marks []int32, breaks int) {
	const stretch = 8 << 10 // The masks of so much stay in the fastest cache.
	marks, count := vector.Make[int32](a, len(text)+1), 0
	matters, found := vector.Make[bool](a, stretch), vector.Make[bool](a, stretch)
	firstBreak, lastBreak := int8('\n'), int8('\r')
	if r.LineBreak != "" {
		firstBreak, lastBreak = int8(r.LineBreak[0]), int8(r.LineBreak[0])
	}
	for start := 0; start < len(text); start += stretch {
		values := memory.Cast[int8](text[start:min(len(text), start+stretch)])
		matters, found := matters[:len(values)], found[:len(values)]
		kernel.InRange(matters, values, firstBreak, lastBreak)
		breaks += kernel.Count(matters)
		for _, c := range [...]byte{separator, r.Quote, r.BareEscape} {
			if c != serde.None {
				kernel.InRange(found, values, int8(c), int8(c))
				kernel.Or(matters, matters, found)
			}
		}
		positions := marks[count : count+kernel.Rows(marks[count:], matters)]
		kernel.Affine(positions, positions, 1, int32(start))
		count += len(positions)
	}
	return marks[:count], breaks
}

// skipComment returns where to go on looking from the start of a line.
func (r *Rules) skipComment(text []byte, start int32) int32 {
	if int(start) == len(text) || text[start] != r.Comment {
		return start
	}
	length, _ := r.lines().End(text[start:])
	return start + int32(length)
}

func isBlank(text []byte) bool {
	for _, c := range text {
		if c != ' ' && c != '\t' {
			return false
		}
	}
	return true
}

// isNoRecord reports whether a line without a separator is passed over.
func (r *Rules) isNoRecord(line []byte) bool {
	if r.LineBreak != "" { // An editor puts a line feed after the last record.
		line = bytes.TrimLeft(line, "\r\n")
	}
	return len(line) > 0 && line[0] == r.Comment || !r.KeepsBlankLines && isBlank(line)
}

func (g *Grid) endRecord(ends []int32, start, end int32) []int32 {
	if len(ends) == int(g.firsts[len(g.Records)]) && g.rules.isNoRecord(g.Text[start:end]) {
		return ends
	}
	g.Records, g.firsts = append(g.Records, vector.Span{Offset: start, Len: end - start}), append(g.firsts, int32(len(ends)+1))
	return append(ends, end)
}

// skipQuoted returns the position after a field's closing quote, given that of its opening one.
func (g *Grid) skipQuoted(opening int32) int32 {
	r, body := g.rules, g.Text[opening+1:]
	length := r.Closing(body)
	if length < 0 || !r.MultiLine {
		if length < 0 {
			length = len(body)
		}
		if line, _ := r.lines().End(body[:length]); line < length && !r.MultiLine || length == len(body) {
			if g.noteUnclosed(); r.MultiLine {
				line = length
			}
			return opening + 1 + int32(line)
		}
	}
	if !r.endsField(body[length+1:]) && (bytes.ContainsAny(body[:length], "\r\n") || bytes.HasSuffix(body[:length], []byte(`\`))) {
		g.noteUnclosed()
	}
	return opening + int32(length) + 2
}

// startsField reports whether a field starts after the given part of a record.
func (r *Rules) startsField(before []byte) bool {
	for len(before) > 0 && !bytes.HasSuffix(before, vector.AsBytes(r.Separator)) {
		if !r.TrimLeading || !isBlank(before[len(before)-1:]) {
			return false
		}
		before = before[:len(before)-1]
	}
	return true
}

func (r *Rules) endsField(rest []byte) bool {
	for len(rest) > 0 && rest[0] == ' ' && r.Separator[0] != ' ' {
		rest = rest[1:]
	}
	return len(rest) == 0 || rest[0] == r.Separator[0] || r.startsWithBreak(rest)
}

func (g *Grid) noteUnclosed() {
	if n := len(g.Unclosed); n == 0 || g.Unclosed[n-1] != len(g.Records) {
		g.Unclosed = append(g.Unclosed, len(g.Records))
	}
}
