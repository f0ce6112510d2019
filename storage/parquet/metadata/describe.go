package metadata

import (
	"encoding/json"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// maxInt32Precision is the most digits that always fit 32 bits.
const maxInt32Precision = 9

// NewFooter returns the footer of a file that has these columns, with their field IDs, and no rows yet.
// Each type is annotated in both the current and the older way, where there is one.
func NewFooter(columns []types.Field, ids []int32) (*Footer, error) {
	d := describer{Footer: Footer{Version: 2, CreatedBy: Creator, Groups: []RowGroup{}}, kinds: map[int]string{}}
	d.Schema = append(d.Schema, format.SchemaElement{Name: "schema", NumChildren: thrift.New(int32(len(columns)))})
	for i, column := range columns {
		at := len(d.Schema)
		d.describe(column, format.Optional)
		d.Schema[at].FieldID = ids[i]
	}
	if len(columns) == 0 || d.hasEmptyStruct {
		return nil, sqlerr.Unsupported("a Parquet file with no columns, or with a struct that has no fields,")
	}
	if len(d.kinds) > 0 {
		kinds, err := json.Marshal(d.kinds)
		if err != nil {
			return nil, err
		}
		d.Properties = append(d.Properties, Property{kindsProperty, string(kinds)})
	}
	return &d.Footer, d.describeForSpark(columns)
}

type describer struct {
	Footer
	kinds          map[int]string
	hasEmptyStruct bool
}

func (d *describer) describe(field types.Field, repetition format.FieldRepetitionType) {
	e := element{Name: field.Name, RepetitionType: thrift.New(repetition)}
	entries := element{RepetitionType: thrift.New(format.Repeated)}
	switch t := field.Type; t.Kind {
	case types.KindArray:
		entries.Name = "list"
		d.addGroup(e.annotated(&format.ListType{}, deprecated.List), 1)
		d.addGroup(entries, 1)
		d.describe(types.Field{Name: "element", Type: t.Element()}, format.Optional)
	case types.KindMap:
		entries.Name = "key_value"
		d.addGroup(e.annotated(&format.MapType{}, deprecated.Map), 1)
		d.addGroup(entries, 2)
		d.describe(types.Field{Name: "key", Type: t.Key()}, format.Required)
		d.describe(types.Field{Name: "value", Type: t.Value()}, format.Optional)
	case types.KindStruct:
		d.hasEmptyStruct = d.hasEmptyStruct || len(t.Fields) == 0
		d.addGroup(e, len(t.Fields))
		for _, child := range t.Fields {
			d.describe(child, format.Optional)
		}
	default:
		d.Schema = append(d.Schema, format.SchemaElement(d.leaf(e, t)))
		d.ColumnOrders = append(d.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
}

func (d *describer) addGroup(e element, children int) {
	e.NumChildren = thrift.New(int32(children))
	d.Schema = append(d.Schema, format.SchemaElement(e))
}

func (d *describer) leaf(e element, t types.Type) element {
	for name, kind := range leafKinds {
		if kind.sqlType.Kind == t.Kind && kind.sqlType.Flavor == t.Flavor {
			d.kinds[len(d.ColumnOrders)] = name
			if t.Kind != types.KindJSONB {
				return e.stored(kind.physical, kind.size)
			}
		}
	}
	micros := format.TimeUnit{Value: &format.MicroSeconds{}}
	switch t.Kind {
	case types.KindInt8:
		e = e.annotated(&format.IntType{BitWidth: 8, IsSigned: true}, deprecated.Int8)
	case types.KindInt16:
		e = e.annotated(&format.IntType{BitWidth: 16, IsSigned: true}, deprecated.Int16)
	case types.KindDecimal:
		e.Precision, e.Scale = thrift.New(int32(t.Precision)), thrift.New(int32(t.Scale))
		e = e.annotated(&format.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}, deprecated.Decimal)
	case types.KindString:
		e = e.annotated(&format.StringType{}, deprecated.UTF8)
	case types.KindJSON, types.KindJSONB:
		e = e.annotated(&format.JsonType{}, deprecated.Json)
	case types.KindDate:
		e = e.annotated(&format.DateType{}, deprecated.Date)
	case types.KindTime:
		e.LogicalType.Value = &format.TimeType{Unit: micros}
	case types.KindTimestamp:
		e.LogicalType.Value = &format.TimestampType{Unit: micros}
	case types.KindTimestampTZ:
		e = e.annotated(&format.TimestampType{IsAdjustedToUTC: true, Unit: micros}, deprecated.TimestampMicros)
	}
	return e.stored(physicalType(t), t.Width())
}

func physicalType(t types.Type) format.Type {
	switch {
	case t.Kind == types.KindBool:
		return format.Boolean
	case t.Kind == types.KindFloat32:
		return format.Float
	case t.Kind == types.KindFloat64:
		return format.Double
	case t.Layout() == types.LayoutBytes:
		return format.ByteArray
	case t.Width() <= 4 || t.Kind == types.KindDecimal && t.Precision <= maxInt32Precision:
		return format.Int32
	case t.Width() == 8:
		return format.Int64
	}
	return format.FixedLenByteArray
}

type element format.SchemaElement

func (e element) annotated(logical format.LogicalTypeValue, converted deprecated.ConvertedType) element {
	e.LogicalType.Value, e.ConvertedType = logical, thrift.New(converted)
	return e
}

func (e element) stored(physical format.Type, size int) element {
	if e.Type = thrift.New(physical); physical == format.FixedLenByteArray {
		e.TypeLength = thrift.New(int32(size))
	}
	return e
}

// Paths returns the names that lead to each leaf of a schema that [NewFooter] made.
func (f *Footer) Paths() [][]string {
	root, _, _ := unflatten(f.Schema, maxSchemaDepth)
	return root.appendPaths(nil, nil)
}

func (g group) appendPaths(paths [][]string, prefix []string) [][]string {
	if len(g.children) == 0 {
		return append(paths, prefix)
	}
	for _, child := range g.children {
		paths = child.appendPaths(paths, append(slices.Clip(prefix), child.Name))
	}
	return paths
}
