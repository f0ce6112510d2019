package rowset

import (
	"cmp"
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// sparkRecursionLimit is the default of spark.sql.cteRecursionLevelLimit.
const sparkRecursionLimit = 100

// A Recursion is a common table whose query reads the rows that its last round gave.
type Recursion struct {
	ID   plan.SharedID
	Name string
	// Scans counts the places that read it, and MaxRounds is zero unless the query gives a limit.
	Scans, MaxRounds int
}

// Anchor gives the first term of a recursive union the types that all rounds will have. It drops the limits
// that our types put on a PostgreSQL numeric or string, since later rounds may exceed them.
func Anchor(b *typing.Builder, first Rows) Rows {
	values, _ := expr.MapAll(scope.Values(first.Columns), func(value expr.Expr) expr.Expr {
		value = b.Settle(value)
		if t := value.Type(); !b.IsSpark() && t.Scale <= types.Numeric.Scale {
			return b.Convert(value, coerce.Unlimited(t))
		}
		return value
	})
	return Showing(b, first, values)
}

// Union returns the rows of all rounds.
func (r Recursion) Union(b *typing.Builder, union *ast.SetOperation, anchor, step Rows) Rows {
	if !haveSameWidth(b, union, []Rows{anchor, step}) {
		return None()
	}
	r.checkTerm(b, step.Plan)
	columns, values := make([]*expr.Column, len(step.Columns)), scope.Values(step.Columns)
	for i, column := range anchor.Columns {
		t := column.Value.Type()
		if common, ok := b.Common(t, values[i].Type()); !ok || common.Kind != t.Kind {
			b.Fail(sqlerr.New(sqlerr.DatatypeMismatch, "recursive query %q column %d has type %s in non-recursive term but type %s overall",
				r.Name, i+1, b.NameOf(t), b.NameOf(values[i].Type())).WithHint("Cast the output of the non-recursive term to the correct type."))
		}
		columns[i], values[i] = b.Columns.New(column.Name, t), b.Convert(values[i], t)
	}
	if b.IsSpark() {
		r.MaxRounds = cmp.Or(r.MaxRounds, sparkRecursionLimit)
	}
	return Of(&plan.Recursive{
		ID: r.ID, Name: r.Name, Columns: columns, Distinct: !union.All, MaxRounds: r.MaxRounds, Anchor: anchor.Branch(), Step: branch(b, step, values),
	})
}

// checkTerm refuses a term whose rows for all rounds together are not those for each round in turn.
func (r Recursion) checkTerm(b *typing.Builder, term plan.Node) {
	var readsItself func(plan.Node) bool
	misplaced := ""
	readsItself = func(n plan.Node) bool {
		if scan, ok := n.(*plan.SharedScan); ok {
			return scan.ID == r.ID
		}
		side := slices.IndexFunc(n.Inputs(), readsItself)
		if side >= 0 {
			misplaced = cmp.Or(misplaced, barrier(n, side))
		}
		return side >= 0
	}
	switch found := readsItself(term); {
	case r.Scans > 1 && !b.IsSpark():
		misplaced = "more than once"
	case !found:
		misplaced = "within a subquery"
	}
	if misplaced != "" {
		b.Failf(sqlerr.InvalidRecursion, "recursive reference to query %q must not appear %s", r.Name, misplaced)
	}
}

// barrier says why a recursive reference cannot be below one input of a node, or is empty if it can.
func barrier(n plan.Node, side int) string {
	switch n := n.(type) {
	case *plan.Aggregate:
		if len(n.Calls) > 0 {
			return "below an aggregate function"
		}
	case *plan.SetOperation:
		if n.All || n.Except && side == 1 {
			return "within INTERSECT or EXCEPT"
		}
	case *plan.Join:
		if n.Kind == plan.FullJoin || n.Kind == plan.RightJoin && side == 0 || (n.Kind == plan.LeftJoin || n.Kind == plan.AntiJoin) && side == 1 {
			return "within an outer join"
		}
	}
	return ""
}
