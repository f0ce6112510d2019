package join

import (
	"cmp"
	"slices"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function/list"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// membership is the condition that a value of one input is in an array of the other, as in tags.id = ANY (posts.tags).
// It serves as the key of a join that has no other: a row with an array has a key for each distinct element.
type membership struct {
	array, value expr.Expr
	// compared is what the value must equal, which reads only element.
	element  *expr.Column
	compared expr.Expr
	// isArrayLeft says which input has the array.
	isArrayLeft bool
}

// withMembership takes the first membership out of the conditions, and makes it the key.
func (t *Table) withMembership(match criteria) criteria {
	if len(match.keys) > 0 || t.rows.Len <= fewRows {
		return match
	}
	for i, condition := range match.conditions {
		m := t.membershipOf(condition)
		if m == nil {
			continue
		}
		match.member, match.conditions = m, slices.Delete(slices.Clone(match.conditions), i, i+1)
		if match.keys = []plan.JoinKey{{Left: m.value, Right: m.compared}}; m.isArrayLeft {
			match.keys[0] = plan.JoinKey{Left: m.compared, Right: m.value}
		}
		break
	}
	return match
}

func (j Join) membershipOf(condition expr.Expr) *membership {
	call, ok := condition.(*expr.Call)
	if !ok || !expr.IsDeterministic(call) {
		return nil
	}
	var m membership
	switch call.Function.Name {
	case "array_contains":
		m = membership{array: call.Args[0], value: call.Args[1], element: &expr.Column{DataType: call.Args[1].Type()}}
		m.compared = m.element
	case "exists":
		test := call.Args[1].(*expr.Lambda)
		m = membership{array: call.Args[0], element: test.Params[0]}
		var op expr.Comparison
		if m.compared, m.value, op, ok = (Join{Left: test.Params[:1], Right: slices.Concat(j.Left, j.Right)}).sides(test.Body); !ok || op != expr.Equal {
			return nil
		}
	default:
		return nil
	}
	reads := func(e expr.Expr, input []*expr.Column) bool {
		return !expr.Columns(e).IsEmpty() && expr.Columns(e).SubsetOf(expr.SetOf(input...))
	}
	if m.isArrayLeft = reads(m.array, j.Left) && reads(m.value, j.Right); m.isArrayLeft || reads(m.array, j.Right) && reads(m.value, j.Left) {
		return &m
	}
	return nil
}

// elementKeys computes the keys of rows that have arrays.
type elementKeys struct{ arrays, compared *eval.Program }

func (m *membership) compile(scope eval.Scope, input []*expr.Column) *elementKeys {
	return &elementKeys{eval.Compile(scope, input, m.array), eval.Compile(scope, []*expr.Column{m.element}, m.compared)}
}

// evaluate returns each row's distinct keys, and the row that each belongs to.
func (k *elementKeys) evaluate(a *vector.Arena, batch vector.Batch) (keys *vector.Vector, owners []int32, err error) {
	arrays, err := k.arrays.Evaluate(batch)
	if err != nil {
		return nil, nil, err
	}
	lists, err := list.Read(a, arrays[0]).Pack(a)
	if err != nil {
		return nil, nil, err
	}
	values, err := k.compared.Evaluate(vector.Batch{Len: lists.Elements().Len, Columns: lists.Children})
	if err != nil {
		return nil, nil, err
	}
	keys = vector.Flatten(a, values[0])
	seen, distinct, owners := list.NewSet(a, keys), vector.Make[int32](a, keys.Len)[:0], vector.Make[int32](a, keys.Len)[:0]
	for row, span := range lists.Spans {
		seen.Reset(span.Len)
		for entry := span.Offset; entry < span.End(); entry++ {
			if seen.Add(entry) {
				distinct, owners = append(distinct, entry), append(owners, int32(row))
			}
		}
	}
	return vector.Take(a, keys, distinct), owners, nil
}

// evaluateAll is evaluate for some rows of a table, however many.
func (m *membership) evaluateAll(t *Table, a *vector.Arena, all vector.Batch, chosen vector.Selection) ([]*vector.Vector, vector.Selection, error) {
	rows, scratch := all.Filter(a, chosen), t.runner.NewArena()
	defer scratch.Free()
	program, keys, owners := m.compile(t.runner.Scope(scratch), t.Right), vector.NewBuilder(a, m.compared.Type(), rows.Len), []int32(nil)
	for start, mark := 0, scratch.Mark(); start < rows.Len; start += vector.DefaultBatchSize {
		scratch.Rewind(mark)
		some, theirs, err := program.evaluate(scratch, rows.Slice(scratch, start, min(vector.DefaultBatchSize, rows.Len-start)))
		if err = cmp.Or(err, t.runner.Err()); err != nil {
			return nil, chosen, err
		}
		keys.Append(some)
		owners = vector.Extend(a, owners, keys.Len())
		kernel.Affine(owners[len(owners)-len(theirs):], theirs, 1, int32(start))
	}
	return []*vector.Vector{keys.Vector()}, chosen.Then(a, vector.Only(owners)), nil
}
