package keys

import (
	"context"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vector/vectortest"
)

// findSlowly returns the row of known that equals a row of columns, or Missing.
func findSlowly(known vector.Batch, columns []*vector.Vector, row int) int32 {
	found := int32(Missing)
	for candidate := range known.Len {
		same := true
		for i, column := range columns {
			same = same && vector.Compare(known.Columns[i], candidate, column, row, vector.NullsGreatest) == 0
		}
		if same && found != Missing {
			panic("a key is stored twice")
		} else if same {
			found = int32(candidate)
		}
	}
	return found
}

func TestTableNumbersKeysWhateverItsStrategy(t *testing.T) {
	seen := map[strategy]bool{}
	for seed := range 400 {
		s, scratch := vectortest.NewSource(seed), vector.NewArena(nil)
		var columnTypes []types.Type
		for range vectortest.Pick(s, 1, 1, 2, 3) {
			columnTypes = append(columnTypes, vectortest.Pick(s, append(vectortest.Types, types.Int64, types.Int64, types.String)...))
		}
		table, next := NewTable(vector.NewArena(nil), columnTypes...), 0
		draw := func() (columns []*vector.Vector) {
			n := 1 + s.IntN(40)
			for _, typ := range columnTypes {
				v := s.Vector(typ, n)
				if typ.IsInteger() && seed%3 == 0 && s.IntN(6) > 0 {
					run := vector.NewBuilder(nil, typ, n)
					for range n {
						next += s.IntN(3)
						run.AppendInt(int64(next))
					}
					v = run.Vector()
				}
				columns = append(columns, v)
			}
			return columns
		}
		check := func(what string, columns []*vector.Vector, numbers []int32) {
			for row, number := range numbers {
				if want := findSlowly(table.Keys(nil), columns, row); number != want || what == "insert" && want == Missing {
					t.Fatalf("seed %d, %s into %v: row %d is %d, want %d", seed, what, columnTypes, row, number, want)
				}
			}
		}
		for range 5 {
			scratch.Reset()
			inserted := draw()
			check("insert", inserted, table.Insert(scratch, inserted...))
			seen[table.strategy] = true
			if s.Spread = vectortest.Pick(s, s.Spread, s.Spread, 100_000); s.IntN(4) == 0 {
				table.Seal(scratch)
			}
			check("find", inserted, table.Find(scratch, inserted...))
			others := draw()
			check("find", others, table.Find(scratch, others...))
			finder := Finder{Table: table}
			for _, columns := range [][]*vector.Vector{others, others, inserted, inserted, inserted} {
				if columns[0].Form == vector.Dictionary && columns[0].Dict.ID == 0 {
					columns[0].Dict.Share()
				}
				check("finder", columns, finder.Find(scratch, columns...))
			}
		}
	}
	if len(seen) != 3 {
		t.Errorf("only strategies %v were tried", seen)
	}
}

func TestKeysWithOneHashStayApart(t *testing.T) {
	const nullDigest = 0x5851f42d4c957f2d // What vector.Hash takes a NULL for.
	column := vector.Of(types.Int64, nullDigest, nil, nullDigest, 7, nil)
	if hashes := vector.Hash(nil, column.Len, column); hashes[0] != hashes[1] {
		t.Fatal("the keys no longer collide")
	}
	table := NewTable(nil, types.Int64)
	table.strategy = hashed
	inserted := table.Insert(nil, column)
	if found := table.Find(nil, column); table.Len() != 3 || inserted[0] == inserted[1] || !slices.Equal(found, inserted) {
		t.Errorf("%d keys, inserted as %v and found as %v", table.Len(), inserted, found)
	}
}

func TestBitmapRanksItsMembers(t *testing.T) {
	bitmap, _ := NewBitmap(nil, teamOf(1), vector.Of(types.Int64, 1<<40+200, nil, 1<<40-3, 1<<40+64, 1<<40+200))
	probe := vector.Of(types.Int64, 1<<40+64, 64, nil, 1<<40+201, 1<<40-3, 1<<40+200)
	found := bitmap.Contains(nil, probe)
	if want := []bool{true, false, false, false, true, true}; !slices.Equal(found, want) {
		t.Fatalf("found %v, want %v", found, want)
	}
	if ranks := bitmap.Ranks(nil, vector.Select(nil, found).Apply(nil, probe)); !slices.Equal(ranks, []int32{1, 0, 2}) {
		t.Errorf("ranks %v", ranks)
	}
	if far, _ := NewBitmap(nil, teamOf(1), vector.Of(types.Int64, 0, 1<<40)); far != nil {
		t.Error("two far values made a bitmap")
	}
}

func TestACancelledTableStillGivesNumbersOfStoredKeys(t *testing.T) {
	const batchRows, cancelAt = 4096, 100
	for _, step := range []int64{1, 1 << 20, 1 << 44} {
		ctx, cancel := context.WithCancel(t.Context())
		table := NewTable(vector.NewArena(nil), types.Int64).Until(ctx)
		for batch := range cancelAt + 40 {
			column, values := vector.New[int64](nil, types.Int64, batchRows)
			for i := range values {
				values[i] = int64(batch*batchRows+i) * step
			}
			if batch == cancelAt { // The keys stop ascending, so all of them need an index.
				cancel()
				slices.Reverse(values)
			}
			numbers := table.Insert(nil, column)
			if got := vector.Read[int64](nil, vector.Take(nil, table.Keys(nil).Columns[0], numbers)); !slices.Equal(got, values) {
				t.Fatalf("step %d, batch %d: the numbers are those of other keys", step, batch)
			}
		}
		cancel()
	}
}
