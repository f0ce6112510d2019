package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// This decoder takes one Snappy element at a time, without a branch on whether it is a literal or a copy.
// It moves a fixed number of bytes for each, so it gains on the other where elements are long.
const (
	// snappyMargin is more than one step reads or writes.
	snappyMargin = 128
	// A copy of up to snappyShortCopy bytes is one move. A wider load would stall on what was only just stored.
	snappyShortCopy    = 16
	snappyShortLiteral = 60
)

// snappyTags has eight bytes for each first byte of an element, and these fields of 16 bits in them.
const (
	tagLength = 2 * iota
	// A copy's offset is the next two bytes under tagMask, plus tagHigh.
	tagMask
	tagHigh
)

var (
	snappyTags = table("snappyTags", 256*8, func(i int) int {
		tag := i / 8
		length, mask, high := tag>>2+1, 0, 0
		switch tag & 3 {
		case 1:
			length, mask, high = tag>>2&7+4, 0xFF, tag>>5<<8
		case 2:
			mask = 0xFFFF
		}
		return []int{length, mask, high, 0}[i%8/2] >> (8 * (i % 2))
	})
	// snappyLeast has, as 32 bits, the least offset at which an element is usual.
	snappyLeast = table("snappyLeast", 256*4, func(i int) int {
		const never = 1 << 16
		tag, least := i/4, never
		switch length := tag>>2 + 1; {
		case tag&3 == 0 && length <= snappyShortLiteral:
			least = 0
		case tag&3 == 1:
			least = tag>>2&7 + 4
		case tag&3 == 2 && length <= snappyShortCopy:
			least = length
		}
		return least >> (8 * (i % 4))
	})
	// snappyRepeats has a row for each offset below 16: a shuffle that repeats so many bytes, and then
	// the most bytes of that which are whole repeats.
	snappyRepeats = table("snappyRepeats", 16*32, func(i int) int {
		offset := max(i/32, 1)
		if i%32 < 16 {
			return i % 32 % offset
		}
		return 16 / offset * offset
	})
)

// scalarSnappy holds the registers of the routine. Out and input advance.
type scalarSnappy struct {
	first, out, lastOut, input, lastInput GPVirtual
	tag, length, offset, source           GPVirtual
	next, done                            string
}

// snappyByElement has the operands and results of [snappy].
func snappyByElement() {
	d := scalarSnappy{first: argument("out"), out: argument("x"), lastOut: argument("y"), input: argument("a"), lastInput: GP64(),
		tag: GP64(), length: GP64(), offset: GP64(), source: GP64(), next: newLabel("next"), done: newLabel("done")}
	Load(Param("rows"), d.lastInput)
	LEAQ(Mem{Base: d.input, Index: d.lastInput, Scale: 1, Disp: -snappyMargin}, d.lastInput)
	LEAQ(Mem{Base: d.first, Index: d.lastOut, Scale: 1, Disp: -snappyMargin}, d.lastOut)
	ADDQ(d.first, d.out)
	tags, least, again, rare := GP64(), GP64(), newLabel("element"), newLabel("rare")
	LEAQ(snappyTags, tags)
	LEAQ(snappyLeast, least)
	field := func(at int, into GPVirtual) GPVirtual {
		MOVWLZX(Mem{Base: tags, Index: d.tag, Scale: 8, Disp: at}, into.As32())
		return into
	}
	Label(d.next)
	CMPQ(d.input, d.lastInput)
	JGT(LabelRef(d.done))
	MOVBLZX(Mem{Base: d.input}, d.tag.As32())
	Label(again)
	CMPQ(d.out, d.lastOut)
	JGT(LabelRef(d.done))
	field(tagLength, d.length)
	ANDL(Mem{Base: d.input, Disp: 1}, field(tagMask, d.offset).As32())
	ADDQ(field(tagHigh, GP64()), d.offset)
	MOVQ(d.out, d.source)
	SUBQ(d.offset, d.source)
	CMPQ(d.source, d.first)
	JLT(LabelRef(d.done))
	CMPL(d.offset.As32(), Mem{Base: least, Index: d.tag, Scale: 4})
	JCS(LabelRef(rare))
	d.usual()
	CMPQ(d.input, d.lastInput)
	JLE(LabelRef(again))
	JMP(LabelRef(d.done))
	Label(rare)
	d.rare()
	Label(d.done)
	SUBQ(d.first, d.out)
	SUBQ(argument("a"), d.input)
	Store(d.out, Return("first"))
	Store(d.input, Return("second"))
}

func moveThrough(register VecVirtual, from, to Mem) {
	VMOVDQU(from, register)
	VMOVDQU(register, to)
}

// usual moves an element, and always the bytes that a literal would go on with. It loads the next tag
// from both places where it may be, since all that follows waits for it.
func (d *scalarSnappy) usual() {
	literal, kind := GP64(), GP64()
	LEAQ(Mem{Base: d.input, Disp: 1}, literal)
	MOVL(d.tag.As32(), kind.As32())
	SHRL(U8(2), d.tag.As32())
	ANDL(U8(3), kind.As32())
	CMOVQEQ(literal, d.source)
	moveThrough(XMM(), Mem{Base: d.source}, Mem{Base: d.out})
	moveThrough(YMM(), Mem{Base: literal, Disp: 16}, Mem{Base: d.out, Disp: 16})
	moveThrough(XMM(), Mem{Base: literal, Disp: 48}, Mem{Base: d.out, Disp: 48})
	afterCopy, afterLiteral := Mem{Base: d.input, Index: kind, Scale: 1, Disp: 1}, Mem{Base: d.input, Index: d.tag, Scale: 1, Disp: 2}
	LEAQ(afterLiteral, literal)
	MOVBLZX(afterLiteral, d.tag.As32())
	MOVBLZX(afterCopy, d.source.As32())
	LEAQ(afterCopy, d.input)
	CMOVQEQ(literal, d.input)
	CMOVLNE(d.source.As32(), d.tag.As32())
	ADDQ(d.length, d.out)
}

// rare takes a copy that is long or overlaps its own output, or a literal whose length has one byte of its own.
// It leaves any other element, and those with no offset, to Go.
func (d *scalarSnappy) rare() {
	isCopy, repeats, again, kind := newLabel("copy"), newLabel("repeats"), newLabel("repeat"), GP64()
	CMPL(d.tag.As32(), U32(snappyShortLiteral<<2))
	JNE(LabelRef(isCopy))
	d.longLiteral()
	Label(isCopy)
	TESTQ(d.offset, d.offset)
	JZ(LabelRef(d.done))
	MOVL(d.tag.As32(), kind.As32())
	ANDL(U8(3), kind.As32())
	LEAQ(Mem{Base: d.input, Index: kind, Scale: 1, Disp: 1}, d.input)
	CMPQ(d.offset, U8(16))
	JCS(LabelRef(repeats))
	for at := 0; at < 64; at += 16 {
		moveThrough(XMM(), Mem{Base: d.source, Disp: at}, Mem{Base: d.out, Disp: at})
	}
	ADDQ(d.length, d.out)
	JMP(LabelRef(d.next))
	Label(repeats)
	row, pattern, target := GP64(), XMM(), d.source
	LEAQ(snappyRepeats, row)
	SHLQ(U8(5), d.offset)
	VMOVDQU(Mem{Base: d.source}, pattern)
	VPSHUFB(Mem{Base: row, Index: d.offset, Scale: 1}, pattern, pattern)
	MOVBLZX(Mem{Base: row, Index: d.offset, Scale: 1, Disp: 16}, d.offset.As32())
	MOVQ(d.out, target)
	ADDQ(d.length, d.out)
	Label(again)
	VMOVDQU(pattern, Mem{Base: target})
	ADDQ(d.offset, target)
	CMPQ(target, d.out)
	JLT(LabelRef(again))
	JMP(LabelRef(d.next))
}

func (d *scalarSnappy) longLiteral() {
	const stride = 96
	again, at := newLabel("literal"), d.offset // A literal's offset is zero.
	MOVBLZX(Mem{Base: d.input, Disp: 1}, d.length.As32())
	INCQ(d.length)
	for _, bound := range [][2]GPVirtual{{d.input, d.lastInput}, {d.out, d.lastOut}} {
		LEAQ(Mem{Base: bound[0], Index: d.length, Scale: 1}, d.source)
		CMPQ(d.source, bound[1])
		JGT(LabelRef(d.done))
	}
	Label(again)
	for piece := 0; piece < stride; piece += 32 {
		moveThrough(YMM(), Mem{Base: d.input, Index: at, Scale: 1, Disp: 2 + piece}, Mem{Base: d.out, Index: at, Scale: 1, Disp: piece})
	}
	ADDQ(U8(stride), at)
	CMPQ(at, d.length)
	JLT(LabelRef(again))
	LEAQ(Mem{Base: d.input, Index: d.length, Scale: 1, Disp: 2}, d.input)
	ADDQ(d.length, d.out)
	JMP(LabelRef(d.next))
}
