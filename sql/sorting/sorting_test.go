package sorting_test

import (
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vector/vectortest"
)

func TestRowsAgreesWithAStableComparisonSort(t *testing.T) {
	for seed := range 300 {
		s := vectortest.NewSource(seed)
		n := vectortest.Pick(s, 0, 1, 20, 700)
		if seed%20 == 0 {
			n = 40_000
		}
		keys := make([]sorting.Key, 1+s.IntN(3))
		for i := range keys {
			keys[i] = sorting.Key{Values: s.Vector(vectortest.Pick(s, vectortest.Types...), n), Descending: s.IntN(2) == 0, NullsFirst: s.IntN(2) == 0}
		}
		want := vector.Sequence(nil, 0, n)
		slices.SortStableFunc(want, func(a, b int32) int {
			for _, key := range keys {
				if key.Values.IsNull(int(a)) != key.Values.IsNull(int(b)) {
					if key.Values.IsNull(int(a)) == key.NullsFirst {
						return -1
					}
					return 1
				}
				if order := vector.Compare(key.Values, int(a), key.Values, int(b), key.NullOrder()); order != 0 && key.Descending {
					return -order
				} else if order != 0 {
					return order
				}
			}
			return 0
		})
		if got := sorting.Rows(nil, n, keys, sorting.Serial); !slices.Equal(got, want) {
			t.Fatalf("seed %d: %d rows by %v are out of order", seed, n, keys[0].Values.Type)
		}
	}
}
