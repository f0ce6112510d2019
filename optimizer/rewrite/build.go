package rewrite

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
)

// One is the bigint 1.
var One = expr.NewLiteral(types.Int64, 1)

// Edit returns a copy of a node with change applied.
func Edit[T any](node *T, change func(*T)) *T {
	edited := *node
	change(&edited)
	return &edited
}

// Over returns a node that has one input, over another input.
func Over(node, input plan.Node) plan.Node {
	return plan.MapInputs(node, func(plan.Node) plan.Node { return input })
}

// Extend returns input with more columns.
func Extend(input plan.Node, items ...plan.Item) plan.Node {
	if len(items) == 0 {
		return input
	}
	return &plan.Project{Input: input, Items: append(plan.PassThrough(input.Output()), items...)}
}

// Distinct returns each combination of some of input's columns once.
func Distinct(input plan.Node, columns []*expr.Column) plan.Node {
	return &plan.Aggregate{Input: input, Keys: withoutRepeats(plan.PassThrough(columns))}
}

// IsPassThrough reports whether an item leaves a column of its input as it is.
func IsPassThrough(item plan.Item) bool {
	column, ok := item.Value.(*expr.Column)
	return ok && column.ID == item.Column.ID
}

// Computed returns the items that define new columns.
func Computed(items []plan.Item) []plan.Item {
	return slices.DeleteFunc(slices.Clone(items), IsPassThrough)
}

// Passing returns items that also pass the given columns through.
func Passing(items []plan.Item, columns []*expr.Column) []plan.Item {
	return withoutRepeats(slices.Concat(items, plan.PassThrough(columns)))
}

func withoutRepeats(items []plan.Item) []plan.Item {
	var seen expr.ColumnSet
	return slices.DeleteFunc(items, func(item plan.Item) bool {
		repeated := seen.Has(item.Column.ID)
		seen.Add(item.Column.ID)
		return repeated
	})
}

// Assign returns items that define each column by the value in the same position.
func Assign[E expr.Expr](columns []*expr.Column, values []E) []plan.Item {
	items := make([]plan.Item, len(columns))
	for i, column := range columns {
		items[i] = plan.Item{Column: column, Value: values[i]}
	}
	return items
}

// Pairwise compares each left value with the right one in the same position.
func Pairwise[L, R expr.Expr](op expr.Comparison, left []L, right []R) []expr.Expr {
	conditions := make([]expr.Expr, len(left))
	for i := range left {
		conditions[i] = expr.NewCompare(op, left[i], right[i])
	}
	return conditions
}

// Partition splits a list, in order, into what passes a test and what does not.
func Partition[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}

// IndexOf returns the position of the first expression that is written like e, or -1.
func IndexOf(list []expr.Expr, e expr.Expr) int {
	return slices.IndexFunc(list, func(other expr.Expr) bool { return expr.Same(e, other) })
}

// Mirror returns the same join with its inputs exchanged. Single and mark joins have no mirror image.
func Mirror(join *plan.Join) *plan.Join {
	kinds := [...]plan.JoinKind{
		plan.InnerJoin: plan.InnerJoin, plan.FullJoin: plan.FullJoin,
		plan.LeftJoin: plan.RightJoin, plan.RightJoin: plan.LeftJoin,
		plan.SemiJoin: plan.RightSemiJoin, plan.RightSemiJoin: plan.SemiJoin,
		plan.AntiJoin: plan.RightAntiJoin, plan.RightAntiJoin: plan.AntiJoin,
	}
	mirror := &plan.Join{Kind: kinds[join.Kind], Left: join.Right, Right: join.Left, Conditions: join.Conditions}
	for _, key := range join.Keys {
		mirror.Keys = append(mirror.Keys, plan.JoinKey{Left: key.Right, Right: key.Left, NullsMatch: key.NullsMatch})
	}
	return mirror
}

// ScanAll returns a scan of shared rows that reads each of their values as the column in the same position.
func ScanAll(id plan.SharedID, name string, columns []*expr.Column) *plan.SharedScan {
	scan := &plan.SharedScan{ID: id, Name: name, Columns: columns, Ordinals: make([]int, len(columns))}
	for i := range columns {
		scan.Ordinals[i] = i
	}
	return scan
}

// Share returns a With of some rows, whose input the caller must set, and a scan of it that can take their place.
func (c *Context) Share(name string, rows plan.Node) (*plan.With, *plan.SharedScan) {
	with := &plan.With{ID: c.NewSharedID(), Name: name, Definition: c.Clone(plan.BranchOf(rows, rows.Output()))}
	return with, ScanAll(with.ID, name, rows.Output())
}

// AsUnion returns a list of rows as a union of projections, to which joins can be attached.
func (c *Context) AsUnion(values *plan.Values) plan.Node {
	union := &plan.Union{Columns: values.Columns}
	for _, row := range values.Rows {
		columns := c.FreshAll(values.Columns)
		union.Branches = append(union.Branches, plan.BranchOf(Extend(plan.OneRow(), Assign(columns, row)...), columns))
	}
	return union
}

// InPlaceOf returns the shared query that a scan reads, with the scan's columns. If there are several
// scans, each needs a copy.
func (c *Context) InPlaceOf(scan *plan.SharedScan, definition plan.Branch, copies bool) plan.Node {
	if copies {
		definition = c.Clone(definition)
	}
	project := &plan.Project{Input: definition.Input}
	for i, column := range scan.Columns {
		project.Items = append(project.Items, plan.Item{Column: column, Value: definition.Values[scan.Ordinals[i]]})
	}
	return project
}

// Inline returns a With's input with the shared query in place of each scan of it.
func (c *Context) Inline(with *plan.With, copies bool) plan.Node {
	return plan.RewriteUp(with.Input, func(n plan.Node) plan.Node {
		if scan, ok := n.(*plan.SharedScan); ok && scan.ID == with.ID {
			return c.InPlaceOf(scan, with.Definition, copies)
		}
		return n
	})
}
