package kernel

import "encoding/binary"

// InRange sets out[i] to low <= values[i] <= high. It needs low <= high.
func InRange[T Int](out []bool, values []T, low, high T) {
	out = out[:len(values)]
	span := uint64(high) - uint64(low)
	in := &operands{out: start(out), a: start(values), x: int64(low), y: int64(span)}
	for i := active.inRange[width[T]()].run(len(values), in); i < len(values); i++ {
		out[i] = uint64(values[i])-uint64(low) <= span
	}
}

// Less sets out[i] to a[i] < b[i].
func Less[T Int](out []bool, a, b []T) {
	for i := pairwise(active.less[width[T]()], out, a, b); i < len(a); i++ {
		out[i] = a[i] < b[i]
	}
}

// Equal sets out[i] to a[i] == b[i].
func Equal[T Int](out []bool, a, b []T) {
	for i := pairwise(active.equal[width[T]()], out, a, b); i < len(a); i++ {
		out[i] = a[i] == b[i]
	}
}

// TestBits sets out[i] to whether bit values[i]-base of bitmap is set, and to false outside it.
func TestBits[T Int](out []bool, values []T, base int64, bitmap []uint64) {
	out = out[:len(values)]
	if len(bitmap) == 0 {
		clear(out)
		return
	}
	size := uint64(len(bitmap)) * 64
	in := &operands{out: start(out), a: start(values), b: start(bitmap), x: base, y: int64(size)}
	for i := active.testBits[width[T]()].run(len(values), in); i < len(values); i++ {
		bit := uint64(int64(values[i]) - base)
		out[i] = bit < size && bitmap[bit/64]>>(bit%64)&1 != 0
	}
}

// gatherTops, times a word that has only the top bits of its bytes, puts those in the product's top byte.
const gatherTops = 0x0002040810204081

// MatchBits sets bit i of a bitmap to whether text[i] is c, and clears the rest of the last word.
func MatchBits(bitmap []uint64, text []byte, c byte) {
	const ones, lows = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F
	bitmap = bitmap[:(len(text)+63)/64]
	i := active.matchBits.run(len(text), &operands{out: start(bitmap), a: start(text), x: int64(c)})
	clear(bitmap[i/64:])
	for ; i+8 <= len(text); i += 8 {
		// The sum sets the top bit of each byte that differs.
		differences := binary.LittleEndian.Uint64(text[i:]) ^ ones*uint64(c)
		bitmap[i/64] |= ^(differences&lows + lows | differences | lows) * gatherTops >> 56 << (i % 64)
	}
	for ; i < len(text); i++ {
		if text[i] == c {
			bitmap[i/64] |= 1 << (i % 64)
		}
	}
}

// MatchStringStops is [MatchBits] for the bytes that JSON does not hold as they are within a string:
// quotes, backslashes and control characters.
func MatchStringStops(bitmap []uint64, text []byte) {
	const ones, lows = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F
	bitmap = bitmap[:(len(text)+63)/64]
	i := active.matchStringStops.run(len(text), &operands{out: start(bitmap), a: start(text)})
	clear(bitmap[i/64:])
	for ; i+8 <= len(text); i += 8 {
		// With one bit flipped, a quote comes right after the control characters.
		// Each sum sets the top bit of a byte that is past those, or is no backslash.
		word := binary.LittleEndian.Uint64(text[i:])
		plain := ((word^ones*2)&lows+ones*(0x80-'!'))&((word^ones*'\\')&lows+lows) | word
		bitmap[i/64] |= ^(plain | lows) * gatherTops >> 56 << (i % 64)
	}
	for ; i < len(text); i++ {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			bitmap[i/64] |= 1 << (i % 64)
		}
	}
}

// pairwise runs a routine of two inputs, and returns how many rows it did.
func pairwise[Out, In any](r routine, out []Out, a, b []In) int {
	return r.run(len(a), &operands{out: start(out[:len(a)]), a: start(a), b: start(b[:len(a)])})
}
