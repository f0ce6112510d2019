// Package rewrite holds what every optimizer rule works with: the statement's [Context], and ways
// to build, copy and rename parts of a plan.
//
// Plans are immutable and each column is defined by one node. So [Edit] changes a copy of a node, and
// [Context.Clone] gives new columns to a part that is to stand in a plan twice.
package rewrite

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Context is the state of one statement's optimization.
type Context struct {
	Context   context.Context
	Env       *function.Env
	Functions *function.Registry
	Columns   *expr.ColumnSource
	// Result lists the root's columns that the client sees. A rule that renames them updates it.
	Result []*expr.Column
	// SingleUse is set when the plan runs once, in Env, and is not kept.
	SingleUse bool

	lastShared    plan.SharedID
	lastParameter int
	err           error
}

// Fail ends optimization once the current rule returns. The first error is the one reported.
func (c *Context) Fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// Err returns why optimization must end, if it must.
func (c *Context) Err() error {
	if c.err != nil {
		return c.err
	}
	return c.Context.Err()
}

// NewSharedID returns an unused ID. It is negative, because the analyzer's are positive.
func (c *Context) NewSharedID() plan.SharedID {
	c.lastShared--
	return c.lastShared
}

// NewParameter returns a parameter for a [plan.Bind] to set to the given value.
func (c *Context) NewParameter(value expr.Expr, canFail bool) *expr.Parameter {
	c.lastParameter--
	return &expr.Parameter{Index: c.lastParameter, DataType: value.Type(), CanFail: canFail}
}

// Fresh returns a new column with the name and type of another.
func (c *Context) Fresh(like *expr.Column) *expr.Column {
	return c.Columns.New(like.Name, like.DataType)
}

// FreshAll returns a new column for each of the given ones.
func (c *Context) FreshAll(like []*expr.Column) []*expr.Column {
	fresh, _ := expr.MapAll(like, c.Fresh)
	return fresh
}

// Define returns an item that computes value as a new column.
func (c *Context) Define(name string, value expr.Expr) plan.Item {
	return plan.Item{Column: c.Columns.New(name, value.Type()), Value: value}
}
