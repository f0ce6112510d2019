package execution

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/ordering"
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/scan"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// sort gives the range of rows that keep holds when the stream runs.
func (e *executor) sort(node *plan.Sort, wanted []*expr.Column, keep *ordering.Range, cutoff *scan.Cutoff) pipeline.Stream {
	columns, input := e.input(node, wanted)
	return func(sink pipeline.Sink) error {
		return ordering.Sort{Keys: node.Keys, Input: columns, Wanted: wanted, Cutoff: cutoff}.Run(e.runner, input, *keep, sink)
	}
}

func (e *executor) window(node *plan.Window, wanted []*expr.Column) pipeline.Stream {
	if key, ok := ordering.RankingKey(node); ok && key.Descending {
		e.cutoff([]plan.SortKey{key}, node.Input) // The scan is given no test, but reads the likely winners first.
	}
	columns, input := e.input(node, wanted)
	return func(sink pipeline.Sink) error {
		return ordering.Window{Node: node, Input: columns, Wanted: wanted}.Run(e.runner, input, sink)
	}
}

func (e *executor) limit(node *plan.Limit, wanted []*expr.Column) pipeline.Stream {
	var keep ordering.Range
	var limited pipeline.Stream
	cut := func(input pipeline.Stream) pipeline.Stream {
		return func(sink pipeline.Sink) error { return ordering.Limit(input, keep, sink) }
	}
	switch input := node.Input.(type) {
	case *plan.Sort:
		limited = e.measured(input, e.sort(input, wanted, &keep, e.cutoff(input.Keys, input.Input)))
	case *plan.Aggregate:
		limited = cut(e.measured(input, e.aggregate(input, wanted, &keep)))
	default:
		limited = cut(e.stream(input, wanted))
	}
	return func(sink pipeline.Sink) (err error) {
		if keep, err = ordering.RangeOf(e.runner.Scope(nil), node); err != nil || keep.Start == keep.End {
			return err
		}
		return limited(sink)
	}
}

// cutoff links a top-N to the scan that its first key comes from, if each row goes straight from one to the other.
func (e *executor) cutoff(keys []plan.SortKey, input plan.Node) *scan.Cutoff {
	if len(keys) == 0 || e.recursions > 0 {
		return nil
	}
	key, node := keys[0].Value, input
	for {
		column, ok := key.(*expr.Column)
		if !ok {
			return nil
		}
		switch below := node.(type) {
		case *plan.Filter:
		case *plan.Project:
			key = below.Items[slices.IndexFunc(below.Items, func(item plan.Item) bool { return item.Column.ID == column.ID })].Value
		case *plan.Scan:
			put(&e.cutoffs, below, &scan.Cutoff{Column: column, Backwards: keys[0].Descending})
			return e.cutoffs[below]
		default:
			return nil
		}
		node = node.Inputs()[0]
	}
}
