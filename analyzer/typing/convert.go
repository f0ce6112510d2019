package typing

import (
	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Cast is CAST(e AS to).
func (b *Builder) Cast(e expr.Expr, to types.Type) expr.Expr {
	return b.convert(e, cast.Target(e.Type(), to, constantOf(e)), cast.Rules{})
}

// TryCast is [Builder.Cast] that gives NULL for a value that does not convert.
func (b *Builder) TryCast(e expr.Expr, to types.Type) expr.Expr {
	return b.convert(b.Settle(e), to, cast.Rules{Try: true})
}

// IsStorable tells whether a value could be stored in a column of some type.
func (b *Builder) IsStorable(e expr.Expr, to types.Type) expr.Expr {
	return b.Once(b.Settle(e), func(e expr.Expr) expr.Expr {
		stored := b.convert(e, to, cast.Rules{Try: true, Assignment: true})
		return b.Case("CASE", []expr.Expr{&expr.IsNull{Input: e}}, []expr.Expr{Null}, &expr.Not{Input: &expr.IsNull{Input: stored}})
	})
}

// Convert applies a conversion that the rules of coercion have allowed.
func (b *Builder) Convert(e expr.Expr, to types.Type) expr.Expr {
	return b.convert(e, to, cast.Rules{})
}

// Assign converts a value for storing in a column.
func (b *Builder) Assign(e expr.Expr, column catalog.Column) expr.Expr {
	if !b.Assignable(e.Type(), column.Type) {
		return b.Fail(sqlerr.New(sqlerr.DatatypeMismatch, "column %q is of type %s but expression is of type %s",
			column.Name, b.NameOf(column.Type), b.NameOf(e.Type())).WithHint("You will need to rewrite or cast the expression."))
	}
	return b.convert(e, column.Type, cast.Rules{Assignment: true})
}

// Settle gives an open value the type that it has without a context.
func (b *Builder) Settle(e expr.Expr) expr.Expr { return b.Convert(e, b.Settled(e.Type())) }

// Adopt gives an open value the kind of another type, but not its limits: '1.234' beside a
// numeric(5,2) keeps its digits. Other values are returned as they are.
func (b *Builder) Adopt(e expr.Expr, like types.Type) expr.Expr {
	if e.Type().Flavor != types.FlavorUnknown || coerce.IsOpen(like) {
		return e
	}
	return b.Cast(e, coerce.Unlimited(like))
}

func constantOf(e expr.Expr) *vector.Vector {
	if literal, ok := e.(*expr.Literal); ok {
		return literal.Value
	}
	return nil
}

func (b *Builder) convert(e expr.Expr, to types.Type, rules cast.Rules) expr.Expr {
	literal, isLiteral := e.(*expr.Literal)
	parameter, isParameter := e.(*expr.Parameter)
	switch from := e.Type(); {
	case from.Equal(to):
		return e
	case isLiteral && from.Kind == types.KindNull:
		return expr.Null(to)
	case isParameter && coerce.IsOpen(from):
		parameter.DataType = b.In(types.Postgres).Settled(coerce.Unlimited(to))
		return b.convert(parameter, to, rules)
	case isLiteral && isStoredAlike(from, to):
		return &expr.Literal{Value: literal.Value.As(nil, to)}
	case isLiteral && coerce.IsOpen(from):
		return b.mustFold(b.bindCast(e, to, rules))
	}
	return b.Fold(b.bindCast(e, to, rules))
}

// isStoredAlike reports whether every value of one type is, as it stands, the same value of another.
func isStoredAlike(from, to types.Type) bool {
	switch {
	case from.IsInteger() && to.IsInteger():
		return from.Kind < to.Kind && to.Flavor == types.Plain
	case from.Kind == types.KindDecimal && to.Kind == types.KindDecimal:
		return from.Scale == to.Scale && from.Precision <= to.Precision
	}
	return from.Kind == types.KindString && to.Kind == types.KindString && isUnlimitedText(from) && isUnlimitedText(to)
}

func isUnlimitedText(t types.Type) bool {
	return t.Flavor == types.Plain || t.Flavor == types.FlavorUnknown || t.Flavor == types.FlavorVarchar && t.Length == 0
}

func (b *Builder) bindCast(e expr.Expr, to types.Type, rules cast.Rules) expr.Expr {
	rules.Env = b.Env
	bound, err := cast.Bind(e.Type(), to, rules)
	if err != nil {
		return b.Fail(err)
	}
	if cast.ReadsClock(constantOf(e), to) {
		bound.Volatility = function.Stable
	}
	return &expr.Call{Function: bound, Args: []expr.Expr{e}}
}

// mustFold reads a literal's text now, as PostgreSQL does, so that a bad one is an error even if no row needs it.
func (b *Builder) mustFold(e expr.Expr) expr.Expr {
	value, err := eval.Constant(b.Context, b.Env, e)
	if err != nil {
		return b.Fail(err)
	}
	if call, ok := e.(*expr.Call); ok && call.Function.Volatility != function.Immutable {
		return e
	}
	return &expr.Literal{Value: value}
}

// Boolean converts the argument of a construct, such as WHERE, that needs a truth value.
func (b *Builder) Boolean(construct string, e expr.Expr) expr.Expr {
	if e.Type().Kind != types.KindBool && !coerce.IsOpen(e.Type()) {
		return b.Failf(sqlerr.DatatypeMismatch, "argument of %s must be type boolean, not type %s", construct, b.NameOf(e.Type()))
	}
	return b.Convert(e, types.Bool)
}

// Unify converts values, in place, to their common type, which it returns.
func (b *Builder) Unify(construct string, values []expr.Expr) types.Type {
	return b.UnifyBy(b.Common, construct, values)
}

// Merger finds a type for two others, as [coerce.Rules.Common] does.
type Merger func(a, b types.Type) (types.Type, bool)

// UnifyBy is [Builder.Unify] under another rule.
func (b *Builder) UnifyBy(merge Merger, construct string, values []expr.Expr) types.Type {
	common, misfit := b.commonType(merge, values)
	if misfit != nil {
		b.Failf(sqlerr.DatatypeMismatch, "%s types %s and %s cannot be matched", construct, b.NameOf(common), b.NameOf(misfit.Type()))
	}
	for i := 0; i < len(values) && !b.IsCancelled(); i++ {
		values[i] = b.Convert(values[i], common)
	}
	return common
}

// commonType lets the open values adopt the others' type, and returns the type for all, or a value that has no place in it.
func (b *Builder) commonType(merge Merger, values []expr.Expr) (common types.Type, misfit expr.Expr) {
	// Strings come last, so that in Spark they are read as the type that the rest agree on.
	for _, strings := range [...]bool{false, true} {
		for i, value := range values {
			if t := value.Type(); strings != (t.Kind == types.KindString) {
				continue
			}
			if b.IsCancelled() {
				return common, nil
			}
			values[i] = b.Adopt(value, common)
			merged, ok := merge(common, values[i].Type())
			if !ok {
				return common, value
			}
			common = merged
		}
	}
	return b.Settled(common), nil
}
