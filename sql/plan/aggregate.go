package plan

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
)

// Aggregate gives a row for each distinct value of its keys. Without keys it gives one, even for no input.
// Without calls it is DISTINCT.
type Aggregate struct {
	Input Node
	Keys  []Item
	Calls []AggregateCall
	// Sets, if not nil, are grouping sets, as positions in Keys. Each is grouped by in turn, with the other
	// keys NULL, so no key may pass through under its input's ID.
	Sets [][]int
	// SetNumber is an int that says which of Sets a row is from, counted from 0. It is set when Sets is.
	SetNumber *expr.Column
}

// AggregateCall defines a column by an aggregate function.
type AggregateCall struct {
	Column   *expr.Column
	Function *function.Bound
	Args     []expr.Expr
	Distinct bool
	// Filter, if not nil, picks the rows to take. The arguments are evaluated only on those.
	Filter  expr.Expr
	OrderBy []SortKey
}

// SameAs reports whether two calls are written alike.
func (c *AggregateCall) SameAs(other AggregateCall) bool {
	return c.Function.Equal(other.Function) && c.Distinct == other.Distinct && expr.Same(c.Filter, other.Filter) &&
		slices.EqualFunc(c.Args, other.Args, expr.Same) && slices.EqualFunc(c.OrderBy, other.OrderBy, SortKey.SameAs)
}

// Operands are the call's arguments and then its sort keys.
func (c *AggregateCall) Operands() []expr.Expr { return slices.Concat(c.Args, SortValues(c.OrderBy)) }

func (c *AggregateCall) visit(visit func(*expr.Expr)) {
	c.Args, c.OrderBy = visitList(c.Args, visit), visitEach(c.OrderBy, visit, (*SortKey).visit)
	visit(&c.Filter)
}

// IsMergeable reports whether parts of the input can be aggregated apart, in any order, and then merged.
func (a *Aggregate) IsMergeable() bool {
	return !slices.ContainsFunc(a.Calls, func(call AggregateCall) bool {
		return call.Distinct || len(call.OrderBy) > 0 || call.Function.OrderMatters
	})
}

func (a *Aggregate) Output() []*expr.Column {
	columns := ItemColumns(a.Keys)
	for _, call := range a.Calls {
		columns = append(columns, call.Column)
	}
	if a.SetNumber != nil {
		columns = append(columns, a.SetNumber)
	}
	return columns
}

func (a *Aggregate) Inputs() []Node { return []Node{a.Input} }
func (a *Aggregate) WithInputs(in []Node) Node {
	return edit(a, func(a *Aggregate) { a.Input = in[0] })
}

func (a *Aggregate) exprs(visit func(*expr.Expr)) Node {
	return edit(a, func(a *Aggregate) {
		a.Keys, a.Calls = visitEach(a.Keys, visit, (*Item).visit), visitEach(a.Calls, visit, (*AggregateCall).visit)
	})
}
