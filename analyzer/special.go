package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// specialForm analyzes a call to a function that is really syntax, because it evaluates only some of
// its arguments or has typing rules of its own. It returns nil for any other call.
func (b *binder) specialForm(callee typing.Callee, arguments []typing.Argument) expr.Expr {
	if slices.ContainsFunc(arguments, func(argument typing.Argument) bool { return argument.Lambda != nil || argument.Name != "" }) {
		return nil
	}
	switch values, n := typing.Values(arguments), len(arguments); {
	case callee.Called == "coalesce" && n > 0:
		return b.Coalesce(values...)
	case callee.Called == "nullif" && n == 2:
		return b.nullIf(values[0], values[1])
	case callee.Called == "equal_null" && n == 2:
		return b.Compare(expr.NotDistinct, values[0], values[1])
	case callee.Called == "decode" && n > 2:
		b.noteSparkOnly()
		return b.decode(values[0], values[1:])
	case callee.Called == "session_window" && n == 2:
		return b.sessionWindow(values[0], values[1])
	case callee.Called == "input_file_name" && n == 0:
		return b.inputFileName()
	case callee.Called == "typeof" && n == 1:
		return expr.NewLiteral(types.String, b.In(types.Spark).Settled(values[0].Type()).NameIn(types.Spark))
	case callee.Called == "pg_typeof" && n == 1:
		return typeOf(values[0].Type())
	case callee.Called == "pg_input_is_valid" && n == 2:
		return b.inputIsValid(b.Convert(values[0], types.String), values[1])
	case (callee.Called == "greatest" || callee.Called == "least") && n > 0:
		b.UnifyBy(b.Widest, callee.Called, values)
		return b.apply(callee.Called, values...)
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

func (b *binder) inputIsValid(text, typeName expr.Expr) expr.Expr {
	literal, ok := typeName.(*expr.Literal)
	if !ok || literal.Type().Kind != types.KindString || literal.Value.IsNull(0) {
		return b.Fail(sqlerr.Unsupported("pg_input_is_valid with a type that is not a string literal"))
	}
	t, err := parseTypeIn(literal.Value.Value(0).(string), types.Postgres)
	if err != nil {
		return b.Fail(err)
	}
	return b.IsStorable(text, t)
}

func (b *binder) nullIf(value, other expr.Expr) expr.Expr {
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
func (b *binder) decode(value expr.Expr, rest []expr.Expr) expr.Expr {
	return b.Once(value, func(value expr.Expr) expr.Expr {
		var conditions, results []expr.Expr
		for ; len(rest) > 1; rest = rest[2:] {
			conditions, results = append(conditions, b.Compare(expr.NotDistinct, value, rest[0])), append(results, rest[1])
		}
		return b.Case("DECODE", conditions, results, append(rest, typing.Null)[0])
	})
}

func isGrouping(callee typing.Callee) bool {
	return callee.Called == "grouping" || callee.Called == "grouping_id"
}

// grouping stands for a call to grouping or grouping_id, whose value is worked out when the keys are known.
func (b *binder) grouping(name string, keys []expr.Expr) expr.Expr {
	block := b.aggregator(name, reads(keys...))
	if block == nil {
		return typing.Null
	}
	result := types.Int32
	switch {
	case name == "grouping_id":
		result = types.Int64
	case len(keys) == 0 || len(keys) >= 32:
		return b.Failf(sqlerr.UndefinedFunction, "grouping takes from 1 to 31 arguments")
	case b.IsSpark() && len(keys) == 1:
		result = types.Int8
	}
	for _, known := range block.groupings {
		if known.column.Name == name && slices.EqualFunc(known.keys, keys, expr.Same) {
			return known.column
		}
	}
	column := b.Columns.New(name, result)
	block.groupings = append(block.groupings, groupingCall{column, keys})
	block.aggregated.Add(column.ID)
	return column
}
