// Package textscan works on all the strings of a batch at once.
//
// Strings are short, so a call for each spends most of its time starting and stopping. Those of a batch
// usually lie end to end in their heap, and one pass over that serves many rows.
package textscan

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	// A string that begins within nearBytes of the last one's end is searched with the lookAhead bytes that follow it.
	nearBytes = 256
	lookAhead = 4096

	viewBytes, textInView = 16, 4
	ones                  = 0x0101010101010101
	highBits              = 0x80 * ones
)

// Containing marks the strings that contain a literal.
func Containing(a *vector.Arena, texts vector.Strings, literal string) []bool {
	if literal == "" {
		return StartingWith(a, texts, literal)
	}
	marks := vector.Zeroed[bool](a, len(texts.Views))
	long := texts.Long(a)
	markLong(marks, texts, long, len(literal), func(s string) int { return kernel.Index(s, literal) })
	if len(long) < len(marks) && len(literal) <= vector.MaxInline {
		markShort(marks, texts.Views, literal)
	}
	return marks
}

// NotASCII marks the strings that have a character outside ASCII.
func NotASCII(a *vector.Arena, texts vector.Strings) []bool {
	marks := vector.Make[bool](a, len(texts.Views))[:len(texts.Views)]
	for i := range texts.Views {
		marks[i] = (uint64(texts.Views[i].Prefix)|texts.Views[i].Rest)&highBits != 0
	}
	markLong(marks, texts, texts.Long(a), 1, indexNotASCII)
	return marks
}

// markLong sets the marks of the given long rows, by whether find has a match of that size within them.
func markLong(marks []bool, texts vector.Strings, long []int32, size int, find func(string) int) {
	heap, marks := vector.AsString(texts.Heap), marks[:len(texts.Views)]
	// The last search was of heap[from:to], and its first match begins at found, which is negative if it had none.
	var from, to, found, previousEnd int
	for _, i := range long {
		view := &texts.Views[i]
		start, end := int(view.Rest), int(view.Rest)+int(view.Len)
		if isKnown := start >= from && (start <= found && found > 0 || found < 0 && end <= to); !isKnown {
			if from, to = start, end; uint(start-previousEnd) < nearBytes {
				to = min(end+lookAhead, len(heap))
			}
			if found = find(heap[from:to]); found >= 0 {
				found += from
			}
		}
		marks[i], previousEnd = found >= 0 && found+size <= end, end
	}
}

// markShort searches the views themselves, and keeps the matches that lie within a string.
func markShort(marks []bool, views []vector.View, literal string) {
	all := vector.AsString(memory.Cast[byte](views))
	for at := 0; ; at++ {
		found := kernel.Index(all[at:], literal)
		if found < 0 {
			return
		}
		at += found
		row, start := at/viewBytes, at%viewBytes-textInView
		if view := &views[row]; view.IsInline() && start >= 0 && start+len(literal) <= int(view.Len) {
			marks[row], at = true, (row+1)*viewBytes-1
		}
	}
}

func indexNotASCII(s string) int {
	data, at := vector.AsBytes(s), 0
	for ; at+32 <= len(data); at += 32 {
		block, order := data[at:at+32], binary.LittleEndian
		if (order.Uint64(block)|order.Uint64(block[8:])|order.Uint64(block[16:])|order.Uint64(block[24:]))&highBits != 0 {
			break
		}
	}
	for ; at+8 <= len(data); at += 8 {
		if high := binary.LittleEndian.Uint64(data[at:]) & highBits; high != 0 {
			return at + bits.TrailingZeros64(high)/8
		}
	}
	for ; at < len(data); at++ {
		if data[at] >= utf8.RuneSelf {
			return at
		}
	}
	return -1
}
