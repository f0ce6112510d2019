package metadata

import (
	"encoding/json"
	"slices"

	"github.com/emberhouse/emberhouse/sql/types"
)

// describeForSpark adds Spark's own schema if there is a type that Spark tells from an integer only by that.
func (f *Footer) describeForSpark(columns []types.Field) error {
	row := types.Struct(columns...)
	if !hasSparkInterval(row) {
		return nil
	}
	schema, err := json.Marshal(sparkType(row))
	f.Properties = append(f.Properties, Property{sparkSchema, string(schema)})
	return err
}

func hasSparkInterval(t types.Type) bool {
	return t.Kind == types.KindInterval && t.Flavor != types.Plain ||
		slices.ContainsFunc(t.Fields, func(field types.Field) bool { return hasSparkInterval(field.Type) })
}

// sparkNames are what Spark takes each kind for, as we store it.
var sparkNames = map[types.Kind]string{
	types.KindNull: "integer", types.KindBool: "boolean", types.KindInt8: "byte", types.KindInt16: "short", types.KindInt32: "integer",
	types.KindInt64: "long", types.KindFloat32: "float", types.KindFloat64: "double", types.KindString: "string", types.KindJSON: "string",
	types.KindJSONB: "string", types.KindBinary: "binary", types.KindUUID: "binary", types.KindInterval: "binary", types.KindDate: "date",
	types.KindTime: "time(6)", types.KindTimestamp: "timestamp_ntz", types.KindTimestampTZ: "timestamp",
}

// sparkType returns what marshals to a type's JSON in Spark.
func sparkType(t types.Type) any {
	type object = map[string]any
	switch {
	case t.Kind == types.KindStruct:
		fields := make([]object, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = object{"name": field.Name, "type": sparkType(field.Type), "nullable": true, "metadata": object{}}
		}
		return object{"type": "struct", "fields": fields}
	case t.Kind == types.KindArray:
		return object{"type": "array", "elementType": sparkType(t.Element()), "containsNull": true}
	case t.Kind == types.KindMap:
		return object{"type": "map", "keyType": sparkType(t.Key()), "valueType": sparkType(t.Value()), "valueContainsNull": true}
	case t.Kind == types.KindDecimal:
		return types.Decimal(int(t.Precision), int(t.Scale)).String()
	case hasSparkInterval(t):
		return t.String()
	}
	return sparkNames[t.Kind]
}
