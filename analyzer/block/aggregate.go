package block

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// AddAggregate returns the column that will have the value of a call, which reads the given columns.
// If it may share, that is the column of any call like it.
func (k *Block) AddAggregate(call plan.AggregateCall, read expr.ColumnSet, mayShare bool) *expr.Column {
	var first expr.ColumnID
	for first = range read.All() {
		break
	}
	for _, i := range k.aggregatesByColumn[first] {
		if known := k.aggregates[i]; mayShare && known.SameAs(call) {
			return known.Column
		}
	}
	if k.aggregatesByColumn == nil {
		k.aggregatesByColumn = map[expr.ColumnID][]int{}
	}
	call.Column = k.b.Columns.New(call.Function.Name, call.Function.Result)
	k.aggregatesByColumn[first] = append(k.aggregatesByColumn[first], len(k.aggregates))
	k.aggregates = append(k.aggregates, call)
	k.aggregated.Add(call.Column.ID)
	return call.Column
}

// NeedOnePerGroup has the block check that some values read nothing but its keys.
func (k *Block) NeedOnePerGroup(values []expr.Expr) { k.perGroup = append(k.perGroup, values...) }

// Aggregated returns the columns that the block's aggregates read.
func (k *Block) Aggregated() expr.ColumnSet {
	return rowset.Reads(plan.Exprs(&plan.Aggregate{Calls: k.aggregates})...)
}

// Groups is [Block.Rows] for a block that has nothing but keys and aggregates, and shows the given columns.
func (k *Block) Groups(columns []*scope.Column) rowset.Rows {
	node, groups := k.aggregate(k.input.Plan)
	values, _ := expr.MapAll(scope.Values(columns), groups.expr)
	return rowset.Showing(k.b, rowset.Rows{Plan: node, Columns: columns}, values)
}

// aggregate groups the block's input, and returns how to read the result.
func (k *Block) aggregate(input plan.Node) (plan.Node, *regrouping) {
	input = k.generate(input, rowset.Reads(k.keys...), nil)
	if k.session != nil {
		input = k.addSessions(input)
	}
	node := &plan.Aggregate{Input: input, Calls: k.aggregates}
	p := rowset.Project(k.b, input)
	keyColumn := p.Column
	if len(k.sets) > 1 || len(k.sets) == 1 && len(k.sets[0]) < len(k.keys) {
		// A key that a set leaves out is NULL, so it is no longer the column of the input.
		node.Sets, node.SetNumber, keyColumn = k.sets, k.b.Columns.New("set", types.Int32), p.Fresh
	}
	var written []plan.Item
	for _, key := range k.keys {
		written = append(written, plan.Item{Column: keyColumn(nameOf(key), typing.SortMaps(key)), Value: key})
	}
	node.Keys = p.Items()
	var g *regrouping
	g = k.newRegrouping(input, written, func(column *expr.Column) expr.Expr {
		if !k.dependsOnKeys(column) {
			return k.ungrouped(column)
		}
		// It has one value in each group, so grouping by it too changes nothing.
		for i := range node.Sets {
			node.Sets[i] = append(slices.Clip(node.Sets[i]), len(node.Keys))
		}
		g.byColumn[column.ID] = keyColumn(column.Name, column)
		node.Keys = p.Items()
		return g.byColumn[column.ID]
	})
	for _, argument := range k.perGroup {
		if argument != nil && g.expr(argument) != argument && node.Sets != nil {
			k.b.Fail(sqlerr.Unsupported("a key of a grouping set as an argument before WITHIN GROUP"))
		}
	}
	for _, call := range k.groupings {
		g.byColumn[call.column.ID] = k.groupingValue(call, node)
	}
	if k.b.IsSpark() && slices.ContainsFunc(node.Sets, func(set []int) bool { return len(set) == 0 }) {
		return k.withoutEmptyGroups(node), g
	}
	return node, g
}

// dependsOnKeys reports whether every grouping set has the primary key of the column's table.
func (k *Block) dependsOnKeys(column *expr.Column) bool {
	isMissing := func(part *scope.Column) bool {
		position := k.findKey(part.Value)
		return position < 0 || slices.ContainsFunc(k.sets, func(set []int) bool { return !slices.Contains(set, position) })
	}
	return slices.ContainsFunc(k.input.Names.Tables, func(table *scope.Table) bool {
		return len(table.PrimaryKey) > 0 && slices.Contains(scope.Values(table.Columns), expr.Expr(column)) && !slices.ContainsFunc(table.PrimaryKey, isMissing)
	})
}

func (k *Block) ungrouped(column *expr.Column) expr.Expr {
	name := column.Name
	if i := slices.Index(scope.Values(k.input.Names.Columns), expr.Expr(column)); i >= 0 {
		name = k.input.Names.Columns[i].Name
	}
	return k.b.Failf(sqlerr.GroupingError, "column %q must appear in the GROUP BY clause or be used in an aggregate function", name)
}

// withoutEmptyGroups drops the grand total of no rows, which Spark's grouping sets do not give.
func (k *Block) withoutEmptyGroups(node *plan.Aggregate) plan.Node {
	count, _ := k.b.BindBuiltin("count")
	if count == nil {
		return node
	}
	some := k.b.Compare(expr.Greater, k.AddAggregate(plan.AggregateCall{Function: count}, nil, true), typing.Integer(0))
	node.Calls = k.aggregates
	return plan.Where([]expr.Expr{some}, node)
}

func nameOf(e expr.Expr) string {
	if column, ok := e.(*expr.Column); ok {
		return column.Name
	}
	return "key"
}
