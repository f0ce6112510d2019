package decimal

import (
	"errors"
	"math/bits"
	"slices"
	"strconv"
)

// The reasons why text is not a decimal.
var (
	ErrSyntax = errors.New("not a decimal number")
	ErrRange  = errors.New("more than 38 digits")
)

// String writes a with scale digits after the point.
func (a Int128) String(scale int) string { return string(a.Append(nil, scale)) }

// Append writes a to dst, with scale digits after the point and at least one before it.
func (a Int128) Append(dst []byte, scale int) []byte {
	if a.IsInt64() {
		return AppendInt64(dst, a.Int64(), max(scale, 0))
	}
	if a.Hi < 0 {
		dst = append(dst, '-')
	}
	var buffer [2 * wordDigits * 2]byte
	digits := appendDigits(buffer[:0], magnitude(a))
	if scale <= 0 {
		return append(dst, digits...)
	}
	whole := len(digits) - scale
	if whole > 0 {
		return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
	}
	dst = append(dst, "0."...)
	for range -whole {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// AppendInt64 is [Int128.Append] for 64 bits. It writes in place, where strconv copies from a buffer.
func AppendInt64(dst []byte, value int64, scale int) []byte {
	size := uint64(value)
	if value < 0 {
		dst, size = append(dst, '-'), -size
	}
	digits := bits.Len64(size) * 1233 >> 12 // About log10(2) for each bit, and at most one too few.
	if size >= powers[digits].Lo {
		digits++
	}
	point := len(dst) + max(digits-scale, 1)
	text := slices.Grow(dst, point-len(dst)+1+scale)[:point]
	if scale > 0 {
		text = text[:point+1+scale]
		text[point], size = '.', fillDigits(text[point+1:], size)
	}
	fillDigits(text[len(dst):point], size)
	return text
}

// fillDigits fills text with the last digits of size, and returns the others.
func fillDigits(text []byte, size uint64) uint64 {
	end := len(text)
	for ; end >= 2; end, size = end-2, size/100 {
		pair := uint32(size % 100)
		text[end-2], text[end-1] = byte('0'+pair/10), byte('0'+pair%10)
	}
	if end == 1 {
		text[0], size = byte('0'+size%10), size/10
	}
	return size
}

// AppendTrimmed is Append without trailing zeros after the point.
func (a Int128) AppendTrimmed(dst []byte, scale int) []byte {
	dst = a.Append(dst, scale)
	for ; scale > 0 && dst[len(dst)-1] == '0'; scale-- {
		dst = dst[:len(dst)-1]
	}
	if dst[len(dst)-1] == '.' {
		return dst[:len(dst)-1]
	}
	return dst
}

func appendDigits(dst []byte, size wide) []byte {
	if size.w1 == 0 {
		return strconv.AppendUint(dst, size.w0, 10)
	}
	high, low := size.dividedByWord(powers[wordDigits].Lo)
	dst = strconv.AppendUint(dst, high.w0, 10)
	for width := wordDigits - 1; width > 0 && low < powers[width].Lo; width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendUint(dst, low, 10)
}

// Parse reads a number such as -12.50 or 1e3 and rounds it, half away from zero, to the given scale.
// The text has no spaces around it.
func Parse[Text string | []byte](text Text, scale int) (Int128, error) {
	n, ok := scan(text)
	if !ok {
		return Int128{}, ErrSyntax
	}
	return n.at(scale)
}

// ParseExact reads a number and returns it with the scale it was written in, or zero if that is
// negative. It fails with [ErrRange] rather than round; zeros at the end may be dropped to fit.
func ParseExact[Text string | []byte](text Text) (value Int128, scale int, err error) {
	n, ok := scan(text)
	if !ok {
		return Int128{}, 0, ErrSyntax
	}
	for n.scale > 0 && (n.scale > MaxDigits || !n.digits.less(magnitude(powers[MaxDigits]))) {
		var dropped uint64
		if n.digits, dropped = n.digits.dividedByWord(10); dropped != 0 || n.inexact {
			return Int128{}, 0, ErrRange
		}
		n.scale--
	}
	scale = max(n.scale, 0)
	value, err = n.at(scale)
	return value, scale, err
}

// number is scanned text: digits * 10^-scale.
type number struct {
	digits   wide
	scale    int
	negative bool
	inexact  bool // Digits that are not zero were dropped, far beyond the 38th.
}

func (n *number) at(scale int) (Int128, error) {
	if word := int64(n.digits.w0); word >= 0 && n.digits.w1|n.digits.w2|n.digits.w3 == 0 && uint(scale-n.scale) < wordDigits {
		if n.negative {
			word = -word
		}
		return Mul64(word, powers[scale-n.scale].Int64()), nil
	}
	value, fits := n.digits.shifted(scale-n.scale, HalfUp, n.negative)
	if !fits || !value.Fits(MaxDigits) {
		return Int128{}, ErrRange
	}
	return value, nil
}

// push adds a digit that may not fit the first word.
func (n *number) push(digit uint64) {
	if n.digits.w3 == 0 {
		n.digits, _ = n.digits.times(10)
		n.digits = n.digits.plus(wide{w0: digit})
		return
	}
	n.scale--
	n.inexact = n.inexact || digit != 0
}

func scan[Text string | []byte](text Text) (n number, ok bool) {
	text, n.negative = cutSign(text)
	afterPoint := false
	for i := range len(text) {
		switch c := text[i]; {
		case c-'0' <= 9:
			if i < wordDigits {
				n.digits.w0 = n.digits.w0*10 + uint64(c-'0')
			} else {
				n.push(uint64(c - '0'))
			}
			ok = true
			if afterPoint {
				n.scale++
			}
		case c == '.' && !afterPoint:
			afterPoint = true
		case c == 'e' || c == 'E':
			exponent, valid := scanExponent(text[i+1:])
			n.scale -= exponent
			return n, ok && valid
		default:
			return n, false
		}
	}
	return n, ok
}

func scanExponent[Text string | []byte](text Text) (exponent int, ok bool) {
	const beyondAnyDecimal = 100_000
	text, negative := cutSign(text)
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return 0, false
		}
		exponent = min(exponent*10+int(text[i]-'0'), beyondAnyDecimal)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, len(text) > 0
}

func cutSign[Text string | []byte](text Text) (rest Text, negative bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}
