package spark

import (
	"context"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/execution/spark/sparksql"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// FileMaker returns a way for Spark to write a query's rows itself, or nil unless the whole query is to run there.
func (c *Cluster) FileMaker(s Statement, query *plan.Query) (catalog.FileMaker, error) {
	p := c.newPlacer(s, query.Root)
	if isWanted, _, err := p.choose(query.Root); !isWanted || err != nil {
		return nil, err
	}
	job, result := p.whole(query)
	if job == nil {
		return nil, nil
	}
	return func(ctx context.Context, order catalog.FileOrder) (int64, error) {
		return job.write(ctx, result, order)
	}, nil
}

func (j *Job) write(ctx context.Context, result []*expr.Column, order catalog.FileOrder) (int64, error) {
	rows, release, err := j.open(ctx)
	defer release()
	if err != nil {
		return 0, err
	}
	outputs, keys := make([]connect.Output, len(result)), make([]string, len(order.Keys))
	for i, column := range order.Columns {
		outputs[i] = output(printer.ColumnName(result[i]), column)
		if place := slices.Index(order.Keys, i); place >= 0 {
			keys[place] = strconv.Itoa(place)
			outputs[i] = connect.Output{Name: keys[place], SQL: "concat('" + catalog.KeyMark + "', string(" + outputs[i].SQL + "))"}
		}
	}
	a, err := j.cluster.finish(ctx, j.request(rows.Select(outputs).Counted(uuid.NewString()).Write(destination(order), connect.FailIfPresent, keys)))
	if err != nil {
		return 0, err
	}
	count, known := a.Counted()
	if !known {
		return 0, sqlerr.New(sqlerr.ProtocolViolation, "Spark did not say how many rows it wrote")
	}
	return count, nil
}

func output(value string, column catalog.OrderedColumn) connect.Output {
	if column.IfNull != nil {
		value = "coalesce(" + value + ", " + sparksql.Raise(sqlerr.From(column.IfNull)) + ")"
	}
	return connect.Output{SQL: sparksql.As(value, column.Type), Name: column.Name, FieldID: column.ID}
}

// destination asks for the first of Hadoop's two ways to commit. Under the second, a task that is lost can leave files behind.
func destination(order catalog.FileOrder) connect.Source {
	options := map[string]string{
		"path":              hadoopPath(order.Folder),
		"maxRecordsPerFile": strconv.Itoa(order.RowsPerFile),
		"mapreduce.fileoutputcommitter.algorithm.version":  "1",
		"mapreduce.fileoutputcommitter.marksuccessfuljobs": "true",
	}
	if order.Compression != "" {
		options["compression"] = order.Compression
	}
	return connect.Source{Format: "parquet", Options: options}
}
