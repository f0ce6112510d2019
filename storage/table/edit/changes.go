package edit

import (
	"cmp"
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/table"
)

// Changes holds new values for some columns of some rows of one version of a table. The rows' other columns are not read
// if [Editor.Revise] can change them where they are. The caller closes it.
type Changes struct {
	editor Editor
	table  *table.Table
	// ordinals ascend, and values has a column for each.
	ordinals []int
	values   []*vector.Builder
	rows     []changedRow
	arena    *vector.Arena
}

// changedRow has a row's ID, and the place of its new values.
type changedRow struct {
	id    int64
	place int32
}

// NewChanges returns a holder for the stored columns at some ascending positions.
func (e Editor) NewChanges(t *table.Table, ordinals []int) *Changes {
	return &Changes{editor: e, table: t, ordinals: ordinals, arena: vector.NewSparseArena(e.memory)}
}

// Add copies the changed columns of a batch that has a place for all of the table's. No row may be given twice.
func (c *Changes) Add(scratch *vector.Arena, ids *vector.Vector, batch vector.Batch) {
	for i, ordinal := range c.ordinals {
		if i == len(c.values) {
			c.values = append(c.values, vector.NewBuilder(c.arena, c.table.Columns()[ordinal].Type, batch.Len))
		}
		c.values[i].Append(vector.Flatten(scratch, batch.Columns[ordinal]))
	}
	first := len(c.rows)
	c.rows = vector.Extend(c.arena, c.rows, first+batch.Len)
	for i, id := range vector.Read[int64](scratch, ids) {
		c.rows[first+i] = changedRow{id, int32(first + i)}
	}
}

// IsFull reports whether it holds as much as it should, and is to be drained.
func (c *Changes) IsFull() bool {
	held := c.arena.Size()
	return held > min(int64(c.editor.writeBuffer()/2), c.editor.memory.Allowance(held))
}

// Drain visits the rows that it holds as they are to be, with all their columns, and forgets them.
func (c *Changes) Drain(ctx context.Context, visit func(vector.Batch) error) error {
	if len(c.rows) == 0 {
		return nil
	}
	defer c.clear()
	c.sort()
	var wanted table.RowSet
	for _, row := range c.rows {
		wanted.Add(row.id)
	}
	scratch, rest := vector.NewArena(c.editor.memory), c.rows
	defer scratch.Free()
	return c.table.ReadOnly(ctx, &wanted, c.editor.memory, func(batch vector.Batch) error {
		defer scratch.Reset()
		for i, ordinal := range c.ordinals {
			batch.Columns[ordinal] = c.valuesOf(scratch, i, rest[:batch.Len])
		}
		rest = rest[batch.Len:]
		return visit(batch)
	})
}

// Close releases its memory.
func (c *Changes) Close() { c.arena.Free() }

func (c *Changes) clear() {
	c.arena.Free()
	c.values, c.rows, c.arena = nil, nil, vector.NewSparseArena(c.editor.memory)
}

func (c *Changes) sort() {
	slices.SortFunc(c.rows, func(a, b changedRow) int { return cmp.Compare(a.id, b.id) })
}

// cutBefore splits some sorted rows at an ID.
func cutBefore(rows []changedRow, id int64) (before, rest []changedRow) {
	count, _ := slices.BinarySearchFunc(rows, id, func(row changedRow, id int64) int { return cmp.Compare(row.id, id) })
	return rows[:count], rows[count:]
}

func (c *Changes) valuesOf(a *vector.Arena, column int, rows []changedRow) *vector.Vector {
	places := vector.Make[int32](a, len(rows))
	for i, row := range rows {
		places[i] = row.place
	}
	return vector.Take(a, c.values[column].VectorIn(a), places)
}

// layOver returns the changed columns of successive rows from some ID, with the new values of some of those rows.
func (c *Changes) layOver(a *vector.Arena, old vector.Batch, firstID int64, rows []changedRow) vector.Batch {
	if len(rows) == 0 {
		return old
	}
	fresh, picks := vector.Batch{Len: len(rows), Columns: a.Vectors(len(c.values))}, vector.Sequence(a, 0, old.Len)
	for i := range fresh.Columns {
		fresh.Columns[i] = c.valuesOf(a, i, rows)
	}
	for i, row := range rows {
		picks[row.id-firstID] = int32(old.Len + i)
	}
	return joined(a, []vector.Batch{old.Flatten(a), fresh}, old.Len+fresh.Len).Take(a, picks)
}
