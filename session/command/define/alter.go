package define

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/session/stream"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Alter runs ALTER TABLE, VIEW and SCHEMA.
func Alter(ctx context.Context, s *task.Session, statement *ast.Alter) error {
	entry, err := FindAltered(s, statement)
	if err != nil {
		return unlessMissing(s, statement.IfExists, err)
	}
	if err := checkUsingReadsOldValues(s, entry, statement.Actions); err != nil {
		return err
	}
	for _, action := range statement.Actions {
		// Rows in memory are laid out by position, whereas a file's columns are found by ID.
		if err := s.Edit(entry).Flush(ctx); err != nil {
			return err
		}
		d := &draft{s, s.Store.Entry(entry.ID).Clone()}
		if err := d.alter(ctx, statement.Partition, action); err != nil {
			return err
		}
	}
	return nil
}

// FindAltered returns the object that a statement alters.
func FindAltered(s *task.Session, statement *ast.Alter) (*warehouse.Entry, error) {
	kind := statement.Kind
	if kind == ast.TableObject && !s.IsSpark() {
		kind = ast.ColumnObject // PostgreSQL's ALTER TABLE takes a view too.
	}
	return find(s, kind, statement.Name, statement.Signature)
}

// alter makes one change, and puts the result in the transaction.
func (d *draft) alter(ctx context.Context, partition ast.PartitionSpec, action ast.Action) error {
	if rename, ok := action.(*ast.RenamePartition); ok && !d.table.IsMaintained() {
		return d.renamePartition(ctx, partition, rename.To)
	} else if partition != nil {
		return sqlerr.Unsupported("this change to a single partition").
			WithHint("Every partition has the table's columns and format, so change the table. To move one, drop it and add it with a LOCATION.")
	}
	switch action := action.(type) {
	case *ast.Rename:
		return d.rename(ctx, action.To[:len(action.To)-1], action.To.Last())
	case *ast.SetSchema:
		return d.rename(ctx, ast.Name{action.Schema}, task.Exactly(d.table.Name))
	case *ast.SetOwner:
		owner, err := d.User.Find(action.Owner)
		if err == nil {
			Transfer(d.table, owner.ID)
		}
		return d.save(ctx, err)
	case *ast.SetProperties:
		if d.table.Kind == metastore.KindView && slices.ContainsFunc(action.Properties, func(o ast.Option) bool { return strings.HasPrefix(o.Key, "security_") }) {
			return sqlerr.Unsupported("a view's security options")
		}
		if err := d.checkOwnership(action.Properties); err != nil {
			return err
		}
		if d.table.Properties = withOptions(d.table.Properties, action.Properties); d.table.IsMaintained() {
			return d.save(ctx, stream.CheckProperties(d.table.Properties))
		}
		return d.save(ctx, nil)
	case *ast.UnsetProperties:
		d.table.Properties = withOptions(d.table.Properties, nil)
		for _, key := range action.Keys {
			delete(d.table.Properties, key)
		}
		return d.save(ctx, nil)
	}
	if d.table.IsConnected() {
		return sqlerr.Unsupported("changing the columns or options of a table USING %s", d.table.Table.Format).
			WithHint("REFRESH TABLE follows the source's columns, and CREATE OR REPLACE TABLE takes new options.")
	}
	if d.table.IsMaintained() {
		return d.alterStream(ctx, action)
	}
	switch action := action.(type) {
	case *ast.RenameColumn:
		return d.renameColumn(ctx, action)
	case *ast.SetQuery:
		if err := d.setQuery(ctx, action.Query, action.Text, nil); err != nil {
			return err
		}
		return d.putView(ctx)
	}
	if d.table.Kind != metastore.KindTable {
		return sqlerr.New(sqlerr.WrongObjectType, "%q is not a table", d.table.Name)
	}
	return d.alterTable(ctx, action)
}

func (d *draft) alterTable(ctx context.Context, action ast.Action) error {
	switch action := action.(type) {
	case *ast.AddColumn:
		return unlessExists(d.Session, action.IfNotExists, d.addColumnLater(ctx, action))
	case *ast.DropColumn:
		return unlessMissing(d.Session, action.IfExists, d.dropColumn(ctx, action))
	case *ast.AlterColumn:
		return d.alterColumn(ctx, action)
	case *ast.AlterField:
		return d.alterField(ctx, action)
	case *ast.ReplaceColumns:
		return d.replaceColumns(ctx, action.Columns)
	case *ast.AddConstraint:
		return d.enforce(ctx, action.Constraint)
	case *ast.DropConstraint:
		return unlessMissing(d.Session, action.IfExists, d.save(ctx, d.dropConstraint(action.Name)))
	case *ast.AddPartition:
		return unlessExists(d.Session, action.IfNotExists, d.addPartition(ctx, action))
	case *ast.DropPartition:
		return d.dropPartition(ctx, action)
	case *ast.SetStorage:
		if !d.table.IsExternal() {
			return sqlerr.Unsupported("changing where or how a managed table is stored").WithHint("Copy it with CREATE TABLE ... AS SELECT.")
		}
		clauses := action.Storage
		if clauses.RowFormat != nil && clauses.RowFormat.Serde == "" { // SET SERDEPROPERTIES keeps the SerDe.
			clauses = ast.Storage{Options: clauses.RowFormat.Properties}
		}
		return d.save(ctx, d.setStorage(clauses, false))
	}
	return sqlerr.Unsupported("this form of ALTER TABLE")
}

// save puts the definition in the transaction, unless changing it failed.
func (d *draft) save(ctx context.Context, err error) error {
	if err == nil {
		_, err = d.put(ctx)
	}
	return err
}

func (d *draft) rename(ctx context.Context, qualifier ast.Name, name ast.Identifier) error {
	if d.table.Kind == metastore.KindSchema {
		return d.renameSchema(ctx, name)
	}
	if len(qualifier) > 0 {
		schema, err := schemaFor(d.Session, qualifier, ast.Permanent)
		if err != nil {
			return err
		}
		if schema.ID != d.table.Schema && (schema.Temporary || d.table.Temporary) {
			return sqlerr.Unsupported("moving objects into or out of a temporary schema")
		}
		d.table.Schema = schema.ID
	}
	d.table.Name = name.In(d.Dialect())
	return d.save(ctx, checkNameIsFree(d.Session, d.table))
}

func (d *draft) renameSchema(ctx context.Context, name ast.Identifier) error {
	if d.table.ID < metastore.FirstID || d.table.Temporary {
		return sqlerr.New(sqlerr.ReservedName, "schema %q cannot be renamed", d.table.Name)
	}
	d.table.Name = name.In(d.Dialect())
	if err := d.save(ctx, checkSchemaName(d.Session, name)); err != nil {
		return err
	}
	var err error
	for _, member := range d.Store.Entries(func(e *warehouse.Entry) bool { return e.Schema == d.table.ID }) {
		err = errors.Join(err, (&draft{d.Session, member.Clone()}).save(ctx, nil)) // Its folder follows the schema's name.
	}
	return err
}
