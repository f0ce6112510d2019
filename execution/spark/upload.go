package spark

import (
	"bytes"
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/execution/spark/sparksql"
	"github.com/emberhouse/emberhouse/sql/arrowdata"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// An upload gathers rows of ours to send within a plan. Its columns are named by [uploadedName].
type upload struct {
	schema  *arrow.Schema
	encoded bytes.Buffer
	writer  *ipc.Writer
}

func uploadedName(position int) string { return fmt.Sprint("column", position) }

// uploadSchema ends with one more column, by which rows of none can be counted.
func uploadSchema(columns []types.Type) (*arrow.Schema, error) {
	fields := make([]arrow.Field, len(columns)+1)
	for i := range fields {
		t := types.Bool
		if i < len(columns) {
			t = columns[i]
		}
		sent, err := arrowdata.ArrowType(t)
		if _, refusal := sparksql.TypeName(t); err != nil || refusal != nil {
			return nil, sqlerr.Unsupported("sending values of type %s to Spark", t).WithHint("Cast them to strings.")
		}
		fields[i] = arrow.Field{Name: uploadedName(i), Type: sent, Nullable: true}
	}
	return arrow.NewSchema(fields, nil), nil
}

func newUpload(schema *arrow.Schema) *upload {
	u := &upload{schema: schema}
	u.writer = ipc.NewWriter(&u.encoded, ipc.WithSchema(schema))
	return u
}

func (u *upload) add(batch vector.Batch) error {
	arrays := make([]arrow.Array, u.schema.NumFields())
	for i, values := range batch.With(nil, vector.NewNulls(nil, types.Bool, batch.Len)).Columns {
		arrays[i] = array.MakeFromData(arrowdata.Export(values, u.schema.Field(i).Type))
	}
	return u.writer.Write(array.NewRecord(u.schema, arrays, int64(batch.Len)))
}

// finish returns the rows that were added.
func (u *upload) finish() (connect.Relation, error) {
	err := u.writer.Close()
	return connect.Rows(u.encoded.Bytes()), err
}
