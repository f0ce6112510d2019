package typing

import (
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
)

// An Expander analyzes Spark SQL of our own, in which $1 and so on are the arguments.
type Expander func(text string, arguments ...expr.Expr) expr.Expr

// Apply calls a built-in scalar function or operator that some syntax stands for.
func (b *Builder) Apply(name string, values ...expr.Expr) expr.Expr {
	return b.ApplyTo(name, Positional(values...))
}

// ApplyTo is [Builder.Apply] for arguments with labels, or lambdas.
func (b *Builder) ApplyTo(name string, arguments []Argument) expr.Expr {
	return b.Scalar(b.Fit(b.Lookup(name), arguments), function.Call{}, b.Expand)
}

// Scalar builds a fitted call to a scalar function, or the expression that the function stands for.
func (b *Builder) Scalar(fitted *Fitted, options function.Call, expand Expander) expr.Expr {
	if b.Failed() {
		return Null
	}
	if expansion := fitted.Overloads[fitted.Overload].Expansion; expansion != "" {
		repeated := func(i int) bool { return strings.Count(expansion, "$"+strconv.Itoa(i+1)) > 1 }
		return b.OnceEach(fitted.Args, repeated, func(args []expr.Expr) expr.Expr { return expand(expansion, args...) })
	}
	options.ParseType = parseSparkType
	bound := b.Bind(fitted, options)
	if b.Failed() {
		return Null
	}
	return b.Fold(&expr.Call{Function: bound, Args: fitted.Args})
}

func parseSparkType(text string) (types.Type, error) { return typename.Parse(text, types.Spark) }

// BindBuiltin returns the code and the converted arguments of one of PostgreSQL's aggregate or window
// functions. The code is nil after a fault.
func (s *Statement) BindBuiltin(name string, values ...expr.Expr) (*function.Bound, []expr.Expr) {
	b := s.In(types.Postgres)
	fitted := b.Fit(b.Lookup(name), Positional(values...))
	if fitted == nil {
		return nil, nil
	}
	return b.Bind(fitted, function.Call{}), fitted.Args
}
