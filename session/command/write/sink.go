package write

import (
	"context"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/edit"
)

// sink collects what one run of a statement does to one table.
type sink struct {
	*checker
	rows rowWriter
	// editor and writer are not set for a connector's table.
	editor edit.Editor
	writer *edit.Writer
	// removed includes the rows whose new values are held.
	removed table.RowSet
	// reviser is nil until some are.
	reviser *edit.Reviser
	held    []heldChanges
	// makeRoom, if set, runs before the new rows are added.
	makeRoom func(context.Context) error
}

// rowWriter takes the rows that are added. Close undoes what was not finished.
type rowWriter interface {
	Write(context.Context, vector.Batch) error
	Finish(context.Context) error
	Close()
}

func (t *target) newSink(ctx context.Context, s *task.Session) (*sink, error) {
	if t.IsConnected() {
		return t.newConnectorSink(ctx, s)
	}
	if t.Temporary && strings.ContainsAny(t.Table.Location, "*?[{") {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "cannot write to %q, which reads a glob", t.Name)
	}
	if buckets := t.Table.Buckets; t.IsExternal() && buckets.Count > 0 && (!t.Table.DataSource || buckets.SortBy != nil) {
		return nil, sqlerr.Unsupported("writing to the external table %q, whose buckets are Hive's or sorted,", t.Name).
			WithHint("Other engines would misread its new files. Only the unsorted buckets of a USING table are written.")
	}
	if t.version != nil {
		s.Store.Claim(t.ID)
	}
	editor := s.Edit(t.Entry)
	if s.Tables().IsFile(ctx, t.Table.Location) {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "cannot write to %q, whose location is one file", t.Name).
			WithHint("Give the table a folder, or copy it with CREATE TABLE ... AS SELECT.")
	}
	writer, err := editor.NewWriter()
	if err != nil {
		return nil, err
	}
	return &sink{checker: t.newChecker(ctx, s), rows: writer, editor: editor, writer: writer}, nil
}

func (k *sink) close() {
	if k.reviser != nil {
		k.reviser.Close()
	}
	for _, held := range k.held {
		held.Close()
	}
	k.rows.Close()
	k.checker.close()
}

// remove marks rows to go, and returns which of them were not marked already.
func (k *sink) remove(ids *vector.Vector) []bool {
	isNew := vector.Make[bool](k.scratch, ids.Len)
	for i, id := range vector.Read[int64](k.scratch, ids) {
		isNew[i] = k.removed.Add(id)
	}
	return isNew
}

func (k *sink) add(ctx context.Context, rows vector.Batch) error {
	if err := k.checkRows(rows); err != nil {
		return err
	}
	if err := k.claimKeys(rows); err != nil {
		return err
	}
	return k.rows.Write(ctx, rows)
}

// number replaces the NULLs in some columns with values of their sequences.
func (k *sink) number(rows vector.Batch, positions []int) (vector.Batch, error) {
	if len(positions) == 0 {
		return rows, nil
	}
	rows.Columns = append(k.scratch.Vectors(len(rows.Columns))[:0], rows.Columns...)
	for _, position := range positions {
		given, column := rows.Columns[position], k.Columns[position]
		nulls := vector.ReadNulls(k.scratch, given)
		if nulls == nil {
			continue
		}
		drawn := k.session.Store.Store.Draw(column.Sequence.ID, vector.Select(k.scratch, nulls).Len(rows.Len))
		least, greatest := column.Type.Range()
		numbered := vector.NewBuilder(k.scratch, column.Type.Type, rows.Len)
		for row, isNull := range nulls {
			if !isNull {
				numbered.AppendRow(given, row)
				continue
			}
			value := decimal.Mul64(drawn, column.Sequence.Increment).Add(decimal.FromInt64(column.Sequence.Start))
			if drawn++; !value.IsInt64() || value.Int64() < least || value.Int64() > greatest {
				return rows, sqlerr.New(sqlerr.SequenceLimitExceeded, "the sequence of column %q has run out of values", column.Name)
			}
			numbered.AppendInt(value.Int64())
		}
		rows.Columns[position] = numbered.Vector()
	}
	return rows, nil
}

// apply changes the table. Keys are checked between removing and adding, so that rows may swap them.
func (k *sink) apply(ctx context.Context) error {
	if k.IsConnected() {
		return k.rows.Finish(ctx)
	}
	if err := k.changeOldRows(ctx); err != nil {
		return err
	}
	if k.makeRoom != nil {
		if err := k.makeRoom(ctx); err != nil {
			return err
		}
	}
	if err := k.checkKeysAreFree(ctx); err != nil {
		return err
	}
	return k.rows.Finish(ctx)
}
