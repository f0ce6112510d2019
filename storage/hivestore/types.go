package hivestore

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// maxTypeDepth bounds the recursion that a table's definition can cause.
const maxTypeDepth = 100

func unknownType(name string) error {
	return sqlerr.Unsupported("the type %s", name).WithHint("Copy the table with Hive or Spark, casting that column to another type.")
}

// hiveType reads a type as the metastore spells it: struct<a b:array<decimal(9,2)>>. Its field names have no quotes.
func hiveType(text string, depth int) (types.Type, error) {
	name, inside, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(text), ">"), "<")
	name = strings.ToLower(name)
	if inside == "" {
		return scalarType(name, types.Timestamp) // Hive's own has no zone.
	}
	var fields []types.Field
	for _, part := range splitOutermost(inside) {
		fieldName := ""
		if name == "struct" {
			fieldName, part, _ = strings.Cut(part, ":")
		}
		if depth == maxTypeDepth {
			return types.Null, unknownType(name + "<...>")
		}
		t, err := hiveType(part, depth+1)
		if err != nil {
			return types.Null, err
		}
		fields = append(fields, types.Field{Name: strings.Trim(fieldName, " `"), Type: t})
	}
	return nestedType(name, fields)
}

func splitOutermost(list string) (parts []string) {
	depth, start := 0, 0
	for i, c := range list {
		switch {
		case c == '<' || c == '(':
			depth++
		case c == '>' || c == ')':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, list[start:i]), i+1
		}
	}
	return append(parts, list[start:])
}

func nestedType(name string, fields []types.Field) (types.Type, error) {
	switch {
	case name == "array" && len(fields) == 1:
		return types.Array(fields[0].Type), nil
	case name == "map" && len(fields) == 2:
		return types.Map(fields[0].Type, fields[1].Type), nil
	case name == "struct" && len(fields) > 0:
		return types.Struct(fields...), nil
	}
	return types.Null, unknownType(name)
}

// scalarType knows Hive's names and those of Spark's JSON, which disagree only on what a timestamp is.
func scalarType(name string, timestamp types.Type) (types.Type, error) {
	plain, found := map[string]types.Type{
		"boolean": types.Bool, "tinyint": types.Int8, "byte": types.Int8, "smallint": types.Int16, "short": types.Int16,
		"int": types.Int32, "integer": types.Int32, "bigint": types.Int64, "long": types.Int64, "float": types.Float32, "double": types.Float64,
		"decimal": types.Decimal(10, 0), "string": types.String, "binary": types.Binary, "date": types.Date,
		"timestamp": timestamp, "timestamp_ntz": types.Timestamp, "timestamp with local time zone": types.TimestampTZ,
	}[name]
	var size, scale int
	scans := func(pattern string, targets ...any) bool {
		_, err := fmt.Sscanf(name, pattern, targets...)
		return err == nil && size > 0
	}
	switch {
	case found:
		return plain, nil
	case scans("decimal(%d,%d)", &size, &scale) && size <= types.MaxPrecision && 0 <= scale && scale <= size:
		return types.Decimal(size, scale), nil
	case scans("varchar(%d)", &size):
		return types.Varchar(size), nil
	case scans("char(%d)", &size):
		return types.Char(size), nil
	}
	return types.Null, unknownType(name)
}

// sparkType is a type in the JSON that Spark keeps among a table's properties: a name, or else an object.
type sparkType struct {
	Name                            string `json:"type"`
	Fields                          []sparkField
	ElementType, KeyType, ValueType *sparkType
}

type sparkField struct {
	Name     string
	Type     sparkType
	Metadata struct {
		Comment string `json:"comment"`
		// HiveType is set when char or varchar stands where Type says string.
		HiveType string `json:"__CHAR_VARCHAR_TYPE_STRING"`
		// OlderRows is the value that the column has in the files that lack it.
		OlderRows  string         `json:"EXISTS_DEFAULT"`
		Collations map[string]any `json:"__COLLATIONS"`
	}
}

func (t *sparkType) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, &t.Name)
	}
	type object sparkType
	return json.Unmarshal(text, (*object)(t))
}

func (t *sparkType) resolve() (types.Type, error) {
	members := t.Fields
	for _, member := range []*sparkType{t.ElementType, t.KeyType, t.ValueType} {
		if member != nil {
			members = append(members, sparkField{Type: *member})
		}
	}
	if members == nil {
		return scalarType(t.Name, types.TimestampTZ)
	}
	fields := make([]types.Field, len(members))
	for i, member := range members {
		resolved, err := member.resolve()
		if err != nil {
			return types.Null, err
		}
		fields[i] = types.Field{Name: member.Name, Type: resolved}
	}
	return nestedType(t.Name, fields)
}

func (f sparkField) resolve() (types.Type, error) {
	if err := f.checkMeaning(); err != nil {
		return types.Null, err
	}
	if f.Metadata.HiveType != "" && f.Type.Name == "string" {
		return hiveType(f.Metadata.HiveType, 0)
	}
	return f.Type.resolve()
}

// checkMeaning refuses what would give a column other values, or another order, in Spark.
func (f sparkField) checkMeaning() error {
	const remedy = "Copy the table with Spark into one that has no such column."
	if len(f.Metadata.Collations) > 0 {
		return sqlerr.Unsupported("a collation").WithHint(remedy)
	}
	if !strings.EqualFold(cmp.Or(f.Metadata.OlderRows, "null"), "null") {
		return sqlerr.Unsupported("a default that fills in older files").WithHint(remedy)
	}
	return nil
}

// sparkFields returns the columns as Spark recorded them, or nil if it did not make the table.
func (t *Table) sparkFields() ([]sparkField, error) {
	text := cmp.Or(t.properties[sparkSchema], strings.Join(t.numbered(sparkSchema+".part"), ""))
	if text == "" {
		return nil, nil
	}
	var schema sparkType
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		return nil, sqlerr.New(sqlerr.DataException, "its property %s is damaged: %w", sparkSchema, err)
	}
	return schema.Fields, nil
}
