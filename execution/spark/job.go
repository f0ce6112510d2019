package spark

import (
	"context"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/execution/spark/sparksql"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/printer"
)

// Job is a part of a plan that runs on Spark. To the rest it is a table.
type Job struct {
	*printer.Statement
	cluster   *Cluster
	dialect   sparksql.Dialect
	readings  []reading
	functions []*javaFunction
}

func (p *placer) newJob(part *printer.Statement) *Job {
	j := &Job{Statement: part, cluster: p.cluster, dialect: p.Dialect, functions: p.functions}
	for _, scan := range part.Scans {
		j.readings = append(j.readings, p.readings[scan]...)
	}
	return j
}

func (j *Job) node() plan.Node {
	scan := &plan.Scan{Table: j, Name: "on Spark", Columns: j.Statement.Columns, Ordinals: make([]int, len(j.Statement.Columns))}
	for i := range scan.Ordinals {
		scan.Ordinals[i] = i
	}
	return scan
}

// Delegated is for EXPLAIN.
func (j *Job) Delegated() (part plan.Node, sql string) { return j.Node, j.SQL }

// Columns implements [catalog.Table].
func (j *Job) Columns() []catalog.Column {
	columns := make([]catalog.Column, len(j.Statement.Columns))
	for i, column := range j.Statement.Columns {
		columns[i] = catalog.Column{Name: column.Name, Type: column.DataType}
	}
	return columns
}

// Scan implements [catalog.Table]. The job starts when the one morsel is opened, and is interrupted if that is left unfinished.
func (j *Job) Scan(_ context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	return &stream{columns: j.Columns(), request: request, start: func(ctx context.Context) (*answer, func(), error) {
		rows, release, err := j.open(ctx)
		if err != nil {
			return nil, release, err
		}
		a, err := j.cluster.start(ctx, j.request(rows.Query()))
		return a, release, err
	}}, nil
}

func (j *Job) request(p connect.Plan) request { return request{j.dialect, j.functions, p} }

// open borrows the job's files. They are to be released even after an error.
func (j *Job) open(ctx context.Context) (rows connect.Relation, release func(), err error) {
	var loans []func()
	release = func() {
		for _, giveBack := range loans {
			giveBack()
		}
	}
	tables := map[string]connect.Relation{}
	for _, r := range j.readings {
		table, giveBack, err := r.open(ctx)
		if err != nil {
			return rows, release, err
		}
		tables[r.name], loans = table, append(loans, giveBack)
	}
	return connect.SQL(j.SQL, tables), release, nil
}
