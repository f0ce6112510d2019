// Package types describes SQL types, and the Go types that hold one value of each.
//
// A [Kind] says what values mean. A [Flavor] refines it without changing how values are stored
// or compared: varchar and name are flavors of string. A [Layout] says how a vector stores them.
package types

import "slices"

// Kind is what a type's values mean.
type Kind uint8

// The kinds. The numeric ones are in widening order.
const (
	KindNull Kind = iota // The type of a bare NULL.
	KindBool
	KindInt8
	KindInt16
	KindInt32
	KindInt64
	KindDecimal
	KindFloat32
	KindFloat64
	KindString
	KindBinary
	KindDate
	KindTime
	KindTimestamp   // A wall-clock reading: PostgreSQL's timestamp, Spark's timestamp_ntz.
	KindTimestampTZ // An instant: PostgreSQL's timestamptz, Spark's timestamp.
	KindInterval
	KindUUID  // Stored as 16 bytes.
	KindJSON  // Stored as the text that was given.
	KindJSONB // Stored as normalized text.
	KindArray
	KindMap
	KindStruct
)

// Flavor refines a kind. Flavors are stored in the metastore by name, so they may be reordered.
type Flavor string

// The flavors, grouped by the kind that they refine.
const (
	Plain Flavor = ""

	FlavorUnknown      Flavor = "unknown" // A PostgreSQL string literal that has not met its context yet.
	FlavorVarchar      Flavor = "varchar"
	FlavorChar         Flavor = "bpchar"
	FlavorName         Flavor = "name"
	FlavorInternalChar Flavor = "char"

	FlavorNumeric Flavor = "numeric" // A decimal with no declared scale, printed without trailing zeros.

	FlavorYearMonth Flavor = "year_month" // Spark's interval of months only.
	FlavorDayTime   Flavor = "day_time"   // Spark's interval of microseconds only: Days stays zero.

	FlavorOID          Flavor = "oid" // This and the reg flavors refine KindInt64.
	FlavorRegClass     Flavor = "regclass"
	FlavorRegType      Flavor = "regtype"
	FlavorRegProc      Flavor = "regproc"
	FlavorRegNamespace Flavor = "regnamespace"
	FlavorRegRole      Flavor = "regrole"

	FlavorInt2Vector Flavor = "int2vector" // This and oidvector are arrays subscripted from zero.
	FlavorOIDVector  Flavor = "oidvector"
)

// IntervalUnit names one end of an interval type's range, as in DAY TO SECOND.
type IntervalUnit uint8

// The interval units, largest first.
const (
	NoUnit IntervalUnit = iota
	UnitYear
	UnitMonth
	UnitDay
	UnitHour
	UnitMinute
	UnitSecond
)

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

// Type is a SQL type. Treat it as immutable, and compare with [Type.Equal].
type Type struct {
	Kind Kind
	// Precision and Scale are a decimal's digits in all and after the point.
	Precision, Scale uint8
	// From and To are an interval's range of units.
	From, To IntervalUnit
	// Length is the limit of a varchar or char, in characters, or one more than the digits of a second
	// that a time, timestamp or interval keeps. Zero means no limit.
	Length int32
	Flavor Flavor
	// Fields holds an array's element, a map's key and value, or a struct's fields.
	Fields []Field
}

// Field is a named part of a nested type.
type Field struct {
	Name string
	Type Type
}

// The types that take no arguments.
var (
	Null        = Type{Kind: KindNull}
	Bool        = Type{Kind: KindBool}
	Int8        = Type{Kind: KindInt8}
	Int16       = Type{Kind: KindInt16}
	Int32       = Type{Kind: KindInt32}
	Int64       = Type{Kind: KindInt64}
	Float32     = Type{Kind: KindFloat32}
	Float64     = Type{Kind: KindFloat64}
	Numeric     = Type{Kind: KindDecimal, Precision: MaxPrecision, Scale: 18, Flavor: FlavorNumeric}
	String      = Type{Kind: KindString}
	Unknown     = Type{Kind: KindString, Flavor: FlavorUnknown}
	Name        = Type{Kind: KindString, Flavor: FlavorName}
	Binary      = Type{Kind: KindBinary}
	Date        = Type{Kind: KindDate}
	Time        = Type{Kind: KindTime}
	Timestamp   = Type{Kind: KindTimestamp}
	TimestampTZ = Type{Kind: KindTimestampTZ}
	Interval    = Type{Kind: KindInterval}
	YearMonth   = Type{Kind: KindInterval, Flavor: FlavorYearMonth, From: UnitYear, To: UnitMonth}
	DayTime     = Type{Kind: KindInterval, Flavor: FlavorDayTime, From: UnitDay, To: UnitSecond}
	UUID        = Type{Kind: KindUUID}
	JSON        = Type{Kind: KindJSON}
	JSONB       = Type{Kind: KindJSONB}
	OID         = Type{Kind: KindInt64, Flavor: FlavorOID}
)

// Decimal returns decimal(precision, scale). The caller has checked that 0 <= scale <= precision <= 38.
func Decimal(precision, scale int) Type {
	return Type{Kind: KindDecimal, Precision: uint8(precision), Scale: uint8(scale)}
}

// Varchar returns varchar(length).
func Varchar(length int) Type {
	return Type{Kind: KindString, Flavor: FlavorVarchar, Length: int32(length)}
}

// Char returns char(length).
func Char(length int) Type { return Type{Kind: KindString, Flavor: FlavorChar, Length: int32(length)} }

// Array returns the type of a list of elements.
func Array(element Type) Type { return Type{Kind: KindArray, Fields: []Field{{"element", element}}} }

// Map returns the type of a map, whose entries keep their order.
func Map(key, value Type) Type {
	return Type{Kind: KindMap, Fields: []Field{{"key", key}, {"value", value}}}
}

// Struct returns the type of a record.
func Struct(fields ...Field) Type { return Type{Kind: KindStruct, Fields: fields} }

// Element is an array's element type.
func (t Type) Element() Type { return t.Fields[0].Type }

// Key is a map's key type.
func (t Type) Key() Type { return t.Fields[0].Type }

// Value is a map's value type.
func (t Type) Value() Type { return t.Fields[1].Type }

// MapFields returns t with change applied to the type of each of its parts.
func (t Type) MapFields(change func(Type) Type) Type {
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Type = change(t.Fields[i].Type)
	}
	return t
}

// Equal reports whether two types are the same in every detail.
func (t Type) Equal(other Type) bool {
	return t.Kind == other.Kind && t.Flavor == other.Flavor && t.Precision == other.Precision &&
		t.Scale == other.Scale && t.Length == other.Length && t.From == other.From && t.To == other.To &&
		slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

// IsInteger reports whether t is tinyint, smallint, int or bigint.
func (t Type) IsInteger() bool { return t.Kind >= KindInt8 && t.Kind <= KindInt64 }

// IsExact reports whether t is an integer or a decimal.
func (t Type) IsExact() bool { return t.Kind >= KindInt8 && t.Kind <= KindDecimal }

// IsFloat reports whether t is real or double precision.
func (t Type) IsFloat() bool { return t.Kind == KindFloat32 || t.Kind == KindFloat64 }

// IsNumeric reports whether t is a number of any kind.
func (t Type) IsNumeric() bool { return t.Kind >= KindInt8 && t.Kind <= KindFloat64 }

// IsPointInTime reports whether t is a date or one of the two timestamps, whose kinds are in widening order.
func (t Type) IsPointInTime() bool {
	return t.Kind == KindDate || t.Kind == KindTimestamp || t.Kind == KindTimestampTZ
}

// IsNested reports whether t is an array, a map or a struct.
func (t Type) IsNested() bool { return t.Kind >= KindArray }

// NamesObjects reports whether t is regclass or its like, or holds one: an OID that is shown as a name.
func (t Type) NamesObjects() bool {
	return t.Kind == KindInt64 && t.Flavor != Plain && t.Flavor != FlavorOID ||
		slices.ContainsFunc(t.Fields, func(field Field) bool { return field.Type.NamesObjects() })
}

// WithNames is t with text in place of each regclass and its like.
func (t Type) WithNames() Type {
	if !t.IsNested() && t.NamesObjects() {
		return String
	}
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Type = t.Fields[i].Type.WithNames()
	}
	return t
}
