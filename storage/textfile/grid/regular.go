package grid

import (
	"bytes"
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
)

// stretchBytes is how much text is searched at a time, so that it stays in the fastest cache.
const stretchBytes = 8 << 10

// outline is where the fields of regular text end. Its bitmaps have a bit for each byte, and none within quotes.
type outline struct {
	// breaks are the bytes of line ends, and marks are those and the separators.
	breaks, marks           []uint64
	endsInQuotes, hasQuotes bool
	hasDoubledQuotes        bool
}

// outline reports whether text is regular: every quote starts a field, ends it or is doubled, and nothing else has a meaning.
func (r *Rules) outline(a *vector.Arena, text []byte) (o outline, isRegular bool) {
	if len(r.Separator) > 1 || r.LineBreak != "" || r.Separator[0] == r.Quote && r.Quote != serde.None || has(text, r.Comment) || has(text, r.BareEscape) ||
		has(text, r.Escape) && bytes.Contains(text, []byte{r.Escape, r.Quote}) {
		return o, false
	}
	words := (len(text) + 63) / 64
	o.breaks, o.marks = vector.Make[uint64](a, words), vector.Make[uint64](a, words)
	quotes, returns := vector.Make[uint64](a, words), vector.Make[uint64](a, stretchBytes/64)
	for start := 0; start < len(text); start += stretchBytes {
		stretch, first := text[start:min(len(text), start+stretchBytes)], start/64
		kernel.MatchBits(o.marks[first:], stretch, r.Separator[0])
		kernel.MatchBits(quotes[first:], stretch, r.Quote)
		kernel.MatchBits(o.breaks[first:], stretch, '\n')
		kernel.MatchBits(returns, stretch, '\r')
		for i, word := range returns[:(len(stretch)+63)/64] {
			o.breaks[first+i] |= word
			o.marks[first+i] |= o.breaks[first+i]
		}
	}
	isRegular = !has(text, r.Quote) || o.dropQuoted(r, quotes, len(text))
	return o, isRegular
}

func has(text []byte, c byte) bool { return c != serde.None && bytes.IndexByte(text, c) >= 0 }

// dropQuoted clears the bits that lie within quotes, and reports whether all of those are in their places.
func (o *outline) dropQuoted(r *Rules, quotes []uint64, length int) bool {
	var quoting textfile.Quoting
	var misplaced, doubled, quotedBreaks uint64
	// These have a bit for each byte that follows such a one. The text starts as a field does.
	afterMark, afterClosing := uint64(1), uint64(0)
	breaks, marks := o.breaks[:len(quotes)], o.marks[:len(quotes)]
	for i, word := range quotes {
		if word|afterClosing == 0 && !quoting.IsOpen() {
			afterMark = marks[i] >> 63
			continue
		}
		inside := quoting.Inside(word)
		opening, closing := word&inside, word&^inside
		afterMark, afterClosing = afterMark|marks[i]<<1, afterClosing|closing<<1
		if rest := length - 64*i; rest < 64 {
			afterClosing &^= 1 << rest
		}
		misplaced |= opening&^(afterMark|afterClosing) | afterClosing&^(marks[i]|opening)
		doubled, quotedBreaks = doubled|opening&afterClosing, quotedBreaks|breaks[i]&inside
		afterMark, afterClosing = marks[i]>>63, closing>>63
		breaks[i], marks[i] = breaks[i]&^inside, marks[i]&^inside
	}
	o.hasQuotes, o.hasDoubledQuotes, o.endsInQuotes = true, doubled != 0, quoting.IsOpen()
	return misplaced == 0 && (doubled == 0 || r.Doubled) && (quotedBreaks == 0 || r.MultiLine)
}

// ended returns the length of the records that have a line end.
func (o *outline) ended() int {
	for i := len(o.breaks) - 1; i >= 0; i-- {
		if o.breaks[i] != 0 {
			return 64*i + bits.Len64(o.breaks[i])
		}
	}
	return 0
}

// isPadded reports whether a field may start or end with white space.
func (o *outline) isPadded(a *vector.Arena, text []byte, separator byte) bool {
	if len(text) > 0 && (isBlank(text[:1]) || isBlank(text[len(text)-1:])) {
		return true
	}
	blanks := vector.Make[uint64](a, len(o.marks))
	var touching uint64
	for _, blank := range []byte(" \t") {
		if blank == separator || !has(text, blank) {
			continue
		}
		kernel.MatchBits(blanks, text, blank)
		var lastMarks, lastBlanks uint64
		for i, marks := range o.marks {
			touching |= blanks[i]&(marks<<1|lastMarks>>63) | marks&(blanks[i]<<1|lastBlanks>>63)
			lastMarks, lastBlanks = marks, blanks[i]
		}
	}
	return touching != 0
}

func (r *Rules) splitRegular(a *vector.Arena, text []byte, o outline) *Grid {
	g := &Grid{rules: r, Text: text, hasQuotes: o.hasQuotes}
	hasEscapes := o.hasDoubledQuotes || o.hasQuotes && has(text, r.Escape)
	isTidy := !hasEscapes && (!r.TrimLeading && !r.TrimTrailing || !o.isPadded(a, text, r.Separator[0]))
	if width := g.takeUniformRows(a, o); width > 0 {
		if isTidy {
			g.tidyWidth = width
		}
		return g
	}
	lines := positions(a, o.breaks)
	g.Records, g.firsts = vector.Make[vector.Span](a, len(lines)+1)[:0], vector.Zeroed[int32](a, len(lines)+2)[:1]
	// A break that ends no record, as the second byte of \r\n does not, is taken from the marks.
	record, word, before := int32(0), int32(0), 0
	for _, at := range lines {
		for ; word < at/64; word++ {
			before += bits.OnesCount64(o.marks[word])
		}
		bit := uint64(1) << (at & 63)
		fields := int32(before + bits.OnesCount64(o.marks[word]&(bit-1)) + 1)
		if fields == g.firsts[len(g.Records)]+1 && (at > 0 && string(text[at-1:at+1]) == "\r\n" || r.isNoRecord(text[record:at])) {
			o.marks[word] &^= bit
		} else {
			g.Records, g.firsts = append(g.Records, vector.Span{Offset: record, Len: at - record}), append(g.firsts, fields)
		}
		record = at + 1
	}
	if g.ends = positions(a, o.marks); int(record) < len(text) {
		g.ends = g.endRecord(g.ends, record, int32(len(text)))
	}
	if isTidy {
		g.tidyWidth = g.commonWidth()
	}
	return g
}

// takeUniformRows returns the width of the rows if each has the same, above one, and a line end of one byte.
// Every so many marks is then a break, and nothing needs counting. Otherwise it returns zero.
func (g *Grid) takeUniformRows(a *vector.Arena, o outline) (width int) {
	rows, marks := 0, 0
	for i, word := range o.breaks {
		if rows == 0 && word != 0 {
			width = marks + bits.OnesCount64(o.marks[i]&(word^(word-1)))
		}
		rows, marks = rows+bits.OnesCount64(word), marks+bits.OnesCount64(o.marks[i])
	}
	if width < 2 || marks != rows*width || o.ended() < len(g.Text) {
		return 0
	}
	ends, records, firsts, start := positions(a, o.marks), vector.Make[vector.Span](a, rows), vector.Make[int32](a, rows+1), int32(0)
	for row := range records {
		end := ends[(row+1)*width-1]
		if o.breaks[end>>6]>>(end&63)&1 == 0 {
			return 0
		}
		records[row], firsts[row], start = vector.Span{Offset: start, Len: end - start}, int32(row*width), end+1
	}
	firsts[rows], g.ends, g.Records, g.firsts = int32(marks), ends, records, firsts
	return width
}

// commonWidth returns the number of fields that every row has, or zero.
func (g *Grid) commonWidth() int {
	width := int32(len(g.ends) / max(len(g.Records), 1))
	for row, first := range g.firsts {
		if first != int32(row)*width {
			return 0
		}
	}
	return int(width)
}

// positions returns those of a bitmap's set bits, with room for one more.
func positions(a *vector.Arena, bitmap []uint64) []int32 {
	out := vector.Make[int32](a, 64*len(bitmap)+1)
	return out[:kernel.SetBits(out, bitmap)]
}
