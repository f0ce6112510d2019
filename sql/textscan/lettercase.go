package textscan

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/vector"
)

// ChangeCase returns v with the case of the 26 ASCII letters from first flipped. A string that has
// other characters is then replaced by what otherwise makes of it.
func ChangeCase(a *vector.Arena, v *vector.Vector, first byte, otherwise func(dst []byte, s string) []byte) *vector.Vector {
	out := vector.Clone(a, vector.Flatten(a, v))
	texts := vector.ReadStrings(a, out)
	flipBytes(texts.Heap, first)
	for i := range texts.Views {
		view := &texts.Views[i]
		rest, flipped := view.Rest, flip(view.Rest, first)
		if view.IsInline() {
			rest = flipped
		}
		view.Prefix, view.Rest = uint32(flip(uint64(view.Prefix), first)), rest
	}
	var changed []byte
	for row, isOther := range NotASCII(a, texts) {
		if isOther {
			changed = otherwise(changed[:0], texts.At(row))
			texts.Views[row] = vector.ViewOf(vector.AsString(changed), len(out.Heap))
			out.Heap = appendKeeping(a, out.Heap, changed)
		}
	}
	return out
}

// appendKeeping is append in an arena. Unlike [vector.Extend], it leaves an outgrown heap readable.
func appendKeeping(a *vector.Arena, heap, text []byte) []byte {
	if size := len(heap) + len(text); size > cap(heap) {
		heap = append(vector.Make[byte](a, 2*size)[:0], heap...)
	}
	return append(heap, text...)
}

// flip works on eight bytes at a time. Adding to seven bits sets the eighth exactly when they have
// reached a bound, and that bit moved down two places is the one that tells the cases apart.
func flip(word uint64, first byte) uint64 {
	low := word &^ highBits
	reachesFirst, passesLast := low+ones*uint64(0x80-first), low+ones*uint64(0x80-first-26)
	return word ^ (reachesFirst&^passesLast&^word&highBits)>>2
}

func flipBytes(text []byte, first byte) {
	for ; len(text) >= 8; text = text[8:] {
		binary.LittleEndian.PutUint64(text, flip(binary.LittleEndian.Uint64(text), first))
	}
	for i, c := range text {
		text[i] = byte(flip(uint64(c), first))
	}
}

// AppendMapped appends s with each character changed. Those of ASCII are left as they are.
func AppendMapped(dst []byte, s string, change func(rune) rune) []byte {
	for _, c := range s {
		if c < utf8.RuneSelf {
			dst = append(dst, byte(c))
		} else {
			dst = utf8.AppendRune(dst, change(c))
		}
	}
	return dst
}
