package execution

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/generate"
	"github.com/emberhouse/emberhouse/execution/grouping"
	"github.com/emberhouse/emberhouse/execution/ordering"
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/scan"
	"github.com/emberhouse/emberhouse/execution/script"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// stream returns a node's rows, with exactly the wanted columns.
func (e *executor) stream(node plan.Node, wanted []*expr.Column) pipeline.Stream {
	return e.measured(node, e.unmeasured(node, wanted))
}

func (e *executor) measured(node plan.Node, stream pipeline.Stream) pipeline.Stream {
	if e.options.Profile == nil {
		return stream
	}
	return func(sink pipeline.Sink) error {
		if e.options.Profile[node] == nil {
			e.options.Profile[node] = &plan.Measurement{}
		}
		return e.runner.Measure(stream, e.options.Profile[node])(sink)
	}
}

func (e *executor) unmeasured(node plan.Node, wanted []*expr.Column) pipeline.Stream {
	switch node := node.(type) {
	case *plan.Scan:
		return e.scan(node, wanted)
	case *plan.Values:
		return e.values(node, wanted)
	case *plan.Filter:
		columns := slices.Concat(wanted, expr.Among(node.Input.Output(), expr.Columns(node.Conditions...).Minus(expr.SetOf(wanted...))))
		return e.stream(node.Input, columns).Through(pipeline.Filter(columns, node.Conditions, len(wanted)))
	case *plan.Project:
		return e.computed(node.Input, pick(node.Output(), wanted, func(i int) expr.Expr { return node.Items[i].Value }))
	case *plan.Generate:
		return e.generate(node, wanted)
	case *plan.Script:
		lines := e.computed(node.Input, []expr.Expr{node.Line})
		return script.Stream(e.runner, node.Command, lines).Through(pipeline.Pick(make([]int, len(wanted))))
	case *plan.Join:
		return e.join(node, wanted)
	case *plan.Aggregate:
		return e.aggregate(node, wanted, &ordering.AllRows)
	case *plan.Window:
		return e.window(node, wanted)
	case *plan.Sort:
		return e.sort(node, wanted, &ordering.AllRows, nil)
	case *plan.Limit:
		return e.limit(node, wanted)
	case *plan.Union:
		return e.union(node, wanted)
	case *plan.With:
		return e.with(node, wanted)
	case *plan.SharedScan:
		return e.sharedScan(node, wanted)
	case *plan.Recursive:
		return e.recursive(node, wanted)
	case *plan.Bind:
		return e.bind(node, wanted)
	}
	return func(pipeline.Sink) error { return sqlerr.Internal("cannot run a %T", node) }
}

// usedBy returns the columns that a node's expressions read, and those wanted of it.
func usedBy(node plan.Node, wanted []*expr.Column) expr.ColumnSet {
	return expr.Columns(plan.Exprs(node)...).Union(expr.SetOf(wanted...))
}

// input returns the stream of a node's only input, and its columns.
func (e *executor) input(node plan.Node, wanted []*expr.Column) ([]*expr.Column, pipeline.Stream) {
	input := node.Inputs()[0]
	columns := expr.Among(input.Output(), usedBy(node, wanted))
	return columns, e.stream(input, columns)
}

// pick returns, for each wanted column, what at gives for its position among the available ones.
func pick[T any](available, wanted []*expr.Column, at func(position int) T) []T {
	picked := make([]T, len(wanted))
	for i, position := range pipeline.Positions(wanted, available) {
		picked[i] = at(position)
	}
	return picked
}

// computed returns the values of some expressions on a node's rows.
func (e *executor) computed(input plan.Node, values []expr.Expr) pipeline.Stream {
	var plain []*expr.Column
	for _, value := range values {
		if column, ok := value.(*expr.Column); ok {
			plain = append(plain, column)
		}
	}
	columns := expr.Among(input.Output(), expr.Columns(values...))
	if len(plain) == len(values) && len(columns) == len(values) {
		return e.stream(input, plain)
	}
	return e.stream(input, columns).Through(pipeline.Project(columns, values))
}

func (e *executor) scan(node *plan.Scan, wanted []*expr.Column) pipeline.Stream {
	return func(sink pipeline.Sink) error {
		return scan.Scan{Node: node, Wanted: wanted, UseCache: e.options.UseCache, Hints: e.hints, Cutoff: e.cutoffs[node]}.Run(e.runner, sink)
	}
}

// aggregate may give no more groups than keep reaches when the stream runs.
func (e *executor) aggregate(node *plan.Aggregate, wanted []*expr.Column, keep *ordering.Range) pipeline.Stream {
	operands := expr.Among(node.Input.Output(), usedBy(&plan.Aggregate{Calls: node.Calls}, nil))
	g := grouping.Grouping{Node: node, Input: append(plan.ItemColumns(node.Keys), operands...), Wanted: wanted, Codegen: e.options.Codegen}
	values := expr.List(g.Input)
	for i, key := range node.Keys {
		values[i] = key.Value
	}
	input := e.computed(node.Input, values)
	return func(sink pipeline.Sink) error {
		g.Enough = keep.End
		return g.Run(e.runner, input, sink)
	}
}

func (e *executor) generate(node *plan.Generate, wanted []*expr.Column) pipeline.Stream {
	columns, input := e.input(node, wanted)
	g := generate.Generate{Node: node, Input: columns, Wanted: wanted}
	if values, ok := node.Input.(*plan.Values); ok && len(values.Rows) == 1 && len(columns) == 0 {
		return func(sink pipeline.Sink) error { return g.RunAlone(e.runner, sink) }
	}
	return input.Through(g.Operator)
}

func (e *executor) union(node *plan.Union, wanted []*expr.Column) pipeline.Stream {
	branches := make([]pipeline.Stream, len(node.Branches))
	for i, branch := range node.Branches {
		branches[i] = e.computed(branch.Input, pick(node.Columns, wanted, func(i int) expr.Expr { return branch.Values[i] }))
	}
	return func(sink pipeline.Sink) error {
		for _, branch := range branches {
			if err := branch(sink); err != nil {
				return err
			}
		}
		return nil
	}
}
