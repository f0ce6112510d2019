package join

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Where many rows are tried against many, the conditions see one row of an input as constants, beside many rows of the other.
// What reads only that row is then computed once, a pattern in it is prepared once, and nothing is gathered.
const (
	// longRun is how many pairs are worth a test of their own.
	longRun = 512
	// mostTried bounds the pairs whose matches wait to be put in order.
	mostTried = 256 << 10
)

// sharedRange reports whether many rows all have the same few candidates.
func (c candidates) sharedRange() (begin, end int32, ok bool) {
	if len(c.begins) < longRun || c.mayOverlap {
		return 0, 0, false
	}
	begin, end = c.begins[0], c.ends[0]
	differs := func(from int32) func(int32) bool { return func(place int32) bool { return place != from } }
	return begin, end, end-begin < longRun && !slices.ContainsFunc(c.begins, differs(begin)) && !slices.ContainsFunc(c.ends, differs(end))
}

// eachOfShared is [matcher.each] for candidates with a shared range.
func (m *matcher) eachOfShared(batch vector.Batch, rows []int32, begin, end int32, found func(pairs) error) error {
	a := m.worker.Arena
	right := m.index.rowsAt(a, vector.Sequence(a, int(begin), int(end-begin)))
	for some := range slices.Chunk(rows, mostTried/max(len(right), 1)) {
		err := m.worker.Step(func() error {
			matches, err := m.tryEachRight(batch.Filter(a, vector.Selection{Rows: some}), right)
			if err != nil {
				return err
			}
			leftRows, rightRows := inLeftOrder(a, some, right, matches)
			return m.worker.EachBatch(len(leftRows), func(start, n int) error {
				return found(pairs{vector.Selection{Rows: leftRows[start : start+n]}, rightRows[start : start+n]})
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// tryEachRight returns, for each of some right rows, the rows of a batch that match it.
func (m *matcher) tryEachRight(batch vector.Batch, right []int32) ([][]int32, error) {
	a := m.worker.Arena
	matches, room := make([][]int32, len(right)), vector.Make[int32](a, batch.Len*len(right))
	for i, rightRow := range right {
		err := m.worker.Step(func() error {
			passed, err := m.filter.SelectFrom(batch.Len, func(position int, rows vector.Selection) (*vector.Vector, error) {
				if position < len(batch.Columns) {
					return rows.Apply(a, batch.Columns[position]), nil
				}
				return vector.Repeat(a, m.table.rows.Columns[position-len(batch.Columns)], int(rightRow), rows.Len(batch.Len)), nil
			})
			n := copy(room, passed.Positions(a, batch.Len))
			matches[i], room = room[:n], room[n:]
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return matches, nil
}

// inLeftOrder sorts the result of tryEachRight by counting.
func inLeftOrder(a *vector.Arena, left, right []int32, matches [][]int32) (leftRows, rightRows []int32) {
	next := vector.Zeroed[int32](a, len(left)+1)
	for _, rows := range matches {
		for _, row := range rows {
			next[row+1]++
		}
	}
	for row := range left {
		next[row+1] += next[row]
	}
	leftRows, rightRows = vector.Make[int32](a, int(next[len(left)])), vector.Make[int32](a, int(next[len(left)]))
	for i, rows := range matches {
		for _, row := range rows {
			leftRows[next[row]], rightRows[next[row]] = left[row], right[i]
			next[row]++
		}
	}
	return leftRows, rightRows
}

// testRun is [matcher.test] for one left row, and n places of the index.
func (m *matcher) testRun(batch vector.Batch, leftRow, begin int32, n int, found func(pairs) error) error {
	a, order := m.worker.Arena, m.index.order
	passed, err := m.filter.SelectFrom(n, func(position int, rows vector.Selection) (*vector.Vector, error) {
		if position < len(batch.Columns) {
			return vector.Repeat(a, batch.Columns[position], int(leftRow), rows.Len(n)), nil
		}
		if position -= len(batch.Columns); order != nil {
			return m.table.rightColumn(a, position, rows.Numbers(a, order[begin:][:n])), nil
		}
		return rows.Apply(a, m.table.rows.Columns[position].Slice(a, int(begin), n)), nil
	})
	if err != nil || passed.Len(n) == 0 {
		return err
	}
	left, places := vector.Make[int32](a, passed.Len(n)), vector.Make[int32](a, passed.Len(n))
	kernel.Fill(left, leftRow)
	kernel.Affine(places, passed.Positions(a, n), 1, begin)
	return found(pairs{vector.Selection{Rows: left}, m.index.rowsAt(a, places)})
}

// fewUnmatched returns the right rows that have no match yet, if they make fewer pairs with a batch than its candidates do.
// Without keys, the conditions alone then decide.
func (p *prober) fewUnmatched(batch vector.Batch, c candidates) (rows []int32, areFew bool) {
	if p.filter == nil || len(p.index.keys) > 0 || c.ends == nil {
		return nil, false
	}
	pairs := 0
	for i, begin := range c.begins {
		pairs += int(c.ends[i] - begin)
	}
	if pairs < len(p.matchedRight) || (len(p.matchedRight)-kernel.Count(p.matchedRight))*batch.Len >= pairs {
		return nil, false
	}
	return vector.SelectOthers(p.worker.Arena, p.matchedRight).Positions(p.worker.Arena, len(p.matchedRight)), true
}

func (p *prober) tryUnmatched(batch vector.Batch, unmatched []int32) error {
	return p.worker.InSlices(len(unmatched), max(mostTried/batch.Len, 1), func(start, n int) error {
		matches, err := p.tryEachRight(batch, unmatched[start:start+n])
		for i, rows := range matches {
			p.matchedRight[unmatched[start+i]] = len(rows) > 0
		}
		return err
	})
}

// isCrossWithFew reports whether all pairs match, and may come in the order of their right rows.
func (p *prober) isCrossWithFew(batch vector.Batch) bool {
	t := p.table
	return p.filter == nil && len(p.index.keys) == 0 && t.is(plan.InnerJoin) && !t.KeepsOrder && t.rows.Len < longRun && batch.Len >= longRun
}

func (p *prober) emitForEachRight(batch vector.Batch) error {
	t, a := p.table, p.worker.Arena
	return p.worker.InSlices(t.rows.Len, 1, func(row, _ int) error {
		columns := a.Vectors(len(t.Wanted))
		for i, position := range t.fromRight {
			if position >= 0 {
				columns[i] = vector.Repeat(a, t.rows.Columns[position], row, batch.Len)
			} else {
				columns[i] = batch.Columns[t.fromLeft[i]]
			}
		}
		return p.next(vector.Batch{Len: batch.Len, Columns: columns})
	})
}
