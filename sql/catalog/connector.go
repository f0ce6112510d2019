package catalog

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Connector is what USING name stands for when the rows are not in files. It is safe for concurrent use.
type Connector interface {
	// Open returns the table that a definition describes. Given columns, the table must have exactly those, and
	// Open should not reach the source: it is called before privileges are checked.
	Open(ctx context.Context, definition Definition) (Table, error)
}

// Definition is all that is stored of a connector's table.
type Definition struct {
	// Connector is the name after USING. It and the keys of Options are in lower case.
	Connector string
	Options   map[string]string
	// Columns are nil when they are to be inferred.
	Columns []Column
	// Earlier are the finished writers of the present transaction, whose rows the table should show.
	Earlier []Writer
}

// FileConnector is a connector whose options may name a file of the server's.
type FileConnector interface {
	// ResolveFile returns the options with the file's path made absolute, or nil if they name no file.
	ResolveFile(options map[string]string) (map[string]string, error)
}

// SchemaConnector is a connector that can list its tables, for CREATE SCHEMA ... USING.
type SchemaConnector interface {
	// Members returns the definition of each table in the schema that some options describe, by name.
	Members(ctx context.Context, schema Definition) (map[string]Definition, error)
}

// Writable is a connector's table that takes rows.
type Writable interface {
	NewWriter(ctx context.Context, request WriteRequest) (Writer, error)
}

// WriteMode says what a write does first.
type WriteMode uint8

// The modes.
const (
	Append WriteMode = iota
	// Overwrite removes every row.
	Overwrite
	// Create makes the table at the source, and fails if it is there.
	Create
)

// WriteRequest says what one statement writes.
type WriteRequest struct {
	Mode WriteMode
	// Ordinals are the positions in [Table.Columns] of the batches' columns. The source fills in the others.
	Ordinals []int
	Env      *function.Env
	// Memory is open until Finish returns.
	Memory *memory.Account
}

// Writer takes the rows of one statement, which nobody else sees until Commit. Either that or Abort is called, once.
// The writers of a transaction commit in the order of their statements, and abort in the opposite order.
type Writer interface {
	// Write has the batch on loan.
	Write(ctx context.Context, batch vector.Batch) error
	// Finish ends the statement.
	Finish(ctx context.Context) error
	Commit(ctx context.Context) error
	Abort()
}
