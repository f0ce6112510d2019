package postgres

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var network = binary.BigEndian

// cells are one column's values in their binary form, one after another.
type cells struct {
	oid  uint32
	data []byte
	// ends has where each value ends in data. A NULL takes no room.
	ends  []int
	nulls []bool
}

func (c *cells) reset(oid uint32) {
	c.oid, c.data, c.ends, c.nulls = oid, c.data[:0], c.ends[:0], c.nulls[:0]
}

func (c *cells) add(value []byte) {
	c.data = append(c.data, value...)
	c.ends, c.nulls = append(c.ends, len(c.data)), append(c.nulls, value == nil)
}

// at returns nil for a NULL.
func (c *cells) at(row int) []byte {
	switch {
	case c.nulls[row]:
		return nil
	case c.data == nil:
		return []byte{}
	case row == 0:
		return c.data[:c.ends[0]]
	}
	return c.data[c.ends[row-1]:c.ends[row]]
}

// decode returns the values in the type that was sent, or in the wanted one if that only says more of it. The
// result lasts until the next reset. Common values have loops of their own, and package pgtypes has every case.
func (c *cells) decode(scope eval.Scope, wanted types.Type) (*vector.Vector, error) {
	t, known := pgtypes.ByOID(c.oid)
	switch {
	case !known:
		return nil, sqlerr.New(sqlerr.DatatypeMismatch, "a column of type %s was sent as type %d", wanted, c.oid)
	case t.Kind == types.KindDecimal && wanted.IsInteger():
		t = types.Decimal(types.MaxPrecision, 0)
	case t.Kind == wanted.Kind && (t.Kind == types.KindDecimal || t.Kind == types.KindArray):
		t = wanted
	}
	if values := c.decodeCommon(scope.Arena, t); values != nil {
		if slices.Contains(c.nulls, true) {
			values.Nulls = c.nulls
		}
		return values, nil
	}
	decoder, err := pgtypes.NewDecoder(scope, t, true)
	for row := 0; row < len(c.ends) && err == nil; row++ {
		err = decoder.Append(c.at(row))
	}
	if err != nil {
		return nil, err
	}
	values, _, err := decoder.Finish()
	return values, err
}

// PostgreSQL counts from 2000, and we from 1970. Years far from those, and infinity, are not common.
const (
	epochDays  = 10_957
	commonDays = 3_000_000
)

// decodeCommon returns nil if the type or one of the values is not common.
func (c *cells) decodeCommon(a *vector.Arena, t types.Type) *vector.Vector {
	switch {
	case t.Equal(types.Int16):
		return fixed(a, c, t, 2, func(data []byte) int16 { return int16(network.Uint16(data)) })
	case t.Equal(types.Int32):
		return fixed(a, c, t, 4, func(data []byte) int32 { return int32(network.Uint32(data)) })
	case t.Equal(types.Int64):
		return fixed(a, c, t, 8, func(data []byte) int64 { return int64(network.Uint64(data)) })
	case t.Kind == types.KindBool:
		return fixed(a, c, t, 1, func(data []byte) bool { return data[0] != 0 })
	case t.Kind == types.KindFloat32:
		return fixed(a, c, t, 4, func(data []byte) float32 { return math.Float32frombits(network.Uint32(data)) })
	case t.Kind == types.KindFloat64:
		return fixed(a, c, t, 8, func(data []byte) float64 { return math.Float64frombits(network.Uint64(data)) })
	case t.Kind == types.KindDate:
		return since1970[int32](fixed(a, c, t, 4, func(data []byte) int32 { return int32(network.Uint32(data)) }), 1)
	case t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampTZ:
		return since1970[int64](fixed(a, c, t, 8, func(data []byte) int64 { return int64(network.Uint64(data)) }), types.MicrosPerDay)
	case t.Kind == types.KindDecimal:
		return c.decimals(a, t)
	case t.Equal(types.String) || t.Equal(types.Varchar(0)):
		return c.strings(a)
	}
	return nil
}

func fixed[T vector.Fixed](a *vector.Arena, c *cells, t types.Type, size int, read func([]byte) T) *vector.Vector {
	v, values := vector.New[T](a, t, len(c.ends))
	start := 0
	for row, end := range c.ends {
		var value T
		if end-start == size {
			value = read(c.data[start:end])
		} else if !c.nulls[row] {
			return nil
		}
		values[row], start = value, end
	}
	return v
}

func since1970[T int32 | int64](v *vector.Vector, perDay T) *vector.Vector {
	if v == nil {
		return nil
	}
	values := vector.Stored[T](v)
	for i, value := range values {
		if value < -commonDays/2*perDay || value > commonDays*perDay {
			return nil
		}
		values[i] = value + epochDays*perDay
	}
	return v
}

func (c *cells) strings(a *vector.Arena) *vector.Vector {
	if !utf8.Valid(c.data) {
		return nil
	}
	v, views := vector.New[vector.View](a, types.String, len(c.ends))
	start := 0
	for row, end := range c.ends {
		views[row], start = vector.ViewOf(vector.AsString(c.data[start:end]), start), end
	}
	v.Heap = c.data
	return v
}

func (c *cells) decimals(a *vector.Arena, t types.Type) *vector.Vector {
	v, values := vector.New[decimal.Int128](a, t, len(c.ends))
	for row := range values {
		if values[row] = (decimal.Int128{}); c.nulls[row] {
			continue
		}
		value, ok := unscaled(c.at(row), int(t.Scale))
		if !ok || !value.Fits(int(t.Precision)) {
			return nil
		}
		values[row] = value
	}
	return vector.Narrow(a, v)
}

// unscaled reads a numeric of up to 16 digits. It has a count of digits in base 10,000, the weight of the
// first, a sign, a scale to print with, and the digits.
func unscaled(data []byte, scale int) (decimal.Int128, bool) {
	const headerSize, mostDigits, negative = 8, 4, 0x4000
	count := (len(data) - headerSize) / 2
	if len(data) < headerSize || count > mostDigits || int(network.Uint16(data)) != count || network.Uint16(data[4:])&^negative != 0 {
		return decimal.Int128{}, false
	}
	var value int64
	for i := range count {
		value = value*10_000 + int64(network.Uint16(data[headerSize+2*i:]))
	}
	if network.Uint16(data[4:]) == negative {
		value = -value
	}
	switch shift := 4*(int(int16(network.Uint16(data[2:])))+1-count) + scale; {
	case shift < -4 || shift > types.MaxPrecision-4*mostDigits:
		return decimal.Int128{}, false
	case shift < 0:
		divisor := decimal.Pow10(-shift).Int64()
		return decimal.FromInt64(value / divisor), value%divisor == 0
	default:
		return decimal.FromInt64(value).Mul(decimal.Pow10(shift)), true
	}
}
