package printer

import (
	"errors"
	"maps"
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Split returns the query with each largest printable part exchanged for what replace makes of it: a node
// that gives the statement's columns, or the statement's own node to decline it.
func (p *Printer) Split(query *plan.Query, replace func(*Statement) plan.Node) (*plan.Query, error) {
	s := &splitter{Printer: p, replace: replace, once: p.sourcesOf(query.Root).reads}
	maps.DeleteFunc(s.once, func(definition plan.Node, reads int) bool {
		return reads == 1 || p.isRepeatable(definition.Inputs()[0])
	})
	split := *query
	split.Root = s.node(query.Root, expr.SetOf(query.Result...))
	return &split, s.err
}

type splitter struct {
	*Printer
	replace func(*Statement) plan.Node
	// once counts the readers of each With and Bind node whose rows might differ from one run to the next.
	once map[plan.Node]int
	err  error
}

// canPrint keeps the first error that is more than a refusal.
func (s *splitter) canPrint(n plan.Node) bool {
	err := s.Check(n)
	if refusal := (*Refusal)(nil); err != nil && !errors.As(err, &refusal) && s.err == nil {
		s.err = err
	}
	return err == nil && !s.partsReaders(n)
}

// partsReaders reports whether a statement for n would compute again what must be computed only once.
func (s *splitter) partsReaders(n plan.Node) bool {
	if len(s.once) == 0 {
		return false
	}
	for definition, reads := range s.sourcesOf(n).reads {
		if reads < s.once[definition] {
			return true
		}
	}
	return false
}

// node splits n, of whose columns the nodes above read those that are needed.
func (s *splitter) node(n plan.Node, needed expr.ColumnSet) plan.Node {
	if _, isShared := n.(*plan.SharedScan); isShared {
		return n // Its rows are fetched once, for all its readers.
	}
	if s.canPrint(n) {
		statement, _ := s.Print(n, expr.Among(n.Output(), needed))
		return s.replace(statement)
	}
	below := needed.Union(expr.Columns(plan.Exprs(n)...))
	switch n := n.(type) {
	case *plan.Scan:
		return s.filtered(n, n.Filters, below, func(conditions []expr.Expr) plan.Node {
			scan := *n
			scan.Filters = conditions
			return &scan
		})
	case *plan.Filter:
		if s.canPrint(n.Input) {
			return s.filtered(n, n.Conditions, below, func(conditions []expr.Expr) plan.Node { return plan.Where(conditions, n.Input) })
		}
	case *plan.With, *plan.Bind:
		input := s.node(n.Inputs()[1], below)
		if !isRead(n, input) {
			return input
		}
		return n.WithInputs([]plan.Node{s.node(n.Inputs()[0], below), input})
	}
	return plan.MapInputs(n, func(input plan.Node) plan.Node { return s.node(input, below) })
}

// filtered sends those of n's conditions that can be printed, and that need none of the others as a guard.
func (s *splitter) filtered(n plan.Node, conditions []expr.Expr, needed expr.ColumnSet, under func([]expr.Expr) plan.Node) plan.Node {
	if !s.canPrint(under(nil)) {
		return n
	}
	var sent, kept []expr.Expr
	for _, condition := range conditions {
		if (len(kept) == 0 || !expr.NeedsGuard(condition)) && s.canPrint(under([]expr.Expr{condition})) {
			sent = append(sent, condition)
		} else {
			kept = append(kept, condition)
		}
	}
	part := under(sent)
	if replaced := s.node(part, needed); replaced != part {
		return plan.Where(kept, replaced)
	}
	return n
}

// isRead reports whether a plan still reads what a With or a Bind defines.
func isRead(definition, root plan.Node) (read bool) {
	bind, ok := definition.(*plan.Bind)
	if !ok {
		return plan.CountReads(root, definition.(*plan.With).ID) > 0
	}
	plan.Walk(root, func(n plan.Node) bool {
		read = read || slices.Contains(subqueriesRead(n), bind.Parameter.Index)
		return !read
	})
	return read
}
