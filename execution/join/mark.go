package join

import (
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/team"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// markIndexes find out whether a mark that is not true is NULL: whether the test is NULL for any pair.
// If the test is all comparisons, that takes a NULL on one side or the other, which spares most pairs.
type markIndexes struct {
	// leftHasNull picks the left rows that are tried against all right rows.
	leftHasNull expr.Expr
	all         *lazyIndex
	// withNull has the right rows that the other left rows are tried against.
	withNull *lazyIndex
	// areAllKeys says that the test has become keys, so that the table's index knows whether any right row has a NULL.
	areAllKeys bool
}

// lazyIndex is built by the first worker that needs it.
type lazyIndex struct {
	arena *vector.Arena
	get   func() (*index, error)
}

func (t *Table) newLazyIndex(match criteria) *lazyIndex {
	arena, alone := t.runner.NewArena(), team.Alone(t.runner.Memory, t.runner.Err)
	return &lazyIndex{arena, sync.OnceValues(func() (*index, error) { return t.newIndex(arena, alone, match) })}
}

func (m *markIndexes) free() {
	if m != nil {
		m.all.arena.Free()
		m.withNull.arena.Free()
	}
}

// planMarks also returns the criteria under which the mark is true.
func (t *Table) planMarks(match criteria) (*markIndexes, criteria) {
	isTrue := criteria{keys: slices.Clone(match.keys), conditions: slices.Clone(match.conditions)}
	for _, term := range expr.Conjuncts(t.Node.MarkTest) {
		if left, right, op, ok := t.sides(term); ok && op == expr.Equal {
			isTrue.keys = append(isTrue.keys, plan.JoinKey{Left: left, Right: right})
		} else {
			isTrue.conditions = append(isTrue.conditions, term)
		}
	}
	leftNulls, rightNulls := t.causesOfNull(t.Node.MarkTest)
	isNull := criteria{keys: match.keys, conditions: append(slices.Clone(match.conditions), &expr.IsNull{Input: t.Node.MarkTest})}
	marks := &markIndexes{leftHasNull: expr.AnyOf(leftNulls...), all: t.newLazyIndex(isNull)}
	isNull.only = expr.AnyOf(rightNulls...)
	marks.withNull, marks.areAllKeys = t.newLazyIndex(isNull), len(isTrue.conditions) == len(match.conditions)
	return marks, isTrue
}

// causesOfNull returns conditions on each input, one of which holds whenever a test is NULL.
func (t *Table) causesOfNull(test expr.Expr) (onLeft, onRight []expr.Expr) {
	switch test.(type) {
	case *expr.And, *expr.Or, *expr.Not:
		for _, term := range test.Children() {
			left, right := t.causesOfNull(term)
			onLeft, onRight = append(onLeft, left...), append(onRight, right...)
		}
		return onLeft, onRight
	}
	// An operand that needs a guard would be computed for rows that never reach it, which only a key may be.
	if left, right, op, ok := t.sides(test); ok && (op == expr.Equal && slices.Contains(expr.Conjuncts(t.Node.MarkTest), test) || !expr.NeedsGuard(test)) {
		return []expr.Expr{&expr.IsNull{Input: left}}, []expr.Expr{&expr.IsNull{Input: right}}
	}
	return []expr.Expr{expr.True}, nil
}

// marker is one worker's part of a mark join.
type marker struct {
	*prober
	leftHasNull *eval.Program
	matchers    map[*lazyIndex]*matcher
}

func (m *marker) push(batch vector.Batch) error {
	matched, err := m.exists(batch)
	if err != nil {
		return err
	}
	mark := vector.Wrap(m.worker.Arena, types.Bool, matched)
	if m.table.marks != nil {
		if err := m.findNulls(batch, mark); err != nil {
			return err
		}
	}
	return m.emit(batch, pairs{}, mark)
}

func (m *marker) findNulls(batch vector.Batch, mark *vector.Vector) error {
	a, marks := m.worker.Arena, m.table.marks
	if m.leftHasNull == nil {
		m.leftHasNull, m.matchers = eval.Compile(m.worker.Scope, m.table.Left, marks.leftHasNull), map[*lazyIndex]*matcher{}
	}
	values, err := m.leftHasNull.Evaluate(batch)
	if err != nil {
		return err
	}
	hasNull, matched := eval.Truths(a, values[0]), vector.Stored[bool](mark)
	rows := vector.Make[bool](a, batch.Len)
	kernel.AndNot(rows, hasNull, matched)
	if err := m.try(marks.all, batch, vector.Select(a, rows), mark); err != nil || marks.areAllKeys && !m.index.sawNullKey {
		return err
	}
	return m.try(marks.withNull, batch, vector.SelectOthers(a, vector.Either(a, hasNull, matched)), mark)
}

// try makes the mark NULL in those of the given rows that have a match in an index.
func (m *marker) try(lazy *lazyIndex, batch vector.Batch, rows vector.Selection, mark *vector.Vector) error {
	a := m.worker.Arena
	if rows.Len(batch.Len) == 0 {
		return nil
	}
	if m.matchers[lazy] == nil {
		x, err := lazy.get()
		if err != nil {
			return err
		}
		m.matchers[lazy] = m.table.newMatcher(m.worker, x)
	}
	matched, err := m.matchers[lazy].exists(batch.Filter(a, rows))
	if err != nil {
		return err
	}
	for i, row := range rows.Positions(a, batch.Len) {
		if matched[i] {
			mark.SetNull(a, int(row))
		}
	}
	return nil
}
