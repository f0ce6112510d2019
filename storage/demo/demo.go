// Package demo generates a small shop's data, the same on every machine, in the schema "demo".
package demo

import (
	"context"
	"math/rand/v2"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

const (
	schemaName = "demo"
)

// generator makes one table.
type generator struct {
	name, comment string
	// columns end with the partition columns, of which there are partitionedBy.
	columns       []types.Field
	partitionedBy int
	rows          int
	// appendRow adds one value to each column.
	appendRow func(columns []*vector.Builder, row int, random *rand.Rand)
}

// Create adds the schema and its tables, unless a schema has that name already.
func Create(ctx context.Context, store *storage.Store) error {
	tx := store.NewWorkspace(nil).Begin(warehouse.ReadCommitted)
	defer tx.Rollback()
	if tx.Catalog(nil).Schema(catalog.Identifier{Text: schemaName}) != nil {
		return nil
	}
	schema := tx.Put(&metastore.Object{ID: store.NewID(), Kind: metastore.KindSchema, Name: schemaName, Owner: metastore.FirstUser,
		Comment: "A generated shop"})
	for _, g := range []generator{users(), transactions()} {
		if err := g.fill(ctx, tx, tx.Put(g.define(store.NewID(), schema.ID)).ID); err != nil {
			return err
		}
	}
	return tx.Commit(ctx)
}

func (g generator) define(id, schema metastore.ID) *metastore.Object {
	table := &metastore.Object{ID: id, Kind: metastore.KindTable, Schema: schema, Name: g.name, Owner: metastore.FirstUser, Comment: g.comment,
		Table: metastore.Table{Format: "parquet"}}
	for i, field := range g.columns {
		table.Table.LastColumnID++
		column := metastore.Column{ID: table.Table.LastColumnID, Name: field.Name, Type: metastore.Type{Type: field.Type}}
		if table.Columns = append(table.Columns, column); i >= len(g.columns)-g.partitionedBy {
			table.Table.PartitionBy = append(table.Table.PartitionBy, column.ID)
		}
	}
	return table
}

func (g generator) fill(ctx context.Context, tx *storage.Transaction, table metastore.ID) error {
	writer, err := tx.Store.Edit(tx.Transaction, table, nil).NewWriter()
	if err != nil {
		return err
	}
	defer writer.Close()
	a, random := vector.NewArena(nil), rand.New(rand.NewPCG(1, uint64(g.rows)))
	defer a.Free()
	for start := 0; start < g.rows; start += vector.DefaultBatchSize {
		a.Reset()
		if err := writer.Write(ctx, g.batch(a, start, min(vector.DefaultBatchSize, g.rows-start), random)); err != nil {
			return err
		}
	}
	return writer.Finish(ctx)
}

func (g generator) batch(a *vector.Arena, start, n int, random *rand.Rand) vector.Batch {
	columns := make([]*vector.Builder, len(g.columns))
	for i, field := range g.columns {
		columns[i] = vector.NewBuilder(a, field.Type, n)
	}
	for row := range n {
		g.appendRow(columns, start+row, random)
	}
	batch := vector.Batch{Len: n}
	for _, column := range columns {
		batch.Columns = append(batch.Columns, column.Vector())
	}
	return batch
}
