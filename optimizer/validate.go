package optimizer

import (
	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Validate checks what every rule must preserve. It is an observer, for tests to set as [Options.Observe].
func Validate(step Step) error {
	v := &validator{shared: map[plan.SharedID]int{}, bound: map[int]bool{}}
	v.node(step.Query.Root, nil)
	if !expr.SetOf(step.Query.Result...).SubsetOf(property.Output(step.Query.Root)) {
		v.fail("the plan does not give its result columns")
	}
	return v.err
}

type validator struct {
	defined expr.ColumnSet
	// shared has the number of values of the shared rows in scope, and bound the parameters in scope.
	shared map[plan.SharedID]int
	bound  map[int]bool
	err    error
}

func (v *validator) fail(format string, args ...any) {
	if v.err == nil {
		v.err = sqlerr.Internal("invalid plan: "+format, args...)
	}
}

// node checks n, which may read the outer columns as well as its inputs'.
func (v *validator) node(n plan.Node, outer expr.ColumnSet) {
	visible := outer
	for i, input := range n.Inputs() {
		if i == 1 {
			defer v.enterScope(n)()
		}
		if join, ok := n.(*plan.Join); ok && join.Lateral {
			outer = visible
		}
		v.node(input, outer)
		visible = visible.Union(property.Output(input))
	}
	switch n := n.(type) {
	case *plan.Scan:
		visible = visible.Union(property.Output(n))
	case *plan.SharedScan:
		for _, ordinal := range n.Ordinals {
			if ordinal >= v.shared[n.ID] {
				v.fail("%s has no value %d here", n.Name, ordinal)
			}
		}
	}
	for _, e := range plan.Exprs(n) {
		v.expression(e, visible)
	}
	rewrite.MapDefined(n, func(column *expr.Column) *expr.Column {
		if v.defined.Has(column.ID) {
			v.fail("column %s is defined twice", column.Name)
		}
		v.defined.Add(column.ID)
		return column
	})
}

// enterScope makes what a node's first input computes known to its second.
func (v *validator) enterScope(n plan.Node) (leave func()) {
	switch n := n.(type) {
	case *plan.With:
		v.shared[n.ID] = len(n.Definition.Values)
		return func() { delete(v.shared, n.ID) }
	case *plan.Recursive:
		v.shared[n.ID] = len(n.Columns)
		return func() { delete(v.shared, n.ID) }
	case *plan.Bind:
		v.bound[n.Parameter.Index] = true
		return func() { delete(v.bound, n.Parameter.Index) }
	}
	return func() {}
}

func (v *validator) expression(e expr.Expr, visible expr.ColumnSet) {
	switch e := e.(type) {
	case *expr.Column:
		if !visible.Has(e.ID) {
			v.fail("column %s is read where no input gives it", e.Name)
		}
	case *expr.Parameter:
		if e.IsBound() && !v.bound[e.Index] {
			v.fail("%s is read where it is not bound", expr.Format(e))
		}
	case *expr.Lambda:
		visible = visible.Union(expr.SetOf(e.Params...))
	case *plan.Subquery:
		v.node(e.Plan, visible)
		visible = visible.Union(property.Output(e.Plan))
	}
	for _, operand := range e.Children() {
		v.expression(operand, visible)
	}
}
