package construct

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Row makes a struct of some columns.
func Row(b *typing.Builder, columns []*scope.Column) expr.Expr {
	return b.ApplyTo("struct", Labelled(columns))
}

// RowOfTable is a table's name used as a value.
func RowOfTable(b *typing.Builder, table *scope.Table) expr.Expr {
	fields := table.Visible()
	if table.Stored != nil {
		fields = table.Stored.Visible()
	}
	row := Row(b, fields)
	if table.Presence == nil {
		return row
	}
	return b.Case(table.Name, []expr.Expr{NoneIsNull(table.Presence())}, []expr.Expr{row}, typing.Null)
}

// Labelled makes arguments of columns, which keep their names if they become fields.
func Labelled(columns []*scope.Column) []typing.Argument {
	arguments := make([]typing.Argument, len(columns))
	for i, column := range columns {
		arguments[i] = typing.Argument{Value: column.Value, Label: column.Name}
	}
	return arguments
}

// Fields returns a column for each field of a struct.
func Fields(b *typing.Builder, record expr.Expr) []*scope.Column {
	if record.Type().Kind != types.KindStruct {
		b.Failf(sqlerr.WrongObjectType, "type %s is not a struct, so it has no fields", b.NameOf(record.Type()))
		return nil
	}
	columns := make([]*scope.Column, len(record.Type().Fields))
	for i, field := range record.Type().Fields {
		columns[i] = &scope.Column{Name: field.Name, Value: b.Field(record, i)}
	}
	return columns
}

// Field is value.name: a struct's field, that field of each struct in an array, or a map's value.
func Field(b *typing.Builder, value expr.Expr, name ast.Identifier) expr.Expr {
	if value.Type().Kind == types.KindMap {
		return b.Apply("[]", value, expr.NewLiteral(types.String, name.Text))
	}
	if index := fieldIndex(b, value.Type(), name); index >= 0 {
		return b.Field(value, index)
	}
	return typing.Null
}

// fieldIndex returns -1 after a fault.
func fieldIndex(b *typing.Builder, t types.Type, name ast.Identifier) int {
	record, ok := typing.StructBelow(t)
	if !ok {
		b.FailAt(name, sqlerr.WrongObjectType, "cannot take field %q of type %s, which is not a struct", name.Text, b.NameOf(t))
		return -1
	}
	names := make([]string, len(record.Fields))
	for i, field := range record.Fields {
		names[i] = field.Name
	}
	switch found := scope.Match(names, func(name string) string { return name }, name.ForCatalog(b.Dialect)); len(found) {
	case 1:
		return slices.Index(names, found[0])
	case 0:
		b.Fail(scope.Suggest(sqlerr.New(sqlerr.UndefinedColumn, "field %q does not exist", name.Text), name, names))
	default:
		b.FailAt(name, sqlerr.AmbiguousColumn, "field reference %q is ambiguous", name.Text)
	}
	return -1
}

// Index converts an array's subscript, which PostgreSQL takes from any number.
func Index(b *typing.Builder, index expr.Expr) expr.Expr {
	switch t := index.Type(); {
	case t.IsNumeric() && !b.IsSpark(), t.Flavor == types.FlavorUnknown:
		return b.Convert(index, types.Int32)
	case t.IsNumeric() && !t.IsInteger():
		return b.Failf(sqlerr.DatatypeMismatch, "array subscript must have type integer")
	}
	return index
}
