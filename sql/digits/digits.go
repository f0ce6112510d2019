// Package digits reads decimal digits eight at a time.
//
// A loop over single bytes ends at a different place for each number, which the processor cannot
// predict. A word holds eight bytes of text, the first in its lowest place, and needs no loop.
package digits

import "math/bits"

const (
	ones = 0x0101010101010101
	tops = 0x80 * ones
	// Zeros is the word of eight zero digits.
	Zeros = '0' * ones
)

// PowersOfTen has all that fit an int64.
var PowersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// Word returns the first eight bytes of text, which must have them.
func Word(text string) uint64 {
	_ = text[7] // One check of the bounds lets the compiler make one load.
	return uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[3])<<24 |
		uint64(text[4])<<32 | uint64(text[5])<<40 | uint64(text[6])<<48 | uint64(text[7])<<56
}

func halfWord(text string) uint64 {
	_ = text[3]
	return uint64(uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24)
}

// InWord counts the digits that a word starts with.
func InWord(word uint64) int {
	// Adding 0x76 sets the top bit of a byte above nine. What carries over spoils only later bytes.
	values := word ^ Zeros
	return bits.TrailingZeros64((values+0x76*ones|values)&tops) / 8
}

// Leading counts the digits that text starts with, and returns the number that they spell if it has at most 18.
func Leading(text string) (value int64, count int) {
	for rest := text; rest != ""; rest = rest[8:] {
		var word uint64
		switch n := uint(len(rest)); { // Short text is read in pieces that overlap.
		case n >= 8:
			word = Word(rest)
		case n >= 4:
			word = halfWord(rest) | halfWord(rest[n-4:])<<(8*(n-4)&63)
		default:
			word = uint64(rest[0]) | uint64(rest[n/2])<<(8*(n/2)&63) | uint64(rest[n-1])<<(8*(n-1)&63)
		}
		found := InWord(word)
		value, count = value*PowersOfTen[found]+Spell((word^Zeros)<<uint(64-8*found)), count+found
		if found < 8 {
			break
		}
	}
	return value, count
}

// Pairs takes a word whose bytes are values up to nine, and makes each the number that it spells with the next.
func Pairs(values uint64) uint64 { return values*10 + values>>8 }

// Spell returns the number that a word of eight values up to nine spells.
func Spell(values uint64) int64 {
	fours := (Pairs(values) & 0x00FF00FF00FF00FF) * (100<<16 + 1) >> 16
	return int64((fours & 0x0000FFFF0000FFFF) * (10000<<32 + 1) >> 32)
}
