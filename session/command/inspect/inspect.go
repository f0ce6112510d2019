// Package inspect runs Spark's SHOW and DESCRIBE statements, with Spark's columns.
//
// Each is a function that lists rows when the statement runs, and changes nothing. Start reading at [Show] and [Describe].
package inspect

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// row holds strings, booleans and nils.
type row = []any

// report makes a command that lists rows. A column is text unless its name starts with "is".
func report[S any](tag string, statement S, list func(context.Context, *task.Session, S) ([]row, error), names ...string) *task.Command {
	command := &task.Command{}
	for _, name := range names {
		column := catalog.Column{Name: name, Type: types.String}
		if strings.HasPrefix(name, "is") {
			column.Type = types.Bool
		}
		command.Columns = append(command.Columns, column)
	}
	command.Run = func(ctx context.Context, s *task.Session, emit task.Emit) (string, error) {
		rows, err := list(ctx, s, statement)
		if err != nil || len(rows) == 0 {
			return tag, err
		}
		batch := vector.Batch{Len: len(rows)}
		for i, column := range command.Columns {
			values := vector.NewBuilder(nil, column.Type, len(rows))
			for _, r := range rows {
				values.AppendValue(r[i])
			}
			batch.Columns = append(batch.Columns, values.Vector())
		}
		return tag, emit(batch)
	}
	return command
}

// Report is for another package's statement that lists rows of text.
func Report[S any](tag string, statement S, list func(context.Context, *task.Session, S) ([]row, error), names ...string) *task.Command {
	return report(tag, statement, list, names...)
}

// orNull shows an empty comment as NULL.
func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// schemaName is the name by which the session's dialect knows a schema.
func schemaName(s *task.Session, schema *warehouse.Entry) string {
	if schema.ID == metastore.PublicSchema && s.IsSpark() {
		return "default"
	}
	return schema.Name
}

// listed joins the pairs of a map in the order of their keys, with secrets hidden.
func listed(pairs map[string]string, spell func(key, value string) string) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		parts = append(parts, spell(key, secret.Value(key, pairs[key])))
	}
	return strings.Join(parts, ", ")
}
