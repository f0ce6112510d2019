package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/from"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

func isTimeWindow(name string) bool { return name == "window" || name == "session_window" }

// nameTimeWindows lets the other clauses call a window in GROUP BY by its function's name, as in window.start.
func (b *binder) nameTimeWindows(groupBy []ast.Expr) *scope.Scope {
	names := b.names
	for _, key := range groupBy {
		if call, ok := key.(*ast.Call); ok && isTimeWindow(call.Name.Last().Lower()) {
			named := &scope.Column{Name: call.Name.Last().Lower(), Value: b.expr(call), Hidden: true}
			// It takes the place of a window of the input, which it may regroup.
			others := slices.DeleteFunc(slices.Clone(names.Columns), func(column *scope.Column) bool { return column.Name == named.Name })
			names = &scope.Scope{List: scope.List{Columns: append(others, named)}, Tables: names.Tables}
		}
	}
	return names
}

func (b *binder) sessionWindow(at, gap expr.Expr) expr.Expr {
	if at.Type().Kind != types.KindTimestamp {
		at = b.Convert(at, types.TimestampTZ)
	}
	if literal, ok := gap.(*expr.Literal); ok && gap.Type().Kind == types.KindString && !literal.IsNull() {
		gap = b.In(types.Spark).TypedLiteral(literal.Value.StringAt(0), types.Interval)
	} else if gap.Type().Kind == types.KindString {
		gap = b.In(types.Postgres).Cast(gap, types.Interval)
	}
	k, end := b.block, b.Convert(b.Apply("+", at, gap), at.Type())
	if k != nil && b.clause == groupByClause {
		k.GroupBySession(at, end, b.placeSessions)
	}
	if k == nil || k.Session(end) == nil {
		return b.Failf(sqlerr.GroupingError, "session_window must be a key of GROUP BY, and only one may be")
	}
	return k.Session(end)
}

// placeSessions leaves the node for a stream's planner, which keeps sessions open from one run to the next.
func (b *binder) placeSessions(sessions *plan.Sessions) plan.Node {
	if b.options.Incremental {
		return sessions
	}
	return b.lowerSessions(sessions)
}

// lowerSessions works out each row's session among those with the same other keys. A row starts one if it
// comes after the end of every row before it, and counting those rows numbers the sessions.
func (b *binder) lowerSessions(s *plan.Sessions) plan.Node {
	others := b.Apply("struct", append([]expr.Expr{expr.True}, s.Keys...)...)
	input := plan.Where([]expr.Expr{b.Compare(expr.Less, s.Start, s.End)}, s.Input)
	var step expr.Expr = expr.True
	for _, text := range []string{
		"$2 > max($3) OVER (PARTITION BY $1 ORDER BY $2 ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)",
		"count_if($4) OVER (PARTITION BY $1 ORDER BY $2)",
		"named_struct('start', min($2) OVER (PARTITION BY $1, $4), 'end', max($3) OVER (PARTITION BY $1, $4))",
	} {
		inner := b.selecting(from.Nameless(rowset.Rows{Plan: input}))
		step = inner.in(selectClause).expandHere(text, others, s.Start, s.End, step)
		input = inner.block.Windows()
	}
	return rowset.Extend(input, plan.Item{Column: s.Column, Value: step})
}

// LowerSessions returns the same rows by window functions.
func (a *Analyzer) LowerSessions(sessions *plan.Sessions) plan.Node {
	return a.root().lowerSessions(sessions)
}
