// Package pushdown moves work towards the scans, so that fewer rows and columns travel up the plan.
//
// No rule lets an expression that needs a guard (see [expr.NeedsGuard]) see a row that the query
// as written keeps from it.
package pushdown

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Filters moves conditions one node down. It is applied from the top, so they go as far as they can.
func Filters(_ *rewrite.Context, n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Join:
		return filterJoin(n, nil, n)
	case *plan.Filter:
		return filterBelow(n)
	}
	return n
}

func filterBelow(filter *plan.Filter) plan.Node {
	switch input := filter.Input.(type) {
	case *plan.Filter:
		return filterBelow(&plan.Filter{Input: input.Input, Conditions: slices.Concat(input.Conditions, filter.Conditions)})
	case *plan.Join:
		return filterJoin(filter, filter.Conditions, input)
	case *plan.Scan:
		return move(filter, anyCondition, func(early []expr.Expr) plan.Node {
			return rewrite.Edit(input, func(scan *plan.Scan) { scan.Filters = slices.Concat(scan.Filters, early) })
		})
	case *plan.Project:
		return filterBelowItems(filter, input.Items, anyCondition)
	case *plan.Aggregate:
		// A condition on the keys keeps or drops whole groups. Without keys there is a row even for no input.
		if len(input.Keys) > 0 {
			return filterBelowItems(filter, input.Keys, treatsEqualsAlike)
		}
	case *plan.Union:
		return move(filter, anyCondition, func(early []expr.Expr) plan.Node { return filterBranches(early, input) })
	case *plan.Window:
		partition := partitionColumns(input)
		return moveUnchanged(filter, func(e expr.Expr) bool { return readsOnly(e, partition) && treatsEqualsAlike(e) })
	case *plan.Generate:
		available := property.Output(input.Input)
		return moveUnchanged(filter, func(e expr.Expr) bool { return readsOnly(e, available) && !expr.NeedsGuard(e) })
	case *plan.Sort, *plan.With, *plan.Bind:
		return moveUnchanged(filter, anyCondition)
	}
	return filter
}

func anyCondition(expr.Expr) bool { return true }

// treatsEqualsAlike is false of extract(day FROM span) = 30, which would split the group of 1 month and 30 days.
func treatsEqualsAlike(e expr.Expr) bool { return !property.TellsEqualsApart(e, expr.Columns(e)) }

func readsOnly(e expr.Expr, columns expr.ColumnSet) bool { return expr.Columns(e).SubsetOf(columns) }

// move replaces a filter's input with what place makes of the conditions that may go below it.
func move(filter *plan.Filter, fits func(expr.Expr) bool, place func(early []expr.Expr) plan.Node) plan.Node {
	early, late := split(filter.Conditions, fits)
	if len(early) == 0 {
		return filter
	}
	return plan.Where(late, place(early))
}

// split returns the conditions that fit somewhere earlier and may overtake those that do not.
func split(conditions []expr.Expr, fits func(expr.Expr) bool) (early, late []expr.Expr) {
	var tested expr.ColumnSet
	for _, condition := range conditions {
		guarded := len(late) > 0 && expr.CanFail(condition) &&
			(expr.NeedsGuard(condition) || expr.Columns(condition).Intersects(tested))
		if !guarded && expr.IsDeterministic(condition) && fits(condition) {
			early = append(early, condition)
		} else {
			late, tested = append(late, condition), tested.Union(expr.Columns(condition))
		}
	}
	return early, late
}

func moveUnchanged(filter *plan.Filter, fits func(expr.Expr) bool) plan.Node {
	return move(filter, fits, func(early []expr.Expr) plan.Node { return filterMainInput(early, filter.Input) })
}

func filterMainInput(conditions []expr.Expr, n plan.Node) plan.Node {
	inputs := slices.Clone(n.Inputs())
	inputs[len(inputs)-1] = plan.Where(conditions, property.MainInput(n))
	return n.WithInputs(inputs)
}

// maxGrowth is how many nodes a condition may gain when columns are written out. Without a limit, nested
// projections that each read a column twice would double it at every level.
const maxGrowth = 200

func filterBelowItems(filter *plan.Filter, items []plan.Item, mayMove func(expr.Expr) bool) plan.Node {
	defined, definitions := expr.SetOf(plan.ItemColumns(items)...), rewrite.Definitions(items)
	fits := func(condition expr.Expr) bool {
		written := definitions.Apply(condition)
		return readsOnly(condition, defined) && mayMove(condition) && expr.IsDeterministic(written) && size(written) <= size(condition)+maxGrowth
	}
	return move(filter, fits, func(early []expr.Expr) plan.Node { return filterMainInput(definitions.ApplyAll(early), filter.Input) })
}

func size(e expr.Expr) (nodes int) {
	expr.Walk(e, func(expr.Expr) bool {
		nodes++
		return true
	})
	return nodes
}

func filterBranches(conditions []expr.Expr, union *plan.Union) plan.Node {
	inputs := make([]plan.Node, len(union.Branches))
	for i, branch := range union.Branches {
		inputs[i] = plan.Where(rewrite.Definitions(rewrite.Assign(union.Columns, branch.Values)).ApplyAll(conditions), branch.Input)
	}
	return union.WithInputs(inputs)
}

// partitionColumns returns the columns on which a condition keeps or drops whole partitions.
func partitionColumns(window *plan.Window) (columns expr.ColumnSet) {
	for _, key := range window.PartitionBy {
		if column, ok := key.(*expr.Column); ok {
			columns.Add(column.ID)
		}
	}
	return columns
}
