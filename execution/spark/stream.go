package spark

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/emberhouse/emberhouse/sql/arrowdata"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// A stream is a scan of one morsel, which keeps the rows in order. Each reader is a copy of it, and holds one of Spark's batches.
type stream struct {
	columns []catalog.Column
	request catalog.ScanRequest
	// start also returns what to call when the answer has been closed, or has failed to come.
	start func(context.Context) (*answer, func(), error)

	answer  *answer
	release func()
	current vector.Batch
	charged int64
	// The rows to give are these of the current batch.
	first, end int
}

func (s *stream) Morsels() int { return 1 }

func (s *stream) NewReader() catalog.Reader {
	reader := *s
	return &reader
}

func (s *stream) Open(ctx context.Context, _ int) (err error) {
	s.Close()
	s.answer, s.release, err = s.start(ctx)
	return err
}

func (s *stream) Next() (int, error) {
	for s.end == s.current.Len {
		encoded, err := s.answer.next()
		if encoded == nil {
			s.Close()
			return 0, err
		}
		if err := s.hold(encoded); err != nil {
			return 0, err
		}
	}
	s.first, s.end = s.end, min(s.end+s.request.BatchSize, s.current.Len)
	return s.end - s.first, nil
}

func (s *stream) hold(encoded []byte) (err error) {
	const copies = 3 // The message, Arrow's arrays and our vectors.
	s.request.Memory.Release(s.charged)
	s.charged, s.end = copies*int64(len(encoded)), 0
	s.request.Memory.Charge(s.charged)
	if err := s.request.Memory.Err(); err != nil {
		return err
	}
	s.current, err = decode(encoded, s.columns)
	return err
}

func (s *stream) Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error) {
	return rows.Apply(a, s.current.Columns[s.request.Ordinals[i]].Slice(a, s.first, s.end-s.first)), nil
}

func (s *stream) Close() {
	if s.answer != nil {
		s.answer.Close()
	}
	if s.release != nil {
		s.release()
	}
	s.request.Memory.Release(s.charged)
	s.answer, s.release, s.current, s.charged, s.end = nil, nil, vector.Batch{}, 0, 0
}

// decode reads the first columns of an Arrow stream, which has at most one batch.
func decode(encoded []byte, columns []catalog.Column) (vector.Batch, error) {
	reader, err := ipc.NewReader(bytes.NewReader(encoded))
	if err != nil {
		return vector.Batch{}, unreadable(err)
	}
	defer reader.Release()
	if !reader.Next() {
		return vector.Batch{}, unreadable(reader.Err())
	}
	record := reader.Record()
	batch := vector.Batch{Len: int(record.NumRows()), Columns: make([]*vector.Vector, len(columns))}
	for i, column := range columns {
		if sent, err := arrowdata.SQLType(record.Column(i).DataType()); err != nil || !isStoredAlike(sent, column.Type) {
			return batch, sqlerr.Internal("Spark gave %s for a column of type %s", record.Column(i).DataType(), column.Type)
		}
		batch.Columns[i] = arrowdata.Import(record.Column(i), column.Type)
	}
	if reader.Next() {
		return batch, sqlerr.Internal("Spark sent several batches as one")
	}
	return batch, unreadable(reader.Err())
}

func isStoredAlike(a, b types.Type) bool {
	return a.Kind == b.Kind && a.Scale == b.Scale &&
		slices.EqualFunc(a.Fields, b.Fields, func(a, b types.Field) bool { return isStoredAlike(a.Type, b.Type) })
}

func unreadable(err error) error {
	if err == nil {
		return nil
	}
	return sqlerr.New(sqlerr.ProtocolViolation, "cannot read what Spark sent: %w", err)
}

// columnsOf asks Spark for the columns of a query that has no rows.
func (c *Cluster) columnsOf(ctx context.Context, r request) ([]catalog.Column, error) {
	a, err := c.start(ctx, r)
	if err != nil {
		return nil, err
	}
	reader, err := ipc.NewReader(bytes.NewReader(a.first))
	if drained := a.drain(); err != nil || drained != nil {
		return nil, cmp.Or(drained, unreadable(err))
	}
	defer reader.Release()
	return columnsIn(reader.Schema())
}

func columnsIn(schema *arrow.Schema) ([]catalog.Column, error) {
	columns := make([]catalog.Column, schema.NumFields())
	for i, field := range schema.Fields() {
		t, err := arrowdata.SQLType(field.Type)
		if err != nil {
			return nil, sqlerr.Unsupported("the type that Spark gives to %q", field.Name).WithDetail("%s", err)
		}
		columns[i] = catalog.Column{Name: field.Name, Type: t}
	}
	return columns, nil
}
