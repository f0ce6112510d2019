package eval

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// callNode runs a kernel, sparing it dictionaries and, unless it asks for them, NULLs.
type callNode struct {
	function *function.Bound
	context  *function.Context
	args     []node
	// caller is the frame whose rows the kernel is running on, which its lambdas read.
	caller *frame
	subset frame
}

func newCall(scope Scope, bound *function.Bound, operands []node) *callNode {
	call := &callNode{function: bound, context: scope.FunctionContext(bound)}
	for _, operand := range operands {
		lambda, ok := operand.(*lambdaNode)
		if !ok {
			call.args = append(call.args, operand)
			continue
		}
		call.context.Lambdas = append(call.context.Lambdas, func(rows []int32, args ...*vector.Vector) (*vector.Vector, error) {
			return lambda.apply(call.caller, rows, args)
		})
	}
	return call
}

func (c *callNode) evaluate(f *frame) (*vector.Vector, error) {
	if f.len == 0 {
		return vector.NewNulls(f.arena, c.function.Result, 0), nil
	}
	args, err := evaluateAll(c.args, f)
	if err != nil {
		return nil, err
	}
	if f.len > 1 && c.isSameForAll(args) {
		var one frame
		result, err := c.apply(one.within(f, firstRow), vector.Batch{Columns: args}.Slice(f.arena, 0, 1).Columns)
		if err != nil {
			return nil, err
		}
		return vector.Repeat(f.arena, result, 0, f.len), nil
	}
	return c.apply(f, args)
}

var firstRow = vector.Selection{Rows: []int32{0}}

// isSameForAll reports whether one row decides all, as when a join sets one row of an input beside many of the other.
func (c *callNode) isSameForAll(args []*vector.Vector) bool {
	return len(args) > 0 && !slices.ContainsFunc(args, func(arg *vector.Vector) bool { return arg.Form != vector.Constant }) &&
		c.function.Volatility != function.Volatile && c.context.Lambdas == nil
}

func (c *callNode) apply(f *frame, args []*vector.Vector) (*vector.Vector, error) {
	var nulls []bool
	for i, arg := range args {
		if arg.Form == vector.Dictionary {
			args[i] = vector.Flatten(f.arena, arg)
		}
		if !c.function.SeesNulls {
			nulls = vector.Either(f.arena, nulls, vector.ReadNulls(f.arena, args[i]))
		}
	}
	if nulls == nil {
		return c.run(f, args)
	}
	return c.runAroundNulls(f, args, nulls)
}

// runAroundNulls gives NULL for the marked rows, and keeps them from the kernel.
func (c *callNode) runAroundNulls(f *frame, args []*vector.Vector, nulls []bool) (*vector.Vector, error) {
	a := f.arena
	nullCount := kernel.Count(nulls)
	if nullCount == f.len {
		return vector.NewNulls(a, c.function.Result, f.len), nil
	}
	if 2*nullCount < f.len && c.mayRepeatRows(args) {
		// Standing a real row in for the NULLs is much cheaper than squeezing them out and back in.
		rows, model := vector.Select(a, nulls).Rows, slices.Index(nulls, false)
		for i, arg := range args {
			args[i] = standIn(a, arg, rows, model)
		}
		result, err := c.run(f, args)
		if err != nil || nullCount == 0 {
			return result, err
		}
		return vector.WithNulls(a, result, nulls), nil
	}
	present := vector.SelectOthers(a, nulls)
	for i, arg := range args {
		args[i] = present.Apply(a, arg).Copy(a)
		args[i].Nulls = nil
	}
	result, err := c.run(c.subset.within(f, present), args)
	if err != nil || present.IsAll() {
		return result, err
	}
	return vector.Interleave(a, c.function.Result, f.len, vector.Part{Values: result, Rows: present.Rows}), nil
}

func (c *callNode) mayRepeatRows(args []*vector.Vector) bool {
	return c.function.Volatility != function.Volatile && c.context.Lambdas == nil &&
		!slices.ContainsFunc(args, func(arg *vector.Vector) bool { return arg.Type.IsNested() })
}

// standIn returns v, without NULLs, with the given rows replaced by the model row.
func standIn(a *vector.Arena, v *vector.Vector, rows []int32, model int) *vector.Vector {
	if v.Form == vector.Constant {
		return v
	}
	patched := v.Copy(a)
	patched.Nulls, patched.Data = nil, vector.Make[byte](a, len(v.Data))
	copy(patched.Data, v.Data)
	width := int(v.Width)
	value := v.Data[model*width : (model+1)*width]
	for _, row := range rows {
		copy(patched.Data[int(row)*width:], value)
	}
	return patched
}

func (c *callNode) run(f *frame, args []*vector.Vector) (*vector.Vector, error) {
	c.caller = f
	result, err := c.function.Kernel(c.context, args, f.len)
	if c.function.ErrorsAreNull && sqlerr.IsData(err) {
		return c.runEachRow(f, args)
	}
	return result, err
}

func (c *callNode) runEachRow(f *frame, args []*vector.Vector) (*vector.Vector, error) {
	results := vector.NewBuilder(f.arena, c.function.Result, f.len)
	var one frame
	for _, row := range vector.Sequence(f.arena, 0, f.len) {
		c.caller = one.within(f, vector.Selection{Rows: []int32{row}})
		result, err := c.function.Kernel(c.context, vector.Batch{Columns: args}.Slice(f.arena, int(row), 1).Columns, 1)
		switch {
		case err == nil:
			results.AppendRow(result, 0)
		case sqlerr.IsData(err):
			results.AppendNull()
		default:
			return nil, err
		}
	}
	return results.Vector(), nil
}

type lambdaNode struct {
	params []int
	body   node
	frame  frame
}

func (l *lambdaNode) evaluate(*frame) (*vector.Vector, error) {
	return nil, sqlerr.Internal("a lambda stands outside a call")
}

func (l *lambdaNode) apply(caller *frame, rows []int32, args []*vector.Vector) (*vector.Vector, error) {
	f := l.frame.within(caller, vector.Only(rows))
	for i, slot := range l.params {
		f.values[slot] = args[i]
	}
	return l.body.evaluate(f)
}
