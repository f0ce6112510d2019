// Package eval runs expressions over batches.
//
// [Compile] turns expressions into a [Program] that belongs to one worker. It evaluates a repeated
// subexpression once a batch, a constant one once in all, and one that reads a single dictionary column
// once for each of the dictionary's values. A [Filter] runs conditions in the order that proves cheapest.
//
// Only a row whose value is needed can raise an error: CASE, COALESCE, AND and OR pass on just the rows that reach each part.
package eval

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Scope is what expressions need besides their input.
type Scope struct {
	Context context.Context
	Env     *function.Env
	// Arena takes the results. Its owner may empty it between batches.
	Arena *vector.Arena
	// Parameter returns a parameter's value, in one row. It may be nil if there are none.
	Parameter func(index int) (*vector.Vector, error)
}

// FunctionContext returns a context for one call site of a function.
func (s Scope) FunctionContext(bound *function.Bound) *function.Context {
	return &function.Context{Context: s.Context, Env: s.Env, Arena: s.Arena, Result: bound.Result, ErrorsAreNull: bound.ErrorsAreNull}
}

// Program evaluates some expressions together.
type Program struct {
	arena   *vector.Arena
	outputs []node
	inputs  []binding
	slots   int
	root    frame
}

// binding puts a column of the input batch in a slot of the frame.
type binding struct{ position, slot int }

// Compile prepares expressions that read batches of the given columns. A column that they do not read may be nil in a batch.
func Compile(scope Scope, input []*expr.Column, exprs ...expr.Expr) *Program {
	c := newCompiler(scope)
	p := &Program{arena: scope.Arena, outputs: make([]node, len(exprs))}
	for i, e := range exprs {
		p.outputs[i] = c.standalone(c.compile(e))
	}
	for position, column := range input {
		if slot, ok := c.columns[column.ID]; ok {
			p.inputs = append(p.inputs, binding{position, slot})
		}
	}
	p.slots = c.slots
	return p
}

// Evaluate returns a vector for each expression, in the scope's arena.
func (p *Program) Evaluate(batch vector.Batch) ([]*vector.Vector, error) {
	p.root.reset(p.arena, batch.Len, p.slots)
	for _, input := range p.inputs {
		p.root.values[input.slot] = batch.Columns[input.position]
	}
	return evaluateAll(p.outputs, &p.root)
}

// Constant evaluates an expression that reads no column. The result has one flat row, on the Go heap.
func Constant(ctx context.Context, env *function.Env, e expr.Expr) (*vector.Vector, error) {
	arena := vector.NewArena(nil)
	defer arena.Free()
	return Scope{Context: ctx, Env: env, Arena: arena}.Constant(e)
}

// Constant is the function [Constant] with the scope's parameters.
func (s Scope) Constant(e expr.Expr) (*vector.Vector, error) {
	if literal, ok := e.(*expr.Literal); ok {
		return literal.Value, nil
	}
	if parameter, ok := e.(*expr.Parameter); ok && s.Parameter != nil {
		value, err := s.Parameter(parameter.Index)
		if err != nil {
			return nil, err
		}
		return expr.LiteralOf(value, 0).Value, nil
	}
	values, err := Compile(s, nil, e).Evaluate(vector.Batch{Len: 1})
	if err != nil {
		return nil, err
	}
	return expr.LiteralOf(values[0], 0).Value, nil
}

// node is a compiled expression.
type node interface {
	evaluate(f *frame) (*vector.Vector, error)
}

func evaluateAll(nodes []node, f *frame) ([]*vector.Vector, error) {
	values := f.arena.Vectors(len(nodes))
	for i, n := range nodes {
		var err error
		if values[i], err = n.evaluate(f); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// frame is the rows that an expression is evaluated on. Its slots hold columns and shared subexpressions.
// A frame for some rows of another takes values from it only when they are asked for.
type frame struct {
	arena  *vector.Arena
	len    int
	values []*vector.Vector
	parent *frame
	rows   vector.Selection
}

func (f *frame) reset(a *vector.Arena, n, slots int) {
	*f = frame{arena: a, len: n, values: a.Vectors(slots)}
}

// within makes f the frame for some rows of parent, and returns it.
func (f *frame) within(parent *frame, rows vector.Selection) *frame {
	f.reset(parent.arena, rows.Len(parent.len), len(parent.values))
	f.parent, f.rows = parent, rows
	return f
}

// value returns what a slot holds, or nil.
func (f *frame) value(slot int) *vector.Vector {
	if f.values[slot] == nil && f.parent != nil {
		if all := f.parent.value(slot); all != nil {
			f.values[slot] = f.rows.Apply(f.arena, all)
		}
	}
	return f.values[slot]
}

type columnNode struct {
	slot   int
	column *expr.Column
}

func (c *columnNode) evaluate(f *frame) (*vector.Vector, error) {
	if v := f.value(c.slot); v != nil {
		return v, nil
	}
	return nil, sqlerr.Internal("column %s#%d is not in the input", c.column.Name, c.column.ID)
}
