package stream

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/emberhouse/emberhouse/sql/kernel"
)

// The kinds of run in version 2, as the top two bits of the header.
const (
	shortRepeatRun = iota
	directRun
	patchedBaseRun
	deltaRun
)

// widths are the numbers of bits that a header's five can stand for.
var widths = [32]int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64}

// widthCode returns the code of the least width that has some number of bits.
func widthCode(bits int) int {
	code, _ := slices.BinarySearch(widths[:], bits)
	return code
}

// Sign says whether a stream's integers may be negative, and so are stored in zigzag form.
type Sign bool

// The signs.
const (
	Signed   Sign = true
	Unsigned Sign = false
)

func (s Sign) decode(stored uint64) int64 {
	if s == Signed {
		return kernel.FromZigzag(stored)
	}
	return int64(stored)
}

type integers struct {
	*Reader
	sign Sign
}

// NewIntegersV1 reads the runs of integers of Hive 0.11.
func NewIntegersV1(source *Reader, sign Sign) *Runs[int64] {
	return &Runs[int64]{source: source, decode: integers{source, sign}.runV1}
}

// NewIntegersV2 reads the runs of integers of Hive 0.12 and later.
func NewIntegersV2(source *Reader, sign Sign) *Runs[int64] {
	return &Runs[int64]{source: source, decode: integers{source, sign}.runV2}
}

func (r integers) runV1(out []int64) int {
	header := int(int8(r.byte()))
	if header < 0 {
		for i := range -header {
			out[i] = r.sign.decode(r.varint())
		}
		return -header
	}
	step := int64(int8(r.byte()))
	fillSteps(out[:header+minRepeat], r.sign.decode(r.varint()), step)
	return header + minRepeat
}

// ascending counts from zero.
var ascending = func() (numbers [maxRun]int64) {
	for i := range numbers {
		numbers[i] = int64(i)
	}
	return numbers
}()

func fillSteps(out []int64, first, step int64) { kernel.Affine(out, ascending[:len(out)], step, first) }

func (r integers) runV2(out []int64) int {
	header := r.byte()
	if header>>6 == shortRepeatRun {
		n := header&7 + minRepeat
		value, first := r.sign.decode(r.bigEndian(header>>3&7+1)), (*[7 + minRepeat]int64)(out)
		*first = [...]int64{value, value, value, value, value, value, value, value, value, value} // Spares a branch on n.
		return n
	}
	code, out := header>>1&31, out[:header&1<<8+r.byte()+1]
	switch kind := header >> 6; {
	case kind == directRun && len(out)*widths[code] <= 64:
		r.directWord(out, widths[code])
	case kind == directRun:
		if r.unpack(out, widths[code]); r.sign == Signed {
			kernel.Unzigzag(out)
		}
	case kind == patchedBaseRun:
		r.patchedBase(out, widths[code])
	default:
		r.deltas(out, code)
	}
	return len(out)
}

// directWord reads a run that fits one word, as those between the short repeats of Java's writer mostly do.
func (r integers) directWord(out []int64, width int) {
	word, mask := binary.BigEndian.Uint64(r.take((len(out)*width + 7) / 8)[:8]), ^uint64(0)>>(64-width)
	for i := range out {
		word = bits.RotateLeft64(word, width)
		out[i] = r.sign.decode(word & mask)
	}
}

func (r integers) bigEndian(size int) uint64 {
	return binary.BigEndian.Uint64(r.take(size)[:8]) >> (64 - 8*size)
}

// patchedBase reads offsets from a base. The high bits of the few large ones follow as patches.
func (r integers) patchedBase(out []int64, width int) {
	sizes, patching := r.byte(), r.byte()
	baseSize, patchWidth, gapWidth := sizes>>5+1, widths[sizes&31], patching>>5+1
	if patchWidth+gapWidth > 64 {
		r.fail(ErrDamaged)
		return
	}
	base, signBit := int64(r.bigEndian(baseSize)), int64(1)<<(8*baseSize-1)
	if base&signBit != 0 {
		base = -(base &^ signBit)
	}
	r.unpack(out, width)
	var patches [31]int64
	r.unpack(patches[:patching&31], widths[widthCode(patchWidth+gapWidth)])
	at := uint64(0)
	for _, patch := range patches[:patching&31] {
		if at += uint64(patch) >> patchWidth; at >= uint64(len(out)) {
			r.fail(ErrDamaged)
			return
		}
		out[at] |= patch & (1<<patchWidth - 1) << width
	}
	kernel.Affine(out, out, 1, base)
}

// deltas reads a first value and a first step, then the sizes of the other steps unless all are the same.
func (r integers) deltas(out []int64, code int) {
	first := r.sign.decode(r.varint())
	step := kernel.FromZigzag(r.varint())
	if code == 0 || len(out) < 2 {
		fillSteps(out, first, step)
		return
	}
	out[0], out[1] = first, first+step
	rest := out[2:]
	if r.unpack(rest, widths[code]); step < 0 {
		kernel.Affine(rest, rest, -1, 0)
	}
	kernel.RunningSum(rest, out[1], 0)
}

// unpack reads integers that are packed end to end, most significant bit first.
func (r integers) unpack(out []int64, width int) {
	if len(out) > 0 {
		kernel.UnpackBigEndian(out, r.take((len(out)*width+7)/8), width)
	}
}
