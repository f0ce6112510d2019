package inspect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Describe prepares a DESCRIBE of a schema, a table, a column or a query.
func Describe(statement *ast.Describe) *task.Command {
	const tag = "DESCRIBE"
	switch {
	case statement.Query != nil:
		return report(tag, statement.Query, describeQuery, "col_name", "data_type", "comment")
	case statement.Kind == ast.SchemaObject:
		return report(tag, statement, describeSchema, "info_name", "info_value")
	case statement.Column != nil:
		return report(tag, statement, describeColumn, "info_name", "info_value")
	}
	return report(tag, statement, describeRelation, "col_name", "data_type", "comment")
}

func describeQuery(ctx context.Context, s *task.Session, query *ast.Query) (rows []row, err error) {
	result, err := s.Analyzer(ctx).Query(query)
	if err != nil {
		return nil, err
	}
	for _, column := range task.ResultColumns(result.Query) {
		rows = append(rows, row{column.Name, column.Type.NameIn(s.Dialect()), nil})
	}
	return rows, nil
}

func describeSchema(ctx context.Context, s *task.Session, statement *ast.Describe) ([]row, error) {
	if namesHive(s, statement.Name, 2) {
		return describeHiveDatabase(ctx, s, statement)
	}
	schema, err := s.Schema(statement.Name)
	if err != nil {
		return nil, err
	}
	location := s.Store.Store.Root()
	if schema.ID != metastore.PublicSchema {
		location = vfs.Join(location, hive.SchemaFolder(schema.Name))
	}
	rows := []row{{"Catalog Name", "spark_catalog"}, {"Namespace Name", schemaName(s, schema)}, {"Comment", schema.Comment},
		{"Location", location}, {"Owner", s.User.Roles.Name(schema.Owner)}}
	if statement.Extended {
		rows = append(rows, row{"Properties", listed(schema.Properties, func(key, value string) string { return "(" + key + "," + value + ")" })})
	}
	return rows, nil
}

func describeColumn(ctx context.Context, s *task.Session, statement *ast.Describe) ([]row, error) {
	entry, err := find(ctx, s, statement.Name)
	if err != nil {
		return nil, err
	}
	if len(statement.Column) > 1 && s.FindColumn(entry.Columns, statement.Column[0]) >= 0 {
		return nil, sqlerr.Unsupported("DESCRIBE of a nested field")
	}
	position, err := s.Column(entry.Object, statement.Column.Last())
	if err != nil {
		return nil, err
	}
	column := entry.Columns[position]
	if column.Comment == "" {
		column.Comment = "NULL"
	}
	return []row{{"col_name", column.Name}, {"data_type", column.Type.NameIn(s.Dialect())}, {"comment", column.Comment}}, nil
}

func describeRelation(ctx context.Context, s *task.Session, statement *ast.Describe) (rows []row, err error) {
	entry := s.Store.Find(s.Name(statement.Name))
	if namesHive(s, statement.Name, 3) {
		if entry, err = find(ctx, s, statement.Name); err != nil {
			return nil, err
		}
	}
	if entry == nil || isInHive(entry) && entry.Kind == metastore.KindView && !statement.Extended { // It may be a system catalog, or a path.
		return describeQuery(ctx, s, task.SelectAll(statement.Name))
	}
	if err := checkPartitionExists(ctx, s, entry, statement); err != nil {
		return nil, err
	}
	for _, column := range entry.Columns {
		rows = append(rows, row{column.Name, column.Type.NameIn(s.Dialect()), orNull(column.Comment)})
	}
	if keys := len(entry.Table.PartitionBy); keys > 0 {
		headings := []row{{"# Partition Information", "", ""}, {"# col_name", "data_type", "comment"}}
		rows = slices.Concat(rows, headings, rows[len(rows)-keys:])
	}
	if statement.Extended && !entry.Temporary {
		rows = append(rows, row{"", "", ""}, row{"# Detailed Table Information", "", ""})
		for _, detail := range details(ctx, s, entry) {
			rows = append(rows, row{detail[0], detail[1], ""})
		}
	}
	return rows, nil
}

func checkPartitionExists(ctx context.Context, s *task.Session, entry *warehouse.Entry, statement *ast.Describe) error {
	partition, err := s.Partition(ctx, entry.Object, statement.Partition)
	if err != nil || statement.Partition == nil {
		return err
	}
	paths, err := partitionsOf(ctx, s, statement.Name, statement.Partition)
	if err == nil && len(paths) == 0 {
		return task.MissingPartition(entry.Name, partition.Path())
	}
	return err
}

// details lists what else there is to say of a table or a view, under Spark's headings.
func details(ctx context.Context, s *task.Session, entry *warehouse.Entry) [][2]string {
	kind := "MANAGED"
	if entry.Kind == metastore.KindView {
		kind = "VIEW"
	} else if entry.IsExternal() {
		kind = "EXTERNAL"
	} else if entry.IsMaintained() {
		kind = strings.ToUpper(strings.ReplaceAll(entry.KindName(), " ", "_"))
	}
	pairs := func(pairs map[string]string) string {
		return bracketed(listed(pairs, func(key, value string) string { return key + "=" + value }))
	}
	catalogName, schema := namespaceOf(s, entry)
	owner := s.User.Roles.Name(entry.Owner)
	if isInHive(entry) {
		owner = ""
	}
	all := [][2]string{
		{"Catalog", catalogName}, {"Database", schema}, {"Table", entry.Name},
		{"Owner", owner}, {"Type", kind}, {"Provider", entry.Table.Format}, {"Comment", entry.Comment},
		{"Num Buckets", strings.TrimPrefix(fmt.Sprint(entry.Table.Buckets.Count), "0")},
		{"Bucket Columns", bracketed(columnList(entry.Object, entry.Table.Buckets.By))},
		{"View Text", entry.View.Text}, {"Table Properties", pairs(entry.Properties)}, {"Statistics", statistics(ctx, s, entry)},
		{"Location", s.Store.Store.Folder(entry.Object)}, {"Storage Properties", pairs(entry.Table.Options)},
	}
	return slices.DeleteFunc(all, func(detail [2]string) bool { return detail[1] == "" })
}

func bracketed(text string) string {
	if text == "" {
		return ""
	}
	return "[" + text + "]"
}

// statistics is empty for a view, or a table that cannot be read just now.
func statistics(ctx context.Context, s *task.Session, entry *warehouse.Entry) string {
	if isInHive(entry) || entry.Kind != metastore.KindTable {
		return ""
	}
	table, err := s.Tables().Open(ctx, entry)
	if err != nil {
		return ""
	}
	files, bytes := table.Size()
	parts := []string{fmt.Sprint(bytes, " bytes"), fmt.Sprint(files, " files")}
	if counted, err := table.Statistics(ctx, catalog.ScanRequest{}); err == nil && !entry.IsExternal() {
		parts = slices.Insert(parts, 1, fmt.Sprintf("%.0f rows", counted.Rows))
	}
	return strings.Join(parts, ", ")
}
