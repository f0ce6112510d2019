package eval

import (
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// dependency is what an expression's value varies with: the slot of one column, or one of these.
type dependency int

const (
	onNothing dependency = -1
	onMany    dependency = -2
	onChance  dependency = -3 // It is volatile.
)

func (d dependency) and(other dependency) dependency {
	switch {
	case d == onNothing || d == other:
		return other
	case other == onNothing:
		return d
	}
	return min(d, other, onMany)
}

// compiled is an expression's node, with what its parent needs to know of it.
type compiled struct {
	expr       expr.Expr
	node       node
	dependency dependency
	hash       uint64
}

type compiler struct {
	scope   Scope
	columns map[expr.ColumnID]int
	slots   int
	seen    map[uint64][]compiled
}

func newCompiler(scope Scope) *compiler {
	return &compiler{scope: scope, columns: map[expr.ColumnID]int{}, seen: map[uint64][]compiled{}}
}

func (c *compiler) newSlot() int {
	c.slots++
	return c.slots - 1
}

func (c *compiler) slotOf(column *expr.Column) int {
	slot, ok := c.columns[column.ID]
	if !ok {
		slot = c.newSlot()
		c.columns[column.ID] = slot
	}
	return slot
}

func (c *compiler) compile(e expr.Expr) compiled {
	switch e := e.(type) {
	case *expr.Column:
		slot := c.slotOf(e)
		return compiled{e, &columnNode{slot, e}, dependency(slot), uint64(e.ID)}
	case *expr.Literal:
		return compiled{e, &constantNode{value: e.Value}, onNothing, vector.HashRow(e.Value, 0)}
	case *expr.Parameter:
		return compiled{e, &parameterNode{c.scope, e.Index}, onNothing, uint64(e.Index)}
	case *expr.Lambda:
		body := c.compile(e.Body)
		lambda := &lambdaNode{body: c.standalone(body)}
		for _, param := range e.Params {
			lambda.params = append(lambda.params, c.slotOf(param))
		}
		return compiled{e, lambda, body.dependency.and(onMany), body.hash}
	}
	if m := expr.AsMembership(e); m != nil && expr.Columns(m.Array).IsEmpty() {
		value := c.compile(m.Value)
		return compiled{e, &sharedNode{input: &memberNode{Membership: m, scope: c.scope, value: value.node}, slot: -1}, value.dependency, value.hash + 1}
	}
	return c.compileOperation(e)
}

func (c *compiler) compileOperation(e expr.Expr) compiled {
	children := e.Children()
	result := compiled{expr: e, dependency: onNothing}
	if call, ok := e.(*expr.Call); ok && call.Function.Volatility == function.Volatile {
		result.dependency = onChance
	}
	operands := make([]compiled, len(children))
	for i, child := range children {
		operands[i] = c.compile(child)
		result.dependency = result.dependency.and(operands[i].dependency)
		result.hash = kernel.Combine(result.hash+1, int64(operands[i].hash))
	}
	for _, earlier := range c.seen[result.hash] {
		if expr.Same(earlier.expr, e) {
			earlier.node.(*sharedNode).share(c)
			return earlier
		}
	}
	nodes := make([]node, len(operands))
	for i, operand := range operands {
		if nodes[i] = operand.node; operand.dependency != result.dependency {
			nodes[i] = c.standalone(operand)
		}
	}
	result.node = c.operation(e, operands, nodes)
	if result.dependency != onChance {
		result.node = &sharedNode{input: result.node, slot: -1}
		c.seen[result.hash] = append(c.seen[result.hash], result)
	}
	return result
}

// standalone finishes an expression that is the largest with its dependency, so that it is evaluated no more often than that changes.
func (c *compiler) standalone(e compiled) node {
	switch _, isOperation := e.node.(*sharedNode); {
	case !isOperation:
		return e.node
	case e.dependency == onNothing:
		return &constantNode{input: e.node}
	case e.dependency >= 0:
		return &dictionaryNode{slot: int(e.dependency), input: e.node}
	}
	return e.node
}

func (c *compiler) operation(e expr.Expr, operands []compiled, nodes []node) node {
	switch e := e.(type) {
	case *expr.Call:
		return newCall(c.scope, e.Function, nodes)
	case *expr.Compare:
		return &compareNode{e, nodes[0], nodes[1]}
	case *expr.And:
		return newConnective(false, e.Terms, nodes)
	case *expr.Or:
		return newConnective(true, e.Terms, nodes)
	case *expr.Not:
		return &notNode{nodes[0]}
	case *expr.IsNull:
		return &isNullNode{nodes[0]}
	case *expr.In:
		return newIn(operands, nodes)
	case *expr.Case:
		return newCase(e, nodes)
	case *expr.Coalesce:
		return newCoalesce(e, nodes)
	}
	return failingNode{sqlerr.Internal("cannot evaluate a %T", e)}
}

type failingNode struct{ err error }

func (n failingNode) evaluate(*frame) (*vector.Vector, error) { return nil, n.err }
