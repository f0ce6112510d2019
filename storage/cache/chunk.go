package cache

import (
	"math"
	"slices"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// zoneRows is the number of rows that share bounds. A batch of the default size is one zone.
const zoneRows = vector.DefaultBatchSize

// Chunk is a range of a column's rows, in the form that is quickest to scan. Integers are flat and
// as narrow as they can be, and dictionary-coded strings stay so.
type Chunk struct {
	values *vector.Vector
	zones  []zone
}

// A zone sums up some rows. Its bounds count only for integers, and are crossed when all are NULL.
type zone struct {
	least, greatest int64
	hasNulls        bool
}

// NewChunk copies v to the Go heap. It uses scratch only while it runs.
func NewChunk(scratch *vector.Arena, v *vector.Vector) *Chunk {
	switch {
	case v.Form == vector.Constant:
		return &Chunk{values: vector.Clone(nil, v)}
	case v.Type.Layout() == types.LayoutInteger:
		c, _ := decodeIntegers(scratch, v.Type, v.Len, func(a *vector.Arena, start, n int) (*vector.Vector, error) { return v.Slice(a, start, n), nil })
		return c
	case v.Form == vector.Dictionary && v.Type.Layout() == types.LayoutBytes && v.Dict.Len <= v.Len:
		coded := v.Copy(nil)
		coded.Data, coded.Dict = slices.Clone(v.Data), vector.Clone(nil, v.Dict).Share()
		return &Chunk{values: coded}
	}
	c := &Chunk{values: vector.Clone(nil, vector.Flatten(scratch, v))}
	for nulls := range slices.Chunk(c.values.Nulls, zoneRows) {
		c.zones = append(c.zones, zone{hasNulls: kernel.Count(nulls) > 0})
	}
	return c
}

// Decoder returns n rows from start. They need last only until it is called again, for the rows that follow.
type Decoder func(a *vector.Arena, start, n int) (*vector.Vector, error)

// decodeIntegers makes a chunk a zone at a time, so that only its final form ever leaves the processor's caches.
func decodeIntegers(scratch *vector.Arena, t types.Type, rows int, decode Decoder) (*Chunk, error) {
	values, zones, mark := vector.NewBuilder(nil, t, rows), make([]zone, (rows+zoneRows-1)/zoneRows), scratch.Mark()
	for i := range zones {
		v, err := decode(scratch, i*zoneRows, min(zoneRows, rows-i*zoneRows))
		if err != nil {
			return nil, err
		}
		v = vector.Flatten(scratch, v).Copy(scratch)
		zones[i] = bound(scratch, v)
		values.Append(v)
		scratch.Rewind(mark)
	}
	return &Chunk{values: values.Vector(), zones: zones}, nil
}

// bound gives flat integers their exact bounds, and returns their zone.
func bound(scratch *vector.Arena, v *vector.Vector) zone {
	nulls := kernel.Count(v.Nulls)
	if nulls == v.Len {
		v.SetBounds(math.MaxInt64, math.MinInt64)
	} else {
		v.Min, v.Max, v.Bounded = vector.MeasureBounds(scratch, v)
	}
	return zone{least: v.Min, greatest: v.Max, hasNulls: nulls > 0}
}

// Chunk returns a key's chunk, which it decodes with a scratch arena if need be. It returns nil,
// and decodes nothing, if the chunk would not be kept.
func (c *Cache) Chunk(key Key, account *memory.Account, decode func(scratch *vector.Arena) (*vector.Vector, error)) (*Chunk, error) {
	return c.chunk(key, account, func(scratch *vector.Arena) (*Chunk, error) {
		v, err := decode(scratch)
		if err != nil {
			return nil, err
		}
		return NewChunk(scratch, v), nil
	})
}

// Integers is a quicker [Cache.Chunk] for a type of the integer layout.
func (c *Cache) Integers(key Key, account *memory.Account, t types.Type, rows int, decode Decoder) (*Chunk, error) {
	return c.chunk(key, account, func(scratch *vector.Arena) (*Chunk, error) { return decodeIntegers(scratch, t, rows, decode) })
}

func (c *Cache) chunk(key Key, account *memory.Account, decode func(scratch *vector.Arena) (*Chunk, error)) (*Chunk, error) {
	if !c.Wants(key) {
		return nil, nil
	}
	return Load(c, key, func() (*Chunk, int, error) {
		scratch := vector.NewArena(account)
		defer scratch.Free()
		chunk, err := decode(scratch)
		if err != nil {
			return nil, 0, err
		}
		return chunk, chunk.Size(), nil
	})
}

// Size is the number of bytes that the chunk holds.
func (c *Chunk) Size() int {
	const zoneBytes = 24
	return c.values.Size() + len(c.zones)*zoneBytes
}

// Slice returns n rows from start with the bounds of their zones, without copying them.
func (c *Chunk) Slice(a *vector.Arena, start, n int) *vector.Vector {
	part := c.values.Slice(a, start, n)
	if c.zones == nil || n == c.values.Len {
		return part
	}
	all := c.zones[start/zoneRows]
	for _, z := range c.zones[start/zoneRows+1 : (start+n-1)/zoneRows+1] {
		all = zone{min(all.least, z.least), max(all.greatest, z.greatest), all.hasNulls || z.hasNulls}
	}
	if part.Bounded && all.least <= all.greatest {
		part.SetBounds(all.least, all.greatest)
	}
	if !all.hasNulls {
		part.Nulls = nil
	}
	return part
}
