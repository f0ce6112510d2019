package printer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

func (w *writer) join(dialect Relational, n *plan.Join) block {
	kind, left, right := n.Kind, w.input(n.Left), w.input(n.Right)
	if n.Lateral {
		w.fail(Cannot("a lateral join"))
	}
	switch kind {
	case plan.RightSemiJoin:
		kind, left, right = plan.SemiJoin, right, left
	case plan.RightAntiJoin:
		kind, left, right = plan.AntiJoin, right, left
	case plan.InnerJoin, plan.RightJoin, plan.FullJoin:
		left.order = orderForLimit(left)
	}
	right.order = orderForLimit(right)
	left, right = w.bare(left), w.wrap(right)
	both := block{values: maps.Clone(left.values)}
	maps.Copy(both.values, right.values)
	keys := w.values(both, equalities(n.Keys, kind != plan.InnerJoin && slices.ContainsFunc(n.Conditions, expr.NeedsGuard)))
	on := slices.Clone(keys)
	for i, condition := range w.conditions(both, n.Conditions) {
		switch {
		case !expr.NeedsGuard(n.Conditions[i]):
			on = append(on, condition)
		case kind == plan.InnerJoin:
			left.where = append(left.where, dialect.Pinned(condition))
		default:
			on = append(on, guarded(keys, condition))
		}
	}
	switch kind {
	case plan.MarkJoin:
		left = left.with(n.Mark, w.mark(n, both, right.from, on))
		left.computed = true
		return left
	case plan.SingleJoin:
		return w.single(n, left, right, on)
	case plan.InnerJoin, plan.RightJoin, plan.FullJoin:
		left.values, left.order = both.values, nil
	case plan.LeftJoin:
		left.values = both.values
	}
	left.from += " " + dialect.Join(kind) + " " + right.from + " ON " + cmp.Or(strings.Join(on, " AND "), "TRUE")
	return left
}

func orderForLimit(b block) []orderKey {
	if b.limit == "" {
		return nil
	}
	return b.order
}

// equalities avoids = between keys that guard a condition. From that an engine would infer that either key
// can stand for the other, and so run the condition on one side alone.
func equalities(keys []plan.JoinKey, areGuards bool) (conditions []expr.Expr) {
	for _, key := range keys {
		notDistinct := expr.NewCompare(expr.NotDistinct, key.Left, key.Right)
		switch {
		case key.NullsMatch:
			conditions = append(conditions, notDistinct)
		case areGuards:
			conditions = append(conditions, notDistinct, &expr.Not{Input: &expr.IsNull{Input: key.Left}})
		default:
			conditions = append(conditions, expr.NewCompare(expr.Equal, key.Left, key.Right))
		}
	}
	return conditions
}

// single reads each right column by a scalar subquery, which fails as the join does when there are two matches.
func (w *writer) single(n *plan.Join, left, right block, on []string) block {
	for _, column := range n.Right.Output() {
		left = left.with(column, "(SELECT "+right.values[column.ID]+" FROM "+right.from+clause(" WHERE ", strings.Join(on, " AND "))+")")
	}
	left.computed = true
	return left
}

// mark writes a mark join by EXISTS alone, since engines disagree on when IN (SELECT ...) is NULL.
func (w *writer) mark(n *plan.Join, both block, from string, on []string) string {
	exists := func(more ...expr.Expr) string {
		where := strings.Join(slices.Concat(on, w.values(both, more)), " AND ")
		return "(EXISTS (SELECT 1 FROM " + from + clause(" WHERE ", where) + "))"
	}
	if n.MarkTest == nil {
		return exists()
	}
	unknown := exists(&expr.IsNull{Input: n.MarkTest})
	// A comparison is NULL when either side is. Asked apart, neither question needs every pair of rows.
	if test, ok := n.MarkTest.(*expr.Compare); ok && test.Op < expr.NotDistinct {
		outer, inner := test.Left, test.Right
		rightColumns := expr.SetOf(n.Right.Output()...)
		if expr.Columns(outer).Intersects(rightColumns) {
			outer, inner = inner, outer
		}
		if !expr.Columns(outer).Intersects(rightColumns) {
			unknown = exists(&expr.IsNull{Input: inner}) + " OR " + w.isNull(both, outer) + " AND " + exists()
		}
	}
	return "(CASE WHEN " + exists(n.MarkTest) + " THEN TRUE WHEN " + unknown + " THEN NULL ELSE FALSE END)"
}
