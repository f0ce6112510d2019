package arrowdata

import (
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/bitutil"
	"github.com/apache/arrow/go/v17/arrow/decimal128"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/emberhouse/emberhouse/sql/decimal"
	sqlmemory "github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Export copies a vector to the Go heap, as the type that [ArrowType] gave.
func Export(v *vector.Vector, t arrow.DataType) arrow.ArrayData {
	v = vector.Flatten(nil, v)
	nulls := vector.ReadNulls(nil, v)
	isValid := func(row int) bool { return nulls == nil || !nulls[row] }
	buffers := []*memory.Buffer{bitmap(v.Len, isValid)}
	var children []arrow.ArrayData
	switch t := t.(type) {
	case *arrow.NullType:
		return array.NewNull(v.Len).Data()
	case *arrow.BooleanType:
		buffers = append(buffers, bitmap(v.Len, v.BoolAt))
	case *arrow.StringType, *arrow.BinaryType:
		offsets, data := make([]int32, v.Len+1), []byte{}
		for row := range v.Len {
			if isValid(row) {
				data = append(data, v.StringAt(row)...)
			}
			offsets[row+1] = int32(len(data))
		}
		buffers = append(buffers, bufferOf(offsets), bufferOf(data))
	case *arrow.Decimal128Type:
		values := make([]decimal128.Num, v.Len)
		for row, value := range vector.Read[decimal.Int128](nil, v) {
			values[row] = decimal128.New(value.Hi, value.Lo)
		}
		buffers = append(buffers, bufferOf(values))
	case *arrow.StructType:
		for i, field := range v.Children {
			children = append(children, Export(field, t.Field(i).Type))
		}
	case arrow.ListLikeType:
		offsets, entries := entriesOf(v, isValid)
		buffers, children = append(buffers, bufferOf(offsets)), append(children, Export(entries, t.Elem()))
	case arrow.FixedWidthDataType:
		buffers = append(buffers, bufferOf(slices.Clone(vector.Resize(nil, v, t.Bytes()).Data)))
	}
	return array.NewData(t, v.Len, buffers, children, v.Len-bitutil.CountSetBits(buffers[0].Bytes(), 0, v.Len), 0)
}

// entriesOf lines up the elements of arrays, or the entries of maps as structs.
func entriesOf(v *vector.Vector, isValid func(row int) bool) (offsets []int32, entries *vector.Vector) {
	offsets = make([]int32, v.Len+1)
	var rows []int32
	for row, span := range vector.Read[vector.Span](nil, v) {
		if isValid(row) {
			rows = append(rows, vector.Sequence(nil, int(span.Offset), int(span.Len))...)
		}
		offsets[row+1] = int32(len(rows))
	}
	parts := vector.Batch{Columns: v.Children}.Take(nil, rows).Columns
	if v.Type.Kind == types.KindArray {
		return offsets, parts[0]
	}
	return offsets, vector.NewStruct(nil, types.Struct(v.Type.Fields...), len(rows), parts...)
}

func bitmap(n int, isSet func(int) bool) *memory.Buffer {
	bits := make([]byte, bitutil.BytesForBits(int64(n)))
	for i := range n {
		bitutil.SetBitTo(bits, i, isSet(i))
	}
	return bufferOf(bits)
}

func bufferOf[T any](values []T) *memory.Buffer {
	return memory.NewBufferBytes(sqlmemory.Cast[byte](values))
}

// Import copies an array to the Go heap, as the type that [SQLType] gave. Nanoseconds are cut off.
func Import(from arrow.Array, t types.Type) *vector.Vector {
	if t.Kind == types.KindNull {
		return vector.Flatten(nil, vector.NewNulls(nil, t, from.Len()))
	}
	v := importValues(from, t)
	for row := 0; from.NullN() > 0 && row < from.Len(); row++ {
		if from.IsNull(row) {
			v.SetNull(nil, row)
		}
	}
	return v
}

func importValues(from arrow.Array, t types.Type) *vector.Vector {
	n := from.Len()
	switch from := from.(type) {
	case *array.Decimal128:
		return tabulate(t, n, func(i int) decimal.Int128 {
			return decimal.Int128{Hi: from.Value(i).HighBits(), Lo: from.Value(i).LowBits()}
		})
	case *array.Timestamp:
		unit := from.DataType().(*arrow.TimestampType).Unit
		return tabulate(t, n, func(i int) int64 { return from.Value(i).ToTime(unit).UnixMicro() })
	case *array.MonthInterval:
		return tabulate(t, n, func(i int) types.Duration { return types.Duration{Months: int32(from.Value(i))} })
	case *array.Duration:
		unit := from.DataType().(*arrow.DurationType).Unit
		return tabulate(t, n, func(i int) types.Duration {
			return types.Duration{Micros: arrow.Timestamp(from.Value(i)).ToTime(unit).UnixMicro()}
		})
	case *array.MonthDayNanoInterval:
		return tabulate(t, n, func(i int) types.Duration {
			value := from.Value(i)
			return types.Duration{Months: value.Months, Days: value.Days, Micros: value.Nanoseconds / 1000}
		})
	case *array.Date32:
		return tabulate(t, n, from.Value)
	case *array.Boolean:
		return tabulate(t, n, from.Value)
	case *array.Int8:
		return tabulate(t, n, from.Value)
	case *array.Int16:
		return tabulate(t, n, from.Value)
	case *array.Int32:
		return tabulate(t, n, from.Value)
	case *array.Int64:
		return tabulate(t, n, from.Value)
	case *array.Float32:
		return tabulate(t, n, from.Value)
	case *array.Float64:
		return tabulate(t, n, from.Value)
	case *array.Struct:
		fields := make([]*vector.Vector, from.NumField())
		for i := range fields {
			fields[i] = Import(from.Field(i), t.Fields[i].Type)
		}
		return vector.NewStruct(nil, t, n, fields...)
	case *array.Map:
		return vector.NewList(nil, t, spansOf(from), Import(from.Keys(), t.Key()), Import(from.Items(), t.Value()))
	case *array.List:
		return vector.NewList(nil, t, spansOf(from), Import(from.ListValues(), t.Element()))
	}
	out := vector.NewBuilder(nil, t, n)
	for i := range n {
		if texts, ok := from.(array.StringLike); ok {
			out.AppendString(texts.Value(i))
		} else {
			out.AppendBytes(from.(interface{ Value(int) []byte }).Value(i))
		}
	}
	return out.Vector()
}

func tabulate[T vector.Fixed](t types.Type, n int, value func(int) T) *vector.Vector {
	v, values := vector.New[T](nil, t, n)
	for i := range values {
		values[i] = value(i)
	}
	return v
}

func spansOf(lists array.ListLike) []vector.Span {
	spans := make([]vector.Span, lists.Len())
	for i := range spans {
		start, end := lists.ValueOffsets(i)
		spans[i] = vector.Span{Offset: int32(start), Len: int32(end - start)}
	}
	return spans
}
