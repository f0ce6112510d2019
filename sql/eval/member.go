package eval

import (
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Members returns what a value is compared with, if the array reads no column. It returns nil for a NULL array.
func (s Scope) Members(m *expr.Membership) (*vector.Vector, error) {
	array, err := s.Constant(m.Array)
	if err != nil || array.IsNull(0) {
		return nil, err
	}
	span, children := array.ListAt(0)
	elements := vector.Batch{Len: int(span.Len), Columns: []*vector.Vector{children[0].Slice(s.Arena, int(span.Offset), int(span.Len))}}
	values, err := Compile(s, []*expr.Column{m.Element}, m.Compared).Evaluate(elements)
	if err != nil {
		return nil, err
	}
	return vector.Flatten(s.Arena, values[0]), nil
}

// memberNode looks values up in an array that is the same for all rows, as in id = ANY ($1).
type memberNode struct {
	*expr.Membership
	scope Scope
	value node

	// The rest is known once a row has come. The set is nil for a NULL array.
	isKnown, isEmpty bool
	set              *constantSet
}

func (m *memberNode) evaluate(f *frame) (*vector.Vector, error) {
	a := f.arena
	if !m.isKnown && f.len > 0 {
		members, err := m.scope.Members(m.Membership)
		if err == nil && members != nil {
			m.isEmpty = members.Len == 0
			m.set, err = newConstantSet(a, members)
		}
		if err != nil {
			return nil, err
		}
		m.isKnown = true
	}
	if m.set == nil {
		return vector.NewNulls(a, types.Bool, f.len), nil
	}
	if m.isEmpty && !m.IsStrict {
		return vector.Repeat(a, expr.False.Value, 0, f.len), nil
	}
	value, err := m.value.evaluate(f)
	if err != nil {
		return nil, err
	}
	value = vector.Flatten(a, value)
	return m.set.result(a, value, vector.Zeroed[bool](a, f.len), value.Nulls), nil
}
