// Package jdbc is the connector for tables in PostgreSQL, MySQL, MariaDB and SQLite, under Spark's options.
//
// The options of a table describe a source, which a [database.Driver] reaches. The scans of one query share a
// link to it: some connections, at one snapshot if the database can share one. A partner tells the optimizer what
// the database can run, and a selection is such a piece of plan, read as a table. The writes of one
// transaction share a single remote transaction, which its later reads use too.
//
// Start reading at [Connector.Open], then table.Partner, selection.Scan and table.NewWriter.
package jdbc

import (
	"context"
	"maps"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/remote"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// Connector is USING jdbc.
type Connector struct {
	// CheckPath returns the absolute path of a file that SQL may use, with links resolved.
	CheckPath func(path string) (string, error)
	// ParseColumns reads "name TYPE, ..." as a struct.
	ParseColumns func(text string) (types.Type, error)
}

// Open implements [catalog.Connector].
func (c Connector) Open(ctx context.Context, definition catalog.Definition) (catalog.Table, error) {
	options := remote.NewOptions(definition.Options)
	from, err := c.newSource(options)
	if err != nil {
		return nil, err
	}
	t := &table{source: from, settings: c.readSettings(options, from.driver), columns: definition.Columns}
	if err := options.Err(); err != nil {
		return nil, err
	}
	if t.held, err = from.heldBy(definition.Earlier); err != nil || t.columns != nil {
		return t, err
	}
	connections := t.newLink()
	defer connections.Close()
	description, err := t.describe(ctx, connections)
	if err != nil {
		return nil, err
	}
	t.columns, err = withTypes(columnsOf(description), t.customSchema)
	return t, err
}

func columnsOf(description *database.Description) []catalog.Column {
	columns := make([]catalog.Column, len(description.Columns))
	for i, column := range description.Columns {
		columns[i] = catalog.Column{Name: column.Name, Type: column.Type}
	}
	return columns
}

// withTypes changes the types of those columns that an option names.
func withTypes(columns []catalog.Column, changes []types.Field) ([]catalog.Column, error) {
	for _, change := range changes {
		i := find(columns, change.Name, func(c catalog.Column) string { return c.Name })
		if i < 0 {
			return nil, sqlerr.New(sqlerr.UndefinedColumn, "an option gives a type to column %q, which does not exist", change.Name)
		}
		columns[i].Type = change.Type
	}
	return columns, nil
}

// find returns the position of the item that has a name, or else of the only one whose name differs in letter case, or -1.
func find[T any](items []T, name string, nameOf func(T) string) int {
	position, similar := -1, 0
	for i, item := range items {
		if nameOf(item) == name {
			return i
		} else if strings.EqualFold(nameOf(item), name) {
			position, similar = i, similar+1
		}
	}
	if similar > 1 {
		return -1
	}
	return position
}

// ResolveFile implements [catalog.FileConnector].
func (c Connector) ResolveFile(options map[string]string) (map[string]string, error) {
	path, isFile := strings.CutPrefix(options["url"], sqlitePrefix)
	if !isFile {
		return nil, nil
	}
	path, err := c.locate(path)
	resolved := maps.Clone(options)
	resolved["url"] = sqlitePrefix + path
	return resolved, err
}

// Members implements [catalog.SchemaConnector]. Option schema names the remote one.
func (c Connector) Members(ctx context.Context, schema catalog.Definition) (map[string]catalog.Definition, error) {
	options := remote.NewOptions(schema.Options)
	from, err := c.newSource(options)
	if err != nil {
		return nil, err
	}
	remoteSchema := options.Text("schema")
	if readTuning(options); options.Err() != nil {
		return nil, options.Err()
	}
	conn, err := from.connect(ctx, database.Read)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	var names [][]string
	err = from.Call(ctx, func(ctx context.Context) (err error) {
		names, err = conn.Tables(ctx, remoteSchema)
		return err
	})
	members := map[string]catalog.Definition{}
	for i := 0; i < len(names) && err == nil; i++ {
		member := catalog.Definition{Connector: schema.Connector, Options: maps.Clone(schema.Options)}
		relation := tableNamed(from.driver, names[i])
		delete(member.Options, "schema")
		member.Options["dbtable"] = relation.SQL
		var description *database.Description
		if description, err = from.describeOn(ctx, conn, relation); err == nil {
			member.Columns = columnsOf(description)
			members[names[i][len(names[i])-1]] = member
		}
	}
	return members, err
}
