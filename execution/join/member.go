package join

import (
	"cmp"
	"errors"
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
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
	*expr.Membership
	isArrayLeft bool
}

// withMembership takes the first membership out of the conditions, and makes it the key. A key is computed for
// every row, so one that can fail must have no condition before it.
func (t *Table) withMembership(match criteria) criteria {
	if len(match.keys) > 0 || t.rows.Len <= fewRows {
		return match
	}
	for i, condition := range match.conditions {
		m := t.membershipOf(condition)
		if m == nil || i > 0 && slices.ContainsFunc([]expr.Expr{m.Array, m.Value, m.Compared}, expr.CanFail) {
			continue
		}
		match.member, match.conditions = m, slices.Delete(slices.Clone(match.conditions), i, i+1)
		if match.keys = []plan.JoinKey{{Left: m.Value, Right: m.Compared}}; m.isArrayLeft {
			match.keys[0] = plan.JoinKey{Left: m.Compared, Right: m.Value}
		}
		break
	}
	return match
}

func (j Join) membershipOf(condition expr.Expr) *membership {
	m := expr.AsMembership(condition)
	reads := func(e expr.Expr, input []*expr.Column) bool {
		return !expr.Columns(e).IsEmpty() && expr.Columns(e).SubsetOf(expr.SetOf(input...))
	}
	if m != nil && (reads(m.Array, j.Left) && reads(m.Value, j.Right) || reads(m.Array, j.Right) && reads(m.Value, j.Left)) {
		return &membership{m, reads(m.Array, j.Left)}
	}
	return nil
}

// elementKeys computes the keys of rows that have arrays.
type elementKeys struct {
	arrays, compared *eval.Program
	// rows is how many to take at once, going by the length of the last arrays.
	rows int
}

func (m *membership) compile(scope eval.Scope, input []*expr.Column) *elementKeys {
	const firstRows = 8
	return &elementKeys{eval.Compile(scope, input, m.Array), eval.Compile(scope, []*expr.Column{m.Element}, m.Compared), firstRows}
}

// inSlices returns a consumer that gives another no more rows at once than have room for their elements.
func (k *elementKeys) inSlices(w *pipeline.Worker, push pipeline.Consumer) pipeline.Consumer {
	return func(batch vector.Batch) error { return w.PushInSlices(batch, &k.rows, push) }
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
	const usualElements = 64 << 10
	k.rows = min(max(usualElements*batch.Len/(lists.Elements().Len+1), 1), 4*k.rows, vector.DefaultBatchSize)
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

// errTooManyElements says that a table's keys would not fit in memory, where its arrays do.
var errTooManyElements = errors.New("a join's arrays have too many elements to index")

// evaluateAll is evaluate for some rows of a table, however many.
func (m *membership) evaluateAll(t *Table, a *vector.Arena, all vector.Batch, chosen vector.Selection) ([]*vector.Vector, vector.Selection, error) {
	rows, scratch := all.Filter(a, chosen), t.runner.NewArena()
	defer scratch.Free()
	program, keys, owners := m.compile(t.runner.Scope(scratch), t.Right), vector.NewBuilder(a, m.Compared.Type(), rows.Len), []int32(nil)
	for start, n, mark := 0, 0, scratch.Mark(); start < rows.Len; start += n {
		if t.runner.Allowance(a.Size()) < a.Size()+pipeline.RowOverhead*int64(len(owners)) {
			return nil, chosen, errTooManyElements
		}
		scratch.Rewind(mark)
		n = min(program.rows, rows.Len-start)
		some, theirs, err := program.evaluate(scratch, rows.Slice(scratch, start, n))
		if err = cmp.Or(err, t.runner.Err()); err != nil {
			return nil, chosen, err
		}
		keys.Append(some)
		owners = vector.Extend(a, owners, keys.Len())
		kernel.Affine(owners[len(owners)-len(theirs):], theirs, 1, int32(start))
	}
	return []*vector.Vector{keys.Vector()}, chosen.Then(a, vector.Only(owners)), nil
}
