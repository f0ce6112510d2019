package jsontext

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/digits"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
)

const (
	// A window of text holds a way, three words of a number with their point, and one more byte.
	longestWay = 48
	window     = longestWay + 3*8 + 2
	// stretchBytes is the most text whose stops are known at once.
	stretchBytes = 8 << 10
)

// stops marks, in a stretch of text, the bytes at which a string ends or needs a closer look.
type stops struct {
	start, length int
	// bitmap has a spare word, so that one can be loaded from any byte.
	bitmap []uint64
}

// cover moves the stretch to an object, unless that is within it. Objects that lie close together share one.
func (s *stops) cover(text []byte, at, limit int, isDense bool) {
	const usualObject = 1 << 10
	if at >= s.start && min(limit, at+usualObject) <= s.start+s.length {
		return
	}
	s.start, s.length = at, min(stretchBytes, len(text)-at)
	if !isDense {
		s.length = min(s.length, (limit-at+63)&^63)
	}
	s.bitmap = memory.Extend(nil, s.bitmap[:0], s.length/64+2)
	clear(s.bitmap[s.length/64:])
	kernel.MatchStringStops(s.bitmap, text[at:at+s.length])
}

// next returns the first stop from a position that is not before the stretch, or -1 if the stretch has no more.
func (s *stops) next(at int) int {
	const bitsPerLoad = 64 - 8
	for offset := at - s.start; offset < s.length; offset += bitsPerLoad {
		if found := binary.LittleEndian.Uint64(memory.Cast[byte](s.bitmap)[offset>>3:]) >> (offset & 7); found != 0 {
			return s.start + offset + bits.TrailingZeros64(found)
		}
	}
	return -1
}

// takeLikely adds members for as long as each has the key that came last time, and a plain scalar value.
// It returns the last one's column and end.
func (c *Columns) takeLikely(column *Column, text []byte, at int, row int32) (*Column, int) {
	for uint(at)+window < uint(len(text)) {
		likely, ahead := &column.ways[0], (*[window]byte)(text[at:at+window])
		length := len(likely.text)
		if uint(length-1) >= longestWay || !likely.starts(ahead[:16]) || length > 16 && !bytes.Equal(ahead[:length], likely.text) {
			break
		}
		start, end, form := at+length, 0, OtherForm
		switch word := binary.LittleEndian.Uint64(ahead[length:]); {
		case byte(word) == '"':
			if end = c.stops.next(start + 1); end < 0 || text[end] != '"' {
				return column, at
			}
			end++
		case byte(word)-'1' < 9:
			size := length + digits.InWord(word)
			if size == length+8 {
				size += digits.InWord(binary.LittleEndian.Uint64(ahead[length+8:]))
			}
			if form = IntegerForm; ahead[size] == '.' && ahead[size+1]-'0' <= 9 {
				form, size = NumberForm, size+1+digits.InWord(binary.LittleEndian.Uint64(ahead[size+1:]))
			}
			if end = at + size; ahead[size] == ',' || ahead[size] == '}' {
				break
			}
			fallthrough
		default:
			if end, form = checkScalar(text, start); end < 0 {
				return column, at
			}
		}
		column, at = likely.to, end
		c.add(column, Cell{row, int32(start), int32(end)}, form)
	}
	return column, at
}

// checkScalar is [checkLiteral] with the value's form, where the text has room for any of the words.
func checkScalar(text []byte, at int) (end int, form Forms) {
	switch word := text[at : at+5]; {
	case string(word) == "false":
		return at + 5, BooleanForm
	case string(word[:4]) == "true":
		return at + 4, BooleanForm
	case string(word[:4]) == "null":
		return at + 4, 0
	}
	if end = checkNumber(text, at); end < 0 {
		return end, 0
	}
	return end, formOf(text[at:end])
}

// Forms is a set of the sorts of value that matter to a column's type. Null has none.
type Forms uint8

// The forms.
const (
	BooleanForm Forms = 1 << iota
	// IntegerForm is a whole number that surely fits 64 bits, and NumberForm any other.
	IntegerForm
	NumberForm
	OtherForm
)

func formOf(value Value) Forms {
	const mostDigits = 18
	switch value.Kind() {
	case Null:
		return 0
	case Boolean:
		return BooleanForm
	case Number:
		if _, count := digits.Leading(string(value[1:min(len(value), mostDigits)])); count == len(value)-1 {
			return IntegerForm
		}
		return NumberForm
	}
	return OtherForm
}
