package statistic

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSelectionFindsWhatSortingWould(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		values, spread := make([]int64, 1+random.IntN(300)), 1+random.IntN(1<<(seed%12))
		for i := range values {
			values[i] = math.MinInt64 + int64(random.IntN(spread)-spread/2) // These wrap around to both extremes.
		}
		sorted := slices.Sorted(slices.Values(values))
		s := &selection{values: values, high: len(values), descending: seed%2 == 0}
		if s.descending {
			slices.Reverse(sorted)
		}
		for range 20 {
			rank := random.IntN(len(values))
			row := s.row(int64(rank))
			if got, want := s.found[row], sorted[rank]; got != want {
				t.Fatalf("seed %d: rank %d is %v, want %v", seed, rank, got, want)
			}
		}
	}
}
