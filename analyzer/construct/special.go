package construct

import (
	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// SpecialForm builds a call to a function that is really syntax, because it evaluates only some of
// its arguments or has typing rules of its own. It returns nil for any other call.
func SpecialForm(b *typing.Builder, name string, values []expr.Expr) expr.Expr {
	switch n := len(values); {
	case name == "coalesce" && n > 0:
		return b.Coalesce(values...)
	case name == "nullif" && n == 2:
		return nullIf(b, values[0], values[1])
	case name == "equal_null" && n == 2:
		return b.Compare(expr.NotDistinct, values[0], values[1])
	case name == "decode" && n > 2:
		return decode(b, values[0], values[1:])
	case name == "typeof" && n == 1:
		return typing.Text(b.In(types.Spark).Settled(values[0].Type()).NameIn(types.Spark))
	case name == "pg_typeof" && n == 1:
		return typeOf(values[0].Type())
	case name == "pg_input_is_valid" && n == 2:
		return inputIsValid(b, b.Convert(values[0], types.String), values[1])
	case (name == "greatest" || name == "least") && n > 0:
		b.UnifyBy(b.Widest, name, values)
		return b.Apply(name, values...)
	}
	return nil
}

// typeOf is a regtype, or text for a type that PostgreSQL does not have.
func typeOf(t types.Type) expr.Expr {
	name, oid := typing.CatalogName(t), pgtypes.Of(t).OID
	if shown, _ := pgtypes.ByOID(oid); typing.CatalogName(shown) != name {
		return expr.NewLiteral(types.String, name)
	}
	return expr.NewLiteral(types.Type{Kind: types.KindInt64, Flavor: types.FlavorRegType}, oid)
}

func inputIsValid(b *typing.Builder, text, typeName expr.Expr) expr.Expr {
	literal, ok := typeName.(*expr.Literal)
	if !ok || literal.Type().Kind != types.KindString || literal.Value.IsNull(0) {
		return b.Fail(sqlerr.Unsupported("pg_input_is_valid with a type that is not a string literal"))
	}
	t, err := typename.Parse(literal.Value.Value(0).(string), types.Postgres)
	if err != nil {
		return b.Fail(err)
	}
	return b.IsStorable(text, t)
}

func nullIf(b *typing.Builder, value, other expr.Expr) expr.Expr {
	// PostgreSQL's result has the type that its = operator takes, which is mixed only within a family.
	switch t, o := value.Type(), other.Type(); {
	case b.IsSpark():
	case t.IsInteger() && o.Kind == types.KindDecimal:
		value = b.Cast(value, types.Numeric)
	case coerce.IsOpen(t), t.IsExact() && o.IsFloat():
		values := []expr.Expr{value, other}
		b.UnifyBy(b.Comparison, "NULLIF", values)
		value = values[0]
	}
	return b.Once(value, func(value expr.Expr) expr.Expr {
		return b.Case("NULLIF", []expr.Expr{b.Compare(expr.Equal, value, other)}, []expr.Expr{typing.Null}, value)
	})
}

// decode is Oracle's: pairs of a value to look for and a result, and perhaps a default. NULL finds NULL.
func decode(b *typing.Builder, value expr.Expr, rest []expr.Expr) expr.Expr {
	return b.Once(value, func(value expr.Expr) expr.Expr {
		var conditions, results []expr.Expr
		for ; len(rest) > 1; rest = rest[2:] {
			conditions, results = append(conditions, b.Compare(expr.NotDistinct, value, rest[0])), append(results, rest[1])
		}
		return b.Case("DECODE", conditions, results, append(rest, typing.Null)[0])
	})
}
