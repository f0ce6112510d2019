package spark

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/execution/spark/sparksql"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/types"
)

// maxGroups bounds the branches of the union that reads one table.
const maxGroups = 500

// A reading is a relation that a job's SQL names. Opening it returns a function to call when the job has ended.
type reading struct {
	name string
	open func(context.Context) (connect.Relation, func(), error)
}

// request describes a scan, so that its table can rule files out.
func (p *placer) request(scan *plan.Scan) catalog.ScanRequest {
	bind := func(e expr.Expr) expr.Expr {
		if parameter, ok := e.(*expr.Parameter); ok && !parameter.IsBound() {
			if value, err := p.statement.Scope.Constant(e); err == nil {
				return &expr.Literal{Value: value}
			}
		}
		return e
	}
	filters, _ := expr.MapAll(scan.Filters, func(filter expr.Expr) expr.Expr { return expr.Replace(filter, bind) })
	return catalog.ScanRequest{Ordinals: scan.Ordinals, Columns: scan.Columns, Filters: filters, Env: p.statement.Scope.Env}
}

// Table implements [printer.Dialect].
func (p *placer) Table(scan *plan.Scan, alias string) (from string, columns []string, err error) {
	columns = make([]string, len(scan.Columns))
	for i, column := range scan.Columns {
		if _, err := sparksql.TypeName(column.DataType); err != nil {
			return "", nil, err
		}
		columns[i] = alias + "." + printer.ColumnName(column)
	}
	var branches []string
	switch table := scan.Table.(type) {
	case *connectedTable:
		name := alias + "_source"
		branches, p.readings[scan] = []string{selection(scan.Columns, table.values(scan.Ordinals), name)}, []reading{{name, table.open}}
	case catalog.Shareable:
		branches, err = p.files(scan, table, alias)
	default:
		err = printer.Cannot("table %s, which is not in files", scan.Name)
	}
	return "(" + strings.Join(branches, " UNION ALL ") + ") AS " + alias, columns, err
}

func selection(columns []*expr.Column, values []string, from string) string {
	items := make([]string, len(columns))
	for i, column := range columns {
		items[i] = values[i] + " AS " + printer.ColumnName(column)
	}
	if len(items) == 0 {
		items = []string{"1"}
	}
	return "SELECT " + strings.Join(items, ", ") + " FROM " + from
}

// files returns a query for each group of a table's files.
func (p *placer) files(scan *plan.Scan, table catalog.Shareable, alias string) (branches []string, err error) {
	groups, obstacle, err := table.Share(p.statement.Scope.Context, p.request(scan))
	switch {
	case err != nil:
		return nil, err
	case obstacle != "":
		return nil, printer.Cannot("table %s, %s", scan.Name, obstacle)
	case len(groups) > maxGroups:
		return nil, printer.Cannot("table %s, whose files are of over %d kinds", scan.Name, maxGroups)
	case len(groups) == 0:
		nulls := make([]string, len(scan.Columns))
		for i, column := range scan.Columns {
			nulls[i] = sparksql.As("NULL", column.DataType)
		}
		return []string{selection(scan.Columns, nulls, "range(0)")}, nil
	}
	for i, group := range groups {
		values, err := p.values(scan, group)
		if err != nil {
			return nil, err
		}
		name := fmt.Sprintf("%s_files%d", alias, i)
		branches, p.readings[scan] = append(branches, selection(scan.Columns, values, name)), append(p.readings[scan], reading{name, opener(group)})
	}
	return branches, nil
}

func (p *placer) values(scan *plan.Scan, group catalog.FileGroup) ([]string, error) {
	values := make([]string, len(group.Origins))
	for i, origin := range group.Origins {
		var err error
		if origin.Constant != nil {
			values[i], err = p.Literal(origin.Constant)
		} else {
			values[i], err = p.Stored(origin.Field, scan.Columns[i].DataType)
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// opener gives Spark the schema, so that it opens no file to plan.
func opener(group catalog.FileGroup) func(context.Context) (connect.Relation, func(), error) {
	return func(ctx context.Context) (connect.Relation, func(), error) {
		loan, err := group.Lend(ctx)
		if err != nil {
			return connect.Relation{}, nil, err
		}
		options := map[string]string{"recursiveFileLookup": "true"}
		if len(group.Keys) > 0 {
			options["recursiveFileLookup"], options["basePath"] = "false", hadoopPath(loan.Base)
		}
		paths := make([]string, len(loan.Paths))
		for i, path := range loan.Paths {
			paths[i] = patternFor(path)
		}
		return connect.Read(connect.Source{Format: group.Format, Options: options}, schemaOf(group), paths), loan.Return, nil
	}
}

func schemaOf(group catalog.FileGroup) string {
	fields := slices.Clone(group.Keys)
	for _, origin := range group.Origins {
		if origin.Constant == nil && !slices.ContainsFunc(fields, func(field types.Field) bool { return field.Name == origin.Name }) {
			fields = append(fields, origin.Field)
		}
	}
	if len(fields) == len(group.Keys) { // Spark wants some column, even to count rows. One that the files lack costs nothing.
		fields = append(fields, types.Field{Name: "#nothing", Type: types.Bool})
	}
	declarations := make([]string, len(fields))
	for i, field := range fields {
		name, _ := sparksql.TypeName(field.Type) // The scan would not have been printed without one.
		declarations[i] = sparksql.Name(field.Name) + " " + name
	}
	return strings.Join(declarations, ", ")
}

// hadoopPath spells out the scheme, since a cluster's default may be HDFS.
func hadoopPath(path string) string {
	if rest, isS3 := strings.CutPrefix(path, "s3://"); isS3 {
		return "s3a://" + rest
	}
	if strings.HasPrefix(path, "/") {
		return "file://" + path
	}
	return path
}

// patternFor matches just one path, since Spark takes what it is to read for a pattern.
func patternFor(path string) string { return patternEscaper().Replace(hadoopPath(path)) }

var patternEscaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)
})
