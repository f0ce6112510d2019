package kernel

import (
	"slices"
	"testing"
)

// A stack moves when it grows. At some depth that happens within the kernel, whose output is on it.
func TestStackMayGrowDuringAKernel(t *testing.T) {
	threes, ones := slices.Repeat([]int64{3}, blockRows), slices.Repeat([]int64{1}, blockRows)
	var descend func(depth int) int64
	subtract := func() int64 {
		var out [blockRows]int64
		Subtract(out[:], threes, ones)
		return out[0]
	}
	descend = func(depth int) int64 {
		if depth == 0 {
			return subtract()
		}
		return descend(depth - 1)
	}
	for depth := range 2000 {
		result := make(chan int64)
		go func() { result <- descend(depth) }()
		if got := <-result; got != 2 {
			t.Fatalf("at depth %d, 3 - 1 gave %d", depth, got)
		}
	}
}
