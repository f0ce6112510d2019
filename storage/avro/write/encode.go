package write

import (
	"encoding/binary"
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/avro/schema"
)

// The choices of every union that we write, as varints.
const valueBranch, nullBranch = 0, 2

// An encoder has a vector ready for writing one row at a time.
type encoder struct {
	node *schema.Node
	*vector.Vector
	numbers  []int64
	digits   []decimal.Int128
	children []encoder
}

func newEncoders(a *vector.Arena, nodes []*schema.Node, vectors []*vector.Vector) []encoder {
	encoders := make([]encoder, len(nodes))
	for i, node := range nodes {
		v := node.StandIn.Store(a, vectors[i]).Copy(a)
		v.Nulls = vectors[i].Nulls
		e := encoder{node: node, Vector: v, children: newEncoders(a, node.Children, v.Children)}
		if node.Type.Kind == types.KindDecimal {
			e.digits = vector.Read[decimal.Int128](a, v)
		} else if node.Encoding == schema.Varint || node.Encoding == schema.Boolean {
			e.numbers = vector.Read[int64](a, v)
		}
		encoders[i] = e
	}
	return encoders
}

// toMilliseconds converts the timestamps that are stored so. Their types promise that nothing is lost by it.
func toMilliseconds(a *vector.Arena, encoders []encoder) error {
	for i := range encoders {
		e := &encoders[i]
		if err := toMilliseconds(a, e.children); err != nil {
			return err
		} else if e.node.Unit != schema.Milliseconds {
			continue
		}
		micros := e.numbers
		e.numbers = vector.Make[int64](a, len(micros))
		for row, value := range micros {
			if e.numbers[row] = value / 1000; value%1000 != 0 && !e.IsNull(row) {
				return sqlerr.New(sqlerr.DatetimeFieldOverflow, "a timestamp of milliseconds is infinite or has more digits, which Avro cannot store").
					WithHint("Cast it to a timestamp of six digits, or declare the table with USING avro.")
			}
		}
	}
	return nil
}

func appendEach(out []byte, encoders []encoder, row int) []byte {
	for i := range encoders {
		out = encoders[i].append(out, row)
	}
	return out
}

func (e *encoder) append(out []byte, row int) []byte {
	if e.node.Branches != nil {
		if e.Nulls != nil && e.Nulls[row] {
			return append(out, nullBranch)
		}
		out = append(out, valueBranch)
	}
	switch e.node.Encoding {
	case schema.Boolean:
		return append(out, byte(e.numbers[row]))
	case schema.Varint:
		return binary.AppendVarint(out, e.numbers[row])
	case schema.Float, schema.Double:
		return append(out, e.Data[row*int(e.Width):][:e.Width]...)
	case schema.Record:
		return appendEach(out, e.children, row)
	case schema.Array, schema.Map:
		span := vector.Stored[vector.Span](e.Vector)[row]
		if span.Len > 0 {
			out = binary.AppendVarint(out, int64(span.Len))
		}
		for entry := span.Offset; entry < span.End(); entry++ {
			out = appendEach(out, e.children, int(entry))
		}
		return append(out, 0)
	}
	if e.digits != nil {
		return appendDecimal(out, e.digits[row])
	}
	return appendString(out, e.StringAt(row))
}

func appendString(out []byte, s string) []byte {
	return append(binary.AppendVarint(out, int64(len(s))), s...)
}

// appendDecimal writes the fewest bytes of two's complement that keep the sign.
func appendDecimal(out []byte, value decimal.Int128) []byte {
	var digits [16]byte
	binary.BigEndian.PutUint64(digits[:], uint64(value.Hi))
	binary.BigEndian.PutUint64(digits[8:], value.Lo)
	sign := uint64(value.Hi >> 63)
	length := bits.Len64(value.Lo ^ sign)
	if high := uint64(value.Hi) ^ sign; high != 0 {
		length = 64 + bits.Len64(high)
	}
	size := length/8 + 1
	return append(binary.AppendVarint(out, int64(size)), digits[16-size:]...)
}
