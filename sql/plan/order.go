package plan

import (
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sorting"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// SortKey is one key of an ordering. NULLs inside nested values go the same way as a NULL key.
type SortKey struct {
	Value      expr.Expr
	Descending bool
	NullsFirst bool
}

// SameAs reports whether two keys are written alike.
func (k SortKey) SameAs(other SortKey) bool {
	return k.Descending == other.Descending && k.NullsFirst == other.NullsFirst && expr.Same(k.Value, other.Value)
}

// Over returns the key with its values.
func (k *SortKey) Over(values *vector.Vector) sorting.Key {
	return sorting.Key{Values: values, Descending: k.Descending, NullsFirst: k.NullsFirst}
}

// SortValues returns what some keys sort by.
func SortValues(keys []SortKey) []expr.Expr {
	values := make([]expr.Expr, len(keys))
	for i, key := range keys {
		values[i] = key.Value
	}
	return values
}

func (k *SortKey) visit(visit func(*expr.Expr)) { visit(&k.Value) }

// Sort orders its input. Rows with equal keys keep their order. Projections, filters, generators, limits
// and the left side of a join above it keep the order too.
type Sort struct {
	Input Node
	Keys  []SortKey
}

func (s *Sort) Output() []*expr.Column    { return s.Input.Output() }
func (s *Sort) Inputs() []Node            { return []Node{s.Input} }
func (s *Sort) WithInputs(in []Node) Node { return &Sort{in[0], s.Keys} }

func (s *Sort) exprs(visit func(*expr.Expr)) Node {
	return &Sort{s.Input, visitEach(s.Keys, visit, (*SortKey).visit)}
}

// Limit skips Offset rows and keeps Count. Directly over a [Sort], the engine runs the two as a top-N.
type Limit struct {
	Input Node
	// Count and Offset are bigints that read no column of the input. Nil or NULL means none.
	Count, Offset expr.Expr
}

func (l *Limit) Output() []*expr.Column    { return l.Input.Output() }
func (l *Limit) Inputs() []Node            { return []Node{l.Input} }
func (l *Limit) WithInputs(in []Node) Node { return &Limit{in[0], l.Count, l.Offset} }

func (l *Limit) exprs(visit func(*expr.Expr)) Node {
	return edit(l, func(l *Limit) {
		visit(&l.Count)
		visit(&l.Offset)
	})
}
