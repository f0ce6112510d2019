// Package printer writes an optimized plan as SQL for another engine.
//
// The printer knows the shape of a SELECT. A [Dialect] knows what its engine computes exactly as we do, and
// refuses the rest. A node can be printed if its inputs and its own expressions can, so [Printer.Split]
// finds the largest parts that can go elsewhere, and leaves the rest of the plan on top of them.
//
// Whatever reads no column, such as a parameter or now(), is evaluated here and printed as a literal.
// Rows come in the order that the plan's sorts ask for, and otherwise in any.
//
// Start reading at [Printer.Print], then at block.
package printer

import (
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Printer prints the nodes of one plan, each at most once. It is not safe for concurrent use.
type Printer struct {
	dialect Dialect
	scope   eval.Scope
	// shared and bound have the plan's With and Bind nodes, by what reads them.
	shared map[plan.SharedID]*plan.With
	bound  map[int]*plan.Bind

	printed    map[plan.Node]outcome
	repeatable map[plan.Node]bool
	aliases    int
}

type outcome struct {
	block block
	err   error
}

// New returns a printer for root and the nodes below it. The scope evaluates constants. If it has no way to
// read parameters, what needs one cannot be printed, and neither can a stable call such as now().
func New(dialect Dialect, scope eval.Scope, root plan.Node) *Printer {
	p := &Printer{dialect: dialect, scope: scope, repeatable: map[plan.Node]bool{},
		shared: map[plan.SharedID]*plan.With{}, bound: map[int]*plan.Bind{}, printed: map[plan.Node]outcome{}}
	plan.Walk(root, func(n plan.Node) bool {
		switch n := n.(type) {
		case *plan.With:
			p.shared[n.ID] = n
		case *plan.Bind:
			p.bound[n.Parameter.Index] = n
		}
		return true
	})
	return p
}

// Statement is a printed plan.
type Statement struct {
	// SQL is a SELECT of Columns, each under its [ColumnName]. If there are none, it has one of no meaning.
	SQL     string
	Columns []*expr.Column
	// Node is what was printed, and Scans are all that it reads, by way of shared rows and subqueries too.
	Node  plan.Node
	Scans []*plan.Scan
	// Ordered says that the order of the rows must be kept.
	Ordered bool
}

// Print writes a query for some of a node's columns, which must differ. It fails with a [*Refusal] if the
// dialect cannot express the node.
func (p *Printer) Print(n plan.Node, columns []*expr.Column) (*Statement, error) {
	b, err := p.block(n)
	if err != nil {
		return nil, err
	}
	found := p.sourcesOf(n)
	definitions := make([]string, len(found.shared))
	for i, with := range found.shared {
		definition, _, _ := p.definition(with) // It was printed when n was.
		definitions[i] = sharedName(with.ID) + " AS (" + definition + ")"
	}
	text := b.text(p.dialect, b.items(columns), true)
	if len(definitions) > 0 {
		text = "WITH " + strings.Join(definitions, ", ") + " " + text
	}
	return &Statement{SQL: text, Columns: columns, Node: n, Scans: found.scans, Ordered: len(b.order) > 0}, nil
}

// Check returns the error that [Printer.Print] would.
func (p *Printer) Check(n plan.Node) error {
	_, err := p.block(n)
	return err
}

// ColumnName is what a statement calls a column. It needs no quotes.
func ColumnName(column *expr.Column) string { return "c" + strconv.Itoa(int(column.ID)) }

func sharedName(id plan.SharedID) string {
	return "shared" + strings.ReplaceAll(strconv.Itoa(int(id)), "-", "_")
}

func (p *Printer) newAlias() string {
	p.aliases++
	return "t" + strconv.Itoa(p.aliases)
}

func (p *Printer) block(n plan.Node) (block, error) {
	known, ok := p.printed[n]
	if !ok {
		w := &writer{Printer: p}
		known.block = w.node(n)
		known.err = w.err
		p.printed[n] = known
	}
	return known.block, known.err
}

// branch writes a query whose columns are named by position.
func (p *Printer) branch(branch plan.Branch) (string, error) {
	w := &writer{Printer: p}
	b := w.input(branch.Input)
	if b.limit != "" { // A union would take the clause for its own.
		b = w.wrap(b)
	}
	items := w.items(b, branch.Values)
	return b.text(p.dialect, items, false), w.err
}

func (w *writer) items(b block, values []expr.Expr) []string {
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = w.value(b, value) + " AS " + valueName(i)
	}
	return items
}

func valueName(position int) string { return "v" + strconv.Itoa(position) }

// definition writes the query of shared rows. It returns their order, whose keys follow the values as columns.
func (p *Printer) definition(with *plan.With) (query string, order []orderKey, err error) {
	w := &writer{Printer: p}
	b := w.input(with.Definition.Input)
	if dialect, ok := p.dialect.(Relational); ok && p.varies(with.Definition.Input) {
		b = w.wrap(b)
		b.where = []string{dialect.Pinned("TRUE")}
	}
	items, order := withOrder(w.items(b, with.Definition.Values), b.order)
	return b.text(p.dialect, items, false), order, w.err
}

// definitionsRead lists the With or Bind node for each time that a node itself reads one.
func (p *Printer) definitionsRead(n plan.Node) (definitions []plan.Node) {
	if scan, ok := n.(*plan.SharedScan); ok && p.shared[scan.ID] != nil {
		definitions = append(definitions, p.shared[scan.ID])
	}
	for _, index := range subqueriesRead(n) {
		if bind := p.bound[index]; bind != nil {
			definitions = append(definitions, bind)
		}
	}
	return definitions
}

// sources is what a plan reads. Shared rows come after those that they read.
type sources struct {
	scans  []*plan.Scan
	shared []*plan.With
	// reads counts the readers of each With and Bind node.
	reads map[plan.Node]int
}

func (p *Printer) sourcesOf(n plan.Node) *sources {
	s := &sources{reads: map[plan.Node]int{}}
	s.gather(p, n)
	return s
}

func (s *sources) gather(p *Printer, n plan.Node) {
	switch n := n.(type) {
	case *plan.With, *plan.Bind:
		s.gather(p, n.Inputs()[1])
		return
	case *plan.Scan:
		s.scans = append(s.scans, n)
	}
	for _, definition := range p.definitionsRead(n) {
		if s.reads[definition]++; s.reads[definition] > 1 {
			continue
		}
		s.gather(p, definition.Inputs()[0])
		if with, ok := definition.(*plan.With); ok {
			s.shared = append(s.shared, with)
		}
	}
	for _, input := range n.Inputs() {
		s.gather(p, input)
	}
}

// subqueriesRead lists the parameters of Bind nodes that a node's own expressions read.
func subqueriesRead(n plan.Node) (indexes []int) {
	for _, e := range plan.Exprs(n) {
		expr.Walk(e, func(e expr.Expr) bool {
			if parameter, ok := e.(*expr.Parameter); ok && parameter.IsBound() {
				indexes = append(indexes, parameter.Index)
			}
			return true
		})
	}
	return indexes
}
