package guess

import (
	"encoding/binary"

	"github.com/emberhouse/emberhouse/sql/digits"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// The functions here take the cells of a column, as spans of one text, and go as far as those are plain numbers:
// digits, perhaps with a minus before them and a point among them. They read whole words, which may reach
// past a cell, so they also stop near the text's end. The caller deals with the cell at which they stop.

func wordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// ReadNumbers returns how many cells it read. For each, it stores the number that all its digits spell, and how
// many of them follow the point. It stops at a number that is further from zero than greatest, and at minus zero.
func ReadNumbers(unscaled []int64, scales []uint8, text []byte, spans []vector.Span, point byte, greatest int64) int {
	unscaled, scales = unscaled[:len(spans)], scales[:len(spans)]
	for row, span := range spans {
		at, end := int(span.Offset), int(span.End())
		if uint32(span.Len-1) >= types.MaxInt64Precision || end+8 > len(text) {
			return row
		}
		var sign, value int64
		if text[at] == '-' {
			sign = -1
		}
		for at, scales[row] = at-int(sign), 0; ; {
			word := wordAt(text, at)
			count := min(digits.InWord(word), end-at)
			if count > 0 {
				value = value*digits.PowersOfTen[count] + digits.Spell((word^digits.Zeros)<<(uint(-8*count)&63))
			}
			if at += count; at == end && count > 0 {
				break
			} else if count < 8 {
				if at+1 >= end || text[at] != point || scales[row] != 0 {
					return row
				}
				at, scales[row] = at+1, uint8(end-at-1)
			}
		}
		if unscaled[row] = (value ^ sign) - sign; uint64(value+sign) > uint64(greatest+sign) {
			return row
		}
	}
	return len(spans)
}

// Limits bound the digits of a number: before its point, after it, and in all.
type Limits struct{ Whole, Scale, Total int }

// SkipNumbers counts the cells that are empty, or are within limits and have no needless zero in front.
func SkipNumbers(text []byte, spans []vector.Span, point byte, limits Limits) int {
	for row, span := range spans {
		at, end := int(span.Offset), int(span.End())
		if span.Len <= 0 {
			continue
		} else if end+8 > len(text) {
			return row
		}
		if text[at] == '-' {
			at++
		}
		whole := countDigits(text, at, end)
		if uint(whole-1) >= uint(limits.Whole) || text[at] == '0' && whole > 1 {
			return row
		}
		if at += whole; at == end {
			continue
		}
		if scale := end - at - 1; text[at] != point || uint(scale-1) >= uint(limits.Scale) || whole+scale > limits.Total || countDigits(text, at+1, end) < scale {
			return row
		}
	}
	return len(spans)
}

// countDigits counts the digits that text[start:end] starts with.
func countDigits(text []byte, start, end int) int {
	for at := start; ; at += 8 {
		if found := digits.InWord(binary.LittleEndian.Uint64(text[at:])); found < 8 || at+8 >= end {
			return min(at+found, end) - start
		}
	}
}
