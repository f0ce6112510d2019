package schema

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
)

// leafNames are those of the primitive and of the logical type that we write each kind as.
var leafNames = map[types.Kind][2]string{
	types.KindBool: {"boolean"}, types.KindInt8: {"int"}, types.KindInt16: {"int"}, types.KindInt32: {"int"}, types.KindInt64: {"long"},
	types.KindFloat32: {"float"}, types.KindFloat64: {"double"}, types.KindString: {"string"}, types.KindBinary: {"bytes"},
	types.KindDecimal: {"bytes", "decimal"}, types.KindDate: {"int", "date"}, types.KindTime: {"long", "time-micros"},
	types.KindTimestamp: {"long", "local-timestamp-micros"}, types.KindTimestampTZ: {"long", "timestamp-micros"},
}

// Describe returns the schema of a file that has these columns, in a record of a full name.
// Every value is a union of its type and then null, except for the keys of maps.
func Describe(columns []drift.Column, name string) ([]byte, error) {
	if slices.ContainsFunc(strings.Split(name, "."), isBadName) {
		return nil, badName(name)
	}
	record, err := describeRecord(drift.Fields(columns), name)
	if err != nil {
		return nil, err
	}
	for i, column := range columns {
		if column.ID != 0 {
			record["fields"].([]object)[i][idProperty] = column.ID
		}
	}
	return json.Marshal(record)
}

// describeRecord names a nested record for the path to it, so that no two have one name.
func describeRecord(fields []types.Field, name string) (object, error) {
	described, seen := make([]object, len(fields)), map[string]bool{}
	for i, field := range fields {
		if isBadName(field.Name) || seen[field.Name] {
			return nil, badName(field.Name)
		}
		t, err := describe(field.Type, name+"."+field.Name+"_record")
		if err != nil {
			return nil, err
		}
		described[i], seen[field.Name] = object{"name": field.Name, "type": t}, true
	}
	return object{"type": "record", "name": name, "fields": described}, nil
}

func describe(t types.Type, name string) (union []any, err error) {
	var value object
	switch t.Kind {
	case types.KindStruct:
		value, err = describeRecord(t.Fields, name)
	case types.KindArray:
		value = object{"type": "array"}
		value["items"], err = describe(t.Element(), name)
	case types.KindMap:
		if t.Key().Kind != types.KindString {
			return nil, sqlerr.Unsupported("writing a map with keys of type %s to Avro", t.Key()).WithHint("Avro's keys are strings.")
		}
		value = object{"type": "map"}
		value["values"], err = describe(t.Value(), name)
	default:
		value = describeLeaf(t)
	}
	if len(value) == 1 {
		return []any{value["type"], "null"}, err
	}
	return []any{value, "null"}, err
}

func describeLeaf(t types.Type) object {
	names, isNative := leafNames[t.Kind]
	if !isNative {
		standIn := datafile.StandInFor(t)
		return object{"type": leafNames[standIn.Stored.Kind][0], standIn.Property: standIn.Name}
	}
	value := object{"type": names[0]}
	if names[1] != "" {
		value["logicalType"] = names[1]
	}
	if isTimestamp(t) && t.Length > 0 && t.Length <= millisecondLength {
		value["logicalType"] = strings.Replace(names[1], "micros", "millis", 1)
	}
	if t.Kind == types.KindDecimal {
		value["precision"], value["scale"] = t.Precision, t.Scale
	}
	return value
}

// millisecondLength is the [types.Type.Length] of a timestamp that keeps three digits of a second.
const millisecondLength = 4

func isTimestamp(t types.Type) bool {
	return t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampTZ
}

// ForHive returns a type whose timestamps keep at most milliseconds. Hive takes every count of time in Avro for those.
func ForHive(t types.Type) types.Type {
	if isTimestamp(t) && (t.Length == 0 || t.Length > millisecondLength) {
		t.Length = millisecondLength
	}
	return t.MapFields(ForHive)
}

// isBadName allows the letters of any script, as Java's readers do.
func isBadName(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return true
		}
	}
	return name == ""
}

func badName(name string) error {
	return sqlerr.New(sqlerr.InvalidName, "Avro cannot store the name %q", name).
		WithHint("Names must differ, and have only letters, digits and underscores, with no digit first. Rename it with AS.")
}
