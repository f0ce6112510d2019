package define

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/avro/schema"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// setStorage applies USING, STORED AS, ROW FORMAT, OPTIONS and LOCATION.
func (d *draft) setStorage(clauses ast.Storage, mustBeExternal bool) (err error) {
	stored := &d.table.Table
	if d.Store.Store.Connectors.Find(clauses.Using) != nil {
		connected, err := connectedStorage(d.Session, clauses)
		connected.OnCommit, connected.LastColumnID, connected.Constraints = stored.OnCommit, stored.LastColumnID, stored.Constraints
		*stored = connected
		return err
	}
	name, err := formatOf(clauses)
	if err != nil {
		return err
	}
	if name != "" && name != stored.Format {
		stored.Options = nil
	}
	stored.Format = cmp.Or(name, stored.Format, "parquet")
	if name != "" {
		stored.DataSource = clauses.Using != "" && clauses.Using != "hive"
	}
	stored.Options = withOptions(stored.Options, nil)
	for _, option := range storageOptions(clauses) {
		if key := strings.ToLower(option.Key); key != "path" && key != "fileformat" {
			stored.Options[key] = option.Value
		}
	}
	// A pattern need not write the zone, so every session must assume the same one.
	if stored.Options["timestampformat"] != "" && stored.Options["timezone"] == "" {
		stored.Options["timezone"] = d.Settings.TimeZone.String()
	}
	if err := d.Tables().CheckFormat(stored.Format, stored.Options); err != nil {
		return err
	}
	if location := LocationOf(clauses); location != "" {
		stored.Location, err = d.Tables().CheckPath(location)
	} else if mustBeExternal {
		err = sqlerr.New(sqlerr.InvalidTableDefinition, "an external table needs a LOCATION")
	}
	return err
}

// LocationOf returns the path that some clauses name, by LOCATION, an option or a SerDe's property. It is empty if none does.
func LocationOf(clauses ast.Storage) string {
	location := clauses.Location
	for _, option := range storageOptions(clauses) {
		if strings.ToLower(option.Key) == "path" {
			location = cmp.Or(location, option.Value)
		}
	}
	return location
}

// checkOwnership refuses the property by which Hive makes a table external, or managed, if the table is not so.
// Whoever sets it expects DROP TABLE to leave the files, or to delete them.
func (d *draft) checkOwnership(properties []ast.Option) error {
	for _, property := range properties {
		switch wantsExternal := strings.EqualFold(property.Value, "true"); {
		case d.table.Kind != metastore.KindTable || !strings.EqualFold(property.Key, "external") || wantsExternal == d.table.IsExternal():
		case wantsExternal:
			return sqlerr.Unsupported("making a managed table external").At(property.Pos()).
				WithHint("DROP TABLE would still delete its files. Copy it with CREATE TABLE ... LOCATION 'path' AS SELECT.")
		default:
			return sqlerr.Unsupported("making an external table managed").At(property.Pos()).WithHint("Copy it with CREATE TABLE ... AS SELECT.")
		}
	}
	return nil
}

// asStored returns the type that a new column gets, which for Hive's Avro is one that Hive reads rightly.
func (d *draft) asStored(t types.Type) types.Type {
	if stored := &d.table.Table; stored.Format == "avro" && !stored.DataSource {
		return schema.ForHive(t)
	}
	return t
}

// discover completes an external table from what is at its location: its columns if none were
// declared, and its partition columns if none of those were.
func (d *draft) discover(ctx context.Context, statement *ast.CreateTable) error {
	stored := d.table.Table
	if statement.Query != nil {
		return d.Tables().CheckEmpty(ctx, stored.Location)
	}
	inferColumns, inferPartitions := len(d.table.Columns) == 0, len(statement.PartitionedBy)+len(stored.PartitionBy) == 0
	if !inferColumns && !inferPartitions {
		return nil
	}
	columns, keys, err := d.Tables().Discover(ctx, stored.Format, stored.Location, stored.Options, inferColumns)
	if err != nil {
		return err
	}
	for _, column := range slices.Concat(columns, keys) {
		isTyped := func(c ast.ColumnDefinition) bool { return c.Type != nil && strings.EqualFold(c.Name.Text, column.Name) }
		if d.FindColumn(d.table.Columns, loosely(column.Name)) >= 0 && !inferColumns || slices.ContainsFunc(statement.PartitionedBy, isTyped) {
			continue
		}
		if err := d.insert(metastore.Column{Name: column.Name, Type: metastore.Type{Type: column.Type}}, len(d.table.Columns)); err != nil {
			return err
		}
	}
	for i := 0; inferPartitions && i < len(keys); i++ {
		if err := d.partitionBy(loosely(keys[i].Name)); err != nil {
			return err
		}
	}
	return nil
}

// loosely returns an identifier that matches a name found in a file, in any letter case.
func loosely(name string) ast.Identifier { return ast.Identifier{Text: name, Quoting: ast.Backticks} }

// createFileView runs Spark's CREATE TEMP VIEW ... USING, which makes a temporary external table.
func createFileView(ctx context.Context, s *task.Session, statement *ast.CreateView) error {
	_, err := createTable(ctx, s, &ast.CreateTable{Name: statement.Name, Persistence: statement.Persistence, External: true,
		OrReplace: statement.OrReplace, IfNotExists: statement.IfNotExists, Columns: statement.Columns, Storage: statement.Storage}, nil)
	return err
}
