package dataframe

import (
	"context"
	"fmt"
	"iter"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/emberhouse/emberhouse/sql/arrowdata"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// FromRecords copies Arrow records of one schema at once, so the caller may release them.
func (s *Session) FromRecords(schema *arrow.Schema, records ...arrow.Record) *Frame {
	rows, err := importRecords(schema, records)
	return s.newFrame("FromRecords", func(context.Context) (ast.Relation, error) { return &ast.Provided{Name: "records", Table: rows}, err })
}

func importRecords(schema *arrow.Schema, records []arrow.Record) (*catalog.Rows, error) {
	row, err := arrowdata.SQLType(arrow.StructOf(schema.Fields()...))
	if err != nil {
		return nil, err
	}
	rows := &catalog.Rows{Schema: Schema(row.Fields).columns()}
	for i, record := range records {
		if !record.Schema().Equal(schema) {
			return nil, fmt.Errorf("record %d has another schema", i)
		}
		batch := vector.Batch{Len: int(record.NumRows())}
		for j, column := range record.Columns() {
			batch.Columns = append(batch.Columns, arrowdata.Import(column, row.Fields[j].Type))
		}
		rows.Batches = append(rows.Batches, batch)
	}
	return rows, nil
}

// Records runs the frame, and yields each batch as an Arrow record on the Go heap, which needs no release.
func (f *Frame) Records(ctx context.Context) iter.Seq2[arrow.Record, error] {
	return stream(ctx, f, "Records", func(schema Schema, batch vector.Batch, _ []arrow.Record) ([]arrow.Record, error) {
		row, err := arrowdata.ArrowType(types.Struct(schema...))
		if err != nil {
			return nil, sqlerr.New(sqlerr.DatatypeMismatch, "%w", err)
		}
		fields := row.(*arrow.StructType).Fields()
		columns := make([]arrow.Array, len(fields))
		for i, column := range batch.Columns {
			columns[i] = array.MakeFromData(arrowdata.Export(column, fields[i].Type))
		}
		return []arrow.Record{array.NewRecord(arrow.NewSchema(fields, nil), columns, int64(batch.Len))}, nil
	})
}
