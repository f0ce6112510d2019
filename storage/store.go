// Package storage is the warehouse as a session sees it: transactions, and names that lead to tables.
//
// A [Store] gives each session a [Workspace], which begins a [Transaction], whose [Catalog]
// resolves names. Below it, package warehouse commits, package metastore remembers, and package
// table and those within it read and write rows.
package storage

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hivestore"
	"github.com/emberhouse/emberhouse/storage/kafka"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/edit"
	"github.com/emberhouse/emberhouse/storage/table/export"
	"github.com/emberhouse/emberhouse/storage/table/library"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

const metastoreName, warehouseName = "metastore.db", "warehouse"

// Options say where a store is and what it may use.
type Options struct {
	// Data is the folder of the metastore. The caller has made it, and holds its lock.
	Data string
	// Disposable says that the caller removes Data in the end.
	Disposable bool
	// Warehouse is the folder or URL of the managed tables, by default "warehouse" within Data.
	Warehouse string
	// AllowPaths are where SQL may read and write by path, but never in Data, Warehouse or the Config file.
	AllowPaths []string
	Config     string
	// HiveMetastore is the address of the catalog hive, or empty.
	HiveMetastore string
	// Memory is what the column cache may use while queries do not. Without it, nothing is cached.
	Memory *memory.Budget
	// System is the local file system by default.
	System vfs.FileSystem
	// Stores has the remote store for each scheme. By default they take the standard settings of AWS and Hadoop.
	Stores map[string]vfs.Store
}

// Store is an open warehouse. It is safe for concurrent use.
type Store struct {
	*warehouse.Warehouse
	Tables     *library.Library
	Exports    *export.Exporter
	Connectors *Connectors
	// Disposable says that the tables will not be kept, and so must never have the only copy of a file's rows.
	Disposable bool
	merger     *merger
	hive       *hivestore.Catalog
}

func (o *Options) complete() {
	if o.System == nil {
		o.System = vfs.Local{}
	}
	if o.Warehouse == "" {
		o.Warehouse = filepath.Join(o.Data, warehouseName)
	}
}

// Open opens a store, creating it if need be.
func Open(ctx context.Context, options Options) (*Store, error) {
	options.complete()
	mounts, err := options.mount()
	if err != nil {
		return nil, err
	}
	house, err := warehouse.Open(ctx, mounts, options.Warehouse, filepath.Join(options.Data, metastoreName), options.Memory)
	if err != nil {
		return nil, err
	}
	guard, err := vfs.NewGuard(mounts.For(ctx), options.AllowPaths, []string{options.Data, options.Warehouse, options.Config})
	if err != nil {
		return nil, errors.Join(err, house.Close(ctx))
	}
	store := &Store{Warehouse: house, Connectors: new(Connectors), Tables: library.New(mounts, guard, house, options.Memory),
		Disposable: options.Disposable}
	store.Exports = export.New(store.Tables)
	if err := store.attachHive(options.HiveMetastore); err != nil {
		return nil, errors.Join(err, house.Close(ctx))
	}
	store.Connectors.Add(kafka.Name, kafka.Connector{})
	store.merger = startMerger(ctx, store, options.Memory)
	return store, nil
}

// Edit returns an editor of a table that charges its buffers to an account, which may be nil.
func (s *Store) Edit(tx *warehouse.Transaction, table metastore.ID, account *memory.Account) edit.Editor {
	return edit.New(s.Tables, tx, table, account)
}

// Close stops the work in the background and releases the metastore. Every transaction must have ended.
func (s *Store) Close(ctx context.Context) error {
	s.merger.stop()
	if s.hive != nil {
		s.hive.Close()
	}
	return s.Warehouse.Close(ctx)
}
