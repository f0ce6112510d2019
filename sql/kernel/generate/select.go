package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// setBits has the positions of the set bits of each byte, in eight bytes.
var setBits = table("setBits", 256*8, func(i int) int {
	mask := uint8(i / 8)
	for range i % 8 {
		mask &= mask - 1
	}
	return bits.TrailingZeros8(mask) % 8
})

var ascendingBytes = table("ascendingBytes", 64, func(i int) int { return i })

// selectLanes walks the mask b a group of lanes at a time. It calls keep with a bit for each lane,
// and the place of the chosen ones in the dense column.
func selectLanes(s isa, dense column, lanes int, keep func(at row, bits GPVirtual, place Mem)) {
	mask, count := slice("b", 1), zeroed()
	loop(s.bytes, func(at row) {
		all, signs := GP64(), s.apply(VPSLLW, U8(7), s.load(mask.at(at)))
		if s == avx512 {
			register := K()
			VPMOVB2M(signs, register)
			KMOVQ(register, all)
		} else {
			VPMOVMSKB(signs, all.As32())
		}
		for offset := 0; offset < s.bytes; offset += lanes {
			bits := GP64()
			MOVQ(all, bits)
			if lanes < s.bytes {
				SHRQ(U8(lanes), all)
				ANDL(U32(1<<lanes-1), bits.As32())
			}
			keep(at.plus(offset), bits, dense.at(row{index: count}))
			POPCNTQ(bits, bits)
			ADDQ(bits, count)
		}
	})
	Store(count, Return("first"))
}

// compressWide compresses in a register, because storing directly is slow on some processors.
func compressWide(w width, lanes VecVirtual, bits GPVirtual, to Mem) {
	chosen := K()
	KMOVQ(bits, chosen)
	VMOVDQU64(compressed(w, lanes, chosen), to)
}

func setBitsTable() func(bits Register) Mem {
	table := GP64()
	LEAQ(setBits, table)
	return func(bits Register) Mem { return Mem{Base: table, Index: bits, Scale: 8} }
}

func rows(s isa) {
	positionsOf, step, first := setBitsTable(), s.constant(4, uint64(s.lanes(4))), s.constant(4, 0)
	if s == avx512 {
		low, high := YMM(), YMM()
		VPMOVZXBD(setBits.Offset(8*0xFF), low)
		VPADDD(s.constant(4, 8).AsY(), low, high)
		VINSERTI64X4(U8(1), high, low.AsZ(), first)
	}
	selectLanes(s, slice("out", 4), s.lanes(4), func(_ row, bits GPVirtual, to Mem) {
		if s == avx512 {
			compressWide(4, first, bits, to)
		} else {
			VMOVDQU(s.add(4, s.apply(VPMOVZXBD, positionsOf(bits)), first), to)
		}
		VPADDD(step, first, first)
	})
}

func compress(s isa, w width) {
	values := slice("a", w)
	if s == avx512 {
		selectLanes(s, slice("out", w), s.lanes(w), func(at row, bits GPVirtual, to Mem) { compressWide(w, s.load(values.at(at)), bits, to) })
		return
	}
	// AVX2 shuffles bytes and doublewords only. A value twice as wide at position p is the pair 2p, 2p+1.
	positionsOf := setBitsTable()
	secondHalf := s.constant(w, 1<<(w.bits()/2))
	selectLanes(s, slice("out", w), min(8, s.lanes(w)), func(at row, bits GPVirtual, to Mem) {
		lanes, order := sized(8*min(int(w), 4)), sized(8*min(int(w), 4))
		switch w {
		case 1:
			VMOVQ(values.at(at), lanes)
			VMOVQ(positionsOf(bits), order)
			VPSHUFB(order, lanes, lanes)
			VMOVQ(lanes, to)
			return
		case 2:
			VMOVQ(positionsOf(bits), order)
			VPUNPCKLBW(order, order, order)
			VPADDB(order, order, order)
			VPADDB(secondHalf.AsX(), order, order)
			VMOVDQU(values.at(at), lanes)
			VPSHUFB(order, lanes, lanes)
		case 4:
			VPMOVZXBD(positionsOf(bits), order)
			VPERMD(values.at(at), order, lanes)
		case 8:
			VPMOVZXBQ(positionsOf(bits), order)
			VPSHUFD(U8(0b10_10_00_00), order, order)
			VPERMD(values.at(at), s.add(4, s.add(4, order, order), secondHalf), lanes)
		}
		VMOVDQU(lanes, to)
	})
}

func expandEntry(s isa, name string) string {
	if s == avx2 {
		return someWidths(s, name, nil, expand)
	}
	return someWidths(s, name, widths, expand)
}

// expand fills with x. Its loads read only the values that they use.
func expand(s isa, w width) {
	out, filler := slice("out", w), s.broadcast(w, argument("x"))
	selectLanes(s, slice("a", w), s.lanes(w), func(at row, bits GPVirtual, from Mem) {
		chosen, lanes := K(), s.vector()
		KMOVQ(bits, chosen)
		s.move(filler, lanes)
		pick(w, VPEXPANDB, VPEXPANDW, VPEXPANDD, VPEXPANDQ)(from, chosen, lanes)
		s.move(lanes, out.at(at))
	})
}

// compressed packs the chosen lanes together. AMD's processors wait for the old contents of the register that this
// overwrites, which would chain one round of a loop to the next, so it is cleared first.
func compressed(w width, lanes, chosen Op) VecVirtual {
	out := avx512.vector()
	VPXORD(out, out, out)
	pick(w, VPCOMPRESSB_Z, VPCOMPRESSW_Z, VPCOMPRESSD_Z, VPCOMPRESSQ_Z)(lanes, chosen, out)
	return out
}

// listSetBits packs the positions within a word as bytes, and widens sixteen at a time.
func listSetBits(s isa) {
	bitmap, out, count := argument("a"), slice("out", 4), zeroed()
	ascending, step, first := s.load(ascendingBytes), s.constant(4, 64), s.constant(4, 0)
	loop(blockRows, func(row) {
		chosen, word, place, again := K(), GP64(), GP64(), newLabel("sixteen")
		MOVQ(Mem{Base: bitmap}, word)
		KMOVQ(word, chosen)
		packed := compressed(1, ascending, chosen)
		MOVQ(count, place)
		POPCNTQ(word, word)
		ADDQ(word, count)
		Label(again)
		VMOVDQU64(s.add(4, s.apply(VPMOVZXBD, packed.AsX()), first), out.at(row{index: place}))
		VALIGND(U8(4), packed, packed, packed)
		ADDQ(U8(16), place)
		CMPQ(place, count)
		JB(LabelRef(again))
		VPADDD(step, first, first)
		ADDQ(U8(8), bitmap)
	})
	Store(count, Return("first"))
}
