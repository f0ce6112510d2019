package join

import (
	"errors"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/team"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// criteria say which pairs of rows match.
type criteria struct {
	keys       []plan.JoinKey
	conditions []expr.Expr
	// only, if not nil, picks the right rows that take part.
	only expr.Expr
	// member, if not nil, is where the one key came from.
	member *membership
}

func keySides(keys []plan.JoinKey) (left, right []expr.Expr) {
	for _, key := range keys {
		left, right = append(left, key.Left), append(right, key.Right)
	}
	return left, right
}

// index groups the right rows by key. Without keys they are one group.
type index struct {
	criteria
	// keyValues are the keys of the rows that can match.
	keyValues []*vector.Vector
	// sawNullKey says that some row may have been left out for a NULL.
	sawNullKey bool
	// The bitmap, or else the table, numbers the groups.
	bitmap *keys.Bitmap
	table  *keys.Table
	// order lists the rows group by group. Nil means that they are in that order already.
	order []int32
	// starts says where each group begins in order. Nil means that each has one row.
	starts []int32
	// groups is the number of those that have rows.
	groups int
	limits []limit
	// alternatives, if there are any, take the place of the groups.
	alternatives []alternative
}

func (t *Table) newIndex(a *vector.Arena, workers team.Team, match criteria) (*index, error) {
	if keyed := t.withMembership(match); keyed.member != nil {
		if x, err := t.indexByKeys(a, workers, keyed); !errors.Is(err, errTooManyElements) {
			return x, err
		}
	}
	if byBranch := t.alternativeKeys(match); byBranch != nil {
		return t.indexAlternatives(a, workers, match, byBranch)
	}
	return t.indexByKeys(a, workers, match)
}

func (t *Table) indexByKeys(a *vector.Arena, workers team.Team, match criteria) (*index, error) {
	x := &index{criteria: match}
	all := t.rows.Slice(a, 0, t.rows.Len)
	rows, err := x.evaluateKeys(t, a, all)
	if err != nil {
		return nil, err
	}
	if err := x.group(a, workers, rows, rows.Len(all.Len)); err != nil {
		return nil, err
	}
	return x, x.addLimits(t, a)
}

// evaluateKeys returns the rows that can match, once for each of their keys, and notes those.
func (x *index) evaluateKeys(t *Table, a *vector.Arena, all vector.Batch) (rows vector.Selection, err error) {
	scope := t.runner.Scope(a)
	if x.only != nil && all.Len > 0 {
		if rows, err = eval.NewFilter(scope, t.Right, []expr.Expr{x.only}).Select(all); err != nil {
			return rows, err
		}
	}
	var values []*vector.Vector
	if _, exprs := keySides(x.keys); x.member == nil || x.member.isArrayLeft {
		values, err = eval.Compile(scope, t.Right, exprs...).Evaluate(all.Filter(a, rows))
	} else {
		values, rows, err = x.member.evaluateAll(t, a, all, rows)
	}
	if err != nil {
		return rows, err
	}
	var nulls []bool
	for i, key := range x.keys {
		if !key.NullsMatch {
			nulls = vector.Either(a, nulls, vector.ReadNulls(a, values[i]))
		}
	}
	present := vector.SelectOthers(a, nulls)
	x.sawNullKey = !present.IsAll()
	for i, key := range x.keys {
		if values[i] = vector.Flatten(a, present.Apply(a, values[i])).Copy(a); !key.NullsMatch {
			values[i].Nulls = nil
		}
	}
	x.keyValues = values
	return rows.Then(a, present), nil
}

// rowsAt turns places in the index's order into rows of the table.
func (x *index) rowsAt(a *vector.Arena, places []int32) []int32 {
	if x.order == nil {
		return places
	}
	rows := vector.Make[int32](a, len(places))
	kernel.Gather(rows, x.order, places)
	return rows
}
