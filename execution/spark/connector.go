package spark

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/execution/spark/sparksql"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Connector stands for every data source that the cluster may have. It implements [catalog.Connector].
type Connector struct {
	Cluster *Cluster
	// CheckTree refuses a path unless SQL may use all that is below it, and returns its absolute form.
	CheckTree func(path string) (string, error)
	// SharedFolder names a new folder that the cluster can write.
	SharedFolder func(context.Context) (folder string, remove func())
}

// ResolveFile implements [catalog.FileConnector].
func (c Connector) ResolveFile(options map[string]string) (resolved map[string]string, err error) {
	if _, given := options["paths"]; given {
		return nil, sqlerr.Unsupported("the option paths").WithHint("Give one path.")
	}
	if _, given := options["path"]; !given {
		return nil, nil
	}
	path, err := c.CheckTree(options["path"])
	if err != nil {
		return nil, err
	}
	if patternFor(path) != hadoopPath(path) { // Spark would expand it, to paths that nobody has checked.
		return nil, sqlerr.Unsupported("a wildcard in the path of a table of Spark's").WithHint(`Name one file or folder, without any of * ? [ ] { } \.`)
	}
	resolved = maps.Clone(options)
	resolved["path"] = path
	return resolved, nil
}

// Open implements [catalog.Connector].
func (c Connector) Open(ctx context.Context, definition catalog.Definition) (catalog.Table, error) {
	t := &connectedTable{connector: c, columns: definition.Columns, source: connect.Source{Format: definition.Connector, Options: definition.Options}}
	resolved, err := c.ResolveFile(definition.Options) // The allowed paths may have changed.
	if err != nil {
		return nil, err
	}
	if resolved != nil {
		resolved["path"], t.source.Options = hadoopPath(resolved["path"]), resolved
	}
	t.isBehind = slices.ContainsFunc(definition.Earlier, func(earlier catalog.Writer) bool {
		w, ok := earlier.(*connectorWriter)
		return ok && w.table.source.Format == t.source.Format && maps.Equal(w.table.source.Options, t.source.Options)
	})
	if t.columns == nil {
		noRows := connect.SQL("SELECT * FROM source LIMIT 0", map[string]connect.Relation{"source": t.relation()})
		t.columns, err = c.Cluster.columnsOf(ctx, request{dialect: sparksql.For(&function.Env{Zone: time.UTC}), plan: noRows.Query()})
	}
	for _, column := range t.columns {
		if _, refusal := sparksql.TypeName(column.Type); refusal != nil || column.Type.Flavor == types.FlavorChar {
			return nil, sqlerr.Unsupported("type %s in a table of Spark's", column.Type)
		}
	}
	return t, err
}

// A connectedTable's columns are found in its source by name, and cast to their declared types.
type connectedTable struct {
	connector Connector
	source    connect.Source
	columns   []catalog.Column
	// isBehind says that the transaction has written rows which the source gets only at COMMIT.
	isBehind bool
}

func isConnected(scan *plan.Scan) bool {
	_, ok := scan.Table.(*connectedTable)
	return ok
}

func (t *connectedTable) Columns() []catalog.Column { return t.columns }

func (t *connectedTable) relation() connect.Relation { return connect.Read(t.source, "", nil) }

func (t *connectedTable) open(context.Context) (connect.Relation, func(), error) {
	if t.isBehind {
		return connect.Relation{}, nil, sqlerr.Unsupported("reading a table of Spark's in the transaction that wrote to it").WithHint("COMMIT first.")
	}
	return t.relation(), func() {}, nil
}

func (t *connectedTable) values(ordinals []int) []string {
	values := make([]string, len(ordinals))
	for i, ordinal := range ordinals {
		values[i] = sparksql.As(sparksql.Name(t.columns[ordinal].Name), t.columns[ordinal].Type)
	}
	return values
}

// Scan serves those who read the table without placing a plan.
func (t *connectedTable) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	var source expr.ColumnSource
	ordinals, columns, positions := request.Ordinals, make([]*expr.Column, len(request.Ordinals)), make([]int, len(request.Ordinals))
	for i, ordinal := range ordinals {
		columns[i], positions[i] = source.New(strconv.Itoa(i), t.columns[ordinal].Type), i
	}
	job := &Job{Statement: &printer.Statement{SQL: selection(columns, t.values(ordinals), "source"), Columns: columns},
		cluster: t.connector.Cluster, dialect: sparksql.For(request.Env), readings: []reading{{"source", t.open}}}
	request.Ordinals = positions
	return job.Scan(ctx, request)
}
