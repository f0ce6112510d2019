package system

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/function/text"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/script"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// A routine is a function that a user has made.
type routine struct {
	*metastore.Object
	catalog *Catalog
}

func (c *Catalog) routines() (routines []*routine) {
	for _, entry := range c.entries(metastore.KindFunction) {
		routines = append(routines, &routine{entry.Object, c})
	}
	return routines
}

// routine returns nil if there is none with the OID.
func (c *Catalog) routine(id metastore.ID) *routine {
	if entry := c.stored.Entry(id); entry != nil && entry.Kind == metastore.KindFunction && c.stored.IsVisible(entry) {
		return &routine{entry.Object, c}
	}
	return nil
}

// parameter is one that a routine takes, or a column that it returns.
type parameter struct {
	types.Field
	isResult bool
}

func (p parameter) oid() any { return pgtypes.Of(p.Type).OID }

func (r *routine) inputs() (inputs []parameter) {
	for _, column := range r.Function.Parameters {
		inputs = append(inputs, parameter{Field: types.Field{Name: column.Name, Type: column.Type.Type}})
	}
	return inputs
}

func (r *routine) outputs() (outputs []parameter) {
	if r.Function.ReturnsSet {
		for _, field := range r.Function.Result.Fields {
			outputs = append(outputs, parameter{field, true})
		}
	}
	return outputs
}

// resultOID is that of a table function's only column, or else of record.
func (r *routine) resultOID() uint32 {
	switch outputs := r.outputs(); {
	case len(outputs) > 1:
		return recordOID
	case len(outputs) == 1:
		return pgtypes.Of(outputs[0].Type).OID
	}
	return pgtypes.Of(r.Function.Result.Type).OID
}

func declarations(parameters []parameter) string {
	parts := make([]string, len(parameters))
	for i, p := range parameters {
		parts[i] = declared(p.Name, typeName(p.Type))
	}
	return strings.Join(parts, ", ")
}

// declared spells a parameter, which need not have a name.
func declared(name, typeName string) string {
	return either(name == "", "", text.QuoteIdentifier(name)+" ") + typeName
}

func (r *routine) arguments() string { return declarations(r.inputs()) }

func (r *routine) result() string {
	if r.Function.ReturnsSet {
		return "TABLE(" + declarations(r.outputs()) + ")"
	}
	return typeName(r.Function.Result.Type)
}

func (r *routine) definition() string {
	if r.Function.Language == catalog.Java {
		return fmt.Sprintf("CREATE OR REPLACE FUNCTION %s AS %s\n", r.catalog.qualifiedName(r.Object), r.CatalogFunction().JavaClause(text.QuoteLiteral))
	}
	return fmt.Sprintf("CREATE OR REPLACE FUNCTION %s(%s)\n RETURNS %s\n LANGUAGE %s\n%sAS %s\n", r.catalog.qualifiedName(r.Object),
		r.arguments(), r.result(), r.Function.Language, either(r.Function.Strict, " STRICT\n", ""), text.QuoteLiteral(r.Function.Text))
}

func (r *routine) value(column string) any {
	switch column {
	case "oid":
		return r.ID
	case "proname", "routine_name":
		return r.Name
	case "specific_name":
		return fmt.Sprint(r.Name, "_", r.ID)
	case "pronamespace":
		return r.Schema
	case "specific_schema", "routine_schema":
		return r.catalog.schema(r.Schema).Name
	case "specific_catalog", "routine_catalog":
		return r.catalog.session.Database()
	case "prosrc", "routine_definition":
		return r.Function.Text
	case "proowner":
		return r.Owner
	case "prolang":
		return either(r.Function.Language == script.Language, scriptLanguage, sqlLanguage)
	case "routine_body":
		return either(r.Function.Language == "sql", "SQL", "EXTERNAL")
	case "external_language":
		return strings.ToUpper(r.Function.Language)
	case "proisstrict":
		return r.Function.Strict
	case "is_null_call":
		return yesOrNo(r.Function.Strict)
	case "data_type":
		return formatType(r.resultOID(), noModifier, false)
	case "type_udt_name":
		return dataTypeOf(r.resultOID()).name
	}
	if value, ok := routineConstants[column]; ok {
		return value
	}
	return r.signatureValue(column)
}

var routineConstants = fields{
	"procost": 100.0, "prokind": "f", "provolatile": "v", "proparallel": "u",
	"routine_type": "FUNCTION", "parameter_style": "GENERAL",
	"is_deterministic": "NO", "security_type": "INVOKER", "type_udt_schema": "pg_catalog",
}

func (r *routine) signatureValue(column string) any {
	all := append(r.inputs(), r.outputs()...)
	switch column {
	case "prorettype":
		return r.resultOID()
	case "proretset":
		return r.Function.ReturnsSet
	case "pronargs":
		return len(r.inputs())
	case "proargtypes":
		return listOf(r.inputs(), parameter.oid)
	case "proallargtypes":
		return when(r.Function.ReturnsSet, listOf(all, parameter.oid))
	case "proargmodes":
		return when(r.Function.ReturnsSet, listOf(all, func(p parameter) any { return either(p.isResult, "t", "i") }))
	case "proargnames":
		return when(only(all, func(p parameter) bool { return p.Name != "" }) != nil, listOf(all, func(p parameter) any { return p.Name }))
	}
	return nil
}

func (r *routine) parameterRows() (rows []row) {
	for i, p := range append(r.inputs(), r.outputs()...) {
		described := fields{"ordinal_position": i + 1, "dtd_identifier": strconv.Itoa(i + 1), "parameter_name": nullIfEmpty(p.Name),
			"parameter_mode": either(p.isResult, "OUT", "IN"), "is_result": "NO", "as_locator": "NO"}
		for _, column := range []string{"data_type", "udt_catalog", "udt_schema", "udt_name"} {
			described[column] = r.catalog.typeValue(p.Type, column)
		}
		rows = append(rows, extended{r, described})
	}
	return rows
}
