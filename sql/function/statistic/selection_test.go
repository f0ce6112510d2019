package statistic

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func TestSelectionFindsWhatSortingWould(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		values, spread := make([]int64, 1+random.IntN(300)), 1+random.IntN(1<<(seed%12))
		for i := range values {
			values[i] = kernel.FloatRank(float64(random.IntN(spread) - spread/2))
		}
		sorted := slices.Sorted(slices.Values(values))
		s := &selection{values: values, high: len(values), descending: seed%2 == 0}
		if s.descending {
			slices.Reverse(sorted)
		}
		for range 20 {
			rank := random.IntN(len(values))
			row := s.row(int64(rank))
			if got, want := s.found[row], vector.FloatOfRank(sorted[rank]); got != want {
				t.Fatalf("seed %d: rank %d is %v, want %v", seed, rank, got, want)
			}
		}
	}
}
