package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

func (b *binder) array(e *ast.Array) expr.Expr {
	if len(e.Elements) == 0 && !b.IsSpark() {
		return b.Fail(sqlerr.New(sqlerr.IndeterminateDatatype, "cannot determine type of empty array").
			WithHint("Explicitly cast to the desired type, for example ARRAY[]::integer[]."))
	}
	elements := b.exprs(e.Elements)
	b.Unify("ARRAY", elements)
	return b.apply("array", elements...)
}

// arrayAs is ARRAY[...]::type, which casts each element by itself.
func (b *binder) arrayAs(e *ast.Array, to types.Type) expr.Expr {
	elements := make([]expr.Expr, len(e.Elements))
	for i, element := range e.Elements {
		if inner, ok := element.(*ast.Array); ok && to.Element().Kind == types.KindArray {
			elements[i] = b.arrayAs(inner, to.Element())
		} else if ok {
			elements[i] = b.arrayAs(inner, to) // PostgreSQL's int[] has any number of dimensions.
		} else {
			elements[i] = b.Cast(b.expr(element), to.Element())
		}
	}
	if len(elements) == 0 {
		return expr.NewLiteral(to, []any{})
	}
	return b.apply("array", elements...)
}

// wholeRow makes a struct of some columns.
func (b *binder) wholeRow(columns []*scope.Column) expr.Expr {
	return b.applyTo("struct", labelled(columns))
}

// rowOfTable is a table's name used as a value.
func (b *binder) rowOfTable(table *scope.Table) expr.Expr {
	fields := table.Visible()
	if table.Stored != nil {
		fields = table.Stored.Visible()
	}
	row := b.wholeRow(fields)
	if table.Presence == nil {
		return row
	}
	return b.Case(table.Name, []expr.Expr{table.Presence()}, []expr.Expr{row}, typing.Null)
}

func (b *binder) starAsRow(star *ast.Star) expr.Expr {
	if len(star.Qualifier) > 0 && len(star.Except) == 0 {
		if tables := b.findTables(star.Qualifier); len(tables) == 1 {
			return b.rowOfTable(tables[0])
		}
	}
	return b.wholeRow(b.star(star))
}

func labelled(columns []*scope.Column) []typing.Argument {
	arguments := make([]typing.Argument, len(columns))
	for i, column := range columns {
		arguments[i] = typing.Argument{Value: column.Value, Label: column.Name}
	}
	return arguments
}

// fields returns a column for each field of a struct.
func (b *binder) fields(record expr.Expr) []*scope.Column {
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

// field is value.name: a struct's field, that field of each struct in an array, or a map's value.
func (b *binder) field(value expr.Expr, name ast.Identifier) expr.Expr {
	if value.Type().Kind == types.KindMap {
		return b.apply("[]", value, expr.NewLiteral(types.String, name.Text))
	}
	if index := b.fieldIndex(value.Type(), name); index >= 0 {
		return b.Field(value, index)
	}
	return typing.Null
}

// fieldIndex returns -1 after a fault.
func (b *binder) fieldIndex(t types.Type, name ast.Identifier) int {
	record, ok := typing.StructBelow(t)
	if !ok {
		b.failAt(name, sqlerr.WrongObjectType, "cannot take field %q of type %s, which is not a struct", name.Text, b.NameOf(t))
		return -1
	}
	names := make([]string, len(record.Fields))
	for i, field := range record.Fields {
		names[i] = field.Name
	}
	switch found := scope.Match(names, func(name string) string { return name }, b.identifier(name)); len(found) {
	case 1:
		return slices.Index(names, found[0])
	case 0:
		b.Fail(suggest(sqlerr.New(sqlerr.UndefinedColumn, "field %q does not exist", name.Text), name, names))
	default:
		b.failAt(name, sqlerr.AmbiguousColumn, "field reference %q is ambiguous", name.Text)
	}
	return -1
}

func (b *binder) subscript(e *ast.Subscript) expr.Expr {
	operand, index := b.expr(e.Operand), b.expr(e.Index)
	if literal, ok := index.(*expr.Literal); ok && index.Type().Kind == types.KindString && !literal.IsNull() {
		if _, ok := typing.StructBelow(operand.Type()); ok {
			b.noteSparkOnly()
			return b.field(operand, ast.Identifier{Position: e.Position, Text: literal.Value.StringAt(0), Quoting: ast.Backticks})
		}
	}
	switch operand.Type().Kind {
	case types.KindArray:
		b.noteDifference(arraySubscript, e.Pos())
		index = b.index(index)
	case types.KindMap:
		b.noteSparkOnly()
		if _, ok := b.Widest(operand.Type().Key(), index.Type()); !ok && b.Cost(index.Type(), operand.Type().Key()) != coerce.Impossible {
			index = b.Convert(index, operand.Type().Key())
		}
	case types.KindJSONB:
	default:
		return b.Failf(sqlerr.DatatypeMismatch, "cannot subscript type %s because it does not support subscripting", b.NameOf(operand.Type()))
	}
	return b.apply("[]", operand, index)
}

// index converts an array's subscript, which PostgreSQL takes from any number.
func (b *binder) index(index expr.Expr) expr.Expr {
	switch t := index.Type(); {
	case t.IsNumeric() && !b.IsSpark(), t.Flavor == types.FlavorUnknown:
		return b.Convert(index, types.Int32)
	case t.IsNumeric() && !t.IsInteger():
		return b.Failf(sqlerr.DatatypeMismatch, "array subscript must have type integer")
	}
	return index
}
