package table

import (
	"context"
	"math/bits"
	"strconv"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
)

// Lookup asks for the rows that have some keys.
type Lookup struct {
	// Key has the positions of the key's columns, and Hashes the [vector.Hash] of each wanted key.
	Key    []int
	Hashes []uint64
	// Filters only skip files. They are given a column's position plus one as its ID.
	Filters []expr.Expr
}

// Find returns the rows of a managed table that have the wanted keys, and perhaps a few that only hash alike.
//
// Each file has an index of its keys, which is built on first use and kept in the column cache. So the cost
// follows the number of keys while the indexes fit there, and that of the table's rows when they do not.
func (t *Table) Find(ctx context.Context, lookup Lookup, account *memory.Account) (*RowSet, error) {
	found, key := &RowSet{}, keyOf(lookup.Key)
	s := &scan{Table: t, request: readRequest(t.allOrdinals(), lookup.Filters, account)}
	for source := range len(t.Files) + len(t.Gathered) {
		if len(lookup.Hashes) == 0 || source < len(t.Files) && !s.fileMayPass(source) {
			continue
		}
		index, err := t.indexOf(ctx, source, key, account)
		if err != nil {
			return nil, err
		}
		index.each(lookup.Hashes, func(row int64) {
			if source >= len(t.Files) || !t.Deleted[t.Files[source].File].Has(row) {
				found.Add(FirstRowID(source) + row)
			}
		})
	}
	return found, nil
}

// keyIndex is a chained hash table of the rows of one file. It numbers them from 1, so that 0 ends a chain.
type keyIndex struct {
	heads []uint32
	rows  []indexedRow
}

type indexedRow struct{ tag, next uint32 }

// indexedKey is the positions of some columns, and the name of their index in the cache.
type indexedKey struct {
	ordinals []int
	name     string
}

func keyOf(ordinals []int) indexedKey {
	name := []byte("index of")
	for _, ordinal := range ordinals {
		name = strconv.AppendInt(append(name, ' '), int64(ordinal), 10)
	}
	return indexedKey{ordinals, string(name)}
}

func (k indexedKey) in(file *File) cache.Key {
	return cache.Key{File: file.Identity, Part: -1, Column: k.name}
}

func (t *Table) indexOf(ctx context.Context, source int, key indexedKey, account *memory.Account) (*keyIndex, error) {
	if source >= len(t.Files) {
		index := newKeyIndex(int64(t.Gathered[source-len(t.Files)].Len))
		return index, index.fill(ctx, t, source, key.ordinals, account)
	}
	file := t.Files[source]
	return cache.Load(t.host.cache, key.in(file), func() (*keyIndex, int, error) {
		index := newKeyIndex(file.Rows)
		size := len(index.heads)*memory.SizeOf[uint32]() + len(index.rows)*memory.SizeOf[indexedRow]()
		return index, size, index.fill(ctx, t, source, key.ordinals, account)
	})
}

func newKeyIndex(rows int64) *keyIndex {
	return &keyIndex{heads: make([]uint32, 1<<bits.Len64(uint64(rows/2))), rows: make([]indexedRow, rows+1)}
}

func (x *keyIndex) head(hash uint64) *uint32 { return &x.heads[hash&uint64(len(x.heads)-1)] }

// fill takes in the deleted rows too, since every version of the table shares the index.
func (x *keyIndex) fill(ctx context.Context, t *Table, source int, key []int, account *memory.Account) error {
	whole := &Table{Shape: t.Shape, Files: t.Files, Gathered: t.Gathered, Partitions: t.Partitions, PartitionOf: t.PartitionOf, keys: t.keys}
	scratch, row := vector.NewArena(account), uint32(0)
	defer scratch.Free()
	request := catalog.ScanRequest{Ordinals: key, BatchSize: vector.DefaultBatchSize, Memory: account}
	return whole.ReadSources(ctx, request, func(other int) bool { return other == source }, func(batch vector.Batch) error {
		scratch.Reset()
		for _, hash := range vector.Hash(scratch, batch.Len, batch.Columns...) {
			row++
			x.rows[row], *x.head(hash) = indexedRow{uint32(hash >> 32), *x.head(hash)}, row
		}
		return nil
	})
}

func (x *keyIndex) each(hashes []uint64, visit func(row int64)) {
	for _, hash := range hashes {
		for row := *x.head(hash); row != 0; row = x.rows[row].next {
			if x.rows[row].tag == uint32(hash>>32) {
				visit(int64(row - 1))
			}
		}
	}
}
