package feed

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Table is the appends to a managed table.
//
// Its offset is an arrival, with the number of rows that had come by then. Merging keeps both, as it
// never mixes files from the two sides of an offset. Any other change to those rows takes some away,
// even if it puts others in their place, since those arrive later. So the number tells if there was one.
type Table struct {
	offset metastore.Offset
	tx     *warehouse.Transaction
	id     metastore.ID
	rows   *table.Table
	// isSpent says that it has given rows which are yet to be committed, and so has no more for this transaction.
	isSpent bool
}

// NewTable returns a source that must be shown a version before each look.
func NewTable(offset metastore.Offset) *Table { return &Table{offset: offset} }

// Show gives the source the table as a transaction sees it.
func (t *Table) Show(tx *warehouse.Transaction, id metastore.ID, rows *table.Table) {
	t.tx, t.id, t.rows = tx, id, rows
}

// Look implements [Source].
func (t *Table) Look(context.Context, bool) error { return nil }

// Backlog implements [Source].
func (t *Table) Backlog() Backlog {
	if t.isSpent {
		return Backlog{}
	}
	later, _ := t.rows.Since(t.offset.Arrival)
	size := later.Rows()
	backlog := Backlog{Size: size, IsReady: size > 0}
	if t.offset.Table != t.id || t.rows.Rows()-size != t.offset.Rows {
		backlog.Change = "rows that it has read have changed"
	}
	return backlog
}

// Rewind implements [Source].
func (t *Table) Rewind(context.Context, bool) error {
	t.offset, t.isSpent = metastore.Offset{Table: t.id, Arrival: -1}, false
	return nil
}

// Take implements [Source].
func (t *Table) Take(context.Context, *memory.Account) (*Increment, error) {
	if t.isSpent {
		return Nothing(), nil
	}
	later, last := t.rows.Since(t.offset.Arrival)
	t.offset = metastore.Offset{Table: t.id, Arrival: last, Rows: t.rows.Rows()}
	if last == warehouse.Uncommitted { // Those rows have no number yet, so the next run must start over.
		t.offset, t.isSpent = metastore.Offset{}, true
	}
	t.tx.WillReadTo(t.offset)
	return exactly(uncached{later}, later.Rows()), nil
}

// Offset implements [Source].
func (t *Table) Offset() metastore.Offset { return t.offset }

// Close implements [Source].
func (t *Table) Close() {}

// uncached keeps rows that are read once from pushing others out of the column cache.
type uncached struct{ catalog.Table }

func (u uncached) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	request.UseCache = false
	return u.Table.Scan(ctx, request)
}
