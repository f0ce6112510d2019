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

// varints decodes the values that start in one stride after another, for as long as out has room for 64 more, the
// register that a stride starts lies within x bytes, and no value in it is longer than a lane. A constant stride leaves
// the steps independent. It returns the number of values, and of bytes in the strides.
func varints(s isa, w width) {
	const stride = 56
	out, data, size, room := slice("out", w), slice("a", 1), argument("x"), Load(Param("rows"), GP64())
	ascending, decode := s.load(ascendingBytes), s.newVarintDecoder(w)
	count, used, startsFirst, again, more, done := zeroed(), zeroed(), GP64(), newLabel("loop"), newLabel("more"), newLabel("done")
	MOVQ(U32(1), startsFirst)
	SUBQ(U8(s.bytes), size)
	SUBQ(U8(s.bytes), room)
	Label(again)
	CMPQ(used, size)
	JG(LabelRef(done))
	bytes, isStart, place := s.load(data.at(row{index: used})), K(), GP64()
	starts := varintEnds(w, bytes, done)
	LEAQ(Mem{Base: startsFirst, Index: starts, Scale: 2}, starts)
	MOVQ(starts, startsFirst)
	SHRQ(U8(stride), startsFirst)
	ANDQ(U8(1), startsFirst)
	SHLQ(U8(64-stride), starts)
	SHRQ(U8(64-stride), starts)
	KMOVQ(starts, isStart)
	positions := compressed(1, ascending, isStart)
	MOVQ(count, place)
	POPCNTQ(starts, starts)
	ADDQ(starts, count)
	Label(more)
	for group := range 2 { // Two at a time make the number of turns predictable.
		s.move(decode(bytes, positions), out.at(row{place, group * s.lanes(w)}))
		VALIGND(U8(s.lanes(w)/4), positions, positions, positions)
	}
	ADDQ(U8(2*s.lanes(w)), place)
	CMPQ(place, count)
	JB(LabelRef(more))
	ADDQ(U8(stride), used)
	CMPQ(count, room)
	JLE(LabelRef(again))
	Label(done)
	Store(count, Return("first"))
	Store(used, Return("second"))
}

// varintEnds marks the bytes that end a varint. It jumps away if one is longer than a lane.
func varintEnds(w width, bytes VecVirtual, tooLong string) GPVirtual {
	tops, goOn, ends, shifted := K(), GP64(), GP64(), GP64()
	VPMOVB2M(bytes, tops)
	KMOVQ(tops, goOn)
	MOVQ(goOn, ends)
	NOTQ(ends)
	for run := 1; run < int(w); run *= 2 { // This leaves a bit where a lane's worth of bytes all go on.
		MOVQ(goOn, shifted)
		SHRQ(U8(run), shifted)
		ANDQ(shifted, goOn)
	}
	JNZ(LabelRef(tooLong))
	return ends
}

// newVarintDecoder returns what gives each lane the value that starts at the position in that byte of positions.
func (s isa) newVarintDecoder(w width) func(bytes, positions VecVirtual) VecVirtual {
	ascending, join := s.load(ascendingBytes), s.newGroupJoiner(w)
	lanes := s.and(s.apply(VPSRLW, U8(pick[int](w, 0, 1, 2, 3)), ascending), s.constant(1, uint64(s.lanes(w)-1)))
	places, tops, zero, one := s.and(ascending, s.constant(1, uint64(w-1))), s.constant(1, 0x80), s.constant(w, 0), s.constant(w, 1)
	return func(bytes, positions VecVirtual) VecVirtual {
		groups := s.apply(VPERMB, bytes, s.add(1, s.apply(VPERMB, positions, lanes), places))
		ends := s.apply(VPANDNQ, tops, groups)
		return s.halveAndFlip(w, join(s.and(groups, s.xor(ends, s.subtract(w, ends, one)))), zero, one)
	}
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
