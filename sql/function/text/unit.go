package text

import (
	"math/bits"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/digits"
)

// A unit is what places and lengths count.
type unit bool

const (
	inCharacters unit = true
	inBytes      unit = false
)

const highBits = 0x8080808080808080

func isASCII(s string) bool {
	var seen uint64
	if len(s) < 8 {
		for i := range len(s) {
			seen |= uint64(s[i])
		}
		return seen < utf8.RuneSelf
	}
	for seen = digits.Word(s[len(s)-8:]); len(s) > 8; s = s[8:] {
		seen |= digits.Word(s)
	}
	return seen&highBits == 0
}

func (u unit) length(s string) int64 {
	if u == inBytes || isASCII(s) {
		return int64(len(s))
	}
	count := len(s)
	for ; len(s) >= 8; s = s[8:] {
		w := digits.Word(s)
		count -= bits.OnesCount64(w &^ (w << 1) & highBits) // Continuation bytes begin with the bits 10.
	}
	for i := range len(s) {
		if !utf8.RuneStart(s[i]) {
			count--
		}
	}
	return int64(count)
}

// offset returns the number of bytes in the first count units of s, or in all of it if it has fewer.
func (u unit) offset(s string, count int64) int {
	least := int(min(max(count, 0), int64(len(s))))
	if u == inBytes || least == len(s) || isASCII(s[:least]) {
		return least
	}
	for offset := range s {
		if count--; count < 0 {
			return offset
		}
	}
	return len(s)
}

// between returns the units [start, end) of s, counted from zero, as far as it has them.
func (u unit) between(s string, start, end int64) string {
	start = max(start, 0)
	s = s[u.offset(s, start):]
	return s[:u.offset(s, end-start)]
}
