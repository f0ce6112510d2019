package stream

import (
	"encoding/binary"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// maxWideVarint is the most bytes that 128 bits take.
const maxWideVarint = 19

// ShortVarints reads signed varints until out is full or one has more bytes than T. It returns how many it read.
func ShortVarints[T int32 | int64](r *Reader, out []T) (done int, err error) {
	for done < len(out) {
		data := r.peek(maxWideVarint)
		if len(data) == 0 {
			break
		}
		count, used := kernel.Varints(out[done:], data)
		if done, r.at = done+count, r.at+used; count == 0 {
			break
		}
	}
	return done, r.err
}

// WideVarints fills out with signed varints of up to 128 bits.
func (r *Reader) WideVarints(out []decimal.Int128) error {
	for i := 0; i < len(out) && r.err == nil; i++ {
		var low, high uint64
		for shift, more := 0, true; more; shift += 7 {
			next := uint64(r.byte())
			if shift == 7*(maxWideVarint-1) && next > 3 {
				r.fail(sqlerr.Unsupported("a decimal of more than %d digits", types.MaxPrecision))
				break
			}
			if more, next = next > 0x7F, next&0x7F; shift < 64 {
				low, high = low|next<<shift, next>>(64-shift)
			} else {
				high |= next << (shift - 64)
			}
		}
		sign := -(low & 1)
		out[i] = decimal.Int128{Lo: (low>>1 | high<<63) ^ sign, Hi: int64(high>>1 ^ sign)}
	}
	return r.err
}

// WideVarints adds signed varints of up to 128 bits.
func (w *Writer) WideVarints(values []decimal.Int128) {
	for _, value := range values {
		sign := uint64(value.Hi >> 63)
		low, high := value.Lo<<1^sign, (uint64(value.Hi)<<1|value.Lo>>63)^sign
		for ; high != 0; low, high = low>>7|high<<57, high>>7 {
			w.data = append(w.data, byte(low)|0x80)
		}
		w.data = binary.AppendUvarint(w.data, low)
	}
}
