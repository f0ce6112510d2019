package spark

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/execution/spark/sparksql"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// uploadBytes is how much is sent in one plan. Spark takes at most 128 MiB.
const uploadBytes = 8 << 20

// A connectorWriter has Spark set rows aside in the warehouse, and hand them to the connector at COMMIT.
type connectorWriter struct {
	table   *connectedTable
	dialect sparksql.Dialect
	mode    connect.SaveMode
	outputs []connect.Output

	memory  *memory.Account
	charged int64
	waiting *upload
	folder  string
	remove  func()
}

// NewWriter implements [catalog.Writable].
func (t *connectedTable) NewWriter(ctx context.Context, request catalog.WriteRequest) (catalog.Writer, error) {
	modes := [...]connect.SaveMode{catalog.Append: connect.Append, catalog.Overwrite: connect.Overwrite, catalog.Create: connect.FailIfPresent}
	w := &connectorWriter{table: t, dialect: sparksql.For(request.Env), mode: modes[request.Mode], memory: request.Memory}
	var given []types.Type
	for ordinal, column := range t.columns {
		value := "NULL"
		if position := slices.Index(request.Ordinals, ordinal); position >= 0 {
			value = uploadedName(position)
		}
		w.outputs = append(w.outputs, connect.Output{SQL: sparksql.As(value, column.Type), Name: column.Name})
	}
	for _, ordinal := range request.Ordinals {
		given = append(given, t.columns[ordinal].Type)
	}
	schema, err := uploadSchema(given)
	if err != nil {
		return nil, err
	}
	w.waiting = newUpload(schema)
	w.folder, w.remove = t.connector.SharedFolder(ctx)
	return w, nil
}

func (w *connectorWriter) Write(ctx context.Context, batch vector.Batch) error {
	if err := w.waiting.add(batch); err != nil {
		return err
	}
	w.charge(int64(w.waiting.encoded.Cap()))
	if w.waiting.encoded.Len() < uploadBytes {
		return w.memory.Err()
	}
	return w.Finish(ctx)
}

func (w *connectorWriter) charge(bytes int64) {
	w.memory.Release(w.charged)
	w.charged = bytes
	w.memory.Charge(bytes)
}

// Finish sends the rows that wait, even if there are none: an overwrite needs a file to read.
func (w *connectorWriter) Finish(ctx context.Context) error {
	rows, err := w.waiting.finish()
	w.waiting = newUpload(w.waiting.schema)
	defer w.charge(0)
	if err != nil {
		return err
	}
	return w.run(ctx, rows.Write(destination(catalog.FileOrder{Folder: w.folder}), connect.Append, nil))
}

func (w *connectorWriter) Commit(ctx context.Context) error {
	defer w.remove()
	rows := connect.Read(connect.Source{Format: "parquet"}, "", []string{patternFor(w.folder)})
	return w.run(ctx, rows.Select(w.outputs).Write(w.table.source, w.mode, nil))
}

func (w *connectorWriter) Abort() { w.remove() }

func (w *connectorWriter) run(ctx context.Context, plan connect.Plan) error {
	_, err := w.table.connector.Cluster.finish(ctx, request{dialect: w.dialect, plan: plan})
	return err
}
