package eval

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/team"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// shortList is the most constants that are compared one by one.
const shortList = 4

// inNode compares its input with a list, whose constants go into a set if there are many.
type inNode struct {
	input     node
	compared  []node
	constants []node
	set       *constantSet
}

func newIn(operands []compiled, nodes []node) *inNode {
	in := &inNode{input: nodes[0]}
	for i, operand := range operands[1:] {
		if operand.dependency == onNothing {
			in.constants = append(in.constants, nodes[i+1])
		} else {
			in.compared = append(in.compared, nodes[i+1])
		}
	}
	if len(in.constants) <= shortList {
		in.compared, in.constants = append(in.compared, in.constants...), nil
	}
	return in
}

func (in *inNode) evaluate(f *frame) (*vector.Vector, error) {
	a := f.arena
	input, err := in.input.evaluate(f)
	if err != nil {
		return nil, err
	}
	input = vector.Flatten(a, input)
	found, unknown := vector.Zeroed[bool](a, f.len), input.Nulls
	for _, item := range in.compared {
		value, err := item.evaluate(f)
		if err != nil {
			return nil, err
		}
		equal := Compare(a, expr.Equal, input, value, vector.NullsGreatest)
		kernel.Or(found, found, Truths(a, equal))
		unknown = vector.Either(a, unknown, equal.Nulls)
	}
	if in.constants != nil && f.len > 0 && in.set == nil {
		if in.set, err = in.buildSet(f, input); err != nil {
			return nil, err
		}
	}
	return in.set.result(a, input, found, unknown), nil
}

func (in *inNode) buildSet(f *frame, input *vector.Vector) (*constantSet, error) {
	var one frame
	one.reset(f.arena, 1, len(f.values))
	values := vector.NewBuilder(nil, input.Type, len(in.constants))
	for _, constant := range in.constants {
		value, err := constant.evaluate(&one)
		if err != nil {
			return nil, err
		}
		values.AppendRow(value, 0)
	}
	return newConstantSet(f.arena, values.Vector())
}

// constantSet holds the values that are not NULL, in a bitmap or else a table.
type constantSet struct {
	bitmap  *keys.Bitmap
	table   *keys.Table
	hasNull bool
}

// newConstantSet takes flat values, and keeps nothing in the arena.
func newConstantSet(a *vector.Arena, values *vector.Vector) (set *constantSet, err error) {
	present := vector.SelectOthers(a, values.Nulls)
	set, values = &constantSet{hasNull: !present.IsAll()}, present.Apply(a, values).Copy(a)
	values.Nulls = nil
	if set.bitmap, err = keys.NewBitmap(nil, team.Alone(nil, context.Background().Err), values); err != nil || set.bitmap != nil {
		return set, err
	}
	set.table = keys.NewTable(nil, values.Type)
	set.table.Insert(a, values)
	set.table.Seal(a)
	return set, nil
}

// result finishes an IN, given the rows that other items have found or left unknown. The set may be nil.
func (s *constantSet) result(a *vector.Arena, input *vector.Vector, found, unknown []bool) *vector.Vector {
	if s != nil && input.Len > 0 {
		if kernel.Or(found, found, s.contains(a, input)); s.hasNull {
			unknown = negate(a, found)
		}
	}
	return (&connectiveNode{decisive: true}).result(a, found, unknown)
}

func (s *constantSet) contains(a *vector.Arena, v *vector.Vector) []bool {
	if s.bitmap != nil {
		return s.bitmap.Contains(a, v)
	}
	return keys.Found(a, s.table.Find(a, v))
}
