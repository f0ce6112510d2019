package system

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/session/system/layout"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A dataType is a row of pg_type.
type dataType struct {
	oid, arrayOID uint32
	name          string
	size          int16
	// ours has no kind for a pseudo-type.
	ours types.Type
	// element is set for an array.
	element *dataType
	// firstRoutine is the OID of its input function. The others of routineVerbs follow.
	firstRoutine uint32
}

const (
	charOID, recordOID, voidOID = 18, 2249, 2278
	anyOID, anyArrayOID         = 2276, 2277
	noModifier                  = -1
	// firstTypeRoutine is in a range of OIDs that PostgreSQL's releases do not use.
	firstTypeRoutine = 9000
)

// routineVerbs end the names of a type's functions. Npgsql and ADBC tell types apart by these names,
// so pg_proc lists them, though they cannot be called.
var routineVerbs = []string{"in", "out", "recv", "send"}

var dataTypes = sync.OnceValue(func() (all []*dataType) {
	for i, t := range append(slices.Clip(pgtypes.All), pgtypes.Type{OID: pgtypes.UnknownOID, Name: "unknown", Size: -2},
		pgtypes.Type{OID: recordOID, Name: "record", Size: -1}, pgtypes.Type{OID: voidOID, Name: "void", Size: 4},
		pgtypes.Type{OID: anyOID, Name: "any", Size: 4}, pgtypes.Type{OID: anyArrayOID, Name: "anyarray", Size: -1}) {
		base := &dataType{oid: t.OID, arrayOID: t.ArrayOID, name: t.Name, size: t.Size, ours: t.Ours,
			firstRoutine: firstTypeRoutine + uint32((i+1)*len(routineVerbs))}
		if all = append(all, base); t.ArrayOID != 0 {
			all = append(all, &dataType{oid: t.ArrayOID, name: "_" + t.Name, size: -1, ours: types.Array(t.Ours), element: base, firstRoutine: firstTypeRoutine})
		}
	}
	return all
})

// dataTypeOf returns nil if there is no type with the OID.
func dataTypeOf(oid uint32) *dataType { return dataTypesByOID()[oid] }

var dataTypesByOID = sync.OnceValue(func() map[uint32]*dataType {
	byOID := map[uint32]*dataType{}
	for _, t := range dataTypes() {
		byOID[t.oid] = t
	}
	return byOID
})

func (t *dataType) isPseudo() bool { return t.ours.Kind == types.KindNull }

func (t *dataType) value(column string) any {
	switch column {
	case "oid":
		return t.oid
	case "typname":
		return t.name
	case "typnamespace":
		return layout.PgCatalog
	case "typowner":
		return superuserOID
	case "typtype":
		return either(t.isPseudo(), "p", "b")
	case "typcategory":
		return t.category()
	case "typispreferred":
		return slices.Contains([]string{"bool", "text", "oid", "float8", "timestamptz", "interval"}, t.name)
	case "typisdefined":
		return true
	case "typdelim":
		return ","
	case "typarray":
		return t.arrayOID
	case "typelem":
		return t.elementOID()
	case "typtypmod":
		return noModifier
	case "typcollation":
		return t.collation()
	}
	return t.storageValue(column)
}

func (t *dataType) storageValue(column string) any {
	switch column {
	case "typlen":
		return t.size
	case "typbyval":
		return t.size > 0 && t.size <= 8
	case "typalign":
		return t.alignment()
	case "typstorage":
		return either(t.size != -1 || t.ours.Kind == types.KindArray && t.element == nil, "p", either(t.ours.Kind == types.KindDecimal, "m", "x"))
	}
	if verb := slices.Index([]string{"typinput", "typoutput", "typreceive", "typsend"}, column); verb >= 0 {
		return t.firstRoutine + uint32(verb)
	}
	return nil
}

// elementOID is set for whatever PostgreSQL can subscript, which a name can be.
func (t *dataType) elementOID() uint32 {
	switch {
	case t.element != nil:
		return t.element.oid
	case t.ours.Kind == types.KindArray:
		return pgtypes.Of(t.ours.Element()).OID
	}
	return either[uint32](t.ours.Flavor == types.FlavorName, charOID, 0)
}

func (t *dataType) category() string {
	switch kind := t.ours.Kind; {
	case t.isPseudo():
		return either(t.oid == pgtypes.UnknownOID, "X", "P")
	case t.ours.IsNumeric():
		return "N"
	case kind == types.KindString:
		return either(t.ours.Flavor == types.FlavorInternalChar, "Z", "S")
	case kind >= types.KindDate && kind <= types.KindInterval:
		return either(kind == types.KindInterval, "T", "D")
	case kind == types.KindBool:
		return "B"
	}
	return either(t.ours.Kind == types.KindArray, "A", "U")
}

func (t *dataType) alignment() string {
	switch {
	case t.element != nil:
		return either(t.element.alignment() == "d", "d", "i")
	case t.size == 8 || t.ours.Kind == types.KindInterval || t.oid == recordOID || t.oid == anyArrayOID:
		return "d"
	case t.size == 4 || t.size == -1:
		return "i"
	}
	return either(t.size == 2, "s", "c")
}

func (t *dataType) collation() int {
	switch {
	case t.element != nil:
		return t.element.collation()
	case t.category() != "S":
		return 0
	}
	return either(t.ours.Flavor == types.FlavorName, cCollation, defaultCollation)
}

// typeRoutines names the types' functions, in the order of their OIDs.
var typeRoutines = sync.OnceValue(func() (names []string) {
	prefixes := []string{"array_"}
	for _, t := range only(dataTypes(), func(t *dataType) bool { return t.element == nil }) {
		joined := strings.Contains("BNSZAX", t.category()) && t.name != "numeric" || t.name == "bytea"
		prefixes = append(prefixes, t.name+either(joined, "", "_"))
	}
	for _, prefix := range prefixes {
		for _, verb := range routineVerbs {
			names = append(names, prefix+verb)
		}
	}
	return names
})

func typeRoutineRows() (rows []row) {
	for i, name := range typeRoutines() {
		rows = append(rows, extended{internalRoutine, fields{"oid": firstTypeRoutine + i, "proname": name, "prosrc": name, "prokind": "f", "provolatile": "i", "prorettype": voidOID}})
	}
	return rows
}

// formatType names a type as SQL does. With a modifier given, bpchar is not "character", which would mean character(1).
func formatType(oid uint32, modifier int64, modifierGiven bool) string {
	const header = 4
	t := dataTypeOf(oid)
	switch {
	case t == nil:
		return either(oid == 0, "-", "???")
	case t.element != nil:
		return formatType(t.element.oid, modifier, modifierGiven) + "[]"
	case oid == anyOID:
		return `"any"` // The word is reserved.
	case t.isPseudo(), t.ours.Flavor == types.FlavorChar && modifierGiven && modifier < 0:
		return t.name
	}
	name := t.ours.NameIn(types.Postgres)
	switch {
	case modifier < 0:
		return name
	case t.ours.Kind == types.KindDecimal:
		return fmt.Sprintf("numeric(%d,%d)", (modifier-header)>>16, (modifier-header)&0xffff)
	case t.ours.Flavor == types.FlavorChar || t.ours.Flavor == types.FlavorVarchar:
		return fmt.Sprintf("%s(%d)", name, modifier-header)
	case strings.HasPrefix(name, "time"):
		return strings.Replace(name, " ", fmt.Sprintf("(%d) ", modifier), 1)
	}
	return name
}

// typeName is how clients see one of our types, without its limits.
func typeName(t types.Type) string { return formatType(pgtypes.Of(t).OID, noModifier, false) }
