package system

import (
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/session/system/layout"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/function/text"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// ObjectName implements function.Objects. An OID that nothing has is shown as its number.
func (c *Catalog) ObjectName(kind types.Flavor, oid uint32) string {
	id, routines := metastore.ID(oid), typeRoutines()
	switch {
	case oid == 0:
		return "-"
	case kind == types.FlavorRegClass && c.relation(id) != nil:
		return c.relation(id).displayName()
	case kind == types.FlavorRegType && dataTypeOf(oid) != nil:
		return formatType(oid, noModifier, false)
	case kind == types.FlavorRegNamespace && c.schema(id) != nil:
		return text.QuoteIdentifier(c.schema(id).Name)
	case kind == types.FlavorRegRole && c.Roles().ByID(id) != nil:
		return text.QuoteIdentifier(c.Roles().Name(id))
	case kind == types.FlavorRegProc && oid-firstTypeRoutine < uint32(len(routines)):
		return routines[oid-firstTypeRoutine]
	case kind == types.FlavorRegProc && c.builtin(id) != nil:
		return text.QuoteIdentifier(c.builtin(id).name)
	case kind == types.FlavorRegProc && c.routine(id) != nil:
		found := c.routine(id)
		return either(found.isVisible(), text.QuoteIdentifier(found.Name), c.qualifiedName(found.Object))
	}
	return strconv.FormatUint(uint64(oid), 10)
}

// ObjectID implements function.Objects.
func (c *Catalog) ObjectID(kind types.Flavor, written string) (uint32, error) {
	if oid, err := strconv.ParseUint(written, 10, 32); err == nil || written == "-" {
		return uint32(oid), nil
	}
	if kind == types.FlavorRegType {
		return typeID(written)
	}
	parts, ok := text.SplitName(written)
	if !ok || len(parts) > 3 {
		return 0, sqlerr.New(sqlerr.InvalidName, "invalid name syntax: %q", written)
	}
	name := make(catalog.Name, len(parts))
	for i, part := range parts {
		name[i] = catalog.Identifier{Text: part, Exact: strings.Contains(written, `"`+part)}
	}
	id, state, noun := metastore.ID(0), sqlerr.UndefinedObject, "role"
	switch {
	case kind == types.FlavorRegClass:
		id, state, noun = c.relationID(name), sqlerr.UndefinedTable, "relation"
	case kind == types.FlavorRegProc:
		id, state, noun = c.routineID(name), sqlerr.UndefinedFunction, "function"
	case kind == types.FlavorRegNamespace:
		if state, noun = sqlerr.InvalidSchemaName, "schema"; len(name) == 1 && c.schemaNamed(name[0]) != nil {
			id = c.schemaNamed(name[0]).ID
		}
	case len(parts) == 1:
		id, _ = c.roleID(parts[0])
	}
	if id == 0 {
		return 0, sqlerr.New(state, "%s %q does not exist", noun, strings.Join(parts, "."))
	}
	return uint32(id), nil
}

// relationID is zero if nothing has the name.
func (c *Catalog) relationID(name catalog.Name) metastore.ID {
	if found := findTable(c.stored, name); found != nil {
		return found.ID
	}
	if entry := c.stored.Find(name); entry != nil {
		return entry.ID
	}
	for _, schema := range c.stored.SchemasFor(name) {
		for _, r := range c.allRelations() {
			if r.Schema == schema.ID && r.Name == name[len(name)-1].Text {
				return r.ID
			}
		}
	}
	return 0
}

func (c *Catalog) routineID(name catalog.Name) metastore.ID {
	last, mayBeBuiltIn := name[len(name)-1].Text, len(name) == 1 || name[len(name)-2].Text == "pg_catalog"
	if i := slices.Index(typeRoutines(), last); i >= 0 && mayBeBuiltIn {
		return firstTypeRoutine + metastore.ID(i)
	}
	if found := c.stored.FindFunctions(name); len(found) > 0 {
		return found[0].ID
	}
	if i := slices.IndexFunc(c.session.Builtins(), func(b *builtin) bool { return b.name == last }); i >= 0 && mayBeBuiltIn {
		return firstBuiltin + metastore.ID(i)
	}
	return 0
}

func typeID(written string) (uint32, error) {
	bare := strings.TrimPrefix(written, "pg_catalog.")
	if i := slices.IndexFunc(dataTypes(), func(t *dataType) bool { return t.name == bare }); i >= 0 && bare != "char" {
		return dataTypes()[i].oid, nil
	}
	parsed, _ := parse.Expression("NULL::"+written, parse.Options{Dialect: types.Postgres, DialectWasSet: true})
	cast, ok := parsed.(*ast.Cast)
	if ok {
		_, ok = cast.Operand.(*ast.Literal)
	}
	if !ok {
		return 0, sqlerr.New(sqlerr.SyntaxError, "invalid type name %q", written)
	}
	t, err := typename.Resolve(cast.Type, types.Postgres)
	if err != nil {
		return 0, sqlerr.New(sqlerr.UndefinedObject, "type %q does not exist", written)
	}
	for t.Kind == types.KindArray && t.Element().Kind == types.KindArray { // PostgreSQL has one type for any number of dimensions.
		t = t.Element()
	}
	return pgtypes.Of(t).OID, nil
}

func (c *Catalog) qualifiedName(object *metastore.Object) string {
	return text.QuoteIdentifier(c.schema(object.Schema).Name) + "." + text.QuoteIdentifier(object.Name)
}

func (r *relation) qualifiedName() string { return r.catalog.qualifiedName(r.Object) }

// displayName has the schema only if the search path would not find the relation.
func (r *relation) displayName() string {
	if r.isVisible() {
		return text.QuoteIdentifier(r.Name)
	}
	return r.qualifiedName()
}

func (r *relation) isVisible() bool {
	name := catalog.Name{{Text: r.Name, Exact: true}}
	if r.kind == kindIndex || r.kind == kindSequence {
		return slices.ContainsFunc(r.catalog.stored.SchemasFor(name), func(schema *warehouse.Entry) bool { return schema.ID == r.Schema })
	}
	if found := findTable(r.catalog.stored, name); found != nil || r.Schema == layout.InformationSchema {
		return found != nil && found.ID == r.ID
	}
	entry := r.catalog.stored.Find(name)
	return entry != nil && entry.ID == r.ID
}

func (r *routine) isVisible() bool {
	found := r.catalog.stored.FindFunctions(catalog.Name{{Text: r.Name, Exact: true}})
	return slices.ContainsFunc(found, func(entry *warehouse.Entry) bool { return entry.ID == r.ID })
}
