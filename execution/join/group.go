package join

import (
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/team"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// group sorts n rows, whose keys have been noted, into groups.
func (x *index) group(a *vector.Arena, workers team.Team, rows vector.Selection, n int) error {
	x.order = rows.Rows
	if len(x.keys) == 0 {
		if x.groups = 1; n != 1 {
			x.starts = []int32{0, int32(n)}
		}
		return nil
	}
	if first := x.keyValues[0]; len(x.keys) == 1 && first.Nulls == nil {
		var err error
		if x.bitmap, err = keys.NewBitmap(a, workers, first); err != nil {
			return err
		}
		if x.bitmap != nil {
			return x.groupByRank(a, workers, first)
		}
	}
	table, numbers, err := keys.Load(a, workers, vector.Batch{Len: n, Columns: x.keyValues})
	if err != nil {
		return err
	}
	defer vector.Discard(a, numbers)
	x.table = table
	for row, number := range numbers {
		if int(number) == row {
			x.groups++
		}
	}
	if x.groups == n {
		return nil
	}
	return x.arrange(a, workers, numbers, n)
}

func (x *index) groupByRank(a *vector.Arena, workers team.Team, key *vector.Vector) error {
	if x.groups = x.bitmap.Len(); x.groups == key.Len && key.Width <= 4 && ascends(a, vector.Read[int32](a, key)) {
		return nil
	}
	ranks := vector.Make[int32](a, key.Len)
	defer vector.Discard(a, ranks)
	err := workers.Ranges(key.Len, func(scratch *vector.Arena, start, n int) {
		copy(ranks[start:], x.bitmap.Ranks(scratch, key.Slice(scratch, start, n)))
	})
	if err != nil {
		return err
	}
	return x.arrange(a, workers, ranks, x.groups)
}

// arrange sorts the rows by their groups' numbers, which are below limit, by counting.
func (x *index) arrange(a *vector.Arena, workers team.Team, numbers []int32, limit int) error {
	var next []int32 // The place of each group's next row. It is nil if each has one.
	if x.groups != len(numbers) {
		// As a group fills, its entry of next moves on to its end, which leaves it as the start of the one after.
		starts := vector.Zeroed[int32](a, limit+2)
		if err := count(workers, starts[2:], numbers); err != nil {
			return err
		}
		x.starts, next = starts[:limit+1], starts[1:]
	}
	if ascends(a, numbers) {
		x.starts = next
		return nil
	}
	rows, order := x.order, vector.Make[int32](a, len(numbers))
	x.order = order
	// Otherwise the first batch would fault in every new page, and a cancel would wait for that.
	if err := workers.Ranges(len(order), func(_ *vector.Arena, start, n int) { clear(order[start : start+n]) }); err != nil {
		return err
	}
	return workers.Deal(numbers, limit, 1, func(share team.Share) error {
		return share.Each(func(start int, own vector.Selection, places []int32) {
			for i, row := range own.Positions(share.Scratch, len(places)) {
				place := places[i]
				if row += int32(start); rows != nil {
					row = rows[row]
				}
				if next != nil {
					place = next[place]
					next[places[i]]++
				}
				order[place] = row
			}
		})
	})
}

// count sets each of ends, which are zero, to how many numbers are at most its position.
func count(workers team.Team, ends, numbers []int32) error {
	err := workers.Deal(numbers, len(ends), 1, func(share team.Share) error {
		return share.Each(func(_ int, _ vector.Selection, own []int32) {
			for _, number := range own {
				ends[number]++
			}
		})
	})
	total := int32(0)
	for i, n := range ends {
		total += n
		ends[i] = total
	}
	return err
}

func ascends(a *vector.Arena, numbers []int32) bool {
	falls := vector.Make[bool](a, min(len(numbers), vector.DefaultBatchSize))
	for ; len(numbers) > 1; numbers = numbers[len(falls):] {
		falls = falls[:min(len(falls), len(numbers)-1)]
		if kernel.Less(falls, numbers[1:len(falls)+1], numbers[:len(falls)]); kernel.Count(falls) > 0 {
			return false
		}
	}
	return true
}
