package system

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/emberhouse/emberhouse/session/system/layout"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// firstBuiltin starts a range of OIDs between information_schema's and those of users' objects.
const firstBuiltin metastore.ID = 13000

// Builtins are the rows of pg_proc for the functions that need no defining, in the order of their OIDs.
type Builtins []*builtin

// A builtin is one list of argument types that a name takes.
type builtin struct {
	*function.Definition
	id         metastore.ID
	name       string
	params     []function.Param
	inputs     []uint32
	isVariadic bool
	resultOID  uint32
}

// ListBuiltins describes a registry's functions, but not its operators, as the PostgreSQL dialect finds them.
func ListBuiltins(registry *function.Registry) (all Builtins) {
	for _, name := range registry.Names() {
		if strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			continue
		}
		definition, dialect := registry.Lookup(name, types.Postgres)
		first := len(all)
		for _, overload := range definition.Overloads {
			for _, params := range paramLists(overload) {
				b := &builtin{Definition: definition, id: firstBuiltin + metastore.ID(len(all)), name: name, params: params,
					isVariadic: overload.Repeat > 0 && len(params) == len(overload.Params)}
				for _, param := range params {
					b.inputs = append(b.inputs, paramOID(param))
				}
				if !slices.ContainsFunc(all[first:], func(other *builtin) bool { return slices.Equal(other.inputs, b.inputs) }) {
					b.resultOID = b.findResult(overload, max(dialect, types.Postgres))
					all = append(all, b)
				}
			}
		}
	}
	return all
}

// paramLists spells an overload out as PostgreSQL would: with and without what is optional, and with each type that its first parameter picks.
func paramLists(overload function.Overload) (lists [][]function.Param) {
	for count := len(overload.Params) - overload.Optional; count <= len(overload.Params); count++ {
		params := overload.Params[:count]
		if count == 0 || !picksScalars(params[0]) {
			lists = append(lists, params)
			continue
		}
		for _, t := range only(usualTypes, params[0].Accepts) {
			lists = append(lists, append([]function.Param{function.Of(t).Named(params[0].Name)}, params[1:]...))
		}
	}
	return lists
}

var usualTypes = []types.Type{types.Bool, types.Int16, types.Int32, types.Int64, types.Numeric, types.Float32, types.Float64,
	types.String, types.Binary, types.Date, types.Time, types.Timestamp, types.TimestampTZ, types.Interval}

// picksScalars reports whether a parameter takes a choice of the usual types, and not anything that can be compared or printed.
func picksScalars(param function.Param) bool {
	return param.Shape == function.ShapeAny && param.Accepts != nil && slices.ContainsFunc(usualTypes, param.Accepts) && !param.Accepts(types.UUID)
}

func isTyped(param function.Param) bool {
	return param.Shape == function.ShapeExact || param.Shape == function.ShapeKind
}

func paramOID(param function.Param) uint32 {
	if isTyped(param) {
		return pgtypes.Of(param.Type).OID
	}
	return either[uint32](param.Shape == function.ShapeArray, anyArrayOID, anyOID)
}

// findResult binds the overload to learn its type. That is "any" if it takes a real call to know.
func (b *builtin) findResult(overload function.Overload, dialect types.Dialect) uint32 {
	params := slices.Clip(b.params)
	for len(params) < len(overload.Params) && overload.Params[len(params)].Default != nil {
		params = append(params, overload.Params[len(params)])
	}
	if overload.Bind == nil || slices.ContainsFunc(params, func(p function.Param) bool { return !isTyped(p) || p.MustBeConstant }) {
		return anyOID
	}
	call := &function.Call{Env: &function.Env{Dialect: dialect, Zone: time.UTC}, Name: b.name,
		Constants: make([]*vector.Vector, len(params)), Labels: make([]string, len(params))}
	for _, param := range params {
		call.Args = append(call.Args, param.Type)
	}
	bound, err := overload.Bind(call)
	switch {
	case err != nil:
		return anyOID
	case b.Kind != function.Generator:
		return pgtypes.Of(bound.Result).OID
	case len(bound.Result.Fields) == 1:
		return pgtypes.Of(bound.Result.Fields[0].Type).OID
	}
	return recordOID
}

// builtin returns nil if there is none with the OID.
func (c *Catalog) builtin(id metastore.ID) *builtin {
	if all := c.session.Builtins(); id >= firstBuiltin && int(id-firstBuiltin) < len(all) {
		return all[id-firstBuiltin]
	}
	return nil
}

func (b *builtin) arguments() string {
	parts := make([]string, len(b.inputs))
	for i, oid := range b.inputs {
		parts[i] = declared(b.params[i].Name, formatType(oid, noModifier, false))
	}
	if b.isVariadic {
		parts[len(parts)-1] = "VARIADIC " + parts[len(parts)-1]
	}
	return strings.Join(parts, ", ")
}

func (b *builtin) result() string {
	return either(b.Kind == function.Generator, "SETOF ", "") + formatType(b.resultOID, noModifier, false)
}

func (b *builtin) value(column string) any {
	switch column {
	case "oid":
		return b.id
	case "proname":
		return b.name
	case "prosrc":
		return b.Name()
	case "prokind":
		return [...]string{function.Scalar: "f", function.Aggregate: "a", function.Window: "w", function.Generator: "f"}[b.Kind]
	case "provolatile":
		return [...]string{function.Immutable: "i", function.Stable: "s", function.Volatile: "v"}[b.Volatility]
	case "prorettype":
		return b.resultOID
	case "proretset":
		return b.Kind == function.Generator
	case "pronargs":
		return len(b.inputs)
	case "proargtypes":
		return listOf(b.inputs, func(oid uint32) any { return oid })
	case "provariadic":
		if b.isVariadic {
			return b.inputs[len(b.inputs)-1]
		}
	}
	return internalRoutine[column]
}

// internalRoutine is what the functions in pg_catalog have in common.
var internalRoutine = fields{"pronamespace": layout.PgCatalog, "proowner": superuserOID, "prolang": internalLanguage, "procost": 1.0, "proparallel": "s"}
