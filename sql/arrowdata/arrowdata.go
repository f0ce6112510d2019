// Package arrowdata copies between Arrow arrays and vectors. Start reading at [Export] and [Import].
package arrowdata

import (
	"cmp"
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/emberhouse/emberhouse/sql/types"
)

// plainTypes pairs the types that take no arguments. The first pair for a SQL type is the one that is exported.
var plainTypes = []struct {
	sql   types.Type
	arrow arrow.DataType
}{
	{types.Null, arrow.Null}, {types.Bool, arrow.FixedWidthTypes.Boolean},
	{types.Int8, arrow.PrimitiveTypes.Int8}, {types.Int16, arrow.PrimitiveTypes.Int16},
	{types.Int32, arrow.PrimitiveTypes.Int32}, {types.Int64, arrow.PrimitiveTypes.Int64},
	{types.Float32, arrow.PrimitiveTypes.Float32}, {types.Float64, arrow.PrimitiveTypes.Float64},
	{types.String, arrow.BinaryTypes.String}, {types.String, arrow.BinaryTypes.LargeString},
	{types.Binary, arrow.BinaryTypes.Binary}, {types.Binary, arrow.BinaryTypes.LargeBinary},
	{types.Date, arrow.FixedWidthTypes.Date32},
	{types.Timestamp, &arrow.TimestampType{Unit: arrow.Microsecond}}, {types.TimestampTZ, arrow.FixedWidthTypes.Timestamp_us},
}

// ArrowType returns the type that a SQL type is exported as.
func ArrowType(t types.Type) (arrow.DataType, error) {
	fields := make([]arrow.Field, len(t.Fields))
	for i, field := range t.Fields {
		part, err := ArrowType(field.Type)
		if err != nil {
			return nil, err
		}
		fields[i] = arrow.Field{Name: field.Name, Type: part, Nullable: true}
	}
	switch t.Kind {
	case types.KindDecimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}, nil
	case types.KindArray:
		return arrow.ListOf(fields[0].Type), nil
	case types.KindMap:
		return arrow.MapOf(fields[0].Type, fields[1].Type), nil
	case types.KindStruct:
		return arrow.StructOf(fields...), nil
	}
	for _, pair := range plainTypes {
		if pair.sql.Kind == t.Kind {
			return pair.arrow, nil
		}
	}
	return nil, fmt.Errorf("type %s cannot go to Arrow: cast it to a string", t.NameIn(types.Spark))
}

// SQLType returns the type that an Arrow type is imported as.
func SQLType(t arrow.DataType) (types.Type, error) {
	switch t := t.(type) {
	case *arrow.Decimal128Type:
		if 0 <= t.Scale && t.Scale <= t.Precision && t.Precision <= types.MaxPrecision {
			return types.Decimal(int(t.Precision), int(t.Scale)), nil
		}
	case *arrow.TimestampType:
		if t.TimeZone == "" {
			return types.Timestamp, nil
		}
		return types.TimestampTZ, nil
	case *arrow.MonthIntervalType:
		return types.YearMonth, nil
	case *arrow.DurationType:
		return types.DayTime, nil
	case *arrow.MonthDayNanoIntervalType:
		return types.Interval, nil
	case *arrow.ListType:
		element, err := SQLType(t.Elem())
		return types.Array(element), err
	case *arrow.MapType:
		entry, err := SQLType(t.Elem())
		return types.Map(entry.Key(), entry.Value()), err
	case *arrow.StructType:
		var failure error
		fields := make([]types.Field, t.NumFields())
		for i, field := range t.Fields() {
			part, err := SQLType(field.Type)
			fields[i], failure = types.Field{Name: field.Name, Type: part}, cmp.Or(failure, err)
		}
		return types.Struct(fields...), failure
	}
	for _, pair := range plainTypes {
		if pair.arrow.ID() == t.ID() {
			return pair.sql, nil
		}
	}
	return types.Null, fmt.Errorf("the Arrow type %s has no SQL type", t)
}
