// Package plan holds resolved query plans, from the analyzer's output to what the engine runs.
//
// A plan is an immutable tree of pointers: a rewrite that changes nothing returns the same pointer, and no
// node appears twice. Columns have IDs, each defined by one node, so rewrites never renumber anything.
//
// The analyzer may use every node. The optimizer lowers those that the engine does not run: [Subquery]
// expressions, lateral joins, grouping sets and [SetOperation]. It also fills in the fields marked
// "physical". The engine computes only the columns that something above uses, so narrowing projections
// are never needed, but scans and aggregates should list only what is used.
package plan

import "github.com/emberhouse/emberhouse/sql/expr"

// Node is an operator of a plan.
type Node interface {
	// Output returns the columns of the node's rows. The slice must not be changed.
	Output() []*expr.Column
	Inputs() []Node
	// WithInputs returns a copy over other inputs.
	WithInputs(inputs []Node) Node
	// exprs calls visit with the place of each expression in a private copy of the node, which it returns.
	exprs(visit func(*expr.Expr)) Node
}

// Query is a whole statement's plan.
type Query struct {
	Root Node
	// Result lists the columns of Root that the client sees, and Names what it calls them. One may be there twice.
	Result []*expr.Column
	Names  []string
	// Columns made the plan's columns, and makes any more that it needs.
	Columns *expr.ColumnSource
	// Origin, if not nil, is what the optimizer made the query from.
	Origin *Origin
}

// Origin is a query as it was analyzed. It holds only while the optimized root is still the query's.
type Origin struct {
	Analyzed  *Query
	Optimized Node
}

// MapInputs returns n with change applied to each input.
func MapInputs(n Node, change func(Node) Node) Node {
	if inputs, changed := expr.MapAll(n.Inputs(), change); changed {
		return n.WithInputs(inputs)
	}
	return n
}

// RewriteUp applies rule to every node, inputs first. It does not enter subqueries.
func RewriteUp(n Node, rule func(Node) Node) Node {
	return rule(MapInputs(n, func(input Node) Node { return RewriteUp(input, rule) }))
}

// RewriteDown applies rule to a node, and then to the inputs of its result. It does not enter subqueries.
func RewriteDown(n Node, rule func(Node) Node) Node {
	return MapInputs(rule(n), func(input Node) Node { return RewriteDown(input, rule) })
}

// Walk visits n and then, if visit returns true, all below it. It does not enter subqueries.
func Walk(n Node, visit func(Node) bool) {
	if visit(n) {
		for _, input := range n.Inputs() {
			Walk(input, visit)
		}
	}
}

// MapExprs returns n with change applied to each of its own expressions.
func MapExprs(n Node, change func(expr.Expr) expr.Expr) Node {
	changed := false
	mapped := n.exprs(func(place *expr.Expr) {
		if *place != nil {
			next := change(*place)
			changed = changed || next != *place
			*place = next
		}
	})
	if changed {
		return mapped
	}
	return n
}

// Exprs returns the node's own expressions.
func Exprs(n Node) []expr.Expr {
	var all []expr.Expr
	MapExprs(n, func(e expr.Expr) expr.Expr {
		all = append(all, e)
		return e
	})
	return all
}

// visitEach returns a copy of items, in which visit has been shown each item's expressions.
func visitEach[T any](items []T, visit func(*expr.Expr), show func(*T, func(*expr.Expr))) []T {
	items = append([]T(nil), items...)
	for i := range items {
		show(&items[i], visit)
	}
	return items
}

func visitList(list []expr.Expr, visit func(*expr.Expr)) []expr.Expr {
	return visitEach(list, visit, func(e *expr.Expr, visit func(*expr.Expr)) { visit(e) })
}

// edit returns a copy of node with change applied.
func edit[T any](node *T, change func(*T)) *T {
	edited := *node
	change(&edited)
	return &edited
}
