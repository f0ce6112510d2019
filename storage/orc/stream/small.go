package stream

import (
	"encoding/binary"
	"math"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
)

const (
	eachByte = 0x0101010101010101
	// fillStride is how many values are written at a time for a repeat, whatever its length.
	fillStride = 32
)

// NewSmallIntegers reads signed integers as bytes, such as the scales of decimals. One that does not fit is the nearest that does.
// IsVersion2 says which runs they are in.
func NewSmallIntegers(source *Reader, isVersion2 bool) *Runs[int8] {
	wide, run := integers{source, Signed}, new([maxRun]int64)
	decode := wide.runV1
	if isVersion2 {
		decode = wide.runV2
	}
	return &Runs[int8]{source: source, decode: func(out []int8) (n int) {
		if isVersion2 {
			if n = source.shortRuns(memory.Cast[byte](out)); n > 0 {
				return n
			}
		}
		n = decode(run[:])
		least, greatest := kernel.MinMax(run[:n])
		for i := 0; i < n && (least < math.MinInt8 || greatest > math.MaxInt8); i++ {
			run[i] = max(math.MinInt8, min(run[i], math.MaxInt8))
		}
		kernel.Convert(out, run[:n])
		return n
	}}
}

// shortRuns decodes runs of version 2 for as long as they are loaded, fit out, and are repeats or a few narrow values.
// Writers that drop trailing zeros make a run or two for every ten decimals, and each costs more than its values do.
func (r *Reader) shortRuns(out []byte) (n int) {
	data, at := r.buffer, r.at
	for at+8 <= len(data) && n+fillStride <= len(out) {
		word := binary.BigEndian.Uint64(data[at : at+8])
		header, count := word>>56, int(word>>48&0x1FF)+1
		if header>>6 == directRun {
			width := header>>1&31 + 1 // That is so up to 24.
			if width > 6 || count > 8 {
				break
			}
			binary.LittleEndian.PutUint64(out[n:], unzigzagBytes(spreadFields(word<<16, width)))
			at, n = at+2+(count*int(width)+7)/8, n+count
			continue
		}
		// A short repeat has two bytes, and a longer one is four of a delta run whose step is zero. Which comes
		// next is past predicting, so a mask picks between them.
		isLong := -(header >> 7)
		value := word>>48&0xFF&^isLong | word>>40&0xFF&isLong
		unlike := word&(0xF8<<56)&^isLong | (word^deltaRun<<62)&(0xFE<<56|0x80FF<<32)&isLong
		if count = int(header&7+minRepeat)&^int(isLong) | count&int(isLong); unlike != 0 || n+count+fillStride > len(out) {
			break
		}
		repeated := unzigzagBytes(value * eachByte)
		for filled := 0; filled < count; filled += fillStride {
			stride := (*[fillStride]byte)(out[n+filled:])
			binary.LittleEndian.PutUint64(stride[:], repeated)
			binary.LittleEndian.PutUint64(stride[8:], repeated)
			binary.LittleEndian.PutUint64(stride[16:], repeated)
			binary.LittleEndian.PutUint64(stride[24:], repeated)
		}
		at, n = at+2+int(2&isLong), n+count
	}
	r.at = at
	return n
}

// spreadFields gives each of the first eight fields of a word, from its top, a byte of its own, from the bottom.
func spreadFields(word, width uint64) uint64 {
	const eachHalf, eachQuarter = 0x0000000100000001, 0x0001000100010001
	one, two, four := width&63, 2*width&63, 4*width&63
	word >>= (64 - 8*width) & 63
	word = word>>four | word&(1<<four-1)<<32
	pairs, singles := uint64(1<<two-1)*eachHalf, uint64(1<<one-1)*eachQuarter
	word = word>>two&pairs | word&pairs<<16
	return word>>one&singles | word&singles<<8
}

func unzigzagBytes(word uint64) uint64 { return word>>1&(0x7F*eachByte) ^ word&eachByte*0xFF }
