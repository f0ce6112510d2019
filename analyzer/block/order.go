package block

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// An Ordering is what happens to a query's rows once its outputs are computed, short of LIMIT.
type Ordering struct {
	Distinct   bool
	DistinctOn []expr.Expr
	Keys       []plan.SortKey
}

// SortsByDistinctOnFirst reports whether no other key comes before one of DISTINCT ON.
func (o *Ordering) SortsByDistinctOnFirst() bool {
	values := plan.SortValues(o.Keys)
	other := slices.IndexFunc(values, func(value expr.Expr) bool { return indexOf(o.DistinctOn, value) < 0 })
	return other < 0 || !slices.ContainsFunc(o.DistinctOn, func(value expr.Expr) bool { return indexOf(values[:other], value) < 0 })
}

func (o *Ordering) mapValues(change func(expr.Expr) expr.Expr) {
	o.DistinctOn, _ = expr.MapAll(o.DistinctOn, change)
	for i, key := range o.Keys {
		o.Keys[i].Value = change(key.Value)
	}
}

// arrange computes the outputs and the sort keys, and then applies DISTINCT.
func (k *Block) arrange(input plan.Node, o *Ordering) plan.Node {
	p := rowset.Project(k.b, input)
	k.project(p, !o.Distinct)
	if o.Distinct {
		return k.distinctRows(input, p, o)
	}
	o.mapValues(func(value expr.Expr) expr.Expr {
		if column := p.Find(value); column != nil {
			return column
		}
		return p.Column("key", value)
	})
	return k.firstOfEach(p.Node(), o)
}

// firstOfEach applies DISTINCT ON, if that is still to be done.
func (k *Block) firstOfEach(input plan.Node, o *Ordering) plan.Node {
	if len(o.DistinctOn) == 0 {
		return input
	}
	node, number := rowset.Numbered(k.b, "row_number", input, o.DistinctOn, o.Keys)
	o.DistinctOn = nil
	return plan.Where([]expr.Expr{k.b.Compare(expr.Equal, number, typing.Integer(1))}, node)
}

// distinctRows drops repeated outputs. The sort keys are changed to read what is left.
func (k *Block) distinctRows(input plan.Node, p *rowset.Projection, o *Ordering) plan.Node {
	columns := plan.ItemColumns(p.Items())
	for _, column := range columns {
		k.b.Key(column)
	}
	refuse := func(*expr.Column) expr.Expr {
		return k.b.Failf(sqlerr.InvalidColumnReference, "for SELECT DISTINCT, ORDER BY expressions must appear in select list")
	}
	groups := k.newRegrouping(input, p.Items(), refuse)
	o.mapValues(func(value expr.Expr) expr.Expr {
		if column := p.Find(value); column != nil {
			return column
		}
		if !k.b.IsSpark() {
			return refuse(nil)
		}
		return groups.expr(value)
	})
	return rowset.Distinct(p.Node(), columns)
}
