package block

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// A generator is a call in a select list that gives any number of rows.
type generator struct {
	plan.GeneratorCall
	// Those of one level advance together. Each runs after all of a lower level.
	level  int
	placed bool
}

// AddGenerator returns the columns that a call in the select list will give.
func (k *Block) AddGenerator(call plan.GeneratorCall) []*scope.Column {
	added, read := &generator{GeneratorCall: call}, rowset.Reads(call.Args...)
	for _, known := range k.generators {
		if (!k.b.IsSpark() || call.Function.Name == "window") && known.Function.Equal(call.Function) && slices.EqualFunc(known.Args, call.Args, expr.Same) {
			return scope.Naming(known.Columns)
		}
		// Spark pairs every row of one generator with every row of the next.
		if k.b.IsSpark() || read.Intersects(expr.SetOf(known.Columns...)) {
			added.level = max(added.level, known.level+1)
		}
	}
	k.generators, k.generated = append(k.generators, added), k.generated.Union(expr.SetOf(call.Columns...))
	return scope.Naming(call.Columns)
}

// generate runs the generators that the wanted columns need and that have not run yet.
func (k *Block) generate(input plan.Node, wanted expr.ColumnSet, groups *regrouping) plan.Node {
	var levels [][]plan.GeneratorCall
	for _, g := range slices.Backward(k.generators) {
		if g.placed || !wanted.Intersects(expr.SetOf(g.Columns...)) {
			continue
		}
		g.placed, wanted = true, wanted.Union(rowset.Reads(g.Args...))
		levels = append(levels, make([][]plan.GeneratorCall, max(0, g.level+1-len(levels)))...)
		levels[g.level] = append(levels[g.level], g.GeneratorCall)
	}
	for _, calls := range levels {
		if len(calls) > 0 {
			input = groups.node(&plan.Generate{Input: input, Generators: calls})
		}
	}
	return input
}
