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
	if in.constants != nil && f.len > 0 {
		if err := in.buildSet(f, input); err != nil {
			return nil, err
		}
		kernel.Or(found, found, in.set.contains(a, input))
		if in.set.hasNull {
			unknown = negate(a, found)
		}
	}
	return (&connectiveNode{decisive: true}).result(a, found, unknown), nil
}

func (in *inNode) buildSet(f *frame, input *vector.Vector) error {
	if in.set != nil {
		return nil
	}
	var one frame
	one.reset(f.arena, 1, len(f.values))
	set, values := &constantSet{}, vector.NewBuilder(nil, input.Type, len(in.constants))
	for _, constant := range in.constants {
		value, err := constant.evaluate(&one)
		if err != nil {
			return err
		}
		if value.IsNull(0) {
			set.hasNull = true
		} else {
			values.AppendRow(value, 0)
		}
	}
	var err error
	if set.bitmap, err = keys.NewBitmap(nil, team.Alone(nil, context.Background().Err), values.Vector()); err != nil {
		return err
	}
	if set.bitmap == nil {
		set.table = keys.NewTable(nil, input.Type)
		set.table.Insert(f.arena, values.Vector())
		set.table.Seal(f.arena)
	}
	in.set = set
	return nil
}

// constantSet holds the values that are not NULL, in a bitmap or else a table.
type constantSet struct {
	bitmap  *keys.Bitmap
	table   *keys.Table
	hasNull bool
}

func (s *constantSet) contains(a *vector.Arena, v *vector.Vector) []bool {
	if s.bitmap != nil {
		return s.bitmap.Contains(a, v)
	}
	return keys.Found(a, s.table.Find(a, v))
}
