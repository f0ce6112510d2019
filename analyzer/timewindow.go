package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A session is a call to session_window, and the column that will have each row's session.
type session struct {
	column *expr.Column
	// start is the row's time, and end that plus the gap.
	start, end expr.Expr
}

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
	k, end := b.block, b.Convert(b.apply("+", at, gap), at.Type())
	if k != nil && k.session != nil && expr.Same(k.session.end, end) {
		return k.session.column
	}
	if k == nil || k.session != nil || b.clause != groupByClause {
		return b.Failf(sqlerr.GroupingError, "session_window must be a key of GROUP BY, and only one may be")
	}
	bounds := types.Struct(types.Field{Name: "start", Type: at.Type()}, types.Field{Name: "end", Type: at.Type()})
	k.session = &session{b.Columns.New("session_window", bounds), at, end}
	return k.session.column
}

func (b *binder) addSessions(input plan.Node) plan.Node {
	s := b.block.session
	others := slices.DeleteFunc(slices.Clone(b.block.keys), func(key expr.Expr) bool { return key == s.column })
	sessions := &plan.Sessions{Input: input, Keys: others, Start: s.start, End: s.end, Column: s.column}
	if b.options.Incremental {
		return sessions
	}
	return b.lowerSessions(sessions)
}

// lowerSessions works out each row's session among those with the same other keys. A row starts one if it
// comes after the end of every row before it, and counting those rows numbers the sessions.
func (b *binder) lowerSessions(s *plan.Sessions) plan.Node {
	others := b.apply("struct", append([]expr.Expr{expr.True}, s.Keys...)...)
	input := plan.Where([]expr.Expr{b.Compare(expr.Less, s.Start, s.End)}, s.Input)
	var step expr.Expr = expr.True
	for _, text := range []string{
		"$2 > max($3) OVER (PARTITION BY $1 ORDER BY $2 ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)",
		"count_if($4) OVER (PARTITION BY $1 ORDER BY $2)",
		"named_struct('start', min($2) OVER (PARTITION BY $1, $4), 'end', max($3) OVER (PARTITION BY $1, $4))",
	} {
		k := &block{}
		step = b.within(&scope.Scope{}, k).in(selectClause).expand(text, others, s.Start, s.End, step)
		input = k.addWindows(input, nil, false)
	}
	return extend(input, plan.Item{Column: s.Column, Value: step})
}
