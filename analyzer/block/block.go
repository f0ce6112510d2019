// Package block turns the analyzed clauses of one SELECT into a plan.
//
// Each aggregate, window call and generator is set aside in the [Block] as the analyzer meets it, and leaves
// a column in its place. Only when every clause has been read does [Block.Rows] stack up the plan:
//
//	FROM, WHERE, GROUP BY, HAVING, windows, QUALIFY, generators, the select list, DISTINCT
//
// Above GROUP BY, a regrouping rewrites each expression to read the groups' keys.
package block

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/from"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// A Block gathers what the clauses of one SELECT ask for.
type Block struct {
	// Outputs is the select list, of which Aliases has the items that were given names.
	Outputs, Aliases scope.List
	// positions says where each output was written.
	positions []int

	b *typing.Builder
	// input is the FROM clause, and inputs its columns.
	input  from.Relation
	inputs expr.ColumnSet

	keys []expr.Expr
	// keyOutputs are the outputs that grouping sets name.
	keyOutputs []*scope.Column
	// sets holds positions in keys. It is empty without GROUP BY.
	sets         [][]int
	hasSetSyntax bool
	session      *session

	aggregates []plan.AggregateCall
	// aggregatesByColumn has positions in aggregates, by the first column that they read.
	aggregatesByColumn map[expr.ColumnID][]int
	// perGroup are the arguments before WITHIN GROUP, which must have one value in each group.
	perGroup   []expr.Expr
	groupings  []groupingCall
	windows    []*plan.Window
	generators []*generator
	// hoisted are unrepeatable outputs that something else reads, and which must be computed only once.
	hoisted []plan.Item
	// These hold the columns that stand for calls of each kind.
	aggregated, windowed, generated expr.ColumnSet
}

// New starts the block that reads a FROM clause.
func New(b *typing.Builder, input from.Relation) *Block {
	return &Block{b: b, input: input, inputs: expr.SetOf(input.Plan.Output()...)}
}

// HasInput reports whether any of the columns comes from the FROM clause.
func (k *Block) HasInput(columns expr.ColumnSet) bool { return columns.Intersects(k.inputs) }

// HasAggregate reports whether any of the columns stands for one of the block's aggregates.
func (k *Block) HasAggregate(columns expr.ColumnSet) bool { return columns.Intersects(k.aggregated) }

// HasWindow reports whether any of the columns stands for one of the block's window calls.
func (k *Block) HasWindow(columns expr.ColumnSet) bool { return columns.Intersects(k.windowed) }

// HasGenerator reports whether any of the columns comes from one of the block's generators.
func (k *Block) HasGenerator(columns expr.ColumnSet) bool { return columns.Intersects(k.generated) }

// FileName is the name of the file that a row comes from, which is empty if it comes from none.
func (k *Block) FileName() expr.Expr {
	name := from.ExposeFileName(k.b, k.input.Plan)
	if name == nil {
		return typing.Text("")
	}
	k.inputs.Add(name.ID)
	return name
}

// Clauses are the parts of a SELECT that the block has not been told of as they were read.
type Clauses struct {
	Where, Having, Qualify []expr.Expr
	Order                  *Ordering
}

// Rows stacks up the plan, short of sorting and limiting it. The keys of the ordering are changed to read the result.
func (k *Block) Rows(c Clauses) rowset.Rows {
	node := plan.Where(c.Where, k.input.Plan)
	var groups *regrouping
	if len(k.sets) > 0 || !k.aggregated.IsEmpty() || len(c.Having) > 0 {
		node, groups = k.aggregate(node)
	}
	node = groups.where(c.Having, node)
	node = k.addWindows(node, groups)
	node = k.addHoisted(node, groups)
	node = groups.where(c.Qualify, node)
	c.Order.mapValues(groups.expr)
	// As in PostgreSQL, generators that do not decide the order expand the rows that DISTINCT ON keeps.
	if !k.generated.IsEmpty() && !k.HasGenerator(rowset.Reads(slices.Concat(c.Order.DistinctOn, plan.SortValues(c.Order.Keys))...)) {
		node = k.firstOfEach(node, c.Order)
	}
	node = k.generate(node, k.generated, groups)
	for i, output := range k.Outputs.Columns {
		output.Value = groups.expr(output.Value)
		k.b.Locate(k.positions[i])
	}
	if k.b.Failed() {
		return rowset.None()
	}
	return rowset.Rows{Plan: k.arrange(node, c.Order), Columns: k.Outputs.Columns}
}
