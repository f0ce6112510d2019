package typing

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// mostToRepeat is a size in nodes. Writing an expression twice inside another that is written twice, and so on,
// would otherwise double the work at each step.
const mostToRepeat = 1000

// IsRepeatable reports whether an expression may be written in several places: it is neither volatile nor huge.
func IsRepeatable(e expr.Expr) bool { return !isLarger(e, mostToRepeat) && !IsVolatile(e) }

// IsVolatile reports whether any of the expressions, or of their subqueries, calls a volatile function.
func IsVolatile(exprs ...expr.Expr) (found bool) {
	WalkDeep(exprs, func(e expr.Expr) {
		call, ok := e.(*expr.Call)
		found = found || ok && call.Function.Volatility == function.Volatile
	})
	return found
}

// WalkDeep visits every part of some expressions, which may be nil, and of their subqueries' plans.
func WalkDeep(exprs []expr.Expr, visit func(expr.Expr)) {
	enter := func(e expr.Expr) bool {
		visit(e)
		if subquery, ok := e.(*plan.Subquery); ok {
			plan.Walk(subquery.Plan, func(n plan.Node) bool {
				WalkDeep(plan.Exprs(n), visit)
				return true
			})
		}
		return true
	}
	for _, e := range exprs {
		if e != nil {
			expr.Walk(e, enter)
		}
	}
}

func isLarger(e expr.Expr, nodes int) bool {
	return expr.Contains(e, func(expr.Expr) bool {
		nodes--
		return nodes < 0
	})
}

// Once gives build a value that it may use many times. One that is not repeatable is still evaluated once for each row.
func (b *Builder) Once(value expr.Expr, build func(expr.Expr) expr.Expr) expr.Expr {
	if IsRepeatable(value) {
		return build(value)
	}
	name := b.Columns.New("value", value.Type())
	body := build(name)
	kernel := func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		return c.Lambdas[0](vector.Sequence(c.Arena, 0, n), args[0])
	}
	bound := &function.Bound{Name: "let", Implementation: function.Implementation{Result: body.Type(), Kernel: kernel, SeesNulls: true}}
	return &expr.Call{Function: bound, Args: []expr.Expr{value, &expr.Lambda{Params: []*expr.Column{name}, Body: body}}}
}

// OnceEach is [Builder.Once] for those of several values that are used repeatedly. The others stay where
// they are used, and so are evaluated only if that place is reached.
func (b *Builder) OnceEach(values []expr.Expr, repeated func(i int) bool, build func([]expr.Expr) expr.Expr) expr.Expr {
	for i, value := range values {
		if repeated(i) && !IsRepeatable(value) {
			return b.Once(value, func(name expr.Expr) expr.Expr {
				return b.OnceEach(slices.Replace(slices.Clone(values), i, i+1, name), repeated, build)
			})
		}
	}
	return build(values)
}
