package kernel

// Add sets out[i] to a[i] + b[i], wrapping.
func Add[T Int](out, a, b []T) {
	for i := pairwise(active.add[width[T]()], out, a, b); i < len(a); i++ {
		out[i] = a[i] + b[i]
	}
}

// Subtract sets out[i] to a[i] - b[i], wrapping.
func Subtract[T Int](out, a, b []T) {
	for i := pairwise(active.subtract[width[T]()], out, a, b); i < len(a); i++ {
		out[i] = a[i] - b[i]
	}
}

// Multiply sets out[i] to a[i] * b[i], wrapping.
func Multiply[T Int](out, a, b []T) {
	for i := pairwise(active.multiply[width[T]()], out, a, b); i < len(a); i++ {
		out[i] = a[i] * b[i]
	}
}

// Affine sets out[i] to values[i]*factor + offset, wrapping.
func Affine[T Int](out, values []T, factor, offset T) {
	out = out[:len(values)]
	in := &operands{out: start(out), a: start(values), x: int64(factor), y: int64(offset)}
	for i := active.affine[width[T]()].run(len(values), in); i < len(values); i++ {
		out[i] = values[i]*factor + offset
	}
}

// MinMax returns the extremes of values, or zeros if there are none.
func MinMax[T Int](values []T) (least, greatest T) {
	if len(values) == 0 {
		return 0, 0
	}
	done, low, high := active.minMax[width[T]()].reduce(len(values), &operands{a: start(values)})
	least, greatest = T(low), T(high)
	if done == 0 {
		least, greatest = values[0], values[0]
	}
	for _, value := range values[done:] {
		least, greatest = min(least, value), max(greatest, value)
	}
	return least, greatest
}

// Sum adds up values, wrapping at 64 bits.
func Sum[T Int](values []T) int64 {
	done, sum, _ := active.sum[width[T]()].reduce(len(values), &operands{a: start(values)})
	for _, value := range values[done:] {
		sum += int64(value)
	}
	return sum
}

// RunningSum replaces each value with the sum of first and all values up to it, each raised by step.
// It returns the last sum.
func RunningSum(values []int64, first, step int64) int64 {
	done, sum, _ := active.runningSum.reduce(len(values), &operands{out: start(values), x: first, y: step})
	if done == 0 {
		sum = first
	}
	for i := done; i < len(values); i++ {
		sum += values[i] + step
		values[i] = sum
	}
	return sum
}
