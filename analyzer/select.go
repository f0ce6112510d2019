package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/naming"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A block gathers what the clauses of one SELECT ask for. Each aggregate, window call and generator
// is set aside here as it is met, and leaves a column in its place. Only then is the plan stacked up.
type block struct {
	// source is the plan of FROM, and inputs its columns.
	source plan.Node
	inputs expr.ColumnSet
	// outputs is the select list, of which aliases has the items that were given names.
	outputs, aliases scope.List
	positions        []int

	keys []expr.Expr
	// keyOutputs are the outputs that grouping sets name.
	keyOutputs []*scope.Column
	// sets holds positions in keys. It is empty without GROUP BY.
	sets         [][]int
	hasSetSyntax bool
	session      *session
	// subqueries has those met so far if the block groups its rows, so that one written again can match a key.
	groups     bool
	subqueries []analyzed

	aggregates []plan.AggregateCall
	// aggregatesByColumn has positions in aggregates, by the first column that they read.
	aggregatesByColumn map[expr.ColumnID][]int
	// perGroup are the arguments before WITHIN GROUP, which must have one value in each group.
	perGroup     []expr.Expr
	groupings    []groupingCall
	namedWindows []ast.NamedWindow
	windows      []*plan.Window
	generators   []*generator
	// hoisted are unrepeatable outputs that something else reads, and which must be computed only once.
	hoisted []plan.Item
	// These hold the columns that stand for calls of each kind.
	aggregated, windowed, generated expr.ColumnSet
}

func (b *binder) selectBlock(selection *ast.Select, query *ast.Query) rows {
	return b.selectFrom(b.fromList(selection.From), selection, query)
}

// selectFrom analyzes the clauses after FROM, along with those of the query that order and limit its rows.
func (b *binder) selectFrom(input relation, selection *ast.Select, query *ast.Query) rows {
	k := &block{source: input.plan, inputs: expr.SetOf(input.plan.Output()...), namedWindows: selection.Windows}
	k.groups = len(selection.GroupBy) > 0 || selection.Distinct || len(selection.DistinctOn) > 0
	inner := b.within(input.names, k)
	inner.inherited = nil
	node := plan.Where(inner.in(whereClause).filter(selection.Where), input.plan)
	inner.checkWindowNames()
	inner.names = inner.in(groupByClause).nameTimeWindows(selection.GroupBy)
	inner.in(selectClause).selectList(selection.Items)
	inner.in(groupByClause).groupBy(selection)
	having, qualify := inner.in(havingClause).filter(selection.Having), inner.in(qualifyClause).filter(selection.Qualify)
	if reads(having...).Intersects(k.windowed) {
		b.failAt(selection.Having, sqlerr.WindowingError, "window functions are not allowed in HAVING")
	}
	order := inner.in(orderByClause).ordering(selection, query)
	if b.Failed() {
		return noRows()
	}

	var groups *regrouping
	if len(k.sets) > 0 || !k.aggregated.IsEmpty() || len(having) > 0 {
		node, groups = inner.aggregate(node)
	}
	node = where(having, node, groups)
	node = k.addWindows(node, groups, b.IsSpark())
	node = k.addHoisted(node, groups)
	node = where(qualify, node, groups)
	order.mapValues(groups.expr)
	// As in PostgreSQL, generators that do not decide the order expand the rows that DISTINCT ON keeps.
	if !k.generated.IsEmpty() && !reads(slices.Concat(order.distinctOn, sortValues(order.keys))...).Intersects(k.generated) {
		node = b.firstOfEach(node, order)
	}
	node = k.generate(node, k.generated, groups)
	for i, output := range k.outputs.Columns {
		output.Value = groups.expr(output.Value)
		b.Locate(k.positions[i])
	}
	if b.Failed() {
		return noRows()
	}
	return b.arrange(node, k.outputs.Columns, order, query)
}

func (b *binder) filter(condition ast.Expr) []expr.Expr {
	if condition == nil {
		return nil
	}
	if b.IsSpark() && b.clause == havingClause {
		condition = &ast.Cast{Position: ast.Position(condition.Pos()), Operand: condition, Type: &ast.TypeName{Name: "boolean"}}
	}
	return expr.Conjuncts(b.condition(b.clause.name, condition))
}

func where(conditions []expr.Expr, input plan.Node, groups *regrouping) plan.Node {
	conditions, _ = expr.MapAll(conditions, groups.expr)
	return plan.Where(conditions, input)
}

func (b *binder) selectList(items []ast.SelectItem) {
	k := b.block
	for _, item := range items {
		for _, column := range b.selectItem(item) {
			output := &scope.Column{Name: column.Name, Value: column.Value, Origin: column.Origin}
			k.outputs.Columns, k.positions = append(k.outputs.Columns, output), append(k.positions, item.Expr.Pos())
			if !item.Alias.IsZero() || len(item.Aliases) > 0 {
				k.aliases.Columns = append(k.aliases.Columns, output)
			}
		}
		b.Locate(item.Expr.Pos())
	}
}

func (b *binder) selectItem(item ast.SelectItem) []*scope.Column {
	var column scope.Column
	switch e := item.Expr.(type) {
	case *ast.Star:
		return b.star(e)
	case *ast.Column:
		column = *b.column(e.Name)
	case *ast.Call:
		// Spark's generators give the select list all their columns.
		if callee := b.callee(e); callee.Definition != nil && callee.Kind == function.Generator && callee.Dialect == types.Spark && !hasModifiers(e) {
			return b.aliasedOutputs(b.generatorInList(callee, e), item)
		}
	}
	if column.Value == nil {
		column.Value = b.expr(item.Expr)
	}
	if column.Name = item.Alias.In(b.Dialect); item.Alias.IsZero() {
		column.Name = b.outputName(item.Expr)
	} else if !b.IsSpark() {
		column.Name = shortened(column.Name)
	}
	return b.aliasedOutputs([]*scope.Column{&column}, ast.SelectItem{Aliases: item.Aliases})
}

func (b *binder) aliasedOutputs(columns []*scope.Column, item ast.SelectItem) []*scope.Column {
	names := item.Aliases
	if !item.Alias.IsZero() {
		names = []ast.Identifier{item.Alias}
	}
	if len(names) > 0 && len(names) != len(columns) {
		b.failAt(names[0], sqlerr.InvalidColumnReference, "%d aliases were given for %d columns", len(names), len(columns))
	}
	return b.renameColumns(columns, ast.Alias{Columns: names})
}

func (b *binder) outputName(e ast.Expr) string {
	if b.IsSpark() {
		return naming.Spark(e)
	}
	return naming.Postgres(e, func(subquery *ast.Subquery) string { return b.subqueryNames[subquery] })
}

// hoist has an output computed ahead of the others, so that those who read it see one value.
func (b *binder) hoist(output *scope.Column) {
	k := b.block
	if reads(output.Value).Intersects(k.generated) {
		return
	}
	column := b.Columns.New(output.Name, output.Value.Type())
	k.hoisted, output.Value = append(k.hoisted, plan.Item{Column: column, Value: output.Value}), column
	k.windowed.Add(column.ID) // It is ready at the same stage, so the same places may read it.
}

func (k *block) addHoisted(input plan.Node, groups *regrouping) plan.Node {
	for _, item := range k.hoisted {
		item.Value = groups.expr(item.Value)
		input = extend(input, item)
	}
	return input
}

// project computes the outputs, which it changes to columns. Open constants are left for later if they may be.
func (b *binder) project(p *projection, outputs []*scope.Column, mayStayOpen bool) {
	for i, output := range outputs {
		if _, isColumn := output.Value.(*expr.Column); mayStayOpen && !isColumn && isOpenConstant(output.Value) {
			continue
		}
		value := b.Settle(output.Value)
		// Two outputs are told apart even if they show one column, except that Spark sees no ambiguity in a repeated name.
		column, ok := value.(*expr.Column)
		if ok && p.passed.Has(column.ID) && !(b.IsSpark() && slices.ContainsFunc(outputs[:i], func(other *scope.Column) bool {
			return other.Value == value && other.Name == output.Name
		})) {
			output.Value = p.fresh(output.Name, value)
		} else {
			output.Value = p.column(output.Name, value)
		}
	}
}

func isOpenConstant(e expr.Expr) bool {
	switch e.(type) {
	case *expr.Literal, *expr.Parameter:
		return coerce.IsOpen(e.Type())
	}
	return false
}
