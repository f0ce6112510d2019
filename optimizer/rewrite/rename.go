package rewrite

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// A Substitution says what to write in place of some columns.
type Substitution map[expr.ColumnID]expr.Expr

// Definitions returns the substitution that writes out the columns that items define.
func Definitions(items []plan.Item) Substitution {
	s := Substitution{}
	for _, item := range items {
		if !IsPassThrough(item) {
			s[item.Column.ID] = item.Value
		}
	}
	return s
}

// Apply substitutes in one expression.
func (s Substitution) Apply(e expr.Expr) expr.Expr { return expr.Substitute(e, s) }

// ApplyAll substitutes in each expression.
func (s Substitution) ApplyAll(list []expr.Expr) []expr.Expr {
	list, _ = expr.MapAll(list, s.Apply)
	return list
}

// Column returns a column's new name, under a substitution of columns for columns.
func (s Substitution) Column(column *expr.Column) *expr.Column {
	if renamed, ok := s[column.ID].(*expr.Column); ok {
		return renamed
	}
	return column
}

// Rename substitutes columns for columns in one node. What passed through it does so under its new name.
func (s Substitution) Rename(n plan.Node) plan.Node {
	if len(s) == 0 {
		return n
	}
	renamed := plan.MapExprs(n, s.Apply)
	if renamed == n {
		return n
	}
	// The node is a private copy, so it may still be changed.
	switch copied := renamed.(type) {
	case *plan.Project:
		copied.Items = keepPassing(n.(*plan.Project).Items, copied.Items)
	case *plan.Aggregate:
		copied.Keys = keepPassing(n.(*plan.Aggregate).Keys, copied.Keys)
	}
	return renamed
}

func keepPassing(before, after []plan.Item) []plan.Item {
	for i, item := range before {
		if IsPassThrough(item) {
			after[i].Column = after[i].Value.(*expr.Column)
		}
	}
	return withoutRepeats(after)
}

// Clone returns a copy of a branch that can stand in the same plan as the original:
// it defines columns, shared rows and parameters of its own.
func (c *Context) Clone(branch plan.Branch) plan.Branch {
	columns, shared, parameters := Substitution{}, map[plan.SharedID]plan.SharedID{}, map[int]*expr.Parameter{}
	renewColumn := func(column *expr.Column) *expr.Column {
		columns[column.ID] = c.Fresh(column)
		return columns.Column(column)
	}
	renewParameter := func(e expr.Expr) expr.Expr {
		if parameter, ok := e.(*expr.Parameter); ok && parameters[parameter.Index] != nil {
			return parameters[parameter.Index]
		}
		return e
	}
	var clone func(plan.Node) plan.Node
	clone = func(n plan.Node) plan.Node {
		n = plan.MapInputs(c.renewShared(n, shared, parameters), clone)
		n = plan.MapExprs(n, func(e expr.Expr) expr.Expr {
			return expr.RewriteUp(e, func(e expr.Expr) expr.Expr { return MapSubquery(renewParameter(e), clone) })
		})
		// A scan's filters read the scan's own columns, so those are renewed first.
		return columns.Rename(MapDefined(n, renewColumn))
	}
	input := clone(branch.Input)
	return plan.Branch{Input: input, Values: columns.ApplyAll(branch.Values)}
}

func (c *Context) renewShared(n plan.Node, shared map[plan.SharedID]plan.SharedID, parameters map[int]*expr.Parameter) plan.Node {
	switch n := n.(type) {
	case *plan.With:
		shared[n.ID] = c.NewSharedID()
		return Edit(n, func(with *plan.With) { with.ID = shared[n.ID] })
	case *plan.Recursive:
		shared[n.ID] = c.NewSharedID()
		return Edit(n, func(recursive *plan.Recursive) { recursive.ID = shared[n.ID] })
	case *plan.SharedScan:
		if id, ok := shared[n.ID]; ok {
			return Edit(n, func(scan *plan.SharedScan) { scan.ID = id })
		}
	case *plan.Bind:
		parameters[n.Parameter.Index] = c.NewParameter(n.Parameter, n.Parameter.CanFail)
		return Edit(n, func(bind *plan.Bind) { bind.Parameter = parameters[n.Parameter.Index] })
	}
	return n
}

// MapDefined returns a copy of n with change applied to each column that n itself defines.
func MapDefined(n plan.Node, change func(*expr.Column) *expr.Column) plan.Node {
	one := func(place **expr.Column) {
		if *place != nil {
			*place = change(*place)
		}
	}
	item := func(item *plan.Item) {
		if !IsPassThrough(*item) {
			one(&item.Column)
		}
	}
	switch n := n.(type) {
	case *plan.Scan:
		return Edit(n, func(n *plan.Scan) { editEach(&n.Columns, one) })
	case *plan.SharedScan:
		return Edit(n, func(n *plan.SharedScan) { editEach(&n.Columns, one) })
	case *plan.Values:
		return Edit(n, func(n *plan.Values) { editEach(&n.Columns, one) })
	case *plan.Union:
		return Edit(n, func(n *plan.Union) { editEach(&n.Columns, one) })
	case *plan.SetOperation:
		return Edit(n, func(n *plan.SetOperation) { editEach(&n.Columns, one) })
	case *plan.Recursive:
		return Edit(n, func(n *plan.Recursive) { editEach(&n.Columns, one) })
	case *plan.Project:
		return Edit(n, func(n *plan.Project) { editEach(&n.Items, item) })
	case *plan.Sessions:
		return Edit(n, func(n *plan.Sessions) { one(&n.Column) })
	case *plan.Join:
		return Edit(n, func(n *plan.Join) { one(&n.Mark) })
	case *plan.Window:
		return Edit(n, func(n *plan.Window) { editEach(&n.Calls, func(call *plan.WindowCall) { one(&call.Column) }) })
	case *plan.Aggregate:
		return Edit(n, func(n *plan.Aggregate) {
			editEach(&n.Keys, item)
			editEach(&n.Calls, func(call *plan.AggregateCall) { one(&call.Column) })
			one(&n.SetNumber)
		})
	case *plan.Script:
		return Edit(n, func(n *plan.Script) { one(&n.Column) })
	case *plan.Generate:
		return Edit(n, func(n *plan.Generate) {
			editEach(&n.Generators, func(call *plan.GeneratorCall) { editEach(&call.Columns, one) })
			one(&n.Ordinality)
		})
	}
	return n
}

func editEach[T any](list *[]T, change func(*T)) {
	*list = slices.Clone(*list)
	for i := range *list {
		change(&(*list)[i])
	}
}

// Everywhere applies a rule to every node, inputs first, in subqueries too.
func Everywhere(root plan.Node, rule func(plan.Node) plan.Node) plan.Node {
	enter := func(e expr.Expr) expr.Expr {
		return MapSubquery(e, func(inner plan.Node) plan.Node { return Everywhere(inner, rule) })
	}
	return plan.RewriteUp(root, func(n plan.Node) plan.Node {
		return rule(plan.MapExprs(n, func(e expr.Expr) expr.Expr { return expr.RewriteUp(e, enter) }))
	})
}

// MapSubquery returns e with change applied to its plan, if e is a subquery.
func MapSubquery(e expr.Expr, change func(plan.Node) plan.Node) expr.Expr {
	if subquery, ok := e.(*plan.Subquery); ok {
		if changed := change(subquery.Plan); changed != subquery.Plan {
			return &plan.Subquery{Kind: subquery.Kind, Plan: changed, Value: subquery.Value}
		}
	}
	return e
}
