// Package typename gives a written type name its meaning in a dialect.
package typename

import (
	"maps"
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/spelling"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// byName has each name's type in PostgreSQL, before any modifiers.
var byName = map[string]types.Type{
	"void": types.Null, "unknown": types.Unknown, "bool": types.Bool, "boolean": types.Bool,
	"tinyint": types.Int8, "byte": types.Int8, "smallint": types.Int16, "short": types.Int16, "int2": types.Int16,
	"int": types.Int32, "integer": types.Int32, "int4": types.Int32, "bigint": types.Int64, "long": types.Int64, "int8": types.Int64,
	"real": types.Float32, "float4": types.Float32, "float": types.Float64, "double": types.Float64, "float8": types.Float64,
	"numeric": types.Numeric, "decimal": types.Numeric, "dec": types.Numeric,
	"text": types.String, "string": types.String, "varchar": types.Varchar(0), "name": types.Name,
	"char": types.Char(1), "character": types.Char(1), "bpchar": types.Char(0),
	`"char"`: {Kind: types.KindString, Flavor: types.FlavorInternalChar},
	"bytea":  types.Binary, "binary": types.Binary, "uuid": types.UUID, "json": types.JSON, "jsonb": types.JSONB,
	"date": types.Date, "time": types.Time, "timestamp": types.Timestamp, "timestamp_ntz": types.Timestamp,
	"timestamptz": types.TimestampTZ, "timestamp_ltz": types.TimestampTZ, "interval": types.Interval,
	"oid": types.OID, "regclass": identifier(types.FlavorRegClass), "regtype": identifier(types.FlavorRegType),
	"regproc": identifier(types.FlavorRegProc), "regnamespace": identifier(types.FlavorRegNamespace),
	"regrole":    identifier(types.FlavorRegRole),
	"int2vector": vectorOf(types.Int16, types.FlavorInt2Vector), "oidvector": vectorOf(types.OID, types.FlavorOIDVector),
}

// inSpark has the names that Spark reads differently.
var inSpark = map[string]types.Type{
	"float": types.Float32, "timestamp": types.TimestampTZ,
	"numeric": types.Decimal(10, 0), "decimal": types.Decimal(10, 0), "dec": types.Decimal(10, 0),
}

// sparkOnly has the names that PostgreSQL lacks.
var sparkOnly = []string{"string", "binary", "tinyint", "byte", "short", "long", "double", "timestamp_ltz", "timestamp_ntz", "map", "struct"}

// unsupported lists types that one of the dialects has, and we do not.
var unsupported = []string{
	"bit", "varbit", "timetz", "money", "xml", "inet", "cidr", "macaddr", "point", "line", "lseg", "box", "path", "polygon",
	"circle", "tsvector", "tsquery", "jsonpath", "int4range", "int8range", "numrange", "daterange", "tsrange", "tstzrange",
	"variant", "geometry", "geography",
}

// elsewhere pairs other engines' names of types with ours.
var elsewhere = map[string]string{
	"datetime": "timestamp", "datetime2": "timestamp", "blob": "bytea", "varbinary": "bytea", "clob": "text", "longtext": "text", "nvarchar": "text",
	"number": "numeric", "hugeint": "decimal(38,0)", "ubigint": "decimal(20,0)", "uinteger": "bigint", "int64": "bigint", "float64": "double precision",
}

func identifier(flavor types.Flavor) types.Type {
	return types.Type{Kind: types.KindInt64, Flavor: flavor}
}

func vectorOf(element types.Type, flavor types.Flavor) types.Type {
	vector := types.Array(element)
	vector.Flavor = flavor
	return vector
}

// Lookup returns the type that a lower-case name has without modifiers.
func Lookup(name string, dialect types.Dialect) (types.Type, bool) {
	if t, ok := inSpark[name]; ok && dialect == types.Spark {
		return t, true
	}
	t, ok := byName[name]
	return t, ok
}

// IsSparkOnly reports whether a type is written with a name that PostgreSQL does not have.
func IsSparkOnly(name *ast.TypeName) bool {
	return slices.Contains(sparkOnly, name.Name) && !name.IsStandard ||
		slices.ContainsFunc(name.Fields, func(field ast.TypeField) bool { return IsSparkOnly(field.Type) })
}

// Resolve returns the type that a name stands for.
func Resolve(name *ast.TypeName, dialect types.Dialect) (types.Type, error) {
	if name.Resolved != nil {
		return *name.Resolved, nil
	}
	if name.Name == "array" || name.Name == "map" || name.Name == "struct" {
		return nested(name, dialect)
	}
	t, ok := Lookup(name.Name, dialect)
	if !ok {
		return t, unknown(name.Name).At(name.Pos())
	}
	if name.From != types.NoUnit {
		t = intervalOf(name.From, name.To, dialect)
	}
	if len(name.Modifiers) == 0 {
		return t, nil
	}
	t, err := modify(t, name)
	if err != nil {
		return t, err.At(name.Pos())
	}
	return t, nil
}

func unknown(name string) *sqlerr.Error {
	if slices.Contains(unsupported, name) {
		return sqlerr.Unsupported("type %s", name)
	}
	err := sqlerr.New(sqlerr.UndefinedObject, "type %q does not exist", name)
	if ours := elsewhere[name]; ours != "" {
		return err.WithHint("Use %s.", ours)
	}
	if guess, ok := spelling.Closest(name, slices.Sorted(maps.Keys(byName))); ok {
		return err.WithHint("Did you mean %q?", guess)
	}
	return err
}

func nested(name *ast.TypeName, dialect types.Dialect) (types.Type, error) {
	fields := make([]types.Field, len(name.Fields))
	for i, field := range name.Fields {
		t, err := Resolve(field.Type, dialect)
		if err != nil {
			return t, err
		}
		fields[i] = types.Field{Name: field.Name.Text, Type: t}
	}
	switch {
	case name.Name == "struct":
		return types.Struct(fields...), nil
	case name.Name == "array" && len(fields) == 1:
		return types.Array(fields[0].Type), nil
	case name.Name == "map" && len(fields) == 2:
		return types.Map(fields[0].Type, fields[1].Type), nil
	}
	return types.Null, sqlerr.New(sqlerr.SyntaxError, "type %s needs the types of its parts", name.Name).At(name.Pos())
}

func intervalOf(from, to types.IntervalUnit, dialect types.Dialect) types.Type {
	t := types.Interval
	switch {
	case dialect == types.Spark && to <= types.UnitMonth:
		t = types.YearMonth
	case dialect == types.Spark:
		t = types.DayTime
	}
	t.From, t.To = from, to
	return t
}

// Parse reads a type, or a list of columns as a struct, from a value. So an error has no position in the statement.
func Parse(text string, dialect types.Dialect) (types.Type, error) {
	name, err := parse.Type(text)
	if err != nil {
		return types.Null, sqlerr.Unplaced(err)
	}
	t, err := Resolve(name, dialect)
	return t, sqlerr.Unplaced(err)
}
