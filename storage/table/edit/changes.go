package edit

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/table"
)

// Changes holds new values for some columns of some rows of one version of a table. The rows' other columns are not read
// if a [Reviser] can change them where they are. The caller closes it.
type Changes struct {
	editor Editor
	table  *table.Table
	// ordinals ascend, and values has a column for each.
	ordinals []int
	values   []*vector.Builder
	rows     []changedRow
	arena    *vector.Arena
	// lastID is that of the last row that was added, and isShuffled says that some row came after a later one.
	lastID     int64
	isShuffled bool
}

// changedRow has a row's ID, and the place of its new values.
type changedRow struct {
	id    int64
	place int32
}

// NewChanges returns a holder for the stored columns at some ascending positions.
func (r *Reviser) NewChanges(ordinals []int) *Changes {
	return &Changes{editor: r.editor, table: r.table, ordinals: ordinals, arena: vector.NewSparseArena(r.editor.memory)}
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
		c.lastID, c.isShuffled = id, c.isShuffled || id < c.lastID
	}
}

// IsFull reports whether it holds as much as it should, and is to be drained.
func (c *Changes) IsFull() bool { return c.editor.isTooMuch(c.arena.Size()) }

func (e Editor) isTooMuch(held int64) bool {
	return held > min(int64(e.writeBuffer()/2), e.memory.Allowance(held))
}

// mayStream reports whether it can be written out before it is complete. A file is written from start to end, and the
// memory and room that its row groups will take must be known by then.
func (c *Changes) mayStream() bool {
	return !c.isShuffled && len(c.rows) >= datafile.PartRows && !slices.ContainsFunc(c.ordinals, func(ordinal int) bool {
		t := c.table.Columns()[ordinal].Type
		return t.IsNested() || t.Layout() == types.LayoutBytes
	})
}

// Drain visits the rows that it holds as they are to be, with all their columns, and forgets them.
func (c *Changes) Drain(ctx context.Context, visit func(vector.Batch) error) error {
	defer c.clear()
	if len(c.rows) == 0 {
		return nil
	}
	c.sort()
	var wanted table.RowSet
	for _, row := range c.rows {
		wanted.Add(row.id)
	}
	scratch, rest := vector.NewArena(c.editor.memory), c.rows
	defer scratch.Free()
	request := c.table.WholeRows(c.editor.memory)
	request.Ordinals = slices.DeleteFunc(request.Ordinals, func(ordinal int) bool { return slices.Contains(c.ordinals, ordinal) })
	return c.table.ReadOnly(ctx, request, &wanted, func(batch vector.Batch) error {
		defer scratch.Reset()
		batch.Columns = slices.Clip(batch.Columns)
		for i, ordinal := range c.ordinals {
			batch.Columns = slices.Insert(batch.Columns, ordinal, c.valuesOf(scratch, i, rest[:batch.Len]))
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
	if c.isShuffled {
		slices.SortFunc(c.rows, func(a, b changedRow) int { return cmp.Compare(a.id, b.id) })
	}
}

// oldValues reads the changed columns of all of a file's rows, as they are.
func (c *Changes) oldValues(ctx context.Context, source int) iter.Seq2[vector.Batch, error] {
	request := c.table.WholeRows(c.editor.memory)
	request.Ordinals = c.ordinals
	return func(yield func(vector.Batch, error) bool) {
		err := c.table.ReadSources(ctx, request, func(other int) bool { return other == source }, func(batch vector.Batch) error {
			if !yield(batch, nil) {
				return errUnwanted
			}
			return nil
		})
		if err != nil && !errors.Is(err, errUnwanted) {
			yield(vector.Batch{}, err)
		}
	}
}

var errUnwanted = errors.New("no more rows are wanted")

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
