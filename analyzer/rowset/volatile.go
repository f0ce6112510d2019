package rowset

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// OnceEach gives build values that its query may read for every row. A volatile one is still computed only once.
func OnceEach(b *typing.Builder, values []expr.Expr, build func([]expr.Expr) Rows) Rows {
	if !typing.IsVolatile(values...) {
		return build(values)
	}
	p, values := Project(b, plan.OneRow()), slices.Clone(values)
	for i, value := range values {
		if typing.IsVolatile(value) {
			values[i] = p.Fresh("argument", value)
		}
	}
	result := build(values)
	result.Plan = &plan.Join{Kind: plan.InnerJoin, Left: p.Node(), Right: result.Plan, Lateral: true}
	return result
}

// ScalarForEachRow is [ScalarOf] for a function's body, which runs anew for each row that calls it. That shows only
// if it is volatile. Its volatile nodes then read a value of the calling row, so that no two rows share their results.
func ScalarForEachRow(b *typing.Builder, input plan.Node, value expr.Expr) expr.Expr {
	if !typing.IsVolatile(ScalarOf(input, value)) {
		return ScalarOf(input, value)
	}
	return b.Once(b.Expand("rand()"), func(ofCaller expr.Expr) expr.Expr {
		always := []expr.Expr{b.Compare(expr.GreaterOrEqual, ofCaller, typing.Integer(0))}
		return ScalarOf(plan.RewriteUp(input, func(n plan.Node) plan.Node {
			inputs := slices.Clone(n.Inputs())
			if len(inputs) == 0 || !typing.IsVolatile(plan.Exprs(n)...) {
				return n
			}
			inputs[0] = plan.Where(always, inputs[0])
			return n.WithInputs(inputs)
		}), value)
	})
}
