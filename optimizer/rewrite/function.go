package rewrite

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// bind binds the first overload of a built-in function that takes that many arguments, which must fit it
// as they are. On failure it returns a function without code.
func (c *Context) bind(name string, variant function.Variant, args ...expr.Expr) *function.Bound {
	env := *c.Env
	env.Dialect, env.Lenient = variant.Dialect, variant.Lenient
	call := &function.Call{Env: &env, Name: name, Constants: make([]*vector.Vector, len(args)), Labels: make([]string, len(args))}
	for _, arg := range args {
		call.Args = append(call.Args, arg.Type())
	}
	definition, _ := c.Functions.Lookup(name, env.Dialect)
	if definition == nil {
		c.Fail(sqlerr.Internal("the optimizer needs function %s", name))
		return &function.Bound{Name: name}
	}
	bound, err := definition.Bind(slices.IndexFunc(definition.Overloads, func(o function.Overload) bool { return len(o.Params) == len(args) }), call)
	if err != nil {
		c.Fail(err)
		return &function.Bound{Name: name}
	}
	return bound
}

// NumberRows returns input with a column that counts the rows of each partition from 1, as a bigint.
func (c *Context) NumberRows(input plan.Node, partitionBy []expr.Expr, orderBy []plan.SortKey) (plan.Node, *expr.Column) {
	call := plan.WindowCall{
		Column:   c.Columns.New("row_number", types.Int64),
		Function: c.bind("row_number", function.Variant{Dialect: types.Postgres}),
		Frame:    plan.Frame{Unit: plan.RowsFrame, End: plan.FrameBound{Kind: plan.CurrentRow}},
	}
	return &plan.Window{Input: input, PartitionBy: partitionBy, OrderBy: orderBy, Calls: []plan.WindowCall{call}}, call.Column
}

// Least returns a call of min that defines a new column.
func (c *Context) Least(value expr.Expr) plan.AggregateCall { return c.extreme("min", value) }

// Greatest returns a call of max that defines a new column.
func (c *Context) Greatest(value expr.Expr) plan.AggregateCall { return c.extreme("max", value) }

func (c *Context) extreme(name string, value expr.Expr) plan.AggregateCall {
	bound := c.bind(name, function.Variant{Dialect: types.Postgres}, value)
	return plan.AggregateCall{Column: c.Columns.New(name, value.Type()), Function: bound, Args: []expr.Expr{value}}
}

// CountRows returns a call of count(*) that defines a new column.
func (c *Context) CountRows() plan.AggregateCall {
	return plan.AggregateCall{Column: c.Columns.New("count", types.Int64), Function: c.bind("count", function.Variant{Dialect: types.Postgres})}
}

// OverNoRows returns what an aggregate gives for no input.
func (c *Context) OverNoRows(call plan.AggregateCall) *expr.Literal {
	accumulator := call.Function.NewAccumulator(nil)
	accumulator.Grow(1)
	value, err := accumulator.Results(&function.Context{Context: c.Context, Env: c.Env, Result: call.Function.Result}, 0, 1)
	if err != nil {
		c.Fail(err)
		return expr.Null(call.Column.DataType)
	}
	return expr.LiteralOf(value, 0)
}

// SameCall reports whether two calls of one aggregate node always give the same value.
func SameCall(a, b plan.AggregateCall) bool {
	same := func(a, b expr.Expr) bool {
		return a == nil && b == nil || a != nil && b != nil && expr.Same(a, b) && expr.IsDeterministic(a)
	}
	return a.Function.Equal(b.Function) && a.Distinct == b.Distinct && len(a.OrderBy)+len(b.OrderBy) == 0 &&
		same(a.Filter, b.Filter) && slices.EqualFunc(a.Args, b.Args, same)
}

// Steps computes aggregates by way of finer groups.
type Steps struct {
	// Partial runs on the finer groups, and Final on its results.
	Partial, Final []plan.AggregateCall
	// Results define the original calls' columns from those of Final.
	Results []plan.Item
}

// SplitCalls splits each call in two steps, unless one of them cannot be split.
func (c *Context) SplitCalls(calls []plan.AggregateCall) (steps Steps, ok bool) {
	for _, call := range calls {
		// A partial result that overflowed to NULL would be skipped by the final step.
		if call.Distinct || len(call.OrderBy) > 0 || call.Function.ErrorsAreNull {
			return steps, false
		}
		var result expr.Expr
		switch call.Function.Name {
		case "count":
			result = &expr.Coalesce{Args: []expr.Expr{c.addUp(&steps, call), expr.NewLiteral(types.Int64, 0)}}
		case "sum":
			result = c.addUp(&steps, call)
		case "avg":
			if !call.Args[0].Type().IsNumeric() || !expr.IsDeterministic(call.Args[0]) || call.Filter != nil && !expr.IsDeterministic(call.Filter) {
				return steps, false
			}
			result = c.splitAverage(&steps, call)
		case "min", "max", "bool_and", "bool_or", "bit_and", "bit_or":
			result = c.addSteps(&steps, call, call.Function)
		default:
			return steps, false
		}
		steps.Results = append(steps.Results, plan.Item{Column: call.Column, Value: result})
	}
	return steps, true
}

// addUp makes the final step a sum, whose type stays that of the partial results.
func (c *Context) addUp(steps *Steps, call plan.AggregateCall) *expr.Column {
	sum := c.bind("sum", call.Function.Variant, call.Column)
	sum.Result = call.Column.DataType
	return c.addSteps(steps, call, sum)
}

func (c *Context) addSteps(steps *Steps, partial plan.AggregateCall, combine *function.Bound) *expr.Column {
	partial.Column = c.Fresh(partial.Column)
	final := plan.AggregateCall{Column: c.Fresh(partial.Column), Function: combine, Args: []expr.Expr{partial.Column}}
	steps.Partial, steps.Final = append(steps.Partial, partial), append(steps.Final, final)
	return final.Column
}
