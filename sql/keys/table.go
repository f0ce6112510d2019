// Package keys numbers distinct rows of key columns. It is the hash table behind grouping, joins and IN.
//
// A [Table] takes the cheapest index that its keys allow, and changes to another when they outgrow it:
//
//   - While a single integer key arrives in order, a row is new if it differs from the last.
//   - Keys with small ranges are packed into one integer, which indexes an array or else a hash table.
//   - Any other keys are hashed, and each match is checked against the stored key.
//
// NULL is a key like any other.
package keys

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Missing is the number that [Table.Find] gives to a key that is not in the table.
const Missing = -1

type strategy uint8

const (
	undecided strategy = iota
	ascending
	packed
	hashed
)

// Table gives each distinct key a number, counting from zero. It belongs to one goroutine, but once it
// is filled many may call [Table.Find] and [Table.Keys].
type Table struct {
	arena  *vector.Arena
	stored []*vector.Builder
	// loaded takes the place of stored in a table that [Load] made.
	loaded   *vector.Batch
	strategy strategy
	packing  packing
	index    index
	// inserted and reindexed count rows, so that changing the packing never costs much more than it saves.
	inserted, reindexed int
}

// NewTable returns an empty table for one or more key columns, which keeps its memory in a.
func NewTable(a *vector.Arena, columns ...types.Type) *Table {
	t := &Table{arena: a, index: index{arena: a, until: context.Background()}}
	for _, column := range columns {
		t.stored = append(t.stored, vector.NewBuilder(a, column, 0))
	}
	return t
}

// Until lets a large table stop short of rebuilding its index once ctx is done. From then on it may give
// a key a second number, so the caller must look at ctx before it uses any result. No insert may
// have more rows than one of [vector.InStretches].
func (t *Table) Until(ctx context.Context) *Table {
	t.index.until = ctx
	return t
}

// Len is the number of distinct keys.
func (t *Table) Len() int { return t.stored[0].Len() }

// Keys returns the distinct keys in order of their numbers. Inserting more invalidates them.
func (t *Table) Keys(a *vector.Arena) vector.Batch {
	if t.loaded != nil {
		return *t.loaded
	}
	columns := a.Vectors(len(t.stored))
	for i, stored := range t.stored {
		columns[i] = stored.VectorIn(a)
	}
	return vector.Batch{Len: t.Len(), Columns: columns}
}

// Insert returns the number of each row's key, adding those that are new. Scratch space comes from a.
func (t *Table) Insert(a *vector.Arena, columns ...*vector.Vector) []int32 {
	numbers := vector.Make[int32](a, columns[0].Len)
	if len(numbers) == 0 {
		return nil
	}
	t.inserted += len(numbers)
	if t.strategy <= ascending {
		if len(columns) == 1 && t.insertAscending(a, columns[0], numbers) {
			t.strategy = ascending
			return numbers
		}
		t.chooseIndex(columns)
	}
	if t.strategy == packed {
		if codes, ok := t.packForInsert(a, columns); ok {
			t.store(a, columns, t.index.insert(a, codes, numbers, t.Len()))
			return numbers
		}
	}
	t.matchHashes(a, columns, vector.Hash(a, len(numbers), columns...), numbers, true)
	return numbers
}

// MissesCaches reports that the table has outgrown the processor's caches, and that most rows still add to it.
func (t *Table) MissesCaches() bool {
	const huge = 32 * cachedSlots
	n := t.Len()
	return t.index.slots != nil && (n > cachedSlots && 2*t.inserted < 3*n || n > huge && t.inserted < 8*n)
}

// InsertNew is [Table.Insert] that returns the rows that brought a new key.
func (t *Table) InsertNew(a *vector.Arena, columns ...*vector.Vector) vector.Selection {
	known := int32(t.Len())
	numbers := t.Insert(a, columns...)
	taken, isNew := vector.Zeroed[bool](a, t.Len()-int(known)), vector.Zeroed[bool](a, len(numbers))
	for i, number := range numbers {
		if number >= known && !taken[number-known] {
			taken[number-known], isNew[i] = true, true
		}
	}
	return vector.Select(a, isNew)
}

// ReadyFor readies a filled table for looking up the keys of another, in their order.
func (t *Table) ReadyFor(a *vector.Arena, other *Table) {
	if other.strategy != ascending {
		t.Seal(a)
	}
}

// Seal readies a filled table for lookups in random order.
func (t *Table) Seal(a *vector.Arena) {
	if t.strategy == ascending {
		stored := t.Keys(a).Columns
		t.chooseIndex(stored)
		t.packForInsert(a, stored)
	}
}

// Find returns the number of each row's key, or [Missing].
func (t *Table) Find(a *vector.Arena, columns ...*vector.Vector) []int32 {
	numbers := vector.Make[int32](a, columns[0].Len)
	switch t.strategy {
	case undecided:
		kernel.Fill(numbers, Missing)
	case ascending:
		t.findAscending(a, columns[0], numbers)
	case packed:
		codes, outside := t.packing.packForFind(a, columns)
		t.index.find(a, codes, numbers)
		for i, isOutside := range outside {
			if isOutside {
				numbers[i] = Missing
			}
		}
	case hashed:
		t.matchHashes(a, columns, vector.Hash(a, len(numbers), columns...), numbers, false)
	}
	return numbers
}

func (t *Table) store(a *vector.Arena, columns []*vector.Vector, rows []int32) {
	if len(rows) == 0 {
		return
	}
	for i, column := range columns {
		if len(rows) < column.Len {
			column = vector.Take(a, column, rows)
		}
		t.stored[i].Append(vector.Flatten(a, column))
	}
}

// chooseIndex packs integers, and whatever comes as a dictionary, which is a sign of few values.
func (t *Table) chooseIndex(columns []*vector.Vector) {
	t.strategy = packed
	t.packing = packing{fields: make([]field, len(columns))}
	for i, column := range columns {
		switch {
		case column.Type.Layout() == types.LayoutInteger:
		case column.Form != vector.Flat:
			t.packing.fields[i].interner = newInterner(t.arena, column.Type)
		default:
			t.strategy = hashed
		}
	}
}

// packForInsert packs a batch, first widening the packing if it must. If the keys cannot be packed any
// longer, it changes the table to hashing and reports false.
func (t *Table) packForInsert(a *vector.Arena, columns []*vector.Vector) ([]uint64, bool) {
	const reindexAllowance = 4
	integers := t.packing.integers(a, columns)
	expected := t.Len() + columns[0].Len
	if t.packing.covers(a, integers) && !t.index.shouldBecomeDirect(t.packing.size, expected) {
		return t.packing.pack(a, integers), true
	}
	t.reindexed += t.Len()
	stored := t.Keys(a)
	storedIntegers := t.packing.integers(a, stored.Columns)
	if t.reindexed > reindexAllowance*t.inserted || !t.packing.widen(a, integers, storedIntegers) {
		t.strategy = hashed
		t.reindex(0, expected, stored, func(a *vector.Arena, keys vector.Batch) []uint64 { return vector.Hash(a, keys.Len, keys.Columns...) })
		return nil, false
	}
	stored.Columns = storedIntegers
	t.reindex(t.packing.size, expected, stored, func(a *vector.Arena, keys vector.Batch) []uint64 { return t.packing.pack(a, keys.Columns) })
	return t.packing.pack(a, integers), true
}

// reindex starts the index again with new codes for the stored keys. They are below size, unless that is zero.
func (t *Table) reindex(size uint64, expected int, stored vector.Batch, codesOf func(*vector.Arena, vector.Batch) []uint64) {
	t.index.reset(size, expected)
	t.index.refill(stored.Len, func(start, end int) {
		scratch := vector.NewArena(nil)
		defer scratch.Free()
		t.index.restore(codesOf(scratch, stored.Slice(scratch, start, end-start)), start)
	})
}

// matchHashes treats a hash as the key, and then checks the real one. The rare row that has the hash
// of another key tries again under the next hash in a fixed sequence.
func (t *Table) matchHashes(a *vector.Arena, columns []*vector.Vector, hashes []uint64, numbers []int32, insert bool) {
	var matched vector.Selection
	if insert {
		added := t.index.insert(a, hashes, numbers, t.Len())
		t.store(a, columns, added)
		if len(added) == len(numbers) {
			return
		}
	} else {
		t.index.find(a, hashes, numbers)
		matched = vector.Select(a, Found(a, numbers))
	}
	collided := t.mismatches(a, columns, numbers, matched)
	if len(collided) == 0 {
		return
	}
	retryHashes, retryNumbers := vector.Make[uint64](a, len(collided)), vector.Make[int32](a, len(collided))
	for i, row := range collided {
		retryHashes[i] = nextHash(hashes[row])
	}
	t.matchHashes(a, vector.Batch{Columns: columns}.Take(a, collided).Columns, retryHashes, retryNumbers, insert)
	for i, row := range collided {
		numbers[row] = retryNumbers[i]
	}
}

// mismatches returns those of the given rows whose key is not the stored one of their number.
func (t *Table) mismatches(a *vector.Arena, columns []*vector.Vector, numbers []int32, rows vector.Selection) []int32 {
	if rows.Len(len(numbers)) == 0 {
		return nil
	}
	numbers = rows.Numbers(a, numbers)
	differs, stored := vector.Zeroed[bool](a, len(numbers)), t.Keys(a).Columns
	for i, column := range columns {
		same := vector.Same(a, rows.Apply(a, column), vector.Take(a, stored[i], numbers))
		kernel.Not(same, same)
		kernel.Or(differs, differs, same)
	}
	found := vector.Make[int32](a, len(differs))
	return rows.Then(a, vector.Selection{Rows: found[:kernel.Rows(found, differs)]}).Rows
}

// Found marks the numbers that are not [Missing].
func Found(a *vector.Arena, numbers []int32) []bool {
	found := vector.Make[bool](a, len(numbers))
	kernel.InRange(found, numbers, 0, 1<<31-1)
	return found
}

func asCodes(values []int64) []uint64 { return memory.Cast[uint64](values) }
