package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// withinGroup gives WITHIN GROUP (ORDER BY ...) its meaning for an aggregate, and returns the arguments to call it with.
func (b *binder) withinGroup(name string, call *ast.Call, arguments []typing.Argument, m *modifiers) []typing.Argument {
	isPercentile := name == "percentile_cont" || name == "percentile_disc"
	if (isPercentile || name == "median") && b.IsSpark() && m.over != nil && !m.over.IsWholePartition() {
		b.Fail(sqlerr.New(sqlerr.SyntaxError, "%s cannot have a window with ORDER BY or a frame", name).
			WithHint("percentile(value, fraction) can."))
	}
	switch {
	case !call.WithinGroup && isPercentile:
		b.Failf(sqlerr.WrongObjectType, "WITHIN GROUP is required for ordered-set aggregate %s", name)
	case !call.WithinGroup:
	case name == "listagg", name == "string_agg": // It only orders their rows.
	case !isPercentile && name != "mode":
		b.Failf(sqlerr.WrongObjectType, "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP", name)
	case m.distinct:
		b.Failf(sqlerr.SyntaxError, "cannot use DISTINCT with WITHIN GROUP")
	default: // Its keys are the values to sum up.
		if m.over == nil {
			b.needOnePerGroup(typing.Values(arguments))
		}
		arguments = slices.Concat(typing.Positional(plan.SortValues(m.orderBy)...), arguments)
		m.options.Descending, m.orderBy = m.orderBy[0].Descending, nil
	}
	return arguments
}

func (b *binder) needOnePerGroup(values []expr.Expr) {
	if k := b.site().block; k != nil {
		k.NeedOnePerGroup(values)
	}
}

// hypotheticalRanks has the rank that a row would have among a group's, where $1 says whether a row of
// the group sorts before it, $2 whether that one sorts after it, and $3 is that one's keys.
var hypotheticalRanks = map[string]string{
	"rank":         "count_if($1) + 1",
	"dense_rank":   "count(DISTINCT $3) FILTER (WHERE $1) + 1",
	"percent_rank": "count_if($1) / greatest(count(*), 1)",
	"cume_dist":    "(count_if(NOT $2) + 1) / (count(*) + 1)",
}

// hypothetical is rank(values) WITHIN GROUP (ORDER BY keys) and its kin.
func (b *binder) hypothetical(callee typing.Callee, values []expr.Expr, m modifiers) expr.Expr {
	formula, keys := hypotheticalRanks[callee.Called], m.orderBy
	if formula == "" || len(values) != len(keys) || slices.Contains(values, nil) {
		return b.Failf(sqlerr.UndefinedFunction, "%s cannot take these arguments with WITHIN GROUP", callee.Called)
	}
	b.needOnePerGroup(values)
	var before, after expr.Expr = expr.False, expr.False
	for i, key := range slices.Backward(keys) {
		pair := []expr.Expr{key.Value, values[i]}
		b.Unify("WITHIN GROUP", pair)
		tied := b.Compare(expr.NotDistinct, pair[0], pair[1])
		before = expr.AnyOf(construct.Precedes(b.Builder, key, pair[0], pair[1]), expr.AllOf(tied, before))
		after = expr.AnyOf(construct.Precedes(b.Builder, key, pair[1], pair[0]), expr.AllOf(tied, after))
	}
	inner := *b
	inner.inherited = &modifiers{filter: m.filter}
	return inner.expandHere(formula, before, after, b.Apply("struct", plan.SortValues(keys)...))
}
