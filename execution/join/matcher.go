package join

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// matcher finds the pairs of rows that meet an index's criteria. It belongs to one worker.
type matcher struct {
	worker *pipeline.Worker
	table  *Table
	index  *index
	finder keys.Finder
	// One of these computes the keys.
	keys     *eval.Program
	elements *elementKeys
	limits   []*eval.Program
	filter   *eval.Filter // Nil without conditions.
	// alternatives has one for each of the index's.
	alternatives []*matcher
}

// candidates are the left rows whose keys have a group.
type candidates struct {
	rows vector.Selection
	// Each row's candidates are at places [begin, end) of the index. Nil ends mean one for each.
	begins, ends []int32
	// mayOverlap says that a row has several ranges, and that a pair in more than one must count once.
	mayOverlap bool
}

// pairs are matches, in order of their left rows.
type pairs struct {
	left  vector.Selection
	right []int32
}

func (t *Table) newMatcher(w *pipeline.Worker, x *index) *matcher {
	m := &matcher{worker: w, table: t, index: x, finder: keys.Finder{Table: x.table}}
	if exprs, _ := keySides(x.keys); x.member != nil && x.member.isArrayLeft {
		m.elements = x.member.compile(w.Scope, t.Left)
	} else {
		m.keys = eval.Compile(w.Scope, t.Left, exprs...)
	}
	for _, l := range x.limits {
		m.limits = append(m.limits, eval.Compile(w.Scope, t.Left, l.left))
	}
	if len(x.conditions) > 0 {
		m.filter = eval.NewFilter(w.Scope, slices.Concat(t.Left, t.Right), x.conditions)
	}
	for _, branch := range x.alternatives {
		m.alternatives = append(m.alternatives, t.newMatcher(w, branch.index))
	}
	return m
}

// has marks the rows of the given keys that have a group. There is at least one key.
func (m *matcher) has(keyValues []*vector.Vector) []bool {
	a, x := m.worker.Arena, m.index
	if x.bitmap != nil {
		return x.bitmap.Contains(a, keyValues[0])
	}
	return keys.Found(a, m.finder.Find(a, keyValues...))
}

// lookup returns those of n rows that have a group, and their groups' numbers.
func (m *matcher) lookup(n int, keyValues []*vector.Vector) (vector.Selection, []int32) {
	a, x := m.worker.Arena, m.index
	switch {
	case x.bitmap != nil:
		key := vector.Flatten(a, keyValues[0])
		rows := vector.Select(a, x.bitmap.Contains(a, key))
		return rows, x.bitmap.Ranks(a, rows.Apply(a, key))
	case x.table != nil:
		numbers := m.finder.Find(a, keyValues...)
		rows := vector.Select(a, keys.Found(a, numbers))
		return rows, rows.Numbers(a, numbers)
	}
	return vector.Selection{}, vector.Zeroed[int32](a, n)
}

// groupsOf is lookup for a batch. It gives a row once for each of its keys.
func (m *matcher) groupsOf(batch vector.Batch) (rows vector.Selection, groups []int32, err error) {
	if m.elements == nil {
		keyValues, err := m.keys.Evaluate(batch)
		if err == nil {
			rows, groups = m.lookup(batch.Len, keyValues)
		}
		return rows, groups, err
	}
	key, owners, err := m.elements.evaluate(m.worker.Arena, batch)
	if err != nil {
		return rows, nil, err
	}
	rows, groups = m.lookup(key.Len, []*vector.Vector{key})
	return vector.Only(rows.Numbers(m.worker.Arena, owners)), groups, nil
}

func (m *matcher) candidates(batch vector.Batch) (candidates, error) {
	if m.alternatives != nil {
		return m.alternativeCandidates(batch)
	}
	a, x := m.worker.Arena, m.index
	rows, groups, err := m.groupsOf(batch)
	if err != nil || x.starts == nil && m.elements == nil {
		return candidates{rows: rows, begins: groups}, err
	}
	c := candidates{rows: rows, begins: groups, ends: vector.Make[int32](a, len(groups))}
	if x.starts == nil {
		kernel.Affine(c.ends, groups, 1, 1)
		return c, nil
	}
	c.begins = vector.Make[int32](a, len(groups))
	kernel.Gather(c.begins, x.starts, groups)
	kernel.Gather(c.ends, x.starts[1:], groups)
	for i, program := range m.limits {
		if values, err := program.Evaluate(batch); err == nil { // If it matters, the condition fails in its turn.
			x.limits[i].narrow(a, rows.Apply(a, values[0]), c)
		}
	}
	return c, nil
}

// each calls found with all matches among the candidates, at most a batch of them at a time.
func (m *matcher) each(batch vector.Batch, c candidates, found func(pairs) error) error {
	w, a := m.worker, m.worker.Arena
	if c.ends == nil {
		return m.test(batch, pairs{c.rows, m.index.rowsAt(a, c.begins)}, found)
	}
	rows := c.rows.Positions(a, batch.Len)
	if m.filter != nil {
		if begin, end, isShared := c.sharedRange(); isShared {
			return m.eachOfShared(batch, rows, begin, end, found)
		}
	}
	left, places := vector.Make[int32](a, w.BatchSize()), vector.Make[int32](a, w.BatchSize())
	for next := (cursor{candidates: c, runs: m.filter != nil && !c.mayOverlap}); next.entry < len(rows); {
		err := w.Step(func() error {
			if row := rows[next.entry]; next.isAtRun() {
				begin, n := next.take(len(left))
				return m.testRun(batch, row, begin, n, found)
			}
			n := next.fill(left, places, rows)
			if c.mayOverlap {
				n = m.index.dropRepeats(c, left[:n], places[:n])
			}
			return m.test(batch, pairs{vector.Selection{Rows: left[:n]}, m.index.rowsAt(a, places[:n])}, found)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// cursor goes through the pairs of some candidates that have ends.
type cursor struct {
	candidates
	// runs says that a long range is to be tested by itself.
	runs bool
	// Of the range at entry, some places have been taken.
	entry int
	taken int32
}

func (c *cursor) isAtRun() bool {
	return c.runs && c.ends[c.entry]-c.begins[c.entry]-c.taken >= longRun
}

// take returns the next places of the present range.
func (c *cursor) take(most int) (begin int32, n int) {
	begin = c.begins[c.entry] + c.taken
	if n = int(c.ends[c.entry] - begin); n <= most {
		c.entry, c.taken = c.entry+1, 0
		return begin, n
	}
	c.taken += int32(most)
	return begin, most
}

// fill lists as many of the next pairs as there is room for, and stops at a run.
func (c *cursor) fill(left, places, rows []int32) (n int) {
	for n < len(left) && c.entry < len(rows) && !c.isAtRun() {
		row := rows[c.entry]
		begin, count := c.take(len(left) - n)
		for k := range count {
			left[n+k], places[n+k] = row, begin+int32(k)
		}
		n += count
	}
	return n
}

// test applies the conditions to candidate pairs, and calls found if any pass.
func (m *matcher) test(batch vector.Batch, p pairs, found func(pairs) error) error {
	a := m.worker.Arena
	if m.filter != nil && len(p.right) > 0 {
		passed, err := m.filter.SelectFrom(len(p.right), func(position int, rows vector.Selection) (*vector.Vector, error) {
			if position < len(batch.Columns) {
				return p.left.Then(a, rows).Apply(a, batch.Columns[position]), nil
			}
			return m.table.rightColumn(a, position-len(batch.Columns), rows.Numbers(a, p.right)), nil
		})
		if err != nil {
			return err
		}
		p = pairs{p.left.Then(a, passed), passed.Numbers(a, p.right)}
	}
	if len(p.right) == 0 {
		return nil
	}
	return found(p)
}

// exists marks the left rows that have a match.
func (m *matcher) exists(batch vector.Batch) ([]bool, error) {
	a := m.worker.Arena
	if m.filter == nil && len(m.index.keys) > 0 && m.elements == nil {
		keyValues, err := m.keys.Evaluate(batch)
		if err != nil {
			return nil, err
		}
		return m.has(keyValues), nil
	}
	c, err := m.candidates(batch)
	if err != nil {
		return nil, err
	}
	matched := vector.Zeroed[bool](a, batch.Len)
	note := func(p pairs) error {
		for _, row := range p.left.Positions(a, batch.Len) {
			matched[row] = true
		}
		return nil
	}
	if c.ends == nil {
		return matched, m.each(batch, c, note)
	}
	// One match is enough, so rows try a few candidates at first, and those without luck ever more.
	c.rows = vector.Selection{Rows: c.rows.Positions(a, batch.Len)}
	tried := vector.Make[int32](a, len(c.ends))
	for step := 1; len(c.begins) > 0; step *= 4 {
		for i, begin := range c.begins {
			tried[i] = int32(min(int(begin)+step, int(c.ends[i])))
		}
		if err := m.each(batch, candidates{rows: c.rows, begins: c.begins, ends: tried}, note); err != nil {
			return nil, err
		}
		c = c.remaining(matched, tried)
	}
	return matched, nil
}

// remaining keeps, in place, the rows that have no match yet, with the candidates that they have not tried.
func (c candidates) remaining(matched []bool, tried []int32) candidates {
	n := 0
	for i, row := range c.rows.Rows {
		if !matched[row] && tried[i] < c.ends[i] {
			c.rows.Rows[n], c.begins[n], c.ends[n] = row, tried[i], c.ends[i]
			n++
		}
	}
	return candidates{rows: vector.Selection{Rows: c.rows.Rows[:n]}, begins: c.begins[:n], ends: c.ends[:n]}
}
