package analyzer

import (
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
)

func (b *binder) resolveType(name *ast.TypeName) types.Type {
	b.ambiguity.NoteType(name)
	t, err := typename.Resolve(name, b.Dialect)
	if err == nil {
		return t
	}
	if row, ok := b.rowType(name); ok {
		return row
	}
	b.Fail(err)
	return t
}

// rowType is the struct that a table's name stands for as a type.
func (b *binder) rowType(name *ast.TypeName) (types.Type, bool) {
	if b.catalog == nil || b.IsSpark() {
		return types.Null, false
	}
	found, err := b.catalog.Relation(b.Context, catalog.Name{{Text: name.Name, Exact: true}})
	if err != nil || found.Table == nil {
		return types.Null, false
	}
	row := types.Type{Kind: types.KindStruct}
	for _, column := range found.Table.Columns() {
		if !column.Hidden {
			row.Fields = append(row.Fields, types.Field{Name: column.Name, Type: column.Type})
		}
	}
	return row, true
}

// deepEnough gives an array type as many dimensions as a literal has. In PostgreSQL int[] stands for any number.
func deepEnough(t types.Type, literal string) types.Type {
	const mostDimensions = 6
	braces := strings.Count(strings.TrimSuffix(literal, strings.TrimLeft(literal, "{ \t\n")), "{")
	inner := t
	for ; inner.Kind == types.KindArray; braces-- {
		inner = inner.Element()
	}
	if t.Kind != types.KindArray || inner.IsNested() || braces >= mostDimensions {
		return t
	}
	for range braces {
		t = types.Array(t)
	}
	return t
}

// withoutLengths makes a string of each char and varchar in a type, as a cast does in Spark.
func withoutLengths(t types.Type) types.Type {
	if t.Flavor == types.FlavorChar || t.Flavor == types.FlavorVarchar {
		return types.String
	}
	return t.MapFields(withoutLengths)
}

func (b *binder) cast(e *ast.Cast) expr.Expr {
	to := b.resolveType(e.Type)
	if b.IsSpark() {
		to = withoutLengths(to)
	}
	switch operand := e.Operand.(type) {
	case *ast.Literal:
		if !b.IsSpark() {
			to = deepEnough(to, operand.Text)
		}
		// A PostgreSQL number that is too long for a decimal is still a fine float.
		if e.Style == ast.TypedLiteral || to.IsFloat() && !b.IsSpark() && operand.Kind == ast.DecimalLiteral && operand.Suffix == "" {
			return b.TypedLiteral(operand.Text, to)
		}
	case *ast.Array:
		if to.Kind == types.KindArray && e.Style == ast.PlainCast {
			return b.arrayAs(operand, to)
		}
	}
	if e.Style == ast.TryCast {
		return b.TryCast(b.expr(e.Operand), to)
	}
	return b.Cast(b.expr(e.Operand), to)
}
