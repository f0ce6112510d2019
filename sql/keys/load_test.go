package keys

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/emberhouse/emberhouse/sql/team"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func teamOf(size int) team.Team {
	return team.Team{Size: size, Err: func() error { return nil }, Run: func(n int, task team.Task) error {
		var group errgroup.Group
		for i := range n {
			group.Go(func() error { return task(vector.NewArena(nil), i) })
		}
		return group.Wait()
	}}
}

func TestLoadNumbersEachKeyByItsFirstRow(t *testing.T) {
	const nullDigest = 0x5851f42d4c957f2d // It hashes as NULL does.
	random := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		typ  types.Type
		draw func() any
	}{
		"dense":  {types.Int64, func() any { return random.IntN(50_000) }},
		"sparse": {types.Int64, func() any { return random.IntN(90_000) << 30 }},
		"text":   {types.String, func() any { return fmt.Sprint("a rather long key ", random.IntN(90_000)) }},
		"colliding": {types.Int64, func() any {
			return []any{nil, nullDigest, -1 << 63, 1<<63 - 1, random.Int()}[random.IntN(5)]
		}},
	} {
		for _, size := range []int{1, 3} {
			values, first := make([]any, 65_000), map[any]int32{}
			want := make([]int32, len(values))
			for row := range values {
				values[row] = c.draw()
				if _, known := first[values[row]]; !known {
					first[values[row]] = int32(row)
				}
				want[row] = first[values[row]]
			}
			column := vector.Of(c.typ, values...)
			table, numbers, err := Load(nil, teamOf(size), vector.Batch{Len: column.Len, Columns: []*vector.Vector{column}})
			if err != nil || !slices.Equal(numbers, want) || !slices.Equal(table.Find(nil, column), want) {
				t.Errorf("%s keys on %d workers are misnumbered (error %v)", name, size, err)
			}
			other := c.draw()
			if _, known := first[other]; !known && table.Find(nil, vector.Of(c.typ, other))[0] != Missing {
				t.Errorf("%s keys on %d workers: found %v", name, size, other)
			}
		}
	}
}

func TestBitmapOfManyWorkersRanksItsMembers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	values := make([]int64, 70_000)
	for i := range values {
		values[i] = random.Int64N(1_000_000) - 1234
	}
	bitmap, err := NewBitmap(nil, teamOf(4), vector.Wrap(nil, types.Int64, values))
	members := slices.Compact(slices.Sorted(slices.Values(values)))
	if err != nil || !slices.Equal(bitmap.Ranks(nil, vector.Wrap(nil, types.Int64, members)), vector.Sequence(nil, 0, bitmap.Len())) {
		t.Errorf("the members are not ranked in order (error %v)", err)
	}
}
