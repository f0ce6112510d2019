package kernel

import "math/bits"

// And sets out[i] to a[i] && b[i].
func And(out, a, b []bool) {
	result, left, right := Bytes(out), Bytes(a), Bytes(b)
	for i := pairwise(active.and, out, a, b); i < len(a); i++ {
		result[i] = left[i] & right[i]
	}
}

// Or sets out[i] to a[i] || b[i].
func Or(out, a, b []bool) {
	result, left, right := Bytes(out), Bytes(a), Bytes(b)
	for i := pairwise(active.or, out, a, b); i < len(a); i++ {
		result[i] = left[i] | right[i]
	}
}

// AndNot sets out[i] to a[i] && !b[i].
func AndNot(out, a, b []bool) {
	result, left, right := Bytes(out), Bytes(a), Bytes(b)
	for i := pairwise(active.andNot, out, a, b); i < len(a); i++ {
		result[i] = left[i] &^ right[i]
	}
}

// Not sets out[i] to !a[i].
func Not(out, a []bool) {
	for i := pairwise(active.not, out, a, a); i < len(a); i++ {
		out[i] = !a[i]
	}
}

// Count returns how many entries of mask are true.
func Count(mask []bool) int { return int(Sum(Bytes(mask))) }

// Rows writes the positions at which mask is true and returns how many there are.
// It may change the rest of out[:len(mask)].
func Rows(out []int32, mask []bool) int {
	out, steps := out[:len(mask)], Bytes(mask)
	done, count, _ := active.rows.reduce(len(mask), &operands{out: start(out), b: start(mask)})
	for i := done; i < len(steps); i++ {
		out[count] = int32(i)
		count += int64(steps[i])
	}
	return int(count)
}

// SetBits writes the positions of a bitmap's set bits and returns how many there are.
// It may change the rest of out[:64*len(bitmap)].
func SetBits(out []int32, bitmap []uint64) int {
	out = out[:64*len(bitmap)]
	done, count, _ := active.setBits.reduce(len(out), &operands{out: start(out), a: start(bitmap)})
	for i := done / 64; i < len(bitmap); i++ {
		for word := bitmap[i]; word != 0; word &= word - 1 {
			out[count] = int32(64*i + bits.TrailingZeros64(word))
			count++
		}
	}
	return int(count)
}

// Compress writes the values at which mask is true and returns how many there are.
// It may change the rest of out[:len(values)].
func Compress[T Int](out, values []T, mask []bool) int {
	out, steps := out[:len(values)], Bytes(mask[:len(values)])
	done, count, _ := active.compress[width[T]()].reduce(len(values), &operands{out: start(out), a: start(values), b: start(mask)})
	for i := done; i < len(values); i++ {
		out[count] = values[i]
		count += int64(steps[i])
	}
	return int(count)
}

// Expand is the reverse of [Compress]: it puts the next of values wherever mask is true, and filler
// elsewhere. The mask gives the number of rows, and out must not overlap values.
func Expand[T Int](out, values []T, mask []bool, filler T) {
	out, steps := out[:len(mask)], Bytes(mask)
	if values = values[:Count(mask)]; len(values) == 0 {
		Fill(out, filler)
		return
	}
	in := &operands{out: start(out), a: start(values), b: start(mask), x: int64(filler)}
	done, next, _ := active.expand[width[T]()].reduce(len(mask), in)
	for i, last := done, int64(len(values)-1); i < len(steps); i++ {
		out[i] = filler ^ (filler^values[min(next, last)])&-T(steps[i])
		next += int64(steps[i])
	}
}
