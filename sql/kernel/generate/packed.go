package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// onlyWide leaves AVX2, which cannot move bytes across a whole register, to the Go loop.
func onlyWide(body func(isa)) func(isa, string) string {
	return func(s isa, name string) string {
		if s == avx2 {
			return "nil"
		}
		return single(body)(s, name)
	}
}

// halveAndFlip undoes the zigzag form, given lanes of zeros and of ones.
func (s isa) halveAndFlip(w width, stored, zero, one VecVirtual) VecVirtual {
	return s.xor(s.subtract(w, zero, s.and(stored, one)), s.apply(pick(w, nil, nil, VPSRLD, VPSRLQ), U8(1), stored))
}

func unzigzag(s isa) {
	values, one, zero := slice("out", 8), s.constant(8, 1), s.constant(8, 0)
	loop(s.lanes(8), func(at row) { s.move(s.halveAndFlip(8, s.load(values.at(at)), zero, one), values.at(at)) })
}

// unpackBigEndian loads each lane with the eight bytes from its value's first, in reverse. The values have x bits.
func unpackBigEndian(s isa) {
	out, packed, bits := slice("out", 8), argument("a"), argument("x")
	size := s.broadcast(8, bits)
	firstBits := s.apply(VPMULLQ, size, s.apply(VPMOVZXBQ, ascendingBytes))
	firstBytes := s.apply(VPMULLQ, s.constant(1, 1), s.apply(VPSRLQ, U8(3), firstBits))
	sources := s.add(1, firstBytes, s.constant(8, 0x0001020304050607))
	up, down := s.and(firstBits, s.constant(8, 7)), s.subtract(8, s.constant(8, 64), size)
	loop(s.lanes(8), func(at row) {
		s.move(s.apply(VPSRLVQ, down, s.apply(VPSLLVQ, up, s.apply(VPERMB, Mem{Base: packed}, sources))), out.at(at))
		ADDQ(bits, packed)
	})
}

func varintsEntry(s isa, name string) string {
	return list("byWidth", widths, func(w width) string {
		if s == avx2 || w < 4 {
			return "nil"
		}
		return emit(fmt.Sprint(name, w.bits(), s.name), func() { varints(s, w) })
	})
}

// varints decodes a register of values from each 64 bytes, for as long as there is room for them, those bytes end
// within x, and none is longer than a lane. It returns the numbers of values and of bytes.
func varints(s isa, w width) {
	out, data, size, room := slice("out", w), slice("a", 1), argument("x"), Load(Param("rows"), GP64())
	ascending, lastLane := s.load(ascendingBytes), GP64()
	lanes := s.and(s.apply(VPSRLW, U8(pick[int](w, 0, 1, 2, 3)), ascending), s.constant(1, uint64(s.lanes(w)-1)))
	places, earlier := s.and(ascending, s.constant(1, uint64(w-1))), s.subtract(1, lanes, s.constant(1, 1))
	notFirst, one, zero := K(), s.constant(w, 1), s.constant(w, 0)
	VPTESTMB(lanes, lanes, notFirst)
	oneAfter, join := s.constant(1, 1), s.newGroupJoiner(w)
	MOVQ(U32(1<<(s.lanes(w)-1)), lastLane)
	count, used, again, done := zeroed(), zeroed(), newLabel("loop"), newLabel("done")
	SUBQ(U8(s.bytes), size)
	Label(again)
	CMPQ(used, size)
	JG(LabelRef(done))
	bytes := s.load(data.at(row{index: used}))
	isEnd, last := varintEnds(w, bytes, lastLane, done)
	ends := s.apply(ternary(VPCOMPRESSB_Z), ascending, isEnd)
	starts := s.vector()
	VPADDB_Z(s.apply(VPERMB, ends, earlier), oneAfter, notFirst, starts)
	sources, isPart, groups := s.add(1, starts, places), K(), s.vector()
	VPCMPUB(isLessOrEqual, s.apply(VPERMB, ends, lanes), sources, isPart)
	VPERMB_Z(bytes, sources, isPart, groups)
	s.move(s.halveAndFlip(w, join(groups), zero, one), out.at(row{index: count}))
	LEAQ(Mem{Base: used, Index: last, Scale: 1, Disp: 1}, used)
	ADDQ(U8(s.lanes(w)), count)
	CMPQ(count, room)
	JB(LabelRef(again))
	Label(done)
	Store(count, Return("first"))
	Store(used, Return("second"))
}

// varintEnds marks the bytes that end a varint, and finds the end of the last lane's. It jumps away if one is too long.
func varintEnds(w width, bytes VecVirtual, lastLane Register, tooLong string) (isEnd OpmaskVirtual, last GPVirtual) {
	isEnd, last = K(), GP64()
	goOn, ends, shifted := GP64(), GP64(), GP64()
	VPMOVB2M(bytes, isEnd)
	KMOVQ(isEnd, goOn)
	KNOTQ(isEnd, isEnd)
	MOVQ(goOn, ends)
	NOTQ(ends)
	PDEPQ(ends, lastLane, last)
	TZCNTQ(last, last)
	for run := 1; run < int(w); run *= 2 { // This leaves a bit where a lane's worth of bytes all go on.
		MOVQ(goOn, shifted)
		SHRQ(U8(run), shifted)
		ANDQ(shifted, goOn)
	}
	BZHIQ(last, goOn, goOn)
	JNZ(LabelRef(tooLong))
	return isEnd, last
}

// newGroupJoiner returns what makes one number of the low seven bits of each of a lane's bytes.
func (s isa) newGroupJoiner(w width) func(VecVirtual) VecVirtual {
	sevenBits, byteFactors, pairFactors := s.constant(1, 0x7F), s.constant(2, 1<<15|1), s.constant(4, 1<<30|1)
	lowHalf := s.constant(8, 1<<32-1)
	return func(groups VecVirtual) VecVirtual {
		fours := s.apply(VPMADDWD, pairFactors, s.apply(VPMADDUBSW, s.and(groups, sevenBits), byteFactors))
		if w == 4 {
			return fours
		}
		return s.xor(s.and(fours, lowHalf), s.apply(VPSLLQ, U8(28), s.apply(VPSRLQ, U8(32), fours)))
	}
}
