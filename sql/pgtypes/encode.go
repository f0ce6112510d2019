package pgtypes

import (
	"time"

	"github.com/emberhouse/emberhouse/sql/cast/output"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Encoder appends a row that is not NULL, without allocating. One goroutine may use it at a time.
type Encoder output.Appender

// NewEncoder returns the encoder of a type's text or binary form. Text shows instants in the given zone.
func NewEncoder(t types.Type, binary bool, zone *time.Location) Encoder {
	if binary {
		return binaryEncoder(t, zone)
	}
	if t.Kind == types.KindDate {
		return rememberingDays(textEncoder(t, zone))
	}
	return textEncoder(t, zone)
}

// rememberingDays keeps the text of recent dates, of which even a long result has few.
func rememberingDays(encode Encoder) Encoder {
	const days, usualLength = 1 << 12, len("2024-01-31")
	type known struct {
		day  int32
		text [usualLength]byte
	}
	var memo *[days]known
	calls := 0
	return func(dst []byte, v *vector.Vector, row int) []byte {
		if memo == nil {
			if calls++; calls == days {
				memo = new([days]known)
			}
			return encode(dst, v, row)
		}
		day := int32(v.IntAt(row))
		entry, start := &memo[day&(days-1)], len(dst)
		if entry.day == day && entry.text[0] != 0 {
			return append(dst, entry.text[:]...)
		}
		if dst = encode(dst, v, row); len(dst)-start == usualLength {
			entry.day, entry.text = day, [usualLength]byte(dst[start:])
		}
		return dst
	}
}

// NewNameEncoder is [NewEncoder] for a type whose OIDs are to be shown as names. It boxes each value.
func NewNameEncoder(t types.Type, binary bool, zone *time.Location, objects function.Objects) Encoder {
	if binary && !isJSONB(t) {
		return binaryEncoder(t, zone)
	}
	shown := t.WithNames()
	encode := NewEncoder(shown, binary, zone)
	return func(dst []byte, v *vector.Vector, row int) []byte {
		return encode(dst, vector.Of(shown, withNames(t, v.Value(row), objects)), 0)
	}
}

func withNames(t types.Type, value any, objects function.Objects) any {
	switch value := value.(type) {
	case int64:
		if t.NamesObjects() {
			return objects.ObjectName(t.Flavor, uint32(value))
		}
	case []any: // An array has one field for all its elements.
		for i := range value {
			value[i] = withNames(t.Fields[i%len(t.Fields)].Type, value[i], objects)
		}
	case []vector.Entry:
		for i, entry := range value {
			value[i] = vector.Entry{Key: withNames(t.Key(), entry.Key, objects), Value: withNames(t.Value(), entry.Value, objects)}
		}
	}
	return value
}

func textEncoder(t types.Type, zone *time.Location) Encoder {
	return Encoder(output.For(t, output.Wire, zone))
}

// appendField appends a value after its length, which is -1 for NULL.
func (e Encoder) appendField(dst []byte, v *vector.Vector, row int) []byte {
	dst = append(dst, 0xff, 0xff, 0xff, 0xff)
	if v.IsNull(row) {
		return dst
	}
	start := len(dst)
	dst = e(dst, v, row)
	network.PutUint32(dst[start-4:], uint32(len(dst)-start))
	return dst
}

// MaxRowSize is the most bytes in a row that is sent. PostgreSQL's own clients take no longer message.
const MaxRowSize = 1 << 30

// ErrRowTooLong refuses a row that passes [MaxRowSize].
var ErrRowTooLong = &sqlerr.Error{State: sqlerr.ProgramLimitExceeded, Message: "a row of the result is over the limit of 1 GiB"}

// AppendRow appends a count of fields and the fields, as both a DataRow and binary COPY have them.
func AppendRow(dst []byte, encoders []Encoder, batch vector.Batch, row int) ([]byte, error) {
	start := len(dst)
	dst = network.AppendUint16(dst, uint16(len(encoders)))
	for i, v := range batch.Columns[:len(encoders)] {
		if v.MayHaveNulls() {
			dst = encoders[i].appendField(dst, v, row)
		} else { // This spares two calls for each value.
			field := len(dst) + 4
			dst = encoders[i](append(dst, 0, 0, 0, 0), v, row)
			network.PutUint32(dst[field-4:], uint32(len(dst)-field))
		}
		if len(dst)-start > MaxRowSize {
			return nil, ErrRowTooLong
		}
	}
	return dst, nil
}
