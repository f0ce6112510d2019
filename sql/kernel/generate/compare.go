package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The predicates of AVX-512's comparisons.
const (
	isEqual       = U8(0)
	isLess        = U8(1)
	isLessOrEqual = U8(2)
)

// test writes a mask from an AVX2 comparison, which sets every bit of a lane that matches.
func test(w width, matches func(at row) VecVirtual, finish func(lanes, ones, out Op)) {
	out, ones, narrower := slice("out", 1), avx2.constant(1, 1), newNarrower(w, 1)
	loop(avx2.bytes, func(at row) {
		result := narrower.narrow(1, at, matches)
		finish(ones, result, result)
		VMOVDQU(result, out.at(at))
	})
}

// testWide writes a mask from an AVX-512 comparison, which sets a bit for each lane that matches.
func testWide(w width, matches func(at row, bits Op)) {
	out, ones := slice("out", 1), avx512.constant(1, 1)
	var gather func(at row, rows int) Op
	gather = func(at row, rows int) Op {
		bits := K()
		if rows == avx512.lanes(w) {
			matches(at, bits)
			return bits
		}
		low, high := gather(at, rows/2), gather(at.plus(rows/2), rows/2)
		pick(width(rows/16), KUNPCKBW, KUNPCKWD, KUNPCKDQ)(low, high, bits)
		return bits
	}
	loop(blockRows, func(at row) { VMOVDQU64(avx512.apply(ternary(VMOVDQU8_Z), ones, gather(at, blockRows)), out.at(at)) })
}

func (s isa) greater(w width, a, b Op) VecVirtual {
	return s.apply(pick(w, VPCMPGTB, VPCMPGTW, VPCMPGTD, VPCMPGTQ), b, a)
}

// inRange tests value-x <= y, unsigned.
func inRange(s isa, w width) {
	values, low, span := slice("a", w), s.broadcast(w, argument("x")), s.broadcast(w, argument("y"))
	if s == avx512 {
		testWide(w, func(at row, bits Op) {
			pick(w, VPCMPUB, VPCMPUW, VPCMPUD, VPCMPUQ)(isLessOrEqual, span, s.subtract(w, s.load(values.at(at)), low), bits)
		})
		return
	}
	// AVX2 compares only signed lanes, so both sides have their sign flipped.
	sign := s.constant(w, 1<<(w.bits()-1))
	low, span = s.xor(sign, low), s.xor(sign, span)
	test(w, func(at row) VecVirtual { return s.greater(w, s.subtract(w, s.load(values.at(at)), low), span) }, VPANDN)
}

func less(s isa, w width) {
	comparePairs(s, w, isLess, pick(w, VPCMPGTB, VPCMPGTW, VPCMPGTD, VPCMPGTQ))
}

func equal(s isa, w width) {
	comparePairs(s, w, isEqual, pick(w, VPCMPEQB, VPCMPEQW, VPCMPEQD, VPCMPEQQ))
}

func comparePairs(s isa, w width, predicate U8, instruction func(...Op)) {
	a, b := slice("a", w), slice("b", w)
	if s == avx512 {
		testWide(w, func(at row, bits Op) {
			pick(w, VPCMPB, VPCMPW, VPCMPD, VPCMPQ)(predicate, b.at(at), s.load(a.at(at)), bits)
		})
		return
	}
	test(w, func(at row) VecVirtual { return s.apply(instruction, a.at(at), s.load(b.at(at))) }, VPAND)
}

// testBits tests bit value-x of the bitmap b, which has y bits.
func testBits(s isa, w width) {
	values, bitmap, base, size := slice("a", w), argument("b"), argument("x"), argument("y")
	if s == avx512 {
		testBitsWide(values, bitmap, s.broadcast(8, base), s.broadcast(8, size))
		return
	}
	out := slice("out", 1)
	loop(1, func(at row) {
		bit, inside, word := loadSigned(values.at(at), w), zeroed(), GP64()
		SUBQ(base, bit)
		CMPQ(bit, size)
		CMOVQCC(inside, bit)
		SETCS(inside.As8())
		MOVQ(bit, word)
		SHRQ(U8(6), word)
		SHRXQ(bit, Mem{Base: bitmap, Index: word, Scale: 8}, word)
		ANDL(inside.As32(), word.As32())
		MOVB(word.As8(), out.at(at))
	})
}

func testBitsWide(values column, bitmap Register, base, size VecVirtual) {
	s := avx512
	one := s.constant(8, 1)
	testWide(8, func(at row, bits Op) {
		positions, inside, words := s.subtract(8, s.widen(values.at(at), values.w, 8), base), K(), s.xor(one, one)
		VPCMPUQ(isLess, size, positions, inside)
		VPGATHERQQ(Mem{Base: bitmap, Index: s.apply(VPSRLQ, U8(6), positions), Scale: 8}, inside, words)
		VPTESTMQ(s.apply(VPROLVQ, positions, one), words, bits)
	})
}

// findPair returns the first row at which a holds the byte x and b holds y, or -1.
func findPair(s isa) {
	a, b := slice("a", 1), slice("b", 1)
	first, second := s.broadcast(1, argument("x")), s.broadcast(1, argument("y"))
	rows, at, found := Load(Param("rows"), GP64()), row{index: zeroed()}, GP64()
	again, hit, done := newLabel("loop"), newLabel("hit"), newLabel("done")
	last, rest := GP64(), GP64()
	LEAQ(Mem{Base: rows, Disp: -s.bytes}, last)
	Label(again)
	if s == avx512 {
		// Masked loads stop at the end of the text.
		bits := K()
		MOVQ(rows, rest)
		SUBQ(at.index, rest)
		MOVL(U32(s.bytes), found.As32())
		CMPQ(rest, found)
		CMOVQHI(found, rest)
		MOVQ(I32(-1), found)
		BZHIQ(rest, found, found)
		KMOVQ(found, bits)
		matches := K()
		VPCMPEQB(a.at(at), first, bits, matches)
		VPCMPEQB(b.at(at), second, bits, bits)
		KANDQ(matches, bits, bits)
		KMOVQ(bits, found)
	} else {
		// The last load overlaps the one before it.
		CMPQ(at.index, last)
		CMOVQGT(last, at.index)
		VPMOVMSKB(s.and(s.apply(VPCMPEQB, a.at(at), first), s.apply(VPCMPEQB, b.at(at), second)), found.As32())
	}
	TZCNTQ(found, found)
	JCC(LabelRef(hit))
	ADDQ(U8(s.bytes), at.index)
	CMPQ(at.index, rows)
	JB(LabelRef(again))
	MOVQ(I32(-1), found)
	JMP(LabelRef(done))
	Label(hit)
	ADDQ(at.index, found)
	Label(done)
	Store(found, Return("first"))
}

// matchBits sets a bit of out for each byte that equals x.
func matchBits(s isa) {
	wanted := s.broadcast(1, argument("x"))
	bitsWhereEqual(s, func(text Mem) (a Op, b VecVirtual) { return text, wanted })
}

// matchStringStops flips the bit that puts a quote right after the control characters.
func matchStringStops(s isa) {
	flip, last, backslash, zero := s.constant(1, 2), s.constant(1, '"'^2), s.constant(1, '\\'), s.constant(1, 0)
	bitsWhereEqual(s, func(at Mem) (a Op, b VecVirtual) {
		text := s.load(at)
		return zero, s.apply(VPMINUB, s.apply(VPSUBUSB, last, s.xor(flip, text)), s.xor(backslash, text))
	})
}

// bitsWhereEqual writes a bit for each byte of the input, which is set where the two operands made of it are equal.
func bitsWhereEqual(s isa, operands func(text Mem) (a Op, b VecVirtual)) {
	text, out := slice("a", 1), argument("out")
	loop(blockRows, func(at row) {
		for offset := 0; offset < blockRows; offset += s.bytes {
			a, b := operands(text.at(at.plus(offset)))
			if s == avx512 {
				matches := K()
				VPCMPB(isEqual, a, b, matches)
				KMOVQ(matches, Mem{Base: out})
				continue
			}
			matches := GP32()
			VPMOVMSKB(s.apply(VPCMPEQB, a, b), matches)
			MOVL(matches, Mem{Base: out, Disp: offset / 8})
		}
		ADDQ(U8(blockRows/8), out)
	})
}
