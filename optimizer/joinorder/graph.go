// Package joinorder picks the order of each tree of joins.
//
// A tree is taken apart into a [graph] of relations and the conditions between them. The cheapest order
// of a small graph is found by dynamic programming, and a large one is joined greedily.
//
// Start reading at [Reorder].
package joinorder

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/estimate"
	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// A set of relations has a bit for each.
type set uint64

// maxRelations is the size of a set. A larger tree is ordered in parts.
const maxRelations = 64

func (s set) has(other set) bool { return other&^s == 0 }
func (s set) first() int         { return bits.TrailingZeros64(uint64(s)) }
func (s set) isSingle() bool     { return s != 0 && s&(s-1) == 0 }

func (s set) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for s != 0 && yield(s.first()) {
			s &= s - 1
		}
	}
}

// A relation is an input of the tree.
type relation struct {
	node    plan.Node
	columns expr.ColumnSet
	// neighbours are the relations that it shares a condition with.
	neighbours set

	// attachment is set for the right input of a left, semi, anti or mark join. Such a relation can only be
	// attached, by itself, to relations that include those that the join requires.
	attachment *plan.Join
	requires   set
	match      estimate.Match
}

// A class is expressions that the conditions make equal, one for each of some relations. Any two can be a join's key.
type class struct {
	relations set
	members   []member
}

type member struct {
	value    expr.Expr
	relation set
	values   estimate.Values
}

// A condition is one that no class covers.
type condition struct {
	expr.Expr
	relations   set
	selectivity float64
	// left and right are what each side reads, if it is an equality.
	left, right set
}

type graph struct {
	estimator  *estimate.Estimator
	relations  []relation
	attached   set
	classes    []*class
	conditions []condition
	// pairs is scratch space for estimates.
	pairs []estimate.KeyPair
}

// Reorder reorders every tree of joins in a plan.
func Reorder(_ *rewrite.Context, e *estimate.Estimator, root plan.Node) plan.Node {
	return reorder(e, root)
}

func reorder(e *estimate.Estimator, n plan.Node) plan.Node {
	if !isReorderable(n) {
		return plan.MapInputs(n, func(input plan.Node) plan.Node { return reorder(e, input) })
	}
	g := &graph{estimator: e}
	conditions := g.collect(n, maxRelations)
	for _, condition := range conditions {
		g.addCondition(condition)
	}
	g.connect()
	return g.build(g.search())
}

// isReorderable reports whether n can be part of a tree.
func isReorderable(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Filter:
		return !property.IsGuardedNode(n) && isReorderable(n.Input)
	case *plan.Join:
		if n.Kind == plan.InnerJoin {
			return !property.IsVolatile(n)
		}
		return n.Kind != plan.FullJoin && !property.IsGuardedNode(n) && !property.IsSorted(n)
	}
	return false
}

// collect adds at most room relations from a tree, and returns the conditions of its filters and inner joins.
func (g *graph) collect(n plan.Node, room int) []expr.Expr {
	if room == 1 || !isReorderable(n) {
		g.addRelation(n)
		return nil
	}
	if filter, ok := n.(*plan.Filter); ok {
		return append(g.collect(filter.Input, room), filter.Conditions...)
	}
	join, start := n.(*plan.Join), len(g.relations)
	conditions := g.collect(join.Left, room-1)
	if join.Kind == plan.InnerJoin {
		return slices.Concat(conditions, g.collect(join.Right, room-(len(g.relations)-start)), join.Conditions)
	}
	requires := g.relationsOf(property.Reads(join))
	if requires == 0 {
		requires = 1 << start
	}
	g.attached |= 1 << len(g.relations)
	r := g.addRelation(join.Right)
	r.attachment, r.requires, r.match = join, requires, g.estimator.Match(join)
	if join.Mark != nil {
		r.columns.Add(join.Mark.ID)
	}
	return conditions
}

func (g *graph) addRelation(n plan.Node) *relation {
	n = reorder(g.estimator, n)
	g.estimator.Rows(n)
	g.relations = append(g.relations, relation{node: n, columns: property.Output(n)})
	return &g.relations[len(g.relations)-1]
}

func (g *graph) relationsOf(columns expr.ColumnSet) (relations set) {
	for i := range g.relations {
		if g.relations[i].columns.Intersects(columns) {
			relations |= 1 << i
		}
	}
	return relations
}

func (g *graph) isInner(s set) bool { return s.isSingle() && s&g.attached == 0 }

func (g *graph) addCondition(e expr.Expr) {
	c := condition{Expr: e, relations: g.relationsOf(expr.Columns(e))}
	if c.relations == 0 {
		c.relations = 1
	}
	if g.isInner(c.relations) {
		g.filterRelation(c.relations, e)
		return
	}
	if compare, ok := e.(*expr.Compare); ok && property.IsEquality(compare) {
		c.left, c.right = g.relationsOf(expr.Columns(compare.Left)), g.relationsOf(expr.Columns(compare.Right))
		if compare.Op == expr.Equal && g.isInner(c.left) && g.isInner(c.right) && !expr.NeedsGuard(e) {
			g.merge(g.classOf(compare.Left, c.left), g.classOf(compare.Right, c.right))
			return
		}
	}
	c.selectivity = g.estimator.Selectivity(e)
	g.conditions = append(g.conditions, c)
}

func (g *graph) filterRelation(single set, condition expr.Expr) {
	r := &g.relations[single.first()]
	r.node = plan.Where([]expr.Expr{condition}, r.node)
}

func (g *graph) classOf(value expr.Expr, relation set) *class {
	for _, c := range g.classes {
		if c.relations&relation != 0 && expr.Same(c.memberIn(relation).value, value) {
			return c
		}
	}
	c := &class{relation, []member{{value, relation, g.estimator.Values(value)}}}
	g.classes = append(g.classes, c)
	return c
}

// merge joins two classes. Where both have a member in one relation, their equality filters that relation.
func (g *graph) merge(into, from *class) {
	if into == from {
		return
	}
	for _, m := range from.members {
		if into.relations&m.relation != 0 {
			g.filterRelation(m.relation, expr.NewCompare(expr.Equal, into.memberIn(m.relation).value, m.value))
		} else {
			into.relations, into.members = into.relations|m.relation, append(into.members, m)
		}
	}
	g.classes, _ = rewrite.Partition(g.classes, func(c *class) bool { return c != from })
}

// memberIn returns the member with the fewest values among those in some relations.
func (c *class) memberIn(relations set) *member {
	var best *member
	for i := range c.members {
		if m := &c.members[i]; m.relation&relations != 0 && (best == nil || m.values.Distinct < best.values.Distinct) {
			best = m
		}
	}
	return best
}

func (g *graph) connect() {
	link := func(relations set) {
		for i := range relations.members() {
			g.relations[i].neighbours |= relations
		}
	}
	for _, c := range g.classes {
		link(c.relations)
	}
	for _, c := range g.conditions {
		link(c.relations)
	}
	for i, r := range g.relations {
		link(r.requires | 1<<i)
	}
}
