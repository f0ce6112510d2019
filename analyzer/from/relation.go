// Package from builds the items of a FROM clause out of their analyzed parts.
//
// An item is a [Relation]: a plan, and the names that it makes visible. [Named] makes one of a query's rows, and
// [Join], [Unpivot], [Sample] and [Script] make one of others. They analyze no expressions, and record a fault
// in the [typing.Builder] that they are given.
package from

import (
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// A Relation is an analyzed item of FROM.
type Relation struct {
	Plan  plan.Node
	Names *scope.Scope
}

// OneRow is what a SELECT without FROM reads. It also stands in for a relation after a fault.
func OneRow() Relation { return Relation{plan.OneRow(), &scope.Scope{}} }

// Nameless makes a relation of closed rows, whose columns take no qualifier.
func Nameless(r rowset.Rows) Relation { return Relation{r.Plan, scope.Of("", "", r.Columns)} }

// Named makes a relation of closed rows, under an alias if there is one and otherwise under their own name.
func Named(b *typing.Builder, r rowset.Rows, schema, name string, alias ast.Alias) Relation {
	if !alias.Name.IsZero() {
		schema, name = alias.Schema, alias.Name.In(b.Dialect)
	}
	return Relation{r.Plan, scope.Of(schema, name, rowset.Rename(b, r.Columns, alias))}
}

// Where keeps the rows that meet the conditions.
func (r Relation) Where(conditions ...expr.Expr) Relation {
	return Relation{plan.Where(conditions, r.Plan), r.Names}
}

// Beside returns the relation of a plan that adds some names to r's.
func (r Relation) Beside(node plan.Node, added *scope.Scope) Relation {
	return Relation{node, scope.Join(r.Names, added)}
}

// Sample keeps each row with a probability in percent. The seed may be nil.
func Sample(b *typing.Builder, input Relation, percent, seed expr.Expr) Relation {
	if seed == nil {
		return input.Where(b.Expand("rand() * 100 < $1", percent))
	}
	// A hash of the row picks the same rows however the scan is shared among workers.
	seeded := append([]expr.Expr{seed}, scope.Values(input.Names.Visible())...)
	return input.Where(b.Expand("pmod($1, 100000000) < $2 * 1000000", b.Apply("xxhash64", seeded...), percent))
}
