package join

import (
	"math"
	"slices"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/team"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	maxAlternatives = 8
	// fewRows are tried against each left row in less time than it takes to look that up several times.
	fewRows = 16
)

// alternative indexes the right rows by the equalities in one branch of an OR, as in a.mail = b.mail OR a.phone = b.phone.
// A join without keys then gives each left row a range of candidates for every branch, and not all rows.
// The conditions, the OR among them, still decide.
type alternative struct {
	*index
	// first is where its rows begin in the order that the alternatives share.
	first int32
	// placeOf says where each right row is in that order, or is negative for a row with a NULL key.
	placeOf []int32
}

// alternativeKeys returns the keys of each branch of an OR in which all have some, or else nil.
func (t *Table) alternativeKeys(match criteria) [][]plan.JoinKey {
	if len(match.keys) > 0 || t.rows.Len <= fewRows || t.rows.Len > math.MaxInt32/maxAlternatives {
		return nil
	}
	for i, condition := range match.conditions {
		var byBranch [][]plan.JoinKey
		for _, branch := range branchesOf(condition) {
			byBranch = append(byBranch, t.keysIn(branch, i == 0))
		}
		if byBranch != nil && !slices.ContainsFunc(byBranch, func(keys []plan.JoinKey) bool { return keys == nil }) {
			return byBranch
		}
	}
	return nil
}

// branchesOf returns the terms of a short OR, or the equalities that a short IN stands for.
func branchesOf(condition expr.Expr) (branches []expr.Expr) {
	if or, ok := condition.(*expr.Or); ok && len(or.Terms) <= maxAlternatives {
		return or.Terms
	}
	if in, ok := condition.(*expr.In); ok && len(in.List) <= maxAlternatives {
		for _, value := range in.List {
			branches = append(branches, expr.NewCompare(expr.Equal, in.Input, value))
		}
	}
	return branches
}

// keysIn leaves out an equality that can fail, since a key is computed for rows that would never have reached it.
// It may overflow, though, if nothing but other branches comes before it.
func (j Join) keysIn(branch expr.Expr, isFirstCondition bool) (keys []plan.JoinKey) {
	for i, term := range expr.Conjuncts(branch) {
		left, right, op, ok := j.sides(term)
		isSafe := !expr.CanFail(term) || isFirstCondition && i == 0 && !expr.NeedsGuard(term)
		if ok && (op == expr.Equal || op == expr.NotDistinct) && isSafe && !expr.Columns(left).IsEmpty() && !expr.Columns(right).IsEmpty() {
			keys = append(keys, plan.JoinKey{Left: left, Right: right, NullsMatch: op == expr.NotDistinct})
		}
	}
	return keys
}

// indexAlternatives returns an index whose order is those of the alternatives, end to end.
func (t *Table) indexAlternatives(a *vector.Arena, workers team.Team, match criteria, byBranch [][]plan.JoinKey) (*index, error) {
	all := &index{criteria: match, order: vector.Make[int32](a, t.rows.Len*len(byBranch))[:0]}
	for _, keys := range byBranch {
		match.keys = keys
		x, err := t.newIndex(a, workers, match)
		if err != nil {
			return nil, err
		}
		if err := all.addAlternative(a, workers, x, t.rows.Len); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// addAlternative appends the order of an index of some of a table's rows.
func (x *index) addAlternative(a *vector.Arena, workers team.Team, branch *index, tableRows int) error {
	first, rows := len(x.order), branch.keyValues[0].Len
	added := alternative{branch, int32(first), vector.Make[int32](a, tableRows)}
	x.order, x.alternatives = x.order[:first+rows], append(x.alternatives, added)
	if err := workers.Ranges(tableRows, func(_ *vector.Arena, start, n int) { kernel.Fill(added.placeOf[start:start+n], -1) }); err != nil {
		return err
	}
	return workers.Ranges(rows, func(scratch *vector.Arena, start, n int) {
		for i, row := range branch.rowsAt(scratch, vector.Sequence(scratch, start, n)) {
			x.order[first+start+i], added.placeOf[row] = row, int32(first+start+i)
		}
	})
}

// alternativeCandidates lists each left row once for every alternative, with a range that may be empty.
func (m *matcher) alternativeCandidates(batch vector.Batch) (candidates, error) {
	a, count := m.worker.Arena, len(m.alternatives)
	rows := vector.Make[int32](a, batch.Len*count)
	for i := range rows {
		rows[i] = int32(i / count)
	}
	all := candidates{rows: vector.Selection{Rows: rows}, begins: vector.Zeroed[int32](a, len(rows)), ends: vector.Zeroed[int32](a, len(rows)), mayOverlap: true}
	for k, branch := range m.alternatives {
		c, err := branch.candidates(batch)
		if err != nil {
			return all, err
		}
		first := m.index.alternatives[k].first
		for i, row := range c.rows.Positions(a, batch.Len) {
			end := c.begins[i] + 1
			if c.ends != nil {
				end = c.ends[i]
			}
			all.begins[int(row)*count+k], all.ends[int(row)*count+k] = first+c.begins[i], first+end
		}
	}
	return all, nil
}

// dropRepeats removes, in place, the pairs that an earlier alternative has too. It returns how many are left.
func (x *index) dropRepeats(c candidates, left, places []int32) (n int) {
	for i, place := range places {
		row, isRepeat := x.order[place], false
		for k := 0; k+1 < len(x.alternatives) && x.alternatives[k+1].first <= place; k++ {
			earlier, at := x.alternatives[k].placeOf[row], int(left[i])*len(x.alternatives)+k
			isRepeat = isRepeat || c.begins[at] <= earlier && earlier < c.ends[at]
		}
		if !isRepeat {
			left[n], places[n] = left[i], place
			n++
		}
	}
	return n
}
