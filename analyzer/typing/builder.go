// Package typing builds typed expressions from typed operands, making every conversion explicit.
//
// It knows nothing of names or scopes. A [Builder] follows the rules of one dialect, and the builders of
// a statement share a [Statement].
//
// As in a compiler, a fault does not unwind the analysis. The first one is kept for [Statement.Err],
// and the faulty expression becomes a bare NULL, which fits anywhere.
package typing

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Statement is what the expressions of one statement have in common.
type Statement struct {
	Context   context.Context
	Functions *function.Registry
	Columns   *expr.ColumnSource
	// Expand must be set by whoever can analyze syntax. Its text sees no names, and takes no aggregates or windows.
	Expand Expander

	env        *function.Env
	builders   [3]*Builder
	parameters []*expr.Parameter
	err        *sqlerr.Error
}

// NewStatement starts a statement. A declared parameter type of [types.Null] is to be inferred.
func NewStatement(ctx context.Context, functions *function.Registry, env *function.Env, parameters []types.Type) *Statement {
	s := &Statement{Context: ctx, Functions: functions, Columns: &expr.ColumnSource{}, env: env}
	for i, declared := range parameters {
		if parameter := s.Parameter(i + 1); !coerce.IsOpen(declared) {
			parameter.DataType = declared
		}
	}
	return s
}

// Builder builds expressions in one dialect.
type Builder struct {
	*Statement
	coerce.Rules
	Env *function.Env
}

// In returns the statement's builder for a dialect.
func (s *Statement) In(dialect types.Dialect) *Builder {
	if s.builders[dialect] == nil {
		env := *s.env
		env.Dialect, env.Lenient = dialect, env.Lenient && dialect == types.Spark
		s.builders[dialect] = &Builder{s, coerce.Rules{Dialect: dialect, Lenient: env.Lenient}, &env}
	}
	return s.builders[dialect]
}

// IsSpark reports whether the builder follows Spark's rules.
func (b *Builder) IsSpark() bool { return b.Dialect == types.Spark }

// NameOf spells a type for a message.
func (b *Builder) NameOf(t types.Type) string {
	if !b.IsSpark() && t.Kind == types.KindDecimal {
		t = types.Numeric
	}
	return t.NameIn(b.Dialect)
}

// CatalogName is a type's name in PostgreSQL's catalog, which leaves out its limits.
func CatalogName(t types.Type) string { return coerce.Unlimited(t).NameIn(types.Postgres) }

// Parameter returns $number. Every use shares one node, so that a type inferred at one holds for all.
func (s *Statement) Parameter(number int) *expr.Parameter {
	for len(s.parameters) < number {
		s.parameters = append(s.parameters, &expr.Parameter{Index: len(s.parameters), DataType: types.Unknown})
	}
	return s.parameters[number-1]
}

// SettleParameters makes text of the parameters that nothing gave a type, and returns the types of all.
func (s *Statement) SettleParameters() []types.Type {
	settled := make([]types.Type, len(s.parameters))
	for i, parameter := range s.parameters {
		if coerce.IsOpen(parameter.DataType) {
			parameter.DataType = types.String
		}
		settled[i] = parameter.DataType
	}
	return settled
}

// Null is the bare NULL.
var Null = expr.Null(types.Null)

// Fail records a fault, unless there has been one, and returns a stand-in for the faulty expression.
func (s *Statement) Fail(err error) expr.Expr {
	if s.err == nil {
		s.err = sqlerr.From(err)
	}
	return Null
}

// Failf is [Statement.Fail] with a new error.
func (s *Statement) Failf(state sqlerr.State, format string, args ...any) expr.Expr {
	return s.Fail(sqlerr.New(state, format, args...))
}

// FailAt is [Statement.Failf] for a fault in a part of the syntax.
func (s *Statement) FailAt(place interface{ Pos() int }, state sqlerr.State, format string, args ...any) expr.Expr {
	return s.Fail(sqlerr.New(state, format, args...).At(place.Pos()))
}

// Failed reports whether there has been a fault.
func (s *Statement) Failed() bool { return s.err != nil }

// IsCancelled is asked at each step through a list of any length. It records a cancel as the fault.
func (s *Statement) IsCancelled() bool {
	err := s.Context.Err()
	if err != nil {
		s.Fail(err)
	}
	return err != nil
}

// Locate gives the fault a position, if there is one and it has none.
func (s *Statement) Locate(position int) {
	if s.err != nil {
		s.err = s.err.At(position)
	}
}

// Amend changes the fault, if there is one. Changing it to nil forgives it.
func (s *Statement) Amend(change func(sqlerr.Error) *sqlerr.Error) {
	if s.err != nil {
		s.err = change(*s.err)
	}
}

// Err returns the first fault, or nil.
func (s *Statement) Err() error {
	if !s.IsCancelled() && s.err == nil { // A cancel may have cut a list short, and then been forgiven as a fault.
		return nil
	}
	return s.err
}

// Fold computes a node whose operands are all literals, so that functions see which of their arguments
// are constant. One that fails is left for the rows that reach it, if any do.
func (b *Builder) Fold(e expr.Expr) expr.Expr {
	if !isFoldable(e) {
		return e
	}
	value, err := eval.Constant(b.Context, b.Env, e)
	if err != nil {
		return e
	}
	return &expr.Literal{Value: value}
}

func isFoldable(e expr.Expr) bool {
	switch e := e.(type) {
	case *expr.Call:
		if e.Function.Volatility != function.Immutable {
			return false
		}
	case *expr.Compare, *expr.And, *expr.Or, *expr.Not, *expr.IsNull, *expr.In, *expr.Case, *expr.Coalesce:
	default:
		return false
	}
	for _, child := range e.Children() {
		if _, ok := child.(*expr.Literal); !ok {
			return false
		}
	}
	return true
}
