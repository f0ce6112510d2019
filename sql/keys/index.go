package keys

import (
	"context"
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	// An array is used when it is small, or when it has few enough entries for each key.
	smallDirect         = 1 << 16
	directEntriesPerKey = 24
	// cachedSlots is about how many slots fit in the second-level cache.
	cachedSlots = 1 << 15
	fibonacci   = 0x9e3779b97f4a7c15
	// slotsAtOnce are cleared for each row of a stretch.
	slotsAtOnce = 4
)

// index maps 64-bit codes to key numbers: through an array if the codes are dense, and otherwise by
// open addressing. Both hold a number plus one, so that zero means empty.
type index struct {
	arena  *vector.Arena
	until  context.Context
	direct []int32
	slots  []slot
	shift  uint
}

type slot struct {
	code   uint64
	number int32
}

func nextHash(hash uint64) uint64 { return kernel.HashOne(int64(hash + 1)) }

func suitsDirect(size uint64, keys int) bool {
	return size != 0 && size <= max(smallDirect, uint64(keys)*directEntriesPerKey)
}

// shouldBecomeDirect reports that the slots are due to grow, and that an array would now serve.
func (x *index) shouldBecomeDirect(size uint64, keys int) bool {
	return x.direct == nil && 2*keys > len(x.slots) && suitsDirect(size, keys)
}

// reset empties the index, for codes that are below size, unless that is zero.
func (x *index) reset(size uint64, expected int) {
	vector.Discard(x.arena, x.direct)
	vector.Discard(x.arena, x.slots)
	x.direct, x.slots = nil, nil
	if suitsDirect(size, expected) {
		x.direct = vector.Zeroed[int32](x.arena, int(size))
	} else {
		x.reserve(expected)
	}
}

// restore adds, after a reset, the codes of the keys that are numbered from first on.
func (x *index) restore(codes []uint64, first int) {
	if x.direct != nil {
		for i, code := range codes {
			x.direct[code] = int32(first + i + 1)
		}
		return
	}
	for i, code := range codes {
		for x.slotFor(code).number != 0 {
			code = nextHash(code)
		}
		*x.slotFor(code) = slot{code, int32(first + i + 1)}
	}
}

// reserve keeps the slots at most half full with that many keys.
func (x *index) reserve(keys int) {
	if 2*keys <= len(x.slots) {
		return
	}
	old := x.slots
	sizeBits := bits.Len(uint(2*keys - 1))
	if old != nil && len(old) < 4*cachedSlots {
		sizeBits++ // While memory is no concern, growing fourfold moves each key fewer times.
	}
	x.makeSlots(max(1<<sizeBits, slotsAtOnce))
	x.refill(len(old), func(start, end int) {
		for _, entry := range old[start:end] {
			if entry.number != 0 {
				*x.slotFor(entry.code) = entry
			}
		}
	})
	vector.Discard(x.arena, old)
}

// makeSlots makes n empty slots. After a cancel it makes do with fewer, which still hold a stretch of old keys and one of new.
func (x *index) makeSlots(n int) {
	slots, cleared := vector.Make[slot](x.arena, n), 0
	x.refill(n/slotsAtOnce, func(start, end int) {
		cleared = end * slotsAtOnce
		clear(slots[start*slotsAtOnce : cleared])
	})
	sizeBits := bits.Len(uint(cleared)) - 1
	x.slots, x.shift = slots[:1<<sizeBits], uint(64-sizeBits)
}

// refill puts entries back. After a cancel it leaves some out, and their keys then merely seem new.
func (x *index) refill(entries int, put func(start, end int)) {
	_ = vector.InStretches(x.until, entries, put)
}

// slotFor returns the slot that holds code, or else the empty one where it belongs.
func (x *index) slotFor(code uint64) *slot { return x.slotFrom(code*fibonacci>>(x.shift&63), code) }

func (x *index) slotFrom(at, code uint64) *slot {
	for ; ; at = (at + 1) & uint64(len(x.slots)-1) {
		if entry := &x.slots[at]; entry.code == code || entry.number == 0 {
			return entry
		}
	}
}

// warm loads the slots of the given codes. Nothing in the loop waits for a load, so the processor
// overlaps their cache misses.
func (x *index) warm(codes []uint64, scratch []int32) {
	if len(x.slots) > cachedSlots {
		slots, shift := x.slots, x.shift&63
		for i, code := range codes {
			scratch[i] = slots[code*fibonacci>>shift].number
		}
	}
}

// locate is [index.slotFor] for a batch. It sets each code's number, or Missing, and returns the slots' places.
//
// All codes take a step together, and those that met another code take the next. No branch depends on what a
// slot holds, so the processor never guesses wrong.
func (x *index) locate(a *vector.Arena, codes []uint64, numbers []int32) []uint32 {
	slots, shift, last := x.slots, x.shift&63, uint32(len(x.slots)-1)
	places, unsettled, n := vector.Make[uint32](a, len(codes))[:len(codes)], vector.Make[int32](a, len(codes)), 0
	numbers = numbers[:len(codes)]
	x.warm(codes, numbers)
	for row, code := range codes {
		at := uint32(code * fibonacci >> shift)
		entry := slots[at]
		places[row], numbers[row], unsettled[n] = at, entry.number-1, int32(row)
		n += entry.holdsOther(code)
	}
	for n > 0 {
		rows := unsettled[:n]
		n = 0
		for _, row := range rows {
			at := (places[row] + 1) & last
			entry := slots[at]
			places[row], numbers[row], rows[n] = at, entry.number-1, row
			n += entry.holdsOther(codes[row])
		}
	}
	return places
}

// holdsOther is 1 for a slot that another code has taken.
func (s slot) holdsOther(code uint64) int { return count(s.code != code) & count(s.number != 0) }

// insert sets numbers, giving new codes those from known on, and returns the rows that brought them.
func (x *index) insert(a *vector.Arena, codes []uint64, numbers []int32, known int) []int32 {
	added := vector.Make[int32](a, len(codes))[:0]
	numbers = numbers[:len(codes)]
	if direct := x.direct; direct != nil {
		for i, code := range codes {
			if direct[code] == 0 {
				added = append(added, int32(i))
				direct[code] = int32(known + len(added))
			}
			numbers[i] = direct[code] - 1
		}
		return added
	}
	x.reserve(known + len(codes))
	places := x.locate(a, codes, numbers)
	for _, row := range vector.SelectOthers(a, Found(a, numbers)).Positions(a, len(codes)) {
		entry := x.slotFrom(uint64(places[row]), codes[row]) // An earlier row may have filled the slot since.
		if entry.number == 0 {
			added = append(added, row)
			*entry = slot{codes[row], int32(known + len(added))}
		}
		numbers[row] = entry.number - 1
	}
	return added
}

func (x *index) find(a *vector.Arena, codes []uint64, numbers []int32) {
	numbers = numbers[:len(codes)]
	if direct := x.direct; direct != nil {
		for i, code := range codes {
			numbers[i] = direct[min(code, uint64(len(direct)-1))] - 1 // The caller overrules codes that are out of range.
		}
		return
	}
	x.locate(a, codes, numbers)
}
