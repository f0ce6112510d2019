package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A folder merges lanes into a running total.
type folder func(lanes, total VecVirtual)

func folding(instruction func(...Op)) folder {
	return func(lanes, total VecVirtual) { instruction(lanes, total, total) }
}

// accumulators are several totals, so that a fold does not wait for the one before it.
type accumulators struct {
	s      isa
	fold   folder
	totals [2]VecVirtual
	turn   int
}

func newAccumulators(s isa, fold folder, initial VecVirtual) *accumulators {
	a := &accumulators{s: s, fold: fold, totals: [2]VecVirtual{s.vector(), s.vector()}}
	for _, total := range a.totals {
		s.move(initial, total)
	}
	return a
}

func (a *accumulators) add(lanes VecVirtual) {
	a.fold(lanes, a.totals[a.turn%len(a.totals)])
	a.turn++
}

// finish folds all lanes into the lowest, by halves, and returns it.
func (a *accumulators) finish(w width) GPVirtual {
	total, result := a.totals[0], GP64()
	a.fold(a.totals[1], total)
	for half := a.s.bytes / 2; half >= int(w); half /= 2 {
		upper := a.s.vector()
		switch half {
		case 32:
			VEXTRACTI64X4(U8(1), total, upper.AsY())
		case 16:
			VEXTRACTI128(U8(1), total.AsY(), upper.AsX())
		default:
			VPSRLDQ(U8(half), total, upper)
		}
		a.fold(upper, total)
	}
	VMOVQ(total.AsX(), result)
	return result
}

func minMax(s isa, w width) {
	keepLeast, keepGreatest := folding(pick(w, VPMINSB, VPMINSW, VPMINSD, VPMINSQ)), folding(pick(w, VPMAXSB, VPMAXSW, VPMAXSD, VPMAXSQ))
	if s == avx2 && w == 8 {
		keepLeast = func(lanes, total VecVirtual) { VPBLENDVB(s.greater(w, total, lanes), lanes, total, total) }
		keepGreatest = func(lanes, total VecVirtual) { VPBLENDVB(s.greater(w, lanes, total), lanes, total, total) }
	}
	values := slice("a", w)
	initial := s.load(Mem{Base: values.base})
	least, greatest := newAccumulators(s, keepLeast, initial), newAccumulators(s, keepGreatest, initial)
	loop(s.lanes(w), func(at row) {
		lanes := s.load(values.at(at))
		least.add(lanes)
		greatest.add(lanes)
	})
	Store(least.finish(w), Return("first"))
	Store(greatest.finish(w), Return("second"))
}

func sum(s isa, w width) {
	values, zero := slice("a", w), s.constant(8, 0)
	sums := newAccumulators(s, folding(VPADDQ), zero)
	if w > 1 {
		loop(s.lanes(8), func(at row) { sums.add(s.widen(values.at(at), w, 8)) })
		Store(sums.finish(8), Return("first"))
		return
	}
	// One instruction adds eight unsigned bytes, so each is raised by 128, which is taken off at the end.
	bias := s.constant(1, 128)
	loop(s.bytes, func(at row) { sums.add(s.apply(ternary(VPSADBW), s.xor(s.widen(values.at(at), w, 1), bias), zero)) })
	result, excess := sums.finish(8), Load(Param("rows"), GP64())
	SHLQ(U8(7), excess)
	SUBQ(excess, result)
	Store(result, Return("first"))
}

// runningSum sums each register's lanes by doubling, so that only one addition waits for the register before.
func runningSum(s isa) {
	values, carried, step := slice("out", 8), s.broadcast(8, argument("x")), s.broadcast(8, argument("y"))
	zero, lastLane := s.constant(8, 0), s.constant(8, uint64(s.lanes(8)-1))
	loop(s.lanes(8), func(at row) {
		sums := s.apply(VPADDQ, values.at(at), step)
		var total VecVirtual
		if s == avx512 {
			for shift := 1; shift < s.lanes(8); shift *= 2 {
				sums = s.add(8, sums, s.apply(VALIGNQ, U8(s.lanes(8)-shift), zero, sums))
			}
			total = s.apply(VPERMQ, sums, lastLane)
		} else {
			sums = s.add(8, sums, s.apply(ternary(VPSLLDQ), U8(8), sums))
			lowTotal := s.apply(VPERMQ, U8(0b01_01_00_00), sums)
			VPBLENDD(U8(0x0F), zero, lowTotal, lowTotal)
			sums = s.add(8, sums, lowTotal)
			total = s.apply(VPERMQ, U8(0xFF), sums)
		}
		s.move(s.add(8, sums, carried), values.at(at))
		VPADDQ(total, carried, carried)
	})
	result := GP64()
	VMOVQ(carried.AsX(), result)
	Store(result, Return("first"))
}
