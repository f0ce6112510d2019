package printer

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// A writer prints one node. It keeps its first error, after which its text means nothing.
type writer struct {
	*Printer
	err error
	// inLambda is set while a lambda's body is written, and inBranch within a CASE or a COALESCE.
	inLambda, inBranch bool
}

func (w *writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *writer) keep(text string, err error) string {
	w.fail(err)
	return text
}

func (w *writer) input(n plan.Node) block {
	b, err := w.block(n)
	if w.fail(err); err != nil {
		return block{values: map[expr.ColumnID]string{}}
	}
	return b
}

func (w *writer) node(n plan.Node) block {
	switch n := n.(type) {
	case *plan.With, *plan.Bind: // What they define is printed where it is read.
		return w.input(n.Inputs()[1])
	case *plan.Scan:
		return w.scan(n)
	case *plan.Filter:
		return w.filter(n)
	case *plan.Project:
		return w.project(w.open(w.input(n.Input)), n.Items)
	case *plan.Aggregate:
		return w.aggregate(n)
	case *plan.Sort:
		return w.sort(n)
	case *plan.Limit:
		return w.limit(n)
	}
	if dialect, ok := w.dialect.(Relational); ok {
		return w.relationalNode(dialect, n)
	}
	w.fail(Cannot("more than one table's scan, filter, aggregate, sort and limit"))
	return block{}
}

func (w *writer) scan(n *plan.Scan) block {
	from, columns, err := w.dialect.Table(n, w.newAlias())
	if w.fail(err); err != nil {
		return block{}
	}
	b := source(from, n.Columns, func(i int) string { return columns[i] })
	b.where = w.conditions(b, n.Filters)
	return b
}

func source(from string, columns []*expr.Column, value func(i int) string) block {
	b := block{from: from, values: make(map[expr.ColumnID]string, len(columns))}
	for i, column := range columns {
		b.values[column.ID] = value(i)
	}
	return b
}

func (w *writer) filter(n *plan.Filter) block {
	b := w.open(w.input(n.Input))
	conditions := w.conditions(b, n.Conditions)
	for i, condition := range n.Conditions {
		if !expr.NeedsGuard(condition) {
			continue
		}
		conditions[i] = guarded(b.where, conditions[i])
		if dialect, ok := w.dialect.(Relational); ok {
			conditions[i] = dialect.Pinned(conditions[i])
		}
	}
	b.where = slices.Concat(b.where, conditions)
	return b
}

func (w *writer) project(input block, items []plan.Item) block {
	b := input
	b.values = make(map[expr.ColumnID]string, len(items))
	for _, item := range items {
		b.values[item.Column.ID] = w.value(input, item.Value)
		b.computed = b.computed || !isColumn(item.Value)
	}
	return b
}

func isColumn(e expr.Expr) bool {
	_, ok := e.(*expr.Column)
	return ok
}

func (w *writer) aggregate(n *plan.Aggregate) block {
	if n.Sets != nil {
		w.fail(Cannot("grouping sets"))
	}
	input := w.open(w.input(n.Input))
	// Engines disagree on which expressions of a select list are those of GROUP BY, so only columns are grouped by.
	keyed := input
	for _, key := range n.Keys {
		keyed = keyed.with(key.Column, w.value(input, key.Value))
		keyed.computed = keyed.computed || !isColumn(key.Value)
	}
	input = w.open(keyed)
	b := block{values: map[expr.ColumnID]string{}, from: input.from, where: input.where, grouped: true, computed: true}
	for _, key := range n.Keys {
		b.values[key.Column.ID] = w.key(input, key.Column, false)
		b.groupBy = append(b.groupBy, b.values[key.Column.ID])
	}
	for _, call := range n.Calls {
		if call.Function.OrderMatters && len(input.order) > 0 {
			w.fail(Cannot("%s over sorted rows", call.Function.Name))
		}
		printed := w.aggregateCall(input, call.Function, call.Args, call.Distinct, call.Filter)
		printed.OrderBy = orderText(w.dialect, w.orderKeys(input, call.OrderBy))
		b.values[call.Column.ID] = w.call(printed)
	}
	return b
}

func (w *writer) aggregateCall(b block, bound *function.Bound, args []expr.Expr, distinct bool, filter expr.Expr) Call {
	call := Call{Kind: function.Aggregate, Function: bound, Args: w.operands(b, args), Distinct: distinct}
	if filter != nil {
		call.Filter = w.value(b, filter)
	}
	for i, arg := range call.Args {
		if distinct {
			call.Args[i].SQL = w.keep(w.dialect.Key(arg, false))
		}
		if filter != nil && expr.NeedsGuard(arg.Expr) {
			call.Args[i].SQL = guarded([]string{call.Filter}, call.Args[i].SQL)
		}
	}
	return call
}

// sort keeps its input's order among equal rows.
func (w *writer) sort(n *plan.Sort) block {
	b := w.open(w.input(n.Input))
	b.order = append(w.orderKeys(b, n.Keys), b.order...)
	return b
}

// orderKeys leaves out constants, which order nothing and could be read as positions.
func (w *writer) orderKeys(b block, keys []plan.SortKey) (printed []orderKey) {
	for _, key := range keys {
		if key.Value.Type().IsNested() && key.NullsFirst == key.Descending {
			w.fail(Cannot("an order of nested values with NULL as the greatest"))
		}
		if !isConstant(key.Value) {
			printed = append(printed, orderKey{w.key(b, key.Value, true), key.Descending, key.NullsFirst})
		}
	}
	return printed
}

func (w *writer) limit(n *plan.Limit) block {
	b := w.input(n.Input)
	if b.limit != "" {
		b = w.wrap(b)
	}
	if count, offset := w.count(n.Count, -1), w.count(n.Offset, 0); count >= 0 || offset > 0 {
		b.limit = w.keep(w.dialect.Limit(count, offset))
	}
	return b
}

// count evaluates a number of rows. One that is an error is left to the engine to raise.
func (w *writer) count(e expr.Expr, absent int64) int64 {
	if e == nil {
		return absent
	}
	literal, ok := w.folded(e).(*expr.Literal)
	switch {
	case ok && literal.IsNull():
		return absent
	case ok && literal.Value.IntAt(0) >= 0:
		return literal.Value.IntAt(0)
	}
	w.fail(Cannot("the row count %s", expr.Format(e)))
	return absent
}
