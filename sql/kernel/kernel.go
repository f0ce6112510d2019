// Package kernel holds the tight loops over slices that the engine spends its time in.
//
// Every kernel is written in plain Go. On amd64 most also have a twin in assembly, which takes
// the whole blocks of a slice and leaves the last few rows to the Go loop. The program in the
// generate folder writes the assembly.
//
// A mask is a []bool with one entry a row. The number of rows is the length of the first input,
// and out must be at least that long. It may be the same slice as an input of the same type.
// No kernel touches memory past those rows.
package kernel

import (
	"math/bits"
	"unsafe"
)

//go:generate go run -C generate . -out ../routines_amd64.s -tables ../routines_amd64.go

// Int is any width that integers, dates, timestamps and small decimals are stored in.
type Int interface {
	int8 | int16 | int32 | int64
}

// blockRows is the number of rows that assembly takes at a time.
const blockRows = 64

// operands are a routine's arguments. Each routine reads only those that it needs.
type operands struct {
	out, a, b *byte
	x, y      int64
	tables    *byte
}

// A routine is the assembly twin of a kernel for one width. Its rows are a positive multiple of
// blockRows. It is nil where the processor has none.
type routine func(rows int, in *operands) (first, second int64)

// byWidth holds a routine for values of 1, 2, 4, 8 and 16 bytes.
type byWidth [5]routine

// routines is what one instruction set offers.
type routines struct {
	name                             string
	inRange, less, equal, testBits   byWidth
	and, or, andNot, not, rows       routine
	compress, expand, lookUp, unpack byWidth
	gather, convert                  [4]byWidth // By the width of the input, then of the output.
	add, subtract, multiply, affine  byWidth
	addFloats, subtractFloats        byWidth
	multiplyFloats, divideFloats     byWidth
	rankFloats                       byWidth
	toFloats, log, exp, power        routine
	minMax, sum                      byWidth
	runningSum, matchBits, setBits   routine
	matchStringStops                 routine
	hash, hashInto                   byWidth
	findPair                         routine // Takes any number of rows from findPairRows up.
	snappy, snappyByElement          routine // Takes any number of bytes.
	unpackBigEndian, unzigzag        routine
	varints                          byWidth // Takes any number of rows from blockRows up.
	findPairRows                     int
	unpackPlans                      func() *unpackPlans
	lookUpBytes                      int // The largest table that lookUp takes.
}

// active is the best that this processor runs.
var active = supported()[0]

// reduce runs the routine over the whole blocks among rows, and returns how many rows that was.
func (r routine) reduce(rows int, in *operands) (done int, first, second int64) {
	if r == nil || rows < blockRows {
		return 0, 0, 0
	}
	done = rows &^ (blockRows - 1)
	first, second = r(done, hide(in))
	return done, first, second
}

// run is reduce for a routine that returns nothing.
func (r routine) run(rows int, in *operands) (done int) {
	done, _, _ = r.reduce(rows, in)
	return done
}

// width is the index of T in a byWidth.
func width[T any]() int {
	var value T
	return bits.TrailingZeros(uint(unsafe.Sizeof(value)))
}

// hide keeps a pointer from escape analysis, which cannot see that routines retain none.
// Operands and callers' arrays then stay on the stack. The pointer checks of a race build
// could move that stack while the address is only a number, so they are left out.
//
//go:nocheckptr
func hide[T any](pointer *T) *T {
	address := uintptr(unsafe.Pointer(pointer))
	return *(**T)(unsafe.Pointer(&address))
}

// start is the address of a slice's first entry.
func start[T any](values []T) *byte { return (*byte)(unsafe.Pointer(unsafe.SliceData(values))) }

// Bytes returns a mask as zeros and ones, sharing its memory.
func Bytes(mask []bool) []int8 {
	return unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(mask))), len(mask))
}
