// Package browse describes schemas, tables and their files to a user who has no session, as the console does.
//
// Each call of a [Viewer] sees the latest commit, with the privileges that its role has then.
package browse

import (
	"cmp"
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// A Viewer looks at a store as one role. It is safe for concurrent use.
type Viewer struct {
	store *storage.Store
	role  metastore.ID
}

// As returns the viewer for a role that has logged in.
func As(role metastore.ID, store *storage.Store) Viewer { return Viewer{store, role} }

// SchemaSummary describes a schema.
type SchemaSummary struct {
	Name      string
	MayCreate bool
	Relations []RelationSummary
}

// RelationSummary describes a table or a view. Like the system catalogs, it is open to every user.
type RelationSummary struct {
	ID                              metastore.ID
	Name, Owner, Comment            string
	IsView, IsExternal, IsConnected bool
	Format, Location                string
	Columns                         []ColumnSummary
	// These are zero unless it is a managed table.
	Files, Rows, Bytes int64
}

// ColumnSummary describes a column.
type ColumnSummary struct {
	Name, Type  string
	IsPartition bool
}

// Schemas lists what is stored, by name, with types as a dialect spells them.
func (v Viewer) Schemas(dialect types.Dialect) []SchemaSummary {
	tx := v.store.Begin(warehouse.ReadCommitted)
	defer tx.Rollback()
	user := access.RolesIn(tx).User(v.role)
	entries := tx.Entries(func(entry *warehouse.Entry) bool { return !entry.Temporary && entry.ID != metastore.GlobalTempSchema })
	slices.SortFunc(entries, func(a, b *warehouse.Entry) int { return cmp.Compare(a.Name, b.Name) })
	relations := map[metastore.ID][]RelationSummary{}
	for _, entry := range entries {
		if entry.Kind == metastore.KindTable || entry.Kind == metastore.KindView {
			relations[entry.Schema] = append(relations[entry.Schema], summarize(entry, user.Roles, dialect))
		}
	}
	var schemas []SchemaSummary
	for _, entry := range entries {
		if entry.Kind == metastore.KindSchema {
			schemas = append(schemas, SchemaSummary{entry.Name, user.Require(entry.Object, metastore.Create) == nil, relations[entry.ID]})
		}
	}
	return schemas
}

func summarize(entry *warehouse.Entry, roles access.Roles, dialect types.Dialect) RelationSummary {
	summary := RelationSummary{ID: entry.ID, Name: entry.Name, Owner: roles.Name(entry.Owner), Comment: entry.Comment,
		IsView: entry.Kind == metastore.KindView, IsExternal: entry.IsExternal(), IsConnected: entry.IsConnected(),
		Format: entry.Table.Format, Location: secret.URLs(entry.Table.Location), Files: int64(len(entry.Files)), Rows: entry.Rows()}
	for _, column := range entry.Columns {
		summary.Columns = append(summary.Columns, ColumnSummary{column.Name, column.Type.NameIn(dialect), slices.Contains(entry.Table.PartitionBy, column.ID)})
	}
	for _, file := range entry.Files {
		summary.Bytes += file.Size
	}
	return summary
}

// Storage describes a table's files. The totals count them all, and the lists are cut short.
type Storage struct {
	PartitionCount, Files, Bytes int64
	Partitions                   []table.Partition
}

// Storage lists a table's files. Partitions' values are data, so it takes the right to read the table.
func (v Viewer) Storage(ctx context.Context, id uint32) (*Storage, error) {
	tx := v.store.Begin(warehouse.ReadCommitted)
	defer tx.Rollback()
	entry, user := tx.Entry(metastore.ID(id)), access.RolesIn(tx).User(v.role)
	if entry == nil || entry.Kind != metastore.KindTable || entry.Temporary || entry.IsConnected() {
		return nil, sqlerr.New(sqlerr.UndefinedTable, "there is no table of files with OID %d", id)
	}
	if err := user.RequireReading(entry.Object); err != nil {
		return nil, err
	}
	files, err := v.store.Tables.Open(ctx, entry)
	if err != nil {
		return nil, err
	}
	const listedPartitions, listedFiles = 1000, 100
	partitions := files.Layout(listedFiles)
	slices.SortFunc(partitions, func(a, b table.Partition) int { return cmp.Compare(a.Path, b.Path) })
	count, bytes := files.Size()
	return &Storage{int64(len(partitions)), int64(count), bytes, partitions[:min(len(partitions), listedPartitions)]}, nil
}
