package avro

import (
	"errors"
	"time"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/avro/schema"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
)

// minValuesPerEntry is how often strings must repeat to be kept in a dictionary.
const minValuesPerEntry = 16

// An assembler turns what collectors have gathered into vectors.
type assembler struct {
	arena  *vector.Arena
	julian *time.Location
}

// column returns the rows of a child. Strings that are to be cached are worth coding, if they repeat.
func (s assembler) column(parent *collector, b *drift.Binding, isForCache bool) (*vector.Vector, error) {
	c := parent.children[b.Position]
	values, err := s.values(c, b)
	if err != nil {
		return nil, err
	}
	if isForCache && values.Form == vector.Flat && values.Type.Layout() == types.LayoutBytes {
		if coded := datafile.ToDictionary(s.arena, values, values.Len/minValuesPerEntry); coded != nil {
			d := datafile.NewDictionary(s.arena, coded.Dict)
			codes := vector.Resize(s.arena, vector.Wrap(s.arena, types.Int32, coded.Codes(s.arena)), d.CodeWidth)
			return d.Spread(s.arena, d.Rows(s.arena, codes.Data), c.present), nil
		}
	}
	return datafile.Spread(s.arena, values, c.present), nil
}

// values returns those that are not NULL, as the type that is wanted.
func (s assembler) values(c *collector, b *drift.Binding) (*vector.Vector, error) {
	if !c.node.Type.IsNested() {
		v, err := s.leaf(c)
		if err == nil {
			v, err = c.node.StandIn.Restore(s.arena, v)
		}
		if err != nil {
			return nil, err
		}
		return b.Convert(s.arena, v)
	}
	fields := make([]*vector.Vector, len(b.Fields))
	for i, field := range b.Fields {
		var err error
		if fields[i], err = s.field(c, field); err != nil {
			return nil, err
		}
	}
	if b.Want.Kind == types.KindStruct {
		return vector.NewStruct(s.arena, b.Want, c.count, fields...), nil
	}
	return vector.NewList(s.arena, b.Want, c.spans, fields...), nil
}

func (s assembler) field(parent *collector, b *drift.Binding) (*vector.Vector, error) {
	if b.IsMissing() {
		return vector.NewNulls(s.arena, b.Want, parent.count), nil
	}
	v, err := s.column(parent, b, false)
	if err != nil || parent.node.Encoding != schema.Member {
		return v, err
	}
	chosen := vector.Make[bool](s.arena, parent.count)
	kernel.InRange(chosen, parent.numbers, int64(b.Position), int64(b.Position))
	return datafile.Spread(s.arena, v, chosen), nil
}

func (s assembler) leaf(c *collector) (*vector.Vector, error) {
	a, t := s.arena, c.node.Type
	if c.node.StandIn != nil {
		t = c.node.StandIn.Stored
	}
	switch c.node.Encoding {
	case schema.Null:
		return vector.NewNulls(a, t, c.count), nil
	case schema.Boolean:
		return datafile.Narrow(a, vector.Wrap(a, t, memory.Cast[int8](c.plain)))
	case schema.Float:
		return vector.Wrap(a, t, memory.Cast[float32](c.plain)), nil
	case schema.Double:
		return vector.Wrap(a, t, memory.Cast[float64](c.plain)), nil
	case schema.Varint:
		return s.numbers(c, t)
	}
	if c.isShortDecimal {
		return datafile.Narrow(a, vector.Wrap(a, t, c.numbers))
	}
	if stored := (vector.Strings{Views: c.views, Heap: c.plain}); t.Kind == types.KindDecimal {
		return datafile.FromBigEndian(a, t, c.count, func(i int) []byte { return vector.AsBytes(stored.At(i)) })
	}
	v := vector.Wrap(a, t, c.views)
	v.Heap = c.plain
	return v, nil
}

func (s assembler) numbers(c *collector, t types.Type) (v *vector.Vector, err error) {
	switch symbols := c.node.Symbols; {
	case symbols != nil:
		// Assembly follows these positions without checking them.
		if least, greatest := kernel.MinMax(c.numbers); least < 0 || c.count > 0 && greatest >= int64(symbols.Len) {
			return nil, errors.New("a value is not a symbol of its enum")
		}
		return vector.Take(s.arena, symbols, c.numbers), nil
	case c.node.Unit == schema.Milliseconds:
		if v, err = datafile.FromMilliseconds(s.arena, t, c.numbers); err != nil {
			return nil, err
		}
	case c.node.Unit == schema.Nanoseconds:
		v = datafile.MapEach(s.arena, t, c.count, func(i int) int64 { return datetime.FloorDiv(c.numbers[i], 1000) })
	default:
		v = vector.Wrap(s.arena, t, c.numbers)
	}
	if s.julian != nil && (t.Kind == types.KindDate || t.Kind == types.KindTimestampTZ) {
		v = datafile.FromJulian(s.arena, v, s.julian)
	}
	return datafile.Narrow(s.arena, v)
}
