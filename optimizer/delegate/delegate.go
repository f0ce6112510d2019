// Package delegate hands filters, aggregates and limits to the systems that tables live in.
//
// It works on the optimized plan each time that it is run, when parameters have their values and the
// source can say what its columns are now. Start reading at [ToSources].
package delegate

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Scans returns the scans of a plan that could be delegated.
func Scans(root plan.Node) (scans []*plan.Scan) {
	plan.Walk(root, func(n plan.Node) bool {
		if scan, ok := n.(*plan.Scan); ok {
			if _, ok := scan.Table.(federation.Table); ok {
				scans = append(scans, scan)
			}
		}
		return true
	})
	return scans
}

// ToSources returns a query with the same result, in which the sources of its tables do what they can.
func ToSources(run *federation.Run, query *plan.Query, functions *function.Registry) (*plan.Query, error) {
	columns := *query.Columns // Other sessions may be running the same plan.
	d := &delegator{Context: &rewrite.Context{Context: run.Scope.Context, Env: run.Scope.Env, Functions: functions, Columns: &columns},
		partners: map[*plan.Scan]federation.Partner{}}
	for _, scan := range Scans(query.Root) {
		partner, err := scan.Table.(federation.Table).Partner(run, scan)
		if err != nil {
			return nil, err
		}
		d.partners[scan] = partner
	}
	root := d.node(query.Root, expr.SetOf(query.Result...))
	return &plan.Query{Root: root, Result: query.Result, Names: query.Names, Columns: &columns}, d.Err()
}

type delegator struct {
	*rewrite.Context
	partners map[*plan.Scan]federation.Partner
}

// node rewrites n, of whose columns the nodes above read those that are needed. Only what makes
// rows fewer is worth sending: the rest runs faster here, and leaves the scan free to read in parallel.
func (d *delegator) node(n plan.Node, needed expr.ColumnSet) plan.Node {
	var sent plan.Node
	switch n := n.(type) {
	case *plan.Scan:
		sent = d.scan(n, needed)
	case *plan.Limit:
		sent = d.whole(n, needed)
	case *plan.Aggregate:
		if sent = d.whole(n, needed); sent == nil {
			sent = d.inTwoSteps(n)
		}
	}
	if sent != nil {
		return sent
	}
	below := needed.Union(expr.Columns(plan.Exprs(n)...))
	return plan.MapInputs(n, func(input plan.Node) plan.Node { return d.node(input, below) })
}

// scan sends the filters that can go, and that need none of the others as a guard.
func (d *delegator) scan(scan *plan.Scan, needed expr.ColumnSet) plan.Node {
	partner := d.partners[scan]
	if partner == nil {
		return nil
	}
	under := func(filters ...expr.Expr) *plan.Scan {
		return &plan.Scan{Table: scan.Table, Name: scan.Name, Columns: scan.Columns, Ordinals: scan.Ordinals, Filters: filters}
	}
	var sent, kept []expr.Expr
	for _, filter := range scan.Filters {
		if !expr.NeedsGuard(filter) && federation.CanRun(partner, under(filter)) {
			sent = append(sent, filter)
		} else {
			kept = append(kept, filter)
		}
	}
	needed = needed.Union(expr.Columns(kept...))
	for _, use := range scan.JoinFilters {
		needed = needed.Union(expr.SetOf(use.Column))
	}
	replaced := scanOf(partner, scan.Name, under(sent...), needed)
	replaced.Filters, replaced.JoinFilters = kept, scan.JoinFilters
	return replaced
}

// whole sends a node with all that is below it, or returns nil.
func (d *delegator) whole(n plan.Node, needed expr.ColumnSet) plan.Node {
	bottom := n
	for len(bottom.Inputs()) == 1 {
		bottom = bottom.Inputs()[0]
	}
	scan, _ := bottom.(*plan.Scan)
	if partner := d.partners[scan]; partner != nil && federation.CanRun(partner, n) {
		return scanOf(partner, scan.Name, n, needed)
	}
	return nil
}

// inTwoSteps sends the sums and counts of averages, which no two systems divide alike. It may return nil.
func (d *delegator) inTwoSteps(aggregate *plan.Aggregate) plan.Node {
	if !slices.ContainsFunc(aggregate.Calls, func(call plan.AggregateCall) bool { return call.Function.Name == "avg" }) {
		return nil
	}
	steps, ok := d.SplitCalls(aggregate.Calls)
	if !ok {
		return nil
	}
	partial := &plan.Aggregate{Input: aggregate.Input, Keys: aggregate.Keys, Calls: steps.Partial}
	sent := d.whole(partial, expr.SetOf(partial.Output()...))
	if sent == nil {
		return nil
	}
	keys := plan.PassThrough(plan.ItemColumns(aggregate.Keys))
	return &plan.Project{Input: &plan.Aggregate{Input: sent, Keys: keys, Calls: steps.Final}, Items: slices.Concat(keys, steps.Results)}
}

func scanOf(partner federation.Partner, name string, n plan.Node, needed expr.ColumnSet) *plan.Scan {
	columns := expr.Among(n.Output(), needed)
	ordinals := make([]int, len(columns))
	for i := range ordinals {
		ordinals[i] = i
	}
	return &plan.Scan{Table: partner.Table(n, columns), Name: name, Columns: columns, Ordinals: ordinals}
}
