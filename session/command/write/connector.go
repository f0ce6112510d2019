package write

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// connectorWriter hands a statement's rows to a connector, and the finished write to the transaction.
type connectorWriter struct {
	session  *task.Session
	writer   catalog.Writer
	ordinals []int
}

// planConnectorWrite refuses what would need to know the rows as the source stores them.
func (t *target) planConnectorWrite(syntax *ast.Insert) error {
	if syntax.Overwrite {
		t.mode = catalog.Overwrite
	}
	if syntax.OnConflict != nil || syntax.Returning != nil || len(t.names) > 1 {
		return sqlerr.Unsupported("ON CONFLICT, RETURNING or a second INSERT of a statement on the remote table %q", t.Name)
	}
	return nil
}

// omit leaves to a connector's source the columns that an INSERT gives no value. Positions are those of its query's columns.
func (t *target) omit(positions []int, query *ast.Query) error {
	t.omitted = map[int]bool{}
	for position, column := range t.columns {
		hasDefault, hasValue := true, false
		if i := slices.Index(positions, position); i >= 0 {
			hasDefault, hasValue = kindsOfValue(query, i)
		}
		if hasDefault && hasValue && column.Default == nil {
			return sqlerr.Unsupported("DEFAULT in only some rows for column %q of a remote table", column.Name)
		}
		t.omitted[position] = !hasValue && column.Default == nil
	}
	return nil
}

func (t *target) newConnectorSink(ctx context.Context, s *task.Session) (*sink, error) {
	table, err := s.Store.Connect(ctx, t.Entry)
	if err != nil {
		return nil, err
	}
	writable, ok := table.(catalog.Writable)
	if !ok {
		return nil, sqlerr.Unsupported("writing to a table USING %s", t.Table.Format)
	}
	w := &connectorWriter{session: s}
	for position := range t.columns {
		if !t.omitted[position] {
			w.ordinals = append(w.ordinals, position)
		}
	}
	w.writer, err = writable.NewWriter(ctx, catalog.WriteRequest{Mode: t.mode, Ordinals: w.ordinals, Env: s.Analysis.Env, Memory: s.Memory})
	if err != nil {
		return nil, err
	}
	return &sink{checker: t.newChecker(ctx, s), rows: w}, nil
}

func (w *connectorWriter) Write(ctx context.Context, rows vector.Batch) error {
	return w.writer.Write(ctx, rows.Pick(nil, w.ordinals))
}

func (w *connectorWriter) Finish(ctx context.Context) error {
	if err := w.writer.Finish(ctx); err != nil {
		return err
	}
	w.session.Store.Enlist(w.writer)
	w.writer = nil
	return nil
}

func (w *connectorWriter) Close() {
	if w.writer != nil {
		w.writer.Abort()
	}
}
