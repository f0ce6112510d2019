package analyzer

import (
	"github.com/emberhouse/emberhouse/analyzer/ambiguity"
	"github.com/emberhouse/emberhouse/analyzer/construct"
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
	return b.Apply("array", elements...)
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
	return b.Apply("array", elements...)
}

func (b *binder) subscript(e *ast.Subscript) expr.Expr {
	operand, index := b.expr(e.Operand), b.expr(e.Index)
	if literal, ok := index.(*expr.Literal); ok && index.Type().Kind == types.KindString && !literal.IsNull() {
		if _, ok := typing.StructBelow(operand.Type()); ok {
			b.ambiguity.NoteSparkOnly()
			return construct.Field(b.Builder, operand, ast.Identifier{Position: e.Position, Text: literal.Value.StringAt(0), Quoting: ast.Backticks})
		}
	}
	switch operand.Type().Kind {
	case types.KindArray:
		b.ambiguity.Note(ambiguity.ArraySubscript, e.Pos())
		index = construct.Index(b.Builder, index)
	case types.KindMap:
		b.ambiguity.NoteSparkOnly()
		if _, ok := b.Widest(operand.Type().Key(), index.Type()); !ok && b.Cost(index.Type(), operand.Type().Key()) != coerce.Impossible {
			index = b.Convert(index, operand.Type().Key())
		}
	case types.KindJSONB:
	default:
		return b.Failf(sqlerr.DatatypeMismatch, "cannot subscript type %s because it does not support subscripting", b.NameOf(operand.Type()))
	}
	return b.Apply("[]", operand, index)
}
