package inspect

import (
	"context"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/session/stream"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Streams prepares SHOW STREAMS. It lists those whose tables the user may read, in one schema or in all.
func Streams(statement *ast.Show, supervisor *stream.Supervisor) *task.Command {
	list := func(_ context.Context, s *task.Session, statement *ast.Show) (rows []row, err error) {
		var only *warehouse.Entry
		if statement.Schema != nil {
			if only, err = s.Schema(statement.Schema); err != nil {
				return nil, err
			}
		}
		matches := Matcher(statement.Pattern)
		for _, status := range supervisor.Statuses(s.Store.Transaction.Transaction) {
			table := s.Store.Entry(status.ID).Object
			if (only == nil || only.ID == table.Schema) && matches(table.Name) && s.User.Require(table, metastore.Select) == nil {
				rows = append(rows, streamRow(s, table, status))
			}
		}
		return rows, nil
	}
	command := report("SHOW", statement, list, "namespace", "name", "state", "lag_seconds", "backlog", "input_rows", "input_rows_per_second",
		"processed_rows_per_second", "late_rows", "skipped_rows", "watermark", "state_rows", "batches", "batch_seconds", "last_error")
	count, measure := types.Int64, types.Float64
	for i, t := range []types.Type{measure, count, count, measure, measure, count, count, types.TimestampTZ, count, count, measure} {
		command.Columns[3+i].Type = t
	}
	return command
}

func streamRow(s *task.Session, table *metastore.Object, status stream.Status) row {
	var watermark any
	if !status.Watermark.IsZero() {
		watermark = status.Watermark.UnixMicro()
	}
	if status.LastError != "" && !s.User.Owns(table) {
		status.LastError = "<only the owner may see it>"
	}
	return row{schemaName(s, s.Store.Entry(table.Schema)), status.Name, status.State, status.Lag.Seconds(), status.Backlog, status.Rows,
		status.RowsPerSecond, status.ProcessedPerSecond, status.LateRows, status.SkippedRows, watermark, status.StateRows, status.Batches,
		status.BatchTime.Seconds(), orNull(status.LastError)}
}
