package keys

import (
	"math/bits"
	"slices"

	"github.com/emberhouse/emberhouse/sql/team"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Load makes a table of flat columns on all of a team's workers. It keeps the columns in place of a copy, and
// takes no further keys. A key's number is the first row that has it, and numbers has each row's.
func Load(a *vector.Arena, workers team.Team, rows vector.Batch) (t *Table, numbers []int32, err error) {
	t = NewTable(a, rows.Types()...)
	if rows.Len == 0 {
		return t, nil, nil
	}
	t.loaded = &rows
	if t.chooseIndex(rows.Columns); t.strategy == packed && !t.packing.widen(a, rows.Columns, rows.Columns) {
		t.strategy, t.packing = hashed, packing{}
	}
	l := loader{Table: t, workers: workers, codes: vector.Make[uint64](a, rows.Len), places: vector.Make[int32](a, rows.Len), numbers: vector.Make[int32](a, rows.Len)}
	defer vector.Discard(a, l.codes)
	defer vector.Discard(a, l.places)
	if suitsDirect(t.packing.size, rows.Len) && t.packing.size <= 1<<31 {
		return t, l.numbers, l.fillDirect()
	}
	if err = l.fillSlots(); err == nil && t.strategy == hashed {
		err = l.resolveCollisions()
	}
	return t, l.numbers, err
}

// loader fills a table's index. Each worker takes the rows that belong in its own stretch of it.
type loader struct {
	*Table
	workers team.Team
	// These have an entry for each row. A place is where in the index its code belongs.
	codes           []uint64
	places, numbers []int32
}

// encode gives each row a code, the place that has the upper bits of code*factor, and its own number.
func (l loader) encode(factor uint64, shift uint) error {
	return l.workers.Ranges(len(l.codes), func(scratch *vector.Arena, start, n int) {
		var codes []uint64
		if columns := l.loaded.Slice(scratch, start, n).Columns; l.strategy == packed {
			codes = l.packing.pack(scratch, columns)
		} else {
			codes = vector.Hash(scratch, n, columns...)
		}
		copy(l.codes[start:], codes)
		places, numbers := l.places[start:start+n], l.numbers[start:start+n]
		for i, code := range codes[:n] {
			places[i], numbers[i] = int32(code*factor>>(shift&63)), int32(start+i)
		}
	})
}

func (l loader) fillDirect() error {
	if err := l.encode(1, 0); err != nil {
		return err
	}
	direct := vector.Make[int32](l.arena, int(l.packing.size))
	l.index.direct = direct
	return l.workers.Deal(l.places, len(direct), 1, func(share team.Share) error {
		clear(direct[share.Low:share.High])
		return share.Each(func(start int, rows vector.Selection, places []int32) {
			for i, row := range rows.Positions(share.Scratch, len(places)) {
				if first := &direct[places[i]]; *first == 0 {
					*first = int32(start) + row + 1
				} else {
					l.numbers[start+int(row)] = *first - 1
				}
			}
		})
	})
}

func (l loader) fillSlots() error {
	const maxPlaceBits = 30
	x, sizeBits := &l.index, bits.Len(uint(2*len(l.codes)+1))
	placeBits := min(sizeBits, maxPlaceBits)
	if err := l.encode(fibonacci, uint(64-placeBits)); err != nil {
		return err
	}
	x.slots, x.shift = vector.Make[slot](l.arena, 1<<sizeBits), uint(64-sizeBits)
	overflow := make([][]int32, l.workers.Shares())
	err := l.workers.Deal(l.places, 1<<placeBits, 1, func(share team.Share) error {
		own := x.slots[:share.High<<(sizeBits-placeBits)]
		clear(own[share.Low<<(sizeBits-placeBits):])
		return share.Each(func(start int, rows vector.Selection, places []int32) {
			overflow[share.Number] = l.fillStretch(share.Scratch, own, start, rows.Positions(share.Scratch, len(places)), overflow[share.Number])
		})
	})
	if err == nil {
		l.insertRows(slices.Concat(overflow...))
	}
	return err
}

// fillStretch inserts rows, which count from start. It appends to overflow those that run past the end of own.
func (l loader) fillStretch(scratch *vector.Arena, own []slot, start int, rows, overflow []int32) []int32 {
	codes, loaded, shift := vector.Make[uint64](scratch, len(rows)), vector.Make[int32](scratch, warmRows), l.index.shift&63
	for i, row := range rows {
		codes[i] = l.codes[start+int(row)]
	}
	for i, code := range codes {
		if i%warmRows == 0 {
			l.index.warm(codes[i:min(i+warmRows, len(codes))], loaded)
		}
		at, row := code*fibonacci>>shift, int32(start)+rows[i]
		for at < uint64(len(own)) && own[at].number != 0 && own[at].code != code {
			at++
		}
		switch {
		case at >= uint64(len(own)):
			overflow = append(overflow, row)
		case own[at].number == 0:
			own[at] = slot{code, row + 1}
		default:
			l.numbers[row] = own[at].number - 1
		}
	}
	return overflow
}

func (l loader) insertRows(rows []int32) {
	for _, row := range rows {
		entry := l.index.slotFor(l.codes[row])
		if entry.number == 0 {
			*entry = slot{l.codes[row], row + 1}
		}
		l.numbers[row] = entry.number - 1
	}
}

// resolveCollisions moves each row that took another key's number on to its next hash, as [Table.Find] will.
func (l loader) resolveCollisions() error {
	collided := vector.Zeroed[bool](l.arena, len(l.numbers))
	defer vector.Discard(l.arena, collided)
	err := l.workers.Ranges(len(l.numbers), func(scratch *vector.Arena, start, n int) {
		numbers, repeats := l.numbers[start:start+n], vector.Make[bool](scratch, n)
		for i, number := range numbers {
			repeats[i] = number != int32(start+i)
		}
		for _, row := range l.mismatches(scratch, l.loaded.Slice(scratch, start, n).Columns, numbers, vector.Select(scratch, repeats)) {
			collided[start+int(row)] = true
		}
	})
	if err != nil || !slices.Contains(collided, true) {
		return err
	}
	for rows := vector.Select(l.arena, collided).Rows; len(rows) > 0; {
		for _, row := range rows {
			l.codes[row] = nextHash(l.codes[row])
		}
		l.insertRows(rows)
		rows = l.mismatches(l.arena, l.loaded.Columns, l.numbers, vector.Only(rows))
	}
	return nil
}

// warmRows is how many rows' slots are loaded at a time: few enough to stay in the nearest cache.
const warmRows = 256
