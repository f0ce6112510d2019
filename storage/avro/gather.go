package avro

import (
	"encoding/binary"
	"slices"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/avro/schema"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

// gather collects the values at some positions, which a walker has checked. It changes the positions.
func (s *step) gather(data []byte, starts []uint32) {
	c := s.collector
	if s.mask != 0 {
		starts = keepValues(grow(&c.present, len(starts)), data, starts, s.ofValue)
	}
	switch c.count += len(starts); {
	case s.encoding == schema.Varint:
		gatherVarints(grow(&c.numbers, len(starts)), data, starts)
	case c.isShortDecimal:
		s.gatherDecimals(grow(&c.numbers, len(starts)), data, starts)
	case s.encoding == schema.Bytes, s.node.Encoding == schema.Fixed:
		s.gatherStrings(c, data, starts)
	default:
		gatherPlain(grow(&c.plain, len(starts)*int(s.size)), data, starts, s.size)
	}
}

// grow lengthens a slice, and returns its new part.
func grow[T any](values *[]T, n int) []T {
	held := len(*values)
	*values = slices.Grow(*values, n)[:held+n]
	return (*values)[held:]
}

// keepValues marks the rows that are not NULL, and returns where their values start.
func keepValues(present []bool, data []byte, starts []uint32, ofValue byte) []uint32 {
	kept, steps := 0, kernel.Bytes(present[:len(starts)])
	for i, start := range starts {
		present[i], starts[kept] = data[start] == ofValue, start+1
		kept += int(steps[i])
	}
	return starts[:kept]
}

func gatherVarints(out []int64, data []byte, starts []uint32) {
	out = out[:len(starts)]
	for i, start := range starts {
		ahead := (*[binary.MaxVarintLen64]byte)(data[start : int(start)+binary.MaxVarintLen64])
		word := binary.LittleEndian.Uint64(ahead[:])
		ends := ^word & continued
		value := kernel.JoinVarint(word & (ends ^ (ends - 1)))
		if ends == 0 {
			value |= uint64(ahead[8]&0x7F)<<56 | uint64(ahead[8]>>7&ahead[9])<<63
		}
		out[i] = kernel.FromZigzag(value)
	}
}

func gatherPlain(out, data []byte, starts []uint32, size uint32) {
	for i, start := range starts {
		switch size {
		case 1:
			out[i] = data[start]
		case 4:
			*(*[4]byte)(out[4*i:]) = [4]byte(data[start:])
		default:
			*(*[8]byte)(out[8*i:]) = [8]byte(data[start:])
		}
	}
}

// locate returns where the bytes of a string or a fixed are.
func (s *step) locate(data []byte, at int) (start, length int) {
	if s.encoding == schema.Fixed {
		return at, int(s.size)
	}
	for shift := 0; ; shift += 7 {
		length, at = length|int(data[at]&0x7F)<<(shift&63), at+1
		if data[at-1] < 0x80 {
			return at, length >> 1
		}
	}
}

func (s *step) gatherDecimals(out []int64, data []byte, starts []uint32) {
	out = out[:len(starts)]
	for i, start := range starts {
		if at, length := s.locate(data, int(start)); uint(length-1) < 8 {
			out[i] = int64(binary.BigEndian.Uint64(data[at:at+8])) >> (uint(-8*length) & 63)
		} else {
			out[i] = shortDecimal(data[at : at+length])
		}
	}
}

// gatherStrings does what [collector.addString] does, without a branch on whether each is short.
func (s *step) gatherStrings(c *collector, data []byte, starts []uint32) {
	views, heap := grow(&c.views, len(starts)), c.plain
	for i, start := range starts {
		at, length := s.locate(data, int(start))
		held, ahead := len(heap), (*[copiedAtOnce]byte)(data[at:at+copiedAtOnce])
		datafile.FillView(&views[i], (*[vector.MaxInline]byte)(ahead[:]), held, length)
		if length > copiedAtOnce || held+copiedAtOnce > cap(heap) {
			heap = vector.Extend(c.arena, heap, held+length+copiedAtOnce)
			copy(heap[held:], data[at:at+length])
		} else {
			*(*[copiedAtOnce]byte)(heap[held : held+copiedAtOnce]) = *ahead
		}
		heap = heap[:held+length&((vector.MaxInline-length)>>63)]
	}
	c.plain = heap
}
