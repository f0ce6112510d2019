package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// blockRows divides the number of rows that a routine is given.
const blockRows = 64

// A width is the size of a value in bytes.
type width int

var widths = []width{1, 2, 4, 8}

func (w width) bits() int { return 8 * int(w) }

// pick chooses among the forms of an instruction, given from the narrowest up.
func pick[T any](w width, forms ...T) T { return forms[bits.TrailingZeros(uint(w))] }

// An isa is an instruction set.
type isa struct {
	name, unpackPlanner              string
	bytes, lookUpBytes, findPairRows int
}

var (
	avx2   = isa{name: "AVX2", unpackPlanner: "planLanes", bytes: 32, lookUpBytes: 16, findPairRows: 32}
	avx512 = isa{name: "AVX512", unpackPlanner: "planWords", bytes: 64, lookUpBytes: 128, findPairRows: 1}
)

func (s isa) lanes(w width) int { return s.bytes / int(w) }

func (s isa) vector() VecVirtual { return sized(s.bytes) }

// sized returns the smallest register that holds the bytes.
func sized(bytes int) VecVirtual {
	switch {
	case bytes > 32:
		return ZMM()
	case bytes > 16:
		return YMM()
	}
	return XMM()
}

// ternary adapts an instruction that has only forms of three operands.
func ternary(instruction func(a, b, out Op)) func(...Op) {
	return func(ops ...Op) { instruction(ops[0], ops[1], ops[2]) }
}

// either chooses between the forms of an instruction that the two sets spell differently.
func (s isa) either(narrow func(a, b, out Op), wide func(...Op)) func(...Op) {
	if s == avx512 {
		return wide
	}
	return ternary(narrow)
}

func (s isa) and(a, b Op) VecVirtual { return s.apply(s.either(VPAND, VPANDQ), a, b) }
func (s isa) xor(a, b Op) VecVirtual { return s.apply(s.either(VPXOR, VPXORQ), a, b) }

// apply runs an instruction into a new register.
func (s isa) apply(instruction func(...Op), inputs ...Op) VecVirtual {
	out := s.vector()
	instruction(append(inputs, out)...)
	return out
}

func (s isa) move(from, to Op) {
	if s == avx512 {
		VMOVDQU64(from, to)
	} else {
		VMOVDQU(from, to)
	}
}

func (s isa) load(from Mem) VecVirtual {
	out := s.vector()
	s.move(from, out)
	return out
}

// widen loads values of one width into lanes of another.
func (s isa) widen(values Mem, from, to width) VecVirtual {
	if from == to {
		return s.load(values)
	}
	forms := map[[2]width]func(...Op){
		{1, 2}: VPMOVSXBW, {1, 4}: VPMOVSXBD, {1, 8}: VPMOVSXBQ, {2, 4}: VPMOVSXWD, {2, 8}: VPMOVSXWQ, {4, 8}: VPMOVSXDQ,
	}
	return s.apply(forms[[2]width{from, to}], values)
}

// broadcast repeats the low bytes of a general register in every lane.
func (s isa) broadcast(w width, value Register) VecVirtual {
	low := XMM()
	VMOVQ(value, low)
	return s.apply(pick(w, VPBROADCASTB, VPBROADCASTW, VPBROADCASTD, VPBROADCASTQ), low)
}

func (s isa) constant(w width, value uint64) VecVirtual {
	scalar := GP64()
	MOVQ(U64(value), scalar)
	return s.broadcast(w, scalar)
}

// argument loads a field of the operands.
func argument(name string) GPVirtual {
	register := GP64()
	Load(Dereference(Param("in")).Field(name), register)
	return register
}

func zeroed() GPVirtual {
	register := GP64()
	XORL(register.As32(), register.As32())
	return register
}

// A column is a slice among the operands.
type column struct {
	base Register
	w    width
}

func slice(name string, w width) column { return column{argument(name), w} }

// A row is the loop's position, plus a constant.
type row struct {
	index  Register
	offset int
}

func (r row) plus(rows int) row { return row{r.index, r.offset + rows} }

func (c column) at(r row) Mem {
	return Mem{Base: c.base, Index: r.index, Scale: uint8(c.w), Disp: r.offset * int(c.w)}
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

// loop runs body for every step rows, unrolled a few times.
func loop(step int, body func(at row)) { loopBy(step, min(blockRows, 4*step), body) }

// loopBy is [loop] that takes stride rows a turn.
func loopBy(step, stride int, body func(at row)) {
	rows, index, again := Load(Param("rows"), GP64()), zeroed(), newLabel("loop")
	Label(again)
	for offset := 0; offset < stride; offset += step {
		body(row{index, offset})
	}
	ADDQ(U8(stride), index)
	CMPQ(index, rows)
	JB(LabelRef(again))
}

// loadSigned loads one value into a general register.
func loadSigned(from Mem, w width) GPVirtual {
	value := GP64()
	pick(w, MOVBQSX, MOVWQSX, MOVLQSX, MOVQ)(from, value)
	return value
}

// table emits constant bytes.
func table(name string, size int, entry func(i int) int) Mem {
	symbol := GLOBL(name, RODATA|NOPTR)
	for offset := 0; offset < size; offset += 8 {
		var word uint64
		for i := range 8 {
			word |= uint64(uint8(entry(offset+i))) << (8 * i)
		}
		DATA(offset, U64(word))
	}
	return symbol
}
