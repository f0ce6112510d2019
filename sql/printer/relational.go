package printer

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// maxValues bounds the rows that are written out in a statement.
const maxValues = 10_000

func (w *writer) relationalNode(dialect Relational, n plan.Node) block {
	switch n := n.(type) {
	case *plan.Join:
		return w.join(dialect, n)
	case *plan.Window:
		return w.window(n)
	case *plan.Generate:
		return w.generate(dialect, n)
	case *plan.Values:
		return w.rows(n)
	case *plan.Union:
		branches := make([]string, len(n.Branches))
		for i, branch := range n.Branches {
			branches[i] = w.keep(w.branch(branch))
		}
		return w.positional("("+strings.Join(branches, " UNION ALL ")+")", n.Columns, nil, nil)
	case *plan.SharedScan:
		if with := w.shared[n.ID]; with != nil {
			_, order, err := w.definition(with)
			w.fail(err)
			return w.positional(sharedName(n.ID), n.Columns, n.Ordinals, order)
		}
		w.fail(Cannot("recursion"))
	case *plan.Recursive:
		w.fail(Cannot("recursion"))
	default:
		w.fail(Cannot("a script, or another step that SQL lacks"))
	}
	return block{}
}

// positional reads a relation whose columns are named by position. Nil ordinals take them in order.
func (w *writer) positional(relation string, columns []*expr.Column, ordinals []int, order []orderKey) block {
	alias := w.newAlias()
	b := source(relation+" AS "+alias, columns, func(i int) string {
		if ordinals != nil {
			i = ordinals[i]
		}
		return alias + "." + valueName(i)
	})
	b.order = qualified(alias, order)
	return b
}

func (w *writer) rows(n *plan.Values) block {
	if len(n.Rows) == 0 {
		nulls := make([]plan.Item, len(n.Columns))
		for i, column := range n.Columns {
			nulls[i] = plan.Item{Column: column, Value: expr.Null(column.DataType)}
		}
		b := w.wrap(w.project(block{}, nulls))
		b.where = []string{"FALSE"}
		return b
	}
	if len(n.Rows) > maxValues || slices.ContainsFunc(plan.Exprs(n), func(e expr.Expr) bool { return !isConstant(e) }) {
		w.fail(Cannot("VALUES of over %d rows, or of more than constants", maxValues))
		return block{}
	}
	rows, names := make([]string, len(n.Rows)), make([]string, len(n.Columns)+1)
	for i, row := range n.Rows { // One more column makes a row of none possible, and a lone struct unambiguous.
		rows[i] = "(" + strings.Join(append(w.values(block{}, row), "0"), ", ") + ")"
	}
	for i := range names {
		names[i] = valueName(i)
	}
	b := w.positional("(VALUES "+strings.Join(rows, ", ")+")", n.Columns, nil, nil)
	b.from += "(" + strings.Join(names, ", ") + ")"
	return b
}

func (w *writer) generate(dialect Relational, n *plan.Generate) block {
	b := w.bare(w.input(n.Input))
	if len(n.Generators) > 1 || len(b.order) > 0 {
		w.fail(Cannot("generators side by side, or over sorted rows"))
	}
	generator, alias := n.Generators[0], w.newAlias()
	call := Call{Kind: function.Generator, Function: generator.Function, Args: w.operands(b, generator.Args)}
	if w.err != nil {
		return b
	}
	names := make([]string, len(generator.Columns))
	for i, column := range generator.Columns {
		names[i] = ColumnName(column)
		b = b.with(column, alias+"."+names[i])
	}
	lateral, ordinality, err := dialect.Generate(call, n, alias, names)
	if w.fail(err); n.Ordinality != nil {
		b = b.with(n.Ordinality, ordinality)
	}
	b.from += " " + lateral
	return w.wrap(b) // No join may follow the clause.
}
