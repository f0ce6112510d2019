package catalog

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Table is something that can be scanned. It is safe for concurrent use, and a kept plan scans it many times.
type Table interface {
	Columns() []Column
	Scan(ctx context.Context, request ScanRequest) (Scan, error)
}

// ScanRequest says what a scan is for.
type ScanRequest struct {
	// Ordinals are the positions in [Table.Columns] to read. Columns has the name that Filters use for each.
	Ordinals []int
	Columns  []*expr.Column
	// Filters let the table skip partitions, files and row groups in which no row passes them all. The engine
	// still applies them to every row. When a scan starts, parameters have become literals, and the key
	// ranges of joins have been added as comparisons.
	Filters []expr.Expr
	Env     *function.Env
	// BatchSize is the most rows that a reader may return at once.
	BatchSize int
	// Threads is how many workers will read, or zero for one.
	Threads int
	// UseCache is false under SET cache = off.
	UseCache bool
	Memory   *memory.Account
}

// Scan is one pass over a table, cut into numbered morsels that workers take in turn. Morsels in
// order give the table's order. About 100,000 rows make a good one.
type Scan interface {
	Morsels() int
	// NewReader is called once by each worker.
	NewReader() Reader
	// Close is called after every reader's.
	Close()
}

// Pruned is a [Scan] that knows the size in bytes of what it will read, and of what the filters ruled out.
type Pruned interface {
	Volume() (kept, skipped int64)
}

// Reader reads morsels a batch at a time, and each batch a column at a time, so that the engine can
// filter on some columns before others are decoded. It belongs to one worker.
type Reader interface {
	// Open moves to the start of a morsel. The previous one need not have been read to its end.
	Open(ctx context.Context, morsel int) error
	// Next moves to the next batch and returns its number of rows, which is zero at the morsel's end.
	Next() (int, error)
	// Column returns the selected rows of the request's column i in the current batch, in any form and with
	// the tightest bounds at hand. It is called at most once for each column of a batch, and often not at
	// all. The result need only last until the next call of Next.
	Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error)
	Close()
}

// Narrower is a [Reader] that can skip by what is learnt while it reads, such as the last value that can still make a top-N.
type Narrower interface {
	// Narrow lets it leave out rows that fail a filter on the request's columns, in place of any earlier such filter.
	Narrow(filter expr.Expr)
}

// FileNamer is a table whose rows come from files.
type FileNamer interface {
	// WithFileNames returns the table with a hidden last column, the URL of each row's file.
	WithFileNames() Table
}

// Estimator is a table that knows something of its contents.
type Estimator interface {
	// Statistics describes the request's columns in what is left once its filters have pruned partitions.
	// It must be quick when nothing has changed since the last call.
	Statistics(ctx context.Context, request ScanRequest) (Statistics, error)
}

// Keyed is a table that is certain of some keys.
type Keyed interface {
	// UniqueKeys lists sets of columns, by position, in which no two rows are equal unless they have a NULL.
	UniqueKeys() [][]int
}

// Holder is a table that has some of its rows in memory, for as long as anything refers to it.
type Holder interface {
	HeldBytes() int64
}

// Explainer is a table that adds lines to EXPLAIN.
type Explainer interface {
	Explain(request ScanRequest) []string
}

// Statistics are estimates. They guide plans and never decide an answer.
type Statistics struct {
	Rows float64
	// Partitions are those that the filters keep, out of TotalPartitions. Both are zero for a table without any.
	Partitions, TotalPartitions int
	// Columns follow the request's.
	Columns []ColumnStatistics
}

// ColumnStatistics describes one column.
type ColumnStatistics struct {
	// Distinct is zero when unknown.
	Distinct float64
	Nulls    float64
	// Min and Max have one row each, or are nil when unknown.
	Min, Max *vector.Vector
}
