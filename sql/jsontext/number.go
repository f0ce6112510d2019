package jsontext

import (
	"bytes"
	"encoding/binary"
	"strconv"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// The most digits that PostgreSQL's numeric, and so a jsonb number, has on each side of the point.
const (
	maxWholeDigits    = 131072
	maxFractionDigits = 16383
)

// isPlainNumber reports whether a number surely has neither an exponent nor the sign of a zero.
func isPlainNumber(number []byte) bool {
	for _, c := range number {
		if c > '9' {
			return false
		}
	}
	return number[0] != '-' || number[1] != '0'
}

// appendPlainNumber writes a number as numeric prints it: no exponent, no negative zero, and
// every fraction digit that was given.
func appendPlainNumber(dst, number []byte) ([]byte, error) {
	mark := bytes.IndexAny(number, "eE")
	if mark < 0 {
		return append(dst, dropSignOfZero(number)...), nil
	}
	exponent, err := strconv.Atoi(string(number[mark+1:]))
	if err != nil || exponent >= maxWholeDigits || exponent < -maxFractionDigits {
		return dst, sqlerr.New(sqlerr.NumericValueOutOfRange, "value overflows numeric format")
	}
	mantissa, negative := bytes.CutPrefix(dropSignOfZero(number[:mark]), []byte("-"))
	if negative {
		dst = append(dst, '-')
	}
	whole, fraction, _ := bytes.Cut(mantissa, []byte("."))
	scale := len(fraction) - exponent
	digits := bytes.Join([][]byte{whole, fraction, zeros(-scale)}, nil)
	scale = max(scale, 0)
	digits = bytes.TrimLeft(digits, "0")
	digits = append(zeros(scale+1-len(digits)), digits...)
	dst = append(dst, digits[:len(digits)-scale]...)
	if scale > 0 {
		dst = append(append(dst, '.'), digits[len(digits)-scale:]...)
	}
	return dst, nil
}

func zeros(count int) []byte { return bytes.Repeat([]byte("0"), max(count, 0)) }

func dropSignOfZero(number []byte) []byte {
	if number[0] == '-' && len(bytes.Trim(number, "-0.")) == 0 {
		return number[1:]
	}
	return number
}

// appendNumberKey writes the count of whole digits and then the digits. A negative number's key is
// inverted, which puts it first and reverses its order.
func appendNumberKey(dst, number []byte) []byte {
	start := len(dst)
	magnitude, negative := bytes.CutPrefix(number, []byte("-"))
	whole, fraction, _ := bytes.Cut(magnitude, []byte("."))
	dst = binary.BigEndian.AppendUint32(dst, 1<<31|uint32(len(whole)))
	dst = append(append(append(dst, whole...), bytes.TrimRight(fraction, "0")...), 0)
	for i := start; negative && i < len(dst); i++ {
		dst[i] = ^dst[i]
	}
	return dst
}
