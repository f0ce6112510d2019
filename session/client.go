package session

import (
	"context"
	"errors"
	"io"

	"github.com/emberhouse/emberhouse/session/cursor"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Client is the other end of a session. Its methods are called one at a time.
type Client interface {
	Output
	// Complete ends a statement that succeeded. An empty statement has an empty tag.
	Complete(tag string)
	// Notice passes on a remark. It is a warning unless its state is [sqlerr.SuccessfulCompletion].
	Notice(notice *sqlerr.Error)

	// CopyIn asks for the data of COPY FROM STDIN. Reading it fails once ctx is done.
	CopyIn(ctx context.Context, binary bool, columns int) (io.Reader, error)
	// StartCopyOut, CopyRow and EndCopyOut carry the data of COPY TO STDOUT.
	StartCopyOut(binary bool, columns int)
	CopyRow(row []byte) error
	EndCopyOut()
}

// Output takes a statement's rows.
type Output interface {
	// Start comes first, even when there are no rows. Instants are to be shown in the session's time zone.
	Start(columns []Column)
	// Rows is given each batch on loan. It may block, which holds the query back.
	Rows(batch vector.Batch) error
}

// ErrEnoughRows is for [Output.Rows] to return when it has no use for more. The statement still
// succeeds. A query stops early, and any other runs to its end.
var ErrEnoughRows = errors.New("no more rows are wanted")

// emitterOf passes [ErrEnoughRows] on only to a statement that may stop early.
func emitterOf(out Output, mayStop bool) emitter {
	if mayStop {
		return out.Rows
	}
	return func(batch vector.Batch) error { return unlessEnough(out.Rows(batch)) }
}

func unlessEnough(err error) error {
	if errors.Is(err, ErrEnoughRows) {
		return nil
	}
	return err
}

// Column describes a column of a result.
type Column struct {
	Name string
	Type types.Type
	// Table and Position say which column of a table it is, if it is one. Positions count from 1.
	Table    uint32
	Position int
	// Binary says that the client asked for values in binary form.
	Binary bool
}

func textColumns(names ...string) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i] = Column{Name: name, Type: types.String}
	}
	return columns
}

// resultColumns keeps nil, which means that there is no result.
func resultColumns(described []catalog.Column) (columns []Column) {
	for _, column := range described {
		columns = append(columns, Column{Name: column.Name, Type: column.Type})
	}
	return columns
}

// textBatch returns rows of strings, each as wide as the first.
func textBatch(rows ...[]string) vector.Batch {
	batch := vector.Batch{Len: len(rows)}
	for i := 0; len(rows) > 0 && i < len(rows[0]); i++ {
		column := vector.NewBuilder(nil, types.String, len(rows))
		for _, row := range rows {
			column.AppendString(row[i])
		}
		batch.Columns = append(batch.Columns, column.Vector())
	}
	return batch
}

func typesOf(columns []Column) (each []types.Type) {
	for _, column := range columns {
		each = append(each, column.Type)
	}
	return each
}

// collector is an [Output] that keeps the rows.
type collector struct{ cursor.Collector }

func (c *collector) Start(columns []Column) { c.Collector = cursor.NewCollector(nil, typesOf(columns)) }
