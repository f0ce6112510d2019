package lower

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// InlineShared writes a shared query out where it is read, if that is in one place, or if it only scans
// a table. Filters and joins can then be planned through it.
//
// It takes all the tables of a WITH clause together, so that a long chain of them is walked only once.
func InlineShared(c *rewrite.Context, n plan.Node) plan.Node {
	within := func(n plan.Node) plan.Node { return InlineShared(c, n) }
	var clause []*plan.With
	for with, ok := n.(*plan.With); ok; with, ok = n.(*plan.With) {
		clause, n = append(clause, rewrite.Edit(with, func(with *plan.With) { with.Definition.Input = within(with.Definition.Input) })), with.Input
	}
	body := plan.MapInputs(n, within)
	if clause == nil {
		return body
	}
	uses, inlined := chooseInlined(clause, body)
	writeOut := func(n plan.Node) plan.Node {
		if scan, ok := n.(*plan.SharedScan); ok && inlined[scan.ID] != nil {
			return c.InPlaceOf(scan, inlined[scan.ID].Definition, uses[scan.ID] > 1)
		}
		return n
	}
	for _, with := range clause {
		with.Definition.Input = plan.RewriteUp(with.Definition.Input, writeOut)
	}
	body = plan.RewriteUp(body, writeOut)
	for _, with := range slices.Backward(clause) {
		if inlined[with.ID] == nil {
			with.Input, body = body, with
		}
	}
	return body
}

// chooseInlined goes from the last table to the first, since each copy of one reads those before it again.
func chooseInlined(clause []*plan.With, body plan.Node) (uses map[plan.SharedID]int, inlined map[plan.SharedID]*plan.With) {
	uses, inlined = map[plan.SharedID]int{}, map[plan.SharedID]*plan.With{}
	addReads(uses, body, 1)
	for _, with := range slices.Backward(clause) {
		runs := uses[with.ID]
		if runs > 0 && with.Materialized || runs > 1 && !isCheap(with.Definition.Input) {
			runs = 1
		} else {
			inlined[with.ID] = with
		}
		addReads(uses, with.Definition.Input, runs)
	}
	return uses, inlined
}

// addReads is [plan.CountReads] for all shared rows at once, in a plan that runs some number of times.
func addReads(uses map[plan.SharedID]int, n plan.Node, runs int) {
	switch n := n.(type) {
	case *plan.SharedScan:
		uses[n.ID] += runs
	case *plan.Recursive:
		addReads(uses, n.Step.Input, runs)
	}
	for _, input := range n.Inputs() {
		addReads(uses, input, runs)
	}
}

// isCheap reports whether running a plan again costs about as much as reading its stored rows, and gives the same ones.
func isCheap(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Scan, *plan.SharedScan:
		return true
	case *plan.Values:
		return len(n.Rows) <= 1 && !property.IsVolatile(n)
	case *plan.Project, *plan.Filter:
		return !property.IsGuardedNode(n) && isCheap(property.MainInput(n))
	}
	return false
}

// HoistShared moves every With and Bind to the top of the plan, out of the way of other rules. Each still
// comes after those that it reads. Those in a recursive step stay, since they may differ from round to round.
func HoistShared(_ *rewrite.Context, root plan.Node) plan.Node {
	var hoisted []plan.Node
	var strip func(plan.Node) plan.Node
	strip = func(n plan.Node) plan.Node {
		switch node := n.(type) {
		case *plan.With, *plan.Bind:
			definition := strip(n.Inputs()[0])
			hoisted = append(hoisted, n.WithInputs([]plan.Node{definition, nil}))
			return strip(property.MainInput(n))
		case *plan.Recursive:
			return n.WithInputs([]plan.Node{strip(node.Anchor.Input), node.Step.Input})
		}
		return plan.MapInputs(n, strip)
	}
	root = strip(root)
	for _, n := range slices.Backward(hoisted) {
		root = n.WithInputs([]plan.Node{n.Inputs()[0], root})
	}
	return root
}
