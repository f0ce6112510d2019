package rowset

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// A Projection gathers the columns to compute from a plan.
type Projection struct {
	source  *expr.ColumnSource
	input   plan.Node
	inputs  expr.ColumnSet
	passed  expr.ColumnSet
	items   []plan.Item
	changes bool
}

// Project starts a projection of a plan.
func Project(b *typing.Builder, input plan.Node) *Projection {
	return &Projection{source: b.Columns, input: input, inputs: expr.SetOf(input.Output()...)}
}

// Column returns a column that has the value. One of the input passes through.
func (p *Projection) Column(name string, value expr.Expr) *expr.Column {
	column, ok := value.(*expr.Column)
	if !ok || !p.inputs.Has(column.ID) {
		return p.Fresh(name, value)
	}
	if !p.passed.Has(column.ID) {
		p.passed.Add(column.ID)
		p.items = append(p.items, plan.Item{Column: column, Value: column})
	}
	return column
}

// Fresh returns a new column that has the value.
func (p *Projection) Fresh(name string, value expr.Expr) *expr.Column {
	column := p.source.New(name, value.Type())
	p.items, p.changes = append(p.items, plan.Item{Column: column, Value: value}), true
	return column
}

// Find returns the column that has been given a value, or nil.
func (p *Projection) Find(value expr.Expr) *expr.Column {
	if i := slices.IndexFunc(p.items, func(item plan.Item) bool { return expr.Same(item.Value, value) }); i >= 0 {
		return p.items[i].Column
	}
	return nil
}

// Passes reports whether a column of the input has been passed through.
func (p *Projection) Passes(column *expr.Column) bool { return p.passed.Has(column.ID) }

// Items returns what has been gathered.
func (p *Projection) Items() []plan.Item { return p.items }

// Node returns the plan that computes the columns. It may have others too.
func (p *Projection) Node() plan.Node {
	if !p.changes {
		return p.input
	}
	return &plan.Project{Input: p.input, Items: p.items}
}

// Extend adds a computed column to a plan's.
func Extend(input plan.Node, item plan.Item) plan.Node {
	return &plan.Project{Input: input, Items: append(plan.PassThrough(input.Output()), item)}
}

// Reads returns the columns that expressions mention, in their subqueries too.
func Reads(exprs ...expr.Expr) (read expr.ColumnSet) {
	typing.WalkDeep(exprs, func(e expr.Expr) {
		if column, ok := e.(*expr.Column); ok {
			read.Add(column.ID)
		}
	})
	return read
}
