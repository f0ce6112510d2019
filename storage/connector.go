package storage

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Connectors are what USING can name besides the file formats. They are safe for concurrent use.
type Connectors struct {
	byName sync.Map
	// fallback, if not nil, takes the names that are neither a file format's nor a connector's.
	fallback *catalog.Connector
}

// SetFallback must be called before the connectors are used.
func (c *Connectors) SetFallback(connector catalog.Connector) { c.fallback = &connector }

// IsForeign reports whether a name is left to the fallback, whether or not there is one.
func (c *Connectors) IsForeign(name string) bool {
	_, isAdded := c.byName.Load(name)
	return !isAdded && name != "" && name != "hive" && !format.IsKnown(name)
}

// Add makes a connector known by a lower-case name, in the place of any other.
func (c *Connectors) Add(name string, connector catalog.Connector) { c.byName.Store(name, &connector) }

// Find returns nil if no connector has the name.
func (c *Connectors) Find(name string) catalog.Connector {
	if found := c.find(name); found != nil {
		return *found
	}
	return nil
}

// find returns the same pointer until the connector is replaced.
func (c *Connectors) find(name string) *catalog.Connector {
	if c.fallback != nil && c.IsForeign(name) {
		return c.fallback
	}
	found, _ := c.byName.Load(name)
	connector, _ := found.(*catalog.Connector)
	return connector
}

// Open opens a table of the connector that a definition names.
func (c *Connectors) Open(ctx context.Context, definition catalog.Definition) (catalog.Table, error) {
	connector := c.Find(definition.Connector)
	if connector == nil {
		return nil, sqlerr.Unsupported("the data source %q", definition.Connector).
			WithHint("It needs the program that added it or, if it is one of Spark's, a server started with --spark.")
	}
	return connector.Open(ctx, definition)
}

// connected is a table as one connector opened it.
type connected struct {
	connector *catalog.Connector
	table     catalog.Table
}

// Connect opens a connector's table. While the transaction has written through no connector, the
// result is the same for as long as the definition is, so that plans are kept.
func (t *Transaction) Connect(ctx context.Context, entry *warehouse.Entry) (catalog.Table, error) {
	connectors, stored := t.Store.Connectors, entry.Table
	definition := catalog.Definition{Connector: stored.Format, Options: stored.Options, Columns: metastore.CatalogColumns(entry.Columns), Earlier: slices.Clip(t.writers)}
	if len(t.writers) > 0 {
		return connectors.Open(ctx, definition)
	}
	kept := warehouse.Remember(&entry.Memo, func() *atomic.Pointer[connected] { return new(atomic.Pointer[connected]) })
	connector := connectors.find(stored.Format)
	if known := kept.Load(); known != nil && known.connector == connector {
		return known.table, nil
	}
	table, err := connectors.Open(ctx, definition)
	if err == nil {
		kept.Store(&connected{connector, table})
	}
	return table, err
}

// Enlist makes a finished writer commit or abort with the transaction.
func (t *Transaction) Enlist(writer catalog.Writer) { t.writers = append(t.writers, writer) }

// commitWith commits the writers, which are the likelier to refuse, and then the warehouse. Once one
// has committed, a failure must not pass for a conflict, after which the statement would be run again.
func (t *Transaction) commitWith(ctx context.Context, commitWarehouse func(context.Context) error) (err error) {
	committed := 0
	for len(t.writers) > 0 && err == nil {
		next := t.writers[0]
		t.writers = t.writers[1:]
		if err = next.Commit(ctx); err == nil {
			committed++
		}
	}
	if committed > 0 {
		ctx = context.WithoutCancel(ctx)
	}
	if err == nil {
		err = commitWarehouse(ctx)
	}
	if err != nil && committed > 0 {
		return sqlerr.New(sqlerr.StatementCompletionUnknown, "only some of the transaction's remote writes, and nothing else of it, may have been committed: %s", err)
	}
	return err
}

// Savepoint is a moment in a transaction. It may be returned to any number of times.
type Savepoint struct {
	stored  warehouse.Savepoint
	writers int
}

// Savepoint returns the present moment.
func (t *Transaction) Savepoint() Savepoint {
	return Savepoint{t.Transaction.Savepoint(), len(t.writers)}
}

// RollbackTo undoes what was done since a savepoint.
func (t *Transaction) RollbackTo(savepoint Savepoint) {
	t.abortWriters(savepoint.writers)
	t.Transaction.RollbackTo(savepoint.stored)
}

// Rollback ends the transaction. It does nothing to one that has ended.
func (t *Transaction) Rollback() {
	t.abortWriters(0)
	t.Transaction.Rollback()
}

func (t *Transaction) abortWriters(kept int) {
	for _, writer := range slices.Backward(t.writers[kept:]) {
		writer.Abort()
	}
	t.writers = slices.Clip(t.writers[:kept])
}
