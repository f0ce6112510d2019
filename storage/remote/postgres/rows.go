package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// rows is a result that the server sends as fast as it is read.
type rows struct {
	reader *pgconn.ResultReader
	types  []types.Type
	ended  bool
	// cells has the values of a batch, which are decoded a column at a time.
	cells []cells
}

func (c *conn) Query(ctx context.Context, query string, columns []types.Type) (database.Rows, error) {
	reader := c.pg.ExecParams(ctx, query, nil, nil, nil, []int16{pgtype.BinaryFormatCode})
	return &rows{reader: reader, types: columns, cells: make([]cells, len(columns))}, nil
}

func (r *rows) Close() { _, _ = r.reader.Close() } // Next has reported what went wrong with the rows that were wanted.

func (r *rows) Next(scope eval.Scope, most int) (batch vector.Batch, err error) {
	if batch.Len, err = r.gather(most); err != nil || batch.Len == 0 {
		return batch, err
	}
	batch.Columns = scope.Arena.Vectors(len(r.types))
	for i, wanted := range r.types {
		values, err := r.cells[i].decode(scope, wanted)
		if err != nil {
			return batch, err
		}
		if batch.Columns[i], err = database.Convert(scope, values, wanted); err != nil {
			return batch, err
		}
	}
	return batch, nil
}

func (r *rows) gather(most int) (count int, err error) {
	fields := r.reader.FieldDescriptions()
	for i := range min(len(fields), len(r.cells)) {
		r.cells[i].reset(fields[i].DataTypeOID)
	}
	for size := 0; count < most && size < database.MaxBatchBytes && !r.ended; count++ {
		if r.ended = !r.reader.NextRow(); r.ended {
			_, err := r.reader.Close() // Only this tells the last row from a broken connection.
			return count, translate(err)
		}
		values := r.reader.Values()
		if len(values) < len(r.cells) {
			return 0, errors.New("a row has too few columns")
		}
		for i := range r.cells {
			r.cells[i].add(values[i])
			size += len(values[i])
		}
	}
	return count, nil
}
