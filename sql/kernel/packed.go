package kernel

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// UnpackBigEndian fills out with unsigned integers that are packed end to end, most significant bit first.
// Each has from 1 to 57 bits, or 64. Packed must have room for 64 bytes after them.
func UnpackBigEndian(out []int64, packed []byte, size int) {
	packed = packed[:(len(out)*size+7)/8+unpackOverread]
	done := active.unpackBigEndian.run(len(out), &operands{out: start(out), a: start(packed), x: int64(size)})
	up, down, position := uint(size)&63, uint(64-size)&63, done*size
	// Four values of up to 16 bits start at a whole or half byte, and so lie within one word.
	wordAt := func(position int) uint64 { return binary.BigEndian.Uint64(packed[position>>3:]) << (position & 7) }
	for out = out[done:]; len(out) >= 4 && size <= 16; out, position = out[4:], position+4*size {
		word := wordAt(position)
		out[0], out[1], out[2], out[3] = int64(word>>down), int64(word<<up>>down), int64(word<<up<<up>>down), int64(word<<up<<up<<up>>down)
	}
	for i := range out {
		out[i] = int64(wordAt(position) >> down)
		position += size
	}
}

// FromZigzag returns the integer that is stored as 0, 1, 2, 3 for 0, -1, 1, -2 and so on.
func FromZigzag(stored uint64) int64 { return int64(stored>>1) ^ -int64(stored&1) }

// Unzigzag applies [FromZigzag] to each of some values.
func Unzigzag(values []int64) {
	for i := active.unzigzag.run(len(values), &operands{out: start(values)}); i < len(values); i++ {
		values[i] = FromZigzag(uint64(values[i]))
	}
}

// JoinVarint puts together the seven low bits of each byte of a word.
func JoinVarint(word uint64) uint64 {
	word &= 0x7F7F7F7F7F7F7F7F
	word -= word & 0x7F007F007F007F00 >> 1
	word = word&0x00003FFF00003FFF | word&0x3FFF00003FFF0000>>2
	return word&0x0FFFFFFF | word>>32<<28
}

// Varints decodes signed varints until out is full, data has no more that are whole, or one has more bytes than T.
// It returns how many it decoded, and from how many bytes. Data must have room for eight more.
// It may change the rest of out.
func Varints[T int32 | int64](out []T, data []byte) (count, used int) {
	if r := active.varints[width[T]()]; r != nil && len(out) >= blockRows {
		decoded, passed := r(len(out), hide(&operands{out: start(out), a: start(data), x: int64(len(data))}))
		for count, used = int(decoded), int(passed); used > 0 && data[used-1] >= 0x80; {
			used++ // The last value ran on past its stride.
		}
	}
	// Finding the ends of many values first leaves those independent.
	for padded, window := data[:len(data)+8], used; window < len(data) && count < len(out); window += 64 {
		for rest := varintEnds(padded[window:], min(64, len(data)-window)); rest != 0 && count < len(out); rest &= rest - 1 {
			size := window + bits.TrailingZeros64(rest) + 1 - used
			if size > int(unsafe.Sizeof(out[0])) {
				return count, used
			}
			word := binary.LittleEndian.Uint64(padded[used:used+8]) & (^uint64(0) >> (uint(-8*size) & 63))
			out[count], count, used = T(FromZigzag(JoinVarint(word))), count+1, used+size
		}
	}
	return count, used
}

// varintEnds has a bit for each of the first bytes of data, up to 64, that ends a varint.
func varintEnds(data []byte, length int) (ends uint64) {
	for at := 0; at < length; at += 8 {
		ends |= ^binary.LittleEndian.Uint64(data[at:]) & 0x8080808080808080 * gatherTops >> 56 << (at & 63)
	}
	return ends & (1<<length - 1)
}
