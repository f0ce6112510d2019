package block

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// A regrouping rewrites expressions over some rows as expressions over their groups.
//
//	SELECT a + 1 > b, sum(c) ... GROUP BY a + 1, b   =>   key1 > b, sum
//
// The aggregates are columns already. Whatever matches a key becomes that key's column, and any column
// of the rows that is left over is an error.
type regrouping struct {
	// hidden are the columns of the rows, and refuse reports the use of one.
	hidden   expr.ColumnSet
	refuse   func(*expr.Column) expr.Expr
	byColumn map[expr.ColumnID]expr.Expr
	computed []plan.Item
	same     func(a, b expr.Expr) bool
}

func (k *Block) newRegrouping(input plan.Node, keys []plan.Item, refuse func(*expr.Column) expr.Expr) *regrouping {
	g := &regrouping{same: k.sameKey, hidden: expr.SetOf(input.Output()...), refuse: refuse, byColumn: make(map[expr.ColumnID]expr.Expr, len(keys))}
	for _, key := range keys {
		if column, ok := key.Value.(*expr.Column); ok {
			g.byColumn[column.ID] = key.Column
		} else {
			g.computed = append(g.computed, key)
		}
	}
	return g
}

// expr returns e as it is if there is no grouping.
func (g *regrouping) expr(e expr.Expr) expr.Expr {
	if g == nil {
		return e
	}
	return expr.Replace(e, g.replace)
}

func (g *regrouping) node(n plan.Node) plan.Node {
	if g == nil {
		return n
	}
	return plan.MapExprs(n, g.expr)
}

func (g *regrouping) where(conditions []expr.Expr, input plan.Node) plan.Node {
	conditions, _ = expr.MapAll(conditions, g.expr)
	return plan.Where(conditions, input)
}

func (g *regrouping) replace(e expr.Expr) expr.Expr {
	if column := g.computedKey(e); column != nil {
		return column
	}
	switch e := e.(type) {
	case *expr.Column:
		if key := g.byColumn[e.ID]; key != nil {
			return key
		}
		if g.hidden.Has(e.ID) {
			return g.refuse(e)
		}
	case *plan.Subquery:
		rewritten := &plan.Subquery{Kind: e.Kind, Plan: plan.RewriteUp(e.Plan, g.node)}
		if e.Value != nil {
			rewritten.Value = g.expr(e.Value)
		}
		return rewritten
	}
	return e
}

// computedKey returns the column of the key that e is, or failing that of one that it equals, or nil.
func (g *regrouping) computedKey(e expr.Expr) *expr.Column {
	i := slices.IndexFunc(g.computed, func(key plan.Item) bool { return key.Value == e && e != expr.True && e != expr.False })
	// A constant that happens to equal a key is not that key, which a grouping set may make NULL.
	if _, isLiteral := e.(*expr.Literal); i < 0 && !isLiteral {
		i = slices.IndexFunc(g.computed, func(key plan.Item) bool { return g.same(key.Value, e) })
	}
	if i < 0 {
		return nil
	}
	return g.computed[i].Column
}
