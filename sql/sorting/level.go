package sorting

import (
	"encoding/binary"
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// level is one step of an ordering: words to sort by, or for nested values a comparison.
type level struct {
	// load sets each entry's word to its row's word number depth.
	load func(entries []entry, depth int)
	// continues reports whether rows that tie on a word have another. Nil means never.
	continues func(word uint64) bool
	compare   func(a, b int32) int
}

// levelBuilder packs keys into levels.
type levelBuilder struct {
	arena  *vector.Arena
	crew   *crew
	levels []level
	// words is the last level, if more can be packed into it, and used is how many of its bits are taken.
	words []int64
	used  int
}

func levelsOf(a *vector.Arena, c *crew, n int, keys []Key) []level {
	b := levelBuilder{arena: a, crew: c}
	for _, key := range keys {
		if key.Values.Form != vector.Constant && n > 1 && !c.gaveUp {
			b.addKey(key)
		}
	}
	return b.levels
}

func (b *levelBuilder) addKey(key Key) {
	a, v := b.arena, vector.Flatten(b.arena, key.Values)
	v = vector.Ranked(a, v)
	if v.Nulls != nil {
		b.addIntegers(vector.Wrap(a, types.Bool, v.Nulls), key.NullsFirst)
	}
	switch v.Type.Layout() {
	case types.LayoutInteger:
		b.addIntegers(v, key.Descending)
	case types.LayoutBytes:
		b.add(stringLevel(v, key.Descending))
	default:
		direction := 1
		if key.Descending {
			direction = -1
		}
		b.add(level{compare: func(i, j int32) int { return direction * vector.Compare(v, int(i), v, int(j), key.NullOrder()) }})
	}
}

func (b *levelBuilder) add(l level) { b.levels, b.words = append(b.levels, l), nil }

// addIntegers adds each value's distance from the one that sorts first. NULLs all get zero.
func (b *levelBuilder) addIntegers(v *vector.Vector, descending bool) {
	least, greatest, ok := vector.MeasureBounds(b.arena, v)
	if !ok {
		b.addHalves(v, descending)
		return
	}
	width := bits.Len64(uint64(greatest - least))
	if width == 0 {
		return
	}
	distances, packed := vector.Make[int64](b.arena, v.Len), b.words != nil && b.used+width <= 64
	factor, offset := int64(1), -least
	if descending {
		factor, offset = -1, greatest
	}
	b.crew.inChunks(v.Len, func(_, start, end int) {
		scratch := vector.NewArena(nil)
		defer scratch.Free()
		part, chunk := v.Slice(scratch, start, end-start), distances[start:end]
		kernel.Affine(chunk, vector.Read[int64](scratch, part), factor, offset)
		for i, null := range part.Nulls {
			if null {
				chunk[i] = 0
			}
		}
		if packed {
			kernel.Affine(b.words[start:end], b.words[start:end], 1<<width, 0)
			kernel.Add(b.words[start:end], b.words[start:end], chunk)
		}
	})
	if packed {
		vector.Discard(b.arena, distances)
		b.used += width
		return
	}
	words := memory.Cast[uint64](distances)
	b.add(level{load: func(entries []entry, _ int) {
		for i := range entries {
			entries[i].word = words[entries[i].row]
		}
	}})
	b.words, b.used = distances, width
}

// addHalves adds 128-bit integers as two keys.
func (b *levelBuilder) addHalves(v *vector.Vector, descending bool) {
	high, highs := vector.New[int64](b.arena, types.Int64, v.Len)
	low, lows := vector.New[int64](b.arena, types.Int64, v.Len)
	for i, value := range vector.Stored[decimal.Int128](v) {
		highs[i], lows[i] = value.Hi, int64(value.Lo^1<<63)
	}
	high.Nulls, low.Nulls = v.Nulls, v.Nulls
	b.addIntegers(high, descending)
	b.addIntegers(low, descending)
}

// stringLevel makes words of seven bytes and then the number of bytes left, up to eight, so that a string
// sorts before any longer one that it begins.
func stringLevel(v *vector.Vector, descending bool) level {
	strings, flip := vector.ReadStrings(nil, v), uint64(0)
	if descending {
		flip = ^flip
	}
	load := func(entries []entry, depth int) {
		for i := range entries {
			var word uint64
			if row := entries[i].row; v.Nulls == nil || !v.Nulls[row] {
				word = wordOf(&strings.Views[row], strings.Heap, uint(depth*wordBytes))
			}
			entries[i].word = word ^ flip
		}
	}
	return level{load: load, continues: func(word uint64) bool { return uint8(word^flip) > wordBytes }}
}

// wordBytes is how many of a string's bytes a word has.
const wordBytes = 7

// wordOf returns the word that starts at a byte of a string. It does not branch on how much is left, which is
// hard to predict, so that the cache misses of many rows overlap.
func wordOf(view *vector.View, heap []byte, start uint) uint64 {
	left := min(uint(view.Len)-start, wordBytes+1)
	var text uint64
	switch {
	case !view.IsInline(): // Near the end, the eight bytes begin early and are shifted into place.
		text = binary.BigEndian.Uint64(heap[uint(view.Rest)+start+left-8:]) << (64 - 8*left)
	case start == 0:
		text = bits.ReverseBytes64(uint64(view.Prefix) | view.Rest<<32)
	default:
		text = bits.ReverseBytes64(view.Rest >> (8 * (wordBytes - 4)))
	}
	return text&^0xff | uint64(left)
}
