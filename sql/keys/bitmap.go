package keys

import (
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/team"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	// A bitmap is used when it is small, or when it has few enough bits for each value.
	smallBitmap  = 1 << 23
	bitsPerValue = 512
	maxBitmap    = 1 << 31
)

// Bitmap is a set of integers from a narrow range, with a bit for each. Once it is made, many goroutines may use it.
type Bitmap struct {
	least, greatest int64
	words           []uint64
	// below counts the members in the words before each.
	below []int32
	size  int
}

// NewBitmap returns the set of v's non-NULL values, or nil if they are not integers that lie close together.
func NewBitmap(a *vector.Arena, workers team.Team, v *vector.Vector) (*Bitmap, error) {
	if v.Type.Layout() != types.LayoutInteger {
		return nil, nil
	}
	v = vector.Flatten(a, v)
	least, greatest, ok := vector.MeasureBounds(a, v)
	span := uint64(greatest - least)
	if !ok || span >= min(maxBitmap, max(smallBitmap, uint64(v.Len)*bitsPerValue)) {
		return nil, nil
	}
	words := int(span/64) + 1
	b := &Bitmap{least: least, greatest: greatest, words: vector.Make[uint64](a, words), below: vector.Make[int32](a, words)}
	v = vector.SelectOthers(a, v.Nulls).Apply(a, v)
	distances := vector.Make[int32](a, v.Len)
	defer vector.Discard(a, distances)
	err := workers.Ranges(v.Len, func(scratch *vector.Arena, start, n int) {
		b.measure(scratch, distances[start:start+n], v.Slice(scratch, start, n))
	})
	if err != nil {
		return nil, err
	}
	stretches := make([]stretch, workers.Shares())
	err = workers.Deal(distances, 64*words, 64, func(share team.Share) (err error) {
		stretches[share.Number], err = b.fill(share)
		return err
	})
	for _, s := range stretches {
		kernel.Affine(s.below, s.below, 1, int32(b.size))
		b.size += s.members
	}
	return b, err
}

// measure sets how far each row is from least. That fits 32 bits, so the values' upper bits do not matter.
func (b *Bitmap) measure(a *vector.Arena, distances []int32, v *vector.Vector) {
	kernel.Affine(distances, vector.Read[int32](a, v), 1, -int32(b.least))
}

// stretch is some words of a bitmap, which count their members from zero.
type stretch struct {
	below   []int32
	members int
}

func (b *Bitmap) fill(share team.Share) (stretch, error) {
	words, own := b.words, b.words[share.Low/64:share.High/64]
	clear(own)
	err := share.Each(func(_ int, _ vector.Selection, distances []int32) {
		for _, distance := range distances {
			words[uint32(distance)/64] |= 1 << (uint32(distance) % 64)
		}
	})
	below, members := b.below[share.Low/64:][:len(own)], 0
	for i, word := range own {
		below[i] = int32(members)
		members += bits.OnesCount64(word)
	}
	return stretch{below, members}, err
}

// Len is the number of members.
func (b *Bitmap) Len() int { return b.size }

// isFull reports whether every integer of the range is a member.
func (b *Bitmap) isFull() bool { return int64(b.size-1) == b.greatest-b.least }

// Contains marks the rows of v that are members.
func (b *Bitmap) Contains(a *vector.Arena, v *vector.Vector) []bool {
	v = vector.Flatten(a, v)
	var found []bool
	switch {
	case b.isFull():
		found = vector.InRange(a, v, b.least, b.greatest)
	case v.Width <= 4:
		found = vector.Make[bool](a, v.Len)
		kernel.TestBits(found, vector.Read[int32](a, v), b.least, b.words)
	default:
		found = vector.Make[bool](a, v.Len)
		values, tooWide := readIntegers(a, v)
		if kernel.TestBits(found, values, b.least, b.words); tooWide != nil {
			kernel.AndNot(found, found, tooWide)
		}
	}
	if v.Nulls != nil {
		kernel.AndNot(found, found, v.Nulls)
	}
	return found
}

// Ranks returns the place of each row among the members, in ascending order. Every row must be a member.
func (b *Bitmap) Ranks(a *vector.Arena, v *vector.Vector) []int32 {
	ranks := vector.Make[int32](a, v.Len)
	if b.measure(a, ranks, v); b.isFull() {
		return ranks
	}
	words, below := b.words, b.below[:len(b.words)]
	for i, distance := range ranks {
		bit := uint32(distance)
		ranks[i] = below[bit/64] + int32(bits.OnesCount64(words[bit/64]&(1<<(bit%64)-1)))
	}
	return ranks
}
