package inspect

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/hivestore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// hiveCatalog returns the catalog hive, if the user may read it.
func hiveCatalog(s *task.Session) (*hivestore.Catalog, error) {
	if err := s.User.RequireHive(); err != nil {
		return nil, err
	}
	return s.Store.Store.Hive()
}

func findInHive(ctx context.Context, s *task.Session, name ast.Name) (*hivestore.Catalog, *hivestore.Found, error) {
	names, err := hiveCatalog(s)
	if err != nil {
		return nil, nil, err
	}
	found, err := names.Find(ctx, s.Name(name))
	return names, found, err
}

// find is [task.Session.Relation], and also looks in the catalog hive.
func find(ctx context.Context, s *task.Session, name ast.Name) (*warehouse.Entry, error) {
	if !hivestore.Has(s.Name(name)) {
		return s.Relation(name)
	}
	_, found, err := findInHive(ctx, s, name)
	if err != nil {
		return nil, err
	}
	return found.Entry, nil
}

// isInHive is true of what [find] found in the catalog hive, and false of a table that was imported from it.
func isInHive(entry *warehouse.Entry) bool { return entry.Hive != nil && entry.Schema == 0 }

// namespaceOf returns the catalog and the schema that a relation is in.
func namespaceOf(s *task.Session, entry *warehouse.Entry) (catalog, schema string) {
	if isInHive(entry) {
		return hivestore.CatalogName, entry.Hive.Database
	}
	return "spark_catalog", schemaName(s, s.Store.Entry(entry.Schema))
}

// namesHive reports whether a name has some number of parts, of which the first is the catalog hive.
func namesHive(s *task.Session, name ast.Name, parts int) bool {
	return len(name) == parts && hivestore.IsCatalog(s.Name(name)[0])
}

func showHiveDatabases(ctx context.Context, s *task.Session, statement *ast.Show) (rows []row, err error) {
	names, err := hiveCatalog(s)
	if err != nil {
		return nil, err
	}
	databases, err := names.Databases(ctx)
	for _, name := range keepMatching(databases, statement.Pattern) {
		rows = append(rows, row{name})
	}
	return rows, err
}

func keepMatching(names []string, pattern *string) []string {
	matches := Matcher(pattern)
	return slices.DeleteFunc(names, func(name string) bool { return !matches(name) })
}

func findHiveDatabase(ctx context.Context, s *task.Session, name ast.Name) (*hivestore.Catalog, hivestore.Database, error) {
	names, err := hiveCatalog(s)
	if err != nil {
		return nil, hivestore.Database{}, err
	}
	database, err := names.Database(ctx, s.Name(name)[1].Text)
	return names, database, err
}

func describeHiveDatabase(ctx context.Context, s *task.Session, statement *ast.Describe) ([]row, error) {
	_, database, err := findHiveDatabase(ctx, s, statement.Name)
	return []row{{"Catalog Name", hivestore.CatalogName}, {"Namespace Name", database.Name}, {"Comment", database.Comment}, {"Location", secret.URLs(database.Location)}}, err
}

func showHiveRelations(ctx context.Context, s *task.Session, statement *ast.Show) (rows []row, err error) {
	if statement.Kind == ast.ShowTableExtended {
		return nil, sqlerr.Unsupported("SHOW TABLE EXTENDED in the catalog hive").WithHint("Use DESCRIBE EXTENDED.")
	}
	names, database, err := findHiveDatabase(ctx, s, statement.Schema)
	if err != nil {
		return nil, err
	}
	list := names.Tables
	if statement.Kind == ast.ShowViews {
		list = names.Views
	}
	relations, err := list(ctx, database.Name)
	for _, name := range keepMatching(relations, statement.Pattern) {
		rows = append(rows, row{database.Name, name, false})
	}
	return rows, err
}

// hivePartitions is [partitionsOf] in the catalog hive.
func hivePartitions(ctx context.Context, s *task.Session, name ast.Name, spec ast.PartitionSpec) ([]string, error) {
	names, found, err := findInHive(ctx, s, name)
	if err != nil {
		return nil, err
	}
	if !found.Entry.Table.DeclaredOnly {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "table %q has no partitions in the Hive metastore", found.Entry.Name)
	}
	partition, err := s.Partition(ctx, found.Entry.Object, spec)
	if err != nil {
		return nil, err
	}
	paths, err := names.PartitionNames(ctx, found.Table)
	if err != nil {
		return nil, err
	}
	if paths, err = s.Tables().SpellPartitions(found.Entry.Object, paths); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !partition.Covers(path) }), nil
}

// partitionsOf returns the paths of the partitions that a PARTITION clause covers.
func partitionsOf(ctx context.Context, s *task.Session, name ast.Name, spec ast.PartitionSpec) ([]string, error) {
	if hivestore.Has(s.Name(name)) {
		return hivePartitions(ctx, s, name, spec)
	}
	entry, err := s.Table(name)
	if err != nil {
		return nil, err
	}
	partition, err := s.Partition(ctx, entry.Object, spec)
	if err != nil {
		return nil, err
	}
	return s.PartitionPaths(ctx, entry.ID, partition)
}
