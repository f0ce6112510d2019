package keys

import (
	"math"
	"slices"
	"sort"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// insertAscending numbers the rows if they carry on an ascending run of integers, and reports whether they do.
func (t *Table) insertAscending(a *vector.Arena, column *vector.Vector, numbers []int32) bool {
	if column.Type.Layout() != types.LayoutInteger || column.MayHaveNulls() {
		return false
	}
	if _, _, ok := column.Bounds(); !ok {
		return false
	}
	values := vector.Read[int64](a, column)
	known := t.Len()
	last := values[0] - 1
	if known > 0 {
		last = t.stored[0].VectorIn(a).IntAt(known - 1)
	}
	firsts := vector.Make[int32](a, len(values)+1)
	added := 0
	numbers = numbers[:len(values)]
	for i, value := range values {
		if value < last {
			return false
		}
		firsts[added] = int32(i)
		added += count(value != last)
		numbers[i], last = int32(known+added-1), value
	}
	t.store(a, []*vector.Vector{column}, firsts[:added])
	return true
}

// count is 1 for true. The compiler makes it without a branch.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// findAscending searches the sorted keys. It is quick when the rows ascend too.
func (t *Table) findAscending(a *vector.Arena, column *vector.Vector, numbers []int32) {
	values, outside := readIntegers(a, column)
	outside = vector.Either(a, outside, vector.ReadNulls(a, column))
	switch stored := t.stored[0].VectorIn(a); stored.Width {
	case 1:
		search(numbers, vector.Stored[int8](stored), values)
	case 2:
		search(numbers, vector.Stored[int16](stored), values)
	case 4:
		search(numbers, vector.Stored[int32](stored), values)
	default:
		search(numbers, vector.Stored[int64](stored), values)
	}
	for i, isOutside := range outside {
		if isOutside {
			numbers[i] = Missing
		}
	}
}

func search[T int8 | int16 | int32 | int64](numbers []int32, sorted []T, values []int64) {
	if least, greatest := kernel.MinMax(values); !hasBetween(sorted, least, greatest) {
		kernel.Fill(numbers, Missing)
		return
	}
	// No key lies strictly between below and above, where the last search ended.
	below, above := int64(math.MaxInt64), int64(math.MinInt64)
	for i, value := range values {
		numbers[i] = Missing
		if value > below && value < above || int64(T(value)) != value {
			continue
		}
		at, found := slices.BinarySearch(sorted, T(value))
		if found {
			numbers[i] = int32(at)
			continue
		}
		below, above = value, math.MaxInt64
		if at < len(sorted) {
			above = int64(sorted[at])
		}
	}
}

func hasBetween[T int8 | int16 | int32 | int64](sorted []T, least, greatest int64) bool {
	first := sort.Search(len(sorted), func(i int) bool { return int64(sorted[i]) >= least })
	return first < len(sorted) && int64(sorted[first]) <= greatest
}
