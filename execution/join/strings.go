package join

import (
	"encoding/binary"
	"sort"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// stringRanks turns strings into integers that compare with those of a limit's right side as the strings do.
type stringRanks struct {
	sorted vector.Strings
	// heads are their first bytes, which settle most of a search.
	heads []uint64
}

// rankStrings returns nil if the right side's values cannot be had.
func (l *limit) rankStrings(t *Table, a *vector.Arena) *stringRanks {
	all := vector.NewBuilder(a, l.right.Type(), t.rows.Len)
	if !l.eachStretch(t, func(scratch *vector.Arena, _ int, v *vector.Vector) bool {
		all.Append(vector.SelectOthers(scratch, vector.ReadNulls(scratch, v)).Apply(scratch, v))
		return true
	}) {
		return nil
	}
	ctx, values := t.runner.Context(), all.Vector()
	sorted, err := vector.TakeInStretches(ctx, a, values, sorting.Rows(a, values.Len, []sorting.Key{{Values: values}}, sorting.SerialUntil(ctx)))
	if err != nil || ctx.Err() != nil {
		return nil
	}
	r := &stringRanks{vector.ReadStrings(a, sorted), vector.Make[uint64](a, sorted.Len)}
	err = vector.InStretches(ctx, sorted.Len, func(start, end int) {
		for i := start; i < end; i++ {
			r.heads[i] = headOf(r.sorted.At(i))
		}
	})
	if err != nil {
		return nil
	}
	return r
}

func headOf(text string) uint64 {
	var head [8]byte
	copy(head[:], text)
	return binary.BigEndian.Uint64(head[:])
}

// of gives twice the number of sorted strings below each value, and one more if it is among them.
func (r *stringRanks) of(a *vector.Arena, v *vector.Vector) *vector.Vector {
	out, ranks := vector.New[int64](a, types.Int64, v.Len)
	out.Nulls = vector.ReadNulls(a, v)
	values := vector.ReadStrings(a, v)
	for row := range ranks {
		if out.Nulls == nil || !out.Nulls[row] {
			ranks[row] = r.rank(values.At(row))
		}
	}
	return out
}

func (r *stringRanks) rank(value string) int64 {
	head := headOf(value)
	below := countBelow(r.heads, head)
	if below == len(r.heads) || r.heads[below] != head {
		return 2 * int64(below)
	}
	more, isAmong := sort.Find(len(r.heads)-below, func(i int) int {
		if r.heads[below+i] != head {
			return -1
		}
		return strings.Compare(value, r.sorted.At(below+i))
	})
	if below += more; isAmong {
		return 2*int64(below) + 1
	}
	return 2 * int64(below)
}
