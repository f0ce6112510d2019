// Package schema maps Avro's schemas to SQL types as Spark does, in both directions.
//
// A union of null and one type is that type. So is a union of int and long, or of float and
// double, at the wider one. Any other union is a struct with a field for each member.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

// maxNodes bounds a schema whose named types each use the last one several times.
const maxNodes = 1 << 18

// idProperty is where Iceberg keeps a field ID.
const idProperty = "field-id"

var errMalformed = errors.New("its schema is damaged")

// Encoding is how a value is laid out.
type Encoding uint8

// The encodings.
const (
	Null Encoding = iota
	Boolean
	Varint // An int, a long or an enum.
	Float
	Double
	WidenedFloat // A float in a union with a double.
	Bytes        // Bytes or a string, after their length.
	Fixed
	Array
	Map
	Record
	Member // One of the children of a union.
)

// Branch is one choice of a union.
type Branch struct {
	Encoding Encoding
	// Member is a position among the children.
	Member int
}

// Node is a type of the file's.
type Node struct {
	Encoding Encoding
	// Branches, if there are any, take the place of Encoding: a value starts with its position among them.
	Branches []Branch
	Type     types.Type
	// Children follow Type.Fields. So do IDs and Fallbacks, in a record.
	Children  []*Node
	IDs       []int32
	Fallbacks []Fallback

	// Size is that of a fixed.
	Size int
	// Symbols are those of an enum.
	Symbols *vector.Vector
	Unit    Unit
	StandIn *datafile.StandIn
	// weight counts the nodes from this one down.
	weight int
}

// Fallback is what to read for a field that a file lacks: one of its older names, or else a JSON value.
type Fallback struct {
	Aliases []any
	Default any
}

// Unit is what a time counts.
type Unit uint8

// The units.
const (
	Microseconds Unit = iota
	Milliseconds
	Nanoseconds
)

var primitives = map[string]Node{
	"null": {Encoding: Null, Type: types.Null}, "boolean": {Encoding: Boolean, Type: types.Bool},
	"int": {Encoding: Varint, Type: types.Int32}, "long": {Encoding: Varint, Type: types.Int64},
	"float": {Encoding: Float, Type: types.Float32}, "double": {Encoding: Double, Type: types.Float64},
	"bytes": {Encoding: Bytes, Type: types.Binary}, "string": {Encoding: Bytes, Type: types.String},
}

// times are by the names of the primitive and of the logical type.
var times = map[[2]string]Node{
	{"int", "date"}:                    {Type: types.Date},
	{"int", "time-millis"}:             {Type: types.Time, Unit: Milliseconds},
	{"long", "time-micros"}:            {Type: types.Time},
	{"long", "timestamp-millis"}:       {Type: types.TimestampTZ, Unit: Milliseconds},
	{"long", "timestamp-micros"}:       {Type: types.TimestampTZ},
	{"long", "timestamp-nanos"}:        {Type: types.TimestampTZ, Unit: Nanoseconds},
	{"long", "local-timestamp-millis"}: {Type: types.Timestamp, Unit: Milliseconds},
	{"long", "local-timestamp-micros"}: {Type: types.Timestamp},
	{"long", "local-timestamp-nanos"}:  {Type: types.Timestamp, Unit: Nanoseconds},
}

// object is a JSON object. What is missing from it, or has another JSON type, reads as zero.
type object map[string]any

func property[T any](o object, key string) T {
	value, _ := o[key].(T)
	return value
}

// Parse returns the record that is a file's row. Any other type becomes a column named value.
func Parse(text []byte) (*Node, error) {
	root, err := ParseValue(text)
	if err == nil && root.Children[0].Encoding == Record && root.Children[0].Branches == nil {
		return root.Children[0], nil
	}
	return root, err
}

// ParseValue returns a record whose one field, named value, has the declared type. The two are encoded alike.
func ParseValue(text []byte) (*Node, error) {
	var declared any
	if err := json.Unmarshal(text, &declared); err != nil {
		return nil, fmt.Errorf("%w: %w", errMalformed, err)
	}
	root, err := scope{named: map[string]*Node{}}.parse(declared)
	if err != nil {
		return nil, err
	}
	return nested(Record, types.Struct(types.Field{Name: "value", Type: root.Type}), root)
}

// A scope is where in the schema a type is declared.
type scope struct {
	// named is by full name. A record is nil there until its end.
	named     map[string]*Node
	namespace string
	depth     int
}

func (s scope) parse(declared any) (*Node, error) {
	if s.depth++; s.depth > datafile.MaxDepth {
		return nil, datafile.TooDeep()
	}
	switch declared := declared.(type) {
	case string:
		return s.find(declared)
	case []any:
		return s.union(declared)
	case map[string]any:
		return s.object(declared)
	}
	return nil, errMalformed
}

func (s scope) find(name string) (*Node, error) {
	if primitive, found := primitives[name]; found {
		return &primitive, nil
	}
	n, found := s.named[s.namespace+"."+name]
	if !found {
		n, found = s.named[name]
	}
	switch {
	case !found:
		return nil, fmt.Errorf("its schema does not declare type %q", name)
	case n == nil:
		return nil, sqlerr.Unsupported("the type %q, which contains itself,", name)
	}
	return n, nil
}

func (s scope) object(o object) (n *Node, err error) {
	switch kind := property[string](o, "type"); kind {
	case "record", "error", "enum", "fixed":
		return s.declare(kind, o)
	case "array":
		if n, err = s.parse(o["items"]); err != nil {
			return nil, err
		}
		return nested(Array, types.Array(n.Type), n)
	case "map":
		if n, err = s.parse(o["values"]); err != nil {
			return nil, err
		}
		return nested(Map, types.Map(types.String, n.Type), new(primitives["string"]), n)
	default:
		if primitive, found := primitives[kind]; found {
			return &primitive, primitive.annotate(kind, o)
		}
	}
	return s.parse(o["type"])
}

// declare parses a type that has a name.
func (s scope) declare(kind string, o object) (n *Node, err error) {
	name := property[string](o, "name")
	if namespace, isGiven := o["namespace"].(string); isGiven {
		s.namespace = namespace
	}
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		s.namespace = name[:dot]
	} else if s.namespace != "" {
		name = s.namespace + "." + name
	}
	switch s.named[name] = nil; kind {
	case "enum":
		symbols := property[[]any](o, "symbols")
		if slices.ContainsFunc(symbols, func(symbol any) bool { _, isText := symbol.(string); return !isText }) {
			return nil, errMalformed
		}
		n = &Node{Encoding: Varint, Type: types.String, Symbols: vector.Of(types.String, symbols...)}
	case "fixed":
		size, isGiven := o["size"].(float64)
		if !isGiven || size < 0 || size > math.MaxInt32 {
			return nil, errMalformed
		}
		n = &Node{Encoding: Fixed, Type: types.Binary, Size: int(size)}
		err = n.annotate(kind, o)
	default:
		n, err = s.record(property[[]any](o, "fields"))
	}
	s.named[name] = n
	return n, err
}

func (s scope) record(declared []any) (*Node, error) {
	fields, children, ids := make([]types.Field, len(declared)), make([]*Node, len(declared)), make([]int32, len(declared))
	fallbacks := make([]Fallback, len(declared))
	for i := range declared {
		field, _ := declared[i].(map[string]any)
		child, err := s.parse(field["type"])
		if err != nil {
			return nil, err
		}
		fields[i], children[i] = types.Field{Name: property[string](field, "name"), Type: child.Type}, child
		ids[i], fallbacks[i] = int32(property[float64](field, idProperty)), Fallback{property[[]any](field, "aliases"), field["default"]}
	}
	n, err := nested(Record, types.Struct(fields...), children...)
	n.IDs, n.Fallbacks = ids, fallbacks
	return n, err
}

func nested(encoding Encoding, t types.Type, children ...*Node) (*Node, error) {
	n := &Node{Encoding: encoding, Type: t, Children: children}
	for _, child := range children {
		n.weight += 1 + child.weight
	}
	if n.weight > maxNodes {
		return n, sqlerr.New(sqlerr.ProgramLimitExceeded, "its schema has more than the limit of %d types", maxNodes)
	}
	return n, nil
}

// annotate applies a logical type. One that is not known or not valid is ignored, as the specification asks.
func (n *Node) annotate(kind string, o object) error {
	logical := property[string](o, "logicalType")
	if clock, found := times[[2]string{kind, logical}]; found {
		n.Type, n.Unit = clock.Type, clock.Unit
		return nil
	}
	precision, scale := property[float64](o, "precision"), property[float64](o, "scale")
	if logical == "decimal" && n.Type.Kind == types.KindBinary && precision >= 1 && scale >= 0 && scale <= precision {
		if precision > types.MaxPrecision {
			return sqlerr.Unsupported("a decimal of more than %d digits", types.MaxPrecision)
		}
		n.Type = types.Decimal(int(precision), int(scale))
	}
	for key := range o {
		if standIn := datafile.FindStandIn(key, property[string](o, key), n.Type); standIn != nil && n.StandIn == nil {
			n.Type, n.StandIn = standIn.Type, standIn
		}
	}
	return nil
}
