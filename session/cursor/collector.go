package cursor

import (
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// A Collector keeps rows, as one batch. The zero value has no columns.
type Collector struct {
	builders []*vector.Builder
	rows     int
}

// NewCollector returns a collector for rows of some types. The arena may be nil.
func NewCollector(arena *vector.Arena, columns []types.Type) Collector {
	builders := make([]*vector.Builder, len(columns))
	for i, t := range columns {
		builders[i] = vector.NewBuilder(arena, t, 1)
	}
	return Collector{builders: builders}
}

// Rows is an [Emit] that copies its rows.
func (c *Collector) Rows(batch vector.Batch) error {
	for i, column := range batch.Columns {
		c.builders[i].Append(vector.Flatten(nil, column))
	}
	c.rows += batch.Len
	return nil
}

// Batch returns all the rows.
func (c *Collector) Batch() vector.Batch {
	batch := vector.Batch{Len: c.rows}
	for _, builder := range c.builders {
		batch.Columns = append(batch.Columns, builder.Vector())
	}
	return batch
}
