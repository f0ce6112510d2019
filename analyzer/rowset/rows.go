// Package rowset builds the plans of queries from their analyzed parts, as package typing builds expressions.
//
// A query is [Rows]: a plan, and names for some of its columns. The functions here convert, combine, limit and
// gather rows. They analyze no syntax, and record a fault in the [typing.Builder] that they are given.
//
// Start reading at [Rows], then [Projection].
package rowset

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Rows is an analyzed query. Each of its columns is a column of the plan, or else an open constant,
// which waits for whatever reads the rows to give it a type.
type Rows struct {
	Plan    plan.Node
	Columns []*scope.Column
}

// Of returns a plan's rows, under the names that its columns were made with.
func Of(node plan.Node) Rows { return Rows{node, scope.Naming(node.Output())} }

// None stands in for a query after a fault.
func None() Rows { return Rows{Plan: plan.OneRow()} }

// PlanColumns returns the columns of rows that are [Closed].
func (r Rows) PlanColumns() []*expr.Column {
	columns := make([]*expr.Column, len(r.Columns))
	for i, column := range r.Columns {
		columns[i] = column.Value.(*expr.Column)
	}
	return columns
}

// Branch returns rows that are [Closed] as an input of a union or the like.
func (r Rows) Branch() plan.Branch { return plan.BranchOf(r.Plan, r.PlanColumns()) }

// Closed gives each open column its usual type.
func Closed(b *typing.Builder, r Rows) Rows {
	values, _ := expr.MapAll(scope.Values(r.Columns), b.Settle)
	return Showing(b, r, values)
}

// Showing returns the same rows with other values, computed from them, in their columns.
func Showing(b *typing.Builder, r Rows, values []expr.Expr) Rows {
	p := Project(b, r.Plan)
	columns := make([]*scope.Column, len(values))
	for i, value := range values {
		if columns[i] = r.Columns[i]; value != columns[i].Value {
			columns[i] = &scope.Column{Name: columns[i].Name, Value: value}
		}
		if column := p.Column(columns[i].Name, value); column != value {
			columns[i] = &scope.Column{Name: columns[i].Name, Value: column, Origin: columns[i].Origin}
		}
	}
	return Rows{p.Node(), columns}
}

// Conformed gives the first columns of some rows their declared names and types, and drops the rest.
// A column that was declared without a type keeps its own.
func Conformed(b *typing.Builder, result Rows, declared []catalog.Column) Rows {
	columns, values := make([]*scope.Column, len(declared)), make([]expr.Expr, len(declared))
	for i, column := range declared {
		columns[i] = &scope.Column{Name: column.Name, Value: result.Columns[i].Value}
		if values[i] = columns[i].Value; column.Type.Kind != types.KindNull {
			values[i] = b.Assign(values[i], column)
		}
	}
	return Showing(b, Rows{result.Plan, columns}, values)
}

// Rename applies an alias's list of names. Spark wants a name for every column.
func Rename(b *typing.Builder, columns []*scope.Column, alias ast.Alias) []*scope.Column {
	if len(alias.Columns) == 0 {
		return columns
	}
	renamed, names, available := slices.Clone(columns), alias.Columns, 0
	for i, column := range columns {
		if column.Hidden {
			continue
		}
		if available++; len(names) > 0 {
			renamed[i], names = &scope.Column{Name: names[0].In(b.Dialect), Value: column.Value, Origin: column.Origin}, names[1:]
		}
	}
	if len(names) > 0 || b.IsSpark() && available > len(alias.Columns) {
		b.FailAt(alias.Name, sqlerr.InvalidColumnReference, "table %q has %d columns available but %d columns specified",
			alias.Name.Text, available, len(alias.Columns))
	}
	return renamed
}
