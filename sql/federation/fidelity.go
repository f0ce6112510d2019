package federation

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// CanRun reports whether a partner's source gives the same rows as we do for a node and those below it.
func CanRun(partner Partner, n plan.Node) bool {
	return fidelities{}.add(partner, n) && partner.Accepts(n)
}

// fidelities has that of each column of a chain of nodes.
type fidelities map[expr.ColumnID]Fidelity

// add reports whether a node and those below it use each column only as far as the source treats it as we do.
func (f fidelities) add(partner Partner, n plan.Node) bool {
	if inputs := n.Inputs(); len(inputs) > 0 && !f.add(partner, inputs[0]) {
		return false
	}
	switch n := n.(type) {
	case *plan.Scan:
		for _, column := range n.Columns {
			f[column.ID] = partner.Fidelity(column)
		}
		return f.of(n.Filters...) >= Comparable
	case *plan.Filter:
		return f.of(n.Conditions...) >= Comparable
	case *plan.Project:
		return f.define(n.Items, Comparable, true)
	case *plan.Sort:
		return f.of(plan.Exprs(n)...) >= Sortable
	case *plan.Aggregate:
		return f.define(n.Keys, Groupable, false) && !slices.ContainsFunc(n.Calls, func(call plan.AggregateCall) bool { return !f.addCall(call) })
	}
	_, isLimit := n.(*plan.Limit)
	return isLimit
}

// define adds items that need some fidelity. Those that only pass a column through may be exempt.
func (f fidelities) define(items []plan.Item, least Fidelity, exemptsPassed bool) bool {
	for _, item := range items {
		fidelity := f.of(item.Value)
		if fidelity < least && (!exemptsPassed || !expr.Same(item.Value, item.Column)) {
			return false
		}
		f[item.Column.ID] = fidelity
	}
	return true
}

func (f fidelities) addCall(call plan.AggregateCall) bool {
	f[call.Column.ID] = Groupable
	least := Groupable
	if call.Function.Name == "count" && !call.Distinct {
		least = Comparable
	}
	return f.of(call.Args...) >= least && (call.Filter == nil || f.of(call.Filter) >= Comparable)
}

// of returns the least fidelity in some expressions.
func (f fidelities) of(list ...expr.Expr) Fidelity {
	least := Groupable
	for _, e := range list {
		switch e := e.(type) {
		case *expr.Column:
			least = min(least, f[e.ID])
		case *expr.IsNull:
			if _, isColumn := e.Input.(*expr.Column); !isColumn {
				least = min(least, f.of(e.Input))
			}
		default:
			least = min(least, f.of(e.Children()...))
		}
		if e.Type().IsFloat() {
			least = min(least, Sortable)
		}
	}
	return least
}
