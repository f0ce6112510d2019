// Package federation is how a table that lives in another system takes on some of a query's work.
//
// Just before a query runs, each scan of a [Table] asks for a [Partner], which says what its system computes
// exactly as we do. Package optimizer/delegate then exchanges those parts of the plan for the partner's tables.
package federation

import (
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Table is a table whose source can do more than send its rows. Scanned by itself, it sends them all.
type Table interface {
	Partner(run *Run, scan *plan.Scan) (Partner, error)
}

// Partner stands for the source of one scan, in one run of a query. It knows the scan's columns by their IDs.
type Partner interface {
	// Fidelity is that of one of the scan's columns.
	Fidelity(column *expr.Column) Fidelity
	// Accepts reports whether the source can run a node, which has the scan at its bottom.
	Accepts(n plan.Node) bool
	// Table returns some columns of a node that was accepted. It may be a [catalog.Explainer].
	Table(n plan.Node, columns []*expr.Column) catalog.Table
}

// Fidelity says how far a source treats a column's values as we do. Each level includes those before it.
type Fidelity uint8

// The levels.
const (
	// Opaque values can only be fetched, and told from NULL.
	Opaque Fidelity = iota
	Comparable
	Sortable
	// Groupable values are equal only if they are the same, which 0 and -0 are not.
	Groupable
)

// Run is one run of a query. Partners use it only before the query starts.
type Run struct {
	// Scope evaluates constants and parameters.
	Scope eval.Scope
	links map[any]Link
}

// Link is what several partners share, such as connections.
type Link interface{ Close() }

// Link returns the run's link under a key, opening it if there is none.
func (r *Run) Link(key any, open func() Link) Link {
	if r.links == nil {
		r.links = map[any]Link{}
	}
	if r.links[key] == nil {
		r.links[key] = open()
	}
	return r.links[key]
}

// Close closes the links, once the query has ended.
func (r *Run) Close() {
	for _, link := range r.links {
		link.Close()
	}
}
