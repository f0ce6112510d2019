package storage

import (
	"context"
	"fmt"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Workspace is one session's part of a store: the schema of its temporary objects.
type Workspace struct {
	store *Store
	// temporary is zero until the session first makes a temporary object.
	temporary metastore.ID
	notice    func(*sqlerr.Error)
	// strays are those that the session has been told of.
	strays map[string]bool
}

// NewWorkspace returns a workspace, which the caller closes. It sends its notices to a function, which may be nil.
func (s *Store) NewWorkspace(notice func(*sqlerr.Error)) *Workspace {
	return &Workspace{store: s, notice: notice, strays: map[string]bool{}}
}

// warnOfStrays tells the session, once, of a file that someone put in a managed table's folder. The notice comes
// before privileges are checked, so it leaves out the path, which may hold partition values.
func (w *Workspace) warnOfStrays(ctx context.Context, entry *warehouse.Entry) {
	if path := w.store.Tables.KnownStray(ctx, entry); path != "" && !w.strays[path] && w.notice != nil {
		w.strays[path] = true
		w.notice(sqlerr.New(sqlerr.SuccessfulCompletion, "the folder of table %q has files that are not part of it", entry.Name).
			WithHint("REFRESH TABLE takes their rows in."))
	}
}

// Close drops the temporary objects.
func (w *Workspace) Close(ctx context.Context) error { return w.DropTemporary(ctx) }

// DropTemporary drops the temporary objects, in a transaction of its own.
func (w *Workspace) DropTemporary(ctx context.Context) error {
	if w.temporary == 0 {
		return nil
	}
	tx := w.Begin(warehouse.ReadCommitted)
	tx.DropTemporary()
	return tx.Commit(ctx)
}

// Transaction is a warehouse transaction within a workspace.
type Transaction struct {
	*warehouse.Transaction
	Store     *Store
	workspace *Workspace
	// writers have written through connectors, and are yet to commit.
	writers []catalog.Writer
}

// Begin starts a transaction, which the caller commits or rolls back.
func (w *Workspace) Begin(isolation warehouse.Isolation) *Transaction {
	return &Transaction{Transaction: w.store.Begin(isolation), Store: w.store, workspace: w}
}

// Apart returns the same transaction as a session without temporary objects sees it. Only the original is to be ended.
func (t *Transaction) Apart() *Transaction {
	return &Transaction{Transaction: t.Transaction, Store: t.Store, workspace: t.Store.NewWorkspace(nil)}
}

// TemporarySchema returns the session's own schema, creating it if need be.
func (t *Transaction) TemporarySchema() *warehouse.Entry {
	if t.workspace.temporary == 0 {
		t.workspace.temporary = t.Store.NewID()
	}
	id := t.workspace.temporary
	if schema := t.Entry(id); schema != nil {
		return schema
	}
	return t.Put(&metastore.Object{ID: id, Kind: metastore.KindSchema, Name: fmt.Sprintf("pg_temp_%d", id), Temporary: true})
}

// DropTemporary drops the session's own schema and all that is in it.
func (t *Transaction) DropTemporary() {
	if id := t.workspace.temporary; id != 0 {
		for _, entry := range t.Entries(func(e *warehouse.Entry) bool { return e.ID == id || e.Schema == id }) {
			t.Drop(entry.ID)
		}
	}
}

// IsVisible is false for another session's temporary objects.
func (t *Transaction) IsVisible(entry *warehouse.Entry) bool {
	schema := entry.Schema
	if entry.Kind == metastore.KindSchema {
		schema = entry.ID
	}
	return !entry.Temporary || schema == t.workspace.temporary || schema == metastore.GlobalTempSchema
}

// Commit writes out the rows that were gathered in memory, and commits. It always ends the transaction.
func (t *Transaction) Commit(ctx context.Context) error {
	defer t.Rollback()
	// What a temporary table keeps in memory between transactions is not charged to the budget.
	const mostKept = 256 << 10
	for _, entry := range t.Changed() {
		switch {
		case entry.Table.OnCommit == metastore.DropTable:
			t.Drop(entry.ID)
		case entry.Table.OnCommit == metastore.DeleteRows:
			t.SetContents(entry.ID, warehouse.Contents{})
		case !entry.Temporary || entry.IsExternal() || entry.GatheredSize() > mostKept || len(entry.Deleted) > 0:
			if err := t.Store.Edit(t.Transaction, entry.ID, nil).Flush(ctx); err != nil {
				return err
			}
		}
	}
	defer t.Store.merger.consider(t.Changed())
	return t.commitWith(ctx, t.Transaction.Commit)
}
