package define

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// connectedStorage returns what is stored of USING and OPTIONS, if the user may reach what they name.
func connectedStorage(s *task.Session, clauses ast.Storage) (metastore.Table, error) {
	stored := metastore.Table{Format: clauses.Using, Options: map[string]string{}, DataSource: true, Connector: &metastore.Connector{}}
	if err := s.User.RequireRemote(); err != nil {
		return stored, err
	}
	if s.Store.Store.Connectors.IsForeign(clauses.Using) {
		if !s.User.IsSuperuser() {
			return stored, sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied for data source %s", clauses.Using).
				WithHint("It runs on the cluster with all of Spark's rights, so only a superuser may name it.")
		}
		if clauses.Location != "" {
			stored.Options["path"], clauses.Location = clauses.Location, ""
		}
	}
	if clauses.Location != "" || clauses.RowFormat != nil || clauses.InputFormat+clauses.StoredAs != "" {
		return stored, sqlerr.Unsupported("LOCATION, STORED AS or ROW FORMAT with USING %s", clauses.Using)
	}
	for _, option := range clauses.Options {
		stored.Options[strings.ToLower(option.Key)] = option.Value
	}
	files, mayNameFile := s.Store.Store.Connectors.Find(clauses.Using).(catalog.FileConnector)
	if !mayNameFile {
		return stored, nil
	}
	resolved, err := files.ResolveFile(stored.Options)
	if err != nil || resolved == nil {
		return stored, err
	}
	stored.Options, stored.Connector.UsesFile = resolved, true
	return stored, s.User.RequireFiles(access.ReadServerFiles)
}

func definitionOf(table *metastore.Object) catalog.Definition {
	return catalog.Definition{Connector: table.Table.Format, Options: table.Table.Options}
}

// connect completes the definition of a connector's table, whose declared columns are in place.
func (d *draft) connect(ctx context.Context, statement *ast.CreateTable) error {
	isConstrained := func(c metastore.Column) bool { return c.Sequence.ID != 0 }
	if len(statement.PartitionedBy)+len(statement.Constraints)+len(d.table.Table.Constraints) > 0 || statement.Buckets != nil ||
		statement.OnCommit == ast.DeleteRows || slices.ContainsFunc(d.table.Columns, isConstrained) {
		return sqlerr.Unsupported("a partition, a bucket, a constraint or an identity column with USING %s", d.table.Table.Format).
			WithHint("Declare it where the table is kept.")
	}
	if statement.Query != nil {
		return d.User.RequireLocation(d.table, access.WriteServerFiles)
	}
	if len(d.table.Columns) == 0 {
		d.table.Table.Connector.Inferred = true
		return d.inferColumns(ctx)
	}
	definition := definitionOf(d.table)
	definition.Columns = metastore.CatalogColumns(d.table.Columns)
	_, err := d.Store.Store.Connectors.Open(ctx, definition)
	return err
}

func (d *draft) inferColumns(ctx context.Context) error {
	table, err := d.Store.Store.Connectors.Open(ctx, definitionOf(d.table))
	if err != nil {
		return err
	}
	return d.setColumns(table.Columns())
}

// setColumns gives a table the columns of its source. Those that it had keep their IDs and comments.
func (d *draft) setColumns(columns []catalog.Column) error {
	before := d.table.Columns
	d.table.Columns = nil
	for position, column := range columns {
		if err := d.insert(metastore.Column{Name: column.Name, Type: metastore.Type{Type: column.Type}}, position); err != nil {
			return err
		}
		if i := slices.IndexFunc(before, func(old metastore.Column) bool { return old.Name == column.Name }); i >= 0 {
			d.table.Columns[position].ID, d.table.Columns[position].Comment = before[i].ID, before[i].Comment
			d.table.Table.LastColumnID--
		}
	}
	return nil
}

// Reconnect runs REFRESH TABLE for a connector's table: what was known of the source is learned again.
func Reconnect(ctx context.Context, s *task.Session, entry *warehouse.Entry) error {
	d := &draft{s, entry.Clone()}
	if err := s.User.RequireLocation(entry.Object, access.ReadServerFiles); err != nil || !entry.Table.Connector.Inferred {
		return d.save(ctx, err)
	}
	return d.save(ctx, d.inferColumns(ctx))
}

// attach gives a schema a table for each that a connector lists, in the place of those that it was given before.
func attach(ctx context.Context, s *task.Session, schema *metastore.Object, clauses ast.Storage) error {
	connector, canList := s.Store.Store.Connectors.Find(clauses.Using).(catalog.SchemaConnector)
	if !canList {
		return sqlerr.Unsupported("a schema USING %s", clauses.Using).WithHint("A schema can be attached USING jdbc.")
	}
	stored, err := connectedStorage(s, clauses)
	if err != nil {
		return err
	}
	members, err := connector.Members(ctx, catalog.Definition{Connector: stored.Format, Options: stored.Options})
	if err != nil {
		return err
	}
	stored.Connector.Inferred, stored.Connector.Attached = true, true
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if err := attachMember(ctx, s, schema, name, stored, members[name]); err != nil {
			return err
		}
	}
	return DropAll(s, s.Store.Entries(func(e *warehouse.Entry) bool {
		_, isListed := members[e.Name]
		return e.Schema == schema.ID && isAttached(e) && !isListed
	}), false)
}

func isAttached(e *warehouse.Entry) bool { return e.IsConnected() && e.Table.Connector.Attached }

func attachMember(ctx context.Context, s *task.Session, schema *metastore.Object, name string, stored metastore.Table, member catalog.Definition) error {
	table := &metastore.Object{ID: s.Store.Store.NewID(), Kind: metastore.KindTable, Schema: schema.ID, Name: name}
	s.User.Adopt(table)
	for _, old := range s.Store.Named(schema.ID, name) {
		if old.Name != name || !old.IsRelation() {
			continue
		}
		if !isAttached(old) {
			s.Notify("the remote table %q is left out, because the schema has a %s of that name", name, old.Kind)
			return nil
		}
		if err := s.User.RequireOwner(old.Object); err != nil {
			return err
		}
		table = old.Clone()
	}
	stored.Options, stored.LastColumnID = member.Options, table.Table.LastColumnID
	table.Table = stored
	d := &draft{s, table}
	return d.save(ctx, d.setColumns(member.Columns))
}
